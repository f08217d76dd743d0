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
        /// The scalar's value is not a slice of the text; `link` is its place in [`Tree::decoded`].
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
    pub end: u32,
    /// For a collection, how many nodes it holds at any depth. For an alias, how far back its anchor is.
    pub link: u32,
    pub form: Form,
    pub marks: Marks,
}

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
    pub decoded: Vec<Decoded>,
    pub properties: HashMap<usize, Properties>,
    pub tables: HashMap<usize, Table>,
    pub documents: Vec<DocumentSpan>,
}

impl Tree {
    /// The index after this node and all that it holds.
    #[inline]
    pub fn after(&self, index: usize) -> usize {
        let raw = &self.nodes[index];
        index + 1 + if raw.form.is_collection() { raw.link as usize } else { 0 }
    }

    /// The node itself or, for an alias, its anchor.
    #[inline]
    pub fn resolve(&self, index: usize) -> usize {
        let raw = &self.nodes[index];
        if raw.form == Form::Alias { index - raw.link as usize } else { index }
    }

    /// A scalar's value; empty for a collection.
    #[inline]
    pub fn value<'a>(&'a self, text: &'a str, index: usize) -> &'a str {
        let raw = &self.nodes[self.resolve(index)];
        let (start, end) = (raw.start as usize, raw.end as usize);
        match raw.form {
            _ if raw.marks.contains(Marks::DECODED) => &self.decoded[raw.link as usize].value,
            Form::Plain => &text[start..end],
            Form::SingleQuoted | Form::DoubleQuoted => &text[start + 1..end - 1],
            _ => "",
        }
    }

    /// Whether a scalar's value is `name`. Most keys differ in length, which spares reading the text.
    #[inline]
    pub fn has_value(&self, text: &str, index: usize, name: &str) -> bool {
        let raw = &self.nodes[index];
        let is_its_span = raw.form == Form::Plain && !raw.marks.contains(Marks::DECODED);
        (!is_its_span || (raw.end - raw.start) as usize == name.len()) && self.value(text, index) == name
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
