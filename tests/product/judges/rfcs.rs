//! RFC 6902 in `strict` mode and RFC 7396, against the `json-patch` crate.

use fastrand::Rng;
use serde_json::{Value, json};

use super::trial::{Verdict, cases, conclude, custom_resource, one_in, patch, pick, spelt};

const SAME_RESULT: &str = "both give one result";

/// Among them, what would be a selector, a directive or a Kubernetes shape if the RFCs did not rule.
const KEYS: &[&str] = &[
    "a", "b", "c", "name", "env", "labels", "", " ", "a/b", "~", "~1", "0", "1", "-", "-1", "*", "[name=a]", "$patch",
    "é",
];
const STRINGS: &[&str] = &["a", "b", "", "1", "null", "delete", "a: 1\n", "{\"a\": [1]}", "two\nlines", " # é"];
const STRAY_STEPS: &[&str] = &["-", "0", "1", "7", "01", "+1", "-1", "1e0", "*", "[name=a]", "[=a]", "a", ""];

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 11 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => pick(rng, &[json!(0), json!(1), json!(-7), json!(2.5), json!(u64::MAX)]),
        3 | 4 => pick(rng, STRINGS).into(),
        5..8 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => map(rng, depth),
    }
}

pub fn map(rng: &mut Rng, depth: usize) -> Value {
    (0..rng.usize(..5)).map(|_| (pick(rng, KEYS), value(rng, depth - 1))).collect()
}

fn step(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// A pointer to something in `spec`, or one step past it.
fn pointer(rng: &mut Rng, resource: &Value, goes_past: bool) -> String {
    let (mut pointer, mut node) = ("/spec".to_owned(), &resource["spec"]);
    loop {
        let mut children: Vec<(String, _)> = match node {
            Value::Object(fields) => fields.iter().map(|(key, child)| (key.clone(), child)).collect(),
            Value::Array(items) => items.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect(),
            _ => Vec::new(),
        };
        if goes_past && !one_in(rng, 6) {
            children.retain(|(_, child)| child.is_object() || child.is_array());
        }
        let Some((key, child)) = rng.choice(children).filter(|_| !one_in(rng, 5)) else { break };
        (pointer, node) = (pointer + &step(&key), child);
    }
    match node {
        _ if !goes_past => pointer,
        _ if one_in(rng, 30) => pointer + pick(rng, &["/~2", "/~", "/a/b", "/a/-", "/a/0"]),
        Value::Array(items) if rng.bool() => format!("{pointer}/{}", items.len()),
        Value::Array(_) if rng.bool() => pointer + "/-",
        Value::Object(_) => pointer + &step(pick(rng, KEYS)),
        _ => pointer + &step(pick(rng, STRAY_STEPS)),
    }
}

pub fn operation(rng: &mut Rng, resource: &Value) -> Value {
    let op = pick(rng, &["add", "add", "remove", "replace", "move", "copy", "test"]);
    let goes_past = one_in(rng, if matches!(op, "add" | "move" | "copy") { 2 } else { 10 });
    let path = pointer(rng, resource, goes_past);
    let is_stray = one_in(rng, 10);
    match op {
        "copy" if one_in(rng, 20) => json!({"op": op, "path": path, "from": ""}),
        "move" | "copy" => json!({"op": op, "path": path, "from": pointer(rng, resource, is_stray)}),
        "test" if !is_stray => json!({"op": op, "path": path, "value": resource.pointer(&path)}),
        _ if op == "remove" || one_in(rng, 50) => json!({"op": op, "path": path}),
        _ => json!({"op": op, "path": path, "value": value(rng, 2)}),
    }
}

fn by_the_crate(resource: &Value, operations: &[Value]) -> Option<Value> {
    let operations: json_patch::Patch = serde_json::from_value(operations.into()).ok()?;
    let mut patched = resource.clone();
    json_patch::patch(&mut patched, &operations).ok().map(|()| patched)
}

fn compare(entry: &Value, resource: &str, theirs: Option<Value>) -> Verdict {
    match (patch(entry, resource).map(|patched| patched.data), theirs) {
        (Ok(ours), Some(theirs)) if ours == theirs => Ok(SAME_RESULT),
        (Err(_), None) => Ok("both refuse"),
        (ours, theirs) => Err(format!("{entry}\non {resource}ours:   {}\ntheirs: {}", json!(ours), json!(theirs))),
    }
}

#[test]
fn a_strict_json_patch_agrees_with_the_crate() {
    let verdicts = cases(1000, 100_000).map(|mut rng| {
        let resource = custom_resource(map(&mut rng, 3));
        let (mut operations, mut theirs) = (Vec::new(), Some(resource.clone()));
        for _ in 0..rng.usize(1..5) {
            operations.push(operation(&mut rng, theirs.as_ref().unwrap_or(&resource)));
            theirs = by_the_crate(&resource, &operations);
        }
        let entry = json!({"options": {"strict": true}, "patch": spelt(&mut rng, &operations.into())});
        compare(&entry, &spelt(&mut rng, &resource), theirs)
    });
    conclude("RFC 6902", SAME_RESULT, verdicts);
}

/// A merge patch that mostly names what `base` holds.
pub fn merge_patch(rng: &mut Rng, base: &Value) -> Value {
    let Some(fields) = base.as_object().filter(|_| !one_in(rng, 8)) else { return value(rng, 2) };
    let mut patch = map(rng, 2);
    for (key, child) in fields {
        if rng.bool() {
            patch[key] = merge_patch(rng, child);
        }
    }
    patch
}

#[test]
fn a_merge_patch_agrees_with_the_crate() {
    let verdicts = cases(1000, 100_000).map(|mut rng| {
        let resource = custom_resource(map(&mut rng, 4));
        let document = json!({"spec": merge_patch(&mut rng, &resource["spec"])});
        let mut theirs = resource.clone();
        json_patch::merge(&mut theirs, &document);
        let entry = json!({"type": "merge", "patch": spelt(&mut rng, &document)});
        compare(&entry, &spelt(&mut rng, &resource), Some(theirs))
    });
    conclude("RFC 7396", SAME_RESULT, verdicts);
}
