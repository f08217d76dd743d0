//! What a long list remembers of the searches on it: for each kind of search, its items by the hashes of their keys.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::order::ItemId;

/// Building an index costs about as much as this many scans.
const SCANS_BEFORE_INDEXING: usize = 4;

pub(super) type KeyHash = u32;

#[derive(Debug, Default)]
pub(super) struct Indexes {
    by_kind: Mutex<HashMap<u64, Index>>,
    /// Each item that was added or edited. An index catches up on its next search, which knows how to find the keys.
    changes: Vec<ItemId>,
}

/// A copy of a list is about to differ from it, and starts afresh.
impl Clone for Indexes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Holds every key of every item, and may hold some that an item no longer has.
#[derive(Debug, Default)]
pub(super) struct Index {
    entries: BTreeSet<(KeyHash, ItemId)>,
    searches: usize,
    changes_seen: usize,
}

impl Indexes {
    pub fn note_change(&mut self, id: ItemId) {
        self.changes.push(id);
    }

    /// Runs `search` on the index of this kind, unless the list has not yet been searched often enough to have one.
    pub fn with<R, H: Iterator<Item = KeyHash>>(
        &self,
        kind: u64,
        ids: impl Iterator<Item = ItemId>,
        hashes_of: impl Fn(ItemId) -> H,
        search: impl FnOnce(&mut Index) -> R,
    ) -> Option<R> {
        // The index is taken out, so that no lock is held while the caller's code runs.
        let mut index = self.by_kind().remove(&kind).unwrap_or_default();
        let entries_of = |id| hashes_of(id).map(move |hash| (hash, id));
        let unseen = &self.changes[std::mem::replace(&mut index.changes_seen, self.changes.len())..];
        if index.searches == SCANS_BEFORE_INDEXING {
            index.entries = ids.flat_map(entries_of).collect();
        } else if index.searches > SCANS_BEFORE_INDEXING {
            index.entries.extend(unseen.iter().copied().flat_map(entries_of));
        }
        index.searches += 1;
        let result = (index.searches > SCANS_BEFORE_INDEXING).then(|| search(&mut index));
        self.by_kind().insert(kind, index);
        result
    }

    fn by_kind(&self) -> MutexGuard<'_, HashMap<u64, Index>> {
        self.by_kind.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Index {
    /// The first item from `from` on that has, or had, a key with this hash.
    pub fn next(&self, hash: KeyHash, from: ItemId) -> Option<ItemId> {
        self.entries.range((hash, from)..=(hash, ItemId::MAX)).next().map(|&(_, id)| id)
    }

    pub fn forget(&mut self, hash: KeyHash, id: ItemId) {
        self.entries.remove(&(hash, id));
    }
}
