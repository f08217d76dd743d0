//! For an operation that does something else the second time: a spelling that does not.

use krm_fn::yaml::{Node, NodeRef};

use super::operation::{Action, Operation};
use crate::path::{ListStep, Pointer, Selector, Syntax};

/// `first_change` is where the operation wrote the first time, from where the patch starts.
pub(crate) fn stable_spelling(operation: NodeRef<'_>, first_change: Option<Pointer>) -> Option<Node> {
    let operation = Operation::read(operation, Syntax::WithSelectors, &mut Vec::new()).ok()?;
    let steps = &operation.path.steps;
    let last = steps.last()?;
    // The operation's own pointer, with the label of each item that it went through.
    let taken = first_change.unwrap_or_default();
    let by_label: Pointer =
        steps.iter().enumerate().map(|(index, step)| taken.steps.get(index).unwrap_or(step)).collect();
    let is_index =
        |step: &String| matches!(ListStep::of(step), Some(ListStep::Index(_) | ListStep::End | ListStep::FromEnd(_)));
    let is_selector = |step: &String| Selector::parse(step).is_some();
    let optional = || (!operation.optional).then(|| operation.with("optional", true));
    match &operation.action {
        Action::Add(value) if last == "-" && value.kind().is_scalar() => {
            let mut stable = operation.with("op", "merge");
            let selector = format!("[={}]", value.view().text());
            stable.set("path", by_label.splice(steps.len() - 1..steps.len(), [selector.as_str()]).to_string());
            Some(stable)
        }
        Action::Add(_) | Action::Copy(_) if is_index(last) || is_selector(last) => {
            Some(operation.with("ifAbsent", true))
        }
        Action::Add(value) if !value.kind().is_scalar() => Some(operation.with("op", "merge")),
        // What a selector found the first time may have been replaced by now.
        Action::Test(_) if !operation.optional => optional(),
        _ if !operation.optional && !is_index(last) && steps.iter().any(is_selector) => optional(),
        _ if steps.iter().any(is_index) && by_label.steps.iter().any(is_selector) => {
            Some(operation.with("path", by_label.to_string()))
        }
        _ => optional(),
    }
}
