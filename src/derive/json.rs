//! The JSON patch operations that turn one value into another.

use foldhash::HashMap;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::cursor::{Cursor, ListPair, is_mostly_gone};
use super::operation::{Action, Operation, cost, patch_of};
use super::style::Style;
use super::{flags, list_edit};
use crate::align::Features;
use crate::document;

/// Strings in strings could otherwise nest without end.
const MAX_STRING_DEPTH: usize = 64;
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
        (Kind::String, Kind::String) => in_document(cursor, old, new).unwrap_or_else(whole),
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

fn styled(operations: Vec<Operation>, style: Style) -> Vec<Operation> {
    operations.into_iter().map(|operation| operation.styled(style)).collect()
}

/// The same for two maps, which are not replaced whole.
pub(super) fn operations_on_fields(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Vec<Operation> {
    let remove = |key: &str| Operation::new(Action::Remove).under_key(key);
    let mut all = Vec::from_iter(old.fields().filter(|(key, _)| new.get(key).is_none()).map(|(key, _)| remove(key)));
    let staying = if cursor.is_in_string { keys_in_order(old, new) } else { usize::MAX };
    for (index, (key, value)) in new.fields().enumerate() {
        let inner = match old.get(key) {
            Some(before) if index < staying && before == value => continue,
            // Such a key would be read as the start of a selector, with the steps after it.
            Some(_) if index < staying && key.starts_with('[') => vec![Operation::replace(value)],
            Some(before) if index < staying => operations(&cursor.field(key), before, value),
            before => {
                all.extend(before.map(|_| remove(key)));
                vec![Operation::new(Action::Add(value.to_node()))]
            }
        };
        all.extend(inner.into_iter().map(|operation| operation.under_key(key)));
    }
    all
}

/// How many of the first new keys are there already, in that order. New keys go last, so the rest is written again.
fn keys_in_order(old: NodeRef<'_>, new: NodeRef<'_>) -> usize {
    let mut old_keys = old.fields().map(|(key, _)| key);
    new.fields().take_while(|(key, _)| old_keys.any(|old| old == *key)).count()
}

fn in_list(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Option<Vec<Operation>> {
    let ListPair { mut alignment, key, items } = cursor.pair_lists(old, new);
    flags::pair_values(&mut alignment);
    alignment.pair_by(flags::name_of);
    alignment.pair_similar(MIN_PERCENT_ALIKE, Features::of, |_, _| true);
    alignment.pair_in_gaps();
    let in_item = |(from, to): (usize, usize)| {
        let (old, new) = (alignment.old[from], alignment.new[to]);
        let operations = operations(&items, old, new);
        let merged = with_merge(&items, &operations).and_then(|merged| exact(&items, old, new, merged));
        Some((from, merged.unwrap_or(operations))).filter(|(_, operations)| !operations.is_empty())
    };
    let inside: HashMap<_, _> = alignment.pairs().filter_map(in_item).collect();
    list_edit::operations(&alignment, key, inside)
}

/// The operations with those on plain fields as one `op: merge`, if that is smaller.
fn with_merge(cursor: &Cursor<'_>, operations: &[Operation]) -> Option<Vec<Operation>> {
    if operations.len() < 2 {
        return None;
    }
    let (mut fields, mut others) = (Node::map(), Vec::new());
    for operation in operations {
        match operation.as_merged_field() {
            // A key that is written again, to move it, would stay where it is.
            Some((keys, _)) if fields.view().get_path(&keys).is_some() => return None,
            Some((keys, value)) => fields.set_path(&keys, value),
            None => others.push(operation.clone()),
        }
    }
    let saves_one = others.len() + 1 < operations.len();
    others.insert(0, Operation::new(Action::Merge(fields)));
    (saves_one && cost(cursor, &others) < cost(cursor, operations)).then_some(others)
}

/// Operations inside a string that holds YAML or JSON, if they are smaller than it and give its very text.
fn in_document(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Option<Vec<Operation>> {
    if !may_be_document(new) || cursor.depth() > MAX_STRING_DEPTH {
        return None;
    }
    let format = document::format_of(cursor.field_name(), old);
    let (before, after) = (document::read(old, format).ok()?, document::read(new, format).ok()?);
    let inside = cursor.document();
    let operations = match (before.kind(), after.kind()) {
        (Kind::Map, Kind::Map) => operations_on_fields(&inside, before.view(), after.view()),
        (Kind::List, Kind::List) => in_list(&inside, before.view(), after.view())?,
        _ => return None,
    };
    let most = cost(cursor, &[Operation::replace(new)]);
    let ways = with_merge(cursor, &operations).into_iter().chain([operations]).filter(|way| cost(cursor, way) < most);
    let is_exact = |way: &Vec<Operation>| {
        // The patch's layout shows in the result, so it is tried as it will be read.
        let printed = Node::parse(patch_of(way).view().to_yaml()).ok();
        printed.and_then(|patch| cursor.apply(&patch, old)).is_some_and(|got| got.view() == new)
    };
    ways.flat_map(|way| [Style::Plain, Style::AsWritten].map(|style| styled(way.clone(), style))).find(is_exact)
}

pub(super) fn may_be_document(value: NodeRef<'_>) -> bool {
    value.text().contains('\n') || value.text().starts_with(['{', '['])
}
