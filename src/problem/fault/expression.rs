//! Faults in `when` and `$expr`.

use krm_fn::Severity::Error;
use krm_fn::yaml::Node;

use super::Class;
use crate::expression::{EvaluationError, SyntaxError};

#[derive(Clone, Debug)]
pub enum ExpressionFault {
    NotText,
    NotAlone,
    Invalid { text: Node, error: SyntaxError },
    Failed(EvaluationError),
}

impl ExpressionFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::NotText | Self::NotAlone | Self::Invalid { .. } => ("bad-expression", Error),
            Self::Failed(_) => ("expression-failed", Error),
        }
    }
}
