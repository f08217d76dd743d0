//! The `metadata` of any kind.

use krm_fn::Resource;

use super::{Field, Format, Reason, labels, rbac};

const MAX_ANNOTATION_BYTES: usize = 256 * 1024;
const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];

pub(super) fn check(resource: &Resource, root: Field) {
    let metadata = root.get("metadata");
    if !metadata.is_changed() || is_for_a_tool(resource) {
        return;
    }
    if !metadata.get("generateName").is_set() {
        metadata.require("name");
    }
    let group = resource.api_version().group;
    let (format, max_length) = name_rule(group, resource.kind());
    for (key, field) in metadata.changed_fields() {
        match key {
            "name" => {
                let is_long = |limit: &usize| field.as_str().is_some_and(|name| name.len() > *limit);
                if let Some(limit) = max_length.filter(is_long) {
                    field.report(Reason::Invalid, format!("must be at most {limit} characters"));
                }
                field.must_be(format);
            }
            "generateName" if format != Format::PathSegment => _ = field.must_be(Format::NamePrefix),
            // The server drops the namespace of a kind that has none.
            "namespace" if resource.effective_namespace() != Resource::NO_NAMESPACE => {
                _ = field.must_be(Format::DnsLabel)
            }
            "labels" => labels::check(field),
            "annotations" => check_annotations(field),
            "finalizers" => check_finalizers(field, group),
            "ownerReferences" => check_owners(field),
            _ => {}
        }
    }
}

/// Checks the `metadata` of a pod's or a claim's template.
pub(super) fn check_in_template(metadata: Field) {
    for (key, field) in metadata.changed_fields() {
        match key {
            "labels" => labels::check(field),
            "annotations" => check_annotations(field),
            _ => {}
        }
    }
}

/// Whether the resource never reaches a server.
fn is_for_a_tool(resource: &Resource) -> bool {
    let group = resource.api_version().group;
    resource.is_local_config() || group.ends_with(".config.k8s.io") || group.ends_with("kpt.dev")
}

/// The format of a kind's names, and a limit on their length if it is lower than the format's.
fn name_rule(group: &str, kind: &str) -> (Format, Option<usize>) {
    match (group, kind) {
        ("", "Namespace" | "Service") | ("apps", "StatefulSet") => (Format::DnsLabel, None),
        // A Job's name becomes a label, and a CronJob adds 11 characters to name its Jobs.
        ("batch", "Job") => (Format::DnsSubdomain, Some(63)),
        ("batch", "CronJob") => (Format::DnsSubdomain, Some(52)),
        ("", "Event" | "Group" | "User" | "Role" | "RoleBinding" | "ClusterRole" | "ClusterRoleBinding")
        | ("networking.k8s.io", "IPAddress")
        | ("storage.k8s.io", "CSIDriver")
        | ("coordination.k8s.io", "LeaseCandidate")
        | (rbac::GROUP | "policy" | "certificates.k8s.io" | "apiregistration.k8s.io" | "events.k8s.io", _)
        // OpenShift serves these itself, and not through CRDs.
        | ("authorization.openshift.io" | "image.openshift.io" | "oauth.openshift.io" | "user.openshift.io", _) => {
            (Format::PathSegment, None)
        }
        _ => (Format::DnsSubdomain, None),
    }
}

fn check_annotations(annotations: Field) {
    annotations.keys_must_be(Format::AnnotationKey);
    let is_too_large = size_of_entries(annotations) > MAX_ANNOTATION_BYTES;
    annotations.invalid_if(is_too_large, "must be at most 256 KiB in all");
}

fn size_of_entries(map: Field) -> usize {
    map.fields().map(|(key, value)| key.len() + value.node().map_or(0, |node| node.text().len())).sum()
}

fn check_finalizers(finalizers: Field, group: &str) {
    for finalizer in finalizers.items() {
        let is_standard = finalizer.as_str().is_some_and(|name| STANDARD_FINALIZERS.contains(&name));
        let needs_prefix = matches!(group, "" | "apps" | "batch") && !is_standard;
        finalizer.must_be(if needs_prefix { Format::PrefixedName } else { Format::QualifiedName });
    }
}

fn check_owners(owners: Field) {
    for owner in owners.items() {
        ["apiVersion", "kind", "name", "uid"].into_iter().for_each(|key| _ = owner.require(key));
    }
    for controller in owners.items().map(|owner| owner.get("controller")).filter(|flag| flag.is_true()).skip(1) {
        controller.report(Reason::Invalid, "only one owner may be the controller");
    }
}
