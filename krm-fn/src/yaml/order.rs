//! The order of a long list. It is kept in blocks, so that an insertion or removal moves only a few items.

/// A block is split once it is twice this long.
const BLOCK_LENGTH: usize = 256;

/// Identifies an item. Unlike its position, it never changes.
pub(super) type ItemId = u32;

#[derive(Clone)]
pub(super) struct Order {
    /// Never empty.
    blocks: Vec<Block>,
    /// The index of each item's block, by item id.
    block_of: Vec<u32>,
}

#[derive(Clone)]
struct Block {
    /// The position of its first item.
    start: usize,
    ids: Vec<ItemId>,
}

impl Order {
    /// The items from 0 to `length`, in that order.
    pub fn new(length: usize) -> Self {
        let block = Block { start: 0, ids: (0..length as ItemId).collect() };
        let mut order = Self { blocks: vec![block], block_of: vec![0; length] };
        order.even_out();
        order
    }

    pub fn len(&self) -> usize {
        self.blocks.last().map_or(0, |last| last.start + last.ids.len())
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> {
        self.blocks.iter().flat_map(|block| block.ids.iter().copied())
    }

    pub fn id_at(&self, position: usize) -> Option<ItemId> {
        let block = &self.blocks[self.block_at(position)];
        block.ids.get(position - block.start).copied()
    }

    /// `None` if the item was removed.
    pub fn position_of(&self, id: ItemId) -> Option<usize> {
        let block = &self.blocks[self.block_of[id as usize] as usize];
        block.ids.iter().position(|&other| other == id).map(|offset| block.start + offset)
    }

    /// Puts the next item at `position`, which is at most the length.
    pub fn insert(&mut self, position: usize) -> ItemId {
        let (id, number) = (self.block_of.len() as ItemId, self.block_at(position));
        self.block_of.push(number as u32);
        self.blocks[number + 1..].iter_mut().for_each(|later| later.start += 1);
        let block = &mut self.blocks[number];
        block.ids.insert(position - block.start, id);
        if block.ids.len() >= 2 * BLOCK_LENGTH {
            self.even_out();
        }
        id
    }

    pub fn remove(&mut self, position: usize) -> Option<ItemId> {
        let (id, number) = (self.id_at(position)?, self.block_at(position));
        self.blocks[number + 1..].iter_mut().for_each(|later| later.start -= 1);
        let block = &mut self.blocks[number];
        block.ids.remove(position - block.start);
        Some(id)
    }

    fn block_at(&self, position: usize) -> usize {
        self.blocks.partition_point(|block| block.start <= position) - 1
    }

    fn even_out(&mut self) {
        let ids: Vec<_> = self.ids().collect();
        self.block_of.fill(0);
        self.blocks.truncate(usize::from(ids.is_empty()));
        for (number, ids) in ids.chunks(BLOCK_LENGTH).enumerate() {
            ids.iter().for_each(|&id| self.block_of[id as usize] = number as u32);
            self.blocks.push(Block { start: number * BLOCK_LENGTH, ids: ids.to_vec() });
        }
    }
}
