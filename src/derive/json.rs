//! The JSON patch operations that turn one value into another.

use foldhash::HashMap;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::cursor::{Cursor, ListPair, is_mostly_gone};
use super::operation::{Action, Operation, cost, patch_of};
use super::style::Style;
use super::{flags, list_edit, strings};
use crate::align::Features;

/// Two items with no key in common are one changed item if they share more than this.
const MIN_PERCENT_ALIKE: usize = 40;
/// Deeper lists are written whole.
const MAX_NESTED_LISTS: usize = 12;

/// The operations that turn `old` into `new`. Their paths start at `cursor`.
pub(super) fn operations(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Vec<Operation> {
    let whole = || vec![Operation::replace(new)];
    match (old.kind(), new.kind()) {
        _ if old == new => Vec::new(),
        (Kind::Map, Kind::Map) => {
            let by_field = operations_on_fields(cursor, old, new);
            let is_shorter = || by_field.len() > 1 && cost(cursor, &whole()) < cost(cursor, &by_field);
            if cursor.may_restate_map() && is_shorter() && is_mostly_gone(old, new) {
                return exact(cursor, old, new, whole()).unwrap_or(by_field);
            }
            by_field
        }
        (Kind::List, Kind::List) if cursor.list_depth() < MAX_NESTED_LISTS => {
            let mut ways = Vec::from_iter(in_list(cursor, old, new).into_iter().chain([whole()]));
            if is_mostly_gone(old, new) {
                ways.sort_by_cached_key(|way| cost(cursor, way));
            }
            let found = ways.iter().find_map(|way| exact(cursor, old, new, way.clone()));
            // If no way is right, the first shows best what stands in the way.
            found.unwrap_or_else(|| ways.swap_remove(0))
        }
        (Kind::String, Kind::String) => strings::operations(cursor, old, new).unwrap_or_else(whole),
        (Kind::String, Kind::Number) => exact(cursor, old, new, whole()).unwrap_or_else(whole),
        _ => whole(),
    }
}

/// The operations, in a style in which they turn `old` into `new`, if there is one.
fn exact(
    cursor: &Cursor<'_>,
    old: NodeRef<'_>,
    new: NodeRef<'_>,
    operations: Vec<Operation>,
) -> Option<Vec<Operation>> {
    let is_exact =
        |operations: &[Operation]| cursor.apply(&patch_of(operations), old).is_some_and(|got| got.view() == new);
    if is_exact(&operations) {
        return Some(operations);
    }
    Some(styled(operations, Style::Decimal)).filter(|operations| is_exact(operations))
}

pub(super) fn styled(operations: Vec<Operation>, style: Style) -> Vec<Operation> {
    operations.into_iter().map(|operation| operation.styled(style)).collect()
}

/// The same for two maps, which are not replaced whole.
pub(super) fn operations_on_fields(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Vec<Operation> {
    let removed = old.fields().filter(|(key, _)| new.get(key).is_none());
    let mut all = Vec::from_iter(removed.map(|(key, _)| Operation::new(Action::Remove).under_key(key)));
    for (key, value) in new.fields() {
        let inner = match old.get(key) {
            Some(before) if before == value => continue,
            // Such a key would be read as the start of a selector, with the steps after it.
            Some(_) if key.starts_with('[') => vec![Operation::replace(value)],
            Some(before) => operations(&cursor.field(key), before, value),
            None => vec![Operation::new(Action::Add(value.to_node()))],
        };
        all.extend(inner.into_iter().map(|operation| operation.under_key(key)));
    }
    all
}

pub(super) fn in_list(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Option<Vec<Operation>> {
    let ListPair { mut alignment, key, items } = cursor.pair_lists(old, new);
    flags::pair_values(&mut alignment);
    alignment.pair_by(flags::name_of);
    alignment.pair_similar(MIN_PERCENT_ALIKE, Features::of, |_, _| true);
    alignment.pair_in_gaps();
    let in_item = |(from, to): (usize, usize)| {
        let (old, new) = (alignment.old[from], alignment.new[to]);
        let operations = operations(&items, old, new);
        let merged = collapse_into_merge(&items, &operations).and_then(|merged| exact(&items, old, new, merged));
        Some((from, merged.unwrap_or(operations))).filter(|(_, operations)| !operations.is_empty())
    };
    let inside: HashMap<_, _> = alignment.pairs().filter_map(in_item).collect();
    list_edit::operations(&alignment, key, inside)
}

/// The operations with those on plain fields as one `op: merge`, if that is smaller.
pub(super) fn collapse_into_merge(cursor: &Cursor<'_>, operations: &[Operation]) -> Option<Vec<Operation>> {
    if operations.len() < 2 {
        return None;
    }
    let (mut fields, mut others) = (Node::map(), Vec::new());
    for operation in operations {
        match operation.as_merged_field() {
            Some((keys, value)) => fields.set_path(&keys, value),
            None => others.push(operation.clone()),
        }
    }
    let saves_one = others.len() + 1 < operations.len();
    others.insert(0, Operation::new(Action::Merge(fields)));
    (saves_one && cost(cursor, &others) < cost(cursor, operations)).then_some(others)
}
