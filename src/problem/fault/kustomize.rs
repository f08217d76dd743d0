//! Reading a kustomization, and starting kustomize.

use krm_fn::Severity::Error;

use super::Class;

#[derive(Clone, Debug)]
pub enum KustomizeFault {
    NotAKustomization { folder: String, cause: &'static str },
    NoKustomize { cause: String },
    NoBuilder,
}

impl KustomizeFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::NotAKustomization { .. } => ("not-a-kustomization", Error),
            Self::NoKustomize { .. } | Self::NoBuilder => ("no-kustomize", Error),
        }
    }
}
