//! The commands and excerpts in Markdown pages, as tests.
//!
//! In a `console` block, each `$ ` line is a command that must succeed (or fail, in a `console fails` block). Output shown
//! after it must be what it prints, where `...` stands for any text. A `yaml file=PATH` block must be part of that file.
//! A `yaml named=PATH` block writes a file, a `yaml append=PATH` block adds to one, and a lone `cd` lasts for the page.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::sandbox::{Sandbox, files_under};
use crate::support::{BINARY, project_path};

pub struct Step {
    pub command: String,
    shown: String,
    exit_code: i32,
}

/// Each fenced block, as the words after its opening fence and its text.
pub fn blocks(markdown: &str) -> impl Iterator<Item = (&str, String)> {
    let fenced = markdown.split("\n```").skip(1).step_by(2);
    fenced.filter_map(|block| block.split_once('\n')).map(|(label, text)| (label, format!("{text}\n")))
}

/// The commands of one block. Only `console` blocks have any.
fn steps_in(label: &str, text: &str) -> Vec<Step> {
    let exit_code = match label {
        "console" => 0,
        "console fails" => 1,
        _ => return Vec::new(),
    };
    let step = |step: &str| {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        Step { command: command.to_owned(), shown: shown.to_owned(), exit_code }
    };
    format!("\n{}", text.trim_end()).replace("\\\n", "").split("\n$ ").skip(1).map(step).collect()
}

pub fn steps(page: &str) -> Vec<Step> {
    let markdown = fs::read_to_string(project_path(page)).unwrap();
    let steps: Vec<_> = blocks(&markdown).flat_map(|(label, text)| steps_in(label, &text)).collect();
    assert!(!steps.is_empty(), "{page} has no command");
    steps
}

/// Follows a page from top to bottom, as a reader would.
pub fn replay(page: &str) -> Sandbox {
    replay_with(page, Path::new(BINARY))
}

fn replay_with(page: &str, program: &Path) -> Sandbox {
    assert!(!steps(page).is_empty());
    let sandbox = Sandbox::new();
    let programs = program.parent().unwrap().display();
    let mut folder = sandbox.path().display().to_string();
    for (label, text) in blocks(&fs::read_to_string(project_path(page)).unwrap()) {
        if let Some(name) = label.strip_prefix("yaml named=") {
            sandbox.write(&format!("{folder}/{name}"), &text);
        } else if let Some(name) = label.strip_prefix("yaml append=") {
            let file = format!("{folder}/{name}");
            sandbox.write(&file, sandbox.read(&file) + &text);
        }
        for Step { command, shown, exit_code } in steps_in(label, &text) {
            let line = format!("exec 2>&1; PATH='{programs}':$PATH; cd '{folder}'; {command}");
            if command.starts_with("cd ") && !command.contains("&&") {
                folder = sandbox.shell(&format!("{line} && pwd")).succeeded().stdout.trim_end().to_owned();
                continue;
            }
            let outcome = sandbox.shell(&line);
            let printed = outcome.stdout.trim_end();
            assert_eq!(outcome.code, Some(exit_code), "{page}: {command}\n{printed}");
            let is_as_shown = shown.is_empty() || fits(&shown, printed);
            assert!(is_as_shown, "{page}: {command}\nshows:\n{shown}\nprints:\n{printed}");
        }
    }
    sandbox
}

/// `scripts/check-packages` sets `KRM_PATCH_INSTALLED` to run the tutorial with the program that it installed.
#[test]
#[ignore = "needs flux and kustomize"]
fn the_tutorial_holds() {
    let program = env::var_os("KRM_PATCH_INSTALLED").map_or_else(|| BINARY.into(), PathBuf::from);
    assert!(program.is_absolute() && program.is_file() && program.ends_with("krm-patch"), "{program:?}");
    replay_with("docs/tutorial.md", &program);
}

fn fits(shown: &str, printed: &str) -> bool {
    let shown = shown.replace("\n...", "...").replace("...\n", "...");
    let mut pieces = shown.split("...").collect::<Vec<_>>().into_iter();
    let Some(rest) = pieces.next().and_then(|first| printed.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)).is_some_and(|rest| rest.ends_with(last))
}

#[test]
fn only_dots_stand_for_other_text() {
    for (shown, expected) in [
        ("a\nb\nc", true),
        ("...\nb\n...", true),
        ("a...c", true),
        ("a\nb", false),
        ("b\n...", false),
        ("...\nb", false),
        ("...c...a...", false),
    ] {
        assert_eq!(fits(shown, "a\nb\nc"), expected, "{shown}");
    }
}

#[test]
fn excerpts_are_part_of_their_files() {
    let mut checked = 0;
    for (page, markdown) in files_under(&project_path("docs")) {
        for (label, excerpt) in blocks(&markdown) {
            let Some(file) = label.strip_prefix("yaml file=") else { continue };
            assert!(fs::read_to_string(project_path(file)).unwrap().contains(&excerpt), "{page} misquotes {file}");
            checked += 1;
        }
    }
    assert_ne!(checked, 0);
}
