//! Limits on what patches write. Values are shared, so a few `copy` operations could otherwise describe terabytes.

use krm_fn::yaml::{MAX_DEPTH, MAX_EXPANDED_NODES, MAX_EXPANSION, MAX_INPUT_BYTES, NodeRef};

use crate::problem::RunFault;

/// The remaining limits on output size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    nodes_in_run: usize,
    bytes_in_run: usize,
    bytes_in_patch: usize,
    /// What small patches may write beyond their own share, and how much of that the current patch has taken.
    reserve: usize,
    borrowed: usize,
    is_spent: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            nodes_in_run: MAX_EXPANDED_NODES,
            bytes_in_run: MAX_INPUT_BYTES,
            bytes_in_patch: 0,
            reserve: Self::RESERVE_BYTES,
            borrowed: 0,
            is_spent: false,
        }
    }
}

impl Budget {
    /// A small patch on a small resource may write this much, while the reserve lasts.
    const FLOOR_BYTES: usize = 1 << 20;
    /// Without this, a patch that stays just under the floor would blow up thousands of resources before it is stopped.
    const RESERVE_BYTES: usize = 8 << 20;

    /// Sets the limit for one patch on one resource, from the length of their texts together.
    pub fn start_patch(&mut self, length: usize) {
        let share = length.saturating_mul(MAX_EXPANSION);
        let reserve = self.reserve + self.borrowed.min(self.bytes_in_patch);
        self.borrowed = Self::FLOOR_BYTES.saturating_sub(share).min(reserve);
        (self.reserve, self.bytes_in_patch) = (reserve - self.borrowed, share + self.borrowed);
    }

    /// Whether a limit has been passed, after which the run stops.
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub(super) fn exhaust(&mut self) {
        self.is_spent = true;
    }

    /// Counts `value`, written at this depth, against the limits, and fails if one is exceeded.
    pub(super) fn spend(&mut self, value: NodeRef<'_>, depth: usize) -> Result<(), RunFault> {
        self.spend_on(value, "", depth).inspect_err(|_| self.is_spent = true)
    }

    fn spend_on(&mut self, value: NodeRef<'_>, key: &str, depth: usize) -> Result<(), RunFault> {
        // Each value takes a line, with its indentation.
        let bytes = key.len() + value.text().len() + depth + 1;
        for (left, cost) in
            [(&mut self.nodes_in_run, 1), (&mut self.bytes_in_run, bytes), (&mut self.bytes_in_patch, bytes)]
        {
            *left = left.checked_sub(cost).ok_or(RunFault::OutputTooLarge)?;
        }
        // A ResourceList puts two more levels around each resource.
        if (value.is_map() || value.is_list()) && depth + 2 >= MAX_DEPTH {
            return Err(RunFault::OutputTooDeep);
        }
        value
            .fields()
            .chain(value.items().map(|item| ("", item)))
            .try_for_each(|(key, child)| self.spend_on(child, key, depth + 1))
    }
}
