//! Exporting, and rendering in CI, for Flux.

use super::assert_mentions;
use crate::pages::{replay, steps};
use crate::sandbox::Sandbox;
use crate::support::documents;

#[test]
#[ignore = "needs flux, helm and kustomize"]
fn the_page_holds_and_a_mistake_leaves_the_last_good_render() {
    let sandbox = replay("docs/flux.md");
    let rendered = sandbox.files("examples/flux/rendered");

    sandbox.edit("examples/helmrelease-env/patches.yaml", "name: checkout", "name: chekout");
    let render = steps("docs/flux.md").into_iter().find(|step| step.command.starts_with("kustomize")).unwrap();
    assert_mentions(&sandbox.shell(&render.command).failed().stderr, &["chekout", "checkout", "allowNoMatch"]);
    assert_eq!(sandbox.files("examples/flux/rendered"), rendered);
}

/// What Flux builds from a folder, without the labels that it adds.
fn flux_build(sandbox: &Sandbox, folder: &str) -> Vec<krm_fn::yaml::Node> {
    let build = "flux build kustomization shop --kustomization-file examples/flux/sync.yaml --dry-run --path";
    let mut built = documents(&sandbox.shell(&format!("{build} {folder}")).succeeded().stdout);
    built.iter_mut().for_each(|root| _ = root.edit("metadata", |metadata| metadata.remove("labels")));
    built
}

#[test]
#[ignore = "needs flux and kustomize"]
fn flux_builds_the_exported_helm_release_example() {
    let (folder, config) = ("examples/helmrelease-env", "examples/helmrelease-env/patches.yaml");
    let (as_component, in_object) = (Sandbox::new(), Sandbox::new());
    let expected = documents(&as_component.read("examples/helmrelease-env/expected.yaml"));
    as_component.shell(&format!("krm-patch export -c {config} --into {folder}")).succeeded();
    assert_eq!(flux_build(&as_component, folder), expected);

    in_object.edit("examples/helmrelease-env/kustomization.yaml", "transformers:\n- patches.yaml\n", "");
    let export = format!("krm-patch export -c {config} {folder}/release.yaml");
    in_object.shell(&format!("{export} | sed 's/^/  /' >> examples/flux/sync.yaml")).succeeded();
    assert_eq!(flux_build(&in_object, folder), expected);
}

#[test]
#[ignore = "needs flux and kustomize"]
fn flux_builds_an_export_that_is_made_of_transformers_and_keeps_quotes_as_the_page_says() {
    let (sandbox, folder) = (Sandbox::new(), "examples/flux/production");
    sandbox.edit("examples/flux/production/kustomization.yaml", "resources:", "namePrefix: eu-\nresources:");
    sandbox.edit("examples/flux/production/patches.yaml", "name: checkout", "name: eu-checkout");
    sandbox.edit("examples/flux/production/patches.yaml", "${region}", "${quote}${port}${quote}");
    sandbox.edit("examples/flux/sync.yaml", "region: eu-west", "quote: '\"'\n      port: '80'");
    let said = sandbox.shell(&format!("krm-patch export -c {folder}/patches.yaml --into {folder}")).succeeded().stderr;
    assert_mentions(&said, &["as transformers"]);
    assert_mentions(&flux_build(&sandbox, folder)[0].view().to_yaml(), &["value: warn", "value: \"80\""]);
}
