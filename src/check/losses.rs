//! Names what kustomize drops, so that a baseline can tell a new loss from those that it accepts.

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};

use super::compare::Difference;
use super::result::name_of;
use crate::path::Step;
use crate::problem::{Problem, Secrecy};
use crate::redact::Redactor;

/// The longest part of a line of text that names it.
const MAX_LINE_LENGTH: usize = 80;
const HIDDEN: &str = "a hidden value";

/// A name for each thing that is gone among `differences`, which lie around the problem's path in `resource`.
pub(super) fn names(resource: &Resource, problem: &Problem, differences: &[Difference<'_>]) -> Vec<String> {
    let problem = Problem { secrecy: problem.secrecy.max(Secrecy::of(resource.root.view())), ..problem.clone() };
    let redactor = Redactor::for_problem(&problem);
    let mut names = Vec::new();
    for difference in differences {
        let Some(old) = difference.before else { continue };
        let is_child = difference.path.depth() == problem.path.depth() + 1;
        match (difference.real, redactor.hides_values) {
            (None, false) => names.push(open_name(difference, old)),
            (None, true) if is_child => names.push(redactor.names(&[name_of(difference)].into_iter().collect())),
            (None, true) => names.push(HIDDEN.to_owned()),
            (Some(new), false) => names.extend(lost_parts(old, new)),
            (Some(new), true) => names.extend(lost_parts(old, new).into_iter().map(|_| HIDDEN.to_owned())),
        }
    }
    let mut counts: HashMap<String, usize> = HashMap::default();
    let numbered = |name: String| {
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let number = if *count > 1 { format!(" ({count})") } else { String::new() };
        format!("{}: {name}{number}", resource.id())
    };
    names.into_iter().map(numbered).collect()
}

/// An index would not last, so an item without a label is named by its value.
fn open_name(difference: &Difference<'_>, old: NodeRef<'_>) -> String {
    match difference.path.last() {
        Some(Step::Item { label: None, .. }) => old.to_json(),
        _ => name_of(difference),
    }
}

/// What a text has lost, or a list or a map that a value of another type has replaced.
fn lost_parts(old: NodeRef<'_>, new: NodeRef<'_>) -> Vec<String> {
    let Some(text) = old.as_str() else {
        let fields = old.fields().map(|(key, _)| key.to_owned());
        return fields.chain(old.items().map(NodeRef::to_json)).filter(|_| old.kind() != new.kind()).collect();
    };
    let lines = |text: &str| {
        // JSON may be on one line.
        let document = Some(text).filter(|text| text.starts_with(['{', '['])).and_then(|text| Node::parse(text).ok());
        let text = document.map_or_else(|| text.to_owned(), |document| document.view().to_json().replace(',', "\n"));
        // A line is named by its key, so that a new value of a lost setting is no new loss.
        let key = |line: &str| line.split([':', '=']).next().unwrap_or(line).chars().take(MAX_LINE_LENGTH).collect();
        text.lines()
            .map(|line| line.trim().trim_matches(['{', '}']))
            .filter(|it| !it.is_empty())
            .map(key)
            .collect::<Vec<String>>()
    };
    let mut kept: HashMap<String, usize> = HashMap::default();
    lines(new.text()).into_iter().for_each(|line| *kept.entry(line).or_default() += 1);
    let mut lost = if text.trim().contains('\n') || text.starts_with(['{', '[']) { lines(text) } else { Vec::new() };
    lost.retain(|line| kept.get_mut(line).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
    lost
}
