//! Faults in the values and fields that a patch writes.

use krm_fn::Severity::{Error, Warning};
use krm_fn::yaml::{Kind, Node};

use super::Class;

#[derive(Clone, Debug)]
pub enum ValueFault {
    StringWanted { found: Kind },
    SchemaMismatch { wanted: Kind, found: Kind },
    NormalizedNumber,
    NumberMayBeNormalized,
    AmbiguousBool { word: Node },
    MisspeltField { field: String, type_name: String, meant: Misspelling },
    NewerField { field: String, type_name: String },
}

#[derive(Clone, Debug)]
pub enum Misspelling {
    Of(String),
    BelongsAt(String),
}

impl ValueFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::StringWanted { .. } => ("string-wanted", Error),
            Self::SchemaMismatch { .. } => ("schema-mismatch", Warning),
            Self::NormalizedNumber => ("respelt-number", Error),
            Self::NumberMayBeNormalized => ("number-may-be-respelt", Warning),
            Self::AmbiguousBool { .. } => ("ambiguous-boolean", Error),
            Self::MisspeltField { .. } => ("misspelt-field", Error),
            Self::NewerField { .. } => ("unknown-field", Warning),
        }
    }
}
