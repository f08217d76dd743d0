//! Faults in compiling a config into plain patches, and in writing those into a kustomization.

use krm_fn::Severity::Error;

use super::Class;

#[derive(Clone, Debug)]
pub enum ExportFault {
    NeedsSecret,
    SecretFromFlag,
    IgnoredSource { file: String },
    EncryptedSource { file: String },
    MarkedSource { file: String, line: usize },
    Unsupported(Unsupported),
    IntoComponent { folder: String },
    ConfigsApart { file: String },
    NeedsFlags { need: &'static str, folder: String },
    LoadsOutsideFolder { folder: String },
    BuildFails { folder: String, cause: Option<String> },
    ExportFails { folder: String, cause: Option<String> },
    ResultDiffers { folder: String },
    HandWritten { file: String },
    BadRecord { file: String },
    NoExports { folder: String },
}

/// What kustomize's own patches cannot do.
#[derive(Clone, Copy, Debug)]
pub enum Unsupported {
    LargeInteger,
    InfiniteNumber,
    KeyType,
    MergeKey,
    NoName,
    SharedTarget,
}

impl ExportFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::NeedsSecret | Self::SecretFromFlag | Self::IgnoredSource { .. } => ("export-needs-secret", Error),
            Self::Unsupported(_) | Self::EncryptedSource { .. } | Self::MarkedSource { .. } => {
                ("not-exportable", Error)
            }
            Self::NoExports { .. } => ("no-exports", Error),
            _ => ("cannot-export-into", Error),
        }
    }
}
