//! What upstream schemas do not say, kept by hand.

pub(super) const OBJECT_META: &str = "meta.v1.ObjectMeta";
pub(super) const POD_TEMPLATE: &str = "core.v1.PodTemplateSpec";
pub(super) const CONTAINER: &str = "core.v1.Container";
pub(super) const ENV_VAR: &str = "core.v1.EnvVar";

/// The table's name for an OpenAPI definition.
pub(super) fn short_type_name(name: &str) -> String {
    const PREFIXES: &[(&str, &str)] = &[
        ("io.k8s.api.", ""),
        ("io.k8s.apimachinery.pkg.apis.", ""),
        ("io.k8s.apiextensions-apiserver.pkg.apis.", ""),
        ("io.k8s.kube-aggregator.pkg.apis.", ""),
        ("com.github.openshift.api.", "openshift."),
    ];
    let shortened = PREFIXES.iter().find_map(|(prefix, short)| Some([short, name.strip_prefix(prefix)?].concat()));
    shortened.unwrap_or_else(|| name.to_owned())
}

/// Definitions that are declared as strings and take numbers too.
pub(super) fn is_number_or_string(definition: &str) -> bool {
    definition.ends_with(".resource.Quantity") || definition.ends_with(".intstr.IntOrString")
}

/// The group that serves a kind today, for a group that it has left.
pub(super) fn current_group<'a>(group: &'a str, kind: &str) -> &'a str {
    match (group, kind) {
        ("extensions", "Deployment" | "DaemonSet" | "ReplicaSet") => "apps",
        ("extensions", "Ingress" | "NetworkPolicy") => "networking.k8s.io",
        ("", "DeploymentConfig") => "apps.openshift.io",
        ("", "BuildConfig" | "Build") => "build.openshift.io",
        ("", "ImageStream") => "image.openshift.io",
        ("", "Route") => "route.openshift.io",
        ("", "Template") => "template.openshift.io",
        _ => group,
    }
}

/// Whether a kind's removed versions had other fields than its current one, which then says nothing about typos.
pub(super) fn was_reshaped(group: &str, kind: &str) -> bool {
    matches!(group, "resource.k8s.io" | "flowcontrol.apiserver.k8s.io" | "node.k8s.io" | "discovery.k8s.io")
        || matches!(kind, "Ingress" | "CustomResourceDefinition" | "HorizontalPodAutoscaler")
}

/// The value that a list item has for a key which it leaves out.
pub(crate) fn default_of_key(key: &str) -> Option<&'static str> {
    (key == "protocol").then_some("TCP")
}
