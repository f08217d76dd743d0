//! Pods, and the pod templates of all kinds.

mod container;
mod env;
mod mounts;
mod probe;
mod resources;
mod scheduling;
mod security;
mod volume;

use crate::target::pod_template_path;
use krm_fn::Resource;

pub(super) use self::resources::check_amount;
pub(super) use self::scheduling::check_node_selector;
use super::{Field, Format, Reason, labels, metadata};

/// What the resource around a pod template adds to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Owner<'c, 'a> {
    /// A StatefulSet's `volumeClaimTemplates`, each of which becomes a volume.
    pub claim_templates: Option<Field<'c, 'a>>,
    pub fills_in: FillsIn,
}

/// What a controller supplies, so that a template may leave it out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum FillsIn {
    #[default]
    Nothing,
    Images,
    NamesAndProbes,
}

impl<'c, 'a> Owner<'c, 'a> {
    pub fn custom(resource: &Resource, root: Field<'c, 'a>) -> Self {
        let fills_in = match (resource.api_version().group, resource.kind()) {
            ("serving.knative.dev", _) => FillsIn::NamesAndProbes,
            (_, "DeploymentConfig") => FillsIn::Images,
            // The server does not ask a custom kind for images. Where no container had one, something adds them later.
            _ if had_no_image(resource, root) => FillsIn::Images,
            _ => FillsIn::Nothing,
        };
        Self { claim_templates: Some(root.get_path(&["spec", "volumeClaimTemplates"])), fills_in }
    }
}

fn had_no_image(resource: &Resource, root: Field) -> bool {
    let spec = root.get_path(pod_template_path(resource).unwrap_or_default()).get("spec");
    let containers = spec.get("containers").before();
    containers.is_some_and(|list| !list.is_empty() && list.items().all(|container| container.get("image").is_none()))
}

pub(super) fn check_pod(root: Field) {
    let spec = root.require("spec");
    check_spec(spec, Owner::default());
    security::check_apparmor_annotations(root);
    // A template may have a blank image, for a tool to fill in.
    for image in containers_of(spec).map(|container| container.get("image")) {
        image.invalid_if(image.as_str().is_some_and(|text| text != text.trim()), "may not start or end with a space");
    }
}

pub(super) fn check_template<'c, 'a>(template: Field<'c, 'a>, owner: Owner<'c, 'a>) {
    metadata::check_in_template(template.get("metadata"));
    check_spec(template.require("spec"), owner);
    security::check_apparmor_annotations(template);
}

/// The init containers and the others.
fn containers_of<'c, 'a>(spec: Field<'c, 'a>) -> impl Iterator<Item = Field<'c, 'a>> {
    spec.get("containers").items().chain(spec.get("initContainers").items())
}

/// Whether the pod has a container of this name, or may get one from a later step.
pub(super) fn may_have_container(spec: Field, name: &str) -> bool {
    let lists = [spec.get("containers"), spec.get("initContainers")];
    lists.into_iter().any(|list| list.may_have_item_named(name))
}

fn check_spec<'c, 'a>(spec: Field<'c, 'a>, owner: Owner<'c, 'a>) {
    if !spec.is_changed() && !owner.claim_templates.is_some_and(Field::is_changed) {
        return;
    }
    spec.require("containers");
    container::check_together(spec);
    containers_of(spec).for_each(|it| container::check_against_pod(it, spec));
    mounts::check_references(spec, owner);
    check_dns(spec);
    security::check_host_namespaces(spec);
    spec.not_empty(&["preemptionPolicy", "runtimeClassName"]);
    for (key, field) in spec.changed_fields() {
        match key {
            "containers" => field.changed_items().for_each(|it| container::check(it, container::Role::Main, owner)),
            "initContainers" => field.changed_items().for_each(|it| container::check(it, container::Role::Init, owner)),
            "ephemeralContainers" => field.forbid("can only be added to a running pod"),
            "volumes" => field.unique_by("name").changed_items().for_each(volume::check),
            "securityContext" => security::check_of_pod(field),
            "affinity" => scheduling::check_affinity(field),
            "tolerations" => field.changed_items().for_each(scheduling::check_toleration),
            "topologySpreadConstraints" => scheduling::check_spread(field),
            "nodeSelector" => labels::check(field),
            "serviceAccountName" | "nodeName" | "priorityClassName" | "runtimeClassName" => {
                field.must_be(Format::DnsSubdomain);
            }
            "serviceAccount" if !spec.get("serviceAccountName").is_set() => _ = field.must_be(Format::DnsSubdomain),
            "hostname" | "subdomain" => _ = field.must_be(Format::DnsLabel),
            "activeDeadlineSeconds" => _ = field.within(1..=i32::MAX.into()),
            "hostAliases" => field.changed_items().for_each(|alias| {
                alias.require("ip").must_be(Format::Ip);
                alias.get("hostnames").items_must_be(Format::DnsSubdomain);
            }),
            "readinessGates" => {
                field.items().for_each(|it| _ = it.require("conditionType").must_be(Format::QualifiedName))
            }
            "schedulingGates" => {
                field
                    .unique_by("name")
                    .items()
                    .for_each(|gate| _ = gate.require("name").must_be(Format::QualifiedName));
            }
            "resourceClaims" => field.unique_by("name").items().for_each(|claim| {
                claim.require("name").must_be(Format::DnsLabel);
                claim.exactly_one_besides(&["name"], "must name a claim or a claim template");
            }),
            "resources" => resources::check(field),
            "os" => _ = field.require("name").one_of(&["linux", "windows"]),
            _ => {}
        }
    }
}

fn check_dns(spec: Field) {
    let config = spec.get("dnsConfig");
    if spec.get("dnsPolicy").as_str() == Some("None") && !config.is_placeholder() && !config.get("nameservers").is_set()
    {
        config.get("nameservers").report(Reason::Required, "`dnsPolicy: None` needs a name server");
    }
    if config.is_present() {
        config.get("nameservers").at_most_items(3).items_must_be(Format::Ip);
        config.get("searches").at_most_items(32);
        config.get("options").items().for_each(|option| _ = option.require("name"));
    }
}
