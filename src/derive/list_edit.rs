//! The operations on the items of one list: remove, change, then insert and move.
//!
//! An item is named by a selector or, failing that, by an index behind a `test`. So in later manifests an operation meets
//! the same item, or fails.

use std::collections::BTreeSet;

use foldhash::HashMap;
use krm_fn::yaml::Node;

use super::flags;
use super::operation::{Action, Operation};
use super::selectors::{self, ItemChange};
use crate::align::{Alignment, ItemKey};
use crate::path::{Path, Step};

/// Each removal, insertion and move shifts the items after it. Past this many shifts, the list is written whole.
const MAX_SHIFTS: usize = 2_000_000;
/// This many operations are never too slow.
const FEW_OPERATIONS: usize = 32;

/// `inside` has the operations within each old item that changes. `None` if applying all would be slow.
pub(super) fn operations(
    alignment: &Alignment<'_>,
    key: ItemKey<'_>,
    inside: HashMap<usize, Vec<Operation>>,
) -> Option<Vec<Operation>> {
    let (stays, gone) = (alignment.stays(), alignment.unpaired_old());
    let shifting = gone.len() + stays.iter().filter(|stays| !**stays).count();
    let count = shifting + inside.values().map(Vec::len).sum::<usize>();
    let length = alignment.old.len().max(alignment.new.len());
    // In a list with a key, any operation may compare all the items.
    let work = if matches!(key, ItemKey::Declared(_)) { count.saturating_mul(FEW_OPERATIONS) } else { shifting };
    if count > FEW_OPERATIONS && work.saturating_mul(length) > MAX_SHIFTS {
        return None;
    }
    let list = Node::list_of(alignment.old.iter().copied());
    let mut edit = ListEdit { alignment, key, list, tested: BTreeSet::new(), operations: Vec::new() };
    for &old in gone.iter().rev() {
        let path = edit.locate(old, ItemChange::None);
        edit.operations.push(Operation::new(Action::Remove).under(&path));
        edit.remove(old);
    }
    edit.change(inside);
    edit.arrange(&stays);
    Some(edit.operations)
}

struct ListEdit<'a, 'n> {
    alignment: &'a Alignment<'n>,
    key: ItemKey<'a>,
    /// The list as the operations so far leave it.
    list: Node,
    /// The indexes that a `test` has checked, and that nothing has shifted since.
    tested: BTreeSet<usize>,
    operations: Vec<Operation>,
}

impl ListEdit<'_, '_> {
    /// The path to an item. If that is an index, this adds the tests that guard it.
    fn locate(&mut self, index: usize, change: ItemChange<'_>) -> Path {
        let list = self.list.view();
        let is_value = |index: usize| {
            let before = index.checked_sub(1).and_then(|before| list.item(before));
            before.zip(list.item(index)).is_some_and(|(before, item)| flags::is_value_of(before, item))
        };
        let selector = |index, change| selectors::best(list, index, self.key, change);
        // `--set size=1` names its value itself. But an index that is tested for it serves its flag too.
        let is_named = list.item(index).and_then(flags::name_of).is_some() && !matches!(change, ItemChange::None);
        if (is_named || !is_value(index))
            && let Some(label) = selector(index, change)
        {
            return item_path(index, Some(&label));
        }
        let guards = match (is_value(index), is_value(index + 1)) {
            (true, _) if selector(index - 1, ItemChange::None).is_some() => index - 1..=index - 1,
            (true, _) => index - 1..=index,
            (_, true) if !self.tested.contains(&index) => index..=index + 1,
            _ => index..=index,
        };
        for guard in guards.filter(|&guard| self.tested.insert(guard)) {
            let test = list.item(guard).map(|item| Operation::new(Action::Test(item.to_node())));
            self.operations.extend(test.map(|test| test.under(&item_path(guard, None))));
        }
        item_path(index, None)
    }

    fn remove(&mut self, index: usize) {
        self.list.remove_item(index);
        self.tested.split_off(&index);
    }

    fn change(&mut self, mut inside: HashMap<usize, Vec<Operation>>) {
        for (index, (old, new)) in self.alignment.pairs().enumerate() {
            let Some(operations) = inside.remove(&old) else { continue };
            let new = self.alignment.new[new];
            let change = if operations.len() == 1 { ItemChange::Once(new) } else { ItemChange::Repeatedly(new) };
            let path = self.locate(index, change);
            self.operations.extend(operations.into_iter().map(|operation| operation.under(&path)));
            self.list.edit_item(index, |item| *item = new.to_node());
        }
    }

    /// Puts each item that does not stay before the next one that does.
    fn arrange(&mut self, stays: &[bool]) {
        // For each item of the list, its index in the new one.
        let mut order: Vec<usize> = self.alignment.new_of.iter().flatten().copied().collect();
        let index_in = |order: &[usize], new| order.iter().position(|&item| item == new).unwrap_or_default();
        for new in (0..stays.len()).filter(|&new| !stays[new]) {
            let next = (new..stays.len()).find(|&next| stays[next]);
            let from = self.alignment.old_of[new].map(|_| index_in(&order, new));
            let before = next.map_or(order.len(), |next| index_in(&order, next));
            // A move's destination counts without the item that moves, but its tests come before that.
            let index = before - usize::from(from.is_some_and(|from| from < before));
            let source = from.map(|from| self.locate(from, ItemChange::None));
            let destination = match next {
                None => item_path(index, Some("-")),
                Some(_) if index == 0 => item_path(0, None),
                Some(_) => match self.locate(before, ItemChange::None).last() {
                    Some(Step::Item { label, .. }) => item_path(index, label),
                    _ => item_path(index, None),
                },
            };
            if let Some(from) = from {
                order.remove(from);
                self.remove(from);
            }
            let item = self.alignment.new[new].to_node();
            order.insert(index, new);
            self.list.insert_item(index, item.clone());
            self.tested.split_off(&index);
            self.operations.push(match source {
                Some(source) => Operation::move_item(source, destination),
                None => Operation::new(Action::Add(item)).under(&destination),
            });
        }
    }
}

fn item_path(index: usize, label: Option<&str>) -> Path {
    Path::from_iter([Step::Item { index, label }])
}
