//! The values that an application has looked at.

use krm_fn::yaml::Node;

use crate::edit::Change;
use crate::engine::Application;
use crate::path::{Path, Pointer, Step, Syntax};

pub(super) struct Read {
    pub path: Path,
    pub changes_before: usize,
    pub resource: Option<usize>,
    pub purpose: Purpose,
    pub cause: Node,
}

#[allow(dead_code)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Test,
    Presence,
    Copy,
    Compute,
}

/// The source of each `copy` and `move`, as far as keys lead to it.
pub(super) fn of(application: &Application) -> Vec<Read> {
    let read = |(index, change): (usize, &Change)| {
        let is_first = index.checked_sub(1).is_none_or(|before| !application.changes[before].cause.is(&change.cause));
        let from = change.cause.get("op").and(change.cause.get("from")).filter(|_| is_first)?;
        let path =
            Pointer::parse(from.text(), Syntax::WithSelectors).ok()?.steps.iter().map(|it| Step::Key(it)).collect();
        Some(Read { path, changes_before: index, resource: None, purpose: Purpose::Copy, cause: change.cause.clone() })
    };
    application.changes.iter().enumerate().filter_map(read).collect()
}
