//! Faults in deriving a config from two sets of manifests.

use krm_fn::ResourceId;
use krm_fn::Severity::{Error, Warning};

use super::Class;

#[derive(Clone, Debug)]
pub enum DeriveFault {
    NewResource { id: ResourceId },
    SharedIdentity { id: ResourceId },
    UnquotedValue,
    NotDerivable,
    SecretInConfig,
}

impl DeriveFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::NewResource { .. } => ("new-resource", Error),
            Self::SharedIdentity { .. } | Self::NotDerivable => ("not-derivable", Error),
            Self::UnquotedValue => ("unquoted-value", Warning),
            Self::SecretInConfig => ("secret-in-config", Warning),
        }
    }
}
