//! Runs each case in this folder's YAML files as a test of its own. `README.md` describes their format.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod case;
#[allow(dead_code, reason = "shared with the product tests, which use the rest")]
#[path = "../product/support.rs"]
mod support;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use krm_fn::yaml::Node;
use libtest_mimic::{Arguments, Trial};

use case::Case;

fn main() {
    let folder = fs::read_dir(support::project_path("tests/rules")).unwrap();
    let mut files: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    let trials = files.iter().flat_map(|path| trials(path)).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trials(path: &Path) -> Vec<Trial> {
    let topic = snake_case(path.file_stem().unwrap().to_str().unwrap());
    let file = Node::parse(fs::read_to_string(path).unwrap()).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let (mut trials, mut names) = (Vec::new(), HashSet::new());
    for group in file.view().items() {
        for fields in group.get("cases").unwrap().items() {
            let case = Case::read(group, fields);
            let name = format!("{topic}::{}", snake_case(&case.name));
            assert!(names.insert(name.clone()), "two cases are named {name}");
            trials.push(Trial::test(name, move || Ok(case.check()?)));
        }
    }
    assert!(!trials.is_empty(), "{path:?} has no cases");
    trials
}

fn snake_case(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}
