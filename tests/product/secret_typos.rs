//! Makes every small typo in configs for a Secret, and looks for its values in every message of the run.

use krm_fn::{Host, ResourceList};
use krm_patch::config::Plan;
use krm_patch::explain::{Explanation, Focus, WatchedRun};
use krm_patch::report::{self, Colours, diff};

use crate::support::whole_config;

/// Stands for each value. No typo splits it.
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
fn typos(text: &str) -> Vec<String> {
    let mut typos: Vec<_> =
        text.char_indices().map(|(at, c)| [&text[..at], &text[at + c.len_utf8()..]].concat()).collect();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for (index, line) in lines.iter().enumerate() {
        let (before, after) = (lines[..index].concat(), &lines[index + 1..]);
        let shifted = (0..=12).step_by(2).map(|indent| format!("{:indent$}{}", "", line.trim_start()));
        let lines = shifted.chain([String::new(), line.repeat(2)]);
        typos.extend(lines.map(|line| format!("{before}{line}{}", after.concat())));
        typos.extend(after.split_first().map(|(next, rest)| format!("{before}{next}{line}{}", rest.concat())));
    }
    typos
}

/// Each has a typo already, in the only word that speaks of a Secret.
const MISSPELLED_CONFIGS: [&str; 3] = [
    "- {target: {kind: secret, nmae: safe}, patch: {word: §}}\n",
    "- target: {kind: Secrets}\n  patch:\n  word: §\n",
    "- {target: {name: safe}, patch: [{op: add, path: /dtaa/pin, valeu: §}]}\n",
];

/// The messages, results, diff and explanation of a run, and how many problems it has.
fn all_printed(config: &str, resources: &str) -> (String, usize) {
    let plan = Plan::parse("patches.yaml", &config.replace(HOLE, VALUE));
    let resources = ResourceList::parse(resources.replace(HOLE, VALUE)).unwrap().items;
    let watched = WatchedRun::new(&plan, resources, Host::Other, Focus::default());
    let (run, mut explanation) = (&watched.run, Vec::new());
    Explanation::new(&plan, &watched).write_text(&mut explanation, Colours::Off).unwrap();
    let diffs = diff::of_run(&plan, run, std::iter::repeat("in.yaml"), Colours::Off).filter(|_| !run.has_failed());
    let printed: String = run.problems.iter().map(ToString::to_string).chain(diffs).collect();
    (format!("{printed}{:?}{}", report::results(run), String::from_utf8(explanation).unwrap()), run.problems.len())
}

#[test]
fn a_misspelled_kind_or_data_field_still_hides_values() {
    for config in MISSPELLED_CONFIGS {
        let (output, problems) = all_printed(&whole_config(config), SECRET);
        assert!(problems > 0 && !output.contains(VALUE), "{config}{output}");
    }
}

#[test]
fn a_patch_for_a_secret_inside_a_resource_hides_values() {
    let flux = "kind: Kustomization\nspec:\n  patches:\n  - {target: {kind: Secret}, patch: 'data: {pin: §}'}\n";
    let config = "- {target: {kind: Kustomization}, patch: [{op: test, path: /spec/patches/0/patch, value: x}]}";
    let (output, _) =
        all_printed(&whole_config(config), &format!("apiVersion: kustomize.toolkit.fluxcd.io/v1\n{flux}"));
    assert!(output.contains("test-failed") && !output.contains(VALUE), "{output}");
}

#[test]
fn no_typo_shows_a_value() {
    let (mut leaks, mut messages) = (String::new(), 0);
    for config in CONFIGS.into_iter().flat_map(|config| typos(&whole_config(config))) {
        let (output, problems) = all_printed(&config, SECRET);
        messages += problems;
        if output.contains(VALUE) {
            leaks += &format!("LEAK\n{config}{output}\n");
        }
    }
    assert!(leaks.is_empty(), "{leaks}");
    assert!(messages > 1000, "only {messages} messages");
}
