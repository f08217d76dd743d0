//! Random edits to resources. The derived config must give the edited ones, compared as `serde_json` values.
//!
//! `DERIVE_SEEDS=10000` makes a long run.

use krm_fn::{Host, Resource, ResourceList};
use krm_patch::Problem;
use krm_patch::config::Plan;
use krm_patch::report::{self, Colours};
use krm_patch::{derive, engine};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

const KEYS: &[&str] = &[
    "name",
    "value",
    "env",
    "args",
    "rules",
    "host",
    "kind",
    "op",
    "path",
    "a/b",
    "~0",
    "*",
    "-",
    "0",
    "",
    "[a=b",
    "c]",
    "$patch",
    "$ref",
    "$expr",
    "$pach",
    "$retainKeys",
    "$setElementOrder/env",
    "<<",
    "yes",
];
const WORDS: &[&str] = &[
    "a",
    "b",
    "c",
    "delete",
    "replace",
    "--v=1",
    "--v=2",
    "--set",
    "$(a)",
    "$(b)",
    "1.10",
    "80",
    "no",
    "",
    " ",
    "x]/y",
    "~1",
    "a: 1\nb:\n  c: 2\n",
    "a: 1\nb:\n  c: 3\n",
    "{\"a\": [1, 2]}",
    "line\r\n\n",
    "\u{1b}[0m",
    "---\n",
];
const NAMES: &[&str] = &["a", "b", "a.b", "a-b", "a|b", "(a", "${A}"];

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick(&mut self, texts: &[&'static str]) -> &'static str {
        texts[self.below(texts.len())]
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 5 } else { 9 }) {
            0 => [Value::Null, json!(true), json!(0.5)][self.below(3)].clone(),
            1 => json!(self.below(3)),
            2..5 => json!(self.pick(WORDS)),
            5 => (0..self.below(5)).map(|_| self.value(depth - 1)).collect(),
            6 => {
                (0..self.below(5)).map(|_| json!({"name": self.pick(NAMES), "value": self.value(depth - 1)})).collect()
            }
            _ => (0..self.below(5)).map(|_| (self.pick(KEYS), self.value(depth - 1))).collect(),
        }
    }

    fn container(&mut self, name: &str) -> Value {
        let variable = |name| json!({"name": name, "value": self.pick(WORDS)});
        let env = ["a", "b", "c"].map(variable);
        json!({
            "name": name,
            "image": "app:1",
            "args": (0..self.below(7)).map(|_| self.pick(WORDS)).collect::<Value>(),
            "env": [env[0], env[1], {"name": "d", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}}, env[2]],
            "ports": [{"name": "dns", "containerPort": 53, "protocol": "UDP"}, {"name": "tcp", "containerPort": 53}],
            "volumeMounts": [{"name": "a", "mountPath": "/a"}, {"name": "a", "mountPath": "/b"}],
        })
    }

    fn resource(&mut self, rules: Rules) -> Value {
        let pod = json!({
            "containers": [self.container("app"), self.container("proxy")],
            "tolerations": [{"key": "a", "effect": "NoSchedule"}, {"key": "a", "effect": "NoExecute"}, {"operator": "Exists"}],
            "volumes": [{"name": "a", "emptyDir": {}}, {"name": "b", "secret": {"secretName": "s"}}],
        });
        let metadata = json!({"labels": {"app": "a"}, "finalizers": ["a", "b"]});
        let mut resource = match rules {
            Rules::BuiltIn => json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod}),
            Rules::Custom => {
                json!({"metadata": metadata, "spec": {"pod": pod, "a": self.value(3), "b": self.value(3)}})
            }
        };
        self.rename(&mut resource, rules);
        resource
    }

    fn rename(&mut self, resource: &mut Value, rules: Rules) {
        resource["metadata"]["name"] = self.pick(NAMES).into();
        resource["metadata"]["namespace"] = self.pick(&["x", "y"]).into();
        if rules == Rules::Custom {
            resource["apiVersion"] = self.pick(&["a.example/v1", "a.example/v2", "b.example/v1"]).into();
            resource["kind"] = "Widget".into();
        }
    }

    /// Changes something at or below `value`.
    fn edit(&mut self, value: &mut Value, rules: Rules) {
        let (goes_on, is_wild) = (self.below(5) > 0, self.below(if rules == Rules::Custom { 3 } else { 20 }) == 0);
        match value {
            Value::Object(map) if !map.is_empty() => {
                let key = map.keys().nth(self.below(map.len())).unwrap().clone();
                match self.below(3) {
                    _ if goes_on => self.edit(&mut map[&key], rules),
                    0 if is_wild => *value = self.value(2),
                    _ if is_wild => _ = map.insert(self.pick(KEYS).to_owned(), self.value(2)),
                    _ => _ = map.remove(&key),
                }
            }
            Value::Array(items) if !items.is_empty() => {
                let (from, to) = (self.below(items.len()), self.below(items.len()));
                match self.below(5) {
                    0..3 if goes_on => self.edit(&mut items[from], rules),
                    _ if is_wild => items.insert(to, self.value(2)),
                    _ => self.rearrange(items, from, to),
                }
            }
            Value::String(_) if !is_wild => *value = self.pick(WORDS).into(),
            Value::Number(_) if !is_wild => *value = self.below(100).into(),
            _ => *value = self.value(2),
        }
    }

    fn rearrange(&mut self, items: &mut Vec<Value>, from: usize, to: usize) {
        match self.below(5) {
            0 => _ = items.remove(from),
            1 => items.swap(from, to),
            2 => items.rotate_left(from),
            _ => {
                let mut copy = items[from].clone();
                copy.get_mut("name").into_iter().for_each(|name| *name = self.pick(NAMES).into());
                items.insert(to + self.below(2), copy);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    BuiltIn,
    Custom,
}

fn have_own_names(resources: &[Value]) -> bool {
    let id = |resource: &Value| {
        let group = resource["apiVersion"].as_str().unwrap().split('/').next().unwrap().to_owned();
        (group, resource["metadata"]["name"].to_string(), resource["metadata"]["namespace"].to_string())
    };
    resources.iter().map(id).collect::<std::collections::HashSet<_>>().len() == resources.len()
}

fn old_and_new(seed: u64, rules: Rules) -> (Vec<Value>, Vec<Value>) {
    let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)));
    loop {
        let old: Vec<_> = (0..=dice.below(4)).map(|_| dice.resource(rules)).collect();
        let mut new = old.clone();
        for _ in 0..=dice.below(12) {
            let index = dice.below(new.len());
            match dice.below(16) {
                0 if index > 0 => _ = new.remove(index),
                1 => new.swap(0, index),
                2..5 => dice.rename(&mut new[index], rules),
                5 => new[index]["metadata"]["finalizers"] = (0..dice.below(4)).map(|_| dice.pick(NAMES)).collect(),
                _ => dice.edit(&mut new[index]["spec"], rules),
            }
        }
        if have_own_names(&old) && have_own_names(&new) {
            return (old, new);
        }
    }
}

fn sorted_texts(resources: impl Iterator<Item = Value>) -> Vec<String> {
    let sorted_keys = |mut resource: Value| {
        resource.sort_all_objects();
        resource.to_string()
    };
    let mut texts: Vec<_> = resources.map(sorted_keys).collect();
    texts.sort();
    texts
}

fn round_trip(seed: u64, rules: Rules) -> Result<(), Vec<Problem>> {
    let (old, new) = old_and_new(seed, rules);
    let read = |resources: &[Value]| -> Vec<Resource> {
        ResourceList::parse(resources.iter().map(|resource| format!("---\n{resource}\n")).collect::<String>())
            .unwrap()
            .items
    };
    let config = derive::config("random", &read(&old), &read(&new))?.config;
    let run = engine::run(&Plan::parse("patches.yaml", &config), read(&old), Host::Other);
    let got = run.resources().map(|resource| serde_json::from_str(&resource.root.view().to_json()).unwrap());
    assert_eq!(sorted_texts(got), sorted_texts(new.into_iter()), "seed {seed}:\n{config}");
    let about_the_values = ["unknown-field", "schema-mismatch", "add-makes-duplicate"];
    let is_clean = run.problems.iter().all(|problem| about_the_values.contains(&problem.code()));
    assert!(is_clean, "seed {seed}:\n{}\n{config}", messages(&run.problems));
    Ok(())
}

fn messages(problems: &[Problem]) -> String {
    problems.iter().map(|problem| report::message(problem, Colours::Off)).collect()
}

fn check(rules: Rules) {
    for seed in 0..std::env::var("DERIVE_SEEDS").map_or(100, |count| count.parse().unwrap()) {
        round_trip(seed, rules).unwrap_or_else(|problems| panic!("seed {seed}:\n{}", messages(&problems)));
    }
}

#[test]
fn edits_to_a_custom_kind_are_derived() {
    check(Rules::Custom);
}

#[test]
fn edits_to_a_built_in_kind_are_derived() {
    check(Rules::BuiltIn);
}
