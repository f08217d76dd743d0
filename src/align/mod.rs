//! Pairs the items of two lists: equal items first, then by key, then by likeness.

mod finder;
mod item_key;
mod likeness;

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef};

pub(crate) use self::finder::{Finder, Found, indexes_of, sorted};
pub(crate) use self::item_key::{ItemKey, is_same_key};
pub(crate) use self::likeness::Features;
use crate::schema::Identity;

/// Which item of an old list became which item of a new one. Each `pair_` method looks only at unpaired items.
pub(crate) struct Alignment<'n> {
    pub old: Vec<NodeRef<'n>>,
    pub new: Vec<NodeRef<'n>>,
    /// For each old item, the index of its new one.
    pub new_of: Vec<Option<usize>>,
    /// For each new item, the index of its old one.
    pub old_of: Vec<Option<usize>>,
}

impl<'n> Alignment<'n> {
    /// Pairs the items that are equal.
    pub fn new(old: impl IntoIterator<Item = NodeRef<'n>>, new: impl IntoIterator<Item = NodeRef<'n>>) -> Self {
        let (old, new) = (Vec::from_iter(old), Vec::from_iter(new));
        // Pairing from both ends first keeps repeated items, such as `--set`, where they are.
        let is_equal = |&(from, to): &(usize, usize)| old[from] == new[to];
        let head = (0..old.len()).zip(0..new.len()).take_while(is_equal).count();
        let tail: Vec<_> = (head..old.len()).rev().zip((head..new.len()).rev()).take_while(is_equal).collect();
        let mut alignment = Self { new_of: vec![None; old.len()], old_of: vec![None; new.len()], old, new };
        (0..head).zip(0..head).chain(tail).for_each(|(from, to)| alignment.pair(from, to));
        alignment.pair_by(Some);
        alignment
    }

    /// Pairs equal items, then those of one identity, then those that lack the identity, in order.
    pub fn by_identity(
        identity: &'static Identity,
        old: NodeRef<'n>,
        new: impl IntoIterator<Item = NodeRef<'n>>,
    ) -> Self {
        let mut alignment = Self::new(old.items(), new);
        alignment.pair_by_key(ItemKey::Identity(identity));
        alignment.pair_by(|item| (!identity.is_present_in(item)).then_some(()));
        alignment
    }

    /// Pairs two items, unless either is paired already.
    pub fn pair(&mut self, old: usize, new: usize) {
        if self.new_of[old].is_none() && self.old_of[new].is_none() {
            (self.new_of[old], self.old_of[new]) = (Some(new), Some(old));
        }
    }

    /// The indexes of each pair, old and new, in the order of the old list.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.new_of.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
    }

    pub fn unpaired_old(&self) -> Vec<usize> {
        (0..self.old.len()).filter(|&old| self.new_of[old].is_none()).collect()
    }

    pub fn unpaired_new(&self) -> Vec<usize> {
        (0..self.new.len()).filter(|&new| self.old_of[new].is_none()).collect()
    }

    /// Pairs the items for which `key_of` gives the same, in order.
    pub fn pair_by<K: Hash + Eq>(&mut self, key_of: impl Fn(NodeRef<'n>) -> Option<K>) {
        let mut by_key: HashMap<K, VecDeque<usize>> = HashMap::default();
        for old in self.unpaired_old() {
            key_of(self.old[old]).into_iter().for_each(|key| by_key.entry(key).or_default().push_back(old));
        }
        for new in self.unpaired_new() {
            if let Some(old) = key_of(self.new[new]).and_then(|key| by_key.get_mut(&key)?.pop_front()) {
                self.pair(old, new);
            }
        }
    }

    /// Pairs each old item with a new one for which `fits(old, new)` holds, the largest old items first.
    pub fn pair_where(&mut self, fits: impl Fn(NodeRef<'n>, NodeRef<'n>) -> bool) {
        fn size(value: NodeRef<'_>) -> usize {
            1 + value.children().map(size).sum::<usize>()
        }
        let (mut olds, mut news) = (self.unpaired_old(), VecDeque::from(self.unpaired_new()));
        let most = finder::comparisons_for_each_of(olds.len());
        // Too many to compare each with each are tried in their order, in which they mostly still stand.
        if news.len() <= most {
            olds.sort_by_cached_key(|&old| Reverse(size(self.old[old])));
        }
        for old in olds {
            let found = news.iter().take(most).position(|&new| fits(self.old[old], self.new[new]));
            if let Some(new) = found.and_then(|position| news.remove(position)) {
                self.pair(old, new);
            }
        }
    }

    /// Pairs each new item with an old one that it would be merged into.
    pub fn pair_by_key(&mut self, key: ItemKey<'_>) {
        let candidates = self.unpaired_old();
        if candidates.is_empty() {
            return;
        }
        // An item that has been paired is blanked here, so that no later search has to pass over it.
        let mut unpaired = Node::list_of(candidates.iter().map(|&old| self.old[old]));
        let (finder, blank) = (Finder::new(key, candidates.len()), Node::null());
        // Several items may share a key, so the pairs that keep every field are made first.
        for must_keep_fields in [true, false] {
            for new in self.unpaired_new() {
                let item = self.new[new];
                let (Found::Items(found) | Found::Ambiguous(found)) = finder.find(unpaired.view(), item) else {
                    continue;
                };
                let old = |index: usize| self.old[candidates[index]];
                let keeps_fields = |&index: &usize| old(index).fields().all(|(name, _)| item.get(name).is_some());
                let mut found = found.into_iter().filter(|_| !item.is_null());
                let best = match must_keep_fields {
                    true => found.filter(keeps_fields).max_by_key(|&index| (old(index).len(), Reverse(index))),
                    false => found.next(),
                };
                if let Some(index) = best {
                    self.pair(candidates[index], new);
                    unpaired.edit_item(index, |item| *item = blank.clone());
                }
            }
        }
    }
}
