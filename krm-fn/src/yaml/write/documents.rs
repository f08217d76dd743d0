//! Writes the documents of a stream, and the markers between them.

use std::sync::Arc;

use super::Writer;
use super::anchors::Anchors;
use super::in_place::Context;
use crate::yaml::node::{Item, Node};
use crate::yaml::source::{Parsed, Source};
use crate::yaml::tree::Opening;
use crate::yaml::{layout, lines};

impl<'a> Writer<'a, '_> {
    pub(super) fn documents(&mut self, source: &'a Arc<Source>, documents: &'a [Item]) {
        let spans = &source.tree.documents;
        let header_end = header_end(source);
        self.output.copy(0..header_end);
        let text_end = text_end(source).max(header_end);
        let mut previous = None;
        for (index, document) in documents.iter().enumerate() {
            let old = document.slot.as_ref().and_then(Node::as_parsed).filter(|old| Arc::ptr_eq(old.source, source));
            let position = old.and_then(|old| spans.binary_search_by_key(&old.index, |span| span.root).ok());
            let follows_its_predecessor = position.is_some() && previous.map(|previous| previous + 1) == position;
            if index > 0 && !follows_its_predecessor {
                self.output.end_line();
                // Like a directive, a byte-order mark may stand only before a document, and so not after `---`.
                let has_bom = old.zip(position).is_some_and(|(old, position)| {
                    source
                        .text
                        .get(spans[position].start.max(header_end)..old.outer_start())
                        .is_some_and(|prefix| prefix.contains(lines::BOM))
                });
                match position.map_or(Opening::Bare, |position| spans[position].opening) {
                    Opening::Bare if !has_bom => self.marker_line("---"),
                    Opening::Bare | Opening::Directive => self.marker_line("..."),
                    Opening::Marker => {}
                }
            }
            self.anchors = Anchors::default();
            match old.zip(position) {
                Some((old, position)) => {
                    let end = spans.get(position + 1).map_or(text_end, |next| next.start);
                    let mut start = spans[position].start.max(header_end);
                    // kubectl accepts a byte-order mark after `---`, unless that is the file's first line.
                    let second_line = lines::next_line(&source.text, start);
                    let is_moved_to_top = index == 0 && position > 0 && spans[position].opening == Opening::Marker;
                    if is_moved_to_top && source.text[second_line..].starts_with(lines::BOM) {
                        start = end.min(second_line + lines::BOM.len());
                    }
                    self.in_place(start..end, old, document.value.view(), Context::Document);
                }
                None => {
                    self.output.end_line();
                    self.ancestors.extend(spans.first().map(|first| Parsed { source, index: first.root }));
                    self.print_document(document.value.view());
                    self.ancestors.clear();
                }
            }
            previous = position;
        }
        // After a different document, the blanks could become part of a block scalar.
        if text_end < source.text.len() && previous.is_none_or(|last| last + 1 == spans.len()) {
            self.output.end_line();
            self.output.copy_lines(text_end..source.text.len(), 0);
        }
    }

    fn marker_line(&mut self, marker: &str) {
        self.output.push(marker);
        self.output.push_newline();
    }
}

/// The end of what belongs to the file and not to its first document: comments that a blank line or `---` sets apart.
fn header_end(source: &Arc<Source>) -> usize {
    let Some(first) = source.tree.documents.first() else { return source.text.len() };
    if first.opening != Opening::Bare {
        return first.start;
    }
    let root = Parsed { source, index: first.root };
    layout::comments_above(root, lines::line_start(&source.text, root.outer_start()), |_| true)
}

/// The end of the last document. Blanks after the last line end stay last, since a line end would make them a line.
fn text_end(source: &Source) -> usize {
    let before_blanks = source.text.trim_end_matches([' ', '\t']);
    let last_value_end = source.tree.nodes.len().checked_sub(1).map_or(0, |last| source.tree.range(last).end);
    let is_apart = lines::ends_in_break(before_blanks) && last_value_end <= before_blanks.len();
    if is_apart { before_blanks.len() } else { source.text.len() }
}
