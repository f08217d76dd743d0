//! What is done where krm-patch's result differs from today's.

use insta::assert_snapshot;

use super::{SIDECAR, WEB, WORKER, assert_migrates, migrated, overlay, pod_patch};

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
        ("misspelt_field", file, format!("{WEB}{{replica: 3}}}}")),
        ("invalid_value", file, pod_patch("{containers: [{name: app, imagePullPolicy: always}]}")),
        ("number_for_a_string", file, pod_patch("{containers: [{name: app, env: [{name: PORT, value: 80}]}]}")),
        ("map_for_a_string", file, pod_patch("{hostname: {a: b}}")),
        ("expression_as_data", file, format!("{WORKER}  a: b\n  query:\n    $expr: {{$gt: [1, 2]}}\n")),
        ("index_after_a_merge", &[file, then_index].concat(), proxy.clone()),
        ("index_in_a_replacement", &[file, by_index].concat(), proxy),
    ] {
        assert_snapshot!(name, migrated(&overlay(rest, &[("app/patch.yaml", &patch)])));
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
fn the_order_of_every_list_is_kept() {
    let lists = |names: &[&str]| {
        let list = |item: &dyn Fn(&str) -> String| names.iter().map(|name| item(name)).collect::<Vec<_>>().join(", ");
        let init = list(&|name| format!("{{name: {name}, image: {name}{}}}", names.len()));
        let env = list(&|name| format!("{{name: {name}, value: '{}'}}", names.len()));
        let (volumes, finalizers) = (list(&|name| format!("{{name: {name}}}")), list(&|name| format!("a.io/{name}")));
        format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{name: job, finalizers: [{finalizers}]}}, \
             spec: {{initContainers: [{init}], containers: [{{name: app, image: a, env: [{env}]}}], volumes: [{volumes}]}}}}"
        )
    };
    let (pod, patch) = (lists(&["migrate", "fetch", "warm"]), lists(&["fetch"]));
    let folder = overlay("- pod.yaml\npatches: [{path: p.yaml}]\n", &[("app/pod.yaml", &pod), ("app/p.yaml", &patch)]);
    assert_snapshot!(migrated(&folder));
}

#[test]
#[ignore = "needs kustomize"]
fn a_long_list_takes_few_pins() {
    let worker = |count, more: &str| {
        let items = (0..count).map(|number| format!("  - {{name: V{number}, value: a{more}}}\n"));
        format!("{WORKER}  env:\n{}", items.collect::<String>()).replace("mail", "long")
    };
    let (base, patch) = (worker(1000, ""), worker(500, "b"));
    let folder = overlay("- w.yaml\npatches: [{path: p.yaml}]\n", &[("app/w.yaml", &base), ("app/p.yaml", &patch)]);
    let said = assert_migrates(&folder, &["app"], &["app"]);
    assert!(said.matches("warning[pinned]").count() == 1 && folder.read("app/p.yaml").ends_with("$patch: replace\n"));
}

#[test]
#[ignore = "needs kustomize"]
fn likely_mistakes_keep_what_they_do_today_with_no_extra_patch() {
    let json = |operation: &str| ("- {path: p.yaml, target: {kind: Deployment}}", format!("- {operation}\n"));
    let merge = |patch: String| ("- path: p.yaml", patch);
    let text = "{apiVersion: v1, kind: ConfigMap, metadata: {name: text}, data: {motd: \"a\\nb\\nc\\n\"}}";
    let cases = [
        merge(pod_patch("{containers: [{name: app, envFrom: [{secretRef: {name: db}}]}]}")),
        merge(format!("{WORKER}  env:\n  # - {{name: D}}\n")),
        merge(text.replace("a\\nb\\n", "")),
        merge(pod_patch("{hostname: web, nodeSelector: {disks: null}}")),
        merge(pod_patch("{hostname: web, containers: []}")),
        json("{op: remove, path: /spec/replicas, value: 1}"),
        json("{op: replace, path: /spec/template/spec/nodeSelector/Disk, value: hdd}"),
        json("{op: copy, from: /metadata/name, path: /spec/template/spec/nodeSelector/disk}"),
        ("- {path: p.yaml, target: {kind: Deployment, name: ''}}", SIDECAR.to_owned()),
        ("- {path: p.yaml, target: {kind: Workers}}", SIDECAR.to_owned()),
    ];
    let mut all = String::new();
    for (entry, patch) in cases {
        let folder =
            overlay(&format!("- text.yaml\npatches:\n{entry}\n"), &[("app/p.yaml", &patch), ("app/text.yaml", text)]);
        let said = assert_migrates(&folder, &["app"], &["app"]);
        assert!(!said.contains("at the end of the config"), "{said}");
        all.extend(said.split_inclusive('\n').filter(|line| line.starts_with("warning") || line.starts_with("  fix")));
    }
    assert_snapshot!(all);
}
