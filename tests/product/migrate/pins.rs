//! What is done where krm-patch's result differs from today's.

use insta::assert_snapshot;

use super::{SIDECAR, WORKER, assert_migrates, migrate, migrated, overlay, pod_patch};

#[test]
#[ignore = "needs kustomize"]
fn each_pin_keeps_the_build_and_says_what_the_patch_does_today() {
    let file = "patches:\n- path: patch.yaml\n";
    let json = "patches:\n- {path: patch.yaml, target: {kind: Deployment}}\n";
    let then_index = "- target: {kind: Deployment}\n  patch: |\n    - {op: add, path: /spec/template/spec/containers/0/tty, value: true}\n";
    let by_index = "replacements:\n- source: {kind: Worker}\n  targets:\n  - select: {kind: Deployment}\n    fieldPaths: [spec.template.spec.containers.0.image]\n";
    let text = "patches:\n- patch: |\n    apiVersion: v1\n    kind: ConfigMap\n    metadata: {name: settings}\n    data:\n      motd: | # hashed\n        Hello\n        there\n";
    let proxy = pod_patch("{containers: [{name: proxy, stdin: true}]}");
    for (name, rest, patch) in [
        (
            "lists",
            file,
            format!("{WORKER}  env:\n  - {{name: B, value: z}}\n  queues:\n  - {{name: fast, size: 9}} # more\n"),
        ),
        (
            "add_over_a_map",
            json,
            r#"[{"op": "add", "path": "/spec/template/spec/nodeSelector", "value": {"a": "b"}}]"#.into(),
        ),
        ("no_match", "patches:\n- path: patch.yaml\n  target:\n    name: wbe\n", SIDECAR.into()),
        ("last_newline", text, String::new()),
        ("ignored_port", file, pod_patch("{containers: [{name: app, ports: [{containerPort: 80, name: http}]}]}")),
        ("ambiguous_boolean", file, format!("{WORKER}  verbose: yes\n")),
        ("container_without_image", file, pod_patch("{containers: [{name: ap, tty: true}], hostname: web}")),
        ("index_after_a_merge", &[file, then_index].concat(), proxy.clone()),
        ("index_in_a_replacement", &[file, by_index].concat(), proxy),
    ] {
        let folder = overlay(rest, &[("app/patch.yaml", &patch)]);
        if name == "index_after_a_merge" {
            // The two builds list the containers in different orders.
            let said = migrate(&folder, &["app"]).succeeded();
            assert_snapshot!(name, said.stdout + &said.stderr);
        } else {
            assert_snapshot!(name, migrated(&folder));
        }
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_patch_file_outside_the_folder_is_pinned_without_an_edit() {
    let patch = format!("{WORKER}  queues: [{{name: fast}}]\n");
    let folder = overlay("namePrefix: a-\npatches:\n- path: ../shared/p.yaml\n", &[("shared/p.yaml", &patch)]);
    let arguments = ["--load-restrictor", "LoadRestrictionsNone", "app"];
    let said = assert_migrates(&folder, &arguments, &arguments);
    assert!(said.contains("`allowOverwrite: true`"), "{said}");
    assert_eq!(folder.read("shared/p.yaml"), patch);
}

#[test]
#[ignore = "needs kustomize"]
fn a_patch_file_that_another_kustomization_names_is_not_edited() {
    let patch = format!("{WORKER}  queues: [{{name: fast}}]\n");
    let transformer = "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: ../app/p.yaml}";
    for (other, text, is_shared) in [
        ("stg", "patches: [{path: ../app/p.yaml}]", true),
        ("far/stg", "patchesStrategicMerge: [../../app/p.yaml]", true),
        ("stg", &format!("transformers: ['{transformer}']"), true),
        ("stg", "resources: [../app]", false),
    ] {
        let files = [("app/p.yaml", &*patch), (&format!("{other}/kustomization.yaml"), text)];
        let folder = overlay("patches:\n- path: p.yaml\n", &files);
        let said = assert_migrates(&folder, &["app"], &["app"]);
        assert_eq!(folder.read("app/p.yaml") == patch, is_shared, "{text}");
        assert_eq!(said.contains("Pins edit app/p.yaml."), !is_shared, "{said}");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_new_order_comes_with_a_warning_of_overlays() {
    let patch = pod_patch("{containers: [{name: proxy, stdin: true}]}");
    let said = migrate(&overlay("patches:\n- path: p.yaml\n", &[("app/p.yaml", &patch)]), &["app"]).succeeded().stderr;
    let (warning, summary) = said.split_once("Checked:").unwrap();
    assert!([warning, summary].iter().all(|part| part.contains("by index") && part.contains("--via")), "{said}");
}
