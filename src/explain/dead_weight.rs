//! Dead weight: a patch that changes nothing, or a line of one whose every change later patches undo.

use std::ops::Range;

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;

use super::field::ChangeId;
use super::locations::{Position, range_of};
use super::model::{Fate, Reason};
use super::overwrites::{Effect, Overwrites};
use super::reads::{PlanReads, operations};
use crate::config::{Patch, Plan};
use crate::engine::{Application, Run};
use crate::groups::grouped;
use crate::patch::{Body, Verdict};
use crate::path::Step;

/// What has become of each change in the log.
pub(super) struct Effects {
    /// For each application, where its changes start in `effects`.
    starts: Vec<usize>,
    effects: Vec<Effect>,
    /// For each patch, whether other `params` could keep it from applying.
    is_optional: Vec<bool>,
}

impl Effects {
    /// `by_resource` holds indexes into the log. Patches from `first_failed` on undo nothing.
    pub fn of(plan: &Plan, run: &Run, by_resource: &[Vec<usize>], first_failed: usize) -> Self {
        let mut count = 0;
        let start = |application: &Application| {
            count += application.changes.len();
            count - application.changes.len()
        };
        let starts: Vec<_> = run.log.iter().map(start).collect();
        let (mut effects, reads) = (vec![Effect::Lasts; count], PlanReads::of(plan, run));
        // One resource at a time, since following its writes takes far more memory than the outcome.
        for (outcome, indexes) in run.outcomes.iter().zip(by_resource) {
            let indexes = &indexes[..indexes.partition_point(|&index| run.log[index].patch < first_failed)];
            if indexes.len() < 2 {
                continue;
            }
            let mut overwrites = Overwrites::default();
            for application in indexes.iter().map(|&index| &run.log[index]) {
                reads.add_those_of(application, outcome, &mut overwrites.reads);
                application
                    .changes
                    .iter()
                    .for_each(|change| overwrites.record(application.patch, change, &reads.shared));
            }
            let slots = indexes.iter().flat_map(|&index| starts[index]..starts[index] + run.log[index].changes.len());
            slots.zip(overwrites.effects()).for_each(|(slot, effect)| effects[slot] = effect);
        }
        Self { starts, effects, is_optional: plan.patches.iter().map(|patch| reads_params(patch, "when")).collect() }
    }

    pub fn of_change(&self, (application, index): ChangeId) -> Effect {
        self.effects[self.starts[application] + index]
    }

    /// The changes of one patch, by the line that made them, for each line of which nothing lasts in any resource.
    ///
    /// So a default for many resources that is overridden in some is no dead weight.
    pub fn undone_lines(&self, run: &Run, applications: Range<usize>) -> Vec<Vec<ChangeId>> {
        let (mut lasting, mut undone) = (Vec::new(), Vec::new());
        for application in applications {
            for (index, change) in run.log[application].changes.iter().enumerate() {
                let line = range_of(change.cause.view());
                match self.of_change((application, index)) {
                    Effect::Lasts | Effect::Undone(Fate::PartlyOverwritten, _) => lasting.extend(line),
                    Effect::Undone(_, by) if self.is_optional[by as usize] => lasting.extend(line),
                    Effect::Superseded => {}
                    Effect::Undone(..) => undone.push((line, (application, index))),
                }
            }
        }
        // One resource may get a whole map of a patch, and another just one of its values.
        let lasting = joined(lasting);
        let overlaps_lasting = |line: &Range<Position>| {
            let next = lasting.partition_point(|range| range.end <= line.start);
            lasting.get(next).is_some_and(|range| range.start < line.end)
        };
        undone.retain(|(line, _)| !line.as_ref().is_some_and(overlaps_lasting));
        grouped(undone).into_iter().map(|(_, changes)| changes).collect()
    }
}

/// Why a patch that changed nothing is dead weight, unless it is not there to change anything.
pub(super) fn of_idle_patch(patch: &Patch, applications: &[Application]) -> Option<Reason> {
    let only_tests = patch.documents.iter().all(|document| matches!(document.body, Body::Json(_)))
        && operations(patch).next().is_some()
        && operations(patch).all(|operation| operation.is_test() && !operation.is_optional_test());
    match applications {
        [] => (!patch.options.allow_no_match).then_some(Reason::MatchesNothing),
        _ if reads_params(patch, "when") || reads_params(patch, "$expr") => None,
        _ if patch.options.allow_no_match && applications.iter().all(|it| it.verdict == Verdict::Skipped) => None,
        _ => (!only_tests).then_some(Reason::ChangesNothing),
    }
}

/// Whether an expression under this key, anywhere in a patch or its entry, mentions `params`.
fn reads_params(patch: &Patch, key: &str) -> bool {
    fn search(node: NodeRef<'_>, key: &str) -> bool {
        node.get(key).is_some_and(|expression| expression.text().contains("params"))
            || node.children().any(|child| search(child, key))
    }
    let origins = patch.documents.iter().map(|document| &document.origin).chain([&patch.origin]);
    origins.into_iter().any(|origin| search(origin.root.view(), key))
}

/// Whether a patch left a resource as it found it, also where its own operations cancel out.
pub(super) fn changes_nothing(application: &Application) -> bool {
    let mut ends = HashMap::default();
    for change in &application.changes {
        // An item that goes and comes back may stand elsewhere, and so may those beside it.
        if matches!(change.path.last(), Some(Step::Item { .. })) {
            return false;
        }
        ends.entry(change.path.by_index()).or_insert((change.kind.old_value(), None)).1 = change.kind.new_value();
    }
    ends.values().all(|(first, last)| first == last)
}

/// The ranges in order, with those that overlap made one.
fn joined(mut ranges: Vec<Range<Position>>) -> Vec<Range<Position>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    ranges
}
