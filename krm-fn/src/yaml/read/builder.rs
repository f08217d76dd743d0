//! Parser events to spans, with the limits on nesting and aliases.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarKind, ScalarStyle, Span, StructureStyle};

use super::aliases::{Aliases, AnchoredNode, Size};
use super::cause::Failure;
use super::{block_scalar, dialect};
use crate::yaml::error::SyntaxErrorKind;
use crate::yaml::tree::{Decoded, DocumentSpan, Flags, Form, MAX_SCANNED, Opening, Properties, Tree};
use crate::yaml::{MAX_DEPTH, lines};

/// The part of a text to parse.
#[derive(Clone)]
pub(super) struct Piece {
    pub range: Range<usize>,
    /// How many collections enclose it.
    pub depth: usize,
}

impl Piece {
    pub fn whole(text: &str) -> Self {
        Self { range: 0..text.len(), depth: 0 }
    }
}

pub(super) fn tree(text: &str, piece: Piece) -> Result<Tree, Failure> {
    tree_from_copy(text, text, piece)
}

/// The tree of `text`, with the events of `copy`, which [`dialect::rewritten`] made from it.
pub(super) fn tree_from_copy(text: &str, copy: &str, piece: Piece) -> Result<Tree, Failure> {
    let options = granit_parser::options! { emit_anchor_events: true };
    let mut builder = Builder::new(text, copy, piece.clone());
    for event in Parser::new_from_str_with_options(&copy[piece.range.clone()], options) {
        let (event, span) = event.map_err(|error| Failure::of_parser(&error, piece.range.start))?;
        builder.take(event, &span).map_err(|kind| Failure { kind, at: builder.range(&span).start })?;
    }
    // Tables are built last, so that a text past a limit is refused before that work.
    builder.tables_to_add.into_iter().for_each(|collection| builder.tree.add_table(text, collection));
    builder.tree.nodes.shrink_to_fit();
    builder.tree.documents.shrink_to_fit();
    Ok(builder.tree)
}

/// A collection that is still being parsed.
struct OpenCollection {
    index: usize,
    form: Form,
    column: usize,
    children: usize,
    height: usize,
    anchor: usize,
    expansion_before: Size,
    /// One bit for each key so far, to spot a repeated key without comparing.
    key_bits: u128,
    needs_key_table: bool,
}

struct Builder<'a> {
    text: &'a str,
    /// What the parser reads.
    copy: &'a str,
    piece: Piece,
    tree: Tree,
    open: Vec<OpenCollection>,
    aliases: Aliases,
    tables_to_add: Vec<usize>,
    /// The end of the last token. The parser's own positions for omitted values and dashes are not exact.
    cursor: usize,
    after_end_marker: Option<usize>,
}

type Outcome = Result<(), SyntaxErrorKind>;

impl<'a> Builder<'a> {
    fn new(text: &'a str, copy: &'a str, piece: Piece) -> Self {
        let tree = Tree::with_capacity(piece.range.len() / 6);
        let cursor = piece.range.start;
        let aliases = Aliases::new(piece.range.len(), text.len());
        Self { text, copy, piece, tree, open: vec![], aliases, tables_to_add: vec![], cursor, after_end_marker: None }
    }

    #[inline]
    fn range(&self, span: &Span) -> Range<usize> {
        let range = span.byte_range().unwrap_or_default();
        self.piece.range.start + range.start..self.piece.range.start + range.end
    }

    #[inline]
    fn take(&mut self, event: Event<'_>, span: &Span) -> Outcome {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => return self.scalar(value, style, anchor_id, span),
            Event::MappingStart { style, anchor_id, .. } => {
                let form = match style {
                    StructureStyle::Block => Form::BlockMap,
                    _ if self.text[self.range(span)].starts_with('{') => Form::FlowMap,
                    _ => Form::FlowPair,
                };
                return self.open(form, anchor_id, span);
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                let form = if style == StructureStyle::Block { Form::BlockList } else { Form::FlowList };
                return self.open(form, anchor_id, span);
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => return self.close(span),
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, span),
            Event::Anchor { .. } => self.anchor(span),
            Event::DocumentStart { explicit, .. } => self.document(explicit, span),
            Event::DocumentEnd { explicit, .. } => {
                self.after_end_marker = explicit.then(|| lines::after_end_markers(self.text, self.range(span).end));
            }
            _ => {}
        }
        Ok(())
    }

    fn document(&mut self, explicit: bool, span: &Span) {
        let range = self.range(span);
        let prefix = match self.tree.documents.is_empty() {
            true => Some(self.first_prefix(explicit)),
            false => self.after_end_marker,
        };
        let has_directive =
            prefix.is_some_and(|at| lines::byte(self.text, lines::skip_trivia(self.text, at)) == Some(b'%'));
        let (opening, start) = match (explicit, has_directive) {
            (true, true) => (Opening::Directive, prefix),
            (true, false) => (Opening::Marker, self.after_end_marker),
            (false, _) => (Opening::Bare, prefix),
        };
        self.tree.documents.push(DocumentSpan {
            root: self.tree.nodes.len(),
            start: start.unwrap_or(range.start),
            opening,
        });
        self.cursor = if explicit { range.end } else { range.start };
    }

    /// Where the first document's directives and comments may start: past a byte-order mark and stray end markers.
    fn first_prefix(&self, explicit: bool) -> usize {
        let text = &self.text[self.piece.range.start..];
        let start = self.piece.range.start + if text.starts_with(lines::BOM) { lines::BOM.len() } else { 0 };
        let first = lines::skip_trivia(self.text, start);
        if explicit && self.text[first..].starts_with("...") {
            lines::after_end_markers(self.text, first + 3)
        } else {
            start
        }
    }

    /// Adds a node under the open collection, and moves the cursor past the dash or colon before it.
    #[inline(always)]
    fn push(&mut self, form: Form, range: Range<usize>, span: &Span) -> Result<usize, SyntaxErrorKind> {
        let index = self.tree.nodes.len();
        let mut flags = Flags::empty();
        let mut question_mark = None;
        if let Some(parent) = self.open.last_mut() {
            parent.children += 1;
            flags.set(Flags::IN_BLOCK, parent.form.is_block_collection());
            if parent.form == Form::BlockList {
                self.cursor = self.text.len().min(lines::skip_trivia(self.text, self.cursor) + 1);
            } else if parent.form.is_map() && parent.children % 2 == 0 {
                flags |= Flags::MAP_VALUE;
                if matches!(form, Form::Omitted | Form::BlockList) {
                    // After `? key`, a colon with no blank behind it starts the next key.
                    let is_indicator = |end| parent.form != Form::BlockMap || lines::skip_word(self.text, end) == end;
                    self.cursor = lines::colon_end(self.text, self.cursor)
                        .filter(|&end| end <= range.end + 1 && is_indicator(end))
                        .unwrap_or(self.cursor);
                }
            } else if parent.form.is_map() {
                if form.is_collection() || form == Form::Omitted {
                    return Err(SyntaxErrorKind::KeyNotScalar);
                }
                if parent.form == Form::BlockMap && (span.start.col() != parent.column || form.is_block_scalar()) {
                    let first = lines::skip_trivia(self.text, self.cursor);
                    question_mark = (lines::byte(self.text, first) == Some(b'?')).then_some(first);
                }
            }
        }
        let tag = span.tag_span().map(|tag| self.range(&tag));
        let range = match form {
            Form::Omitted => {
                let at = tag.as_ref().map_or(self.cursor, |tag| tag.end);
                at..at
            }
            Form::BlockList if flags.contains(Flags::MAP_VALUE) => {
                let dash = self.skip_properties(self.cursor);
                dash..dash
            }
            _ => range,
        };
        if tag.is_some() || question_mark.is_some() {
            flags |= Flags::PROPERTIES;
            self.tree.properties.insert(index, Properties { anchor: None, tag, question_mark });
        }
        self.cursor = if form.is_block_collection() { range.start } else { range.end };
        self.tree.push(range, form, flags);
        Ok(index)
    }

    fn skip_properties(&self, mut at: usize) -> usize {
        loop {
            at = lines::skip_trivia(self.text, at);
            if !matches!(lines::byte(self.text, at), Some(b'&' | b'!')) {
                return at;
            }
            at = lines::skip_word(self.text, at);
        }
    }

    #[inline(always)]
    fn scalar(&mut self, value: Cow<'_, str>, style: ScalarStyle, anchor: usize, span: &Span) -> Outcome {
        let mut range = self.range(span);
        let form = match style.kind() {
            ScalarKind::Plain if range.is_empty() || style.is_omitted() => Form::Omitted,
            ScalarKind::SingleQuoted => Form::SingleQuoted,
            ScalarKind::DoubleQuoted => Form::DoubleQuoted,
            ScalarKind::Literal => Form::Literal,
            ScalarKind::Folded => Form::Folded,
            _ => Form::Plain,
        };
        let mut indent = 0;
        if let Some(header) = style.block_syntax().and_then(|syntax| syntax.header_byte_range(span)) {
            let header = self.piece.range.start + header.start..self.piece.range.start + header.end;
            (range, indent) = block_scalar::extent(self.text, header, range.end, span.start.col(), &value);
        }
        if form == Form::DoubleQuoted && !std::ptr::eq(self.text, self.copy) {
            range.end = dialect::double_quoted_end(self.text, range.start).unwrap_or(range.end);
        }
        let is_slice = match form {
            Form::Omitted => true,
            Form::Plain => {
                matches!(value, Cow::Borrowed(_)) && value.len() == range.len() || *value == self.copy[range.clone()]
            }
            Form::SingleQuoted | Form::DoubleQuoted => self.text.get(range.start + 1..range.end - 1) == Some(&value),
            _ => false,
        };
        let size = Size { nodes: 1, bytes: range.len() };
        let index = self.push(form, range, span)?;
        if !is_slice {
            self.tree.nodes[index].flags |= Flags::DECODED;
            self.tree.set_link(index, self.tree.decoded.len());
            self.tree.decoded.push(Decoded { value: Box::from(&*value), indent });
        }
        self.complete(anchor, AnchoredNode { index, height: 0, size });
        Ok(())
    }

    fn alias(&mut self, anchor: usize, span: &Span) -> Outcome {
        let target = self.aliases.follow(anchor)?;
        let is_key = self.open.last().is_some_and(|parent| parent.form.is_map() && parent.children % 2 == 0);
        if is_key && self.tree.nodes[target.index].form.is_collection() {
            return Err(SyntaxErrorKind::KeyNotScalar);
        }
        self.check_depth(target.height)?;
        self.aliases.check()?;
        let index = self.push(Form::Alias, self.range(span), span)?;
        self.tree.set_link(index, index - target.index);
        self.flag_anchor_or_alias();
        self.complete(0, AnchoredNode { index, ..target });
        Ok(())
    }

    /// The parser reports an anchor after the node that it stands before.
    fn anchor(&mut self, span: &Span) {
        let range = self.range(span);
        let index = self.tree.nodes.len().saturating_sub(1);
        let Some(packed) = self.tree.nodes.last_mut() else { return };
        packed.flags |= Flags::PROPERTIES;
        if packed.form == Form::Omitted {
            self.cursor = self.cursor.max(range.end);
            packed.start = self.cursor as u32;
        }
        self.tree.properties.entry(index).or_default().anchor = Some(range.start + 1..range.end);
        self.flag_anchor_or_alias();
    }

    fn flag_anchor_or_alias(&mut self) {
        let last = self.tree.nodes.len() - 1;
        for index in self.open.iter().map(|open| open.index).chain([last]) {
            self.tree.nodes[index].flags |= Flags::HAS_ANCHOR_OR_ALIAS;
        }
    }

    fn check_depth(&self, more: usize) -> Outcome {
        if self.piece.depth + self.open.len() + more > MAX_DEPTH { Err(SyntaxErrorKind::TooDeep) } else { Ok(()) }
    }

    fn open(&mut self, form: Form, anchor: usize, span: &Span) -> Outcome {
        self.check_depth(1)?;
        let index = self.push(form, self.range(span), span)?;
        // The parser accepts some tabs before a first entry.
        if form.is_block_collection() && lines::has_tab_before(self.text, self.cursor) {
            return Err(SyntaxErrorKind::Tab);
        }
        self.open.push(OpenCollection {
            index,
            form,
            column: span.start.col(),
            children: 0,
            height: 1,
            anchor,
            expansion_before: self.aliases.expansion(),
            key_bits: 0,
            needs_key_table: false,
        });
        Ok(())
    }

    fn close(&mut self, span: &Span) -> Outcome {
        let Some(open) = self.open.pop() else { return Ok(()) };
        if matches!(open.form, Form::FlowMap | Form::FlowList) {
            self.cursor = self.range(span).start + 1;
        }
        let held = self.tree.nodes.len() - open.index - 1;
        self.tree.set_end(open.index, self.cursor);
        self.tree.set_link(open.index, held);
        let written = Size { nodes: held + 1, bytes: self.tree.range(open.index).len() };
        let size = self.aliases.expanded(written, open.expansion_before);
        self.complete(open.anchor, AnchoredNode { index: open.index, height: open.height, size });
        if open.needs_key_table || open.form.is_list() && open.children > MAX_SCANNED {
            self.tables_to_add.push(open.index);
            self.aliases.check()?;
        }
        Ok(())
    }

    /// Registers a finished node with its anchor and its parent.
    #[inline(always)]
    fn complete(&mut self, anchor: usize, node: AnchoredNode) {
        if anchor != 0 {
            self.aliases.define(anchor, node);
        }
        let Some(parent) = self.open.last_mut() else { return };
        parent.height = parent.height.max(node.height + 1);
        if !parent.form.is_map() {
            return;
        }
        let (tree, text) = (&mut self.tree, self.text);
        if parent.children % 2 == 0 {
            let is_merge = tree.nodes[node.index - 1].form == Form::Plain && tree.has_value(text, node.index - 1, "<<");
            if is_merge && tree.merged_maps(node.index).is_some() {
                tree.nodes[node.index - 1].flags |= Flags::MERGE_KEY;
                parent.needs_key_table = true;
                self.aliases.count_merged(tree.after(node.index) - node.index - 1);
            }
        } else if !parent.needs_key_table {
            let name = tree.value(text, node.index);
            let bit = key_bit(name);
            let mut earlier =
                std::iter::successors(Some(parent.index + 1), |&key| (key < node.index).then(|| tree.after(key + 1)));
            let repeats =
                parent.key_bits & bit != 0 && earlier.any(|key| key < node.index && tree.has_value(text, key, name));
            parent.key_bits |= bit;
            parent.needs_key_table = repeats || parent.children > 2 * MAX_SCANNED;
        }
    }
}

fn key_bit(name: &str) -> u128 {
    let edge = |byte: Option<u8>| usize::from(byte.unwrap_or(0));
    1 << ((name.len() * 31 + edge(name.bytes().next()) * 7 + edge(name.bytes().next_back())) % 128)
}
