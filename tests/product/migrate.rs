//! `krm-patch migrate`, held against the real kustomize.

mod export;
mod pins;
mod recursive;
mod refusals;
mod secrets;

use std::fs;

use insta::assert_snapshot;

use crate::pages::replay;
use crate::sandbox::files_under;
use crate::support::{BINARY, Folder, Outcome, documents, run};

const BASE: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: app
        image: example.com/app:1
        envFrom:
        - configMapRef: {name: settings}
        ports:
        - {containerPort: 80, protocol: TCP}
      - name: proxy
        image: example.com/proxy:1
      nodeSelector: {disk: ssd}
---
apiVersion: example.com/v1
kind: Worker
metadata:
  name: mail
spec:
  env:
  - {name: A, value: a}
  - {name: B, value: b}
  - {name: C, value: c}
  queues:
  - {name: fast, size: 1}
  - {name: slow, size: 2}
";
const BASE_KUSTOMIZATION: &str = "\
resources:
- resources.yaml
configMapGenerator:
- name: settings
  literals: [MODE=base]
";
const WEB: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: ";
const WORKER: &str = "apiVersion: example.com/v1\nkind: Worker\nmetadata: {name: mail}\nspec:\n";
const SIDECAR: &str = "\
- op: add
  path: /spec/template/spec/containers/-
  value: {name: log, image: example.com/log}
";
const SCALE: &str =
    "patches:\n- target: {kind: Deployment}\n  patch: |\n    - {op: replace, path: /spec/replicas, value: 3}\n";

const COUNT: &str = "{apiVersion: builtin, kind: ReplicaCountTransformer, metadata: {name: krm-patch}, \
replica: {name: web, count: 4}, fieldSpecs: [{path: spec/replicas}]}";

/// `base/`, and `app/` whose kustomization lists it and goes on with `rest`.
fn overlay(rest: &str, files: &[(&str, &str)]) -> Folder {
    let kustomization = format!("resources:\n- ../base\n{rest}");
    let own = [
        ("base/kustomization.yaml", BASE_KUSTOMIZATION),
        ("base/resources.yaml", BASE),
        ("app/kustomization.yaml", &kustomization),
    ];
    Folder::with(&[&own, files].concat())
}

fn pod_patch(spec: &str) -> String {
    format!("{WEB}{{template: {{spec: {spec}}}}}}}\n")
}

fn build(folder: &Folder, arguments: &[&str]) -> String {
    let arguments = [&["build", "--enable-alpha-plugins", "--enable-exec"], arguments].concat();
    run(&mut folder.command("kustomize", &arguments), "").succeeded().stdout
}

fn migrate(folder: &Folder, arguments: &[&str]) -> Outcome {
    folder.patch(&[&["migrate"], arguments].concat(), "")
}

/// Migrates, and checks that `top` builds as before and that a second run has nothing to do. Returns the messages.
#[track_caller]
fn assert_migrates(folder: &Folder, arguments: &[&str], top: &[&str]) -> String {
    let before = build(folder, top);
    let outcome = migrate(folder, &[&["--write"], arguments].concat()).succeeded();
    assert_eq!(build(folder, top), before, "{}", outcome.stderr);
    assert!(migrate(folder, arguments).succeeded().stderr.starts_with("Nothing to do"));
    outcome.stderr
}

/// The messages of a migration of `app/` up to the advice that all share, and the files that it writes but the guard.
#[track_caller]
fn migrated(folder: &Folder) -> String {
    let before = files_under(&folder.path().join("app"));
    let said = assert_migrates(folder, &["app"], &["app"]);
    let changed = files_under(&folder.path().join("app"))
        .into_iter()
        .filter(|file| !before.contains(file) && !file.0.ends_with("guard.yaml"));
    let files = changed.map(|(name, text)| format!("==> {name}\n{text}"));
    [said.split("Checked:").next().unwrap().to_owned()].into_iter().chain(files).collect()
}

/// The messages of a `--write` that must fail and leave every file as it was.
#[track_caller]
fn refused(folder: &Folder, arguments: &[&str]) -> String {
    let before = files_under(folder.path());
    let outcome = migrate(folder, &[&["--write"], arguments].concat()).failed();
    assert_eq!((files_under(folder.path()), outcome.stdout), (before, String::new()));
    outcome.stderr
}

#[test]
fn without_patches_there_is_nothing_to_do() {
    let outcome = migrate(&overlay("patches: []\n", &[]), &["--write", "app/kustomization.yaml"]).succeeded();
    assert_eq!(outcome.stderr, "Nothing to do: app/kustomization.yaml has no patches to move.\n");
}

#[test]
#[ignore = "needs kustomize"]
fn the_page_holds() {
    replay("docs/migrate.md");
}

#[test]
#[ignore = "needs kustomize"]
fn all_three_fields_move_with_their_comments_ahead_of_other_transformers() {
    let rest = format!(
        "\
# Sizes.
patches:
  # Three zones.
  - target: {{kind: Deployment}} # all of them
    patch: |-
      - op: replace # was 1
        path: /spec/replicas
        value: 3

  # - path: retired.yaml

  - path: krm-patch.yaml
patchesJson6902:
- target: {{kind: Deployment, name: web}}
  path: sidecar.yaml
patchesStrategicMerge:
- disk.yaml # first
- |
  {WEB}{{paused: true}}}}
# Keep this last.
transformers:
- count.yaml
"
    );
    let (disk, clash) = (pod_patch("{nodeSelector: {disk: nvme}}"), pod_patch("{hostname: web}"));
    let count = format!("{COUNT}\n");
    let files = [
        ("app/count.yaml", &*count),
        ("app/disk.yaml", &disk),
        ("app/sidecar.yaml", SIDECAR),
        ("app/krm-patch.yaml", &clash),
    ];
    assert_snapshot!(migrated(&overlay(&rest, &files)));
}

#[test]
#[ignore = "needs kustomize"]
fn patches_keep_their_place_among_the_other_fields() {
    let early = "patches:\n- {path: ./sidecar.yaml, target: {kind: Deployment}}\n";
    let late = "patchesJson6902:\n- {path: late.yaml, target: {kind: Deployment, name: eu-web}}\n";
    let naming = "namePrefix: eu- # region\nlabels:\n- pairs: {tier: web}\n";
    let images = "images:\n- {name: example.com/log, newTag: '2'}\n";
    let patch = "- {op: remove, path: /metadata/labels}\n- {op: add, path: /spec/template/spec/containers/1/image, value: example.com/log}\n";
    let unnamed = "patchesJson6902:\n- {path: sidecar.yaml, target: {kind: Deployment, name: web}}\n";
    for (name, rest) in [
        ("before_images", [early, images].concat()),
        ("before_an_inline_transformer", format!("{SCALE}transformers:\n- '{COUNT}'\n")),
        ("around_naming", [early, naming, late].concat()),
        ("between_naming_and_images", [early, naming, late, images].concat()),
        ("indifferent_to_naming", [naming, unnamed, images].concat()),
    ] {
        assert_snapshot!(name, migrated(&overlay(&rest, &[("app/sidecar.yaml", SIDECAR), ("app/late.yaml", patch)])));
    }
}

#[test]
#[ignore = "needs kustomize"]
fn overlays_migrate_level_by_level_and_a_component_through_its_users() {
    let head = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";
    let logging = format!("{head}patches:\n- {{path: sidecar.yaml, target: {{kind: Deployment}}}}\n- path: env.yaml\n");
    let env = format!("{WORKER}  env: [{{name: LOG, value: all}}]\n");
    let app = format!("namePrefix: shop-\ncomponents:\n- ../logging\n{SCALE}");
    let top = "\
resources: [../../app]
namespace: prod
nameSuffix: -eu
images: [{name: example.com/log, newTag: '3'}]
configMapGenerator:
- {name: settings, behavior: merge, literals: [MODE=prod]}
patches:
- patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {ZONE: eu}}'
";
    let folder = overlay(
        &app,
        &[
            ("logging/kustomization.yaml", &logging),
            ("logging/sidecar.yaml", SIDECAR),
            ("logging/env.yaml", &env),
            ("regions/eu/kustomization.yaml", top),
        ],
    );
    let said = assert_migrates(&folder, &["logging", "--via", "regions/eu", "--via", "app"], &["regions/eu"]);
    assert!(said.contains("drops 3 entries") && said.contains("(regions/eu, app)"), "{said}");
    assert_migrates(&folder, &["app"], &["regions/eu"]);
    assert_migrates(&folder, &["regions/eu"], &["regions/eu"]);
    assert_eq!(
        documents(&folder.read("app/kustomization.yaml"))[0].get("components").unwrap().to_json(),
        r#"["../logging", "krm-patch"]"#
    );
}

#[test]
#[ignore = "needs kustomize"]
fn the_name_and_the_line_ends_of_the_file_are_kept() {
    let text = format!("{SCALE}resources:\n- ../base");
    let json = r#"{"resources": ["../base"], "patches": [{"target": {"kind": "Deployment"}, "path": "p.yaml"}]}"#;
    for (name, before, after) in [
        (
            "kustomization.yml",
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            "\u{feff}resources:\r\n- ../base\r\ntransformers:\r\n- krm-patch.yaml\r\ngenerators:\r\n- krm-patch-guard.yaml",
        ),
        (
            "Kustomization",
            json.to_owned(),
            r#"{"resources": ["../base"], "transformers": ["krm-patch.yaml"], "generators": ["krm-patch-guard.yaml"]}"#,
        ),
    ] {
        let folder = overlay("", &[("app/p.yaml", SIDECAR), (&format!("app/{name}"), &before)]);
        fs::remove_file(folder.path().join("app/kustomization.yaml")).unwrap();
        assert_migrates(&folder, &["app"], &["app"]);
        assert_eq!(folder.read(&format!("app/{name}")), after);
        let config = folder.read("app/krm-patch.yaml");
        assert_eq!(config.matches("\r\n").count(), if before.contains('\r') { config.lines().count() } else { 0 });
    }
}

#[test]
#[ignore = "needs kustomize"]
fn the_schema_of_the_kustomization_moves_along_and_build_metadata_is_no_obstacle() {
    let queues =
        "{type: array, items: {type: object}, x-kubernetes-patch-merge-key: name, x-kubernetes-patch-strategy: merge}";
    let schema = format!(
        "swagger: '2.0'\ninfo: {{title: a, version: b}}\npaths: {{}}\ndefinitions:\n  Worker:
    x-kubernetes-group-version-kind: [{{group: example.com, version: v1, kind: Worker}}]
    properties: {{spec: {{properties: {{queues: {queues}}}}}}}\n"
    );
    let rest = "openapi: {path: api.yaml}\nbuildMetadata: [originAnnotations, transformerAnnotations]\nnameSuffix: -a\npatches: [{path: p.yaml}]\n";
    let patch = format!("{WORKER}  queues: [{{name: fast, size: 3}}]\n");
    let folder = overlay(rest, &[("app/api.yaml", &schema), ("app/p.yaml", &patch)]);
    let said = migrate(&folder, &["--write", "app"]).succeeded().stderr;
    assert!(said.starts_with("1 patch moves"), "{said}");
    assert!(build(&folder, &["app"]).contains("- name: fast\n    size: 3\n  - name: slow\n"));
}

#[test]
#[ignore = "needs kustomize and helm"]
fn helm_charts_are_inflated_for_the_check() {
    let rest = "helmCharts:\n- {name: cache, releaseName: cache}\npatches:\n- patch: '{apiVersion: v1, kind: Service, metadata: {name: cache, labels: {a: b}}}'\n";
    let folder = overlay(
        rest,
        &[
            ("app/charts/cache/Chart.yaml", "apiVersion: v2\nname: cache\nversion: 1.0.0\n"),
            ("app/charts/cache/values.yaml", "{}\n"),
            ("app/charts/cache/templates/service.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: cache}\n"),
        ],
    );
    let said = assert_migrates(&folder, &["app"], &["--enable-helm", "app"]);
    assert!(said.contains("--enable-exec --enable-helm"), "{said}");
}

#[test]
#[ignore = "needs kustomize and kubectl"]
fn a_build_that_would_skip_the_function_fails() {
    let component = format!("apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n{SCALE}");
    for (rest, arguments) in [
        (SCALE.to_owned(), &["app"][..]),
        (format!("namePrefix: a-\n{SCALE}"), &["app"]),
        ("components: [../part]\n".to_owned(), &["part", "--via", "app"]),
    ] {
        let folder = overlay(&rest, &[("part/kustomization.yaml", &component)]);
        assert_migrates(&folder, arguments, &["app"]);
        for (program, verb) in [("kustomize", "build"), ("kubectl", "kustomize")] {
            let outcome = run(&mut folder.command(program, &[verb, "--enable-alpha-plugins", "app"]), "").failed();
            assert!(
                outcome.stderr.contains("krm-patch-needs--enable-exec") && outcome.stdout.is_empty(),
                "{outcome:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_config_is_named_after_its_folder_and_a_second_one_shares_the_guard() {
    let kustomization = format!("resources: [../base]\n{SCALE}");
    let folder = overlay("", &[("2024/kustomization.yaml", &kustomization)]);
    let name = |file| documents(&folder.read(file))[0].view().get_path(&["metadata", "name"]).unwrap().to_json();
    assert_migrates(&folder, &["2024"], &["2024"]);
    folder.write("2024/kustomization.yaml", folder.read("2024/kustomization.yaml") + SCALE);
    assert_migrates(&folder, &["2024"], &["2024"]);
    assert_eq!([name("2024/krm-patch.yaml"), name("2024/krm-patch-2.yaml")], [r#""2024""#, r#""2024-2""#]);
    assert_eq!(folder.read("2024/kustomization.yaml").matches("guard").count(), 1);

    // In a git work tree, the name does not depend on where the command runs.
    folder.write(".git/HEAD", "");
    folder.write("Apps/eu/kustomization.yaml", kustomization.replace("../", "../../"));
    run(folder.command(BINARY, &["migrate", "--write", "."]).current_dir(folder.path().join("Apps/eu")), "")
        .succeeded();
    assert_eq!(name("Apps/eu/krm-patch.yaml"), r#""apps-eu""#);
}

#[test]
#[ignore = "needs kustomize"]
fn an_overlay_migrates_after_a_base_whose_files_lie_outside_its_folder() {
    let top = format!("resources: [../app]\n{SCALE}");
    let files = [("patches/p.yaml", &*pod_patch("{hostname: web}")), ("top/kustomization.yaml", &top)];
    let folder = overlay("patches: [{path: ../patches/p.yaml}]\n", &files);
    let unrestricted = |name| ["--load-restrictor", "LoadRestrictionsNone", name];
    assert_migrates(&folder, &unrestricted("app"), &unrestricted("top"));
    assert_migrates(&folder, &unrestricted("top"), &unrestricted("top"));
}
