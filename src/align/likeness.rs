//! Pairs the items that have no key in common by how alike they are, in linear time.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use krm_fn::yaml::NodeRef;

use super::Alignment;

/// A feature that more items have says little, and following it would take quadratic time.
const MAX_HOLDERS: usize = 32;
/// How many old items each new one is compared with in full.
const MAX_CANDIDATES: usize = 8;

/// Hashes of what an item holds.
#[derive(Default)]
pub(crate) struct Features(Vec<u64>);

impl<'n> Alignment<'n> {
    /// Pairs the most similar items first, where they share more than `min_percent` of their features and `may_pair`.
    pub fn pair_similar(
        &mut self,
        min_percent: usize,
        features_of: impl Fn(NodeRef<'n>) -> Features,
        may_pair: impl Fn(NodeRef<'n>, NodeRef<'n>) -> bool,
    ) {
        let (olds, news) = (self.unpaired_old(), self.unpaired_new());
        if olds.is_empty() || news.is_empty() {
            return;
        }
        let old_features: Vec<_> = olds.iter().map(|&old| features_of(self.old[old]).into_set()).collect();
        let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
        for (holder, features) in old_features.iter().enumerate() {
            features.iter().for_each(|&feature| holders.entry(feature).or_default().push(holder));
        }
        let mut scored = Vec::new();
        for new in news {
            let own = features_of(self.new[new]).into_set();
            let rare = own.iter().filter_map(|feature| holders.get(feature)).filter(|all| all.len() <= MAX_HOLDERS);
            let mut hits: Vec<usize> = rare.flatten().copied().collect();
            hits.sort_unstable();
            let mut candidates: Vec<_> = hits.chunk_by(usize::eq).map(|run| (Reverse(run.len()), run[0])).collect();
            candidates.retain(|&(_, holder)| may_pair(self.old[olds[holder]], self.new[new]));
            candidates.sort_unstable();
            for (_, holder) in candidates.into_iter().take(MAX_CANDIDATES) {
                let other = &old_features[holder];
                let shared = own.iter().filter(|feature| other.binary_search(feature).is_ok()).count();
                let per_million = 2_000_000 * shared as u64 / (own.len() + other.len()) as u64;
                if per_million > min_percent as u64 * 10_000 {
                    scored.push((Reverse(per_million), new, olds[holder]));
                }
            }
        }
        scored.sort_unstable();
        scored.into_iter().for_each(|(_, new, old)| self.pair(old, new));
    }

    /// Pairs the items that stand in the same gap between paired ones.
    pub fn pair_in_gaps(&mut self) {
        for new in 0..self.new.len() {
            let old = new.checked_sub(1).map_or(Some(0), |before| self.old_of[before].map(|old| old + 1));
            if let Some(old) = old.filter(|&old| old < self.old.len()) {
                self.pair(old, new);
            }
        }
    }

    /// For each new item, whether it is among the most that can stay where they are while the others move.
    pub fn stays(&self) -> Vec<bool> {
        // A longest increasing subsequence: `ends[n]` ends the best one of `n + 1` pairs so far.
        let mut ends: Vec<(usize, usize)> = Vec::new();
        let mut before = vec![None; self.new.len()];
        for (new, old) in self.old_of.iter().enumerate().filter_map(|(new, old)| Some((new, (*old)?))) {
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

    /// Whether the paired items stand in another order in the new list.
    pub fn is_reordered(&self) -> bool {
        !self.new_of.iter().flatten().is_sorted()
    }
}

impl Features {
    /// Each line of each scalar in `value`, with the keys that lead to it.
    pub fn of(value: NodeRef<'_>) -> Self {
        let mut features = Self::default();
        features.add_value((), value);
        features
    }

    /// The share of these that `other` has too.
    pub fn percent_in(self, other: Self) -> usize {
        let (own, other) = (self.into_set(), other.into_set());
        100 * own.iter().filter(|feature| other.binary_search(feature).is_ok()).count() / own.len().max(1)
    }

    pub fn add(&mut self, feature: impl Hash) {
        self.0.push(FixedState::default().hash_one(feature));
    }

    /// Adds the features of `value`, such that only values with the same `context` share them.
    pub fn add_value(&mut self, context: impl Hash, value: NodeRef<'_>) {
        self.add_below(FixedState::default().hash_one(context), value);
    }

    fn add_below(&mut self, context: u64, value: NodeRef<'_>) {
        value.text().lines().for_each(|line| self.add((context, line)));
        value.items().for_each(|item| self.add_below(context, item));
        value.fields().for_each(|(key, child)| self.add_value((context, key), child));
    }

    fn into_set(mut self) -> Vec<u64> {
        self.0.sort_unstable();
        self.0.dedup();
        self.0
    }
}
