//! Every message, from a real run. The cases in `tests/messages/` have the inputs of `tests/rules/README.md`.
//!
//! Their stderr is kept in `snapshots/`. Where it has a correction, that is pasted into the patch, which must then give
//! the case's `result` or `expected` without a word.

use std::collections::BTreeSet;
use std::fs;

use krm_fn::yaml::{Node, NodeRef};

use crate::docs::anchors;
use crate::rules::Case;
use crate::sandbox::files_under;
use crate::support::{BINARY, Folder, project_path, run, whole_config};

#[test]
fn messages_read_as_recorded_and_their_corrections_work() {
    let mut faults = Vec::new();
    for (name, text) in files_under(&project_path("tests/messages")) {
        let (file, mut transcript) = (Node::parse(text).unwrap(), String::new());
        for group in file.view().items() {
            for case in group.get("cases").unwrap().items() {
                let (name, stderr) = (case.get("name").unwrap().text(), Case::read(group, case).run().stderr);
                let verdict = check_opening(&stderr).and_then(|()| check_correction(group, case, &stderr));
                faults.extend(verdict.err().map(|fault| format!("FAILED {name}: {fault}\n{stderr}")));
                transcript += &format!("=== {name}\n{stderr}\n");
            }
        }
        insta::assert_snapshot!(name.trim_end_matches(".yaml"), transcript);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// kpt shows four lines of stderr, so the fix must be among them.
fn check_opening(stderr: &str) -> Result<(), String> {
    let has_fix = stderr.lines().take(4).any(|line| line.starts_with("  fix: "));
    has_fix.then_some(()).ok_or("no fix in the first four lines".into())
}

fn check_correction(group: NodeRef<'_>, case: NodeRef<'_>, stderr: &str) -> Result<(), String> {
    let Some((before, correction)) = stderr.split_once("\n  corrected ") else {
        return case.get("result").or(case.get("expected")).map_or(Ok(()), |_| Err("no correction".into()));
    };
    let (heading, yaml) = correction.split_once(":\n").unwrap();
    let yaml: Vec<_> = yaml.lines().map_while(|line| line.strip_prefix("    ")).collect();
    let excerpt = before.lines().rev().nth(1).and_then(|line| line.split_once(" | ")).unwrap().1;
    let patch = Case::read(group, case).patch_text().unwrap();
    let mut pasted = case.to_node();
    pasted.set("ops", if heading == "patch" { yaml.join("\n") } else { paste(&patch, excerpt, &yaml) });
    Case::read(group, pasted.view()).check()
}

/// Puts the lines of an operation or field in place of the one that holds the line `excerpt`.
fn paste(patch: &str, excerpt: &str, correction: &[&str]) -> String {
    let lines: Vec<_> = patch.lines().collect();
    let depth = |line: &str| line.len() - line.trim_start().len();
    let is_item = |line: &str| line.trim_start().starts_with("- ");
    let shown = lines.iter().position(|line| line.contains(excerpt)).unwrap();
    let start = (0..=shown).rfind(|&index| is_item(lines[index]) == is_item(correction[0])).unwrap();
    let indent = depth(lines[start]);
    let goes_on =
        |line: &&&str| depth(line) > indent || (depth(line) == indent && is_item(line) && !is_item(lines[start]));
    let end = start + 1 + lines[start + 1..].iter().take_while(goes_on).count();
    let correction: Vec<_> = correction.iter().map(|line| format!("{:indent$}{line}", "")).collect();
    [lines[..start].join("\n"), correction.join("\n"), lines[end..].join("\n")].join("\n")
}

/// Each code of the faults in these files, as `error[code]` or `warning[code]`.
fn titles(is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let files = files_under(&project_path("src/problem/fault")).into_iter();
    let source: String = files.filter(|(name, _)| is_wanted(name)).map(|(_, text)| text).collect();
    let class = regex_lite::Regex::new(r#"\("([a-z-]+)", (Error|Warning)\)"#).unwrap();
    class.captures_iter(&source).map(|found| format!("{}[{}]", found[2].to_lowercase(), &found[1])).collect()
}

#[test]
fn the_manual_has_one_entry_for_each_code_and_no_other() {
    let page = fs::read_to_string(project_path("docs/errors.md")).unwrap();
    let title = |entry: &str| {
        let severity = if entry.contains("`\nWarning") { "warning" } else { "error" };
        format!("{severity}[{}]", anchors(&format!("# {entry}"))[0])
    };
    let mut entries: Vec<_> = page.split("\n### ").skip(1).map(title).collect();
    entries.sort();
    let codes = titles(|_| true);
    let odd: Vec<_> = codes
        .iter()
        .filter(|code| !entries.contains(code))
        .chain(entries.iter().filter(|entry| !codes.contains(*entry)))
        .collect();
    assert!(odd.is_empty() && entries.len() == codes.len(), "in only one of the source and docs/errors.md: {odd:?}");
}

#[test]
fn each_code_is_in_a_snapshot() {
    let files = files_under(&project_path("tests/product")).into_iter();
    let snapshots: String = files.filter(|(name, _)| name.ends_with(".snap")).map(|(_, text)| text).collect();
    // Most messages of `migrate` and `check` need kustomize, and are among their own tests.
    let missing: Vec<_> = titles(|file| !["migration.rs", "check.rs"].contains(&file))
        .into_iter()
        .filter(|title| !snapshots.contains(title))
        .collect();
    assert!(missing.is_empty(), "add cases to tests/messages for {missing:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named() {
    let folder = Folder::with(&[("c.yaml", &whole_config("- patch: {}")), ("in.yaml", "kind: Kiln\n")]);
    let outcome = run(&mut folder.command("sh", &["-c", "krm-patch apply -c c.yaml in.yaml > /dev/full"]), "");
    insta::assert_snapshot!(outcome.failed().stderr);
}

#[test]
fn no_control_character_of_a_file_or_its_name_is_shown() {
    // An escape sequence, a carriage return, a bell, a one-byte CSI and a change of direction.
    let odd = r"\e[2J\r\a\u009b\u202e";
    let config = whole_config(&format!(
        "- target: {{name: \"{odd}\"}}\n  patch: {{}}\n- {{path: \"{odd}\", \"{odd}\": 1}}\n\
         - patch: [{{op: add, path: \"{odd}\", value: 'raw \u{202e}'}}]\n\
         - patch: [{{op: add, path: \"/{odd}\", value: {{}}}}, {{op: test, path: /kind, value: \"{odd}\"}}]"
    ));
    let input = format!("{{kind: Kiln, metadata: {{name: \"a{odd}\"}}, \"{odd}\": {{\"{odd}\": 1}}}}");
    let stderr =
        Folder::with(&[("\x1b[2J.yaml", &config)]).patch(&["apply", "-c", "\x1b[2J.yaml"], &input).failed().stderr;
    assert_eq!(stderr.matches("error[").count(), 6, "{stderr}");
    assert!(!stderr.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{stderr:?}");
}

/// What a terminal gets from a shell command, and the command's exit code.
#[cfg(target_os = "linux")]
fn at_terminal(folder: &Folder, line: &str) -> (Option<i32>, String) {
    let mut script = folder.command("script", &["--quiet", "--return", "--command", line, "/dev/null"]);
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        script.env_remove(name);
    }
    let outcome = run(script.env("TERM", "xterm").env("SHELL", "/bin/sh"), "");
    (outcome.code, outcome.stdout)
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script, from util-linux"]
fn colours_and_usage_are_for_terminals() {
    let folder = Folder::with(&[("c.yaml", &whole_config("- pacth: {}")), ("in.yaml", "kind: Kiln\n")]);
    for (line, has_colours) in [
        ("krm-patch apply -c c.yaml in.yaml", true),
        ("krm-patch apply -c c.yaml in.yaml > /dev/null", true),
        ("NO_COLOR=1 krm-patch apply -c c.yaml in.yaml", false),
        ("krm-patch apply -c c.yaml in.yaml 2>&1 | cat", false),
        ("CLICOLOR_FORCE=1 krm-patch apply -c c.yaml in.yaml 2>&1 | cat", true),
    ] {
        let (_, shown) = at_terminal(&folder, line);
        assert!(shown.contains("unknown-config-field"), "{line}: {shown}");
        assert_eq!(shown.contains('\x1b'), has_colours, "{line}: {shown}");
    }
    for line in [BINARY, "krm-patch c.yaml", "krm-patch apply -c c.yaml"] {
        let (code, shown) = at_terminal(&folder, line);
        assert!(code == Some(2) && shown.contains("Usage:"), "{line}: {code:?} {shown}");
    }
}
