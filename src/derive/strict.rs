//! Patches for values with the key `$expr`, which is data only in a `strict` patch.

use krm_fn::yaml::{Node, NodeRef, Stream};

use super::operation::{Action, Operation, patch_of};

/// Whether the text of a patch has that key anywhere.
pub(super) fn is_needed_for(patch: &str) -> bool {
    patch.contains("$expr") && Stream::parse(patch).is_ok_and(|it| it.roots().any(|root| has_key(root.view())))
}

fn has_key(value: NodeRef<'_>) -> bool {
    value.get("$expr").is_some() || value.children().any(has_key)
}

/// `patch`, which turns `old` into `new`, or a plain RFC 6902 patch if it has to be strict.
pub(super) fn if_needed(patch: String, old: &Node, new: &Node) -> String {
    if is_needed_for(&patch) { patch_of(&operations(old.view(), new.view())).view().to_yaml() } else { patch }
}

/// With no selectors, a list that changes is written whole.
fn operations(old: NodeRef<'_>, new: NodeRef<'_>) -> Vec<Operation> {
    if !old.is_map() || !new.is_map() {
        return vec![Operation::replace(new)];
    }
    let removed = old.fields().filter(|(key, _)| new.get(key).is_none());
    let mut all = Vec::from_iter(removed.map(|(key, _)| Operation::new(Action::Remove).under_key(key)));
    for (key, value) in new.fields().filter(|&(key, value)| old.get(key) != Some(value)) {
        let added = || vec![Operation::new(Action::Add(value.to_node()))];
        all.extend(
            old.get(key).map_or_else(added, |old| operations(old, value)).into_iter().map(|it| it.under_key(key)),
        );
    }
    all
}
