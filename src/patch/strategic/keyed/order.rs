//! The order of a merged list, which is Kubernetes' own.

use foldhash::{HashMap, HashSet};

use crate::schema::Placement;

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
    const MAX_TURNS: usize = 8;
    for _ in 0..MAX_TURNS {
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
