//! Dead weight: a patch that changes nothing, or a line of one whose every change later patches undo.

use std::ops::Range;

use foldhash::HashMap;

use super::ledger::{Ledger, Standing};
use super::lines_of::{Position, range_of};
use super::model::ResourceState;
use super::reads::Reads;
use crate::config::{Patch, Plan, Selection};
use crate::engine::{Application, Outcome, Run};
use crate::field_path::IDENTITY_FIELDS;
use crate::groups::grouped;
use crate::patch::{Body, Event, EventKind, ListStep, Operation, Read};
use crate::target::pod_template_path;

/// Keeps a patch with very many targets or documents from taking quadratic time.
const MOST_SELECTIONS_TRIED: usize = 16;

/// What has become of each event of each application in `log`, which is the start of the run's.
pub(super) fn standings(plan: &Plan, run: &Run, log: &[Application]) -> Vec<Vec<Standing>> {
    let selectors = Reads::of_selectors(&plan.patches);
    let mut standings = vec![Vec::new(); log.len()];
    // One resource at a time, since a ledger is far larger than what it yields.
    let mut places: Vec<_> = (0..log.len()).collect();
    places.sort_by_key(|&place| log[place].resource);
    let reads: Vec<Vec<Read>> =
        plan.patches.iter().map(|patch| operations(patch).flat_map(Operation::reads).collect()).collect();
    for places in places.chunk_by(|&a, &b| log[a].resource == log[b].resource) {
        let mut ledger = Ledger::default();
        for application in places.iter().map(|&place| &log[place]) {
            let (number, outcome) = (application.patch, &run.outcomes[application.resource]);
            let patch = &plan.patches[number];
            let start = || outcome.after.iter().chain([&outcome.before]).find_map(pod_template_path);
            let start = patch.start.and_then(|_| start()).unwrap_or_default();
            reads[number].iter().for_each(|read| ledger.reads.note(number, start, read));
            if !selects_as_it_came(plan, patch, outcome) {
                IDENTITY_FIELDS.iter().for_each(|keys| ledger.reads.note_keys(number, keys));
            }
            application.events.iter().for_each(|event| ledger.record(number, event, &selectors));
        }
        let mut of_events = ledger.standings();
        places.iter().for_each(|&place| standings[place] = of_events.by_ref().take(log[place].events.len()).collect());
    }
    standings
}

fn operations(patch: &Patch) -> impl Iterator<Item = &Operation> {
    patch.documents.iter().flat_map(|document| match &document.body {
        Body::Json(operations) => &operations[..],
        _ => &[],
    })
}

/// Whether the patch would find the resource had nothing renamed it.
fn selects_as_it_came(plan: &Plan, patch: &Patch, outcome: &Outcome) -> bool {
    let subject = plan.subject_of(&outcome.before);
    match &patch.selection {
        Selection::Targets(targets) => {
            targets.iter().take(MOST_SELECTIONS_TRIED).any(|(target, _)| target.fits(&subject))
        }
        _ => patch.documents.iter().take(MOST_SELECTIONS_TRIED).any(|document| document.header.matches(&subject)),
    }
}

/// Whether a patch only asserts something, and so is not there to change anything.
pub(super) fn only_tests(patch: &Patch) -> bool {
    patch.documents.iter().all(|document| matches!(document.body, Body::Json(_)))
        && operations(patch).next().is_some()
        && operations(patch).all(|operation| operation.is_test() && !operation.is_optional_test())
}

/// Whether a patch left a resource as it found it, also where its own operations cancel out.
pub(super) fn changes_nothing(application: &Application) -> bool {
    let mut ends = HashMap::default();
    for event in application.events.iter().filter(|event| event.is_change()) {
        // An item that goes and comes back may stand elsewhere, and so may those beside it.
        let is_item = event.path.steps().next_back().and_then(ListStep::of).is_some();
        match &event.kind {
            EventKind::Changed { old, new } if !is_item => ends.entry(&event.path).or_insert((old, new)).1 = new,
            _ => return false,
        }
    }
    ends.values().all(|(first, last)| first == last)
}

/// A change that a later patch undid.
pub(super) struct Undone<'r> {
    pub resource: usize,
    pub event: &'r Event,
    pub fate: ResourceState,
    pub by: usize,
}

/// The changes of one patch, by the part of it that made them, for each part of which nothing lasts in any resource.
///
/// A default for many resources that is overridden in some is so no dead weight.
pub(super) fn undone_parts<'r>(applications: &'r [Application], standings: &[Vec<Standing>]) -> Vec<Vec<Undone<'r>>> {
    let (mut lasting, mut undone) = (Vec::new(), Vec::new());
    for (application, standings) in applications.iter().zip(standings) {
        for (event, standing) in application.events.iter().zip(standings).filter(|(event, _)| event.is_change()) {
            let part = range_of(event.cause.view());
            match *standing {
                Standing::Lasts | Standing::Met(ResourceState::PartlyOverwritten, _) => lasting.extend(part),
                Standing::Superseded => {}
                Standing::Met(fate, by) => {
                    undone.push((part, Undone { resource: application.resource, event, fate, by }))
                }
            }
        }
    }
    // One resource may get a whole map of a patch, and another just one of its values.
    let lasting = joined(lasting);
    let overlaps_lasting = |part: &Range<Position>| {
        lasting
            .get(lasting.partition_point(|range| range.end <= part.start))
            .is_some_and(|range| range.start < part.end)
    };
    undone.retain(|(part, _)| !part.as_ref().is_some_and(overlaps_lasting));
    grouped(undone).into_iter().map(|(_, changes)| changes).collect()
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
