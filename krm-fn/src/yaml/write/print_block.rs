//! Prints a new or moved value in block context.

use std::ops::Range;

use super::Writer;
use super::entries::{self, Entry};
use super::output::OpenScalar;
use super::print_flow::{FlowStyle, MAX_SIMPLE_KEY};
use super::spelling::{block_spelling, key_spelling};
use crate::yaml::node::{Node, Repr};
use crate::yaml::source::Parsed;
use crate::yaml::tree::{Flags, Form};
use crate::yaml::view::{NodeRef, View};
use crate::yaml::{layout, lines, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Indicator {
    Colon,
    Dash,
}

/// The position after a colon or dash that has just been written.
#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    pub indicator: Indicator,
    /// Of the key or dash.
    pub column: usize,
    /// The blanks before a value on the same line.
    pub gap: &'a str,
    pub comment: Option<&'a str>,
    /// Where the content of a block scalar stood before.
    pub content_indent: Option<usize>,
}

impl<'a> Writer<'a, '_> {
    pub(super) fn print_document(&mut self, node: NodeRef<'a>) {
        if node.is_empty() {
            self.print_inline(node);
            return self.output.end_line();
        }
        entries::as_data(node).for_each(|entry| self.print_block_entry(entry, 0));
    }

    pub(super) fn print_block_entry(&mut self, entry: Entry<'a>, column: usize) {
        let commented = entry.commented().filter(|node| node.is(Flags::IN_BLOCK));
        let comments =
            |part: fn(Parsed<'a>) -> Range<usize>| commented.map_or("", |node| &node.source_text()[part(node)]);
        self.print_comments(comments(layout::comments_before), column);
        self.output.indent_to(column);
        let indicator = match entry.key {
            Some(key) => {
                let spelling = key_spelling(key);
                let is_long = spelling.len() >= MAX_SIMPLE_KEY;
                self.output.push(if is_long { "? " } else { "" });
                self.output.push(&spelling);
                if is_long {
                    self.output.end_line();
                    self.output.indent_to(column);
                }
                self.output.push(":");
                Indicator::Colon
            }
            None => {
                self.output.push("-");
                Indicator::Dash
            }
        };
        let comment = commented.and_then(layout::line_comment);
        self.print_block_value(entry.value, Position { indicator, column, gap: " ", comment, content_indent: None });
        self.print_comments(
            comments(layout::comments_after),
            if self.output.is_in_block_scalar() { column } else { column + 2 },
        );
    }

    /// Prints each comment in `text` on a line of its own.
    pub(super) fn print_comments(&mut self, text: &str, column: usize) {
        for comment in text.split(['\n', '\r']).map(str::trim_start).filter(|comment| !comment.is_empty()) {
            self.output.indent_to(column);
            self.output.push(comment);
            self.output.end_line();
        }
    }

    /// Prints a value and ends its last line.
    pub(super) fn print_block_value(&mut self, node: NodeRef<'a>, position: Position<'_>) {
        let is_alias = node.parsed().is_some_and(|alias| self.anchors.allows(alias));
        if !is_alias && is_block_collection(node) {
            return self.print_block_collection(node, position);
        }
        self.output.push(position.gap);
        if !is_alias && wants_block_scalar(node) {
            return self.print_block_scalar(node, position);
        }
        self.print_inline(node);
        self.output.push_comment(position.comment.unwrap_or_default());
        self.output.end_line();
    }

    fn print_block_collection(&mut self, node: NodeRef<'a>, position: Position<'_>) {
        let step = match position.indicator {
            Indicator::Colon if node.is_map() => self.map_step(),
            Indicator::Colon => self.list_step(),
            Indicator::Dash => self.dash_width(),
        };
        let tag = node.tag();
        if position.indicator == Indicator::Dash && position.comment.is_none() && tag.is_none() {
            self.output.push_spaces(step - 1);
        } else {
            if let Some(tag) = tag {
                self.output.push(&format!(" {tag}"));
            }
            self.output.push_comment(position.comment.unwrap_or_default());
            self.output.end_line();
        }
        entries::as_data(node).for_each(|entry| self.print_block_entry(entry, position.column + step));
    }

    fn print_block_scalar(&mut self, node: NodeRef<'a>, position: Position<'_>) {
        let text = node.text();
        let body = text.trim_end_matches('\n');
        let step = position.content_indent.map(|indent| indent - position.column).filter(|&step| step <= 9);
        let step = step.unwrap_or_else(|| if position.indicator == Indicator::Dash { 2 } else { self.map_step() });
        let states_indent = body.starts_with([' ', '\t', '\n']);
        let keeps_blank_lines = text.len() > body.len() + 1;
        let folded = folded_lines(node).filter(|_| !states_indent);

        self.print_tag(node);
        self.output.push(if folded.is_some() { ">" } else { "|" });
        self.output.push(&if states_indent { step.to_string() } else { String::new() });
        self.output.push(if keeps_blank_lines {
            "+"
        } else if text.len() == body.len() {
            "-"
        } else {
            ""
        });
        self.output.push_comment(position.comment.unwrap_or_default());
        self.output.end_line();
        let indent = position.column + step;
        for line in folded.unwrap_or_else(|| body.split('\n').collect()) {
            self.output.push_spaces(if line.is_empty() { 0 } else { indent });
            self.output.push(line);
            self.output.push_newline();
        }
        (body.len() + 1..text.len()).for_each(|_| self.output.push_newline());
        self.output.after_block_scalar(OpenScalar { indent, keeps_blank_lines });
    }

    fn print_inline(&mut self, node: NodeRef<'a>) {
        if node.kind().is_scalar() && !node.parsed().is_some_and(|alias| self.anchors.allows(alias)) {
            self.print_tag(node);
            self.output.push(&block_spelling(node));
        } else {
            self.print_flow(node, FlowStyle::YAML_LINE);
        }
    }
}

/// A collection keeps the flow style that its author chose, unless that is JSON or runs over several lines.
fn is_block_collection(node: NodeRef<'_>) -> bool {
    let keeps_flow = |model: Parsed<'_>| {
        let is_short_flow =
            matches!(model.form(), Form::FlowMap | Form::FlowList) && !lines::has_break(model.spelling());
        let has_quoted_key = |inner: Parsed<'_>| inner.map_key().is_some_and(|key| key.form() == Form::DoubleQuoted);
        is_short_flow && model.has_children() && !model.subtree().any(has_quoted_key) && !has_quoted_key(model)
    };
    !node.is_empty() && !node.origin().map(Parsed::resolved).is_some_and(keeps_flow)
}

fn wants_block_scalar(node: NodeRef<'_>) -> bool {
    let Some(text) = node.as_str() else { return false };
    let keeps_style = matches!(node.0, View::Parsed(_) | View::Edited(Node(Repr::Embedded(_))));
    let wanted = match node.origin().filter(|_| keeps_style).map(|origin| origin.resolved().form()) {
        Some(Form::Literal | Form::Folded) => true,
        Some(Form::DoubleQuoted) => false,
        _ => text.contains('\n'),
    };
    wanted && quote::fits_block(text)
}

/// The lines of a string that was written after `>`, without their indentation, if it can be written so again.
fn folded_lines(node: NodeRef<'_>) -> Option<Vec<&str>> {
    let origin = node.origin().map(Parsed::resolved).filter(|origin| origin.form() == Form::Folded)?;
    if node.parsed().is_none() {
        let body = node.text().trim_end_matches('\n');
        return (!body.contains('\n')).then(|| vec![body]);
    }
    let indent = origin.content_indent()?;
    let written = origin.spelling().trim_end_matches(['\n', '\r']);
    let next = |&start: &usize| Some(lines::next_line(written, start)).filter(|&next| next < written.len());
    let content = |start| written[start..lines::line_end(written, start)].get(indent..).unwrap_or_default();
    let lines: Vec<_> = std::iter::successors(next(&0), next).map(content).collect();
    lines.last().is_some_and(|last| !last.is_empty()).then_some(lines)
}
