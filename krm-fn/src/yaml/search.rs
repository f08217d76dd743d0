//! Finding items. A long list that is searched again and again keeps an index, which follows edits of single items.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::index::{Indexes, KeyHash};
use super::list::{List, LongListState};
use super::node::{Node, Repr};
use super::order::ItemId;
use super::source::Parsed;
use super::tree::{Table, offset};
use super::view::{NodeRef, View};

impl<'a> NodeRef<'a> {
    /// The positions of the items that have `key` among their keys. In a long list they come in any order.
    ///
    /// `keys_of` gets `parameters` and an item, and must not search this same list. It is a function pointer, so its
    /// result depends on nothing else, and a long list can answer repeated searches from an index.
    ///
    /// ```
    /// # use krm_fn::yaml::Node;
    /// let ports = Node::parse("[{name: http}, {name: https}, {port: 53}]")?;
    /// assert!(ports.view().find_items("name", |field, port| port.get(field)?.as_text(), "https").eq([1]));
    /// # Ok::<(), krm_fn::yaml::SyntaxError>(())
    /// ```
    pub fn find_items<P: Copy + Hash, K: Hash + PartialEq, I: IntoIterator<Item = K>>(
        self,
        parameters: P,
        keys_of: fn(P, NodeRef<'a>) -> I,
        key: K,
    ) -> impl Iterator<Item = usize> {
        let search = (parameters, keys_of);
        let keys_of = move |item| keys_of(parameters, item);
        let mut lookup = LongList::of(self).and_then(|list| {
            let (search, ids) = (hash(search), (0..self.len()).filter_map(|position| list.id_at(position)));
            let is_indexed = list.indexes().prepare(search, ids, |id| hashes(keys_of(list.item(id))));
            is_indexed.then(|| Lookup { list, search, wanted: hash(&key) as KeyHash, from: 0 })
        });
        let mut scan = self.items().enumerate();
        std::iter::from_fn(move || {
            let has_key = |item| keys_of(item).into_iter().any(|own| own == key);
            match &mut lookup {
                Some(lookup) => lookup.next(has_key, |item| hashes(keys_of(item))),
                None => scan.find(|&(_, item)| has_key(item)).map(|(position, _)| position),
            }
        })
    }

    /// Whether any item passes `test`, which gets `parameters` and an item, as in [`NodeRef::find_items`].
    pub fn any_item<P: Copy + Hash>(self, parameters: P, test: fn(P, NodeRef<'a>) -> bool) -> bool {
        let mut passing =
            self.find_items((parameters, test), |(parameters, test), item| test(parameters, item).then_some(()), ());
        passing.next().is_some()
    }
}

/// A search that is under way in an index.
struct Lookup<'a> {
    list: LongList<'a>,
    search: u64,
    wanted: KeyHash,
    from: ItemId,
}

impl<'a> Lookup<'a> {
    /// Outdated entries are dropped on the way, so that no later search meets them.
    fn next<H: Iterator<Item = KeyHash>>(
        &mut self,
        has_key: impl Fn(NodeRef<'a>) -> bool,
        hashes_of: impl Fn(NodeRef<'a>) -> H,
    ) -> Option<usize> {
        loop {
            let id = self.list.indexes().next(self.search, self.wanted, self.from)?;
            self.from = id + 1;
            match self.list.position_of(id) {
                Some(position) if has_key(self.list.item(id)) => return Some(position),
                Some(_) if hashes_of(self.list.item(id)).any(|hash| hash == self.wanted) => {}
                _ => self.list.indexes().forget(self.search, self.wanted, id),
            }
        }
    }
}

fn hashes(keys: impl IntoIterator<Item = impl Hash>) -> impl Iterator<Item = KeyHash> {
    keys.into_iter().map(|key| hash(key) as KeyHash)
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// A list that can keep indexes.
#[derive(Clone, Copy)]
enum LongList<'a> {
    /// Its items' ids are their positions.
    Parsed(Parsed<'a>, &'a Table),
    Edited(&'a List, &'a LongListState),
}

impl<'a> LongList<'a> {
    fn of(node: NodeRef<'a>) -> Option<Self> {
        match node.0 {
            View::Edited(Node(Repr::List(list))) => Some(Self::Edited(list, list.long()?)),
            _ => node.table().filter(|_| node.is_list()).map(|(list, table)| Self::Parsed(list, table)),
        }
    }

    fn indexes(self) -> &'a Indexes {
        match self {
            Self::Parsed(_, table) => &table.indexes,
            Self::Edited(_, long) => &long.indexes,
        }
    }

    fn id_at(self, position: usize) -> Option<ItemId> {
        match self {
            Self::Parsed(..) => Some(position as ItemId),
            Self::Edited(_, long) => long.order.id_at(position),
        }
    }

    fn position_of(self, id: ItemId) -> Option<usize> {
        match self {
            Self::Parsed(..) => Some(id as usize),
            Self::Edited(_, long) => long.order.position_of(id),
        }
    }

    fn item(self, id: ItemId) -> NodeRef<'a> {
        match self {
            Self::Parsed(list, table) => list.at(offset(list.index, table.in_order[id as usize])).into(),
            Self::Edited(list, _) => list.by_id(id).value.view(),
        }
    }
}
