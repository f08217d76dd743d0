//! The operations on the items of one list: remove, change, then insert and move.

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef};

use super::operation::{Action, Operation};
use super::selectors;
use crate::align::{Alignment, ItemKey};
use crate::path::{Path, Step};

/// Each selector costs a search of the list, so more operations than this use indexes.
const MAX_SELECTORS: usize = 32;
/// Each removal, insertion and move shifts the items after it. Past this many shifts, the list is written whole.
const MAX_SHIFTS: usize = 2_000_000;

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
    let work = if matches!(key, ItemKey::Declared(_)) { count.saturating_mul(MAX_SELECTORS) } else { shifting };
    if count > MAX_SELECTORS && work.saturating_mul(length) > MAX_SHIFTS {
        return None;
    }
    let list = Node::list_of(alignment.old.iter().copied());
    let mut edit = ListEdit { alignment, key, list, has_selectors: count <= MAX_SELECTORS, operations: Vec::new() };
    for &old in gone.iter().rev() {
        let path = edit.path_to(old, None);
        edit.operations.push(Operation::new(Action::Remove).under(&path));
        edit.list.remove_item(old);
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
    has_selectors: bool,
    operations: Vec<Operation>,
}

impl ListEdit<'_, '_> {
    /// The path to an item, which still leads to it once it has turned into `becomes`.
    fn path_to(&self, index: usize, becomes: Option<NodeRef<'_>>) -> Path {
        let label = self.has_selectors.then(|| selectors::best(self.list.view(), index, self.key, becomes)).flatten();
        item_path(index, label.as_deref())
    }

    fn change(&mut self, mut inside: HashMap<usize, Vec<Operation>>) {
        for (index, (old, new)) in self.alignment.pairs().enumerate() {
            let Some(operations) = inside.remove(&old) else { continue };
            let becomes = self.alignment.new[new];
            let path = self.path_to(index, (operations.len() > 1).then_some(becomes));
            self.operations.extend(operations.into_iter().map(|operation| operation.under(&path)));
            self.list.edit_item(index, |item| *item = becomes.to_node());
        }
    }

    /// Puts each item that does not stay before the next one that does.
    fn arrange(&mut self, stays: &[bool]) {
        // For each item of the list, its index in the new one.
        let mut order: Vec<usize> = self.alignment.new_of.iter().flatten().copied().collect();
        let index_in = |order: &[usize], new| order.iter().position(|&item| item == new).unwrap_or_default();
        for new in (0..stays.len()).filter(|&new| !stays[new]) {
            let from = self.alignment.old_of[new].map(|_| {
                let index = index_in(&order, new);
                let path = self.path_to(index, None);
                order.remove(index);
                self.list.remove_item(index);
                path
            });
            let next = (new..stays.len()).find(|&next| stays[next]);
            let index = next.map_or(order.len(), |next| index_in(&order, next));
            let to = match next {
                None => item_path(index, Some("-")),
                Some(_) if index == 0 => item_path(0, None),
                Some(_) => self.path_to(index, None),
            };
            let item = self.alignment.new[new].to_node();
            order.insert(index, new);
            self.list.insert_item(index, item.clone());
            self.operations.push(match from {
                Some(from) => Operation::move_item(from, to),
                None => Operation::new(Action::Add(item)).under(&to),
            });
        }
    }
}

fn item_path(index: usize, label: Option<&str>) -> Path {
    Path::from_iter([Step::Item { index, label }])
}
