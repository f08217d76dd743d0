//! Faults in a run as a whole.

use krm_fn::ResourceId;
use krm_fn::Severity::{Error, Warning};

use super::Class;

#[derive(Clone, Debug)]
pub enum RunFault {
    AlreadyGone { what: String },
    NotRepeatable { fails: bool },
    StaleChecksum { workload: ResourceId },
    OutputTooLarge,
    OutputTooDeep,
    StringsTooDeep { limit: usize },
}

impl RunFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::AlreadyGone { .. } => ("already-gone", Warning),
            Self::NotRepeatable { .. } => ("not-repeatable", Error),
            Self::StaleChecksum { .. } => ("stale-checksum", Warning),
            Self::OutputTooLarge | Self::OutputTooDeep | Self::StringsTooDeep { .. } => ("output-limit", Error),
        }
    }
}
