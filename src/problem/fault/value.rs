//! Faults in the values and fields that a patch writes.

use krm_fn::Severity::Error;
use krm_fn::yaml::{Kind, Node};

use super::Class;

#[derive(Clone, Debug)]
pub enum ValueFault {
    StringWanted { found: Kind },
    NormalizedNumber,
    NumberMayBeNormalized,
    AmbiguousBool { word: Node },
}

impl ValueFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::StringWanted { .. } => ("string-wanted", Error),
            Self::NormalizedNumber => ("respelt-number", Error),
            Self::NumberMayBeNormalized => ("number-may-be-respelt", Error),
            Self::AmbiguousBool { .. } => ("ambiguous-boolean", Error),
        }
    }
}
