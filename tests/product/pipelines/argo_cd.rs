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
fn a_kustomization_takes_precedence_over_a_chart() {
    let sandbox = Sandbox::new();
    let expected = generate(&sandbox, KUSTOMIZATION).succeeded().stdout;
    sandbox.write(&format!("{KUSTOMIZATION}/Chart.yaml"), sandbox.read(&format!("{CHART}/Chart.yaml")));
    assert_eq!(generate(&sandbox, KUSTOMIZATION).succeeded().stdout, expected);
}

#[test]
fn a_marked_file_is_left_out_and_jsonnet_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{MANIFESTS}/krm-patch.yaml"), sandbox.read("examples/plain-files/scale.yaml"));
    let expected = generate(&sandbox, MANIFESTS).succeeded().stdout;
    sandbox.write(&format!("{MANIFESTS}/a.yaml"), "# +argocd:skip-file-rendering\napiVersion: v1\nkind: {{ .kind }}\n");
    sandbox.write(&format!("{MANIFESTS}/b.jsonnet"), "// +argocd:skip-file-rendering\n{}");
    assert_eq!(generate(&sandbox, MANIFESTS).succeeded().stdout, expected);
    sandbox.write(&format!("{MANIFESTS}/b.jsonnet"), "{}");
    insta::assert_snapshot!(generate(&sandbox, MANIFESTS).failed().stderr);
}

#[test]
#[ignore = "needs kustomize"]
fn a_migrated_kustomization_builds_as_before_and_is_patched_once() {
    let (sandbox, overlay) = (Sandbox::new(), "examples/kustomize/overlay");
    let append = "{target: {kind: Deployment}, patch: '- {op: add, path: /spec/template/spec/containers/-, value: {name: log, image: log}}'}";
    let generator = "configMapGenerator: [{name: settings, literals: [a=b]}]";
    sandbox.write(
        &format!("{overlay}/kustomization.yaml"),
        format!("resources: [../base]\n{generator}\npatches:\n- {append}\n"),
    );
    let expected = sandbox.shell(&format!("kustomize build {overlay}")).succeeded().stdout;
    sandbox.patch(&["migrate", "--write", overlay], "").succeeded();
    assert_eq!(generate(&sandbox, overlay).succeeded().stdout, expected);
}

#[test]
#[ignore = "needs kustomize"]
fn a_config_that_the_kustomization_does_not_list_applies_after_those_that_it_does() {
    for (folder, patched) in [("file", "replicas: 3"), ("inline", "replicas: 3"), ("staging", "proxy:2.1-rc1")] {
        let (sandbox, folder) = (Sandbox::new(), format!("examples/kustomize/{folder}"));
        sandbox.write(&format!("{folder}/krm-patch.yaml"), sandbox.read("examples/plain-files/team.yaml"));
        assert_mentions(&generate(&sandbox, &folder).succeeded().stdout, &[patched, "team: shop"]);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn no_other_function_runs() {
    const FOLDER: &str = "examples/kustomize/file";
    let other = "apiVersion: example.com/v1\nkind: Other\nmetadata:\n  name: other\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: cat}'\n";
    for (file, old, new, cause) in [
        ("patches.yaml", "path: krm-patch", "path: cat", "neither built in"),
        ("patches.yaml", "path: krm-patch", "path: krm-patch, args: [--root, /]", "neither built in"),
        ("patches.yaml", "path: krm-patch", "path: krm-patch, envs: [A=b]", "neither built in"),
        ("kustomization.yaml", "transformers:", "Generators: [other.yaml]\ntransformers:", "neither built in"),
        ("kustomization.yaml", "transformers:", "validators: [../base]\ntransformers:", "a folder"),
        ("kustomization.yaml", "- ../base", "- file:///base", "a URL"),
        ("kustomization.yaml", "- patches.yaml", "- other.yaml", "external plugins disabled"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("{FOLDER}/krm-patch.yaml"), sandbox.read("examples/plain-files/team.yaml"));
        sandbox.write(&format!("{FOLDER}/other.yaml"), other);
        sandbox.edit(&format!("{FOLDER}/{file}"), old, new);
        let outcome = generate(&sandbox, FOLDER).failed();
        assert_mentions(&outcome.stderr, &[cause]);
        assert_eq!(outcome.stdout, "");
    }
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
