//! The history of the field that `--field` names, in one resource.
//!
//! An index in the query counts in the result, and a selector may fit an item only for a while. So the field is followed in
//! every item of the lists on its way, and the items that the query names are chosen at the end.

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::{Node, NodeRef};

use super::query::FieldQuery;
use super::value_ids::{ValueId, ValueIds};
use crate::align::{Alignment, ItemKey};
use crate::document;
use crate::edit::{Change, ChangeKind};
use crate::engine::{Outcome, Run};
use crate::path::{Format, ListStep, Path, Selector, Step};
use crate::schema::Identity;

/// A change, by its application's index in the log and its own index in that.
pub(super) type ChangeId = (usize, usize);

/// What one change did to the field.
pub(super) struct FieldChange {
    pub id: ChangeId,
    /// If the change is at a parent of the field: the part of it that is at the field.
    pub part: Option<(Path, ChangeKind)>,
    field: ValueId,
}

/// One field that the query names. A `*` makes it several.
pub(super) struct Answer {
    pub path: Path,
    /// In the result.
    pub value: Option<Node>,
    pub last_change: Option<ChangeId>,
}

pub(super) struct FieldHistory {
    /// In order.
    pub changes: Vec<FieldChange>,
    /// The fields that the result has, then those that were changed and are gone.
    pub answers: Vec<Answer>,
}

impl FieldHistory {
    /// `applications` are those of the resource, as indexes into the log.
    pub fn of(query: &FieldQuery, outcome: &Outcome, run: &Run, applications: &[usize]) -> Self {
        let root = outcome.before.root.view();
        let base64_field =
            ["data", "binaryData"].into_iter().find(|key| document::holds_base64(root, key)).map(Step::Key);
        let mut tracker = Tracker { query: &query.0.steps, base64_field, ..Tracker::default() };
        tracker.differences(Path::default(), ValueIds::ROOT, [None, Some(root)]);
        let mut changes = Vec::new();
        for &application in applications {
            for (index, change) in run.log[application].changes.iter().enumerate() {
                let found = tracker.follow(change).into_iter();
                changes.extend(found.map(|(field, part)| FieldChange { id: (application, index), part, field }));
            }
        }
        let result = outcome.after.as_ref().map(|after| after.root.view());
        tracker.is_at_result = true;
        let present = tracker.differences(Path::default(), ValueIds::ROOT, [None, result]);
        changes.retain(|change| tracker.is_named(change.field));

        let mut last: HashMap<_, _> = changes.iter().map(|change| (change.field, change)).collect();
        let present = present.into_iter().filter(|(field, ..)| tracker.is_named(*field)).map(|(field, path, kind)| {
            Answer { path, value: kind.new_value().cloned(), last_change: last.remove(&field).map(|change| change.id) }
        });
        let mut answers: Vec<_> = present.collect();
        let taken: HashSet<_> = answers.iter().map(|answer| answer.path.to_string()).collect();
        let gone = changes.iter().filter_map(|change| last.remove(&change.field)).map(|change| {
            let logged = &run.log[change.id.0].changes[change.id.1].path;
            let mut path = change.part.as_ref().map_or(logged, |(path, _)| path).clone();
            while path.steps().filter(is_written).count() > query.0.steps.len()
                || path.last().is_some_and(|step| !is_written(&step))
            {
                path.pop();
            }
            Answer { path, value: None, last_change: Some(change.id) }
        });
        answers.extend(gone.filter(|answer| !taken.contains(&answer.path.to_string())));
        Self { changes, answers }
    }

    /// What one change did to the field.
    pub fn of_change(&self, id: ChangeId) -> &[FieldChange] {
        let rest = &self.changes[self.changes.partition_point(|change| change.id < id)..];
        &rest[..rest.partition_point(|change| change.id == id)]
    }
}

/// An old and a new value, either of which may be absent.
type Values<'n> = [Option<NodeRef<'n>>; 2];

#[derive(Default)]
struct Tracker<'q> {
    query: &'q [String],
    /// The step to the map of the resource whose values are in base64.
    base64_field: Option<Step<'q>>,
    ids: ValueIds,
    /// The items that a step of the query names.
    named: HashSet<ValueId>,
    /// Those that once had the index in a step. They count only if no item of the result has it.
    named_earlier: HashSet<ValueId>,
    /// The steps whose index an item of the result has.
    steps_in_result: HashSet<usize>,
    is_at_result: bool,
}

impl Tracker<'_> {
    /// The fields that a change touches, each with its part of the change if that is at a parent.
    fn follow(&mut self, change: &Change) -> Vec<(ValueId, Option<(Path, ChangeKind)>)> {
        let steps = change.path.steps().filter(is_written);
        let may_fit = |(step, wanted): (Step<'_>, &String)| match step {
            Step::Key(key) => fits_key(wanted, key),
            _ => ListStep::of(wanted).is_some(),
        };
        if !steps.clone().zip(self.query).all(may_fit) {
            return Vec::new();
        }
        let depth = steps.clone().count();
        let values = [change.kind.old_value(), change.kind.new_value()].map(|value| value.map(Node::view));
        let is_inside = depth > self.query.len();
        let id = if is_inside { self.ids.find(steps.clone().take(self.query.len())) } else { self.ids.follow(change) };
        for ((step, (id, _)), wanted) in steps.zip(self.ids.way_to(id)).zip(self.query) {
            let Step::Item { index, label } = step else { continue };
            let fits = |selector: Selector<'_>| values.iter().flatten().any(|item| selector.fits(*item));
            if label == Some(wanted) || (change.path.last() == Some(step) && Selector::parse(wanted).is_some_and(fits))
            {
                self.named.insert(id);
            }
            self.named_earlier.extend((wanted.parse() == Ok(index)).then_some(id));
        }
        match change.kind {
            ChangeKind::Move { .. } if !is_inside => Vec::new(),
            _ if depth >= self.query.len() => vec![(id, None)],
            _ => {
                let found = self.differences(change.path.clone(), id, values).into_iter();
                found.map(|(id, path, kind)| (id, Some((path, kind)))).collect()
            }
        }
    }

    /// Notes whether a step of the query names an item of this list.
    fn note_item(&mut self, step: usize, id: ValueId, list: NodeRef<'_>, index: usize) {
        let has_index = match ListStep::of(&self.query[step]) {
            Some(ListStep::Selector(selector)) => {
                return self.named.extend(list.item(index).filter(|item| selector.fits(*item)).map(|_| id));
            }
            Some(ListStep::Index(wanted)) => index == wanted,
            Some(ListStep::FromEnd(count)) => list.len() - index == count,
            _ => false,
        };
        if has_index && self.is_at_result {
            self.steps_in_result.insert(step);
            self.named.insert(id);
        } else if has_index {
            self.named_earlier.insert(id);
        }
    }

    fn is_named(&self, field: ValueId) -> bool {
        self.ids.way_to(field).into_iter().enumerate().all(|(step, (id, key))| {
            key.is_some()
                || self.query[step] == "*"
                || self.named.contains(&id)
                || (!self.steps_in_result.contains(&step) && self.named_earlier.contains(&id))
        })
    }

    /// How the field differs between an old and a new value that stand at `at`.
    fn differences(&mut self, at: Path, id: ValueId, values: Values<'_>) -> Vec<(ValueId, Path, ChangeKind)> {
        let step = at.steps().filter(is_written).count();
        let Some(wanted) = self.query.get(step) else {
            let kind = match values.map(|value| value.map(NodeRef::to_node)) {
                [Some(old), Some(new)] if old != new => ChangeKind::Replace { old, new },
                [Some(old), None] => ChangeKind::Remove { old },
                [None, Some(new)] => ChangeKind::Insert { new },
                _ => return Vec::new(),
            };
            return vec![(id, at, kind)];
        };
        let keys = at.steps().filter(is_written).map(|step| if let Step::Key(key) = step { key } else { "" });
        let field_name = keys.last().unwrap_or_default();
        if let Some(string) = values.into_iter().flatten().find(|value| value.as_str().is_some()) {
            let is_base64 = at.depth() == 2 && at.steps().next() == self.base64_field;
            let format = if is_base64 { Format::Base64 } else { document::format_of(field_name, string) };
            let documents = values.map(|value| {
                value.and_then(|value| match value.as_str() {
                    Some(_) => document::read(value, format).ok(),
                    None => Some(value.to_node()),
                })
            });
            return self.differences(
                at.join(Step::Document(format)),
                id,
                [0, 1].map(|side| documents[side].as_ref().map(Node::view)),
            );
        }
        let [old, new] = values;

        let mut found = Vec::new();
        let old_keys = fitting_keys(wanted, old).filter(|key| new.is_none_or(|new| new.get(key).is_none()));
        for key in fitting_keys(wanted, new).chain(old_keys) {
            let id = self.ids.child(id, Step::Key(key));
            found.extend(self.differences(at.join(Step::Key(key)), id, [old, new].map(|map| map?.get(key))));
        }
        if ListStep::of(wanted).is_some() {
            let identity = Identity::of(field_name, new.or(old).into_iter().flat_map(NodeRef::items));
            let key = identity.map_or(ItemKey::None, ItemKey::Identity);
            for (id, indexes) in self.pair_items(id, [old, new]) {
                let positions = [old.zip(indexes[0]), new.zip(indexes[1])];
                positions.into_iter().flatten().for_each(|(list, index)| self.note_item(step, id, list, index));
                let Some((list, index)) = positions[1].or(positions[0]) else { continue };
                let at = at.join(Step::Item { index, label: key.label(list, index).as_deref() });
                found.extend(self.differences(
                    at,
                    id,
                    positions.map(|it| it.and_then(|(list, index)| list.item(index))),
                ));
            }
        }
        found
    }

    /// Each item of an old and a new list, with its index in either. An item that both have keeps its id.
    fn pair_items(&mut self, list: ValueId, lists: Values<'_>) -> Vec<(ValueId, [Option<usize>; 2])> {
        let [old, new] = lists.map(|list| list.into_iter().flat_map(NodeRef::items));
        let mut alignment = Alignment::new(old, new);
        alignment.pair_by(|item| item.get("name").map(NodeRef::text));
        alignment.pair_by(|item| item.get("name").is_none().then_some(()));
        let item = |index| Step::Item { index, label: None };
        let old_ids: Vec<_> = (0..alignment.old.len()).map(|index| self.ids.child(list, item(index))).collect();
        if !self.is_at_result {
            self.ids.set_items(list, &alignment.old_of.iter().map(|old| Some(old_ids[(*old)?])).collect::<Vec<_>>());
        }
        let kept =
            alignment.old_of.iter().enumerate().map(|(new, &old)| (self.ids.child(list, item(new)), [old, Some(new)]));
        kept.chain(alignment.unpaired_old().into_iter().map(|old| (old_ids[old], [Some(old), None]))).collect()
    }
}

/// Whether a pointer has text for this step.
fn is_written(step: &Step<'_>) -> bool {
    !matches!(step, Step::Document(_))
}

fn fits_key(wanted: &str, key: &str) -> bool {
    wanted == key || wanted == "*" || Selector::parse(wanted).is_some_and(|selector| selector.fits_key(key))
}

fn fitting_keys<'n>(wanted: &'n str, map: Option<NodeRef<'n>>) -> impl Iterator<Item = &'n str> {
    let exact = map.and_then(|map| map.get(wanted)).map(|_| wanted);
    let searched = map.filter(|_| exact.is_none() && ListStep::of(wanted).is_some());
    exact
        .into_iter()
        .chain(searched.into_iter().flat_map(NodeRef::fields).map(|(key, _)| key).filter(|key| fits_key(wanted, key)))
}
