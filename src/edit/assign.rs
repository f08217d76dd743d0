//! Replaces a value while keeping the comments of what lives on in it.

use krm_fn::yaml::{Node, NodeRef};

use crate::align::Alignment;
use crate::schema::Identity;

/// Makes `old`, the value under `field`, equal to `new`. An item that keeps its identity is edited in place.
pub(super) fn assign(old: &mut Node, new: NodeRef<'_>, field: &str) {
    for (key, value) in new.fields().filter(|(_, value)| !value.is_empty()) {
        old.edit(key, |old| assign(old, value, key));
    }
    if let Some(identity) = Identity::of_list(field, old.view()) {
        let pairs: Vec<_> = Alignment::by_identity(identity, old.view(), new.items()).pairs().collect();
        let items: Vec<_> = new.items().collect();
        pairs.into_iter().for_each(|(from, to)| _ = old.edit_item(from, |item| assign(item, items[to], "")));
    }
    old.assign(new.to_node());
}
