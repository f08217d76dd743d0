//! Which old item of a list each new one was.

use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};

use super::matching::{Matching, Side, Traits};
use crate::patch::{Finder, Found, ItemKey};
use crate::schema::{DeclaredKey, part_of};

pub(super) struct Alignment<'n> {
    pub old: Vec<NodeRef<'n>>,
    pub new: Vec<NodeRef<'n>>,
    pub matching: Matching,
}

impl<'n> Alignment<'n> {
    /// Pairs the items that are equal, then those that have the same key.
    pub fn new(old: NodeRef<'n>, new: NodeRef<'n>, key: ItemKey<'_>) -> Self {
        let (old, new): (Vec<_>, Vec<_>) = (old.items().collect(), new.items().collect());
        let mut matching = Matching::new(old.len(), new.len());
        // Matching from both ends first keeps repeated items, such as `--set`, in their places.
        let is_same = |&(from, to): &(usize, usize)| old[from] == new[to];
        let head = (0..old.len()).zip(0..new.len()).take_while(is_same).count();
        let tail = (head..old.len()).rev().zip((head..new.len()).rev()).take_while(is_same);
        (0..head).zip(0..head).chain(tail).for_each(|(from, to)| matching.join(from, to));
        let item = |side: Side, index: usize| side.pick(&old, &new)[index];
        matching.by_key(|side, index| Some(item(side, index)));
        matching.by_key(|side, index| key_of(item(side, index), key));
        Self { old, new, matching }
    }

    /// Whether so many items share a key or, with none, a value that the engine's search among them would be slow.
    pub fn is_crowded(&self, key: ItemKey<'_>) -> bool {
        const MOST_REPEATS: usize = 100;
        [&self.old, &self.new].into_iter().any(|items| {
            let whole = |item| key.parts().next().is_none().then_some(item);
            let keys: HashSet<_> = items.iter().map(|&item| (key_of(item, key), whole(item))).collect();
            items.len() > keys.len() + MOST_REPEATS
        })
    }

    /// Pairs each new item with the single one that it would be merged into, such as a port of the same name.
    pub fn pair_as_merged(&mut self, key: ItemKey<'_>) {
        let (olds, news) = (self.matching.singles(Side::Old), self.matching.singles(Side::New));
        let items = Node::list_of(olds.iter().map(|&index| self.old[index]));
        let mut finder = Finder::new(key, olds.len());
        for new in news {
            if let Found::Items(found) = finder.find(items.view(), self.new[new])
                && let [found] = found[..]
            {
                finder.gone.insert(found);
                self.matching.join(olds[found], new);
            }
        }
    }

    /// Pairs flags of one name, similar maps, and then what stands in the same gap between paired items.
    pub fn pair_by_likeness(&mut self) {
        const LEAST_PERCENT: usize = 40;
        let item = |side: Side, index: usize| side.pick(&self.old, &self.new)[index];
        self.matching.by_key(|side, index| flag_name(item(side, index)));
        self.matching.by_similarity(LEAST_PERCENT, |side, index| {
            let mut traits = Traits::default();
            traits.add_value((), item(side, index));
            traits
        });
        for new in 0..self.new.len() {
            let old = new.checked_sub(1).map_or(Some(0), |before| self.matching.old_of[before].map(|old| old + 1));
            if let Some(old) = old.filter(|&old| old < self.old.len()) {
                self.matching.join(old, new);
            }
        }
    }

    /// For each new item, whether it is among the most that can stay where they are.
    pub fn stays(&self) -> Vec<bool> {
        // A longest increasing subsequence: `ends[n]` ends the best one of `n + 1` pairs so far.
        let mut ends: Vec<(usize, usize)> = Vec::new();
        let mut before = vec![None; self.new.len()];
        for (old, new) in self.matching.pairs() {
            let length = ends.partition_point(|&(end, _)| end < old);
            before[new] = length.checked_sub(1).map(|shorter| ends[shorter].1);
            match ends.get_mut(length) {
                Some(end) => *end = (old, new),
                None => ends.push((old, new)),
            }
        }
        let mut stays = vec![false; self.new.len()];
        std::iter::successors(ends.last().map(|&(_, new)| new), |&new| before[new]).for_each(|new| stays[new] = true);
        stays
    }
}

/// `--workers=` of `--workers=4`.
pub(super) fn flag_name(item: NodeRef<'_>) -> Option<&str> {
    let text = item.as_str()?;
    text.find('=').map(|sign| &text[..=sign])
}

fn key_of<'n>(item: NodeRef<'n>, key: ItemKey<'_>) -> Option<Vec<Option<NodeRef<'n>>>> {
    let parts: Vec<_> = key.parts().map(|part| part_of(item, part)).collect();
    let is_lone = matches!(key, ItemKey::Declared(DeclaredKey::LoneContainer));
    (is_lone || parts.iter().any(Option::is_some)).then_some(parts)
}
