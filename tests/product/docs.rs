//! Runs the examples in `README.md` and `docs/`, and checks their links.
//!
//! A word after a fence's language gives a block its role. GitHub shows neither word.
//!
//! | Fence | Holds |
//! |---|---|
//! | `yaml input` | the resources for the examples after it |
//! | `yaml named=PATH` | one more file for the examples after it |
//! | `yaml config` | starts an example: a whole config, its `spec:`, or a list of entries of `spec.patches` |
//! | `diff result` | the resources before and after, whole, with ` `, `-` or `+` before each line. It is the input too |
//! | `text message` | all of stderr. Without it, the run must succeed and say nothing |
//!
//! An example runs as `krm-patch apply -c patches.yaml`, and needs one of the last two blocks. A config that is only a
//! part gets four lines of header before it, which line numbers count. `pages.rs` checks the other blocks.

use std::fs;
use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::pages::blocks;
use crate::sandbox::files_under;
use crate::support::{Folder, project_path, whole_config};

/// Each page's path in the project, and its text.
fn pages() -> Vec<(String, String)> {
    let docs = files_under(&project_path("docs")).into_iter().map(|(name, text)| (format!("docs/{name}"), text));
    let readme = ("README.md".to_owned(), fs::read_to_string(project_path("README.md")).unwrap());
    docs.filter(|(name, _)| name.ends_with(".md")).chain([readme]).collect()
}

#[derive(Default)]
struct Example {
    config: String,
    input: String,
    files: Vec<(String, String)>,
    stdout: Option<String>,
    stderr: Option<String>,
}

/// One side of a whole-file diff.
fn without_lines(diff: &str, mark: char) -> String {
    diff.lines()
        .filter(|line| !line.starts_with(mark))
        .map(|line| format!("{}\n", line.get(1..).unwrap_or("")))
        .collect()
}

fn examples(markdown: &str) -> Result<Vec<Example>, String> {
    let (mut examples, mut input, mut files) = (Vec::new(), String::new(), Vec::new());
    for (label, text) in blocks(markdown) {
        match (label, examples.last_mut()) {
            ("yaml input", _) => input = text,
            ("yaml config", _) => {
                let (config, input, files) = (whole_config(&text), input.clone(), files.clone());
                examples.push(Example { config, input, files, ..Example::default() });
            }
            ("diff result", Some(example @ Example { stdout: None, .. })) => {
                (example.input, example.stdout) = (without_lines(&text, '+'), Some(without_lines(&text, '-')));
            }
            ("text message", Some(Example { stderr: slot @ None, .. })) => *slot = Some(text),
            _ if let Some(name) = label.strip_prefix("yaml named=") => files.push((name.to_owned(), text)),
            _ if label.starts_with("yaml file=") || label.starts_with("yaml append=") => {}
            _ if text.lines().all(|line| line.starts_with('#')) => {}
            _ if label.starts_with("yaml") || matches!(label, "diff result" | "text message") => {
                return Err(format!("no test runs this `{label}` block:\n{text}"));
            }
            _ => {}
        }
    }
    Ok(examples)
}

impl Example {
    fn fault(&self) -> Option<String> {
        if self.stdout.is_none() && self.stderr.is_none() {
            return Some(format!("nothing says what this config does:\n{}", self.config));
        }
        let folder = Folder::with(&[("patches.yaml", &self.config)]);
        self.files.iter().for_each(|(name, text)| folder.write(name, text));
        let outcome = folder.patch(&["apply", "-c", "patches.yaml"], &self.input);
        let stderr = self.stderr.as_deref().unwrap_or_default();
        let transcript = |code: Option<i32>, stderr: &str, stdout: &str| format!("exit {code:?}\n{stderr}{stdout}");
        let code = i32::from(stderr.starts_with("error"));
        let shown = transcript(Some(code), stderr, self.stdout.as_ref().unwrap_or(&outcome.stdout));
        let actual = transcript(outcome.code, &outcome.stderr, &outcome.stdout);
        let difference = similar::TextDiff::from_lines(&shown, &actual);
        (shown != actual).then(|| format!("{}{}", self.config, difference.unified_diff().header("shown", "actual")))
    }
}

fn faults_in(markdown: &str) -> Vec<String> {
    examples(markdown).map_or_else(|fault| vec![fault], |found| found.iter().filter_map(Example::fault).collect())
}

#[test]
fn examples_do_what_they_show() {
    let faults = pages().into_iter().flat_map(|(page, markdown)| {
        faults_in(&markdown).into_iter().map(move |fault| format!("FAILED in {page}: {fault}\n"))
    });
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_wrong_or_unchecked_example_fails() {
    let page = |rest: &str| format!("\n```yaml config\n- patch: {{size: 2}}\n```\n{rest}");
    let result = |size| format!("\n```diff result\n kind: Box\n-size: 1\n+size: {size}\n```\n");
    assert_eq!(faults_in(&page(&result(2))), [""; 0]);
    for rest in [
        String::new(),
        result(3),
        result(2) + "\n```yaml\nsize: 2\n```\n",
        result(2) + "\n```text message\nwarning\n```\n",
    ] {
        assert_eq!(faults_in(&page(&rest)).len(), 1, "{rest}");
    }
}

/// The anchor that GitHub gives each heading of a page.
pub fn anchors(markdown: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                let is_dropped = |c: char| !c.is_alphanumeric() && !"-_ ".contains(c);
                anchors.push(heading.to_lowercase().replace(is_dropped, "").replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let file = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    file.exists() && (anchor.is_empty() || anchors(&fs::read_to_string(file).unwrap()).iter().any(|own| own == anchor))
}

#[test]
fn relative_links_lead_somewhere() {
    let mut broken = Vec::new();
    for (page, markdown) in pages() {
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            if let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) = event
                && !link.contains("://")
                && !leads_somewhere(&project_path(&page), &link)
            {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
