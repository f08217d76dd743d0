//! The strategic patch that does as much of a change as it can say well.

use foldhash::HashSet;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::candidate::{Candidate, Choice, choose};
use super::cursor::{Cursor, ListPair, is_mostly_gone, key_of};
use super::list_merge::{self, ItemPatch};
use super::strings::{self, may_be_document};
use super::style::{Style, size};
use crate::align::{Alignment, ItemKey};
use crate::document;
use crate::path::Format;

/// Deeper lists are left to operations.
const MAX_NESTED_LISTS: usize = 6;

/// The patch that turns one map into another, as far as it can.
pub(super) fn patch(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Choice {
    let changed = new.fields().filter(|&(key, value)| old.get(key) != Some(value));
    let removed = old.fields().filter(|(key, _)| new.get(key).is_none());
    let mut all = Choice { fields: Node::map(), cost: 0 };
    for (key, _) in changed.chain(removed) {
        let Choice { fields, cost } = for_field(cursor, key, old.get(key), new.get(key));
        fields.view().fields().for_each(|(key, value)| all.fields.set(key, value));
        all.cost += cost;
    }
    if !cursor.schema.has_alternatives() || all.fields.view().is_empty() {
        return all;
    }
    // Setting one alternative drops the others, so their nulls may be needless.
    let without_nulls: Node = all.fields.view().fields().filter(|(_, value)| !value.is_null()).collect();
    choose(cursor, old, new, vec![Candidate::Changing(without_nulls), Candidate::Changing(all.fields)])
}

fn for_field(cursor: &Cursor<'_>, key: &str, old: Option<NodeRef<'_>>, new: Option<NodeRef<'_>>) -> Choice {
    let field = |value: Node| Node::from_iter([(key, value)]);
    let candidates = match (old, new) {
        (_, None) => vec![Candidate::Changing(field(Node::null()))],
        (Some(old), Some(new)) if old.is_map() && new.is_map() => {
            let child = cursor.field(key);
            let inner = patch(&child, old, new);
            let loses_keys = old.fields().any(|(key, _)| new.get(key).is_none());
            let may_replace =
                loses_keys && child.may_restate_map() && size(new) < inner.cost && is_mostly_gone(old, new);
            let is_empty = inner.fields.view().is_empty();
            // A key that starts with `$` may be a directive, which only a run shows.
            if !may_replace && !key.starts_with('$') {
                return Choice { fields: if is_empty { inner.fields } else { field(inner.fields) }, ..inner };
            }
            let merging = (!is_empty).then(|| Candidate::Changing(field(inner.fields)));
            merging.into_iter().chain(may_replace.then(|| Candidate::replacing(key, new))).collect()
        }
        (Some(old), Some(new)) if old.is_list() && new.is_list() => for_list(&cursor.field(key), key, old, new),
        (Some(old), Some(new)) if is_edited_in_place(&cursor.field(key), old, new) => Vec::new(),
        (Some(old), Some(new)) if old.kind() == Kind::String && may_be_document(new) => {
            vec![Candidate::replacing(key, new)]
        }
        (Some(old), Some(new)) if !old.is_null() && !new.kind().is_scalar() => vec![Candidate::replacing(key, new)],
        (_, Some(new)) => vec![Candidate::Changing(field(Style::Plain.of(new)))],
    };
    let [old, new] = [old, new].map(|value| value.map(|value| (key, value)).into_iter().collect::<Node>());
    choose(cursor, old.view(), new.view(), candidates)
}

/// Whether operations change a string, or must replace it because a merge would refuse to lose its decoded text.
fn is_edited_in_place(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    let is_encoded_text = || document::read(old, Format::Base64).is_ok_and(|text| may_be_document(text.view()));
    (old.kind(), new.kind()) == (Kind::String, Kind::String)
        && ((cursor.is_base64() && is_encoded_text()) || strings::operations(cursor, old, new).is_some())
}

fn for_list(cursor: &Cursor<'_>, field: &str, old: NodeRef<'_>, new: NodeRef<'_>) -> Vec<Candidate> {
    if cursor.list_depth() >= MAX_NESTED_LISTS {
        return Vec::new();
    }
    let ListPair { mut alignment, key, items } = cursor.pair_lists(old, new);
    let mut candidates = if has_many_repeats(&alignment, key) {
        Vec::new()
    } else if !list_merge::is_by_fields(key) {
        list_merge::by_value(field, &alignment, key)
    } else {
        alignment.pair_by_key(key);
        let for_item = |(&new, old): (&NodeRef<'_>, &Option<usize>)| match old.map(|old| alignment.old[old]) {
            None => ItemPatch::New,
            Some(old) if old == new => ItemPatch::Unchanged,
            Some(old) => Some(patch(&items, old, new).fields)
                .filter(|fields| !fields.view().is_empty())
                .map_or(ItemPatch::Unchanged, ItemPatch::Changed),
        };
        let patches: Vec<_> = alignment.new.iter().zip(&alignment.old_of).map(for_item).collect();
        list_merge::by_key(field, &alignment, key, &patches)
    };
    if !is_mostly_gone(old, new) {
        return candidates;
    }
    // Inside an item that merges, a list with an identity would merge too unless it has a directive.
    if matches!(key, ItemKey::None) {
        candidates.push(Candidate::Restating(Node::from_iter([(field, Style::Plain.of(new))])));
    }
    candidates.push(Candidate::replacing(field, new));
    candidates
}

/// Whether so many items share a key or, with none, a value that a merge's search among them would be slow.
fn has_many_repeats(alignment: &Alignment<'_>, key: ItemKey<'_>) -> bool {
    const MAX_REPEATS: usize = 100;
    [&alignment.old, &alignment.new].into_iter().any(|items| {
        let whole = |item| key.parts().next().is_none().then_some(item);
        let keys: HashSet<_> = items.iter().map(|&item| (key_of(item, key), whole(item))).collect();
        items.len() > keys.len() + MAX_REPEATS
    })
}
