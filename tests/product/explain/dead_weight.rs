//! Which patches are dead weight, and `--check`.

use krm_fn::ResourceList;
use krm_patch::config::Plan;
use krm_patch::engine;
use krm_patch::explain::{Explanation, Focus, WatchedRun};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use super::{items, json_for};
use crate::previews::{WEB, folder, on};
use crate::support::whole_config;

fn dead_weight(explanation: &Value) -> Vec<String> {
    let describe = |weight: &Value| {
        let why = weight["changes"][0]["fate"].as_str().or(weight["reason"].as_str()).unwrap();
        format!("{} {why}", weight["patch"]["number"])
    };
    items(&explanation["deadWeight"]).map(describe).collect()
}

#[test]
fn dead_weight_is_found_and_nothing_else() {
    let (two, three) = ("{spec: {replicas: 2}}", "{spec: {replicas: 3}}");
    let add_arg = "[{op: add, path: 'APP/args/-', value: --c}]";
    let image = "[{op: replace, path: 'APP/image', value: 'app:2'}]";
    let add_env = "at: podTemplate, patch: {spec: {containers: [{name: app, env: [{name: A, value: a}]}]}}";
    let limits = "[{op: add, path: 'APP/resources', value: {limits: {cpu: 1, memory: 1}}}]";
    let (cpu, memory) = (
        "[{op: replace, path: 'APP/resources/limits/cpu', value: 2}]",
        "[{op: replace, path: 'APP/resources/limits/memory', value: 2}]",
    );
    let (mark, unmark) = ("{metadata: {labels: {tmp: x}}}", "{metadata: {labels: {tmp: null}}}");
    let delete = "target: {name: web}, patch: {$patch: delete}";
    let rename = |name| format!("[{{op: replace, path: /metadata/name, value: {name}}}]");
    let cases: &[(&[&str], &[&str])] = &[
        (&[two], &[]),
        (&["{spec: {replicas: 1}}"], &["1 changesNothing"]),
        (&[two, two], &["2 changesNothing"]),
        (&["[{op: add, path: /spec/paused, value: true}, {op: remove, path: /spec/paused}]"], &["1 changesNothing"]),
        (&["[{op: move, from: 'APP/args/0', path: 'APP/args/-'}]"], &[]),
        (&["target: {kind: Job}, patch: {a: b}"], &["1 matchesNothing"]),
        (&["target: {kind: Job}, options: {allowNoMatch: true}, patch: {a: b}"], &[]),
        (&["[{op: test, path: /spec/replicas, value: 1}]"], &[]),
        (&[two, three], &["1 overwritten"]),
        (&[two, three, two], &["1 overwritten", "2 overwritten"]),
        (&["{spec: {replicas: 2, paused: true}}", three], &["1 overwritten"]),
        (&[two, "{spec: {replicas: null}}"], &["1 removed"]),
        (&["{spec: {replicas: null}}", two], &["1 overwritten"]),
        (&[two, "[{op: replace, path: /spec, value: {}}]"], &["1 overwritten"]),
        (&[two, delete], &["1 deleted"]),
        (&["[{op: add, path: /spec/replicas, value: 2}, {op: add, path: /spec/replicas, value: 3}]"], &[]),
        // Values that were made use of.
        (&[two, "[{op: copy, from: /spec/replicas, path: /spec/minReadySeconds}]", three], &[]),
        (&[two, "[{op: move, from: /spec/replicas, path: /spec/minReadySeconds}]"], &[]),
        (&[mark, "[{op: copy, from: /metadata/labels, path: /metadata/annotations}]", unmark], &[]),
        (&[two, "[{op: test, path: /spec/replicas, value: 2}, {op: add, path: /spec/replicas, value: 3}]"], &[]),
        (&[mark, "target: {labelSelector: tmp}, patch: {spec: {paused: true}}", unmark], &[]),
        (&[mark, "target: {labelSelector: tmp=x}, patch: {$patch: delete}"], &[]),
        (&[mark, "target: {labelSelector: tier}, patch: {spec: {paused: true}}", unmark], &["1 removed"]),
        (&[&rename("a"), &rename("b")], &["1 overwritten"]),
        (&[&rename("a"), &format!("target: {{name: a}}, patch: {}", rename("b"))], &[]),
        (&[two, "{spec: {replicas: {$expr: self + 1}}}"], &[]),
        (&[two, "{spec: {minReadySeconds: {$expr: object.spec.replicas}}}", three], &[]),
        (&[two, "{metadata: {labels: {a: {$expr: object.metadata.name}}}}", three], &["1 overwritten"]),
        (&[two, "when: object.spec.replicas == 1, patch: {spec: {paused: true}}", three], &["2 changesNothing"]),
        (&[two, "[{op: add, path: /spec/replicas, value: 3, when: self == 2}]"], &[]),
        (&[two, "[{op: copy, source: {name: web}, from: /spec/replicas, path: /spec/minReadySeconds}]", three], &[]),
        (&[image, "[{op: substitute, path: 'APP/image', find: '2', value: '3'}]"], &[]),
        (&[image, "at: containers, patch: [{op: append, path: /image, value: x, separator: '-'}]"], &[]),
        (&["[{op: prepend, path: 'APP/image', value: x, separator: /}]", image], &["1 overwritten"]),
        (&["[{op: append, path: 'APP/args', value: [--b]}]"], &["1 changesNothing"]),
        (&[add_arg, "[{op: remove, path: 'APP/args/[^=--]', all: true}]"], &["1 removed"]),
        // With other parameters, these would count.
        (&["when: has(params.debug), patch: {spec: {paused: true}}"], &[]),
        (&[two, "when: '!has(params.debug)', patch: {spec: {replicas: 3}}"], &[]),
        // Maps.
        (&[limits, cpu], &[]),
        (&[limits, cpu, memory], &["1 overwritten"]),
        (
            &[
                "[{op: add, path: 'APP/securityContext', value: {runAsUser: 1}}]",
                "[{op: remove, path: 'APP/securityContext/runAsUser'}]",
            ],
            &[],
        ),
        (&["{metadata: {annotations: {a: b}}}", "{metadata: {annotations: {a: null}}}"], &["1 removed"]),
        (&["{metadata: {labels: null}}", mark], &[]),
        // Keys that look like indexes.
        (
            &["{metadata: {labels: {'9': a}}}", "{metadata: {labels: {'8': b}}}", "{metadata: {labels: {'9': c}}}"],
            &["1 overwritten"],
        ),
        // Lists.
        (&[add_arg, "[{op: remove, path: 'APP/args/0'}]", "[{op: remove, path: 'APP/args/1'}]"], &["1 removed"]),
        (
            &[add_arg, "[{op: add, path: 'APP/args/0', value: --c}]", "[{op: remove, path: 'APP/args/0'}]"],
            &["2 removed"],
        ),
        (
            &[
                "[{op: replace, path: 'APP/name', value: main}]",
                "at: podTemplate, patch: {spec: {containers: [{name: main, $patch: delete}]}}",
            ],
            &[],
        ),
        (&[add_arg, "[{op: remove, path: 'APP/args/2'}]"], &["1 removed"]),
        (&[add_arg, "[{op: remove, path: 'APP/args/0'}]"], &[]),
        (&[add_arg, "[{op: replace, path: 'APP/args', value: [--z]}]"], &["1 overwritten"]),
        (
            &[add_arg, "[{op: replace, path: 'APP/args/2', value: --d}]", "[{op: remove, path: 'APP/args/[=--d]'}]"],
            &["1 overwritten", "2 removed"],
        ),
        (&["[{op: remove, path: 'APP/args/0'}]", "[{op: add, path: 'APP/args/-', value: --a}]"], &[]),
        (&[add_env, "[{op: replace, path: 'APP/env/0/value', value: b}]"], &[]),
        (&[add_env, "[{op: remove, path: /spec/template/spec/containers/0}]"], &["1 removed"]),
        (
            &[
                "[{op: add, path: 'APP/ports/0/hostPort', value: 7}]",
                "[{op: replace, path: 'APP/ports/1/hostPort', value: 8}]",
            ],
            &[],
        ),
        (&["[{op: add, path: 'APP/ports/0/hostPort', value: 7}]", "[{op: remove, path: 'APP/ports/1'}]"], &[]),
        (
            &["[{op: add, path: 'APP/ports/0/hostPort', value: 7}]", "[{op: remove, path: 'APP/ports/0'}]"],
            &["1 removed"],
        ),
    ];
    for (patches, expected) in cases {
        assert_eq!(dead_weight(&json_for(WEB, patches, &[])), *expected, "{patches:?}");
    }
}

#[test]
fn a_default_with_exceptions_is_no_dead_weight() {
    let resources = [WEB, "---\nkind: Deployment\nmetadata: {name: api}\n"].concat();
    let default = "{metadata: {labels: {team: a}}}";
    let [web, api] =
        ["web", "api"].map(|name| format!("target: {{name: {name}}}, patch: {{metadata: {{labels: {{team: b}}}}}}"));
    for exception in [&web, &api] {
        assert_eq!(dead_weight(&json_for(&resources, &[default, exception], &[])), [""; 0], "{exception}");
    }
    assert!(dead_weight(&json_for(&resources, &[default, &web, &api], &[])).contains(&"1 overwritten".to_owned()));
}

#[test]
fn check_fails_on_dead_weight_in_focus() {
    let folder = folder(WEB, &["patch: {spec: {replicas: 2, paused: true}}", "patch: {spec: {replicas: 3}}"]);
    for (arguments, code) in [
        (&["explain"][..], 0),
        (&["explain", "--check"], 1),
        (&["explain", "--check", "-o", "json"], 1),
        (&["explain", "--check", "--field", "/spec/replicas"], 1),
        (&["explain", "--check", "--field", "/spec/paused"], 0),
    ] {
        assert_eq!(on(&folder, arguments).code, Some(code), "{arguments:?}");
    }
}

fn operation() -> impl Strategy<Value = String> {
    let path = || {
        select(
            &[
                "/a",
                "/b",
                "/m",
                "/m/a",
                "/m/b",
                "/l",
                "/l/0",
                "/l/1",
                "/l/0/a",
                "/l/1/a",
                "/k/0",
                "/k/0/a",
                "/k/1/a",
                "/k/[name=y]/a",
            ][..],
        )
    };
    let op = select(&["add", "add", "merge", "replace", "remove", "copy", "move"][..]);
    (op, path(), path(), select(&["1", "2", "3", "{a: 4}", "{name: z, a: 5}", "[{a: 6}]"][..])).prop_map(
        |(op, path, from, value)| match op {
            "remove" => format!("{{op: remove, path: '{path}'}}"),
            "copy" | "move" => format!("{{op: {op}, from: '{from}', path: '{path}'}}"),
            _ => format!("{{op: {op}, path: '{path}', value: {value}}}"),
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    /// A value is dead if the result is the same whatever it is. Later patches may still need it to be there.
    #[test]
    fn what_is_called_undone_leaves_no_trace(candidates in prop::collection::vec(operation(), 2..9)) {
        let list = ResourceList::parse("kind: A\nmetadata: {name: a}\na: 0\nm: {a: 0}\nl: [{a: 0}, {a: 0}]\nk: [{name: x, a: 0}, {name: y, a: 0}]\n").unwrap();
        let plan = |operations: &[String]| {
            let entries: Vec<_> = operations.iter().map(|operation| format!("{{patch: [{operation}]}}")).collect();
            let spec = format!("{{options: {{allowOverwrite: true}}, patches: [{}]}}", entries.join(", "));
            Plan::parse("p.yaml", &whole_config(&format!("spec: {spec}")))
        };
        let result = |operations: &[String]| {
            let run = engine::run(&plan(operations), list.items.clone(), list.host());
            (!run.has_failed()).then(|| run.resources().map(|resource| resource.root.clone()).collect::<Vec<_>>())
        };
        let mut operations = Vec::new();
        for candidate in candidates {
            operations.push(candidate);
            operations.truncate(operations.len() - usize::from(result(&operations).is_none()));
        }
        let whole_plan = plan(&operations);
        let watched = WatchedRun::new(&whole_plan, list.items.clone(), list.host(), Focus::default());
        let explanation = serde_json::to_value(Explanation::new(&whole_plan, &watched)).unwrap();
        for weight in items(&explanation["deadWeight"]).filter(|weight| weight["reason"] == "undone") {
            let mut varied = operations.clone();
            let operation = &mut varied[weight["patch"]["number"].as_u64().unwrap() as usize - 1];
            if let Some((start, value)) = operation.split_once("value: ") {
                *operation = format!("{start}value: {}", value.replace(char::is_numeric, "9"));
                prop_assert_eq!(result(&varied), result(&operations), "{:#?} {}", operations, weight);
            }
        }
    }
}
