//! Reading values.

use std::borrow::Cow;
use std::slice;

use super::list::List;
use super::map::Entry;
use super::node::{Node, Repr, ScalarType};
use super::quote;
use super::scalar::{self, Kind};
use super::source::Parsed;
use super::span::Span;
use super::tree::{Flags, Form, Table, offset};

/// A borrowed value. An accessor that does not fit the value's kind returns `None` or an empty result.
#[derive(Clone, Copy)]
pub struct NodeRef<'a>(pub(super) View<'a>);

#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    Parsed(Parsed<'a>),
    /// Never holds a [`Repr::Parsed`].
    Edited(&'a Node),
}

impl<'a> From<Parsed<'a>> for NodeRef<'a> {
    #[inline]
    fn from(parsed: Parsed<'a>) -> Self {
        Self(View::Parsed(parsed))
    }
}

impl From<NodeRef<'_>> for Node {
    fn from(node: NodeRef<'_>) -> Self {
        node.to_node()
    }
}

impl Node {
    /// Borrows the value for reading.
    #[inline]
    pub fn view(&self) -> NodeRef<'_> {
        self.as_parsed().map_or(NodeRef(View::Edited(self)), NodeRef::from)
    }

    /// Short for `view().get(key)`.
    pub fn get(&self, key: &str) -> Option<NodeRef<'_>> {
        self.view().get(key)
    }

    /// Short for `view().kind()`.
    pub fn kind(&self) -> Kind {
        self.view().kind()
    }
}

impl<'a> NodeRef<'a> {
    /// An owned value, which shares this one's memory and brings its comments to wherever it is put.
    pub fn to_node(self) -> Node {
        match self.0 {
            View::Parsed(parsed) => Node::parsed(parsed),
            View::Edited(node) => node.clone(),
        }
    }

    /// Whether both are one node in memory, as for [`Node::is`].
    #[inline]
    pub fn is(self, other: NodeRef<'_>) -> bool {
        match (self.0, other.0) {
            (View::Parsed(a), View::Parsed(b)) => a == b,
            (View::Edited(a), View::Edited(b)) => a.is(b),
            _ => false,
        }
    }

    /// The value's type.
    pub fn kind(self) -> Kind {
        match self.0 {
            View::Parsed(parsed) => kind_of(parsed.resolved()),
            View::Edited(Node(Repr::Map(_))) => Kind::Map,
            View::Edited(Node(Repr::List(_))) => Kind::List,
            View::Edited(Node(Repr::Scalar(scalar))) if scalar.scalar_type == ScalarType::Literal => {
                scalar::kind_of_plain(&scalar.text)
            }
            View::Edited(_) => Kind::String,
        }
    }

    /// Whether this is a map.
    #[inline]
    pub fn is_map(self) -> bool {
        match self.0 {
            View::Parsed(parsed) => parsed.resolved().form().is_map(),
            View::Edited(node) => matches!(node.0, Repr::Map(_)),
        }
    }

    /// Whether this is a list.
    #[inline]
    pub fn is_list(self) -> bool {
        match self.0 {
            View::Parsed(parsed) => parsed.resolved().form().is_list(),
            View::Edited(node) => matches!(node.0, Repr::List(_)),
        }
    }

    /// Whether this is null.
    pub fn is_null(self) -> bool {
        // Asking an edited document for its text would encode it.
        !matches!(self.0, View::Edited(Node(Repr::Embedded(_))))
            && matches!(self.text(), "" | "~" | "null" | "Null" | "NULL")
            && self.kind() == Kind::Null
    }

    /// A scalar's text, without quotes or escapes: `0x10` is `"0x10"`. Empty for a map or a list.
    #[inline]
    pub fn text(self) -> &'a str {
        match self.0 {
            View::Parsed(parsed) => parsed.value(),
            View::Edited(Node(Repr::Scalar(scalar))) => &scalar.text,
            View::Edited(Node(Repr::Embedded(embedded))) => embedded.text.get_or_init(|| embedded.content.encode()),
            View::Edited(_) => "",
        }
    }

    /// The text of a string, number or boolean.
    pub fn as_text(self) -> Option<&'a str> {
        (!self.is_map() && !self.is_list() && !self.is_null()).then(|| self.text())
    }

    /// The value of a string.
    pub fn as_str(self) -> Option<&'a str> {
        (self.kind() == Kind::String).then(|| self.text())
    }

    /// The value of a boolean.
    pub fn as_bool(self) -> Option<bool> {
        scalar::boolean(self.text()).filter(|_| self.kind() == Kind::Bool)
    }

    /// A number in canonical decimal form, with every digit of an integer.
    pub fn as_number(self) -> Option<Cow<'a, str>> {
        scalar::number(self.text()).filter(|_| self.kind() == Kind::Number)
    }

    /// Whether this is a plain `yes`, `no`, `on`, `off`, `y` or `n`: a boolean in YAML 1.1 and a string in 1.2.
    pub fn is_ambiguous_bool(self) -> bool {
        self.text().len() <= 3
            && self.as_bool().is_some()
            && self.parsed().is_some_and(|parsed| parsed.resolved().tag().is_none())
    }

    /// The tag that the value was written with, such as `!!str` or `!Ref`.
    pub fn tag(self) -> Option<&'a str> {
        self.parsed()?.resolved().tag()
    }

    /// Whether this is a plain date, which Kubernetes reads as a string and kustomize turns into a timestamp.
    pub fn is_ambiguous_date(self) -> bool {
        self.parsed().is_some_and(|parsed| parsed.resolved().form() == Form::Plain) && quote::is_timestamp(self.text())
    }

    /// The value under a key of a map.
    #[inline]
    pub fn get(self, key: &str) -> Option<Self> {
        match self.0 {
            View::Parsed(parsed) => Some(parsed.resolved()).filter(|map| map.form().is_map())?.get(key).map(Self::from),
            View::Edited(Node(Repr::Map(map))) => map.get(key).map(Node::view),
            View::Edited(_) => None,
        }
    }

    /// The value at a path of keys.
    pub fn get_path(self, keys: &[impl AsRef<str>]) -> Option<Self> {
        keys.iter().try_fold(self, |node, key| node.get(key.as_ref()))
    }

    /// An item of a list.
    pub fn item(self, index: usize) -> Option<Self> {
        self.items().nth(index)
    }

    /// A map's keys and values, in order.
    pub fn fields(self) -> Fields<'a> {
        Fields(match self.0 {
            View::Parsed(parsed) if self.is_map() => {
                let map = parsed.resolved();
                match map.tree().table(map.index) {
                    Some(table) => FieldSource::Table(map, table.in_order.iter()),
                    None => FieldSource::Written(Siblings::within(map)),
                }
            }
            View::Edited(Node(Repr::Map(map))) => FieldSource::Edited(map.entries.iter()),
            _ => FieldSource::Edited([].iter()),
        })
    }

    /// A list's items, in order.
    pub fn items(self) -> Items<'a> {
        Items(match self.0 {
            View::Parsed(parsed) if self.is_list() => match self.table() {
                Some((list, table)) => ItemSource::Table(list, table.in_order.iter()),
                None => ItemSource::Written(Siblings::within(parsed.resolved())),
            },
            View::Edited(Node(Repr::List(list))) => ItemSource::Edited(list, 0),
            _ => ItemSource::Nothing,
        })
    }

    /// A list's items or a map's values.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.items().chain(self.fields().map(|(_, value)| value))
    }

    /// How many fields or items there are.
    pub fn len(self) -> usize {
        match self.0 {
            View::Edited(Node(Repr::Map(map))) => map.len(),
            View::Edited(Node(Repr::List(list))) => list.len(),
            _ => self.table().map_or_else(|| self.children().count(), |(_, table)| table.in_order.len()),
        }
    }

    /// Whether there are no fields or items.
    pub fn is_empty(self) -> bool {
        if self.parsed().is_some() { self.children().next().is_none() } else { self.len() == 0 }
    }

    /// Where the value, or the one that it was made from, stands in its text.
    pub fn span(self) -> Option<Span<'a>> {
        self.origin().map(Span::of)
    }

    /// The spelling that [`Node::spelled`] was given, if that was for this format.
    pub fn spelling_in(self, format: &str) -> Option<&'a str> {
        let View::Edited(Node(Repr::Scalar(scalar))) = self.0 else { return None };
        scalar.spelling.as_ref().filter(|spelling| spelling.format == format).map(|spelling| &*spelling.text)
    }

    /// The key under which the value was written.
    pub fn key(self) -> Option<Self> {
        self.origin()?.map_key().map(Self::from)
    }

    /// The first key of this map that a later one repeats, or that a later `<<` overrides. Reading does not see it.
    pub fn repeated_key(self) -> Option<Self> {
        let map = self.parsed()?.resolved();
        let mut keys = Some(map).filter(|map| map.form().is_map() && map.is(Flags::TABLE))?.children().step_by(2);
        keys.find(|key| !key.is(Flags::MERGE_KEY) && map.get(key.value()) != Some(key.map_value())).map(Self::from)
    }

    /// The second occurrence of `name` as a key of this map.
    pub(crate) fn second_key(self, name: &str) -> Option<Self> {
        let (map, _) = self.table().filter(|_| self.is_map())?;
        map.children().step_by(2).filter(|key| key.value() == name).nth(1).map(Self::from)
    }

    pub(super) fn table(self) -> Option<(Parsed<'a>, &'a Table)> {
        let collection = self.parsed()?.resolved();
        Some((collection, collection.tree().table(collection.index)?))
    }

    #[inline]
    pub(super) fn parsed(self) -> Option<Parsed<'a>> {
        match self.0 {
            View::Parsed(parsed) => Some(parsed),
            View::Edited(_) => None,
        }
    }

    pub(super) fn origin(self) -> Option<Parsed<'a>> {
        match self.0 {
            View::Parsed(parsed) => Some(parsed),
            View::Edited(node) => node.origin(),
        }
    }
}

fn kind_of(parsed: Parsed<'_>) -> Kind {
    match (parsed.form(), parsed.tag()) {
        (form, _) if form.is_map() => Kind::Map,
        (form, _) if form.is_list() => Kind::List,
        (Form::Plain | Form::Omitted, None) | (_, Some("!!null" | "!!bool" | "!!int" | "!!float")) => {
            scalar::kind_of_plain(parsed.value())
        }
        _ => Kind::String,
    }
}

#[derive(Clone)]
struct Siblings<'a> {
    next: Parsed<'a>,
    end: usize,
}

impl<'a> Siblings<'a> {
    fn within(parent: Parsed<'a>) -> Self {
        Self { next: parent.at(parent.index + 1), end: parent.after() }
    }

    #[inline]
    fn next(&mut self) -> Option<Parsed<'a>> {
        let current = Some(self.next).filter(|next| next.index < self.end)?;
        self.next = current.at(current.after());
        Some(current)
    }
}

/// The keys and values of a map; see [`NodeRef::fields`].
#[derive(Clone)]
pub struct Fields<'a>(FieldSource<'a>);

#[derive(Clone)]
enum FieldSource<'a> {
    Written(Siblings<'a>),
    Table(Parsed<'a>, slice::Iter<'a, i32>),
    Edited(slice::Iter<'a, Entry>),
}

impl<'a> Fields<'a> {
    /// The next key, as a node, and its value.
    #[inline]
    pub(super) fn next_entry(&mut self) -> Option<(NodeRef<'a>, NodeRef<'a>)> {
        match &mut self.0 {
            FieldSource::Written(siblings) => Some((siblings.next()?.into(), siblings.next()?.into())),
            FieldSource::Table(map, distances) => {
                let key = map.at(offset(map.index, *distances.next()?));
                Some((key.into(), key.map_value().into()))
            }
            FieldSource::Edited(entries) => {
                entries.find(|entry| entry.is_effective()).map(|entry| (entry.key.view(), entry.value.view()))
            }
        }
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a str, NodeRef<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.next_entry().map(|(key, value)| (key.text(), value))
    }
}

/// The items of a list; see [`NodeRef::items`].
#[derive(Clone)]
pub struct Items<'a>(ItemSource<'a>);

#[derive(Clone)]
enum ItemSource<'a> {
    Written(Siblings<'a>),
    Table(Parsed<'a>, slice::Iter<'a, i32>),
    /// With the next position.
    Edited(&'a List, usize),
    Nothing,
}

impl<'a> Iterator for Items<'a> {
    type Item = NodeRef<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skip: usize) -> Option<Self::Item> {
        match &mut self.0 {
            ItemSource::Written(siblings) => std::iter::from_fn(|| siblings.next()).nth(skip).map(NodeRef::from),
            ItemSource::Table(list, distances) => {
                distances.nth(skip).map(|&distance| list.at(offset(list.index, distance)).into())
            }
            ItemSource::Edited(list, next) => {
                let position = next.saturating_add(skip);
                *next = position.saturating_add(1);
                list.get(position).map(|item| item.value.view())
            }
            ItemSource::Nothing => None,
        }
    }
}
