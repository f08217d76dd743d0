//! The corrected spelling that a message offers for pasting.

use krm_fn::yaml::Node;

use crate::document;
use crate::problem::Problem;

/// A longer patch is not shown whole.
const MAX_LINES: usize = 30;

/// A heading, and the YAML under it.
pub(super) fn to_show(problem: &Problem) -> Option<(&'static str, String)> {
    let correction = problem.correction.as_ref().filter(|correction| !correction.is_repeated)?;
    // Between brackets, an item with a dash could not be pasted.
    let written = problem.origin.as_ref()?.root.view().span().map_or("", |span| span.text());
    let is_in_brackets = written.starts_with('[');
    let is_json = document::is_json(written);
    let whole = match (correction.is_operation, correction.whole.view()) {
        (true, operation) if is_json => ("corrected operation:", operation.to_json()),
        (true, operation) if is_in_brackets => ("corrected operation:", operation.to_flow()),
        (true, operation) => ("corrected operation:", Node::list_of([operation]).view().to_yaml()),
        (false, patch) => ("corrected patch:", patch.to_yaml()),
    };
    let field = correction.field.iter().map(|field| ("corrected field:", field.view().to_yaml()));
    [whole].into_iter().chain(field).find(|(_, yaml)| yaml.lines().nth(MAX_LINES).is_none())
}
