//! Gives each value of a resource an id that it keeps while the items before it come, go and move.

use std::rc::Rc;

use foldhash::HashMap;

use crate::edit::{Change, ChangeKind};
use crate::path::Step;

/// A field keeps its id when its value is replaced or removed. A new item gets a new one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ValueId(u32);

/// Only the values that were asked for have an entry.
pub(super) struct ValueIds(Vec<Entry>);

#[derive(Default)]
struct Entry {
    parent: Option<ValueId>,
    /// `None` for an item.
    key: Option<Rc<str>>,
    children: Option<Box<Children>>,
}

#[derive(Default)]
struct Children {
    fields: HashMap<Rc<str>, ValueId>,
    items: Items,
}

impl Default for ValueIds {
    fn default() -> Self {
        Self(vec![Entry::default()])
    }
}

impl ValueIds {
    pub const ROOT: ValueId = ValueId(0);

    fn children(&mut self, id: ValueId) -> &mut Children {
        self.0[id.0 as usize].children.get_or_insert_default()
    }

    /// The id of the value one step below `parent`. A document has that of its string.
    pub fn child(&mut self, parent: ValueId, step: Step<'_>) -> ValueId {
        let new = ValueId(self.0.len() as u32);
        let children = match step {
            Step::Document(_) => return parent,
            _ => self.children(parent),
        };
        let key = match step {
            Step::Key(key) if let Some(&known) = children.fields.get(key) => return known,
            Step::Key(key) => Some(Rc::clone(children.fields.entry(key.into()).insert_entry(new).key())),
            Step::Item { index, .. }
                if let known = *children.items.at(index).get_or_insert(new)
                    && known != new =>
            {
                return known;
            }
            _ => None,
        };
        self.0.push(Entry { parent: Some(parent), key, children: None });
        new
    }

    /// The id of the value at the end of some steps from the root.
    pub fn find<'s>(&mut self, steps: impl Iterator<Item = Step<'s>>) -> ValueId {
        steps.fold(Self::ROOT, |id, step| self.child(id, step))
    }

    /// Shifts items as a change does, and returns the id of the value that it adds, replaces, removes or moves.
    pub fn follow(&mut self, change: &Change) -> ValueId {
        let Some(last @ Step::Item { index, .. }) = change.path.last() else { return self.find(change.path.steps()) };
        let list = self.find(change.path.steps().take(change.path.depth() - 1));
        let items = &mut self.children(list).items;
        match change.kind {
            ChangeKind::Insert { .. } => items.insert(index, None),
            ChangeKind::Move { from } => {
                let moved = items.remove(from);
                items.insert(index, moved);
            }
            ChangeKind::Replace { .. } | ChangeKind::Remove { .. } => {}
        }
        let id = self.child(list, last);
        if matches!(change.kind, ChangeKind::Remove { .. }) {
            self.children(list).items.remove(index);
        }
        id
    }

    /// Says which item of a list that was replaced each new item continues, if any.
    pub fn set_items(&mut self, list: ValueId, ids: &[Option<ValueId>]) {
        self.children(list).items = Items(ids.chunks(Items::BLOCK_LENGTH).map(<[_]>::to_vec).collect());
    }

    /// Forgets all that is inside a value, and returns its id and theirs.
    pub fn clear(&mut self, id: ValueId) -> Vec<ValueId> {
        let (mut ids, mut next) = (vec![id], 0);
        while let Some(id) = ids.get(next) {
            if let Some(children) = self.0[id.0 as usize].children.take() {
                ids.extend(children.fields.into_values().chain(children.items.0.into_iter().flatten().flatten()));
            }
            next += 1;
        }
        ids
    }

    /// The values from below the root down to this one, each with its key unless it is an item.
    pub fn way_to(&self, id: ValueId) -> Vec<(ValueId, Option<&str>)> {
        let entry = |id: ValueId| &self.0[id.0 as usize];
        let upwards = std::iter::successors(Some(id), |&id| entry(id).parent).filter(|&id| id != Self::ROOT);
        let mut way: Vec<_> = upwards.map(|id| (id, entry(id).key.as_deref())).collect();
        way.reverse();
        way
    }
}

/// The ids of a list's first items, in blocks, so that an insertion moves few of them.
#[derive(Default)]
struct Items(Vec<Vec<Option<ValueId>>>);

impl Items {
    const BLOCK_LENGTH: usize = 1024;

    /// The block that holds an index, and the offset in it. The list grows to have that index.
    fn locate(&mut self, mut index: usize) -> (&mut Vec<Option<ValueId>>, usize) {
        let mut block = 0;
        loop {
            if block == self.0.len() {
                self.0.push(Vec::new());
            }
            if block + 1 == self.0.len() && self.0[block].len() < Self::BLOCK_LENGTH {
                let length = self.0[block].len().max(index + 1).min(Self::BLOCK_LENGTH);
                self.0[block].resize(length, None);
            } else if self.0[block].len() >= 2 * Self::BLOCK_LENGTH {
                let second_half = self.0[block].split_off(Self::BLOCK_LENGTH);
                self.0.insert(block + 1, second_half);
            }
            match index.checked_sub(self.0[block].len()) {
                Some(rest) => (index, block) = (rest, block + 1),
                None => return (&mut self.0[block], index),
            }
        }
    }

    fn at(&mut self, index: usize) -> &mut Option<ValueId> {
        let (block, offset) = self.locate(index);
        &mut block[offset]
    }

    fn insert(&mut self, index: usize, id: Option<ValueId>) {
        let (block, offset) = self.locate(index);
        block.insert(offset, id);
    }

    fn remove(&mut self, index: usize) -> Option<ValueId> {
        let (block, offset) = self.locate(index);
        block.remove(offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_behave_as_one_list() {
        let (mut items, mut plain) = (Items::default(), vec![None; 3000]);
        for turn in 0..9000_u32 {
            let index = (turn as usize * 7919) % if turn % 2 == 0 { 50 } else { plain.len() };
            if turn % 5 == 0 {
                assert!(items.remove(index) == plain.remove(index));
            } else {
                items.insert(index, Some(ValueId(turn)));
                plain.insert(index, Some(ValueId(turn)));
            }
        }
        assert!(plain.iter().enumerate().all(|(index, id)| items.at(index) == id));
    }
}
