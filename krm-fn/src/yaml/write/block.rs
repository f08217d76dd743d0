//! Writes an edited block collection in its place.

use std::ops::Range;

use super::in_place::Context;
use super::{Writer, entries};
use crate::yaml::source::Parsed;
use crate::yaml::view::NodeRef;
use crate::yaml::{layout, lines};

impl<'a> Writer<'a, '_> {
    /// Writes `range`, which holds `old` and belongs to an entry at `outer_column`, with the entries of `new`.
    pub(super) fn block_collection(
        &mut self,
        range: Range<usize>,
        old: Parsed<'a>,
        new: NodeRef<'a>,
        outer_column: usize,
    ) {
        let text = self.output.source();
        let column = lines::column(text, old.start());
        let slots = layout::block_slots(old);
        let (Some(first), Some(last)) = (slots.first(), slots.last()) else { return };
        self.output.copy_lines(range.start..first.range.start, outer_column);

        let entries = entries::as_text(new, &self.anchors);
        let entries = entries.map(|entry| (entry, entry.position_in(&slots, |slot| slot.value)));
        // Blank lines and free comments stay where they are, however the entries between them move.
        let mut occupied: Vec<_> = Vec::with_capacity(slots.len());
        occupied.extend(entries.clone().filter_map(|(_, position)| position));
        occupied.sort_unstable();
        let mut occupied = occupied.into_iter();
        let mut gaps = slots.windows(2).map(|pair| pair[0].range.end..pair[1].range.start).enumerate().peekable();

        for (entry, position) in entries {
            let Some(slot) = position.map(|position| &slots[position]) else {
                self.print_block_entry(entry, column);
                continue;
            };
            let slot_index = occupied.next().unwrap_or_default();
            while let Some((_, gap)) = gaps.next_if(|&(after, _)| after < slot_index) {
                self.output.copy_gap(gap, column);
            }
            if entry.is_expanded {
                self.print_comments(&text[layout::comments_before(slot.value)], column);
                self.print_comments(layout::line_comment(slot.value).unwrap_or_default(), column);
                continue;
            }
            let mut start = slot.range.start;
            if start > lines::line_start(text, start) {
                self.output.indent_to(column);
            } else if !self.output.at_line_start() {
                start = lines::skip_blanks(text, start);
            }
            self.in_place(start..slot.range.end, slot.value, entry.value, Context::Block { column });
            self.output.end_line();
        }
        gaps.for_each(|(_, gap)| self.output.copy_gap(gap, column));
        self.output.copy_lines(last.range.end..range.end, column);
    }
}
