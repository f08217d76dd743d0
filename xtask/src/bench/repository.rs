//! `krm-patch check` on a repository of many overlays, against building each of them in turn.

use anyhow::ensure;

use super::generate::Job;
use super::measure::Scratch;
use super::{Setup, print_head};

const OVERLAYS: usize = 200;
const BASES: usize = 10;
const RESOURCES_IN_BASE: usize = 30;
const PATCHES_IN_OVERLAY: usize = 5;
/// One overlay in this many uses a shared Component.
const COMPONENT_INTERVAL: usize = 4;

const COMPONENT: &str = "\
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target: {kind: Deployment, name: app-0}
  patch: |
    - {op: add, path: /spec/minReadySeconds, value: 10}
";

/// No two overlays have a patch in common, so none can borrow another's result.
fn lay_out() -> anyhow::Result<Scratch> {
    let scratch = Scratch::new()?;
    let mut job = Job::mixed(RESOURCES_IN_BASE, OVERLAYS * PATCHES_IN_OVERLAY);
    for base in 0..BASES {
        scratch
            .write(&format!("bases/{base}/resources.yaml"), &job.stream().replace(":1.4.2", &format!(":1.{base}")))?;
        scratch.write(&format!("bases/{base}/kustomization.yaml"), "resources: [resources.yaml]\n")?;
    }
    scratch.write("components/slow-start/kustomization.yaml", COMPONENT)?;
    for overlay in 0..OVERLAYS {
        let own = Job { documents: Vec::new(), patches: job.patches.drain(..PATCHES_IN_OVERLAY).collect() };
        let components = if overlay % COMPONENT_INTERVAL == 0 { "../../components/slow-start" } else { "" };
        let text = format!(
            "resources: [../../bases/{}]\ncomponents: [{components}]\nnamespace: tenant-{overlay}\n\
             configMapGenerator: [{{name: tenant, literals: [id={overlay}]}}]\npatches:\n{}",
            overlay % BASES,
            own.entries().replace(
                "NodePort",
                &format!("NodePort\n    - {{op: add, path: /metadata/labels/tenant, value: t{overlay}}}")
            )
        );
        scratch.write(&format!("overlays/{overlay}/kustomization.yaml"), &text)?;
    }
    Ok(scratch)
}

pub fn against_builds(setup: &Setup) -> anyhow::Result<()> {
    print_head("Checking a repository", &["Job", "Program", "Time", "Peak memory", "Times as long as `check`"]);
    let scratch = lay_out()?;
    scratch.write("empty", "")?;
    let check = scratch.time(&[&setup.binary, "check"], "empty", 0)?;
    let summary = format!("Checked {} kustomizations: 0 errors", OVERLAYS + BASES);
    ensure!(scratch.stdout()?.contains(&summary), "`check` has not checked everything:\n{}", scratch.stdout()?);
    let name = format!(
        "{OVERLAYS} overlays of {PATCHES_IN_OVERLAY} patches, on {BASES} bases of {RESOURCES_IN_BASE} resources"
    );
    println!("| {name} | `krm-patch check` | {check} | |");

    let in_turn = r#"set -e; for overlay in overlays/*; do kustomize build "$overlay"; done"#;
    let builds = scratch.time(&["sh", "-c", in_turn], "empty", 0)?;
    println!("| | `kustomize build` on each | {builds} | {:.1} |", builds.over(check));
    Ok(())
}
