//! The entries of a map or list as the writer sees them, whether the collection is parsed or edited.

use foldhash::HashSet;

use super::anchors::Anchors;
use crate::yaml::map::{Map, Role};
use crate::yaml::node::{Node, Repr};
use crate::yaml::source::Parsed;
use crate::yaml::tree::Flags;
use crate::yaml::view::{NodeRef, View};

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// `None` in a list.
    pub key: Option<NodeRef<'a>>,
    pub value: NodeRef<'a>,
    /// The value that was written under this key or dash.
    pub slot: Option<Parsed<'a>>,
    /// A `<<` whose keys are written out after it, so that only its comments remain.
    pub is_expanded: bool,
}

impl<'a> Entry<'a> {
    fn field(key: NodeRef<'a>, value: NodeRef<'a>) -> Self {
        Self { key: Some(key), value, slot: key.parsed().map(Parsed::map_value), is_expanded: false }
    }

    /// The parsed node whose comments this entry has.
    pub fn commented(self) -> Option<Parsed<'a>> {
        self.slot.or(self.value.origin())
    }

    /// Which of `slots`, in document order, this entry was read from.
    pub fn position_in<T>(self, slots: &[T], value_of: impl Fn(&T) -> Parsed<'a>) -> Option<usize> {
        let slot = self.slot?;
        let found = slots.binary_search_by_key(&slot.index, |candidate| value_of(candidate).index).ok()?;
        (value_of(&slots[found]) == slot).then_some(found)
    }
}

/// The effective entries, with `<<` expanded.
pub(super) fn as_data(node: NodeRef<'_>) -> impl Iterator<Item = Entry<'_>> + Clone {
    let mut fields = node.fields();
    let fields = std::iter::from_fn(move || fields.next_entry()).map(|(key, value)| Entry::field(key, value));
    let items = node.items().enumerate().map(move |(index, value)| {
        let slot = match node.0 {
            View::Edited(Node(Repr::List(list))) => list.get(index).and_then(|item| item.slot.as_ref()?.as_parsed()),
            _ => value.parsed(),
        };
        Entry { key: None, value, slot, is_expanded: false }
    });
    fields.chain(items)
}

/// The entries of a collection that is edited in place. Repeated keys stay, and so does a `<<` that is still valid.
///
/// A collection may hold the whole input, so its entries are not collected.
pub(super) fn as_text<'a>(
    node: NodeRef<'a>,
    anchors: &Anchors<'_>,
) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
    let (mut edited, mut parsed, mut items) = (None, None, None);
    match node.0 {
        View::Edited(Node(Repr::Map(map))) => edited = Some(of_edited_map(map, anchors)),
        View::Parsed(map) if node.is_map() => parsed = Some(of_parsed_map(map, anchors)),
        _ => items = Some(as_data(node)),
    }
    edited.into_iter().flatten().chain(parsed.into_iter().flatten()).chain(items.into_iter().flatten())
}

fn of_parsed_map<'a>(map: Parsed<'a>, anchors: &Anchors<'_>) -> Vec<Entry<'a>> {
    let keys = || map.children().step_by(2);
    let written = |key: Parsed<'a>| Entry::field(key.into(), key.map_value().into());
    if keys().filter(|key| key.is(Flags::MERGE_KEY)).all(|key| anchors.allows_copying_within(key.map_value(), map)) {
        return keys().map(written).collect();
    }
    let own: HashSet<_> = keys().map(|key| key.map_value().index).collect();
    let mut inherited = as_data(map.into()).filter(|entry| entry.slot.is_some_and(|slot| !own.contains(&slot.index)));
    let mut entries = Vec::new();
    let is_overridden_by_merge = |key: &Parsed<'a>| {
        !key.is(Flags::MERGE_KEY) && map.get(key.value()).is_some_and(|value| !own.contains(&value.index))
    };
    for key in keys().filter(|key| !is_overridden_by_merge(key)) {
        let is_expanded = key.is(Flags::MERGE_KEY);
        entries.push(Entry { is_expanded, ..written(key) });
        if is_expanded {
            entries.extend(&mut inherited);
        }
    }
    entries
}

fn of_edited_map<'a>(map: &'a Map, anchors: &Anchors<'_>) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
    let merges = map.entries.iter().filter(|entry| entry.role == Role::Merge);
    let origin = map.origin.as_ref().and_then(Node::as_parsed);
    let holds = |merged| anchors.allows_copying_within(merged, origin.unwrap_or(merged)) && !map.lacks_key_of(merged);
    let can_keep_merges = merges.filter_map(|entry| entry.value.as_parsed()).all(holds);
    let written = map.entries.iter().filter(move |entry| match entry.role {
        Role::Own | Role::Merge => true,
        Role::Shadowed => map
            .position(entry.name())
            .is_some_and(|position| can_keep_merges || map.entries[position].role == Role::Own),
        Role::Inherited => !can_keep_merges,
        Role::Removed => false,
    });
    written.map(move |entry| Entry {
        is_expanded: entry.role == Role::Merge && !can_keep_merges,
        ..Entry::field(entry.key.view(), entry.value.view())
    })
}
