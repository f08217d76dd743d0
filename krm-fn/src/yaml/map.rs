//! An edited map. It keeps overridden and removed entries, because the writer needs them.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::node::Node;
use super::source::Parsed;
use super::tree::{Flags, MAX_SCANNED, offset};
use super::view::NodeRef;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Own,
    /// Inherited through `<<`. Written out only if the `<<` cannot be kept.
    Inherited,
    /// A `<<` entry.
    Merge,
    /// Overridden by a later entry with the same key, or by a later `<<`.
    Shadowed,
    /// Stays in the vector, so that the other entries keep their indexes.
    Removed,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub key: Node,
    pub value: Node,
    pub role: Role,
}

impl Entry {
    pub fn is_effective(&self) -> bool {
        matches!(self.role, Role::Own | Role::Inherited)
    }

    pub fn name(&self) -> &str {
        self.key.view().text()
    }

    fn has_name(&self, name: &str) -> bool {
        self.key.as_parsed().map_or_else(|| self.name() == name, |key| key.has_value(name))
    }
}

#[derive(Clone, Default)]
pub(super) struct Map {
    pub entries: Vec<Entry>,
    pub origin: Option<Node>,
    length: u32,
    /// The index of each key, for a large map.
    positions: Option<Box<Positions>>,
}

/// Holds no copy of the keys, which are read from the entries.
#[derive(Clone, Default)]
struct Positions {
    table: HashTable<u32>,
    hasher: RandomState,
}

impl Positions {
    fn find(&self, name: &str, entries: &[Entry]) -> Option<usize> {
        let found = self.table.find(self.hasher.hash_one(name), |&position| entries[position as usize].name() == name);
        found.map(|&position| position as usize)
    }

    fn add(&mut self, position: usize, entries: &[Entry]) {
        let hash = |&position: &u32| self.hasher.hash_one(entries[position as usize].name());
        self.table.insert_unique(hash(&(position as u32)), position as u32, hash);
    }

    fn remove(&mut self, position: usize, name: &str) {
        if let Ok(found) = self.table.find_entry(self.hasher.hash_one(name), |&other| other as usize == position) {
            found.remove();
        }
    }
}

impl Map {
    /// An editable copy of a parsed map, or of the map behind an alias.
    pub fn from_parsed(origin: Parsed<'_>) -> Self {
        let parsed = origin.resolved();
        let entry =
            |key: Parsed<'_>, role| Entry { key: Node::parsed(key), value: Node::parsed(key.map_value()), role };
        let written = || parsed.children().step_by(2);
        let mut entries = Vec::with_capacity(written().count());
        match parsed.tree().table(parsed.index) {
            None => entries.extend(written().map(|key| entry(key, Role::Own))),
            Some(table) => {
                let own: Vec<_> = written().map(|key| key.index).collect();
                let mut effective = table.in_order.iter().map(|&distance| offset(parsed.index, distance)).peekable();
                for key in written() {
                    if key.is(Flags::MERGE_KEY) {
                        entries.push(entry(key, Role::Merge));
                        let inherited = std::iter::from_fn(|| effective.next_if(|key| own.binary_search(key).is_err()));
                        entries.extend(inherited.map(|key| entry(parsed.at(key), Role::Inherited)));
                    } else {
                        let counts = effective.next_if_eq(&key.index).is_some();
                        entries.push(entry(key, if counts { Role::Own } else { Role::Shadowed }));
                    }
                }
            }
        }
        let length = entries.iter().filter(|entry| entry.is_effective()).count() as u32;
        let mut map = Self { entries, origin: Some(Node::parsed(origin)), length, positions: None };
        map.index_if_large();
        map
    }

    pub fn len(&self) -> usize {
        self.length as usize
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        match &self.positions {
            Some(positions) => positions.find(name, &self.entries),
            None => self.entries.iter().position(|entry| entry.is_effective() && entry.has_name(name)),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.position(name).map(|position| &self.entries[position].value)
    }

    /// The value, unless it is inherited through `<<`.
    pub fn get_own_mut(&mut self, name: &str) -> Option<&mut Node> {
        let position = self.position(name)?;
        Some(&mut self.entries[position]).filter(|entry| entry.role == Role::Own).map(|entry| &mut entry.value)
    }

    pub fn set(&mut self, name: &str, value: Node) {
        match self.position(name).map(|position| &mut self.entries[position]) {
            Some(entry) if entry.role == Role::Own => return entry.value = value,
            // An inherited value is overridden by a new entry after the `<<`, which replaces any entry before it.
            Some(_) => {
                self.remove(name);
                let shadowed =
                    self.entries.iter_mut().filter(|entry| entry.role == Role::Shadowed && entry.name() == name);
                shadowed.for_each(|entry| entry.role = Role::Removed);
            }
            None => {}
        }
        // Most maps are small and gain a key or two, so doubling would mostly be waste.
        if self.entries.len() < MAX_SCANNED {
            self.entries.reserve_exact(1);
        }
        self.entries.push(Entry { key: name.into(), value, role: Role::Own });
        self.length += 1;
        match &mut self.positions {
            Some(positions) => positions.add(self.entries.len() - 1, &self.entries),
            None => self.index_if_large(),
        }
    }

    /// A map of these keys, which all differ, and values.
    pub fn of_distinct(fields: impl Iterator<Item = (Node, Node)>) -> Self {
        let mut entries: Vec<_> = fields.map(|(key, value)| Entry { key, value, role: Role::Own }).collect();
        entries.shrink_to_fit();
        let mut map = Self { length: entries.len() as u32, entries, origin: None, positions: None };
        map.index_if_large();
        map
    }

    pub fn remove(&mut self, name: &str) -> Option<Node> {
        let position = self.position(name)?;
        if let Some(positions) = &mut self.positions {
            positions.remove(position, name);
        }
        self.length -= 1;
        let entry = &mut self.entries[position];
        entry.role = Role::Removed;
        Some(entry.value.clone())
    }

    /// Whether this `<<` would bring back a key that was removed.
    pub fn lacks_key_of(&self, merged: Parsed<'_>) -> bool {
        let maps = merged.tree().merged_maps(merged.index).into_iter().flatten();
        maps.flat_map(|map| NodeRef::from(merged.at(map)).fields()).any(|(name, _)| self.get(name).is_none())
    }

    fn index_if_large(&mut self) {
        if self.entries.len() > MAX_SCANNED {
            let mut positions = Positions { table: HashTable::with_capacity(self.len()), ..Positions::default() };
            let effective = (0..self.entries.len()).filter(|&position| self.entries[position].is_effective());
            effective.for_each(|position| positions.add(position, &self.entries));
            self.positions = Some(Box::new(positions));
        }
    }
}
