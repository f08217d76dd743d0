//! Which orchestrator called, as far as its annotations tell.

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

    /// The host, given one more resource. The first that shows kustomize or a render settles it.
    pub(crate) fn after_seeing(self, resource: NodeRef<'_>) -> Self {
        let is_open = matches!(self, Self::Kpt | Self::Other);
        let annotations = is_open.then(|| resource.get_path(&["metadata", "annotations"])).flatten();
        let signs = [(KUSTOMIZE_ID, Self::Kustomize), (PACKAGE_PATH, Self::KptRender), (LIST_INDENT, Self::Kpt)];
        let shown =
            annotations.and_then(|annotations| signs.into_iter().find(|(key, _)| annotations.get(key).is_some()));
        shown.map_or(self, |(_, host)| host)
    }
}
