//! A step of a pointer that names items by what they hold.

use krm_fn::yaml::{Node, NodeRef};

/// One or more conditions in brackets, which must all hold: `[name=app]`, `[alert=Down][labels.severity=warning]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selector<'s> {
    /// Without the outer brackets.
    text: &'s str,
    has_several: bool,
}

/// `name=app`, `backendRefs.name=api`, `name!=redis`, `=--verbose` or `^=--workers=`.
#[derive(Clone, Copy)]
pub(crate) struct Condition<'s> {
    /// Empty for the item itself.
    pub field: &'s str,
    pub text: &'s str,
    comparison: Comparison,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    Equals,
    Differs,
    StartsWith,
}

const BETWEEN_CONDITIONS: &str = "][";

impl<'s> Selector<'s> {
    pub fn parse(step: &'s str) -> Option<Self> {
        let text = step.strip_prefix('[')?.strip_suffix(']').filter(|text| text.contains('='))?;
        // Brackets may also be part of a value, as in `[=--grid=[a][b]]`.
        let has_several = text.contains(']') && text.split(BETWEEN_CONDITIONS).all(|part| part.contains('='));
        Some(Self { text, has_several })
    }

    pub fn conditions(self) -> impl Iterator<Item = Condition<'s>> {
        let mut rest = Some(self.text);
        std::iter::from_fn(move || {
            let text = rest?;
            let split = self.has_several.then(|| text.split_once(BETWEEN_CONDITIONS)).flatten();
            rest = split.map(|(_, rest)| rest);
            Condition::parse(split.map_or(text, |(first, _)| first))
        })
    }

    pub fn fits(self, item: NodeRef<'_>) -> bool {
        self.conditions().all(|condition| condition.holds_for(item))
    }

    /// Whether the selector fits a key of a map.
    pub fn fits_key(self, key: &str) -> bool {
        self.conditions().all(|condition| condition.field.is_empty() && condition.holds_for_text(key))
    }

    /// The indexes of the items that fit, in any order.
    pub fn find_in(self, list: NodeRef<'s>) -> impl Iterator<Item = usize> {
        let indexed = self.conditions().find(|condition| condition.comparison != Comparison::Differs);
        let all = indexed.is_none().then(|| 0..list.len());
        let candidates = indexed.map(|condition| condition.find_in(list)).into_iter().flatten();
        let is_decided = indexed.is_some() && !self.has_several;
        candidates
            .chain(all.into_iter().flatten())
            .filter(move |&index| is_decided || list.item(index).is_some_and(|item| self.fits(item)))
    }

    /// The field of the first condition.
    pub fn field(self) -> &'s str {
        self.conditions().next().map_or("", |condition| condition.field)
    }

    /// The first value that the selector looks at in an item.
    pub fn seen_in(self, item: NodeRef<'_>) -> Option<&str> {
        first_text_at(item, self.field())
    }

    /// Whether [`Selector::seen_in`] finds a value in every item of a list.
    pub fn sees_every_item(self, list: NodeRef<'_>) -> bool {
        !list.any_item(self.field(), |field, item| first_text_at(item, field).is_none())
    }

    /// The smallest map that fits, if each condition states a field's value.
    pub fn smallest_item(self) -> Option<Node> {
        let field = |Condition { field, text, comparison }| {
            let number = text.parse::<i64>().ok().filter(|number| number.to_string() == text);
            let is_simple = comparison == Comparison::Equals && !field.is_empty() && !field.contains('.');
            is_simple.then(|| (field, number.map_or_else(|| Node::from(text), Node::from)))
        };
        self.conditions().map(field).collect()
    }
}

impl<'s> Condition<'s> {
    fn parse(text: &'s str) -> Option<Self> {
        let (field, text) = text.split_once('=')?;
        let (field, comparison) = match (field.strip_suffix('^'), field.strip_suffix('!')) {
            (Some(field), _) => (field, Comparison::StartsWith),
            (_, Some(field)) => (field, Comparison::Differs),
            _ => (field, Comparison::Equals),
        };
        Some(Self { field, text, comparison })
    }

    fn holds_for(self, item: NodeRef<'_>) -> bool {
        let mut texts = texts_at(item, self.field).peekable();
        match self.comparison {
            Comparison::Differs => texts.peek().is_some() && texts.all(|text| self.holds_for_text(text)),
            _ => texts.any(|text| self.holds_for_text(text)),
        }
    }

    fn holds_for_text(self, text: &str) -> bool {
        match self.comparison {
            Comparison::Equals => text == self.text,
            Comparison::Differs => text != self.text,
            Comparison::StartsWith => text.starts_with(self.text),
        }
    }

    fn find_in(self, list: NodeRef<'s>) -> impl Iterator<Item = usize> {
        let length = (self.comparison == Comparison::StartsWith).then_some(self.text.len());
        let compared = |(field, length): (&'s str, Option<usize>), item| {
            texts_at(item, field).filter_map(move |text| text.get(..length.unwrap_or(text.len())))
        };
        list.find_items((self.field, length), compared, self.text)
    }
}

pub(super) fn first_text_at<'n>(node: NodeRef<'n>, field: &str) -> Option<&'n str> {
    texts_at(node, field).next()
}

/// The scalars at the dotted `field`, through lists and through keys that hold dots themselves.
fn texts_at<'n>(node: NodeRef<'n>, field: &str) -> impl Iterator<Item = &'n str> + use<'n> {
    // There is mostly one, which then needs no allocation.
    let (mut first, mut rest) = (None, Vec::new());
    visit_texts(node, field, &mut |text| if first.is_none() { first = Some(text) } else { rest.push(text) });
    first.into_iter().chain(rest)
}

fn visit_texts<'n>(node: NodeRef<'n>, field: &str, visit: &mut impl FnMut(&'n str)) {
    if field.is_empty() {
        return node.as_text().into_iter().for_each(visit);
    }
    node.items().for_each(|item| visit_texts(item, field, visit));
    if let Some(value) = node.get(field) {
        [value].into_iter().chain(value.items()).filter_map(NodeRef::as_text).for_each(&mut *visit);
    }
    for (dot, _) in field.match_indices('.') {
        if let Some(child) = node.get(&field[..dot]) {
            visit_texts(child, &field[dot + 1..], visit);
        }
    }
}
