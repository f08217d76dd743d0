//! The post-renderer, under Helm 3 and Helm 4.

use super::{MISTAKE, assert_explains_mistake, assert_mentions};
use crate::pages::replay;
use crate::sandbox::Sandbox;
use crate::support::Outcome;

fn with_plugin() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell("helm plugin install functions/helm").succeeded();
    sandbox
}

fn template(sandbox: &Sandbox, helm: &str, config: &str) -> Outcome {
    sandbox.shell(&format!(
        "{helm} template shop examples/helm/chart --post-renderer krm-patch --post-renderer-args {config}"
    ))
}

#[test]
#[ignore = "needs helm 3 and 4"]
fn the_manuals_commands_work() {
    replay("docs/helm.md");
}

#[test]
#[ignore = "needs helm 3 and 4"]
fn a_mistake_is_explained() {
    let sandbox = with_plugin();
    sandbox.write("my patches.yaml", MISTAKE);
    for helm in ["helm3", "helm"] {
        assert_explains_mistake(template(&sandbox, helm, "'my patches.yaml'"));
    }
}

#[test]
#[ignore = "needs helm 4"]
fn helm_4_shows_a_warning() {
    let sandbox = with_plugin();
    sandbox.edit("examples/helm/patches.yaml", "kind: Deployment", "kind: StatefulSet");
    let outcome = template(&sandbox, "helm", "examples/helm/patches.yaml").succeeded();
    assert_mentions(&outcome.stderr, &["warning", "StatefulSet"]);
}

#[test]
#[ignore = "needs helm 3 and 4"]
fn only_helm_4_patches_hooks_and_both_keep_the_source_of_each_resource() {
    const HOOK: &str = "\
apiVersion: batch/v1
kind: Job
metadata:
  generateName: migrate-
  annotations: {helm.sh/hook: pre-upgrade}
";
    let sandbox = with_plugin();
    sandbox.write("examples/helm/chart/templates/hook.yaml", HOOK);
    for (helm, patched) in [("helm3", 1), ("helm", 2)] {
        let rendered = template(&sandbox, helm, "examples/plain-files/team.yaml").succeeded().stdout;
        assert_eq!(rendered.matches("team: shop").count(), patched, "{rendered}");
        assert_mentions(&rendered, &["# Source: web/templates/deployment.yaml", "# Source: web/templates/hook.yaml"]);
    }
}

#[test]
#[ignore = "needs helm 3 and 4"]
fn several_configs_apply_and_the_manuals_config_works_as_printed() {
    let sandbox = with_plugin();
    let page = std::fs::read_to_string(crate::support::project_path("docs/helm.md")).unwrap();
    let block = page.split("```").nth(1).unwrap().split_once('\n').unwrap().1;
    sandbox.write("pasted.yaml", block);
    for helm in ["helm3", "helm"] {
        let outcome = template(&sandbox, helm, "pasted.yaml --post-renderer-args examples/plain-files/team.yaml");
        assert_mentions(&outcome.succeeded().stdout, &["HTTPS_PROXY", "team: shop"]);
    }
}
