//! How much of a value is hidden, judging by the keys and the maps on the way to it.

use krm_fn::yaml::NodeRef;

use crate::field_path::unescape;
use crate::redact::secret::{self, DATA_FIELDS, LAST_APPLIED, OPEN_FIELDS, STRING_DATA};

/// From the least hidden to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cover {
    #[default]
    Open,
    /// A part of a Secret that is not its data.
    InSecret,
    /// A Secret itself.
    Secret,
    /// The keys of a map may be shown, and nothing else.
    Values,
    All,
}

impl Cover {
    /// The cover of the value under an escaped key.
    pub fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::Values | Self::All, _) => Self::All,
            (Self::Secret | Self::InSecret, _) if unescape(key) == LAST_APPLIED => Self::All,
            (_, STRING_DATA) => Self::Values,
            (Self::Secret, _) if DATA_FIELDS.contains(&key) => Self::Values,
            (Self::Secret | Self::InSecret, _) => Self::InSecret,
            (Self::Open, _) => Self::Open,
        }
    }

    /// The cover of a value that can be looked at.
    pub fn on(self, node: NodeRef<'_>) -> Self {
        // A mere reference to a Secret has neither field.
        let is_secret = secret::is_kind_of(node) && node.get("metadata").or(node.get("data")).is_some();
        if is_secret { self.max(Self::Secret) } else { self }
    }

    /// The cover of a field of a map, which may be a patch for a Secret, as in Flux's `Kustomization`.
    pub fn of_field(self, map: NodeRef<'_>, key: &str) -> Self {
        match self {
            _ if secret::is_written_by(map, key) => Self::All,
            Self::Secret if !OPEN_FIELDS.contains(&key) && secret::is_kind_of(map) => Self::Values,
            _ => self.under(key),
        }
    }
}
