//! A list that was made or edited. A long one takes thousands of edits and searches in about constant time each.

use std::sync::OnceLock;

use super::index::Indexes;
use super::node::{Item, Node};
use super::order::{ItemId, Order};
use super::source::Parsed;
use super::tree::MAX_SCANNED;
use super::view::NodeRef;

#[derive(Clone, Default)]
pub(super) struct List {
    /// In list order, or indexed by id once `long` is set.
    items: Vec<Item>,
    pub origin: Option<Node>,
    long: OnceLock<Box<LongListState>>,
}

#[derive(Clone)]
pub(super) struct LongListState {
    pub order: Order,
    pub indexes: Indexes,
}

impl List {
    pub fn new(items: Vec<Item>) -> Self {
        Self { items, ..Self::default() }
    }

    /// An editable copy of a parsed list, or of the list behind an alias.
    pub fn from_parsed(origin: Parsed<'_>) -> Self {
        let list = NodeRef::from(origin);
        let mut items = Vec::with_capacity(list.len());
        items.extend(list.items().filter_map(NodeRef::parsed).map(Item::parsed));
        Self { origin: Some(Node::parsed(origin)), ..Self::new(items) }
    }

    pub fn len(&self) -> usize {
        self.long.get().map_or(self.items.len(), |long| long.order.len())
    }

    #[inline]
    fn id_at(&self, position: usize) -> Option<usize> {
        match self.long.get() {
            Some(long) => long.order.id_at(position).map(|id| id as usize),
            None => Some(position),
        }
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<&Item> {
        self.items.get(self.id_at(position)?)
    }

    pub fn by_id(&self, id: ItemId) -> &Item {
        &self.items[id as usize]
    }

    pub fn get_mut(&mut self, position: usize) -> Option<&mut Item> {
        let id = self.id_at(position)?;
        if let Some(long) = self.long.get_mut() {
            long.indexes.note_change(id as ItemId);
        }
        self.items.get_mut(id)
    }

    /// Past the end, the item goes last.
    pub fn insert(&mut self, position: usize, item: Item) {
        let position = position.min(self.len());
        if let Some(long) = self.long_mut() {
            long.indexes.note_change(long.order.insert(position));
            self.items.push(item);
        } else {
            // Most lists are short and gain an item or two, so doubling would mostly be waste.
            self.items.reserve_exact(1);
            self.items.insert(position, item);
        }
    }

    pub fn remove(&mut self, position: usize) -> Option<Item> {
        match self.long_mut() {
            Some(long) => {
                let id = long.order.remove(position)?;
                Some(std::mem::replace(&mut self.items[id as usize], Node::null().into()))
            }
            None => (position < self.items.len()).then(|| self.items.remove(position)),
        }
    }

    /// The items in order. The caller may change them freely, so the indexes are dropped.
    pub fn items_mut(&mut self) -> &mut Vec<Item> {
        if let Some(long) = self.long.take() {
            self.items = long.order.ids().map(|id| self.by_id(id).clone()).collect();
        }
        &mut self.items
    }

    /// `None` for a short list, which is faster without indexes.
    pub fn long(&self) -> Option<&LongListState> {
        let new = || Box::new(LongListState { order: Order::new(self.items.len()), indexes: Indexes::default() });
        (self.items.len() > MAX_SCANNED).then(|| &**self.long.get_or_init(new))
    }

    fn long_mut(&mut self) -> Option<&mut LongListState> {
        self.long()?;
        self.long.get_mut().map(|long| &mut **long)
    }
}
