//! The corrected spelling that a message offers for pasting.

use krm_fn::yaml::{Node, NodeRef};

use crate::problem::{Problem, Suggestion};

/// A longer patch is not shown whole.
const MOST_LINES: usize = 30;
/// Nor is one with more than this around the correction, which each of its problems would have to print.
const MOST_OTHER_BYTES: usize = 8 << 10;

/// A heading, and the YAML under it.
pub(super) fn to_show(problem: &Problem) -> Option<(&'static str, String)> {
    let (suggestion, patch) = (problem.suggestions.first()?, problem.origin.as_ref()?.root.view());
    let wrong = suggestion.replace.view();
    let operation = patch.item_enclosing(wrong);
    // Between brackets, an item with a dash could not be pasted.
    let is_in_brackets = patch.span().is_some_and(|span| span.text().starts_with('['));
    let whole = corrected(operation.unwrap_or(patch), suggestion).map(|whole| match operation {
        Some(_) if is_in_brackets => ("corrected operation:", in_braces(whole.view())),
        Some(_) => ("corrected operation:", Node::list_of([whole]).view().to_yaml()),
        None => ("corrected patch:", whole.view().to_yaml()),
    });
    let field = || {
        let key = wrong.key()?;
        Some(("corrected field:", Node::from_iter([(key.text(), suggestion.with.clone())]).view().to_yaml()))
    };
    let is_short = |(_, yaml): &(&str, String)| yaml.lines().count() <= MOST_LINES;
    whole.filter(is_short).or_else(|| field().filter(is_short))
}

/// `whole` with a suggestion made in it, unless it is too large.
fn corrected(whole: NodeRef<'_>, suggestion: &Suggestion) -> Option<Node> {
    let length = |node: NodeRef<'_>| node.span().map_or(0, |span| span.range().len());
    let is_small = length(whole) <= length(suggestion.replace.view()) + MOST_OTHER_BYTES;
    let mut corrected = whole.to_node();
    (is_small && suggestion.apply(&mut corrected)).then_some(corrected)
}

fn in_braces(map: NodeRef<'_>) -> String {
    Some(map.to_yaml()).filter(|yaml| yaml.starts_with('{')).unwrap_or_else(|| map.to_json())
}
