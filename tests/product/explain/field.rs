//! `--field`: who set this?

use insta::assert_snapshot;
use krm_fn::ResourceList;
use krm_patch::config::Plan;
use krm_patch::engine;
use krm_patch::explain::{Explanation, Focus, WatchedRun};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{APP, explain, items, json_for};
use crate::previews::WEB;
use crate::support::whole_config;

#[test]
fn who_set_this() {
    let image = "at: podTemplate, patch: {spec: {containers: [{name: app, image: 'app:2'}]}}";
    let prepend = "[{op: add, path: /spec/template/spec/containers/0, value: {name: first, image: 'first:1'}}]";
    let env = "[{op: add, path: 'APP/env', value: [{name: A, value: a}]}]";
    let earlier_env = "[{op: add, path: 'APP/env/0', value: {name: B, value: b}}]";
    let document = "{metadata: {annotations: {a/b: '{\"x\": 1, \"z\": 1}'}}}";
    let in_document = "[{op: add, path: /metadata/annotations/a~1b/x, value: 2}]";
    let arg = "[{op: replace, path: 'APP/args/[^=--a]', value: --a=9}]";
    let first_arg = "[{op: add, path: 'APP/args/0', value: --z}]";
    let rename = "[{op: replace, path: 'APP/name', value: main}]";
    let keyless = "[{op: add, path: /spec/rows, value: [{x: 1}, {x: 2}]}]";
    let second = "[{op: replace, path: /spec/rows/1/x, value: 3}]";
    let first = "[{op: add, path: /spec/rows/0, value: {x: 0}}]";
    let cases: &[(&[&str], &str, &[&str])] = &[
        (&[image], "/spec/replicas", &["1 by null"]),
        (&[image], "/spec/paused", &[]),
        (&[arg], "APP/args/0", &["\"--a=9\" by 1"]),
        (&[arg], "APP/args/*", &["\"--a=9\" by 1", "\"--b\" by null"]),
        (&[arg, first_arg], "APP/args/1", &["\"--a=9\" by 1"]),
        (&[arg, first_arg], "APP/args/2", &["\"--b\" by null"]),
        (&[arg, "[{op: add, path: 'APP/args/0', value: --a}]"], "APP/args/1", &["\"--a=9\" by 1"]),
        (&[image, rename], "/spec/template/spec/containers/0/image", &["\"app:2\" by 1"]),
        (&[image, rename], "/spec/template/spec/containers/0/name", &["\"main\" by 2"]),
        (&[image, rename], "/spec/template/spec/containers/[name=main]/image", &["\"app:2\" by 1"]),
        (&[image, rename], "/spec/template/spec/containers/*/image", &["\"app:2\" by 1", "\"proxy:1\" by null"]),
        (
            &[
                "[{op: add, path: /spec/rows, value: [{name: a, x: 1}]}]",
                "[{op: replace, path: /spec/rows/0/name, value: b}]",
            ],
            "/spec/rows/*/x",
            &["1 by 1"],
        ),
        (&[keyless, second, first], "/spec/rows/2/x", &["3 by 2"]),
        (&[keyless, second, "[{op: remove, path: /spec/rows/0}]"], "/spec/rows/0/x", &["3 by 2"]),
        (&[image, prepend], "APP/image", &["\"app:2\" by 1"]),
        (&[image, prepend], "/spec/template/spec/containers/1/image", &["\"app:2\" by 1"]),
        (&[prepend, image], "/spec/template/spec/containers/0/image", &["\"first:1\" by 1"]),
        (
            &[image, prepend],
            "/spec/template/spec/containers/*/image",
            &["\"first:1\" by 2", "\"app:2\" by 1", "\"proxy:1\" by null"],
        ),
        (&[env, earlier_env], "APP/env/[name=A]/value", &["\"a\" by 1"]),
        (&[env, earlier_env], "APP/env/1/value", &["\"a\" by 1"]),
        (&["[{op: replace, path: 'APP/args/1', value: --v=2}]"], "APP/args/[^=--v=]", &["\"--v=2\" by 1"]),
        (&["[{op: add, path: 'APP/ports/1/name', value: dns}]"], "APP/ports/[name=dns]/name", &["\"dns\" by 1"]),
        (
            &["{spec: {replicas: 2}}", "[{op: replace, path: /spec, value: {replicas: 2}}]"],
            "/spec/replicas",
            &["2 by 1"],
        ),
        (
            &["{spec: {replicas: 2}}", "[{op: replace, path: /spec, value: {replicas: 3}}]"],
            "/spec/replicas",
            &["3 by 2"],
        ),
        (&["{spec: null}"], "/spec/replicas", &["null by 1"]),
        (&["target: {name: web}, patch: {$patch: delete}"], "/spec/replicas", &["null by 1"]),
        (&["{metadata: {labels: {a: b}}}"], "/metadata/labels", &["{\"a\":\"b\",\"tier\":\"front\"} by 1"]),
        (&[document, in_document], "/metadata/annotations/a~1b/x", &["2 by 2"]),
        (&[document, in_document], "/metadata/annotations/a~1b/z", &["1 by 1"]),
    ];
    for (patches, field, expected) in cases {
        let explanation = json_for(WEB, patches, &["--field", &field.replace("APP", APP)]);
        let answers =
            items(&explanation["fields"]).map(|field| format!("{} by {}", field["value"], field["setBy"]["number"]));
        assert_eq!(answers.collect::<Vec<_>>(), *expected, "{field} after {patches:?}");
        let listed: Vec<_> = items(&explanation["patches"]).map(|patch| &patch["number"]).collect();
        let mut setters = items(&explanation["fields"]).filter_map(|field| field["setBy"].get("number"));
        assert!(setters.all(|number| listed.contains(&number)), "{field} after {patches:?}: {explanation}");
    }
}

#[test]
fn a_value_that_the_input_lacks_has_a_setter_even_if_its_item_loses_its_name() {
    let resource = "kind: Table\nmetadata: {name: t}\nrows: [{name: a, x: 1}]\n";
    let patches = ["[{op: replace, path: /rows/0/x, value: 2}]", "[{op: remove, path: /rows/0/name}]"];
    assert_eq!(json_for(resource, &patches, &["--field", "/rows/0/x"])["fields"][0]["setBy"]["number"], 1);
}

#[test]
fn the_inside_of_a_secret_has_one_answer() {
    let secret = "kind: Secret\nmetadata: {name: s}\nstringData: {app: '{a: 1, b: 1, c: 1}'}\n";
    let patches = ["[{op: add, path: /stringData/app/b, value: 2}]", "[{op: add, path: /stringData/app/b, value: 3}]"];
    let explanation = json_for(secret, &patches, &["--field", "/stringData/app/*"]);
    let answers =
        items(&explanation["fields"]).map(|field| format!("{} by {}", field["path"], field["setBy"]["number"]));
    assert_eq!(answers.collect::<Vec<_>>(), ["\"/stringData/app\" by 2"]);
}

#[test]
fn a_field_is_followed_through_its_parents() {
    let entries = [
        "patch: {spec: {strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}",
        "patch: {spec: {replicas: 2}}",
        "patch: {spec: {strategy: {rollingUpdate: {maxSurge: 2}}}}",
    ];
    assert_snapshot!(explain(WEB, &entries, &["--field", "/spec/strategy/rollingUpdate/maxSurge"]));
}

#[test]
fn items_that_share_a_port_number_are_told_apart() {
    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: dns}\n\
                   spec: {ports: [{port: 53, protocol: UDP, targetPort: 1}, {port: 53, protocol: TCP, targetPort: 1}]}\n";
    let patches =
        ["UDP", "TCP"].map(|it| format!("{{spec: {{ports: [{{port: 53, protocol: {it}, targetPort: 2}}]}}}}"));
    let patches = patches.each_ref().map(String::as_str);
    for (index, patch) in json_for(service, &patches, &[])["patches"].as_array().unwrap().iter().enumerate() {
        let printed = patch["matches"][0]["changes"][0]["path"].as_str().unwrap();
        for field in [printed, &format!("/spec/ports/{index}/targetPort")] {
            let explanation = json_for(service, &patches, &["--field", field]);
            let setters: Vec<_> = items(&explanation["fields"]).map(|field| &field["setBy"]["number"]).collect();
            assert_eq!(setters, [index + 1], "{field}");
        }
    }
}

fn list_operation() -> impl Strategy<Value = String> {
    let shape = select(
        &[
            "[{op: add, path: /rows/INDEX, value: {x: MARK}}]",
            "[{op: add, path: /rows/-, value: {name: nMARK, x: MARK}}]",
            "[{op: replace, path: /rows/INDEX, value: {x: MARK}}]",
            "[{op: replace, path: /rows/INDEX/x, value: MARK}]",
            "[{op: replace, path: /rows/INDEX/name, value: nINDEX}]",
            "[{op: remove, path: /rows/INDEX}]",
            "[{op: replace, path: /rows, value: [{name: n1, x: MARK}, {x: MARK}]}]",
            "{rows: [{$patch: merge}, {name: nINDEX, x: MARK}, {name: n0}]}",
            "{rows: [{$patch: prepend}, {x: MARK}]}",
        ][..],
    );
    (shape, 0..3_u8).prop_map(|(shape, index)| shape.replace("INDEX", &index.to_string()))
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    /// Each patch writes its own number, so the result says who set each value.
    #[test]
    fn the_setter_is_found_however_items_shift(candidates in prop::collection::vec(list_operation(), 1..10)) {
        let list = ResourceList::parse("kind: A\nmetadata: {name: a}\nrows: [{name: n0, x: 0}, {name: n1, x: 0}, {name: n2, x: 0}]\n").unwrap();
        let plan = |patches: &[String]| Plan::parse("p.yaml", &whole_config(&patches.concat()));
        let mut patches = Vec::new();
        for candidate in candidates {
            patches.push(format!("- patch: {}\n", candidate.replace("MARK", &(patches.len() + 1).to_string())));
            let has_failed = engine::run(&plan(&patches), list.items.clone(), list.host()).has_failed();
            patches.truncate(patches.len() - usize::from(has_failed));
        }
        let plan = plan(&patches);
        for field in ["/rows/*/x", "/rows/0/x", "/rows/2/x", "/rows/-1/x", "/rows/[name=n1]/x"] {
            let focus = Focus { resource: None, field: field.parse().ok() };
            let watched = WatchedRun::new(&plan, list.items.clone(), list.host(), focus);
            let explanation = serde_json::to_value(Explanation::new(&plan, &watched)).unwrap();
            for answer in items(&explanation["fields"]).filter(|answer| answer["value"].is_u64()) {
                let setter = answer["setBy"]["number"].as_u64().unwrap_or(0);
                prop_assert_eq!(&answer["value"], setter, "{} {:#?}", field, patches);
            }
        }
    }
}
