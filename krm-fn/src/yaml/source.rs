//! A parsed text, and a cursor on one of its nodes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use super::error::SyntaxError;
use super::tree::{Flags, Form, PackedNode, Properties, Tree, offset};
use super::{lines, read};

pub(super) struct Source {
    pub text: String,
    pub tree: Tree,
    line_starts: OnceLock<Vec<u32>>,
    /// Cached documents of long strings, by node index.
    pub documents: Mutex<BTreeMap<usize, super::embedded::Content>>,
}

impl Source {
    pub fn parse(text: String) -> Result<Arc<Self>, SyntaxError> {
        let tree = read::tree(&text)?;
        Ok(Arc::new(Self { text, tree, line_starts: OnceLock::new(), documents: Mutex::default() }))
    }

    /// The line that holds this byte, counted from 1.
    pub fn line_of(&self, at: usize) -> usize {
        let next =
            |&start: &u32| Some(lines::next_line(&self.text, start as usize) as u32).filter(|&next| next > start);
        let starts = self.line_starts.get_or_init(|| std::iter::successors(Some(0), next).collect());
        starts.partition_point(|&start| start as usize <= at.min(self.text.len().saturating_sub(1)))
    }
}

/// A node as it is written: an alias is an alias until [`Parsed::resolved`] follows it.
#[derive(Clone, Copy)]
pub(super) struct Parsed<'a> {
    pub source: &'a Arc<Source>,
    pub index: usize,
}

impl PartialEq for Parsed<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && Arc::ptr_eq(self.source, other.source)
    }
}

impl<'a> Parsed<'a> {
    #[inline]
    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    #[inline]
    pub fn tree(self) -> &'a Tree {
        &self.source.tree
    }

    pub fn source_text(self) -> &'a str {
        &self.source.text
    }

    #[inline]
    fn packed(self) -> &'a PackedNode {
        &self.tree().nodes[self.index]
    }

    #[inline]
    pub fn form(self) -> Form {
        self.packed().form
    }

    #[inline]
    pub fn is(self, flags: Flags) -> bool {
        self.packed().flags.contains(flags)
    }

    pub fn start(self) -> usize {
        self.packed().start as usize
    }

    pub fn end(self) -> usize {
        self.range().end
    }

    pub fn range(self) -> Range<usize> {
        self.tree().range(self.index)
    }

    pub fn spelling(self) -> &'a str {
        &self.source_text()[self.range()]
    }

    #[inline]
    pub fn value(self) -> &'a str {
        self.tree().value(&self.source.text, self.index)
    }

    #[inline(always)]
    pub fn has_value(self, name: &str) -> bool {
        self.tree().has_value(&self.source.text, self.index, name)
    }

    #[inline]
    pub fn resolved(self) -> Self {
        self.at(self.tree().resolve(self.index))
    }

    #[inline]
    pub fn after(self) -> usize {
        self.tree().after(self.index)
    }

    pub fn has_children(self) -> bool {
        self.after() > self.index + 1
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.tree().children(self.index).map(move |child| self.at(child))
    }

    /// This node and all that it holds, in document order.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.after()).map(move |index| self.at(index))
    }

    /// The value of this key.
    pub fn map_value(self) -> Self {
        self.at(self.index + 1)
    }

    /// The key of this value.
    pub fn map_key(self) -> Option<Self> {
        self.is(Flags::MAP_VALUE).then(|| self.at(self.index - 1))
    }

    /// The value under `name` in this map.
    pub fn get(self, name: &str) -> Option<Self> {
        if let Some(table) = self.tree().table(self.index) {
            let key = |distance: i32| self.at(offset(self.index, distance));
            let found = table.by_name.binary_search_by(|&distance| key(distance).value().cmp(name)).ok()?;
            return Some(key(table.by_name[found]).map_value());
        }
        let (mut key, end) = (self.at(self.index + 1), self.after());
        while key.index < end {
            if key.has_value(name) {
                return Some(key.map_value());
            }
            key = self.at(key.map_value().after());
        }
        None
    }

    fn properties(self) -> Option<&'a Properties> {
        self.is(Flags::PROPERTIES).then(|| self.tree().properties.get(&self.index)).flatten()
    }

    pub fn anchor(self) -> Option<&'a str> {
        Some(&self.source_text()[self.properties()?.anchor.clone()?])
    }

    pub fn tag(self) -> Option<&'a str> {
        Some(&self.source_text()[self.properties()?.tag.clone()?])
    }

    /// Where the node starts, with its anchor, tag and `?`.
    pub fn outer_start(self) -> usize {
        let Some(properties) = self.properties() else { return self.start() };
        let anchor = properties.anchor.as_ref().map(|name| name.start - 1);
        let tag = properties.tag.as_ref().map(|tag| tag.start);
        [anchor, tag, properties.question_mark].into_iter().flatten().fold(self.start(), usize::min)
    }

    /// The indentation of a block scalar's content.
    pub fn content_indent(self) -> Option<usize> {
        self.form().is_block_scalar().then(|| self.tree().decoded[self.tree().link(self.index)].indent)
    }
}
