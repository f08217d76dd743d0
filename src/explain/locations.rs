//! Where a patch and its parts are written.

use std::ops::Range;

use krm_fn::yaml::NodeRef;

use super::model::PatchRef;
use crate::config::Patch;
use crate::problem::Origin;
use crate::report::location;

/// A text, by its address, and a byte in it.
pub(super) type Position = (usize, usize);

/// The bytes of a value with its key, so that a `null` that is left blank has some too.
pub(super) fn range_of(node: NodeRef<'_>) -> Option<Range<Position>> {
    let span = node.span()?;
    let start = node.key().and_then(NodeRef::span).unwrap_or(span).range().start;
    let text = span.source().as_ptr().addr();
    Some((text, start)..(text, span.range().end))
}

/// The entry of a patch in its config.
pub(super) fn entry_of(origin: &Origin) -> PatchRef {
    PatchRef {
        number: origin.patch.unwrap_or_default(),
        config: origin.config.clone(),
        location: location(origin, Some(origin.root.view())).into(),
    }
}

/// Finds the lines of one patch, however many documents it has.
pub(super) struct PatchLines<'p> {
    pub entry: PatchRef,
    /// In the order of their ranges.
    documents: Vec<(Range<Position>, &'p Origin)>,
}

impl<'p> PatchLines<'p> {
    pub fn new(patch: &'p Patch) -> Self {
        let origins = patch.documents.iter().map(|document| &*document.origin);
        let mut documents: Vec<_> =
            origins.filter_map(|origin| Some((range_of(origin.root.view())?, origin))).collect();
        documents.sort_by_key(|(range, _)| range.start);
        Self { entry: entry_of(&patch.origin), documents }
    }

    /// The line of a part of the patch.
    pub fn line_of(&self, cause: NodeRef<'_>) -> PatchRef {
        let holder = range_of(cause).and_then(|part| {
            let next = self.documents.partition_point(|(range, _)| range.end < part.end);
            self.documents.get(next).filter(|(range, _)| range.start <= part.start)
        });
        let mut line = self.entry.clone();
        if let Some((_, origin)) = holder {
            line.location = location(origin, Some(cause.key().unwrap_or(cause))).into();
        }
        line
    }
}
