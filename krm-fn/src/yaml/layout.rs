//! Which text belongs to which entry of a collection. This is the one place that assigns comments.
//!
//! An entry of a block collection owns the comment lines directly above it at its own indentation, the rest of its last
//! line, and the comment lines after it that are indented deeper. Other comments and blank lines belong to no entry.

use std::ops::Range;

use super::lines::{self, Line};
use super::source::Parsed;
use super::tree::{Flags, Form};

/// The values of a map or the items of a list, as they are written.
fn values<'a>(collection: Parsed<'a>) -> impl Iterator<Item = Parsed<'a>> {
    let is_map = collection.form().is_map();
    collection.children().filter(move |child| !is_map || child.is(Flags::MAP_VALUE))
}

/// One entry of a block collection, with its comments.
pub(super) struct BlockSlot<'a> {
    pub value: Parsed<'a>,
    /// Whole lines, except that the first entry may start after its parent's dash.
    pub range: Range<usize>,
}

pub(super) fn block_slots(collection: Parsed<'_>) -> Vec<BlockSlot<'_>> {
    let text = collection.source_text();
    let column = lines::column(text, collection.start());
    let mut slots = Vec::with_capacity(super::NodeRef::from(collection).len());
    slots.extend(
        values(collection).map(|value| BlockSlot {
            value,
            range: comments_before(value).start..entry_end(text, value.end(), column),
        }),
    );
    slots
}

/// Where the key or the dash of a value in a block collection stands.
pub(super) fn entry_start(value: Parsed<'_>) -> usize {
    if let Some(key) = value.map_key() {
        return key.outer_start();
    }
    // Only white space and comments stand between a dash and its item, and only indicators before a dash.
    let text = value.source_text();
    let mut end = value.outer_start();
    loop {
        let start = lines::line_start(text, end);
        let code = text[start..end].split('#').next().unwrap_or_default().trim_end();
        match lines::previous_line_end(text, start) {
            Some(previous) if code.is_empty() => end = previous,
            _ => return start + code.len().saturating_sub(1),
        }
    }
}

/// The end of the colon or dash before a value. A key in `{a, b}` or after `?` may have no colon.
pub(super) fn indicator_end(value: Parsed<'_>) -> Option<usize> {
    match value.map_key() {
        Some(key) => lines::colon_end(value.source_text(), key.end()).filter(|&end| end <= value.end()),
        None => Some(entry_start(value) + 1),
    }
}

/// The comment lines that a value in a block collection owns above its key or dash.
pub(super) fn comments_before(value: Parsed<'_>) -> Range<usize> {
    let text = value.source_text();
    let entry = entry_start(value);
    let line = lines::line_start(text, entry);
    if lines::skip_blanks(text, line) < entry {
        return entry..entry;
    }
    let first = value.map_key().unwrap_or(value);
    let parent =
        first.index.checked_sub(1).map(|index| first.at(index)).filter(|before| before.form().is_block_collection());
    // Comments above a document's first key belong to the document.
    if parent.is_some_and(|parent| parent.form() == Form::BlockMap && !parent.is(Flags::IN_BLOCK)) {
        return line..line;
    }
    let column = entry - line;
    comments_above(first, line, |indent| indent == column || parent.is_some() && indent > column)..line
}

/// The start of the comment lines directly above `line` whose indentation `owns` accepts.
pub(super) fn comments_above(node: Parsed<'_>, line: usize, owns: impl Fn(usize) -> bool) -> usize {
    let text = node.source_text();
    // A line of a multi-line string may look like a comment.
    let earlier =
        (0..node.index).rev().map(|index| node.at(index)).find(|earlier| !earlier.form().is_block_collection());
    let floor = earlier.map_or(0, Parsed::end);
    let mut start = line;
    while let Some(previous) = lines::previous_line_end(text, start).map(|end| lines::line_start(text, end)) {
        match Line::at(text, previous) {
            Line::Comment { indent } if previous >= floor && owns(indent) => start = previous,
            _ => break,
        }
    }
    start
}

/// The comment lines after a value in a block collection that belong to it rather than to one of its entries.
pub(super) fn comments_after(value: Parsed<'_>) -> Range<usize> {
    let text = value.source_text();
    let end_for = |start| entry_end(text, value.end(), lines::column(text, start));
    let start =
        if value.form().is_block_collection() { end_for(value.start()) } else { lines::next_line(text, value.end()) };
    if Line::at(text, start) == Line::Content { start..start } else { start..end_for(entry_start(value)).max(start) }
}

/// The end of the lines of an entry at `column` whose value ends at `value_end`.
fn entry_end(text: &str, value_end: usize, column: usize) -> usize {
    let mut end = lines::next_line(text, value_end);
    let mut line = end;
    while line < text.len() {
        let kind = Line::at(text, line);
        if kind == Line::Content || matches!(kind, Line::Comment { indent } if indent <= column) {
            break;
        }
        line = lines::next_line(text, line);
        end = if kind == Line::Blank { end } else { line };
    }
    end
}

/// The comment on the line of a value in a block collection, with the blanks before it.
pub(super) fn line_comment(value: Parsed<'_>) -> Option<&str> {
    let text = value.source_text();
    let comment_at = |at: usize| {
        (lines::byte(text, lines::skip_blanks(text, at)) == Some(b'#')).then(|| &text[at..lines::line_end(text, at)])
    };
    let after_indicator = || {
        let mut at = indicator_end(value)?;
        while matches!(lines::byte(text, lines::skip_blanks(text, at)), Some(b'&' | b'!')) {
            at = lines::skip_word(text, lines::skip_blanks(text, at));
        }
        comment_at(at)
    };
    match value.form() {
        _ if !value.is(Flags::IN_BLOCK) => None,
        Form::BlockMap | Form::BlockList => after_indicator(),
        Form::Literal | Form::Folded => comment_at(lines::skip_word(text, value.start())).or_else(after_indicator),
        _ => comment_at(value.end()).or_else(after_indicator),
    }
}

/// One entry of a flow collection. Its text is `lead`, `body`, `before_comma`, a comma, `trail`.
pub(super) struct FlowSlot<'a> {
    pub value: Parsed<'a>,
    pub lead: &'a str,
    pub body: Range<usize>,
    pub before_comma: &'a str,
    /// The rest of the line, if the entry is the last on it.
    pub trail: &'a str,
}

pub(super) struct FlowLayout<'a> {
    /// The bracket and the rest of its line, if no entry is on it.
    pub opening: &'a str,
    pub slots: Vec<FlowSlot<'a>>,
    pub ends_in_comma: bool,
    /// The white space and comments before the closing bracket, and the bracket.
    pub closing: &'a str,
}

/// A pair with no braces gets them, since it may gain entries.
pub(super) fn flow_layout(collection: Parsed<'_>) -> FlowLayout<'_> {
    let text = collection.source_text();
    if collection.form() == Form::FlowPair {
        let slot = |value| FlowSlot { value, lead: "", body: collection.range(), before_comma: "", trail: "" };
        return FlowLayout {
            opening: "{",
            slots: values(collection).map(slot).collect(),
            ends_in_comma: false,
            closing: "}",
        };
    }
    let rest_of_line = |at: usize| match lines::byte(text, lines::skip_blanks(text, at)) {
        Some(b'#' | b'\n' | b'\r') => lines::line_end(text, at),
        _ => at,
    };
    let mut at = rest_of_line(collection.start() + 1);
    let opening = &text[collection.start()..at];
    let mut ends_in_comma = false;
    let slot = |value| {
        let body = lines::skip_trivia(text, at)..Parsed::end(value);
        let lead = &text[at..body.start];
        let next = lines::skip_trivia(text, body.end);
        ends_in_comma = lines::byte(text, next) == Some(b',');
        let (before_comma, after) = if ends_in_comma { (&text[body.end..next], next + 1) } else { ("", body.end) };
        at = rest_of_line(after);
        FlowSlot { value, lead, body, before_comma, trail: &text[after..at] }
    };
    let slots = values(collection).map(slot).collect();
    FlowLayout { opening, slots, ends_in_comma, closing: &text[at..collection.end()] }
}

/// Whether a flow collection is written as JSON, judged by its first key or, in a whole document, its first value.
pub(super) fn is_json(collection: Parsed<'_>) -> bool {
    let is_document = !collection.is(Flags::IN_BLOCK);
    let first = collection.subtree().find(|node| !node.form().is_collection());
    match collection.form() {
        Form::FlowMap | Form::FlowList if is_document => first.is_none_or(|first| {
            first.form() == Form::DoubleQuoted || super::NodeRef::from(first).kind() != super::Kind::String
        }),
        Form::FlowMap => first.is_some_and(|key| key.form() == Form::DoubleQuoted),
        _ => false,
    }
}
