//! Finding items. A long list that is searched again and again keeps an index, which follows edits of single items.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::index::{Index, Indexes, KeyHash};
use super::list::{List, Long};
use super::node::{Node, Repr};
use super::order::ItemId;
use super::source::Parsed;
use super::tree::{Table, offset};
use super::view::{NodeRef, View};

impl<'a> NodeRef<'a> {
    /// The positions of the items that have `key` among their keys, in order.
    ///
    /// `kind` names what `keys_of` gives: searches of one kind share an index, so they must agree on an item's keys.
    ///
    /// ```
    /// # use krm_fn::yaml::Node;
    /// let ports = Node::parse("[{name: http}, {name: https}, {port: 53}]")?;
    /// assert_eq!(ports.view().find_items("name", |port| port.get("name")?.as_text(), "https"), [1]);
    /// # Ok::<(), krm_fn::yaml::SyntaxError>(())
    /// ```
    pub fn find_items<K: Hash + PartialEq, I: IntoIterator<Item = K>>(
        self,
        kind: impl Hash,
        keys_of: impl Fn(NodeRef<'a>) -> I,
        key: K,
    ) -> Vec<usize> {
        let mut positions = Vec::new();
        self.search(kind, keys_of, key, usize::MAX, |position| positions.push(position));
        positions.sort_unstable();
        positions
    }

    /// Whether any item passes `test`. `kind` names the test, as for [`NodeRef::find_items`].
    pub fn any_item(self, kind: impl Hash, test: impl Fn(NodeRef<'a>) -> bool) -> bool {
        let mut is_found = false;
        self.search(kind, |item| test(item).then_some(()), (), 1, |_| is_found = true);
        is_found
    }

    /// Visits the positions of up to `most` items that have the key, in any order.
    fn search<K: Hash + PartialEq, I: IntoIterator<Item = K>>(
        self,
        kind: impl Hash,
        keys_of: impl Fn(NodeRef<'a>) -> I,
        key: K,
        most: usize,
        mut visit: impl FnMut(usize),
    ) {
        let has_key = |item| keys_of(item).into_iter().any(|own| own == key);
        let hashes = |item| keys_of(item).into_iter().map(|key| hash(key) as KeyHash);
        let mut by_index = |list: LongList<'a>, index: &mut Index| {
            let (wanted, mut from, mut left) = (hash(&key) as KeyHash, 0, most);
            while let Some(id) = index.next(wanted, from).filter(|_| left > 0) {
                from = id + 1;
                match list.position_of(id) {
                    Some(position) if has_key(list.item(id)) => {
                        visit(position);
                        left -= 1;
                    }
                    Some(_) if hashes(list.item(id)).any(|hash| hash == wanted) => {}
                    _ => index.forget(wanted, id),
                }
            }
        };
        let indexed = LongList::of(self).and_then(|list| {
            let ids = (0..self.len()).filter_map(|position| list.id_at(position));
            list.indexes().with(hash(kind), ids, |id| hashes(list.item(id)), |index| by_index(list, index))
        });
        if indexed.is_none() {
            self.items().enumerate().filter(|&(_, item)| has_key(item)).take(most).for_each(|(at, _)| visit(at));
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// A list that can keep indexes.
#[derive(Clone, Copy)]
enum LongList<'a> {
    /// Its items' ids are their positions.
    Parsed(Parsed<'a>, &'a Table),
    Edited(&'a List, &'a Long),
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
