//! Lays out one problem. The first three lines say what, where and how to fix it, since kpt shows only four.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use krm_fn::yaml::{Node, NodeRef};

use super::Redactor;
use super::words::{self, Words};
use super::{Colours, correction, excerpt};
use crate::problem::quote::{list, printable};
use crate::problem::{Lines, Origin, Problem, TruncatedList};

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(message(self, Colours::Off).trim_end())
    }
}

/// The same as `Display`. The fields of a problem hold whole resources, and `unwrap` would print their Secrets.
impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Problem {}

/// The whole message, ending in a newline.
pub fn message(problem: &Problem, colours: Colours) -> String {
    let redactor = Redactor::for_problem(problem);
    let Words { summary, fix } = words::of(problem, redactor);
    let colour = if problem.is_error() { AnsiColor::Red } else { AnsiColor::Yellow };
    let label = |text| colours.paint(AnsiColor::Cyan.on_default().bold(), text);
    let title = colours.paint(colour.on_default().bold(), &format!("{}[{}]", problem.severity, problem.code()));
    let mut text = format!("{title}: {}\n", colours.paint(Style::new().bold(), &printable(&summary)));
    if let Some(context) = context(problem, redactor) {
        _ = writeln!(text, "  {} {}", label("in:"), printable(&context));
    }
    _ = writeln!(text, "  {} {}", label("fix:"), printable(&fix));
    if redactor.hides_values {
        return text;
    }
    if let Some(excerpt) = excerpt::of(problem, colours) {
        _ = writeln!(text, "{excerpt}");
    }
    if let Some((what, yaml)) = correction::to_show(problem) {
        _ = writeln!(text, "  {}", label(what));
        yaml.lines()
            .for_each(|line| _ = writeln!(text, "{}{}", if line.is_empty() { "" } else { "    " }, printable(line)));
    }
    text
}

/// What is wrong, and what to do about it.
pub(crate) fn summary_and_fix(problem: &Problem) -> (String, String) {
    let Words { summary, fix } = words::of(problem, Redactor::for_problem(problem));
    (summary, fix)
}

/// As `Deployment web, at /spec/replicas`.
pub(crate) fn resources_and_field(problem: &Problem) -> Option<String> {
    let without_patch = Problem { origin: None, ..problem.clone() };
    context(&without_patch, Redactor::for_problem(problem))
}

/// As `patch 2 (patches.yaml:14), on Deployment web, at /spec/replicas`.
pub(super) fn context(problem: &Problem, redactor: Redactor) -> Option<String> {
    let text = problem.origin.as_deref().map(|origin| title_at(origin, problem.at.as_ref().map(Node::view)));
    let first = problem.resources.iter().take(3).map(|resource| resource.id().to_string()).collect();
    let resources = TruncatedList { first, count: problem.resources.len() };
    let resources = (resources.count > 0)
        .then(|| format!("{}{}", if text.is_some() { "on " } else { "" }, list(&resources, str::to_owned)));
    let path = Some(redactor.path()).filter(|path| !path.is_root()).map(|path| format!("at {path}"));
    Some([text, resources, path].into_iter().flatten().collect::<Vec<_>>().join(", "))
        .filter(|context| !context.is_empty())
}

/// As `patch 2 (patches.yaml:14)`.
pub(super) fn title(origin: &Origin) -> String {
    title_at(origin, Some(origin.root.view()))
}

fn title_at(origin: &Origin, at: Option<NodeRef<'_>>) -> String {
    let within = location(origin, at);
    origin.patch.map_or_else(|| format!("the config ({within})"), |number| format!("patch {number} ({within})"))
}

/// As `patches.yaml:14`.
pub(crate) fn location(origin: &Origin, at: Option<NodeRef<'_>>) -> String {
    let line = at.and_then(|at| origin.line_of(at));
    match (&origin.lines, line) {
        (Lines::InFile { file, .. }, Some(line)) if **file == *origin.config => format!("{file}:{line}"),
        (Lines::InFile { file, .. }, Some(line)) => format!("{file}:{line}, from {}", origin.config),
        (Lines::InString { at }, Some(line)) => {
            format!("{}, line {line} of the patch", at.as_deref().unwrap_or(&origin.config))
        }
        (Lines::Relative, Some(line)) if origin.patch.is_some() => {
            let is_entry = ["patch", "path"].iter().any(|field| origin.root.get(field).is_some());
            format!("{}, line {line} of {}", origin.config, if is_entry { "its entry" } else { "the patch" })
        }
        _ => origin.config.to_string(),
    }
}
