//! Each kind of finding, and the patches that must have none.

use std::fmt::Write;

use super::{DEPLOYMENT, check, findings, overlay, report, repository};
use crate::support::{Folder, run};

const HEADER: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n";

/// A patch for the Deployment's pod, or else whole entries.
fn write_overlay(folder: &Folder, name: &str, patch: &str) {
    let entries = if patch.starts_with('-') { patch } else { "- path: patch.yaml\n" };
    folder.write(&format!("{name}/kustomization.yaml"), overlay(entries));
    folder.write(&format!("{name}/patch.yaml"), format!("{HEADER}spec:\n  template:\n    spec:\n      {patch}\n"));
}

/// The name of an overlay, its patch, and the code of its one finding.
const FAULTY: &[(&str, &str, &str)] = &[
    ("args", "containers: [{name: app, args: [--debug]}]", "config-dropped"),
    ("add", super::LOSING, "config-dropped"),
    ("blank", "volumes:", "config-dropped"),
    ("keyless", "containers: [{image: web:2}]", "config-dropped"),
    ("directive", "tolerations: [{key: a, operator: Exists}, {$patch: merge}]", "directive-written"),
    ("port", "containers: [{name: app, ports: [{containerPort: 80, protocol: TCP, name: http}]}]", "patch-ignored"),
    ("init-order", "initContainers: [{name: unpack, image: unpack:2}]", "order-changed"),
    ("env-order", "containers: [{name: app, env: [{name: URL, value: $(HOST)/b}]}]", "order-changed"),
    ("same", "containers: [{name: app, image: web:1}]", "changes-nothing"),
    ("either-or", "volumes: [{name: data, secret: {secretName: a}}]", "invalid-result"),
    ("typo", "containers: [{name: app, imagePulPolicy: Always}]", "misspelt-field"),
    ("container", "containers: [{name: ap, tty: true}]", "container-without-image"),
    ("name", "- {target: {kind: Deployment, name: wbe}, path: patch.yaml}", "name-matches-nothing"),
    ("selector", "- {target: {labelSelector: a=b}, path: patch.yaml}", "matches-nothing"),
    ("header", "- patch: '{apiVersion: apps/v2, kind: Deployment, metadata: {name: web}}'", "name-matches-nothing"),
    (
        "parent",
        "- {target: {name: web}, patch: '- {op: add, path: /spec/template/spec/tolerations/-, value: {operator: Exists}}'}",
        "patch-fails",
    ),
    (
        "null-label",
        "- {target: {name: web}, patch: '{kind: A, metadata: {name: a, labels: {team: null}}}'}",
        "value-differs",
    ),
    // kustomize keeps the quotes of `"25%"`, which only a build from the sources shows.
    (
        "quotes",
        "- {target: {name: web}, patch: '{kind: A, metadata: {name: a}, spec: {strategy: {rollingUpdate: {maxSurge: 1}}}}'}",
        "invalid-result",
    ),
];

fn faulty() -> Folder {
    let folder = repository(&[]);
    FAULTY.iter().for_each(|(name, patch, _)| write_overlay(&folder, name, patch));
    for name in ["name", "selector"] {
        folder.write(&format!("{name}/patch.yaml"), format!("{HEADER}spec: {{replicas: 2}}\n"));
    }
    folder
}

#[test]
#[ignore = "needs kustomize"]
fn each_cause_is_one_finding_and_its_advice_removes_it() {
    let folder = faulty();
    let text = check(&folder, &[]).failed().stdout;
    insta::assert_snapshot!(text);
    assert!(!["allowO", "allowI", "allowN", "mergeKeys", "op: merge"].iter().any(|word| text.contains(word)));

    let before = report(&folder, &[]);
    let mut mended = Vec::new();
    for (name, _, code) in FAULTY {
        let is_own = |it: &&serde_json::Value| it["kustomizations"][0] == *name;
        let own: Vec<_> = before["findings"].as_array().unwrap().iter().filter(is_own).collect();
        assert_eq!(Vec::from_iter(own.iter().map(|it| &it["code"])), [code], "{name}");
        if let Some(advice) = own[0]["advice"].as_str() {
            folder.write(&format!("{name}/kustomization.yaml"), overlay(advice));
            mended.push(*name);
        }
    }
    let after = findings(&report(&folder, &[]));
    assert_eq!(after.len(), FAULTY.len() - mended.len(), "{after:?}");
    let built = run(&mut folder.command("kustomize", &["build", "args"]), "").succeeded().stdout;
    assert!(built.contains("- --port=80\n        - --debug\n"), "{built}");
}

#[test]
#[ignore = "needs kustomize"]
fn what_kustomize_does_as_meant_is_no_finding() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\ndata: {a: 'ENC[AES256_GCM,data:AA==,type:str]'}\n\
        sops: {mac: 'ENC[AES256_GCM,data:AA==,type:str]'}\n";
    let kiln =
        |zones| format!("apiVersion: example.com/v1\nkind: Kiln\nmetadata: {{name: k}}\nspec:\n  zones:{zones}\n");
    let hint =
        r#" # {"type": "array", "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "name"}"#;
    let schema = r#"{"definitions": {"Kiln": {
        "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Kiln"}],
        "properties": {"spec": {"type": "object", "properties": {"zones": {"type": "array", "items": {"type": "object"},
            "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "name"}}}}}}}"#;
    let zones = "resources: [kiln.yaml]\npatches: [{path: patch.yaml}]\n";
    let replacing = super::LOSING.replace("op: add", "op: replace");
    let folder = repository(&[
        ("sops/secret.yaml", secret),
        ("sops/patch.yaml", &secret.replace("{a:", "{b:")),
        ("sops/kustomization.yaml", "resources: [secret.yaml]\npatches: [{path: patch.yaml}]\n"),
        (
            "vars/kustomization.yaml",
            &format!(
                "{}vars: [{{name: A, objref: {{apiVersion: apps/v1, kind: Deployment, name: web}}}}]\n",
                overlay(&replacing)
            ),
        ),
        ("hint/kiln.yaml", &kiln(format!("{hint}\n  - name: a"))),
        ("hint/patch.yaml", &kiln(" [{name: b}]".into())),
        ("hint/kustomization.yaml", zones),
        ("openapi/kiln.yaml", &kiln(" [{name: a}]".into())),
        ("openapi/patch.yaml", &kiln(" [{name: b}]".into())),
        ("openapi/schema.json", schema),
        ("openapi/kustomization.yaml", &format!("{zones}openapi: {{path: schema.json}}\n")),
        (
            "completing/patch.yaml",
            &format!("{HEADER}spec: {{template: {{spec: {{containers: [{{name: log, image: a}}]}}}}}}"),
        ),
        ("completing/kustomization.yaml", "resources: [../incomplete]\npatches: [{path: patch.yaml}]\n"),
        (
            "named/kustomization.yaml",
            "Resources: [../base]\nnamePrefix: a-\nconfigMapGenerator: [{name: c, literals: [a=b]}]\npatchesJSON6902:\n\
            - {target: {kind: ConfigMap, name: a-c}, patch: '- {op: replace, path: /data/a, value: c}'}\n",
        ),
    ]);
    for (name, patch) in [
        ("superset", "containers: [{name: app, args: [--port=81, --debug]}]"),
        ("removal", "containers: [{name: app, args: null, env: [{name: URL, $patch: delete}]}]"),
        ("variables", "containers: [{name: app, imagePullPolicy: '${POLICY}', resources: {limits: {cpu: '${CPU}'}}}]"),
        ("incomplete", "containers: [{name: log, tty: true}]"),
        ("replace", &replacing),
        ("guard", "- {target: {name: web}, patch: '- {op: test, path: /kind, value: Deployment}'}"),
    ] {
        write_overlay(&folder, name, patch);
    }
    assert_eq!(check(&folder, &[]).stdout, "Checked 13 kustomizations: 0 errors, 0 warnings.\n");
}

#[test]
#[ignore = "needs kustomize"]
fn each_patch_meets_what_kustomize_has_made_of_those_before() {
    // More patches on one resource than one trial repeats.
    let mut entries = String::new();
    for number in 0..40 {
        let operation = format!("{{op: add, path: /metadata/labels/n{number}, value: x}}");
        _ = writeln!(entries, "- {{target: {{name: web}}, patch: '- {operation}'}}");
    }
    entries +=
        "- {target: {labelSelector: n39=x}, patch: '- {op: add, path: /metadata/labels, value: {team: shop}}'}\n";
    let other = DEPLOYMENT.replace("name: web", "name: other");
    let folder = repository(&[
        ("base/web.yaml", &format!("{DEPLOYMENT}---\n{other}")),
        ("a/kustomization.yaml", &overlay(&entries)),
    ]);
    let report = report(&folder, &[]);
    assert_eq!(findings(&report), ["a/kustomization.yaml:43 config-dropped"]);
    assert_eq!(report["findings"][0]["resources"], serde_json::json!(["Deployment web"]));
}

#[test]
#[ignore = "needs kustomize"]
fn where_a_replacement_would_mislead_the_finding_says_what_to_do() {
    let json = |operations: &str| format!("- target: {{name: web}}\n  patch: |\n    {operations}\n");
    let emptying = "- {op: add, path: /spec/template/spec/containers/0/env, value: []}";
    let marked =
        "containers:\n      - name: app\n        image: web:2 # {\"$imagepolicy\": \"a:b\"}\n        args: [-x]";
    let cases = [
        ("marker", marked.to_owned(), "image automation updates line 9 "),
        ("empty", json(emptying), "write `op: replace`"),
        (
            "mixed",
            json(&format!("{emptying}\n    - {{op: add, path: /spec/replicas, value: 2}}")),
            "write `op: replace`",
        ),
        ("subset", json(&emptying.replace("[]", "[{name: HOST, value: db}]")), "changes nothing else"),
        ("typo", json(&format!("{emptying} # krm-patch: allow config-droped")), "allows `config-droped`"),
        ("missing", "- path: none.yaml".to_owned(), "starts at the kustomization's folder"),
        ("nameless", "- patch: '{apiVersion: v1, kind: Secret, data: {a: b}}'".to_owned(), "add the resource's name"),
    ];
    let folder =
        repository(&[("a/kustomization.yaml", "resources: [../b]"), ("b/kustomization.yaml", "resources: [../a]")]);
    cases.iter().for_each(|(name, patch, _)| write_overlay(&folder, name, patch));
    let report = report(&folder, &[]);
    for (name, _, words) in cases {
        let finding = report["findings"].as_array().unwrap().iter().find(|it| it["kustomizations"][0] == name).unwrap();
        assert!(finding["fix"].as_str().unwrap().contains(words) && finding["advice"].is_null(), "{finding}");
    }
    assert!(report["skipped"][1]["reason"].as_str().unwrap().contains("`a` includes itself"), "{report}");
}

#[test]
#[ignore = "needs kustomize"]
fn a_fault_inside_a_replaced_list_is_no_second_loss() {
    let kiln = |zone| {
        format!("{{apiVersion: a.test/v1, kind: Kiln, metadata: {{name: k}}, spec: {{zones: [{{name: {zone}}}]}}}}")
    };
    let folder = Folder::with(&[
        ("kiln.yaml", &kiln("x")),
        ("patch.yaml", &kiln("y")),
        ("kustomization.yaml", "resources: [kiln.yaml]\npatches: [{path: patch.yaml}]\n"),
    ]);
    let found = findings(&report(&folder, &[]));
    assert_eq!(found.iter().filter(|it| it.ends_with("config-dropped")).count(), 1, "{found:?}");
}
