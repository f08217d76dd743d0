//! Follows what patches wrote in one resource, until another write takes it away.

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;

use super::model::Fate;
use super::reads::Reads;
use super::value_ids::{ValueId, ValueIds};
use crate::edit::{Change, ChangeKind};
use crate::path::Step;

/// Maps that mean the same when they are empty as when they are absent, which `emptyDir: {}` does not.
const MERE_CONTAINERS: [&str; 4] = ["labels", "annotations", "data", "stringData"];

/// What has become of one change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// It is in the result, or a later patch made use of it.
    Lasts,
    /// Its own patch wrote over it.
    Superseded,
    /// By the patch at this index in the plan.
    Undone(Fate, u32),
}

/// A part of a change that still shows in the resource.
#[derive(Clone, Copy)]
struct Write {
    /// An index into [`Overwrites::changes`].
    change: usize,
    patch: usize,
    part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// All of the change. The removal of an item, a map or a list, and a new order, show in whatever is added there later.
    Whole,
    /// One value in the maps that it wrote.
    Leaf,
    /// The next value at that key undoes this.
    RemovedScalar,
}

struct Recorded {
    effect: Effect,
    /// How many values in its maps are yet to be overwritten, if nothing else of it counts.
    leaves_left: Option<usize>,
}

#[derive(Default)]
pub(super) struct Overwrites {
    ids: ValueIds,
    writes: HashMap<ValueId, Vec<Write>>,
    changes: Vec<Recorded>,
    pub reads: Reads,
}

impl Overwrites {
    /// What has become of each change so far.
    pub fn effects(&self) -> impl Iterator<Item = Effect> {
        self.changes.iter().map(|change| change.effect)
    }

    /// Takes the next change. `shared_reads` holds what patches read in whatever resource.
    pub fn record(&mut self, patch: usize, change: &Change, shared_reads: &Reads) {
        let id = self.ids.follow(change);
        for (at, write) in self.take_writes(id, change) {
            let keys: Vec<_> = self.ids.way_to(at).into_iter().map(|(_, key)| key).collect();
            if ![&self.reads, shared_reads].iter().any(|reads| reads.has_seen(&(write.patch + 1..=patch), &keys)) {
                self.undo(write, patch, change);
            }
        }

        let write = Write { change: self.changes.len(), patch, part: Part::Whole };
        let is_item = matches!(change.path.last(), Some(Step::Item { .. }));
        let was_collection = change.kind.old_value().is_some_and(|old| !old.kind().is_scalar());
        let (at, part) = match change.kind.new_value() {
            None if is_item => (self.ids.find(change.path.steps().take(change.path.depth() - 1)), Part::Whole),
            None if !was_collection => (id, Part::RemovedScalar),
            _ => (id, Part::Whole),
        };
        self.writes.entry(at).or_default().push(Write { part, ..write });
        let leaves = change
            .kind
            .new_value()
            .map_or(0, |new| self.add_leaves(id, new.view(), Write { part: Part::Leaf, ..write }));
        let leaves_left = (leaves > 0 && !is_item && !was_collection).then_some(leaves);
        self.changes.push(Recorded { effect: Effect::Lasts, leaves_left });
    }

    /// The writes that a change of this value ends, each with its own value.
    fn take_writes(&mut self, id: ValueId, change: &Change) -> Vec<(ValueId, Write)> {
        match change.kind {
            ChangeKind::Move { .. } => Vec::new(),
            ChangeKind::Insert { .. } => {
                let writes = self.writes.get_mut(&id).into_iter();
                let removals =
                    writes.flat_map(|writes| writes.extract_if(.., |write| write.part == Part::RemovedScalar));
                removals.map(|write| (id, write)).collect()
            }
            ChangeKind::Replace { .. } | ChangeKind::Remove { .. } => {
                let writes_at = |id| self.writes.remove(&id).into_iter().flatten().map(move |write| (id, write));
                self.ids.clear(id).into_iter().flat_map(writes_at).collect()
            }
        }
    }

    /// Adds a write for each value in the maps of `value`, and returns how many they are.
    fn add_leaves(&mut self, id: ValueId, value: NodeRef<'_>, write: Write) -> usize {
        let add = |(key, value): (&str, NodeRef<'_>)| {
            let id = self.ids.child(id, Step::Key(key));
            if value.is_map() && !value.is_empty() {
                return self.add_leaves(id, value, write);
            }
            self.writes.entry(id).or_default().push(write);
            1
        };
        value.fields().map(add).sum()
    }

    fn undo(&mut self, write: Write, patch: usize, by: &Change) {
        let fate = match by.kind.new_value() {
            Some(_) => Fate::Overwritten,
            None if by.path.is_root() => Fate::Deleted,
            None => Fate::Removed,
        };
        let effect = if patch == write.patch { Effect::Superseded } else { Effect::Undone(fate, patch as u32) };
        let recorded = &mut self.changes[write.change];
        match (write.part, recorded.effect) {
            // What was overwritten value by value is undone already.
            _ if recorded.leaves_left == Some(0) => {}
            (Part::Whole | Part::RemovedScalar, _) => recorded.effect = effect,
            (Part::Leaf, Effect::Lasts | Effect::Undone(Fate::PartlyOverwritten, _)) => {
                let parent = by.path.steps().nth(by.path.depth().wrapping_sub(2));
                let leaves_no_trace = fate == Fate::Overwritten
                    || matches!(parent, Some(Step::Key(key)) if MERE_CONTAINERS.contains(&key));
                recorded.leaves_left = recorded.leaves_left.map(|left| left - usize::from(leaves_no_trace));
                if recorded.leaves_left == Some(0) {
                    recorded.effect = effect;
                } else if patch != write.patch {
                    recorded.effect = Effect::Undone(Fate::PartlyOverwritten, patch as u32);
                }
            }
            (Part::Leaf, _) => {}
        }
    }
}
