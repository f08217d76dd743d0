//! The config's JSON Schema, read by an independent validator.

use super::{MISTAKE, assert_mentions};
use crate::sandbox::Sandbox;

const VALIDATE: &str = "check-jsonschema --schemafile functions/patches.schema.json";

#[test]
#[ignore = "needs check-jsonschema"]
fn every_example_config_is_valid() {
    let sandbox = Sandbox::new();
    let configs = sandbox.files("examples").into_iter().filter(|(_, text)| text.contains("\nkind: Patches\n"));
    let paths: Vec<_> = configs.map(|(path, _)| format!("examples/{path}")).collect();
    assert!(paths.len() > 10, "{paths:?}");
    let outcome = sandbox.shell(&format!("{VALIDATE} {}", paths.join(" ")));
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
}

#[test]
#[ignore = "needs check-jsonschema"]
fn a_wrong_config_is_not() {
    let sandbox = Sandbox::new();
    for (old, new, named) in [
        ("target:", "tagret:", "tagret"),
        ("{kind: Deployment}", "{apiVersion: apps/v1}", "apiVersion"),
        ("  patches:", "  patches:\n  - patch: [{op: substitute, path: /a, value: b}]", "find"),
        ("  patches:", "  patches:\n  - patch: [{op: remove, path: /a, separator: b}]", "separator"),
        ("    patch:", "    type: strategy\n    patch:", "strategy"),
    ] {
        sandbox.write("config.yaml", MISTAKE.replace(old, new));
        assert_mentions(&sandbox.shell(&format!("{VALIDATE} config.yaml")).failed().stdout, &[named]);
    }
}
