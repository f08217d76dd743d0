//! The check of what patches changed in a valid resource agrees with a check of the whole result.
//!
//! An input is the `spec` of a config, a line `====`, and the resource.

#![no_main]

use krm_fn::yaml::Node;
use krm_patch_fuzz::{apply, map, operations, spec_and_resources};

/// Every fault of a resource counts after a change of its kind.
fn check_whole(resource: &Node) -> Result<Node, &'static str> {
    let kind = resource.view().get("kind").ok_or("no kind")?.to_node();
    let mut draft = resource.clone();
    draft.set("kind", "Draft");
    let mut spec = operations([map([("op", "replace".into()), ("path", "/kind".into()), ("value", kind)])]);
    spec.set("options", map([("allowKindChange", true.into())]));
    apply(spec, &draft)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((spec, list)) = spec_and_resources(text).filter(|_| !text.contains("allowInvalid")) else { return };
    let Some(resource) = list.items.first().map(|resource| &resource.root) else { return };
    let checked = apply(spec.clone(), resource);
    if !matches!(checked, Ok(_) | Err("invalid-result")) || check_whole(resource).is_err() {
        return;
    }
    let mut unchecked = spec;
    unchecked.set_path(&["options", "allowInvalid"], true);
    let Ok(result) = apply(unchecked, resource) else { return };
    if let whole @ (Ok(_) | Err("invalid-result")) = check_whole(&result) {
        assert_eq!(checked.err(), whole.err(), "on {}", result.view().to_yaml());
    }
});
