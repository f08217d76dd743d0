//! `krm-patch explain`.

mod dead_weight;
mod field;

use insta::assert_snapshot;
use serde_json::Value;

use crate::previews::{WEB, folder, on};

const APP: &str = "/spec/template/spec/containers/[name=app]";

fn explain(resources: &str, entries: &[&str], arguments: &[&str]) -> String {
    on(&folder(resources, entries), &[&["explain"], arguments].concat()).succeeded().stdout
}

fn json(resources: &str, entries: &[&str], arguments: &[&str]) -> Value {
    serde_json::from_str(&explain(resources, entries, &[arguments, &["--output", "json"]].concat())).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// An entry for one line of operations, in which `APP` is the first container, or for a strategic patch.
fn entry(patch: &str) -> String {
    let patch = patch.replace("APP", APP);
    if patch.contains("patch: ") && !patch.starts_with('[') {
        format!("{{{patch}}}")
    } else {
        format!("patch: {patch}")
    }
}

fn json_for(resources: &str, patches: &[&str], arguments: &[&str]) -> Value {
    let entries: Vec<_> = patches.iter().map(|patch| entry(patch)).collect();
    json(resources, &entries.iter().map(String::as_str).collect::<Vec<_>>(), arguments)
}

#[test]
fn each_kind_of_change_as_text_and_json() {
    let resources =
        [WEB, "---\nkind: ConfigMap\nmetadata: {name: c, namespace: shop}\ndata: {a: \"x\\ny\\n\"}\n"].concat();
    let entries = [
        "{at: podTemplate, patch: {spec: {containers: [{name: app, image: 'app:2', args: null, env: [{name: A, value: b}]}]}}}",
        "{at: podTemplate, patch: {spec: {$setElementOrder/containers: [{name: proxy}, {name: app}]}}}",
        "patch: [{op: test, path: /data/a, value: \"x\\ny\\n\", optional: true}, {op: add, path: /data/a, value: \"x\\nz\\n\"}]",
        "{target: {kind: ConfigMap}, patch: {data: {b: c}}}",
        "{target: {kind: ConfigMap}, patch: {$patch: delete}}",
    ];
    assert_snapshot!(explain(&resources, &entries, &[]));
    assert_snapshot!(explain(&resources, &entries, &["-o", "json", "--resource", "ConfigMap/shop/c"]));
}

#[test]
fn each_list_has_its_rule_and_its_source() {
    let lists = "[{id: a, name: x}]";
    let resources = format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: things.example.com}}\n\
         spec: {{group: example.com, names: {{kind: Thing}}, versions: [{{name: v1, schema: {{openAPIV3Schema: {{properties: \
         {{crd: {{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id]}}}}}}}}}}]}}\n---\n\
         apiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: t, finalizers: [a]}}\n\
         crd: {lists}\nuser: {lists}\nasked: {lists}\nenv: [{{name: A}}]\nplain: [a]\nmore: [a]\nswapped: {lists}\n"
    );
    let entries = ["target: {kind: Thing}
  mergeKeys: [{path: /user, keys: [id]}]
  patch:
    metadata: {finalizers: [a]}
    crd: [{id: a}]
    user: [{id: a}]
    asked: [{$patch: merge}, {name: x}]
    env: [{name: A}]
    plain: [a]
    more: [{$patch: append}, a]
    swapped: [{$patch: replace}]"];
    assert_snapshot!(explain(&resources, &entries, &[]));
}

#[test]
fn a_crd_rule_that_cannot_be_evaluated_is_listed() {
    let resources = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: things.example.com}\n\
         spec: {group: example.com, names: {kind: Thing}, versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: \
         {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: 'self.size.isPrime()'}]}}}}}]}\n\
         ---\napiVersion: example.com/v1\nkind: Thing\nmetadata: {name: t}\nspec: {size: 1}\n";
    let entries = ["{target: {kind: Thing}, options: {allowInvalid: false}, patch: {spec: {size: 4}}}"];
    assert_snapshot!(explain(resources, &entries, &["--check"]));
    assert_eq!(json(resources, &entries, &[])["uncheckedRules"][0]["resources"][0]["name"], "t");
}

#[test]
fn near_misses_name_the_field_that_differs() {
    let resource = |(kind, metadata)| format!("---\napiVersion: v1\nkind: {kind}\nmetadata: {{{metadata}}}\n");
    let resources = [
        ("Service", "name: web, labels: {tier: front}"),
        ("Service", "name: web-canary"),
        ("Service", "name: web, namespace: shop"),
        ("ConfigMap", "name: web"),
        ("ConfigMap", "name: other"),
    ];
    let label = |number| format!("patch: {{metadata: {{labels: {{p{number}: x}}}}}}");
    let entries = [
        format!("{{target: {{kind: Service, name: web, namespace: default}}, {}}}", label(1)),
        format!("{{target: {{kind: Service, labelSelector: tier=front}}, {}}}", label(2)),
        format!("{{target: {{kind: ConfigMap}}, exclude: [{{name: other}}], {}}}", label(3)),
        format!("{{target: {{kind: configmap}}, options: {{allowNoMatch: true}}, {}}}", label(4)),
        "patch: {kind: Service, metadata: {name: web, labels: {p5: x}}}".to_owned(),
        format!("{{target: {{kind: ConfigMap}}, at: podTemplate, {}}}", label(6)),
        // The label that the first patch gave counts, and the one that the last gives does not.
        format!("{{target: {{kind: Service, labelSelector: 'p1,!p8'}}, {}}}", label(7)),
        format!("{{target: {{name: 'web.*'}}, {}}}", label(8)),
    ];
    let (resources, entries) = (resources.map(resource).concat(), entries.each_ref().map(String::as_str));
    let text = explain(&resources, &entries, &[]);
    assert_snapshot!(text.lines().filter(|line| !line.starts_with("    ")).collect::<Vec<_>>().join("\n"));
    assert_snapshot!(explain(&resources, &entries, &["--resource", "web-canary"]));
}

#[test]
fn a_resource_is_named_in_several_ways() {
    let resources = [WEB, "---\nkind: Service\nmetadata: {name: web, namespace: shop}\n"].concat();
    let entries = [
        "patch: {metadata: {labels: {a: b}}}",
        "{target: {kind: Service}, patch: [{op: add, path: /metadata/name, value: new}]}",
    ];
    for (query, expected) in [
        ("web", &["Deployment", "Service"][..]),
        ("deployment", &["Deployment"]),
        ("Deployment/default/web", &["Deployment"]),
        ("service/web", &["Service"]),
        ("Service shop/web", &["Service"]),
        ("Service/new", &["Service"]),
    ] {
        let explanation = json(&resources, &entries, &["--resource", query]);
        let kinds: Vec<_> =
            items(&explanation["patches"][0]["matches"]).map(|found| &found["resource"]["kind"]).collect();
        assert_eq!(kinds, expected, "{query}");
    }
    for (arguments, expected) in [
        (["--resource", "Service/wbe"], "the nearest is `Service/web`"),
        (["--resource", "a/b/c/d"], "KIND/NAMESPACE/NAME"),
        (["--field", "spec.replicas"], "write `/spec/replicas`"),
    ] {
        let outcome = on(&folder(&resources, &entries), &[&["explain"], &arguments[..]].concat());
        assert!(outcome.code == Some(2) && outcome.stderr.contains(expected), "{outcome:?}");
    }
}

#[test]
fn what_ran_before_a_failing_patch_is_explained() {
    let mut texts = Vec::new();
    for failing in [
        "patch: [{op: add, path: /spec/replicas, value: 9}, {op: remove, path: /spec/nope}]",
        "{target: {kind: Deployment, name: wbe}, patch: {spec: {replicas: 9}}}",
        "{pach: {}}",
    ] {
        let [two, three] = ["patch: {spec: {replicas: 2}}", "patch: {spec: {replicas: 3}}"];
        let folder = folder(WEB, &[two, three, failing, "patch: {metadata: {labels: {tier: front}}}"]);
        let outcome = on(&folder, &["explain"]).failed();
        assert_eq!(outcome.stderr, on(&folder, &["apply"]).stderr);
        let explanation: Value =
            serde_json::from_str(&on(&folder, &["explain", "-o", "json"]).failed().stdout).unwrap();
        let statuses: Vec<_> = items(&explanation["patches"]).map(|patch| &patch["status"]).collect();
        assert_eq!(statuses, ["ran", "ran", "failed", "afterFailure"]);
        assert_eq!(explanation["problems"][0]["severity"], "error");
        texts.push(outcome.stdout);
    }
    assert_snapshot!(texts.join("\n=====\n"));
}

#[test]
#[cfg(unix)]
fn the_page_shows_real_output() {
    crate::pages::replay("docs/explain.md");
}
