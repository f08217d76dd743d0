//! Any CEL expression on the sample Deployment is refused, or gives the same value in every run.

#![no_main]

use krm_fn::Host;
use krm_fn::yaml::Node;
use krm_patch_fuzz::{map, operations, patches, run, sample};

fn result(expression: &str) -> Option<Node> {
    let value = map([("$expr", expression.into())]);
    let path = "/spec/template/spec/containers/[name=app]/args";
    let mut spec = operations([map([("op", "replace".into()), ("path", path.into()), ("value", value)])]);
    spec.set("options", map([("allowInvalid", true.into())]));
    spec.set("params", map([("replicas", 2.into()), ("zones", Node::list_of(["a", "b"]))]));
    let mut list = sample();
    list.items.truncate(1);
    let run = run(patches(spec), list, Host::Other);
    run.resources().next().filter(|_| !run.has_failed()).map(|resource| resource.root.clone())
}

libfuzzer_sys::fuzz_target!(|expression: &str| {
    if let Some(first) = result(expression) {
        assert_eq!(result(expression), Some(first));
    }
});
