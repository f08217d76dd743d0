//! The lists of a strategic patch that might make a change. Only applying one shows where its new items land.

use krm_fn::yaml::{Node, NodeRef};

use super::candidate::{Candidate, with_directive};
use super::style::Style;
use crate::align::{Alignment, ItemKey};
use crate::schema::{DeclaredKey, part_of};

/// What a patch needs to hold for an item of the new list.
pub(super) enum ItemPatch {
    Unchanged,
    Changed(Node),
    New,
}

/// Whether a patch names an item by some of its fields, and not by all of it.
pub(super) fn is_by_fields(key: ItemKey<'_>) -> bool {
    !matches!(key, ItemKey::None | ItemKey::Declared(DeclaredKey::Set))
}

/// For a list whose items can only be added or, in a set, deleted.
pub(super) fn by_value(field: &str, alignment: &Alignment<'_>, key: ItemKey<'_>) -> Vec<Candidate> {
    let gone = Node::list_of(alignment.unpaired_old().into_iter().map(|old| Style::Plain.of(alignment.old[old])));
    let added = Node::list_of(alignment.unpaired_new().into_iter().map(|new| Style::Plain.of(alignment.new[new])));
    let is_set = matches!(key, ItemKey::Declared(_));
    let mut lists = Vec::from_iter(is_set.then(|| added.clone()));
    if !added.view().is_empty() && (is_set || gone.view().is_empty()) {
        lists.extend(["append", "prepend"].map(|word| with_directive(word, added.clone())));
    }
    let deletion = format!("$deleteFromPrimitiveList/{field}");
    lists
        .into_iter()
        .map(|list| Candidate::Changing(non_empty_fields([(field, list), (&deletion, gone.clone())])))
        .collect()
}

/// For a list whose items have a key or an identity. `patches` has one for each new item.
pub(super) fn by_key(
    field: &str,
    alignment: &Alignment<'_>,
    key: ItemKey<'_>,
    patches: &[ItemPatch],
) -> Vec<Candidate> {
    let is_new = |index: usize| matches!(patches.get(index), Some(ItemPatch::New));
    let first_old = (0..patches.len()).find(|&index| !is_new(index));
    // A new item follows the one that the patch names before it. At the start, it needs one to precede.
    let is_anchor = |index: usize| is_new(index + 1) || (index > 0 && Some(index) == first_old);
    let list = |names_unchanged: &dyn Fn(usize) -> bool| {
        let item = |(index, patch): (usize, &ItemPatch)| {
            let new = alignment.new[index];
            match patch {
                ItemPatch::New => Some(Style::Plain.of(new)),
                ItemPatch::Changed(fields) => Some(named(new, key, fields.view())),
                ItemPatch::Unchanged => names_unchanged(index).then(|| name_of(new, key)),
            }
        };
        let gone = alignment.unpaired_old().into_iter();
        let deletions = gone.map(|old| with_directive("delete", name_of(alignment.old[old], key)));
        Node::list_of(patches.iter().enumerate().filter_map(item).chain(deletions))
    };
    let is_declared = matches!(key, ItemKey::Declared(_));
    let merged = |list: Node| if is_declared || list.view().is_empty() { list } else { with_directive("merge", list) };
    let changes = list(&|_| false);
    let mut lists = vec![merged(changes.clone())];
    if (0..patches.len()).any(is_new) {
        lists.extend(["append", "prepend"].map(|word| with_directive(word, changes.clone())));
        // At either end of a list with a key, a directive is enough, and it still works if the neighbour goes.
        let borders = (1..patches.len()).filter(|&index| is_new(index) != is_new(index - 1)).count();
        lists.extend((borders > 1 || !is_declared).then(|| merged(list(&is_anchor))));
    }
    let mut candidates: Vec<_> =
        lists.into_iter().map(|list| Candidate::Changing(non_empty_fields([(field, list)]))).collect();
    if alignment.is_reordered() {
        let order = Node::list_of(alignment.new.iter().map(|&item| name_of(item, key)));
        let directive = format!("$setElementOrder/{field}");
        candidates
            .push(Candidate::Restating(non_empty_fields([(directive.as_str(), order), (field, merged(changes))])));
    }
    candidates
}

/// A map of the lists that are not empty.
fn non_empty_fields<const N: usize>(lists: [(&str, Node); N]) -> Node {
    lists.into_iter().filter(|(_, list)| !list.view().is_empty()).collect()
}

/// The fields of an item that are its key.
fn name_of(item: NodeRef<'_>, key: ItemKey<'_>) -> Node {
    let mut name = Node::map();
    add_key(&mut name, item, key);
    name
}

/// The patch for an item: its key, then `fields`.
fn named(item: NodeRef<'_>, key: ItemKey<'_>, fields: NodeRef<'_>) -> Node {
    // An item whose key changes is known by its name.
    let changes_key = key.parts().any(|part| fields.get(part).is_some());
    let mut patch: Node =
        item.get("name").filter(|_| changes_key).map(|name| ("name", Style::Plain.of(name))).into_iter().collect();
    add_key(&mut patch, item, key);
    fields.fields().for_each(|(key, value)| patch.set(key, value));
    // A nested part, such as `metadata.name`, may just have been overwritten.
    add_key(&mut patch, item, key);
    patch
}

fn add_key(patch: &mut Node, item: NodeRef<'_>, key: ItemKey<'_>) {
    for (part, value) in key.parts().filter_map(|part| Some((part, part_of(item, part)?))) {
        let keys = if item.get(part).is_some() { vec![part] } else { part.split('.').collect() };
        patch.set_path(&keys, Style::Plain.of(value));
    }
}
