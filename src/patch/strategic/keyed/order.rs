//! The order of a merged list, which is Kubernetes' own.
//!
//! Items that a merge does not involve stay together, so each stretch of them is ordered as one item: its first.
//! A small patch on a long list then costs as little as on a short one.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::Node;

use crate::schema::Placement;

/// A list, cut into the items that may move or go and the stretches between them.
pub(super) struct Outline {
    /// By the index at which each starts.
    pieces: BTreeMap<usize, Piece>,
}

#[derive(Clone, Copy)]
enum Piece {
    Involved,
    Stretch { length: usize },
}

impl Outline {
    pub fn new(length: usize, involved: impl Iterator<Item = usize>) -> Self {
        let mut pieces: BTreeMap<_, _> = involved.map(|index| (index, Piece::Involved)).collect();
        let starts = [0].into_iter().chain(pieces.keys().map(|index| index + 1));
        let stretches: Vec<_> = starts.zip(pieces.keys().copied().chain([length])).collect();
        for (start, end) in stretches.into_iter().filter(|(start, end)| start < end) {
            pieces.insert(start, Piece::Stretch { length: end - start });
        }
        Self { pieces }
    }

    pub fn starts(&self) -> impl Iterator<Item = usize> {
        self.pieces.keys().copied()
    }

    /// The position that each piece comes to, if they stand in this order.
    pub fn positions(&self, arranged: &[usize]) -> impl Iterator<Item = (usize, usize)> {
        arranged.iter().scan(0, |next, &start| {
            let length = if let Piece::Stretch { length } = self.pieces[&start] { length } else { 1 };
            Some((start, std::mem::replace(next, *next + length)))
        })
    }

    /// Makes the list hold these pieces, in this order.
    pub fn rearrange(&self, list: &mut Node, arranged: &[usize]) {
        if self.starts().eq(arranged.iter().copied()) {
            return;
        }
        let involved = self.pieces.iter().rev().filter(|(_, piece)| matches!(piece, Piece::Involved));
        let mut taken: HashMap<_, _> =
            involved.filter_map(|(&index, _)| Some((index, list.remove_item(index)?))).collect();
        for (start, position) in self.positions(arranged) {
            if let Some(item) = taken.remove(&start) {
                list.insert_item(position, item);
            }
        }
    }
}

/// Interleaves the items that the patch orders with the rest of `kept`. Items from `base_length` on are new.
///
/// An item that the patch does not name comes before a named one exactly if it did in the base. So a new item follows
/// the one named before it, and existing items move only when the patch lists them against the base's order.
pub(super) fn arrange(
    kept: impl Iterator<Item = usize>,
    ordered: &[usize],
    base_length: usize,
    placement: Placement,
) -> Vec<usize> {
    let is_ordered: HashSet<_> = ordered.iter().collect();
    let mut others = kept.filter(|index| !is_ordered.contains(index)).peekable();
    let mut arranged = Vec::new();
    if placement == Placement::Last && ordered.iter().all(|&index| index >= base_length) {
        arranged.extend(others.by_ref());
    }
    for &index in ordered {
        if index < base_length {
            arranged.extend(std::iter::from_fn(|| others.next_if(|&other| other < index)));
        }
        arranged.push(index);
    }
    arranged.extend(others);
    arranged
}

/// Orders and `adjust`s the list again until neither moves anything, so that a second merge finds nothing to do.
pub(super) fn settle(
    mut items: Vec<usize>,
    ordered: &[usize],
    adjust: impl Fn(Vec<usize>) -> Vec<usize>,
) -> Vec<usize> {
    const MOST_TURNS: usize = 8;
    for _ in 0..MOST_TURNS {
        let position_of: HashMap<_, _> = items.iter().zip(0..).collect();
        let positions: Vec<usize> = ordered.iter().map(|item| position_of[item]).collect();
        let arranged = arrange(0..items.len(), &positions, items.len(), Placement::First);
        let next = adjust(arranged.into_iter().map(|position| items[position]).collect());
        if std::mem::replace(&mut items, next) == items {
            break;
        }
    }
    items
}
