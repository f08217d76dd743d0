//! `kpt fn render`, `eval`, `source` and `sink`.

use super::{MISTAKE, assert_explains_mistake, assert_mentions};
use crate::examples::Package;
use crate::pages::replay;
use crate::sandbox::Sandbox;
use crate::support::whole_config;

const RENDER: &str = "kpt fn render --allow-exec examples/kpt";

#[test]
#[ignore = "needs kpt"]
fn the_manuals_commands_work() {
    replay("docs/kpt.md");
}

#[test]
#[ignore = "needs kpt"]
fn each_package_renders_with_its_comments_and_a_second_render_changes_nothing() {
    for package in Package::all() {
        let sandbox = Sandbox::new();
        let resources = package.resources();
        let mut expected = sandbox.files(&package.folder);
        let patched = expected.iter_mut().find(|(name, _)| resources == format!("{}/{name}", package.folder));
        patched.unwrap().1.clone_from(&package.expected);

        for _ in 0..2 {
            sandbox.shell(&format!("cd {} && {}", package.folder, package.command("kpt"))).succeeded();
            assert_eq!(sandbox.files(&package.folder), expected);
        }
    }
}

#[test]
#[ignore = "needs kpt"]
fn a_parents_patch_reaches_a_subpackage_and_a_second_render_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.edit("examples/kpt/Kptfile", "    selectors:\n    - labels: {tier: frontend}\n", "");
    sandbox.shell(RENDER).succeeded();
    assert_mentions(
        &sandbox.read("examples/kpt/cache/service.yaml"),
        &["clusterIP: None", "name: metrics", "# no TLS"],
    );

    let rendered = sandbox.files("examples/kpt");
    sandbox.shell(RENDER).succeeded();
    assert_eq!(sandbox.files("examples/kpt"), rendered);
}

/// Each package has a `headless.yaml`, and the parent's config has the same name as the subpackage's.
#[test]
#[ignore = "needs kpt"]
fn a_patch_file_is_found_in_the_package_of_its_config() {
    let sandbox = Sandbox::new();
    let config = sandbox.read("examples/kpt/cache/patches.yaml").replace("name: cache", "name: web");
    sandbox.write("examples/kpt/patches.yaml", config);
    sandbox.write("examples/kpt/headless.yaml", "spec: {clusterIP: 10.96.0.7}\n");
    sandbox.write("examples/kpt/.krmignore", "headless.yaml\n");
    for selectors in ["labels: {tier: frontend}", "kind: Service"] {
        sandbox.edit("examples/kpt/Kptfile", "labels: {tier: frontend}", selectors);
        sandbox.shell(RENDER).succeeded();
        assert_mentions(&sandbox.read("examples/kpt/service.yaml"), &["clusterIP: 10.96.0.7"]);
        assert_mentions(&sandbox.read("examples/kpt/cache/service.yaml"), &["clusterIP: None"]);
    }
}

#[test]
#[ignore = "needs kpt"]
fn a_patch_for_every_resource_spares_the_kptfile_and_the_config() {
    let sandbox = Sandbox::new();
    sandbox.write("examples/node-selector/patches.yaml", sandbox.read("examples/plain-files/team.yaml"));
    sandbox.shell("kpt fn render --allow-exec examples/node-selector").succeeded();
    let labelled = sandbox.shell("cd examples/node-selector && grep -l '^    team: shop' *").succeeded();
    assert_eq!(labelled.stdout, "deployment.yaml\n");
}

#[test]
#[ignore = "needs kpt"]
fn a_patch_that_would_change_every_render_is_refused() {
    let (sandbox, config) = (Sandbox::new(), "examples/init-container/patches.yaml");
    sandbox.edit(config, "{labelSelector: needs=database}", "{name: orders}");
    let header = sandbox.read(config).split_once("/spec/initContainers").unwrap().0.to_owned();
    sandbox.write(config, header + "/spec/initContainers/0/args/-\n        value: --verbose\n");
    let before = sandbox.files("examples/init-container");
    let outcome = sandbox.shell("kpt fn render --allow-exec examples/init-container").failed();
    assert_mentions(&outcome.stderr, &["[error]", "orders", "render"]);
    assert_eq!(sandbox.files("examples/init-container"), before);
}

#[test]
#[ignore = "needs kpt"]
fn a_mistake_is_explained_and_no_file_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("examples/kpt/deployment.yaml", sandbox.read("examples/kustomize/base/deployment.yaml"));
    sandbox.write("examples/kpt/patches.yaml", MISTAKE);
    sandbox.edit("examples/kpt/Kptfile", "labels: {tier: frontend}", "kind: Deployment");
    let before = sandbox.files("examples/kpt");
    for command in [
        "kpt fn render --allow-exec examples/kpt --results-dir results",
        "kpt fn eval examples/kpt --exec krm-patch --fn-config examples/kpt/patches.yaml",
        "kpt fn eval examples/kpt --exec krm-patch -- kind=Deployment 'patch=spec: {replica: 3}'",
        "kpt fn source examples/kpt --fn-config examples/kpt/patches.yaml | krm-patch | kpt fn sink copy",
    ] {
        assert_explains_mistake(sandbox.shell(command));
        assert_eq!(sandbox.files("examples/kpt"), before);
    }
    let saved = ["severity: error", "kind: Deployment", "path: /spec/replica", "path: deployment.yaml"];
    assert_mentions(&sandbox.read("results/results.yaml"), &saved);
}

/// A parent whose selectors pick only a resource of its subpackage. Both have a `patch.txt`.
fn with_nested_packages() -> Sandbox {
    let sandbox = Sandbox::new();
    let pipeline =
        "pipeline: {mutators: [{exec: krm-patch, configPath: ./patches.yaml, selectors: [{kind: ConfigMap}]}]}";
    let kptfile = |name| format!("apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {{name: {name}}}\n");
    sandbox.write("top/Kptfile", kptfile("top") + pipeline);
    sandbox.write("top/patches.yaml", whole_config("- {target: {kind: ConfigMap}, path: patch.txt}"));
    sandbox.write("top/patch.txt", "data: {from: top}");
    sandbox.write("top/sub/Kptfile", kptfile("sub"));
    sandbox.write("top/sub/patch.txt", "data: {from: sub}");
    sandbox.write("top/sub/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: map\n  annotations: {}\n");
    sandbox
}

#[test]
#[ignore = "needs kpt"]
fn selectors_do_not_move_the_start_of_paths_to_a_subpackage() {
    let sandbox = with_nested_packages();
    sandbox.shell("kpt fn render --allow-exec top").succeeded();
    assert_mentions(&sandbox.read("top/sub/map.yaml"), &["from: top"]);

    // With the same function in both Kptfiles, nothing tells the two calls apart.
    sandbox.write("top/sub/Kptfile", sandbox.read("top/Kptfile").replace("name: top", "name: sub"));
    sandbox.write("top/sub/patches.yaml", sandbox.read("top/patches.yaml"));
    assert_mentions(&sandbox.shell("kpt fn render --allow-exec top").failed().stderr, &["--package DIR"]);
    sandbox.edit("top/sub/patches.yaml", "name: example", "name: sub");
    sandbox.shell("kpt fn render --allow-exec top").succeeded();
}

#[test]
#[ignore = "needs kpt"]
fn eval_reads_patch_files_only_from_the_package() {
    let eval = |folder, package, program| {
        format!("cd {folder} && kpt fn eval {package} --exec '{program}' --fn-config {package}/patches.yaml")
    };
    let sandbox = with_nested_packages();
    assert_mentions(&sandbox.shell(&eval("top/sub", "..", "krm-patch")).failed().stderr, &["unknown-package"]);
    for command in [eval("top", ".", "krm-patch"), eval("top/sub", "..", "krm-patch --package ..")] {
        let sandbox = with_nested_packages();
        sandbox.shell(&command).succeeded();
        assert_mentions(&sandbox.read("top/sub/map.yaml"), &["from: top"]);
    }
}
