//! The result of parsing: a flat array of spans over the text, in document order.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::index::Indexes;

/// A map or list with more entries than this is searched through a table.
pub(super) const MAX_SCANNED: usize = 32;

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// The missing value after `key:`.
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
    pub(super) struct Flags: u8 {
        /// The scalar's value is not a slice of the text. Its link is an index into [`Tree::decoded`].
        const DECODED = 1;
        /// The node is in [`Tree::properties`].
        const PROPERTIES = 1 << 1;
        /// The node is, or holds, an anchor or an alias.
        const HAS_ANCHOR_OR_ALIAS = 1 << 2;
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
pub(super) struct PackedNode {
    pub start: u32,
    /// Indexed by [`PackedField`]. Each is the value or [`OVERFLOW`].
    fields: [u16; 2],
    pub form: Form,
    pub flags: Flags,
}

/// A field of a node that is stored in 16 bits where it fits, because the nodes are most of a run's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum PackedField {
    Length,
    Link,
}

/// Marks a field whose value is in [`Tree::overflow`].
const OVERFLOW: u16 = u16::MAX;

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

/// The items of a long list, or the effective keys of a map that is large, repeats a key or uses `<<`. Each is an
/// offset from the collection's own index.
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
    pub nodes: Vec<PackedNode>,
    overflow: HashMap<(usize, PackedField), usize>,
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
    pub fn push(&mut self, range: Range<usize>, form: Form, flags: Flags) {
        let length = self.pack(self.nodes.len(), PackedField::Length, range.len());
        self.nodes.push(PackedNode { start: range.start as u32, fields: [length, 0], form, flags });
    }

    /// Appends the nodes of another tree of the same text, except for the first `skip`.
    pub fn append(&mut self, mut other: Self, skip: usize) {
        let (first, decoded_before) = (self.nodes.len(), self.decoded.len());
        let moved = |index: usize| Some(first + index.checked_sub(skip)?);
        self.nodes.reserve_exact(other.nodes.len());
        self.nodes.extend_from_slice(&other.nodes[skip..]);
        self.overflow
            .extend(other.overflow.into_iter().filter_map(|((index, of), value)| Some(((moved(index)?, of), value))));
        self.properties.extend(other.properties.into_iter().filter_map(|(index, value)| Some((moved(index)?, value))));
        self.tables.extend(other.tables.into_iter().filter_map(|(index, table)| Some((moved(index)?, table))));
        self.decoded.append(&mut other.decoded);
        for index in first..self.nodes.len() {
            if self.nodes[index].flags.contains(Flags::DECODED) {
                self.set_link(index, self.link(index) + decoded_before);
            }
        }
    }

    #[inline]
    fn field(&self, index: usize, field: PackedField) -> usize {
        match self.nodes[index].fields[field as usize] {
            OVERFLOW => self.overflowed_field(index, field),
            small => usize::from(small),
        }
    }

    #[cold]
    fn overflowed_field(&self, index: usize, field: PackedField) -> usize {
        self.overflow[&(index, field)]
    }

    #[inline]
    fn pack(&mut self, index: usize, field: PackedField, value: usize) -> u16 {
        if value < usize::from(OVERFLOW) { value as u16 } else { self.store_overflow(index, field, value) }
    }

    #[cold]
    fn store_overflow(&mut self, index: usize, field: PackedField, value: usize) -> u16 {
        self.overflow.insert((index, field), value);
        OVERFLOW
    }

    /// A node's bytes in the text.
    #[inline]
    pub fn range(&self, index: usize) -> Range<usize> {
        let start = self.nodes[index].start as usize;
        start..start + self.field(index, PackedField::Length)
    }

    #[inline]
    pub fn set_end(&mut self, index: usize, end: usize) {
        let length = end.saturating_sub(self.nodes[index].start as usize);
        self.nodes[index].fields[PackedField::Length as usize] = self.pack(index, PackedField::Length, length);
    }

    /// For a collection, how many nodes it holds at any depth. For an alias, how far back its anchor is.
    #[inline]
    pub fn link(&self, index: usize) -> usize {
        self.field(index, PackedField::Link)
    }

    #[inline]
    pub fn set_link(&mut self, index: usize, link: usize) {
        self.nodes[index].fields[PackedField::Link as usize] = self.pack(index, PackedField::Link, link);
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
        let packed = &self.nodes[index];
        match packed.form {
            _ if packed.flags.contains(Flags::DECODED) => &self.decoded[self.link(index)].value,
            Form::Plain => &text[self.range(index)],
            Form::SingleQuoted | Form::DoubleQuoted => &text[packed.start as usize + 1..self.range(index).end - 1],
            _ => "",
        }
    }

    /// Whether a scalar's value is `name`. Most keys differ in length, which spares reading the text.
    #[inline(always)]
    pub fn has_value(&self, text: &str, index: usize, name: &str) -> bool {
        let packed = &self.nodes[index];
        if packed.form == Form::Plain && !packed.flags.contains(Flags::DECODED) {
            let range = self.range(index);
            range.len() == name.len() && text.as_bytes()[range] == *name.as_bytes()
        } else {
            std::hint::cold_path();
            self.value(text, index) == name
        }
    }

    /// A list's items, or a map's keys and values in turn, as they are written.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        let end = self.after(index);
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(index + 1), move |&child| within(self.after(child)))
    }

    pub fn table(&self, map: usize) -> Option<&Table> {
        self.nodes[map].flags.contains(Flags::TABLE).then(|| self.tables.get(&map)).flatten()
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
            let mut keys = self.find_effective_keys(text, collection);
            let in_order = distances(&keys);
            keys.sort_unstable_by_key(|&key| self.value(text, key));
            Table { in_order, by_name: distances(&keys), ..Table::default() }
        };
        self.tables.insert(collection, table);
        self.nodes[collection].flags |= Flags::TABLE;
    }

    /// Finds the keys that Kubernetes sees, in the order in which they are written.
    ///
    /// A later entry overrides an earlier one, even if it is a `<<`. Within one `<<`, the first map has priority.
    fn find_effective_keys(&self, text: &str, map: usize) -> Vec<usize> {
        let written: Vec<_> = self.children(map).step_by(2).collect();
        let mut seen = HashSet::default();
        let mut is_new = |&key: &usize| seen.insert(self.value(text, key));
        let mut keys = Vec::with_capacity(written.len());
        for &key in written.iter().rev() {
            if self.nodes[key].flags.contains(Flags::MERGE_KEY) {
                let merged = self.merged_maps(key + 1).into_iter().flatten().flat_map(|map| self.effective_keys(map));
                keys.extend(merged.filter(&mut is_new).collect::<Vec<_>>().into_iter().rev());
            } else if is_new(&key) {
                keys.push(key);
            }
        }
        keys.reverse();
        keys
    }

    fn effective_keys(&self, map: usize) -> Vec<usize> {
        match self.table(map) {
            Some(table) => table.in_order.iter().map(|&distance| offset(map, distance)).collect(),
            None => self.children(map).step_by(2).collect(),
        }
    }
}

pub(super) fn offset(index: usize, distance: i32) -> usize {
    index.wrapping_add_signed(distance as isize)
}
