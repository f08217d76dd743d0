//! The export of any patches, replayed by the `json-patch` crate, gives our result.
//!
//! An input is the `spec` of a config, a line `====`, and the resource.

#![no_main]

#[path = "../../tests/product/export/replay.rs"]
mod replay;

use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};
use krm_patch::export;
use krm_patch_fuzz::{plan, spec_and_resources};
use serde_json::Value;

fn data(resource: &Resource) -> Option<Value> {
    resource.root.view().deserialize().ok()
}

/// An export is written for kustomize, which reads a plain `no` or date otherwise than we do.
fn is_ambiguous(value: NodeRef<'_>) -> bool {
    value.is_ambiguous_bool() || value.is_ambiguous_date() || value.children().any(is_ambiguous)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((spec, list)) = spec_and_resources(text) else { return };
    let Some(resource) = list.items.first().filter(|resource| !is_ambiguous(resource.root.view())) else { return };
    let plan = plan(spec);
    let Ok(run) = plan.apply([resource.clone()]) else { return };
    let Ok(patches) = export::patches(&plan, &run) else { return };
    let Some(before) = data(resource).filter(|before| before["metadata"].is_object()) else { return };
    let replayed = patches.view().items().try_fold(before, |latest, entry| {
        let patch = entry.get("patch").expect("an entry has a patch").text();
        // Through JSON, both sides read a scalar such as `no` alike.
        let json = Node::parse(patch).expect("a patch is YAML").view().to_json();
        let replayed = || replay::replay(&json, &latest).unwrap_or_else(|error| panic!("{error} in\n{patch}"));
        (!patch.starts_with("$patch: delete")).then(replayed)
    });
    assert_eq!(replayed, run.resources().next().and_then(data), "by {}", patches.view().to_yaml());
});
