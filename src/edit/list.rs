//! Adds, removes and reorders the items of one list in a single step.

use std::collections::BTreeMap;

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef};

use super::{Editable, Editor};
use crate::align::ItemKey;

/// Until [`ListEdit::finish`], new items wait at the end and removed ones stay, so no item changes its index.
pub(crate) struct ListEdit<'l, 'e> {
    list: &'l mut Editable<'e>,
    key: ItemKey<'l>,
    base_length: usize,
    /// For each new item, the part of the patch that adds it.
    added_by: Vec<Node>,
    /// By index, the part of the patch that removes an item.
    removed_by: BTreeMap<usize, Node>,
}

impl<'l, 'e> ListEdit<'l, 'e> {
    pub fn new(list: &'l mut Editable<'e>, key: ItemKey<'l>) -> Self {
        Self { base_length: list.view().len(), list, key, added_by: Vec::new(), removed_by: BTreeMap::new() }
    }

    pub fn view(&self) -> NodeRef<'_> {
        self.list.view()
    }

    pub fn push(&mut self, item: Node, cause: NodeRef<'_>) {
        self.list.node.push(item);
        self.added_by.push(cause.to_node());
    }

    pub fn remove(&mut self, index: usize, cause: NodeRef<'_>) {
        self.removed_by.insert(index, cause.to_node());
    }

    /// Runs `work`, which merges `patch` into an item. A new one is still a draft.
    pub fn item(&mut self, index: usize, patch: NodeRef<'_>, work: impl FnOnce(&mut Editable<'_>)) {
        let label = self.key.lasting_label(self.view(), index, patch);
        let is_draft = self.list.is_draft || index >= self.base_length;
        Editable { node: self.list.node, is_draft, ..*self.list }.item(index, label.as_deref(), work);
    }

    /// Makes the list hold these pieces of the outline, in this order. `cause` is what moves items, if any move.
    pub fn finish(self, editor: &mut Editor<'_>, outline: &Outline, arranged: &[usize], cause: NodeRef<'_>) {
        let Self { list, key, base_length, added_by, removed_by } = self;
        let mut added: HashMap<_, _> = (base_length..base_length + added_by.len())
            .rev()
            .filter_map(|index| Some((index, list.node.remove_item(index)?.value)))
            .collect();
        for (removed, (index, cause)) in removed_by.range(..base_length).enumerate() {
            let label = key.label(list.view(), index - removed);
            editor.remove_item(list, index - removed, label.as_deref(), cause.view());
        }
        for (from, to) in outline.moves(arranged.iter().copied().filter(|&index| index < base_length)) {
            let label = key.label(list.view(), from);
            editor.move_item(list, from, to, label.as_deref(), cause);
        }
        let mut index = 0;
        for &start in arranged {
            if let Some(item) = added.remove(&start) {
                let label = key.new_label(list.view(), item.view());
                editor.insert_item(list, index, label.as_deref(), item, added_by[start - base_length].view());
            }
            index += outline.pieces[&start].len();
        }
    }
}

/// A list, cut into the items that may move or go and the runs of other items between them.
///
/// A run is ordered as if it were its first item, so a small patch costs as little on a long list as on a short one.
pub(crate) struct Outline {
    /// By the index at which each starts.
    pieces: BTreeMap<usize, Piece>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Movable,
    Run { length: usize },
}

impl Piece {
    fn len(self) -> usize {
        if let Self::Run { length } = self { length } else { 1 }
    }
}

impl Outline {
    pub fn new(length: usize, movable: impl Iterator<Item = usize>) -> Self {
        let mut pieces: BTreeMap<_, _> = movable.map(|index| (index, Piece::Movable)).collect();
        let starts = [0].into_iter().chain(pieces.keys().map(|index| index + 1));
        let runs: Vec<_> = starts.zip(pieces.keys().copied().chain([length])).collect();
        for (start, end) in runs.into_iter().filter(|(start, end)| start < end) {
            pieces.insert(start, Piece::Run { length: end - start });
        }
        Self { pieces }
    }

    pub fn starts(&self) -> impl Iterator<Item = usize> {
        self.pieces.keys().copied()
    }

    /// The moves, each from one index to another, that bring a list of just these pieces into this order.
    fn moves(&self, order: impl Iterator<Item = usize> + Clone) -> Vec<(usize, usize)> {
        if order.clone().is_sorted() {
            return Vec::new();
        }
        // A piece stays if it already stands between the last piece that stays and the next run.
        // Any other gets a second slot, behind that last piece, and moving it is then a matter of counting items.
        let mut runs = order.clone().filter(|start| self.pieces[start] != Piece::Movable).peekable();
        let (mut last_staying, mut moving) = (None, Vec::new());
        for start in order.clone() {
            if runs.next_if_eq(&start).is_some()
                || (last_staying < Some(start) && runs.peek().is_none_or(|&run| start < run))
            {
                last_staying = Some(start);
            } else {
                moving.push(((Some(start), 0), (last_staying, moving.len() + 1)));
            }
        }
        moves_between_slots(order.map(|start| (start, self.pieces[&start].len())), moving)
    }
}

/// A position in a list: `(Some(index), 0)` is where a piece starts, and `(before, n)` is the nth position behind that.
type Slot = (Option<usize>, usize);

/// The indexes, from and to, with which each item in turn moves between slots. `pieces` are their starts and lengths.
pub(crate) fn moves_between_slots(
    pieces: impl Iterator<Item = (usize, usize)> + Clone,
    moving: Vec<(Slot, Slot)>,
) -> Vec<(usize, usize)> {
    let mut slots: Vec<_> =
        pieces.clone().map(|(start, _)| (Some(start), 0)).chain(moving.iter().map(|&(_, to)| to)).collect();
    slots.sort_unstable();
    let number = |slot| slots.partition_point(|&other| other < slot);
    let mut counts = PrefixSums(vec![0; slots.len()]);
    pieces.for_each(|(start, length)| counts.add(number((Some(start), 0)), length.cast_signed()));
    let make_move = |(from, to)| {
        counts.add(number(from), -1);
        let indexes = (counts.before(number(from)), counts.before(number(to)));
        counts.add(number(to), 1);
        indexes
    };
    moving.into_iter().map(make_move).filter(|(from, to)| from != to).collect()
}

/// A Fenwick tree, which keeps reordering a long list from taking quadratic time.
struct PrefixSums(Vec<isize>);

impl PrefixSums {
    fn add(&mut self, mut slot: usize, amount: isize) {
        while let Some(sum) = self.0.get_mut(slot) {
            *sum += amount;
            slot |= slot + 1;
        }
    }

    fn before(&self, slot: usize) -> usize {
        let ends = std::iter::successors(Some(slot), |&end| Some(end & end.checked_sub(1)?));
        ends.filter(|&end| end > 0).map(|end| self.0[end - 1]).sum::<isize>().cast_unsigned()
    }
}
