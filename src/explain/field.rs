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
use crate::path::{ListStep, Location, Path, Selector, Step};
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
        let mut tracker = Tracker::new(&query.0.steps);
        tracker.differences(Location::ROOT, ValueIds::ROOT, [None, Some(outcome.before.root.view())], Walk::Input);
        let mut changes = Vec::new();
        for &application in applications {
            for (index, change) in run.log[application].changes.iter().enumerate() {
                let found = tracker.follow(change).into_iter();
                changes.extend(found.map(|(field, part)| FieldChange { id: (application, index), part, field }));
            }
        }
        let result = outcome.after.as_ref().map(|after| after.root.view());
        let present = tracker.differences(Location::ROOT, ValueIds::ROOT, [None, result], Walk::Result);
        changes.retain(|change| tracker.is_named(change.field));

        let mut last: HashMap<_, _> = changes.iter().map(|change| (change.field, change)).collect();
        let present = present.into_iter().filter(|(field, ..)| tracker.is_named(*field)).map(|(field, path, kind)| {
            Answer { path, value: kind.new_value().cloned(), last_change: last.remove(&field).map(|change| change.id) }
        });
        let mut answers: Vec<_> = present.collect();
        let taken: HashSet<_> = answers.iter().map(|answer| answer.path.to_string()).collect();
        let gone = changes.iter().filter_map(|change| last.remove(&change.field)).map(|change| {
            let logged = &run.log[change.id.0].changes[change.id.1].path;
            let path = change.part.as_ref().map_or_else(|| tracker.start_of(logged), |(path, _)| path.clone());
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

/// Why a value is being searched for the field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Walk {
    Input,
    /// It takes the place of another, so the items of its lists need ids.
    Change,
    Result,
}

struct Tracker<'q> {
    query: &'q [String],
    ids: ValueIds,
    /// The items that a step of the query names.
    named: HashSet<ValueId>,
    /// Those that once had the index in a step. They count only if no item of the result has it.
    named_earlier: HashSet<ValueId>,
    /// For each step.
    is_in_result: Vec<bool>,
}

impl<'q> Tracker<'q> {
    fn new(query: &'q [String]) -> Self {
        let (named, named_earlier) = Default::default();
        Self { query, ids: ValueIds::default(), named, named_earlier, is_in_result: vec![false; query.len()] }
    }

    /// The part of a path that corresponds to the query.
    fn start_of(&self, path: &Path) -> Path {
        let mut left = self.query.len();
        let is_wanted = |step: &Step<'_>| {
            let is_wanted = left > 0;
            left = left.saturating_sub(usize::from(is_written(step)));
            is_wanted
        };
        path.steps().take_while(is_wanted).collect()
    }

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
        let id = if depth > self.query.len() {
            self.ids.find(steps.clone().take(self.query.len()))
        } else {
            self.ids.follow(change)
        };
        let way: Vec<_> = self.ids.way_to(id).into_iter().map(|(id, _)| id).collect();
        for (number, (step, id)) in steps.zip(way).enumerate() {
            let Step::Item { index, label } = step else { continue };
            if label == Some(&self.query[number]) {
                self.named.insert(id);
            }
            self.note_item(number, id, index, None, Walk::Change);
            for item in values.into_iter().flatten().filter(|_| number + 1 == depth) {
                self.note_item(number, id, index, Some((item, 0)), Walk::Change);
            }
        }
        match change.kind {
            ChangeKind::Move { .. } if depth <= self.query.len() => Vec::new(),
            _ if depth >= self.query.len() => vec![(id, None)],
            _ => {
                let mut found = Vec::new();
                with_location(Location::ROOT, &change.path.steps().collect::<Vec<_>>(), &mut |at| {
                    found = self.differences(at, id, values, Walk::Change);
                });
                found.into_iter().map(|(id, path, kind)| (id, Some((path, kind)))).collect()
            }
        }
    }

    /// Notes whether a step of the query names an item, which is given with the length of its list if it is known.
    fn note_item(&mut self, step: usize, id: ValueId, index: usize, item: Option<(NodeRef<'_>, usize)>, walk: Walk) {
        let has_index = match (ListStep::of(&self.query[step]), item) {
            (Some(ListStep::Selector(selector)), Some((item, _))) if selector.fits(item) => {
                self.named.insert(id);
                return;
            }
            (Some(ListStep::Index(wanted)), _) => index == wanted,
            (Some(ListStep::FromEnd(count)), Some((_, length))) => index + count == length,
            _ => false,
        };
        if has_index && walk == Walk::Result {
            self.is_in_result[step] = true;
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
                || (!self.is_in_result[step] && self.named_earlier.contains(&id))
        })
    }

    /// How the field differs between an old and a new value that stand at `at`.
    fn differences(
        &mut self,
        at: Location<'_>,
        id: ValueId,
        values: [Option<NodeRef<'_>>; 2],
        walk: Walk,
    ) -> Vec<(ValueId, Path, ChangeKind)> {
        let step = at.steps_back().filter(is_written).count();
        let Some(wanted) = self.query.get(step) else {
            let kind = match values.map(|value| value.map(NodeRef::to_node)) {
                [Some(old), Some(new)] if old != new => ChangeKind::Replace { old, new },
                [Some(old), None] => ChangeKind::Remove { old },
                [None, Some(new)] if walk != Walk::Input => ChangeKind::Insert { new },
                _ => return Vec::new(),
            };
            return vec![(id, at.to_path(), kind)];
        };
        let string = values.into_iter().flatten().find_map(NodeRef::as_str);
        let format = string.map(|text| document::format_of(at.field_name(), text));
        let documents = values.map(|value| document::read(value?, format?).ok());
        let [old, new] = [0, 1].map(|side| documents[side].as_ref().map(Node::view).or(values[side]));
        let at = format.map_or(at, |format| at.join(Step::Document(format)));

        let mut found = Vec::new();
        let old_keys = fitting_keys(wanted, old).filter(|key| new.is_none_or(|new| new.get(key).is_none()));
        for key in fitting_keys(wanted, new).chain(old_keys) {
            let id = self.ids.child(id, Step::Key(key));
            found.extend(self.differences(at.key(key), id, [old, new].map(|map| map?.get(key)), walk));
        }
        if ListStep::of(wanted).is_some() {
            let identity = Identity::of(at.field_name(), new.or(old).into_iter().flat_map(NodeRef::items));
            let key = identity.map_or(ItemKey::None, ItemKey::Identity);
            for (id, indexes) in self.pair_items(id, [old, new], walk) {
                let items = [0, 1].map(|side| [old, new][side]?.item(indexes[side]?));
                let mut last = None;
                for ((list, index), item) in [old, new].into_iter().zip(indexes).zip(items) {
                    let Some((list, index)) = list.zip(index) else { continue };
                    self.note_item(step, id, index, item.map(|item| (item, list.len())), walk);
                    last = Some((list, index));
                }
                let Some((list, index)) = last else { continue };
                let label = key.label(list, index);
                found.extend(self.differences(at.item(index, label.as_deref()), id, items, walk));
            }
        }
        found
    }

    /// Each item of an old and a new list, with its index in either. An item that both have keeps its id.
    fn pair_items(
        &mut self,
        list: ValueId,
        lists: [Option<NodeRef<'_>>; 2],
        walk: Walk,
    ) -> Vec<(ValueId, [Option<usize>; 2])> {
        let [old, new] = lists.map(|list| list.into_iter().flat_map(NodeRef::items));
        let mut alignment = Alignment::new(old, new);
        alignment.pair_by(|item| item.get("name").map(NodeRef::text));
        alignment.pair_by(|item| item.get("name").is_none().then_some(()));
        let item = |index| Step::Item { index, label: None };
        let old_ids: Vec<_> = (0..alignment.old.len()).map(|index| self.ids.child(list, item(index))).collect();
        if walk == Walk::Change {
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

fn with_location(at: Location<'_>, steps: &[Step<'_>], work: &mut dyn FnMut(Location<'_>)) {
    match steps.split_first() {
        Some((step, rest)) => with_location(at.join(*step), rest, work),
        None => work(at),
    }
}
