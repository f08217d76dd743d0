//! What parsing yields: one flat array of spans over the text, in document order.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::index::Indexes;

/// A map or list with more entries than this is searched through a table.
pub(super) const WIDE: usize = 32;

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// The nothing after `key:`.
    Omitted,
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
    Alias,
    BlockMap,
    FlowMap,
    /// A map of one entry with no braces, as in `[a: b]`.
    FlowPair,
    BlockList,
    FlowList,
}

impl Form {
    pub fn is_map(self) -> bool {
        matches!(self, Self::BlockMap | Self::FlowMap | Self::FlowPair)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::BlockList | Self::FlowList)
    }

    pub fn is_collection(self) -> bool {
        self.is_map() || self.is_list()
    }

    pub fn is_block_collection(self) -> bool {
        matches!(self, Self::BlockMap | Self::BlockList)
    }

    pub fn is_block_scalar(self) -> bool {
        matches!(self, Self::Literal | Self::Folded)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Marks: u8 {
        /// The scalar's value is not a slice of the text; its link is its place in [`Tree::decoded`].
        const DECODED = 1;
        /// The node is in [`Tree::properties`].
        const PROPERTIES = 1 << 1;
        /// The node is, or holds, an anchor or an alias.
        const LINKED = 1 << 2;
        /// The collection is in [`Tree::tables`].
        const TABLE = 1 << 3;
        /// The node before this one is its key.
        const MAP_VALUE = 1 << 4;
        /// The node's parent is a block collection.
        const IN_BLOCK = 1 << 5;
        /// The key is a `<<` that brings in other maps.
        const MERGE_KEY = 1 << 6;
    }
}

/// One node. The span leaves out its anchor and tag, and any comment after it.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(2))]
pub(super) struct Raw {
    pub start: u32,
    /// By [`Measure`]. Each is [`LARGE`] or its value.
    measures: [u16; 2],
    pub form: Form,
    pub marks: Marks,
}

/// A number of a node that is nearly always small. The array is most of a run's memory, so it has room only for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Measure {
    Length,
    Link,
}

/// The measure is in [`Tree::large`].
const LARGE: u16 = u16::MAX;

#[derive(Debug)]
pub(super) struct Decoded {
    pub value: Box<str>,
    /// The indentation of a block scalar's content.
    pub indent: usize,
}

#[derive(Debug, Default)]
pub(super) struct Properties {
    /// The name, without its `&`.
    pub anchor: Option<Range<usize>>,
    pub tag: Option<Range<usize>>,
    /// The `?` before an explicit key.
    pub question_mark: Option<usize>,
}

/// The items of a wide list, or the keys that count in a map that is wide, repeats a key or uses `<<`, as distances
/// from the collection.
#[derive(Debug, Default)]
pub(super) struct Table {
    pub in_order: Vec<i32>,
    /// Empty for a list.
    pub by_name: Vec<i32>,
    /// Empty for a map.
    pub indexes: Indexes,
}

/// What stands before a document's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opening {
    Bare,
    Marker,
    Directive,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DocumentSpan {
    pub root: usize,
    /// The document's text runs from here to the start of the next one.
    pub start: usize,
    pub opening: Opening,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub nodes: Vec<Raw>,
    large: HashMap<(usize, Measure), usize>,
    pub decoded: Vec<Decoded>,
    pub properties: HashMap<usize, Properties>,
    pub tables: HashMap<usize, Table>,
    pub documents: Vec<DocumentSpan>,
}

impl Tree {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { nodes: Vec::with_capacity(nodes), ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, range: Range<usize>, form: Form, marks: Marks) {
        let length = self.shortened(self.nodes.len(), Measure::Length, range.len());
        self.nodes.push(Raw { start: range.start as u32, measures: [length, 0], form, marks });
    }

    /// Adds the nodes of another tree of the same text, but for its first `skip`.
    pub fn append(&mut self, mut other: Self, skip: usize) {
        let (first, decoded_before) = (self.nodes.len(), self.decoded.len());
        let moved = |index: usize| Some(first + index.checked_sub(skip)?);
        self.nodes.reserve_exact(other.nodes.len());
        self.nodes.extend_from_slice(&other.nodes[skip..]);
        self.large
            .extend(other.large.into_iter().filter_map(|((index, of), value)| Some(((moved(index)?, of), value))));
        self.properties.extend(other.properties.into_iter().filter_map(|(index, value)| Some((moved(index)?, value))));
        self.tables.extend(other.tables.into_iter().filter_map(|(index, table)| Some((moved(index)?, table))));
        self.decoded.append(&mut other.decoded);
        for index in first..self.nodes.len() {
            if self.nodes[index].marks.contains(Marks::DECODED) {
                self.set_link(index, self.link(index) + decoded_before);
            }
        }
    }

    #[inline]
    fn measure(&self, index: usize, measure: Measure) -> usize {
        match self.nodes[index].measures[measure as usize] {
            LARGE => self.large_measure(index, measure),
            small => usize::from(small),
        }
    }

    #[cold]
    fn large_measure(&self, index: usize, measure: Measure) -> usize {
        self.large[&(index, measure)]
    }

    #[inline]
    fn shortened(&mut self, index: usize, measure: Measure, value: usize) -> u16 {
        if value < usize::from(LARGE) { value as u16 } else { self.keep_large(index, measure, value) }
    }

    #[cold]
    fn keep_large(&mut self, index: usize, measure: Measure, value: usize) -> u16 {
        self.large.insert((index, measure), value);
        LARGE
    }

    /// A node's bytes in the text.
    #[inline]
    pub fn range(&self, index: usize) -> Range<usize> {
        let start = self.nodes[index].start as usize;
        start..start + self.measure(index, Measure::Length)
    }

    #[inline]
    pub fn set_end(&mut self, index: usize, end: usize) {
        let length = end.saturating_sub(self.nodes[index].start as usize);
        self.nodes[index].measures[Measure::Length as usize] = self.shortened(index, Measure::Length, length);
    }

    /// For a collection, how many nodes it holds at any depth. For an alias, how far back its anchor is.
    #[inline]
    pub fn link(&self, index: usize) -> usize {
        self.measure(index, Measure::Link)
    }

    #[inline]
    pub fn set_link(&mut self, index: usize, link: usize) {
        self.nodes[index].measures[Measure::Link as usize] = self.shortened(index, Measure::Link, link);
    }

    /// The index after this node and all that it holds.
    #[inline]
    pub fn after(&self, index: usize) -> usize {
        index + 1 + if self.nodes[index].form.is_collection() { self.link(index) } else { 0 }
    }

    /// The node itself or, for an alias, its anchor.
    #[inline]
    pub fn resolve(&self, index: usize) -> usize {
        if self.nodes[index].form == Form::Alias { index - self.link(index) } else { index }
    }

    /// A scalar's value; empty for a collection.
    #[inline]
    pub fn value<'a>(&'a self, text: &'a str, index: usize) -> &'a str {
        let index = self.resolve(index);
        let raw = &self.nodes[index];
        match raw.form {
            _ if raw.marks.contains(Marks::DECODED) => &self.decoded[self.link(index)].value,
            Form::Plain => &text[self.range(index)],
            Form::SingleQuoted | Form::DoubleQuoted => &text[raw.start as usize + 1..self.range(index).end - 1],
            _ => "",
        }
    }

    /// Whether a scalar's value is `name`. Most keys differ in length, which spares reading the text.
    #[inline]
    pub fn has_value(&self, text: &str, index: usize, name: &str) -> bool {
        let raw = &self.nodes[index];
        let is_its_span = raw.form == Form::Plain && !raw.marks.contains(Marks::DECODED);
        (!is_its_span || self.measure(index, Measure::Length) == name.len()) && self.value(text, index) == name
    }

    /// A list's items, or a map's keys and values in turn, as they are written.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        let end = self.after(index);
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(index + 1), move |&child| within(self.after(child)))
    }

    pub fn table(&self, map: usize) -> Option<&Table> {
        self.nodes[map].marks.contains(Marks::TABLE).then(|| self.tables.get(&map)).flatten()
    }

    /// The maps that this value of a `<<` brings in, or `None` if it is something else.
    pub fn merged_maps(&self, value: usize) -> Option<Vec<usize>> {
        let value = self.resolve(value);
        let maps: Vec<_> = match self.nodes[value].form.is_list() {
            true => self.children(value).map(|item| self.resolve(item)).collect(),
            false => vec![value],
        };
        maps.iter().all(|&map| self.nodes[map].form.is_map()).then_some(maps)
    }

    /// Gives a collection its table. The maps that it merges must have theirs already.
    pub fn add_table(&mut self, text: &str, collection: usize) {
        let distances = |nodes: &[usize]| nodes.iter().map(|&node| node as i32 - collection as i32).collect();
        let table = if self.nodes[collection].form.is_list() {
            Table { in_order: distances(&self.children(collection).collect::<Vec<_>>()), ..Table::default() }
        } else {
            let mut keys = self.choose_keys(text, collection);
            let in_order = distances(&keys);
            keys.sort_unstable_by_key(|&key| self.value(text, key));
            Table { in_order, by_name: distances(&keys), ..Table::default() }
        };
        self.tables.insert(collection, table);
        self.nodes[collection].marks |= Marks::TABLE;
    }

    /// Works out which keys count: the last of a repeated key, and a merged key that nothing overrides.
    fn choose_keys(&self, text: &str, map: usize) -> Vec<usize> {
        let written: Vec<_> = self.children(map).step_by(2).collect();
        let is_merge = |key: usize| self.nodes[key].marks.contains(Marks::MERGE_KEY);
        let last: HashMap<_, _> =
            written.iter().filter(|&&key| !is_merge(key)).map(|&key| (self.value(text, key), key)).collect();
        let mut inherited = HashSet::default();
        let mut keys = Vec::with_capacity(written.len());
        for &key in &written {
            if !is_merge(key) {
                keys.extend(last.get(self.value(text, key)).filter(|&&counts| counts == key));
                continue;
            }
            for merged in self.merged_maps(key + 1).unwrap_or_default() {
                keys.extend(self.keys_that_count(merged).into_iter().filter(|&key| {
                    let name = self.value(text, key);
                    !last.contains_key(name) && inherited.insert(name)
                }));
            }
        }
        keys
    }

    fn keys_that_count(&self, map: usize) -> Vec<usize> {
        match self.table(map) {
            Some(table) => table.in_order.iter().map(|&distance| offset(map, distance)).collect(),
            None => self.children(map).step_by(2).collect(),
        }
    }
}

pub(super) fn offset(index: usize, distance: i32) -> usize {
    index.wrapping_add_signed(distance as isize)
}
