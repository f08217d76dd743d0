//! Which item of a list that is replaced lives on as which of the new one, going by their identity.

use std::cmp::Reverse;
use std::collections::VecDeque;

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef};

use super::finder::{Finder, Found};
use super::item_key::ItemKey;
use crate::schema::Identity;

/// For each item of `old`, the place in `new` of the one that stands for it.
pub(super) fn counterparts(identity: &'static Identity, old: NodeRef<'_>, new: &[NodeRef<'_>]) -> Vec<Option<usize>> {
    let items: Vec<_> = old.items().collect();
    let mut paired = vec![None; items.len()];
    let mut by_value: HashMap<_, VecDeque<_>> = HashMap::default();
    items.iter().zip(0..).for_each(|(&item, index)| by_value.entry(item).or_default().push_back(index));
    // An item that has been paired is blanked here, so that no search wades through it again.
    let mut unpaired = Node::list_of(items.iter().copied());
    let (finder, blank) = (Finder::new(ItemKey::Identity(identity), items.len()), Node::null());

    // Several items may share an identity, so the surest pairs are made first.
    let mut open: Vec<_> = (0..new.len()).collect();
    for likeness in [Likeness::Equal, Likeness::KeepsEveryKey, Likeness::SameIdentity] {
        open.retain(|&position| {
            let item = new[position];
            let fits = || match finder.find(unpaired.view(), item) {
                Found::Items(fits) | Found::Ambiguous(fits) if !item.is_null() => fits.into_iter(),
                _ => Vec::new().into_iter(),
            };
            let keeps_every_key = |&index: &usize| items[index].fields().all(|(key, _)| item.get(key).is_some());
            let found = match likeness {
                Likeness::Equal => by_value.get_mut(&item).and_then(VecDeque::pop_front),
                Likeness::KeepsEveryKey => {
                    fits().filter(keeps_every_key).max_by_key(|&index| (items[index].len(), Reverse(index)))
                }
                Likeness::SameIdentity => fits().next(),
            };
            if let Some(index) = found {
                paired[index] = Some(position);
                unpaired.edit_item(index, |item| *item = blank.clone());
            }
            found.is_none()
        });
    }
    // Items that lack the identity pair up in order.
    let left = paired.iter_mut().zip(old.items()).filter(|(pair, item)| pair.is_none() && !identity.is_held_by(*item));
    let nameless = open.into_iter().filter(|&position| !identity.is_held_by(new[position]));
    left.zip(nameless).for_each(|((pair, _), position)| *pair = Some(position));
    paired
}

#[derive(Clone, Copy)]
enum Likeness {
    Equal,
    KeepsEveryKey,
    SameIdentity,
}

/// Makes `old`, the value under `field`, equal to `new`. An item that lives on is edited, and so keeps its comments.
pub(super) fn assign(old: &mut Node, new: NodeRef<'_>, field: &str) {
    for (key, value) in new.fields().filter(|(_, value)| !value.is_empty()) {
        old.edit(key, |old| assign(old, value, key));
    }
    if let Some(identity) = Identity::of_list(field, old.view()) {
        let items: Vec<_> = new.items().collect();
        for (index, position) in counterparts(identity, old.view(), &items).into_iter().enumerate() {
            position.and_then(|position| old.edit_item(index, |item| assign(item, items[position], "")));
        }
    }
    old.assign(new.to_node());
}
