//! The values that a patch has looked at, which are logged beside its changes.

use krm_fn::yaml::Node;

use super::Editor;
use crate::expression::Extent;
use crate::path::Path;

/// A value on which the outcome of a patch depends. There may be no such value, and then it depends on its absence.
#[derive(Clone, Debug)]
pub(crate) struct Read {
    /// Its indexes are those that held after `changes_before`.
    pub path: Path,
    /// How many changes the patch had made to its own resource.
    pub changes_before: usize,
    /// The index of the resource that was read, if it is the `source` of a copy or the subject of a checksum.
    pub resource: Option<usize>,
    pub purpose: Purpose,
    pub extent: Extent,
    /// The operation, or else the text of the expression.
    pub cause: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    /// A `test` that has passed, so the patch holds the same value.
    Test,
    /// A `when`, or a `test` that has failed or been taken back.
    Condition,
    /// The `from` of a `copy` or a `move`.
    Copy,
    /// An `$expr`, or a checksum.
    Compute,
}

impl Editor<'_> {
    pub fn change_count(&self) -> usize {
        self.changes.len()
    }

    /// Logs that the current operation reads all of a value, as it is now.
    pub fn note_read(&mut self, path: Path, purpose: Purpose) {
        let (changes_before, resource) = (self.changes.len(), self.source);
        let cause = self.operation.clone().unwrap_or_else(Node::null);
        self.reads.push(Read { path, changes_before, resource, purpose, extent: Extent::Value, cause });
    }
}
