//! kubectl reads our output as the patched resources, also where its YAML reader departs from the specification.

use serde_json::{Value, json};

use crate::support::{Folder, run, whole_config};

#[test]
#[ignore = "needs kubectl"]
fn kubectl_reads_what_the_patch_wrote_and_no_other_change() {
    const HEADER: &str = "apiVersion: wood.test/v1\nkind: Lathe\nmetadata: {name: mill}\n";
    const MERGE_KEY: &str = "  a: &a {k: 1}\n  b:\n    k: 2\n    <<: *a\n";
    for (spec, patch, expected) in [
        (MERGE_KEY, "b: {k: 3}", json!({"a": {"k": 1}, "b": {"k": 3}})),
        (MERGE_KEY, "b: {k: 2}", json!({"a": {"k": 1}, "b": {"k": 2}})),
        (MERGE_KEY, "a: {k: 3}", json!({"a": {"k": 3}, "b": {"k": 1}})),
        ("  a: x\n    \t\n  b: z\n", "a: '3'", json!({"a": "3", "b": "z"})),
        ("  a: [-f, -]\n", "a: [b, {$patch: append}]", json!({"a": ["-f", "-", "b"]})),
        ("  a: \"it\\'s\"\n  b: 'x'# note\n", "b: z", json!({"a": "it's", "b": "z"})),
    ] {
        let folder = Folder::with(&[("c.yaml", &whole_config(&format!("- patch: {{spec: {{{patch}}}}}")))]);
        let output = folder.patch(&["c.yaml"], &format!("{HEADER}spec:\n{spec}")).succeeded().stdout;
        let mut kubectl = folder.command("kubectl", &["label", "--local", "-f", "-", "read=yes", "-o", "json"]);
        let read: Value = serde_json::from_str(&run(&mut kubectl, &output).succeeded().stdout).unwrap();
        assert_eq!(read["spec"], expected, "{output}");
    }
}
