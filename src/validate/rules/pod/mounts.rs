//! A container's mounts, and the volumes that they refer to.

use foldhash::HashSet;

use super::{Field, Format, Owner, Reason, containers_of};
use crate::nearest::typo_of;

pub(super) fn check(mount: Field) {
    mount.require("name");
    mount.require("mountPath");
    mount.not_empty(&["mountPropagation", "recursiveReadOnly"]);
    mount.get("subPath").must_be(Format::RelativePath);
    mount.get("subPathExpr").must_be(Format::RelativePath);
    mount.at_most_one(|key| matches!(key, "subPath" | "subPathExpr"));
    let recursive = mount.get("recursiveReadOnly").one_of(&["Disabled", "IfPossible", "Enabled"]);
    if matches!(recursive.as_str(), Some("IfPossible" | "Enabled")) && is_off(mount.get("readOnly")) {
        recursive.forbid_and_advise("needs `readOnly: true`", "set that too");
    }
}

fn is_off(flag: Field) -> bool {
    !flag.is_true() && !flag.is_placeholder()
}

pub(super) fn check_propagation(container: Field) {
    for propagation in container.get("volumeMounts").items().map(|mount| mount.get("mountPropagation")) {
        if propagation.as_str() == Some("Bidirectional") {
            let context = container.get("securityContext");
            let is_unprivileged = !context.is_placeholder() && is_off(context.get("privileged"));
            propagation.invalid_if(is_unprivileged, "needs a privileged container");
        }
    }
}

/// Checks that each mount and device has its volume.
pub(super) fn check_references<'c, 'a>(spec: Field<'c, 'a>, owner: Owner<'c, 'a>) {
    let volumes = spec.get("volumes");
    let have_volumes_changed = volumes.is_changed() || owner.claim_templates.is_some_and(Field::is_changed);
    let lists =
        containers_of(spec).flat_map(|container| [container.get("volumeMounts"), container.get("volumeDevices")]);
    let mut lists = lists.filter(|list| list.is_present() && (have_volumes_changed || list.is_changed())).peekable();
    if lists.peek().is_none() {
        return;
    }
    let Some(names) = volume_names(volumes, owner) else { return };
    let known: HashSet<_> = names.iter().copied().collect();
    for name in lists.flat_map(Field::items).map(|mount| mount.get("name")) {
        if let Some(text) = name.as_str().filter(|text| !text.is_empty() && !known.contains(text)) {
            // The search for a typo is bounded, since every mount may lack its volume.
            name.report(Reason::NotFound, "the pod has no volume of this name")
                .suggest(typo_of(text, names.iter().copied().take(100)))
                .advise("add the volume to the pod's `volumes`, or remove the mount along with it");
        }
    }
}

/// `None` if a later step decides any of them.
fn volume_names<'c, 'a>(volumes: Field<'c, 'a>, owner: Owner<'c, 'a>) -> Option<Vec<&'a str>> {
    let claims = owner.claim_templates.into_iter().flat_map(Field::items).map(|claim| claim.get("metadata"));
    let mut names = Vec::new();
    for holder in volumes.items().chain(claims) {
        let name = holder.get("name");
        if holder.is_placeholder() || name.is_placeholder() {
            return None;
        }
        names.extend(name.as_str());
    }
    (!volumes.is_placeholder() && !owner.claim_templates.is_some_and(Field::is_placeholder)).then_some(names)
}
