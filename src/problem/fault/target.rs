//! Faults in which resources a patch selects, and their identities.

use krm_fn::ResourceId;
use krm_fn::Severity::{Error, Warning};

use super::{Class, TruncatedList};

#[derive(Clone, Debug)]
pub enum TargetFault {
    NameMatchesNothing { wanted: String, nearest: Option<(ResourceId, Vec<Difference>)> },
    KindIsTypo { kind: String, meant: String },
    HeaderKindIgnored { kind: String, other: ResourceId },
    HeaderNameIgnored,
    SopsChecksum,
    SopsCiphertext,
    MatchesNothing { wanted: String },
    HeaderFitsSeveral { name: String, candidates: TruncatedList },
    HeaderFitsHook { id: ResourceId, hook: String },
    HeaderFitsApiVersions { id: ResourceId, api_versions: TruncatedList },
    HeaderFitsCopies { id: ResourceId, count: usize },
    DocumentReachesOthers { named: ResourceId, others: TruncatedList },
    SourceIsNotOne { wanted: String, matches: TruncatedList },
    DuplicateIdentity { id: ResourceId },
    NoLongerAResource { lacks: &'static str },
}

/// One way in which a resource fails a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The field of the target, such as `name`.
    pub field: &'static str,
    pub wanted: String,
    /// What the resource has, where that is one value.
    pub found: Option<String>,
}

impl TargetFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::NameMatchesNothing { .. } => ("name-matches-nothing", Error),
            Self::KindIsTypo { .. } => ("kind-typo", Error),
            Self::HeaderKindIgnored { .. } => ("header-kind-ignored", Warning),
            Self::HeaderNameIgnored => ("header-name-ignored", Warning),
            Self::SopsChecksum | Self::SopsCiphertext => ("sops-encrypted", Error),
            Self::MatchesNothing { .. } => ("matches-nothing", Warning),
            Self::HeaderFitsSeveral { .. }
            | Self::HeaderFitsHook { .. }
            | Self::HeaderFitsApiVersions { .. }
            | Self::HeaderFitsCopies { .. } => ("header-fits-several", Error),
            Self::DocumentReachesOthers { .. } => ("document-reaches-others", Error),
            Self::SourceIsNotOne { .. } => ("source-is-not-one", Error),
            Self::DuplicateIdentity { .. } => ("duplicate-identity", Error),
            Self::NoLongerAResource { .. } => ("no-longer-a-resource", Error),
        }
    }
}
