//! Replays an exported patch. The `export` fuzz target uses this file too.

use serde_json::{Value, json};

/// Applies a JSON patch with the `json-patch` crate. As in kustomize, annotations can always be added, a missing key tests
/// as `null`, and a value may be moved onto itself.
pub fn replay(patch: &str, resource: &Value) -> Result<Value, String> {
    let mut patched = resource.clone();
    let has_annotations = !resource["metadata"]["annotations"].is_null();
    if !has_annotations {
        patched["metadata"]["annotations"] = json!({});
    }
    for operation in serde_norway::from_str::<Vec<Value>>(patch).unwrap() {
        let path = operation["path"].as_str().unwrap();
        let parent = path.rsplit_once('/').and_then(|(parent, _)| patched.pointer(parent));
        let is_missing_key = patched.pointer(path).is_none() && parent.is_some_and(Value::is_object);
        if !(operation["op"] == "test" && operation["value"].is_null() && is_missing_key) {
            let patch: json_patch::Patch = serde_json::from_value(json!([operation])).unwrap();
            json_patch::patch(&mut patched, &patch).map_err(|error| format!("{operation}: {error}"))?;
        }
    }
    if patched["metadata"]["annotations"] == json!({}) && resource["metadata"]["annotations"] != json!({}) {
        patched["metadata"].as_object_mut().unwrap().remove("annotations");
    }
    Ok(patched)
}
