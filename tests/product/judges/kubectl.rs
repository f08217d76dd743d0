//! Strategic merges on built-in kinds, against Kubernetes' own code in `kubectl patch --local`.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::differences::{self, Sides};
use super::manifests::{BUILT_IN, Directives, Kind};
use super::trial::{Verdict, cases, conclude, patch, spelt};
use crate::support::{Folder, run};

const SAME_RESULT: &str = "both give one result";
/// kubectl is slow to start, so each patch meets several resources.
const RESOURCES_PER_PATCH: usize = 4;

/// kubectl with no credentials. The only server that it knows is a socket of ours, which it must not call.
pub struct Kubectl {
    folder: Folder,
    server: TcpListener,
}

impl Kubectl {
    pub fn new() -> Self {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        server.set_nonblocking(true).unwrap();
        Self { folder: Folder::with(&[("kubeconfig", "")]), server }
    }

    /// The resources that it could patch, and what it said of the others.
    pub fn patch(&self, patch_type: &str, patch: &Value, resources: &str) -> (Vec<Value>, String) {
        let server = format!("--server=http://{}", self.server.local_addr().unwrap());
        let mut command = self.folder.command("kubectl", &["--kubeconfig=kubeconfig", &server, "--request-timeout=1s"]);
        command.args(["patch", "--local", "-f", "-", "-o", "json", "--type", patch_type, "-p", &patch.to_string()]);
        let outcome = run(command.env("HOME", self.folder.path()), resources);
        assert!(self.server.accept().is_err(), "kubectl tried to reach a cluster");
        (serde_json::Deserializer::from_str(&outcome.stdout).into_iter().map(Result::unwrap).collect(), outcome.stderr)
    }
}

fn compare(kind: &Kind, base: &Value, patch: &Value, ours: &Value, theirs: &Value) -> Verdict {
    let whole = Sides { base: Some(base), patch: Some(patch), ours: Some(ours), theirs: Some(theirs), order: None };
    let mut reasons = Vec::new();
    for field in ["metadata", "spec"] {
        differences::explain(kind.field(field), whole.field(field), &mut reasons)?;
    }
    reasons.first().copied().or((ours == theirs).then_some(SAME_RESULT)).ok_or_else(|| format!("{ours}\n{theirs}"))
}

#[test]
#[ignore = "needs kubectl"]
fn a_strategic_merge_agrees_with_kubectl_or_differs_for_a_known_reason() {
    let kubectl = Kubectl::new();
    let verdicts = cases(40, 500).flat_map(|mut rng| {
        let kind = rng.choice(BUILT_IN).unwrap();
        let document = kind.patch(&mut rng, Directives::OfKubernetes);
        let resources: [_; RESOURCES_PER_PATCH] =
            std::array::from_fn(|index| kind.resource(&mut rng, &format!("r{index}")));
        let (patched, errors) =
            kubectl.patch("strategic", &document, &resources.each_ref().map(Value::to_string).join("\n"));
        resources.map(|base| {
            // kubectl has no rule of loss, and that rule has a judge of its own.
            let entry = json!({"patch": spelt(&mut rng, &document), "options": {"allowOverwrite": true}});
            let ours = patch(&entry, &spelt(&mut rng, &base));
            let theirs = patched.iter().find(|other| other["metadata"]["name"] == base["metadata"]["name"]);
            match (ours, theirs) {
                (Ok(ours), Some(theirs)) => compare(kind, &base, &document, &ours.data, theirs),
                (Err(_), None) => Ok("both refuse"),
                (Ok(_), None) => Err(format!("{document}\nis refused by kubectl alone: {errors}")),
                (Err(code), Some(_)) => {
                    differences::of_our_refusal(code).ok_or_else(|| format!("{document}\non {base}\n{code}"))
                }
            }
        })
    });
    conclude("kubectl", SAME_RESULT, verdicts);
}
