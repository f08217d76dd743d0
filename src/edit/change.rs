//! The change log, from which results, diffs, explanations and exports are made.

use krm_fn::yaml::Node;

use crate::document;
use crate::path::{Path, Step};

/// One thing that a patch did to a resource.
///
/// Making each change in turn, as in a JSON patch, turns the input into the output. So an index in a path is the one
/// that held at the moment of the change.
#[derive(Clone, Debug)]
pub struct Change {
    /// Where in the resource.
    pub path: Path,
    /// What happened there.
    pub kind: ChangeKind,
    /// The part of the patch that caused it: a value, or an operation.
    pub(crate) cause: Node,
}

/// What a [`Change`] did.
#[derive(Clone, Debug)]
pub enum ChangeKind {
    /// A map gained a key, or a list an item. Later items moved up.
    Insert {
        /// The value that was added.
        new: Node,
    },
    /// A key, an item or, at the root, the whole resource was removed.
    Remove {
        /// The value that was there.
        old: Node,
    },
    /// Another value took the place of the one that was there.
    Replace {
        /// The value that was there.
        old: Node,
        /// The value that is there now.
        new: Node,
    },
    /// An item was taken out of its list, and put back at the path's index.
    Move {
        /// The index that it had.
        from: usize,
    },
}

impl Change {
    /// Makes this change in `root`, a copy of the resource as it was just before. A deleted resource stays as it is.
    pub fn apply(&self, root: &mut Node) {
        self.apply_below(root, &Vec::from_iter(self.path.steps()));
    }

    fn apply_below(&self, node: &mut Node, steps: &[Step<'_>]) {
        let Some((&step, rest)) = steps.split_first() else {
            return self.kind.new_value().into_iter().for_each(|new| *node = new.clone());
        };
        let inner = |inner: &mut Node| self.apply_below(inner, rest);
        match (step, Some(&self.kind).filter(|_| rest.is_empty())) {
            (Step::Key(key), Some(ChangeKind::Insert { new })) => node.set(key, new.clone()),
            (Step::Key(key), Some(ChangeKind::Remove { .. })) => _ = node.remove(key),
            (Step::Key(key), _) => _ = node.edit(key, inner),
            (Step::Item { index, .. }, Some(ChangeKind::Insert { new })) => node.insert_item(index, new.clone()),
            (Step::Item { index, .. }, Some(ChangeKind::Remove { .. })) => _ = node.remove_item(index),
            (Step::Item { index, .. }, Some(&ChangeKind::Move { from })) => {
                node.remove_item(from).into_iter().for_each(|item| node.insert_item(index, item));
            }
            (Step::Item { index, .. }, _) => _ = node.edit_item(index, inner),
            (Step::Document(format), _) => _ = document::edit(node, format, inner),
        }
    }
}

impl ChangeKind {
    /// The value that was removed or replaced.
    pub fn old_value(&self) -> Option<&Node> {
        match self {
            Self::Remove { old } | Self::Replace { old, .. } => Some(old),
            Self::Insert { .. } | Self::Move { .. } => None,
        }
    }

    /// The value that was written.
    pub fn new_value(&self) -> Option<&Node> {
        match self {
            Self::Insert { new } | Self::Replace { new, .. } => Some(new),
            Self::Remove { .. } | Self::Move { .. } => None,
        }
    }
}
