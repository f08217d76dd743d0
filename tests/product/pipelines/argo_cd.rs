//! The Config Management Plugin. Argo CD's plugin server looks for `discover.fileName` in the Application's folder, and
//! there runs `generate.command` followed by `generate.args`, with no shell of its own and the build environment added.

use super::container::require_image;
use super::{MISTAKE, assert_explains_mistake, assert_mentions};
use crate::pages::replay;
use crate::sandbox::Sandbox;
use crate::support::{Outcome, documents, run};

const KUSTOMIZATION: &str = "examples/argo-cd/app";
const CHART: &str = "examples/helm/chart";
const MANIFESTS: &str = "examples/plain-files/manifests";

const BUILD_ENVIRONMENT: [(&str, &str); 4] = [
    ("ARGOCD_APP_NAME", "tenant_shop"),
    ("ARGOCD_APP_NAMESPACE", "retail"),
    ("KUBE_VERSION", "1.33.0"),
    ("KUBE_API_VERSIONS", "v1,example.com/v1"),
];

#[derive(serde::Deserialize)]
struct Generate {
    command: Vec<String>,
    args: Vec<String>,
}

fn generate(sandbox: &Sandbox, folder: &str) -> Outcome {
    let plugin = documents(&sandbox.read("functions/argo-cd/plugin.yaml"));
    let field = |path| plugin[0].view().get_path(path).unwrap();
    let folder = sandbox.path().join(folder);
    let marker: String = field(&["spec", "discover", "fileName"][..]).deserialize().unwrap();
    assert!(folder.join(marker).exists(), "the plugin would not be chosen");

    let Generate { command, args } = field(&["spec", "generate"]).deserialize().unwrap();
    let words: Vec<_> = command.iter().chain(&args).map(String::as_str).collect();
    run(sandbox.isolated(words[0], &words[1..]).current_dir(folder).envs(BUILD_ENVIRONMENT), "")
}

#[test]
#[ignore = "needs kustomize"]
fn the_manuals_commands_work() {
    let sandbox = replay("docs/argo-cd.md");
    assert_mentions(&generate(&sandbox, KUSTOMIZATION).succeeded().stdout, &["replicas: 3"]);
}

#[test]
#[ignore = "needs helm"]
fn a_chart_is_rendered_for_the_application_and_patched() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{CHART}/krm-patch.yaml"), sandbox.read("examples/helm/patches.yaml"));
    let cluster = r#"{{ .Capabilities.KubeVersion }}-{{ .Capabilities.APIVersions.Has "example.com/v1" }}"#;
    sandbox.edit(&format!("{CHART}/templates/deployment.yaml"), "1.4", cluster);
    let generated = generate(&sandbox, CHART).succeeded().stdout;
    assert_mentions(&generated, &["name: shop-web", "namespace: retail", "web:v1.33.0-true", "HTTPS_PROXY"]);
}

#[test]
#[ignore = "needs bash"]
fn plain_manifests_come_out_without_the_config_and_its_patch_files() {
    let sandbox = Sandbox::new();
    let expected = sandbox.patch(&["apply", "-c", "examples/plain-files/scale.yaml", MANIFESTS], "").succeeded();
    sandbox
        .write(&format!("{MANIFESTS}/krm-patch.yaml"), sandbox.read("examples/kustomize/legacy-plugin/patches.yaml"));
    let patch = sandbox.read("examples/container/config-map/patches/replicas.yaml");
    sandbox.write(&format!("{MANIFESTS}/replicas.yaml"), patch);
    assert_eq!(generate(&sandbox, MANIFESTS).succeeded().stdout, expected.stdout);
}

#[test]
#[ignore = "needs kustomize and helm"]
fn a_mistake_is_explained() {
    let sandbox = Sandbox::new();
    for folder in [KUSTOMIZATION, CHART, MANIFESTS] {
        sandbox.write(&format!("{folder}/krm-patch.yaml"), MISTAKE);
        assert_explains_mistake(generate(&sandbox, folder));
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_kustomization_that_lists_a_function_fails_with_no_output() {
    let sandbox = Sandbox::new();
    sandbox.write("examples/kustomize/file/krm-patch.yaml", sandbox.read("examples/plain-files/team.yaml"));
    let outcome = generate(&sandbox, "examples/kustomize/file").failed();
    assert_mentions(&outcome.stderr, &["external plugins disabled"]);
    assert_eq!(outcome.stdout, "");
}

#[test]
#[ignore = "needs kubectl"]
fn the_sidecar_joins_the_repo_server() {
    let sandbox = Sandbox::new();
    let server = sandbox.read("examples/kustomize/base/deployment.yaml").replace("web", "argocd-repo-server");
    sandbox.write("server.yaml", server);
    let names = "--output 'jsonpath={.spec.template.spec.containers[*].name}'";
    let patch = format!("kubectl patch --local -f server.yaml --patch-file functions/argo-cd/sidecar.yaml {names}");
    assert_eq!(sandbox.shell(&patch).succeeded().stdout, "krm-patch argocd-repo-server");
}

/// The base here is krm-patch's own image, so that nothing is pulled.
#[test]
#[ignore = "needs docker"]
fn the_sidecars_image_holds_the_plugin() {
    require_image();
    let sandbox = Sandbox::new();
    let build = "docker build --quiet --network none --build-arg ARGOCD_IMAGE=krm-patch:dev functions/argo-cd";
    let image = sandbox.shell(build).succeeded().stdout;
    let apply = "apply -c team.yaml /home/argocd/cmp-server/config/plugin.yaml";
    let options = "--rm --network none --user 999 --entrypoint /usr/bin/krm-patch";
    let volume = r#"--volume "$PWD/examples/plain-files:/workspace:ro""#;
    let outcome = sandbox.shell(&format!("docker run {options} {volume} {} {apply}", image.trim()));
    sandbox.shell(&format!("docker rmi {image}")).succeeded();
    assert_mentions(&outcome.succeeded().stdout, &["kind: ConfigManagementPlugin", "team: shop"]);
}
