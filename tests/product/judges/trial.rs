//! What the judges share: seeded cases, a count of their outcomes, and one run of the engine.

use std::collections::BTreeMap;
use std::env;

use fastrand::Rng;
use krm_fn::ResourceList;
use krm_patch::config::{API_VERSION, Plan};
use krm_patch::engine;
use serde_json::{Value, json};

/// A generator for each case: `quick` of them, or `long` where `JUDGES=long`. `JUDGES_SEED` picks other cases.
pub fn cases(quick: u64, long: u64) -> impl Iterator<Item = Rng> {
    let count = match env::var("JUDGES").as_deref() {
        Ok("long") => long,
        Ok(other) => panic!("JUDGES is {other:?}; set it to `long`, or not at all"),
        Err(_) => quick,
    };
    let mut seeds = Rng::with_seed(env::var("JUDGES_SEED").map_or(0, |seed| seed.parse().unwrap()));
    (0..count).map(move |_| Rng::with_seed(seeds.u64(..)))
}

pub fn one_in(rng: &mut Rng, count: usize) -> bool {
    rng.usize(..count) == 0
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    rng.choice(choices).unwrap().clone()
}

/// The name of how a case ended, or what went wrong in it.
pub type Verdict = Result<&'static str, String>;

/// Prints how the cases ended. None may have gone wrong, and a third must be `wanted`, or the generator is idle.
pub fn conclude(judge: &str, wanted: &str, verdicts: impl IntoIterator<Item = Verdict>) {
    let (mut counts, mut faults) = (BTreeMap::<_, usize>::new(), Vec::new());
    for verdict in verdicts {
        verdict.map_or_else(|fault| faults.push(fault), |name| *counts.entry(name).or_default() += 1);
    }
    let total = counts.values().sum::<usize>() + faults.len();
    println!("{judge}: {total} cases, {counts:#?}");
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} went wrong. The shortest:\n\n{}",
        faults.len(),
        faults[..faults.len().min(6)].join("\n\n")
    );
    assert!(counts.get(wanted).is_some_and(|count| count * 3 >= total), "too few cases are {wanted:?}");
}

/// The value as block YAML, or as JSON on one line or many.
pub fn spelt(rng: &mut Rng, value: &Value) -> String {
    match rng.usize(..4) {
        0 => format!("{value}\n"),
        1 => format!("{value:#}\n"),
        _ => serde_norway::to_string(value).unwrap(),
    }
}

/// What a run that succeeded wrote.
pub struct Patched {
    pub text: String,
    pub data: Value,
    pub warnings: Vec<&'static str>,
}

/// Applies a config with this one entry to one resource. The error is the code of the first refusal.
///
/// Each output is read by a parser that shares no code with ours, and must hold the data that the engine holds.
pub fn patch(entry: &Value, resource: &str) -> Result<Patched, &'static str> {
    patch_in_turn(std::slice::from_ref(entry), resource)
}

/// The same with several entries.
pub fn patch_in_turn(entries: &[Value], resource: &str) -> Result<Patched, &'static str> {
    // These judges compare merges, on random resources that need not be valid.
    let spec = json!({"options": {"allowInvalid": true}, "patches": entries});
    let config = json!({"apiVersion": API_VERSION, "kind": "Patches", "spec": spec});
    let plan = Plan::parse("patches.yaml", &escaped(&config));
    let mut list = ResourceList::parse(resource).unwrap_or_else(|error| panic!("{error} in:\n{resource}"));
    let run = engine::run(&plan, list.items.clone(), list.host());
    if let Some(error) = run.problems.iter().find(|problem| problem.is_error()) {
        return Err(error.code());
    }
    list.items = run.resources().cloned().collect();
    let text = list.output().to_string();
    let data: Value = list.items[0].root.view().deserialize().unwrap();
    let read = serde_norway::from_str::<Value>(&text).map_err(|error| error.to_string());
    assert_eq!(read.as_ref(), Ok(&data), "{config} made {text:?} of {resource:?}");
    Ok(Patched { text, data, warnings: run.problems.iter().map(|problem| problem.code()).collect() })
}

/// JSON that is also YAML, where some characters may only stand as escapes.
pub fn escaped(value: &Value) -> String {
    let mut text = String::new();
    for character in value.to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' => {
                text += &format!("\\u{:04x}", u32::from(character))
            }
            _ => text.push(character),
        }
    }
    text
}

/// A resource of a kind that no schema knows.
pub fn custom_resource(spec: Value) -> Value {
    json!({"apiVersion": "wood.test/v1", "kind": "Lathe", "metadata": {"name": "mill"}, "spec": spec})
}
