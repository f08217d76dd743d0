//! After any operations on a config file in a string, its text reads back as the data that the engine holds.
//!
//! An input is the file's name, a list of operations with paths from the file's root, and its text, between lines
//! `====`. A name that starts with `secret` puts the file in a Secret, in base64.

#![no_main]

use base64::prelude::{BASE64_STANDARD, Engine};
use krm_fn::yaml::{Node, NodeRef};
use krm_patch_fuzz::{SEPARATOR, apply, map, operations};

const PROBE: &str = "probe_of_the_fuzzer";

fn holder(name: &str, text: &str) -> Node {
    let (kind, text) =
        if name.starts_with("secret") { ("Secret", BASE64_STANDARD.encode(text)) } else { ("ConfigMap", text.into()) };
    let (metadata, data) = (map([("name", "files".into())]), map([(name, text.as_str().into())]));
    map([("apiVersion", "v1".into()), ("kind", kind.into()), ("metadata", metadata), ("data", data)])
}

/// The data that the engine keeps for a string that it has edited.
fn held(string: NodeRef<'_>) -> Option<Node> {
    match string.decoded() {
        Some(decoded) if decoded.root.view().as_str().is_some() => held(decoded.root.view()),
        Some(decoded) => Some(decoded.root),
        None => string.is_parsed_document().then(|| string.document().ok())?,
    }
}

/// INI's repeated keys and YAML's streams are lists. Their text cannot tell one item from a value, or none from no key.
fn comparable(value: NodeRef<'_>) -> Node {
    let is_kept = |(key, value): &(&str, NodeRef<'_>)| *key != PROBE && !(value.is_list() && value.is_empty());
    if value.is_map() {
        return value.fields().filter(is_kept).map(|(key, value)| (key, comparable(value))).collect();
    }
    let items: Vec<_> = value.items().filter(|item| item.get("last").is_none_or(|last| last.text() != PROBE)).collect();
    match items[..] {
        _ if !value.is_list() => value.to_node(),
        [only] => comparable(only),
        _ => Node::list_of(items.into_iter().map(comparable)),
    }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [name, list, text] = input.splitn(3, SEPARATOR).collect::<Vec<_>>()[..] else { return };
    let Ok(list) = Node::parse(list) else { return };
    let within = |operation: NodeRef<'_>| {
        let mut moved = operation.to_node();
        for (field, path) in operation.fields().filter(|(field, _)| ["path", "from"].contains(field)) {
            moved.set(field, format!("/data/{name}{}", path.text()).as_str());
        }
        moved
    };
    let Ok(edited) = apply(operations(list.view().items().map(within)), &holder(name, text)) else { return };
    let data = |resource: &Node| held(resource.view().get_path(&["data", name])?);
    let Some(expected) = data(&edited).filter(|root| !root.view().is_empty()) else { return };

    // The engine keeps a file's data only after an edit, so one more entry is added to the written text.
    let output = edited.view().to_yaml();
    let written = Node::parse(output.as_str()).expect("the output is YAML");
    let reads_back = [(PROBE, "x".into()), ("-", map([("last", PROBE.into())]))].into_iter().any(|(step, value)| {
        let add =
            map([("op", "add".into()), ("path", format!("/data/{name}/{step}").as_str().into()), ("value", value)]);
        let read = apply(operations([add]), &written).ok().as_ref().and_then(data);
        read.is_some_and(|read| comparable(read.view()) == comparable(expected.view()))
    });
    assert!(reads_back, "{} was written as\n{output}", expected.view().to_json());
});
