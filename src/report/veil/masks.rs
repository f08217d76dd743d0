//! What to cover on a line of a patch or config that may hold a Secret's values.

use std::ops::Range;

use krm_fn::yaml::{NodeRef, Span};

use super::zone::Zone;
use super::{MASK, masked_pointer};
use crate::problem::secret::is_data_key;
use crate::report::spans::items_on;

/// Bytes of the source, and what is shown for them.
struct Token {
    range: Range<usize>,
    /// `None` to show them as they are.
    cover: Option<String>,
}

/// The keys and scalars on a part of one line. Whatever lies between them and is not punctuation is covered too:
/// comments, anchors, tags, aliases, and the dropped value of a repeated key.
pub(in crate::report) struct Masks<'s> {
    /// What the problem underlines.
    at: NodeRef<'s>,
    source: &'s str,
    line: Range<usize>,
    tokens: Vec<Token>,
}

impl<'s> Masks<'s> {
    /// `line` is the part of the source around `at`, which is in `root`.
    pub fn around(at: NodeRef<'s>, line: Range<usize>, root: NodeRef<'_>) -> Self {
        let mut masks = Self { at, source: at.span().map_or("", Span::source), line, tokens: Vec::new() };
        masks.visit(root, Zone::Top);
        // Through an alias a token may be met twice, and then a cover wins.
        masks.tokens.sort_by_key(|token| (token.range.start, token.cover.is_none()));
        masks.tokens.dedup_by_key(|token| token.range.start);
        masks
    }

    /// Whether this key or scalar of `root` may be shown.
    pub fn shows(at: NodeRef<'_>, root: NodeRef<'_>) -> bool {
        let Some(range) = at.span().map(Span::range) else { return false };
        Masks::around(at, range.clone(), root).tokens.iter().any(|token| token.range == range && token.cover.is_none())
    }

    /// A part of the line, masked.
    pub fn text(&self, part: Range<usize>) -> String {
        let (mut text, mut at) = (String::new(), part.start);
        for token in self.tokens.iter().filter(|token| token.range.start < part.end && token.range.end > part.start) {
            let range = token.range.start.max(at)..token.range.end.clamp(at, part.end);
            text += &between_tokens(&self.source[at..range.start]);
            at = range.end;
            text += token.cover.as_deref().unwrap_or(&self.source[range]);
        }
        text + &between_tokens(&self.source[at..part.end])
    }

    fn range_on_line(&self, node: NodeRef<'_>) -> Option<Range<usize>> {
        let span = node.span().filter(|span| std::ptr::eq(span.source(), self.source))?;
        Some(span.range()).filter(|own| own.start < self.line.end && own.end > self.line.start && !own.is_empty())
    }

    fn note(&mut self, node: NodeRef<'_>, cover: impl FnOnce() -> Option<String>) {
        self.tokens.extend(self.range_on_line(node).map(|range| Token { range, cover: cover() }));
    }

    fn visit(&mut self, node: NodeRef<'_>, zone: Zone) {
        if node.kind().is_scalar() {
            return self.note(node, || cover_unless(node.is_null()));
        }
        items_on(node, self.line.clone()).for_each(|item| self.visit(item, zone.of_items()));
        if let Some((key, value)) = self.own_field_of(node) {
            return self.visit_field(node, zone, key, value, None);
        }
        let repeated = node.repeated_key();
        for (key, value) in node.fields() {
            self.visit_field(node, zone, key, value, repeated.filter(|repeated| repeated.text() == key));
        }
    }

    /// The field of a wide map that is at fault. Each field may have a problem, and then none can afford to visit all.
    fn own_field_of<'n>(&self, map: NodeRef<'n>) -> Option<(&'s str, NodeRef<'n>)> {
        const WIDE: usize = 100;
        let key = self.at.key().unwrap_or(self.at);
        let value = map.get(key.text()).filter(|value| value.key().and_then(NodeRef::span) == key.span())?;
        (map.len() > WIDE).then_some((key.text(), value))
    }

    fn visit_field(
        &mut self,
        map: NodeRef<'_>,
        zone: Zone,
        key: &str,
        value: NodeRef<'_>,
        repeated: Option<NodeRef<'_>>,
    ) {
        let keys = value.key().into_iter().chain(repeated);
        if value.span().is_some() && !keys.clone().chain([value]).any(|part| self.range_on_line(part).is_some()) {
            return;
        }
        // A key with nothing after it may be a value that ends in a colon, or the part of one after a comma.
        let is_bare = value.is_null() && value.span().is_none_or(|span| span.range().is_empty());
        let inner = zone.under(key).filter(|_| !is_bare || !matches!(zone, Zone::Data | Zone::Fields));
        keys.for_each(|key| self.note(key, || cover_unless(inner.is_some())));
        if value.kind().is_scalar() && zone.is_instruction(map, key) {
            self.note(value, || instruction_cover(map, key, value.text()));
        } else {
            self.visit(value, inner.unwrap_or(Zone::Value));
        }
    }
}

fn cover_unless(is_shown: bool) -> Option<String> {
    (!is_shown).then(|| MASK.to_owned())
}

/// An instruction is one word. With more, a value has run into it.
fn instruction_cover(map: NodeRef<'_>, key: &str, text: &str) -> Option<String> {
    let is_in_operation = map.get("op").or(map.get("value")).is_some();
    if (is_in_operation && matches!(key, "path" | "from")) || text.split('/').any(is_data_key) {
        return Some(masked_pointer(text)).filter(|masked| masked != text);
    }
    cover_unless(!text.contains(|c: char| c.is_whitespace() || c == ':'))
}

fn between_tokens(text: &str) -> String {
    let is_punctuation = |c: char| c.is_whitespace() || ",:{}[]".contains(c);
    let mut rest = text.trim_start_matches(is_punctuation);
    while let Some(item) = rest.strip_prefix("- ") {
        rest = item.trim_start_matches(is_punctuation);
    }
    let (before, after) = (&text[..text.len() - rest.len()], &rest[rest.trim_end_matches(is_punctuation).len()..]);
    match rest.find('#') {
        _ if rest.is_empty() => text.to_owned(),
        Some(0) => before.to_owned(),
        Some(_) => [before, MASK].concat(),
        None => [before, MASK, after].concat(),
    }
}
