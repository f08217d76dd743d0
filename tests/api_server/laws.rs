//! What validation must let through whatever the rules are. These need no server.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::changes::{Generator, fields_of};
use crate::{apply, own_resources, values};

const POD_SPECS: [&str; 3] = ["/spec", "/spec/template/spec", "/spec/jobTemplate/spec/template/spec"];

/// Applies each JSON patch to a copy of its resource, all in one run.
#[track_caller]
fn assert_all_pass(cases: impl Iterator<Item = (Value, Value)>) {
    let (mut resources, mut patches) = (own_resources(), Vec::new());
    for (index, (mut resource, operations)) in cases.enumerate() {
        let name = format!("copy{index}");
        resource["metadata"]["name"] = name.as_str().into();
        resources.push(resource);
        patches.push(json!({"target": {"name": name}, "patch": operations}));
    }
    assert!(patches.len() > 100);
    if let Err(errors) = apply(&patches, &resources) {
        panic!("{errors}");
    }
}

/// The test's resources but its CRD, of which a copy would be a second definition of one kind.
fn copyable() -> Vec<Value> {
    own_resources().into_iter().filter(|resource| resource["kind"] != "CustomResourceDefinition").collect()
}

#[test]
fn any_scalar_may_become_a_placeholder() {
    let resources = copyable();
    assert_all_pass(resources.iter().flat_map(|resource| {
        let scalars = fields_of(resource).into_iter().filter(|field| values::is_scalar(field.value));
        scalars
            .filter(|field| field.pointer != "/metadata/name")
            .map(|field| (resource.clone(), json!([{"op": "replace", "path": field.pointer, "value": "${LATER}"}])))
    }));
}

#[test]
fn a_fault_of_the_input_stays_excused_when_its_item_moves() {
    let (resources, mut rng) = (copyable(), Rng::with_seed(0));
    let generator = Generator::new(&resources);
    assert_all_pass((0..1000).filter_map(|_| {
        let faulty = generator.draw(&mut rng).result();
        let containers = POD_SPECS.map(|spec| format!("{spec}/containers"));
        let list = containers.iter().find(|path| faulty.pointer(path).is_some_and(Value::is_array))?;
        let operations = json!([{"op": "add", "path": format!("{list}/0"), "value": {"name": "first", "image": "a"}}]);
        Some((faulty, operations))
    }));
}
