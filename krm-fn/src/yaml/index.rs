//! The search indexes of a long list. Each maps the hashes of keys to the items that have them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::order::ItemId;

/// Building an index costs about as much as this many scans.
const SCANS_BEFORE_INDEXING: usize = 4;

pub(super) type KeyHash = u32;

#[derive(Debug, Default)]
pub(super) struct Indexes {
    by_search: Mutex<HashMap<u64, Index>>,
    /// The items that were added or edited. An index reads their keys on its next search.
    changes: Vec<ItemId>,
}

impl Clone for Indexes {
    fn clone(&self) -> Self {
        Self { by_search: Mutex::new(self.by_search().clone()), changes: self.changes.clone() }
    }
}

/// Has every key of every item. It may also have outdated keys.
#[derive(Clone, Debug, Default)]
struct Index {
    entries: BTreeSet<(KeyHash, ItemId)>,
    searches: usize,
    changes_seen: usize,
}

impl Indexes {
    pub fn note_change(&mut self, id: ItemId) {
        self.changes.push(id);
    }

    /// Brings the index of this search up to date. `false` if the list has not been searched often enough to have one.
    pub fn prepare<H: Iterator<Item = KeyHash>>(
        &self,
        search: u64,
        ids: impl Iterator<Item = ItemId>,
        hashes_of: impl Fn(ItemId) -> H,
    ) -> bool {
        let mut by_search = self.by_search();
        let index = by_search.entry(search).or_default();
        let entries_of = |id| hashes_of(id).map(move |hash| (hash, id));
        match index.searches.cmp(&SCANS_BEFORE_INDEXING) {
            Ordering::Less => {}
            Ordering::Equal => index.entries = ids.flat_map(entries_of).collect(),
            Ordering::Greater => {
                index.entries.extend(self.changes[index.changes_seen..].iter().copied().flat_map(entries_of));
            }
        }
        index.changes_seen = self.changes.len();
        index.searches += 1;
        index.searches > SCANS_BEFORE_INDEXING
    }

    /// The first item from `from` on that has, or had, a key with this hash.
    pub fn next(&self, search: u64, hash: KeyHash, from: ItemId) -> Option<ItemId> {
        self.by_search().get(&search)?.entries.range((hash, from)..=(hash, ItemId::MAX)).next().map(|&(_, id)| id)
    }

    pub fn forget(&self, search: u64, hash: KeyHash, id: ItemId) {
        if let Some(index) = self.by_search().get_mut(&search) {
            index.entries.remove(&(hash, id));
        }
    }

    fn by_search(&self) -> MutexGuard<'_, HashMap<u64, Index>> {
        self.by_search.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
