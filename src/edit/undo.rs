//! Takes changes back, for a `move` that finds no destination and a patch whose optional `test` fails.

use krm_fn::yaml::Node;

use super::{Change, ChangeKind, Editable, Editor, Purpose};

/// A point in the log to return to.
pub(crate) struct Checkpoint {
    changes: usize,
    reads: usize,
    root: Option<Node>,
}

impl Editor<'_> {
    /// A checkpoint that restores the text too. Holding it makes the next edit copy each collection on its way.
    pub fn checkpoint(&self, root: &Editable<'_>) -> Checkpoint {
        Checkpoint { changes: self.changes.len(), reads: self.reads.len(), root: Some(root.node.clone()) }
    }

    /// A checkpoint that costs nothing, and only puts removed data back. That is enough for a run that will fail.
    pub fn checkpoint_for_removals(&self) -> Checkpoint {
        Checkpoint { changes: self.changes.len(), reads: self.reads.len(), root: None }
    }

    pub fn roll_back(&mut self, root: &mut Editable<'_>, checkpoint: Checkpoint) {
        let undone = self.changes.split_off(checkpoint.changes);
        for read in self.reads[checkpoint.reads..].iter_mut().filter(|read| read.changes_before > checkpoint.changes) {
            (read.changes_before, read.purpose) = (checkpoint.changes, Purpose::Condition);
        }
        if let Some(node) = checkpoint.root {
            return *root.node = node;
        }
        for Change { path, kind, cause } in undone.into_iter().rev() {
            if let ChangeKind::Remove { old } = kind {
                let path = path.steps().skip(root.at.depth()).collect();
                Change { path, kind: ChangeKind::Insert { new: old }, cause }.apply(root.node);
            }
        }
    }
}
