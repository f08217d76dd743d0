//! Each way to run the program from another tool, with the real tool. The routes that work are the commands of the
//! tool's page in `docs/`; the tests beside that add what goes wrong.

mod argo_cd;
mod chaining;
mod container;
mod editors;
mod flux;
mod helm;
mod kpt;
mod kubectl;
mod kustomize;

use crate::sandbox::Sandbox;
use crate::support::Outcome;

const KUSTOMIZE_BUILD: &str = "kustomize build --enable-alpha-plugins --enable-exec";

/// A config whose patch misspells `replicas`. [`assert_explains_mistake`] checks what the user sees of it.
const MISTAKE: &str = "\
apiVersion: krm-patch.dev/v1
kind: Patches
metadata:
  name: mistake
spec:
  patches:
  - target: {kind: Deployment}
    patch: |
      spec: {replica: 3}
";

/// The run failed with no output, and named the patch, the resource, the field and the fix.
#[track_caller]
fn assert_explains_mistake(outcome: Outcome) {
    let outcome = outcome.failed();
    assert_eq!(outcome.stdout, "");
    assert_mentions(&outcome.stderr, &["patch 1", "Deployment", "web", "/spec/replica", "`replicas`"]);
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// A sandbox in which one file of the examples misspells `replicas`.
fn with_mistake_in(file: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.edit(file, "replicas: 3", "replica: 3");
    sandbox
}
