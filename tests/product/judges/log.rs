//! The change log is complete: replayed by the `json-patch` crate, it turns each input into its output.

use fastrand::Rng;
use krm_fn::ResourceList;
use krm_fn::yaml::Node;
use krm_patch::config::API_VERSION;
use krm_patch::{Change, ChangeKind, Plan, Run};
use serde_json::{Value, json};

use super::manifests::{BUILT_IN, CUSTOM, Directives};
use super::rfcs;
use super::trial::{Verdict, cases, conclude, custom_resource, escaped, one_in, pick};

const REPLAYS: &str = "the log replays";
/// The one key under which these cases keep a document in a string.
const DOCUMENT: &str = "app.yaml";

fn data(node: &Node) -> Value {
    node.view().deserialize().unwrap()
}

/// Puts each document's data in place of its text, so that plain pointers reach into it.
fn open_documents(value: &mut Value) {
    if let Some(text) = value.get(DOCUMENT).and_then(Value::as_str) {
        value[DOCUMENT] = serde_norway::from_str(text).unwrap_or(Value::Null);
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(open_documents),
        Value::Array(items) => items.iter_mut().for_each(open_documents),
        _ => {}
    }
}

fn as_operation(change: &Change) -> Value {
    let path = change.path.by_index();
    match &change.kind {
        ChangeKind::Insert { new } => json!({"op": "add", "path": path.to_string(), "value": data(new)}),
        ChangeKind::Replace { new, .. } => json!({"op": "replace", "path": path.to_string(), "value": data(new)}),
        ChangeKind::Remove { .. } => json!({"op": "remove", "path": path.to_string()}),
        ChangeKind::Move { from } => {
            json!({"op": "move", "from": format!("{}/{from}", path.prefix(path.depth() - 1)), "path": path.to_string()})
        }
    }
}

fn run(entries: &[Value], resource: &Value) -> Result<Run, &'static str> {
    let spec = json!({"options": {"allowInvalid": true}, "patches": entries});
    let plan =
        Plan::parse("patches.yaml", &escaped(&json!({"apiVersion": API_VERSION, "kind": "Patches", "spec": spec})));
    plan.apply(ResourceList::parse(escaped(resource)).unwrap().items).map_err(|error| error.problems[0].code())
}

/// Whether the path, pasted into a patch as it prints, selects the value that its indexes do.
fn selects_exactly(change: &Change, resource: &Value) -> bool {
    let mut expected = resource.clone();
    *expected.pointer_mut(&change.path.by_index().to_string()).unwrap() = "mark".into();
    let operation = json!({"op": "replace", "path": change.path.to_string(), "value": "mark"});
    run(&[json!({"patch": [operation]})], resource)
        .is_ok_and(|run| run.resources().map(|it| data(&it.root)).eq([expected]))
}

fn judge(entries: &[Value], resource: &Value) -> Verdict {
    let run = match run(entries, resource) {
        Ok(run) => run,
        Err(code) => return Ok(code),
    };
    let fault = |what: String| format!("{}\non {resource}\n{what}", json!(entries));
    let (mut replayed, mut output) = (resource.clone(), data(&run.resources().next().unwrap().root));
    open_documents(&mut replayed);
    open_documents(&mut output);
    for change in run.changes().map(|logged| logged.change) {
        let (before, operation) = (replayed.clone(), as_operation(change));
        let patch: json_patch::Patch = serde_json::from_value(json!([operation])).unwrap();
        json_patch::patch(&mut replayed, &patch).map_err(|error| fault(format!("{operation}: {error}")))?;
        open_documents(&mut replayed);
        let old =
            change.kind.old_value().map(data).filter(|old| !old.to_string().contains(DOCUMENT) && !old.is_string());
        if old.is_some() && old.as_ref() != before.pointer(&change.path.by_index().to_string()) {
            return Err(fault(format!("{operation} logs the wrong old value")));
        }
        if !selects_exactly(change, if change.kind.old_value().is_some() { &before } else { &replayed }) {
            return Err(fault(format!("{} does not select what {operation} changed", change.path)));
        }
    }
    if replayed == output { Ok(REPLAYS) } else { Err(fault(format!("gives   {output}\nreplays {replayed}"))) }
}

#[test]
fn the_log_of_strategic_merges_replays() {
    let verdicts = cases(200, 100_000).map(|mut rng| {
        let kinds = pick(&mut rng, &[BUILT_IN, CUSTOM]);
        let kind = rng.choice(kinds).unwrap();
        let entry = json!({"patch": kind.patch(&mut rng, Directives::All), "options": {"allowOverwrite": true}});
        judge(&[entry], &kind.resource(&mut rng, "web"))
    });
    conclude("the log of strategic merges", REPLAYS, verdicts);
}

#[test]
fn the_log_of_a_reordered_list_replays() {
    let verdicts = cases(40, 20_000).map(|mut rng| {
        let length = rng.usize(..50);
        let resource =
            custom_resource(json!({"env": Vec::from_iter((0..length).map(|n| json!({"name": format!("v{n}")})))}));
        let mut named = rng.choose_multiple(0..length + 5, 8);
        rng.shuffle(&mut named);
        let item = |n| match one_in(&mut rng, 4) && n < length {
            true => json!({"name": format!("v{n}"), "$patch": "delete"}),
            false => json!({"name": format!("v{n}")}),
        };
        judge(&[json!({"patch": {"spec": {"env": Vec::from_iter(named.into_iter().map(item))}}})], &resource)
    });
    conclude("the log of reordered lists", REPLAYS, verdicts);
}

#[test]
fn the_log_of_json_and_merge_patches_replays() {
    let verdicts = cases(300, 100_000).map(|mut rng| {
        let resource = custom_resource(rfcs::map(&mut rng, 3));
        let entry = match rng.bool() {
            true => json!({"type": "merge", "patch": {"spec": rfcs::merge_patch(&mut rng, &resource["spec"])}}),
            false => json!({"options": {"strict": true}, "patch": [rfcs::operation(&mut rng, &resource)]}),
        };
        judge(&[entry], &resource)
    });
    conclude("the log of JSON and merge patches", REPLAYS, verdicts);
}

/// An operation with selectors, wildcards, flags, missing parents or a pointer into a string.
pub fn extended_operation(rng: &mut Rng) -> Value {
    let list = pick(rng, &["/spec/outputs", "/spec/new/outputs", "/spec/app.yaml/outputs", "/spec/*/outputs"]);
    let item = pick(rng, &["[name=a]", "[name=b]", "[name=c]", "[port=2]", "*", "0", "-", "-1"]);
    let (path, value) = match rng.usize(..4) {
        0 => (format!("{list}/{item}"), json!({"name": pick(rng, &["a", "c"]), "port": rng.u8(1..4)})),
        1 => (format!("{list}/{item}/tls"), pick(rng, &[json!(null), json!({"mode": "on"})])),
        2 => (format!("{list}/{item}/args/{}", pick(rng, &["-", "*", "[^=-v]", "[=-q]"])), json!("-v2")),
        _ => (list.to_owned(), json!([{"name": "b", "port": 3}, {"name": "a"}, {"name": "d"}])),
    };
    let mut operation = match pick(rng, &["add", "replace", "merge", "merge", "remove", "move", "copy", "test"]) {
        "remove" => json!({"op": "remove", "path": path}),
        op @ ("move" | "copy") => json!({"op": op, "from": "/spec/outputs/[name=b]", "path": path}),
        op => json!({"op": op, "path": path, "value": value}),
    };
    match (rng.usize(..6), operation["op"].as_str()) {
        (0, Some("add" | "merge")) => operation["ifAbsent"] = true.into(),
        (1, Some("add")) => operation["after"] = true.into(),
        (2..5, _) => operation["optional"] = true.into(),
        _ => {}
    }
    operation
}

#[test]
fn the_log_of_our_additions_to_json_patch_replays() {
    let verdicts = cases(400, 100_000).map(|mut rng| {
        let outputs = json!([{"name": "a", "port": 1, "args": ["-v", "-q", "-q2"]}, {"name": "b", "port": 2}]);
        let document = serde_norway::to_string(&json!({"outputs": outputs})).unwrap();
        let resource = custom_resource(json!({"outputs": outputs, DOCUMENT: document}));
        let operations = Vec::from_iter((0..rng.usize(1..3)).map(|_| extended_operation(&mut rng)));
        judge(&[json!({"patch": operations, "options": {"createParents": true, "allowOverwrite": true}})], &resource)
    });
    conclude("the log of our additions", REPLAYS, verdicts);
}
