//! The limit on what one evaluation may cost. It counts work and not time, so every machine draws the same line.

use krm_fn::yaml::MAX_DEPTH;

use super::error::EvaluationError;

/// A step is one operation, one item that is visited or made, or [`BYTES_PER_STEP`] of text.
pub(super) const MAX_STEPS: usize = 1_000_000;
pub(super) const BYTES_PER_STEP: usize = 16;

#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
}

impl Budget {
    pub fn spent(&self) -> usize {
        self.spent
    }

    /// Once this has failed it always fails, so `||` and `exists` cannot hide the error.
    pub fn spend(&mut self, steps: usize) -> Result<(), EvaluationError> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > MAX_STEPS { Err(EvaluationError::TooCostly) } else { Ok(()) }
    }

    pub fn spend_bytes(&mut self, bytes: usize) -> Result<(), EvaluationError> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// Counts one value in a walk over nested lists and maps.
    pub fn visit(&mut self, depth: usize) -> Result<(), EvaluationError> {
        if depth > MAX_DEPTH { Err(EvaluationError::TooDeep) } else { self.spend(1) }
    }
}
