//! A step of a pointer that names an item by what it holds.

use krm_fn::yaml::{Node, NodeRef};

use crate::problem::TruncatedList;

/// `[name=app]`, `[backendRefs.name=api]`, `[=--verbose]` or `[^=--workers=]`.
#[derive(Clone, Copy)]
pub(crate) struct Selector<'s> {
    /// Empty for the item itself.
    pub field: &'s str,
    pub text: &'s str,
    comparison: Comparison,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    Equals,
    StartsWith,
}

impl<'s> Selector<'s> {
    pub(super) fn parse(step: &'s str) -> Option<Self> {
        let (field, text) = step.strip_prefix('[')?.strip_suffix(']')?.split_once('=')?;
        Some(match field.strip_suffix('^') {
            Some(field) => Self { field, text, comparison: Comparison::StartsWith },
            None => Self { field, text, comparison: Comparison::Equals },
        })
    }

    pub fn fits(self, item: NodeRef<'_>) -> bool {
        self.compared_in(item).any(|text| text == self.text)
    }

    /// The positions of the items that fit, in any order.
    pub fn find_in(self, list: NodeRef<'s>) -> impl Iterator<Item = usize> {
        list.find_items(("selector", self.field, self.compared_length()), move |item| self.compared_in(item), self.text)
    }

    /// The first value that the selector looks at in an item.
    pub fn seen_in(self, item: NodeRef<'_>) -> Option<String> {
        self.texts_in(item).first().map(|&text| text.to_owned())
    }

    /// What the selector looks at in the items of a list.
    pub(super) fn seen_among(self, list: NodeRef<'_>) -> TruncatedList {
        let seen = list.items().filter_map(|item| self.seen_in(item));
        let lacks_field = |item| self.texts_in(item).is_empty();
        if list.any_item(("no value at", self.field), lacks_field) {
            seen.collect()
        } else {
            TruncatedList::first_of(list.len(), seen)
        }
    }

    /// How much of a text is compared, if not all.
    fn compared_length(self) -> Option<usize> {
        (self.comparison == Comparison::StartsWith).then_some(self.text.len())
    }

    fn compared_in(self, item: NodeRef<'_>) -> impl Iterator<Item = &str> + use<'_> {
        let length = self.compared_length();
        self.texts_in(item).into_iter().filter_map(move |text| text.get(..length.unwrap_or(text.len())))
    }

    fn texts_in(self, item: NodeRef<'_>) -> Vec<&str> {
        let mut texts = Vec::new();
        collect_texts(item, self.field, &mut texts);
        texts
    }

    /// The smallest map that fits, if the selector names one field.
    pub fn smallest_item(self) -> Option<Node> {
        let is_simple = self.comparison == Comparison::Equals && !self.field.is_empty() && !self.field.contains('.');
        let value = || {
            self.text
                .parse::<i64>()
                .ok()
                .filter(|number| number.to_string() == self.text)
                .map_or_else(|| Node::from(self.text), Node::from)
        };
        is_simple.then(|| Node::from_iter([(self.field, value())]))
    }
}

/// Collects the scalars at the dotted `field`, through lists and through keys that hold dots themselves.
fn collect_texts<'n>(node: NodeRef<'n>, field: &str, texts: &mut Vec<&'n str>) {
    if field.is_empty() {
        return texts.extend(node.as_text());
    }
    node.items().for_each(|item| collect_texts(item, field, texts));
    if let Some(value) = node.get(field) {
        texts.extend([value].into_iter().chain(value.items()).filter_map(NodeRef::as_text));
    }
    for (dot, _) in field.match_indices('.') {
        if let Some(child) = node.get(&field[..dot]) {
            collect_texts(child, &field[dot + 1..], texts);
        }
    }
}
