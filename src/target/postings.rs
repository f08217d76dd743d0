//! The lookup tables of the index.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use krm_fn::yaml::NodeRef;

use super::pattern::End;

#[derive(Clone, Copy, Hash)]
pub(super) enum Facet<'a> {
    Id(&'a str),
    Key(&'a str),
    Pair(&'a str, &'a str),
}

/// Resource indexes by the hash of a name, a label key or a label.
#[derive(Default)]
pub(super) struct Postings(HashMap<u64, Vec<usize>>);

impl Postings {
    pub fn add(&mut self, facet: Facet<'_>, resource: usize) {
        let list = self.0.entry(FixedState::default().hash_one(facet)).or_default();
        if list.last() != Some(&resource) {
            list.push(resource);
        }
    }

    pub fn get(&self, facet: Facet<'_>) -> &[usize] {
        self.0.get(&FixedState::default().hash_one(facet)).map_or(&[], Vec::as_slice)
    }

    pub fn add_pairs<'a>(&mut self, pairs: impl Iterator<Item = (&'a str, NodeRef<'a>)>, resource: usize) {
        for (key, value) in pairs {
            self.add(Facet::Key(key), resource);
            self.add(Facet::Pair(key, value.text()), resource);
        }
    }
}

/// Resource indexes by a prefix or a suffix.
#[derive(Default)]
pub(super) struct ByAffix(BTreeMap<Vec<u8>, Vec<usize>>);

impl ByAffix {
    fn read_from(end: End, mut text: Vec<u8>) -> Vec<u8> {
        if end == End::Finish {
            text.reverse();
        }
        text
    }

    pub fn add(&mut self, end: End, text: &str, resource: usize) {
        self.0.entry(Self::read_from(end, text.into())).or_default().push(resource);
    }

    pub fn get(&self, end: End, affix: Vec<u8>) -> impl Iterator<Item = &[usize]> {
        let affix = Self::read_from(end, affix);
        self.0.range(affix.clone()..).take_while(move |(text, _)| text.starts_with(&affix)).map(|(_, list)| &list[..])
    }
}

/// How many bytes of a substring are indexed.
pub(super) const WINDOW: usize = 16;

/// Resource indexes by any substring. It holds each suffix of each text, cut or padded with zeros to [`WINDOW`] bytes.
pub(super) struct BySubstring(BTreeSet<([u8; WINDOW], usize)>);

impl BySubstring {
    pub fn new<'a>(texts: impl Iterator<Item = (&'a str, usize)>) -> Self {
        Self(texts.flat_map(|(text, resource)| suffixes(text, resource)).collect())
    }

    pub fn add(&mut self, text: &str, resource: usize) {
        self.0.extend(suffixes(text, resource));
    }

    /// The resources whose text contains the first [`WINDOW`] bytes of `substring`.
    pub fn get(&self, substring: &[u8]) -> impl Iterator<Item = &[usize]> + use<'_> {
        let range = (window(substring, 0), 0)..=(window(substring, u8::MAX), usize::MAX);
        self.0.range(range).map(|(_, resource)| std::slice::from_ref(resource))
    }
}

fn suffixes(text: &str, resource: usize) -> impl Iterator<Item = ([u8; WINDOW], usize)> {
    (0..text.len()).map(move |start| (window(&text.as_bytes()[start..], 0), resource))
}

fn window(text: &[u8], padding: u8) -> [u8; WINDOW] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(padding))
}
