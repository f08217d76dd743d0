//! Each difference in `docs/comparison.md`, as a case in `tests/differences.yaml` that both programs run.

use std::fs;

use krm_fn::yaml::{Node, NodeRef};

use crate::rules::source;
use crate::support::{Folder, Outcome, documents, project_path, run};

/// Calls `check` with each case, and the frame of its group.
fn each_case(mut check: impl FnMut(NodeRef<'_>, &str)) {
    let file = Node::parse(fs::read_to_string(project_path("tests/differences.yaml")).unwrap()).unwrap();
    for group in file.view().items() {
        group.get("cases").unwrap().items().for_each(|case| check(case, group.get("frame").unwrap().text()));
    }
}

fn check_column(column: &str, build: impl Fn(&Folder) -> Outcome) {
    let mut faults = String::new();
    each_case(|case, frame| {
        let field = |name| case.get(name).map(source);
        let framed = |text: &str| frame.replace("HERE", text) + "\n";
        let patch = field("text").map_or_else(|| framed(field("patch").unwrap()), str::to_owned);
        let target = Some(field("target").unwrap_or("{name: vat}")).filter(|&target| target != "none");
        let target = target.map(|target| format!(", target: {target}")).unwrap_or_default();
        let folder = Folder::with(&[
            ("base.yaml", &framed(field("base").unwrap())),
            ("patch.yaml", &patch),
            ("kustomization.yaml", &format!("resources: [base.yaml]\npatches: [{{path: patch.yaml{target}}}]\n")),
        ]);
        let outcome = build(&folder);
        let expected = field(column).filter(|&result| result != "error").map(|result| documents(&framed(result)));
        if (outcome.code == Some(0)).then(|| documents(&outcome.stdout)) != expected {
            faults += &format!("FAILED {}\n{}{}\n", field("name").unwrap(), outcome.stdout, outcome.stderr);
        }
    });
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn every_row_has_a_case_with_two_results() {
    let page = fs::read_to_string(project_path("docs/comparison.md")).unwrap();
    let (_, page) = page.split_once("## Differences from kustomize").unwrap();
    let mut rows: Vec<_> =
        page.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next()).skip(1).collect();
    each_case(|case, _| {
        let name = case.get("name").unwrap().text();
        rows.remove(rows.iter().position(|&row| row == name).unwrap_or_else(|| panic!("no row for {name}")));
        assert!(case.get("ours") != case.get("kustomize"), "{name}");
    });
    assert_eq!(rows, [""; 0]);
}

#[test]
fn krm_patch_does_what_its_column_says() {
    check_column("ours", |folder| folder.patch(&["apply", "-c", "kustomization.yaml", "base.yaml"], ""));
}

#[test]
#[ignore = "needs kustomize"]
fn kustomize_does_what_its_column_says() {
    check_column("kustomize", |folder| run(&mut folder.command("kustomize", &["build"]), ""));
}

#[test]
#[ignore = "needs kustomize"]
fn under_fifo_only_a_function_moves_a_renamed_resource_to_the_end() {
    const ENTRY: &str = "{target: {name: vat}, patch: '- {op: replace, path: /metadata/name, value: tub}'}";
    let annotation = "annotations: {config.kubernetes.io/function: 'exec: {path: krm-patch}'}";
    let config = format!(
        "apiVersion: krm-patch.dev/v1\nkind: Patches\nmetadata: {{name: rename, {annotation}}}\nspec: {{patches: [{ENTRY}]}}"
    );
    let base =
        ["vat", "pot"].map(|name| format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\n")).join("---\n");
    for (step, first) in [(format!("patches: [{ENTRY}]"), "tub"), ("transformers: [config.yaml]".to_owned(), "pot")] {
        let kustomization = format!("resources: [base.yaml]\nsortOptions: {{order: fifo}}\n{step}\n");
        let folder =
            Folder::with(&[("base.yaml", &base), ("config.yaml", &config), ("kustomization.yaml", &kustomization)]);
        let build = run(&mut folder.command("kustomize", &["build", "--enable-alpha-plugins", "--enable-exec"]), "");
        assert_eq!(
            documents(&build.succeeded().stdout)[0].view().get_path(&["metadata", "name"]).unwrap().text(),
            first
        );
    }
}
