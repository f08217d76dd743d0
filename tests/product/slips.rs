//! Makes every small typing slip in configs for a Secret, and looks for its values in all that the run says.

use krm_fn::{Host, ResourceList};
use krm_patch::config::Plan;
use krm_patch::engine;
use krm_patch::report::{self, Colours};

use crate::support::whole_config;

/// Stands for each value. No slip splits it.
const HOLE: &str = "§";
const VALUE: &str = "hush";

const SECRET: &str = "\
apiVersion: v1
kind: Secret
metadata: {name: safe}
data: {pin: §}
stringData:
  word: §
  saw.yaml: 'users: [{name: §}, §]'
";

const CONFIGS: [&str; 5] = [
    "\
- target:
    kind: Secret
  patch: |
    metadata:
      name: safe
    stringData:
      word: § # §
      name: '§, §: §'
      saw.yaml: |
        users:
        - name: §
        - §
  options:
    strict: false
",
    "\
- patch:
    kind: Secret
    data:
      type: §
      path: \"§\"
    metadata:
      name: safe
",
    "\
- target: {name: safe}
  patch: |
    - op: add
      path: /stringData/word
      value: §
    - op: test
      path: /stringData/saw.yaml/users/[name=§]/name
      value: §
    - value: |
        users: [§]
        path: §
      op: merge
      path: /stringData/saw.yaml
",
    "- {target: {kind: Secret}, patch: [{op: add, path: /data/pin, value: §}, {value: {a: §}, op: add, path: /data}]}\n",
    "- {\"patch\": {\"data\": {\"pin\": \"§\", \"kind\": \"§\"}, \"kind\": \"Secret\"}, \"type\": \"merge\"}\n",
];

/// The text with one character dropped, or one line dropped, doubled, shifted or swapped with the next.
fn slips(text: &str) -> Vec<String> {
    let mut slips: Vec<_> =
        text.char_indices().map(|(at, c)| [&text[..at], &text[at + c.len_utf8()..]].concat()).collect();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for (index, line) in lines.iter().enumerate() {
        let (before, after) = (lines[..index].concat(), &lines[index + 1..]);
        let shifted = (0..=12).step_by(2).map(|indent| format!("{:indent$}{}", "", line.trim_start()));
        let lines = shifted.chain([String::new(), line.repeat(2)]);
        slips.extend(lines.map(|line| format!("{before}{line}{}", after.concat())));
        slips.extend(after.split_first().map(|(next, rest)| format!("{before}{next}{line}{}", rest.concat())));
    }
    slips
}

/// Each has a slip already, in the only word that speaks of a Secret.
const MISSPELT_CONFIGS: [&str; 3] = [
    "- {target: {kind: secret, nmae: safe}, patch: {word: §}}\n",
    "- target: {kind: Secrets}\n  patch:\n  word: §\n",
    "- {target: {name: safe}, patch: [{op: add, path: /dtaa/pin, valeu: §}]}\n",
];

/// The messages and results of a run, and how many problems it has.
fn all_said(config: &str, resources: &str) -> (String, usize) {
    let plan = Plan::parse("patches.yaml", &config.replace(HOLE, VALUE));
    let run = engine::run(&plan, ResourceList::parse(resources.replace(HOLE, VALUE)).unwrap().items, Host::Other);
    let messages: String = run.problems.iter().map(|problem| report::message(problem, Colours::Off)).collect();
    (format!("{messages}{:?}", report::results(&run)), run.problems.len())
}

#[test]
fn a_misspelt_kind_or_data_field_still_hides_values() {
    for config in MISSPELT_CONFIGS {
        let (said, problems) = all_said(&whole_config(config), SECRET);
        assert!(problems > 0 && !said.contains(VALUE), "{config}{said}");
    }
}

#[test]
fn a_patch_for_a_secret_inside_a_resource_hides_values() {
    let flux = "kind: Kustomization\nspec:\n  patches:\n  - {target: {kind: Secret}, patch: 'data: {pin: §}'}\n";
    let config = "- {target: {kind: Kustomization}, patch: [{op: test, path: /spec/patches/0/patch, value: x}]}";
    let (said, _) = all_said(&whole_config(config), &format!("apiVersion: kustomize.toolkit.fluxcd.io/v1\n{flux}"));
    assert!(said.contains("test-failed") && !said.contains(VALUE), "{said}");
}

#[test]
fn a_fault_far_into_a_long_patch_shows_its_keys_and_no_value() {
    let lines = |line: fn(usize) -> String| (0..300).map(line).collect::<String>();
    let fields = lines(|number| format!("      key-{number}: §\n"));
    let operations = lines(|number| format!("    - {{op: add, path: /data/key-{number}, value: §}}\n"));
    for (patch, excerpt) in [
        (format!("    data:\n{fields}").replace("key-200: §", "key-200: [§]"), "key-200: [***]"),
        (operations.replace("key-200, value", "key-200, valeu"), "{op: add, path: /data/key-200, "),
    ] {
        let (said, _) = all_said(&whole_config(&format!("- target: {{kind: Secret}}\n  patch: |\n{patch}")), SECRET);
        assert!(said.contains(excerpt) && !said.contains(VALUE), "{said}");
    }
}

#[test]
fn no_slip_shows_a_value() {
    let (mut leaks, mut messages) = (String::new(), 0);
    for config in CONFIGS.into_iter().flat_map(|config| slips(&whole_config(config))) {
        let (said, problems) = all_said(&config, SECRET);
        messages += problems;
        if said.contains(VALUE) {
            leaks += &format!("LEAK\n{config}{said}\n");
        }
    }
    assert!(leaks.is_empty(), "{leaks}");
    assert!(messages > 1000, "only {messages} messages");
}
