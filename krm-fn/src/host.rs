//! Detects which orchestrator called the function, from its annotations.

use crate::annotations::{KUSTOMIZE_ID, LIST_INDENT, PACKAGE_PATH};
use crate::yaml::NodeRef;

/// The program that sent the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Host {
    /// kustomize. Items and config have been through JSON, so comments and the spelling of numbers are gone.
    Kustomize,
    /// `kpt fn render`, which rewrites files in place: a second run must change nothing.
    KptRender,
    /// `kpt fn eval` or `kpt fn source`.
    Kpt,
    /// Anything else, such as Helm or a pipe.
    #[default]
    Other,
}

impl Host {
    /// Whether this is any of kpt's commands.
    pub fn is_kpt(self) -> bool {
        matches!(self, Self::KptRender | Self::Kpt)
    }

    /// Updates the host from one more resource. The first sign of kustomize or `kpt fn render` is final.
    pub(crate) fn after_seeing(self, resource: NodeRef<'_>) -> Self {
        let is_undecided = matches!(self, Self::Kpt | Self::Other);
        let annotations = is_undecided.then(|| resource.get_path(&["metadata", "annotations"])).flatten();
        let markers = [(KUSTOMIZE_ID, Self::Kustomize), (PACKAGE_PATH, Self::KptRender), (LIST_INDENT, Self::Kpt)];
        let found =
            annotations.and_then(|annotations| markers.into_iter().find(|(key, _)| annotations.get(key).is_some()));
        found.map_or(self, |(_, host)| host)
    }
}
