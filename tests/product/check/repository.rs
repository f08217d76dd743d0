//! What is found in a repository, and what is skipped.

use super::{DEPLOYMENT, LOSING, check, findings, overlay, report, repository};
use crate::sandbox::files_under;
use crate::support::{BINARY, Folder, run, whole_config};

fn indented(text: &str, spaces: usize) -> String {
    text.lines().map(|line| format!("{:spaces$}{line}\n", "")).collect()
}

#[test]
#[ignore = "needs kustomize"]
fn a_component_is_judged_by_all_that_use_it() {
    let by_name = |name| format!("- {{target: {{name: {name}}}, patch: '- {{op: add, path: /data/b, value: c}}'}}\n");
    let user = "resources: [../base]\ncomponents: [../outer]\n";
    let folder = repository(&[
        (
            "inner/kustomization.yaml",
            &format!("kind: Component\npatches:\n{LOSING}{}{}", by_name("some"), by_name("none")),
        ),
        ("outer/kustomization.yaml", "kind: Component\ncomponents: [../inner]\n"),
        ("a/kustomization.yaml", user),
        ("b/kustomization.yaml", &format!("{user}configMapGenerator: [{{name: some, literals: [a=b]}}]\n")),
        ("ignored/kustomization.yaml", &overlay(LOSING)),
        (".gitignore", "ignored/\n"),
    ]);
    let before = files_under(folder.path());
    let report = report(&folder, &[]);
    assert_eq!(
        findings(&report),
        ["inner/kustomization.yaml:5 config-dropped", "inner/kustomization.yaml:7 name-matches-nothing"]
    );
    assert_eq!(
        (&report["checked"], &report["findings"][0]["kustomizations"]),
        (&3.into(), &serde_json::json!(["a", "b"]))
    );
    assert_eq!(files_under(folder.path()), before);

    let part = super::report(&folder, &["a"]);
    assert_eq!(findings(&part)[1], "../inner/kustomization.yaml:6 name-matches-nothing");
    assert_eq!(part["findings"][1]["severity"], "warning");
}

#[test]
#[ignore = "needs kustomize"]
fn older_fields_and_builtin_transformers_are_patches_too() {
    let merge = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n\
        spec: {template: {spec: {containers: [{name: app, args: [--debug]}]}}}\n";
    let transformer = format!("apiVersion: builtin\nkind: PatchTransformer\nmetadata: {{name: t}}\n{}", &LOSING[2..]);
    let folder = repository(&[
        ("merge.yaml", merge),
        ("a/kustomization.yaml", "bases: [../base]\npatchesStrategicMerge: [../merge.yaml]\n"),
        ("a2/kustomization.yaml", &overlay("- path: ../merge.yaml\n")),
        (
            "b/kustomization.yml",
            &overlay(LOSING).replace("patches", "patchesJson6902").replace("{kind", "{name: web, kind"),
        ),
        ("c/Kustomization", "resources: [../base]\ntransformers: [t.yaml]\n"),
        ("c/t.yaml", &transformer.replace("\n  patch", "\npatch")),
    ]);
    let expected = ["b/kustomization.yml:5 config-dropped", "c/t.yaml:6 config-dropped", "merge.yaml:4 config-dropped"];
    assert_eq!(findings(&report(&folder, &[])), expected);
}

#[test]
#[ignore = "needs kustomize"]
fn flux_and_argo_cd_objects_add_their_patches() {
    let flux = |name: &str, source: &str, path: &str| {
        format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\nspec:\n  \
            sourceRef: {{kind: GitRepository, name: {source}}}\n  path: {path}\n  patches:\n{}",
            indented(LOSING, 2)
        )
    };
    let source = |name: &str| {
        let header = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository";
        format!("{header}\nmetadata: {{name: {name}}}\nspec: {{url: 'https://example.com/{name}'}}\n")
    };
    let argo = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: app}}\nspec:\n  sources:\n  \
        - repoURL: git@example.com:flux-system.git\n    path: base\n    kustomize:\n      patches:\n{}",
        indented(LOSING, 6)
    );
    let folder = repository(&[
        ("plain/deep/web.yaml", DEPLOYMENT),
        ("cluster/sources.yaml", &[source("flux-system"), source("other")].join("---\n")),
        ("cluster/base.yaml", &flux("base", "flux-system", "./base")),
        ("cluster/plain.yaml", &flux("plain", "flux-system", "./plain")),
        (
            "cluster/skipped.yaml",
            &[flux("far", "other", "./base"), flux("gone", "flux-system", "./gone")].join("---\n"),
        ),
        ("cluster/argo.yaml", &argo),
    ]);
    let report = report(&folder, &[]);
    let expected = ["argo.yaml:12", "base.yaml:10", "plain.yaml:10"].map(|at| format!("cluster/{at} config-dropped"));
    assert_eq!(findings(&report), expected);
    insta::assert_snapshot!(format!("{:#}", report["skipped"]));
}

/// A repository whose function and remote base are local, and leave a trace if they are used.
fn with_side_effects() -> Folder {
    let function = "apiVersion: example.com/v1\nkind: Mark\nmetadata:\n  name: mark\n  annotations:\n    \
        config.kubernetes.io/function: 'exec: {path: sh, args: [mark.sh]}'\n";
    let on = |base: &str| overlay(LOSING).replace("../base", base);
    let folder = repository(&[
        ("function/kustomization.yaml", "resources: [../base]\ntransformers: [mark.yaml]\n"),
        ("function/mark.yaml", function),
        ("on-function/kustomization.yaml", &on("../function")),
        ("chart/kustomization.yaml", "helmCharts: [{name: missing}]\n"),
        ("broken/kustomization.yaml", &on("missing.yaml")),
        ("unreadable/kustomization.yaml", "resources: ["),
    ]);
    folder.write("function/mark.sh", format!("touch beside {}/ran; cat", folder.path().display()));
    folder.write("remote/kustomization.yaml", on(&format!("'file://{}//base'", folder.path().display())));
    folder
}

#[test]
#[ignore = "needs kustomize and git"]
fn what_has_side_effects_is_skipped_unless_a_flag_allows_it() {
    let folder = with_side_effects();
    insta::assert_snapshot!(check(&folder, &[]).succeeded().stdout);
    assert!(!folder.path().join("ran").exists());

    let commit = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a";
    run(&mut folder.command("sh", &["-c", commit]), "").succeeded();
    let allowed = findings(&report(&folder, &["--enable-functions", "--enable-remote"]));
    assert_eq!(allowed, ["on-function", "remote"].map(|name| format!("{name}/kustomization.yaml:5 config-dropped")));
    assert!(folder.path().join("ran").exists() && !folder.path().join("function/beside").exists());
}

#[test]
#[cfg(unix)]
#[ignore = "needs kubectl"]
fn kubectl_builds_where_there_is_no_kustomize() {
    let folder = repository(&[("a/kustomization.yaml", &overlay(LOSING))]);
    run(&mut folder.command("sh", &["-c", r#"mkdir bin && ln -s "$(command -v kubectl)" bin/"#]), "").succeeded();
    let outcome = run(folder.command(BINARY, &["check"]).env("PATH", folder.path().join("bin")), "").failed();
    assert!(outcome.stdout.starts_with("error[config-dropped]"), "{outcome:?}");
}

#[test]
#[ignore = "needs kustomize"]
fn a_config_that_may_not_take_effect_is_a_finding() {
    let config = whole_config("- {target: {name: web}, patch: {spec: {replicas: 2}}}");
    let annotation = "name: example\n  annotations: {config.kubernetes.io/function: 'exec: {path: krm-patch}'}";
    let folder = repository(&[
        ("function/kustomization.yaml", "resources: [../base]\ntransformers: [patches.yaml]\n"),
        ("function/patches.yaml", &config.replace("name: example", annotation)),
        ("exported/kustomization.yaml", "resources: [../base]\n"),
        ("exported/patches.yaml", &config),
    ]);
    folder.patch(&["export", "-c", "exported/patches.yaml", "--into", "exported"], "").succeeded();
    assert_eq!(findings(&report(&folder, &[])), ["function/kustomization.yaml:2 function-unguarded"]);
    assert!(folder.patch(&["diff", "function"], "").succeeded().stdout.contains("+  replicas: 2"));

    let guard =
        std::fs::read(crate::support::project_path("examples/kustomize/components/require-exec/kustomization.yaml"));
    folder.write("guard/kustomization.yaml", guard.unwrap());
    folder.write("top/kustomization.yaml", "resources: [../function]\ncomponents: [../guard]\n");
    folder.write("exported/patches.yaml", config.replace("replicas: 2", "replicas: 3"));
    let found = findings(&report(&folder, &[]));
    assert!(matches!(&*found, [one] if one.starts_with("exported/") && one.ends_with("stale-export")), "{found:?}");
}
