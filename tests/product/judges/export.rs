//! Exported patches, replayed by the `json-patch` crate, give our result. On a reordered list they never edit a wrong item.

use fastrand::Rng;
use krm_fn::ResourceList;
use krm_patch::config::API_VERSION;
use krm_patch::{Plan, Run, export};
use serde_json::{Value, json};

use super::log::extended_operation;
use super::manifests::{BUILT_IN, CUSTOM, Directives};
use super::rfcs;
use super::trial::{Verdict, cases, conclude, custom_resource, escaped, one_in, pick};
use crate::export::replay;

const REPLAYS: &str = "the export replays";

fn run(entries: &[Value], resource: &Value) -> Result<(Plan, Run), &'static str> {
    let options = json!({"allowInvalid": true, "allowOverwrite": true, "createParents": true});
    let config =
        json!({"apiVersion": API_VERSION, "kind": "Patches", "spec": {"options": options, "patches": entries}});
    let plan = Plan::parse("patches.yaml", &escaped(&config));
    let run =
        plan.apply(ResourceList::parse(escaped(resource)).unwrap().items).map_err(|error| error.problems[0].code())?;
    Ok((plan, run))
}

fn result_of(run: &Run) -> Value {
    run.resources().next().unwrap().root.view().deserialize().unwrap()
}

/// The text of the one patch, or of an empty one.
fn exported(plan: &Plan, run: &Run) -> Result<String, &'static str> {
    let patches = export::patches(plan, run).map_err(|refusal| refusal.0[0].code())?;
    let patches: Value = serde_norway::from_str(&patches.view().to_yaml()).unwrap();
    Ok(patches[0]["patch"].as_str().unwrap_or("[]").to_owned())
}

fn judge(entries: &[Value], resource: &Value) -> Verdict {
    let (patch, result) =
        match run(entries, resource).and_then(|(plan, run)| Ok((exported(&plan, &run)?, result_of(&run)))) {
            Ok(both) => both,
            Err(code) => return Ok(code),
        };
    match replay(&patch, resource) {
        Ok(replayed) if replayed == result => Ok(REPLAYS),
        replayed => Err(format!("{}\non {resource}\ngives {result}\n{patch}replays {replayed:?}", json!(entries))),
    }
}

#[test]
fn exported_strategic_merges_replay() {
    let verdicts = cases(200, 100_000).map(|mut rng| {
        let kinds = pick(&mut rng, &[BUILT_IN, CUSTOM]);
        let kind = rng.choice(kinds).unwrap();
        let entries =
            Vec::from_iter((0..rng.usize(1..3)).map(|_| json!({"patch": kind.patch(&mut rng, Directives::All)})));
        judge(&entries, &kind.resource(&mut rng, "web"))
    });
    conclude("exported strategic merges", REPLAYS, verdicts);
}

#[test]
fn exported_json_and_merge_patches_replay() {
    let verdicts = cases(400, 100_000).map(|mut rng| {
        let resource = custom_resource(rfcs::map(&mut rng, 3));
        let (mut entries, mut latest) = (Vec::new(), resource.clone());
        for _ in 0..rng.usize(1..6) {
            let entry = match one_in(&mut rng, 4) {
                true => json!({"type": "merge", "patch": {"spec": rfcs::merge_patch(&mut rng, &latest["spec"])}}),
                false => json!({"options": {"strict": true}, "patch": [rfcs::operation(&mut rng, &latest)]}),
            };
            if let Ok((_, run)) = run(std::slice::from_ref(&entry), &latest) {
                latest = result_of(&run);
                entries.push(entry);
            }
        }
        judge(&entries, &resource)
    });
    conclude("exported JSON and merge patches", REPLAYS, verdicts);
}

#[test]
fn our_additions_to_json_patch_replay_once_exported() {
    let verdicts = cases(300, 100_000).map(|mut rng| {
        let outputs = json!([{"name": "a", "port": 1, "args": ["-v", "-q", "-q2"]}, {"name": "b", "port": 2}]);
        let document = serde_norway::to_string(&json!({"outputs": outputs})).unwrap();
        let operations = Vec::from_iter((0..rng.usize(1..3)).map(|_| extended_operation(&mut rng)));
        judge(&[json!({"patch": operations})], &custom_resource(json!({"outputs": outputs, "app.yaml": document})))
    });
    conclude("our additions, exported", REPLAYS, verdicts);
}

fn variable(rng: &mut Rng, number: usize) -> Value {
    json!({"name": format!("v{number}"), "value": rng.u32(..).to_string()})
}

#[test]
fn on_a_changed_list_an_export_fails_or_gives_each_item_what_the_config_does() {
    const FLOWS: &str = "the change flows through";
    let verdicts = cases(200, 50_000).map(|mut rng| {
        let mut base = Vec::from_iter((0..rng.usize(2..9)).map(|number| variable(&mut rng, number)));
        let named = rng.choose_multiple(0..base.len() + 2, 3);
        let item = |number| match one_in(&mut rng, 4) && number < base.len() {
            true => json!({"name": format!("v{number}"), "$patch": "delete"}),
            false => variable(&mut rng, number),
        };
        let entries = [json!({"patch": {"spec": {"env": Vec::from_iter(named.into_iter().map(item))}}})];
        let (plan, first) = run(&entries, &custom_resource(json!({"env": base}))).unwrap();
        let patch = exported(&plan, &first).unwrap();

        let (one, other) = (rng.usize(..base.len()), rng.usize(..base.len()));
        match rng.usize(..3) {
            0 => base.swap(one, other),
            1 => base.insert(one, variable(&mut rng, 99)),
            _ => base[one]["value"] = "new".into(),
        }
        let later = custom_resource(json!({"env": base}));
        let Ok(replayed) = replay(&patch, &later) else { return Ok("the build fails") };
        let items = |resource: &Value| {
            let mut items = Vec::from_iter(resource["spec"]["env"].as_array().unwrap().iter().map(Value::to_string));
            items.sort();
            items
        };
        let is_right = items(&replayed) == items(&result_of(&run(&entries, &later).unwrap().1));
        if is_right { Ok(FLOWS) } else { Err(format!("{patch}on {later}\ngives {replayed}")) }
    });
    conclude("exports on changed lists", FLOWS, verdicts);
}
