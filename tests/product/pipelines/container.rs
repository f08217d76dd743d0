//! The image that `scripts/image` builds, under kustomize and kpt.

use super::{MISTAKE, assert_explains_mistake, assert_mentions, with_mistake_in};
use crate::pages::replay;
use crate::sandbox::Sandbox;

const BUILD: &str = "kustomize build --enable-alpha-plugins";

/// The image's size in bytes. Call it before running the image, or Docker looks for a missing one in a registry.
pub fn require_image() -> u64 {
    let outcome = Sandbox::new().shell("docker image inspect --format '{{.Size}}' krm-patch:dev");
    assert_eq!(outcome.code, Some(0), "{}\n`scripts/image` builds the image", outcome.stderr);
    outcome.stdout.trim().parse().unwrap()
}

#[test]
#[ignore = "needs docker"]
fn the_image_is_under_fifteen_megabytes() {
    assert!(require_image() < 15_000_000);
}

#[test]
#[ignore = "needs docker, kustomize, kubectl and kpt"]
fn the_manuals_commands_work() {
    require_image();
    replay("docs/container.md");
}

#[test]
#[ignore = "needs docker, kustomize and kpt"]
fn a_mistake_is_explained() {
    require_image();
    for (folder, file) in
        [("inline", "patches.yaml"), ("config-map", "patches/replicas.yaml"), ("mount", "patches/replicas.yaml")]
    {
        let sandbox = with_mistake_in(&format!("examples/container/{folder}/{file}"));
        assert_explains_mistake(sandbox.shell(&format!("{BUILD} examples/container/{folder}")));
    }

    let sandbox = Sandbox::new();
    sandbox.write("examples/container/kpt/deployment.yaml", sandbox.read("examples/kustomize/base/deployment.yaml"));
    sandbox.write("examples/container/kpt/patches.yaml", MISTAKE);
    assert_explains_mistake(sandbox.shell("kpt fn render examples/container/kpt"));
}

#[test]
#[ignore = "needs docker and kustomize"]
fn a_patch_file_that_the_container_cannot_see_points_to_the_ways_in() {
    require_image();
    let sandbox = Sandbox::new();
    let mounts = "        mounts:\n        - {type: bind, src: patches, dst: /workspace/patches}\n";
    sandbox.edit("examples/container/mount/patches.yaml", mounts, "");
    let outcome = sandbox.shell(&format!("{BUILD} examples/container/mount")).failed();
    assert_mentions(&outcome.stderr, &["patches/replicas.yaml", "configMapGenerator", "mount"]);
}

#[test]
#[ignore = "needs docker and kpt"]
fn a_patch_file_arrives_as_an_item_of_a_kpt_package() {
    require_image();
    let sandbox = Sandbox::new();
    let patch = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  type: NodePort\n";
    sandbox.write("examples/container/kpt/patches/type.yaml", patch);
    let inline = "patch: |\n      spec: {type: LoadBalancer}";
    sandbox.edit("examples/container/kpt/patches.yaml", inline, "path: patches/type.yaml");
    sandbox.shell("kpt fn render examples/container/kpt").succeeded();
    assert_mentions(&sandbox.read("examples/container/kpt/service.yaml"), &["type: NodePort"]);
    assert_eq!(sandbox.read("examples/container/kpt/patches/type.yaml"), patch);
}
