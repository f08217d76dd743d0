//! Faults in the fields of a config.

use krm_fn::ResourceId;
use krm_fn::Severity::{Error, Warning};

use super::Class;

#[derive(Clone, Debug)]
pub enum ConfigFault {
    NoConfig,
    UnknownConfigKind { file: String, found: Option<ResourceId> },
    UnknownField { name: String, nearest: Option<&'static str>, known: &'static [&'static str] },
    BadField { field: String, cause: String },
    BlankField { field: String },
    UnsupportedField { name: String, kind: String },
    ProviderIgnoresHeader { kind: String },
    Exclusive { first: &'static str, second: &'static str },
    MissingField { one_of: &'static [&'static str] },
    BadPattern { field: &'static str, pattern: String },
    BadSelector { field: &'static str, requirement: String },
    UnusedMergeKeys { path: String },
    ParamWithoutValue,
    UnknownParam { name: String, nearest: Option<String> },
    BadParam { name: String, wanted: &'static str },
}

impl ConfigFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::NoConfig => ("no-config", Error),
            Self::UnknownConfigKind { .. } => ("unknown-config-kind", Error),
            Self::UnknownField { .. } | Self::UnsupportedField { .. } => ("unknown-config-field", Error),
            Self::BadField { .. } => ("bad-config-value", Error),
            Self::BlankField { .. } => ("blank-field", Error),
            Self::ProviderIgnoresHeader { .. } => ("provider-ignores-header", Warning),
            Self::Exclusive { .. } => ("exclusive-fields", Error),
            Self::MissingField { .. } => ("missing-config-field", Error),
            Self::BadPattern { .. } => ("bad-pattern", Error),
            Self::BadSelector { .. } => ("bad-selector", Error),
            Self::ParamWithoutValue | Self::UnknownParam { .. } | Self::BadParam { .. } => ("bad-param", Error),
            Self::UnusedMergeKeys { .. } => ("unused-merge-keys", Warning),
        }
    }
}
