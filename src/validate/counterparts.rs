//! Pairs the values in a map or list with those in another version of it, so that unchanged ones can be skipped.
//!
//! The pairs are the same whichever version comes first. The input and the result then skip the same violations.

use krm_fn::yaml::NodeRef;

/// Each key and value of `map`, and the value under that key in `other`.
pub(super) fn of_fields<'a>(
    map: NodeRef<'a>,
    other: Option<NodeRef<'a>>,
) -> impl Iterator<Item = (&'a str, NodeRef<'a>, Option<NodeRef<'a>>)> {
    let mut others = other.into_iter().flat_map(NodeRef::fields);
    map.fields().map(move |(key, value)| {
        // Most keys are where they were.
        let in_step = others.next().filter(|(other_key, _)| *other_key == key).map(|(_, other)| other);
        (key, value, in_step.or_else(|| other?.get(key)))
    })
}

/// Each item of `list`, and the one at its index in `other`. Items that end both lists pair up, though they have shifted.
pub(super) fn of_items<'a>(
    list: NodeRef<'a>,
    other: Option<NodeRef<'a>>,
) -> impl Iterator<Item = (NodeRef<'a>, Option<NodeRef<'a>>)> {
    let (length, other_length) = (list.len(), other.map_or(0, NodeRef::len));
    let is_shared = |from_end: &usize| {
        let pair = list.item(length - from_end).zip(other.and_then(|other| other.item(other_length - from_end)));
        pair.is_some_and(|(item, other)| item.is(other))
    };
    let shifted = if length == other_length { 0 } else { (1..=length.min(other_length)).take_while(is_shared).count() };
    let mut others = other.into_iter().flat_map(NodeRef::items).take(other_length - shifted);
    let with_other = move |(index, item)| (item, if index + shifted < length { others.next() } else { Some(item) });
    list.items().enumerate().map(with_other)
}
