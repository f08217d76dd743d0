//! Where a value stands in its text, for messages.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::source::Parsed;
use super::tree::offset;
use super::{NodeRef, lines};

/// The location of a value in the text that it was read from.
#[derive(Clone, Copy)]
pub struct Span<'a>(Parsed<'a>);

impl<'a> Span<'a> {
    pub(super) fn of(parsed: Parsed<'a>) -> Self {
        Self(parsed)
    }

    /// The whole text that the value was read from.
    pub fn source(self) -> &'a str {
        self.0.source_text()
    }

    /// The value's bytes in [`Span::source`], without its anchor, tag and trailing comment.
    pub fn range(self) -> Range<usize> {
        self.0.range()
    }

    /// The value as it is written there.
    pub fn text(self) -> &'a str {
        self.0.spelling()
    }

    /// The line on which the value starts, counted from 1.
    pub fn line(self) -> usize {
        self.0.source.line_of(self.0.start())
    }

    /// The bytes of that line, without its line end.
    pub fn line_range(self) -> Range<usize> {
        lines::line_start(self.source(), self.0.start())..lines::line_end(self.source(), self.0.start())
    }

    /// Whether `other` is this value, or is written inside it.
    pub fn contains(self, other: Span<'_>) -> bool {
        Arc::ptr_eq(self.0.source, other.0.source) && (self.0.index..self.0.after()).contains(&other.0.index)
    }
}

impl NodeRef<'_> {
    /// Whether `other` was read from the text of this value. That is never so if either has no [`Span`].
    pub fn encloses(self, other: NodeRef<'_>) -> bool {
        self.span().zip(other.span()).is_some_and(|(outer, inner)| outer.contains(inner))
    }

    /// The item of this list that [encloses](Self::encloses) `other`.
    pub fn item_enclosing(self, other: NodeRef<'_>) -> Option<Self> {
        let inner = other.origin()?.index;
        let items_before = self.table().map_or(0, |(list, table)| {
            table.in_order.partition_point(|&distance| offset(list.index, distance) <= inner).saturating_sub(1)
        });
        self.items().skip(items_before).find(|item| item.encloses(other))
    }
}

impl PartialEq for Span<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Span<'_> {}

impl Hash for Span<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(self.0.source), self.0.index).hash(state);
    }
}
