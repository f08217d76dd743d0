//! Faults in reading and writing files.

use krm_fn::Severity::Error;
use krm_fn::yaml::SyntaxError;

use super::Class;

#[derive(Clone, Debug)]
pub enum InputFault {
    Unreadable { file: String, cause: String },
    Unwritable { file: String, cause: String },
    ChangedMeanwhile { file: String },
    Syntax { file: String, error: SyntaxError },
    MissingSeparator { file: String, line: usize },
    GitCryptLocked { file: String },
    GitLfsPointer { file: String },
    EmptyInput { file: String },
    NotResources { file: String, cause: String },
    FileNotFound { path: String, folder: String },
    UnknownPackage { path: String },
    OutsideRoot { path: String, root: String },
    Jsonnet { file: String },
    UntrustedKustomization { file: String, cause: &'static str },
    NotASchema { file: String },
}

impl InputFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::Unreadable { .. } | Self::GitCryptLocked { .. } | Self::GitLfsPointer { .. } => ("unreadable", Error),
            Self::Unwritable { .. } | Self::ChangedMeanwhile { .. } => ("unwritable", Error),
            Self::Syntax { error, .. } if error.kind.is_limit() => ("input-limit", Error),
            Self::Syntax { .. } | Self::MissingSeparator { .. } => ("syntax", Error),
            Self::EmptyInput { .. } => ("empty-input", Error),
            Self::NotResources { .. } => ("not-resources", Error),
            Self::FileNotFound { .. } => ("file-not-found", Error),
            Self::UnknownPackage { .. } => ("unknown-package", Error),
            Self::OutsideRoot { .. } => ("outside-root", Error),
            Self::Jsonnet { .. } | Self::UntrustedKustomization { .. } => ("argo-cd", Error),
            Self::NotASchema { .. } => ("not-a-schema", Error),
        }
    }
}
