//! `krm-patch check` with the real kustomize.

mod findings;
mod output;
mod repository;

use serde_json::Value;

use crate::pages::replay;
use crate::support::{Folder, Outcome};

const DEPLOYMENT: &str = r#"apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {team: shop}
spec:
  selector:
    matchLabels: {app: web}
  strategy:
    rollingUpdate: {maxSurge: "25%"}
  template:
    metadata:
      labels: {app: web}
    spec:
      initContainers:
      - {name: fetch, image: fetch:1}
      - {name: unpack, image: unpack:1}
      containers:
      - name: app
        image: web:1
        args: [--port=80]
        ports: [{containerPort: 80}]
        env:
        - {name: HOST, value: db}
        - {name: URL, value: $(HOST)/a}
      volumes: [{name: data, emptyDir: {}}]
"#;

/// An entry of `patches` that drops the flag of [`DEPLOYMENT`].
const LOSING: &str = "\
- target: {kind: Deployment}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args, value: [--debug]}
";

/// A repository with [`DEPLOYMENT`] in `base`, and these files.
fn repository(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[("base/web.yaml", DEPLOYMENT), ("base/kustomization.yaml", "resources: [web.yaml]\n")]);
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder
}

/// A kustomization beside `base` with these entries.
fn overlay(entries: &str) -> String {
    format!("resources: [../base]\npatches:\n{entries}")
}

fn check(folder: &Folder, arguments: &[&str]) -> Outcome {
    folder.patch(&[&["check"], arguments].concat(), "")
}

fn report(folder: &Folder, arguments: &[&str]) -> Value {
    let outcome = check(folder, &[&["--format", "json"], arguments].concat());
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"))
}

/// Each finding as `FILE:LINE CODE`.
fn findings(report: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{}:{} {}", it["file"].as_str().unwrap(), it["line"], it["code"].as_str().unwrap());
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
#[ignore = "needs kustomize"]
fn the_page_holds() {
    replay("docs/check.md");
}

#[test]
fn checking_nothing_is_an_error() {
    let folder = Folder::with(&[("tls/kustomization.yaml", "kind: Component\n")]);
    let outcome = check(&folder, &[]).failed();
    assert!(outcome.stdout.starts_with("skipped tls: it is a Component, and no kustomization here uses it\n"));
    assert!(outcome.stderr.starts_with("error[nothing-checked]"), "{outcome:?}");
    assert!(check(&folder, &["missing"]).failed().stderr.contains("there is no such folder"));
}

#[test]
fn without_kustomize_and_kubectl_it_says_what_to_install() {
    let folder = repository(&[]);
    let outcome = crate::support::run(folder.command(crate::support::BINARY, &["check"]).env("PATH", ""), "");
    assert!(outcome.failed().stderr.starts_with("error[no-kustomize]: neither `kustomize` nor `kubectl`"));
}

#[test]
#[ignore = "needs kustomize"]
fn explain_and_diff_see_earlier_names_and_say_where_kustomize_differs() {
    let release =
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: shop, namespace: template}\n";
    let env = |name| format!("{release}spec: {{values: {{env: [{{name: {name}, value: x}}]}}}}\n");
    let folder = Folder::with(&[
        ("base/release.yaml", &env("OLD")),
        ("base/kustomization.yaml", "resources: [release.yaml]\nnamespace: live\nnamePrefix: a-\n"),
        ("prod/env.yaml", &env("NEW")),
        ("prod/kustomization.yaml", &overlay("- path: env.yaml\n")),
    ]);
    let outcome = folder.patch(&["diff", "prod"], "").succeeded();
    insta::assert_snapshot!(outcome.stdout + &outcome.stderr);
    folder.patch(&["explain", "prod"], "").succeeded();
    for arguments in [&["prod"][..], &["-c", "prod/kustomization.yaml", "base/release.yaml"]] {
        let outcome = folder.patch(&[&["explain", "--check"], arguments].concat(), "").failed();
        assert!(
            outcome.stdout.contains("No dead weight") && outcome.stderr.contains("[config-dropped]"),
            "{outcome:?}"
        );
    }
    assert!(folder.patch(&["diff", "base"], "").failed().stderr.contains("has no patches of its own"));
}
