//! Writes a value in place of a parsed one, and copies as much of the old text as is still valid.

use std::ops::Range;

use super::Writer;
use super::print_block::{Indicator, Position};
use super::print_flow::{FlowStyle, MAX_SIMPLE_KEY, flow_key_spelling};
use crate::yaml::source::Parsed;
use crate::yaml::tree::{Flags, Form};
use crate::yaml::view::NodeRef;
use crate::yaml::{layout, lines};

/// What surrounds a value.
#[derive(Clone, Copy)]
pub(super) enum Context<'a> {
    Document,
    Block { column: usize },
    Flow(FlowStyle<'a>),
}

impl Context<'_> {
    fn column(self) -> usize {
        match self {
            Self::Block { column } => column,
            _ => 0,
        }
    }
}

impl<'a> Writer<'a, '_> {
    /// Writes `range`, the text of an entry or a document, with `new` for its value `old`.
    pub(super) fn in_place(
        &mut self,
        mut range: Range<usize>,
        old: Parsed<'a>,
        new: NodeRef<'a>,
        context: Context<'a>,
    ) {
        if let Some(key) = old.map_key() {
            self.anchors.kept(key);
            let may_become_merge = key.spelling() == "<<" && !key.is(Flags::MERGE_KEY) && new.parsed() != Some(old);
            if may_become_merge || !self.anchors.allows_copying(key) {
                self.output.copy_lines(range.start..key.start(), context.column());
                self.output.push(&flow_key_spelling(key.into(), FlowStyle::YAML_LINE));
                range.start = key.end();
            }
        }
        let keeps_entries = old.has_children() && !new.is_empty();
        let is_from_old = new.origin() == Some(old);
        // If the entries are copied one by one, edits that cancel out give the old text anyway.
        let is_undone = is_from_old && (!keeps_entries || old.form() == Form::FlowPair) && new == NodeRef::from(old);
        let is_untouched = new.parsed() == Some(old) || is_undone;
        if is_untouched && self.anchors.allows_copying(old) {
            self.output.copy_lines(range.clone(), context.column());
            self.output.after_copying(old, range.end);
            return self.anchors.copied(old);
        }
        if !is_from_old || !keeps_entries || new.is_map() != old.form().is_map() {
            return self.replace(range, old, new, context);
        }
        if is_untouched || (old.anchor().is_some() && new == NodeRef::from(old)) {
            self.anchors.kept(old);
        } else {
            self.anchors.changed(old);
        }
        self.ancestors.push(old);
        if old.form().is_block_collection() {
            self.block_collection(range, old, new, context.column());
        } else {
            self.output.copy_lines(range.start..old.start(), context.column());
            self.flow_collection(old, new, if let Context::Flow(outer) = context { Some(outer) } else { None });
            self.output.copy(old.end()..range.end);
        }
        self.ancestors.pop();
    }

    fn replace(&mut self, range: Range<usize>, old: Parsed<'a>, new: NodeRef<'a>, context: Context<'a>) {
        match context {
            Context::Flow(style) => {
                if old.map_key().is_some() {
                    let gap = self.copy_through_indicator(range.start, old, context);
                    self.output.push(gap.unwrap_or(" "));
                    // After a plain key, only a blank ends the colon.
                    if gap == Some("") && !style.is_json {
                        self.output.push(" ");
                    }
                }
                self.print_flow(new, style);
            }
            Context::Block { column } => {
                let gap = self.copy_through_indicator(range.start, old, context).filter(|gap| !gap.is_empty());
                let position = Position {
                    indicator: if old.map_key().is_some() { Indicator::Colon } else { Indicator::Dash },
                    column,
                    gap: gap.unwrap_or(" "),
                    comment: layout::line_comment(old).or_else(|| new.origin().and_then(layout::line_comment)),
                    content_indent: old.content_indent().filter(|&indent| indent > column + 1),
                };
                self.print_block_value(new, position);
                self.keep_free_comments(old, range.end, column);
            }
            Context::Document => self.replace_document(range, old, new),
        }
    }

    /// Copies up to the colon or dash before `old`, and returns the blanks after it if `old` starts on that line.
    fn copy_through_indicator(&mut self, start: usize, old: Parsed<'a>, context: Context<'a>) -> Option<&'a str> {
        let Some(end) = layout::indicator_end(old) else {
            self.add_colon(start, old, context);
            return None;
        };
        self.output.copy_lines(start..end, context.column());
        let gap = &self.output.source()[end..old.outer_start()];
        (old.form() != Form::Omitted && !lines::has_break(gap)).then_some(gap)
    }

    /// Copies a key that has no value, and gives it a colon.
    fn add_colon(&mut self, start: usize, old: Parsed<'a>, context: Context<'a>) {
        if let Context::Block { column } = context {
            self.output.copy_lines(start..old.end(), column);
            self.output.push_newline();
            self.output.indent_to(column);
        } else {
            let key = &self.output.source()[start..old.end()];
            let is_simple = !lines::has_break(key) && key.len() < MAX_SIMPLE_KEY;
            let is_explicit = key.split_ascii_whitespace().next() == Some("?");
            self.output.push(if is_simple || is_explicit { "" } else { "? " });
            self.output.push(key);
            // The colon would be a part of an alias's name.
            self.output.push(if old.map_key().is_some_and(|key| key.form() == Form::Alias) { " " } else { "" });
        }
        self.output.push(":");
    }

    /// Copies the comments and blank lines, in and after a replaced value, that none of its entries own.
    fn keep_free_comments(&mut self, old: Parsed<'a>, end: usize, column: usize) {
        let text = self.output.source();
        let mut from = layout::indicator_end(old).map_or(end, |indicator| lines::next_line(text, indicator));
        let owned = match old.form().is_block_collection() {
            true => layout::block_slots(old).into_iter().map(|slot| slot.range).collect(),
            false => std::iter::once(lines::line_start(text, old.start())..lines::next_line(text, old.end()))
                .collect::<Vec<_>>(),
        };
        for range in owned.into_iter().chain(std::iter::once(end..end)) {
            while from < range.start {
                let next = lines::next_line(text, from);
                if lines::Line::at(text, from) != lines::Line::Content {
                    self.output.copy_lines(from..next, column);
                }
                from = next;
            }
            from = from.max(range.end);
        }
    }

    fn replace_document(&mut self, range: Range<usize>, old: Parsed<'a>, new: NodeRef<'a>) {
        let text = self.output.source();
        if layout::is_json(old) {
            self.output.copy(range.start..old.outer_start());
            let is_one_line = !lines::has_break(old.spelling());
            self.print_flow(new, if is_one_line { FlowStyle::JSON_LINE } else { FlowStyle::JSON_DOCUMENT });
            return self.output.copy(old.end()..range.end);
        }
        self.output.copy(range.start..text[..old.outer_start()].trim_end_matches([' ', '\t']).len());
        self.output.end_line();
        self.ancestors.push(old);
        self.print_document(new);
        self.ancestors.pop();
        self.output.copy_lines(lines::next_line(text, old.end()).min(range.end)..range.end, 0);
    }
}
