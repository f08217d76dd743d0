//! Has kustomize apply each patch, and keeps the resources before and after.
//!
//! Each trial gets only the resources that its patch matches, and only the earlier patches that match those. Such a trial
//! cannot know how its resources were quoted, so one that fails or changes a value's type is repeated from the sources.

use std::collections::BTreeSet;
use std::sync::Arc;

use krm_fn::Resource;
use krm_fn::yaml::{Kind, NodeRef};
use rayon::prelude::*;

use super::entry::{Entry, with_entries};
use super::input::needs_sources;
use super::stage::Stage;
use super::{Result, compare};
use crate::kustomize::{Graph, Part, Snapshot, Snapshots, Unbuilt, Variant};

/// A trial repeats at most this many earlier patches. After that, the stage goes on from what they have left.
const MOST_EARLIER_PATCHES: usize = 16;

/// What kustomize did with one patch in one build.
pub(super) struct Trial {
    pub build: usize,
    pub entry: Arc<Entry>,
    /// All resources of the stage, as some earlier patch met them.
    pub context: Arc<[Resource]>,
    /// At least those that the patch matches.
    pub before: Arc<[Resource]>,
    pub after: Snapshot,
}

/// A stage, from one of its patches on.
struct Remainder<'s> {
    stage: &'s Stage,
    first: usize,
    resources: Arc<[Resource]>,
}

/// The two builds of a trial.
struct Attempt<'s> {
    stage: &'s Stage,
    index: usize,
    context: Arc<[Resource]>,
    before: Variant,
    after: Variant,
    is_from_sources: bool,
}

/// How to go on after the patches that one round has tried.
struct Checkpoint<'s> {
    /// With the resources that none of them matches.
    remainder: Remainder<'s>,
    patched: Variant,
}

/// The trials of the stages, given their inputs. A patch that follows one that fails has none.
pub(super) fn of_stages(
    stages: &[(&Stage, Arc<[Resource]>)],
    graph: &Graph,
    snapshots: &mut Snapshots<'_>,
) -> Result<Vec<Trial>> {
    let mut open: Vec<_> =
        stages.iter().map(|(stage, resources)| Remainder { stage, first: 0, resources: resources.clone() }).collect();
    let mut trials = Vec::new();
    while !open.is_empty() {
        let (attempts, checkpoints): (Vec<_>, Vec<_>) = open.par_iter().map(|remainder| remainder.plan(graph)).unzip();
        let variants = attempts.iter().flatten().flat_map(|attempt| [&attempt.before, &attempt.after]);
        snapshots.build(variants.chain(checkpoints.iter().flatten().map(|checkpoint| &checkpoint.patched)))?;
        trials.extend(settle(attempts, snapshots)?);
        open = checkpoints.into_iter().flatten().filter_map(|checkpoint| checkpoint.resume(snapshots)).collect();
    }
    Ok(trials)
}

/// Repeats from the sources what is in doubt. `attempts` has a list for each stage.
fn settle(mut attempts: Vec<Vec<Attempt<'_>>>, snapshots: &mut Snapshots<'_>) -> Result<Vec<Trial>> {
    loop {
        let mut repeated = Vec::new();
        for attempts in &mut attempts {
            let failed =
                attempts.iter().position(|attempt| attempt.result(snapshots).is_none_or(|it| it.after.is_err()));
            // The first failure may explain all later ones.
            let end = failed.map_or(attempts.len(), |index| index + 1);
            if attempts[..end].last().is_some_and(|last| last.is_from_sources) {
                attempts.truncate(end);
            }
            for attempt in attempts[..end].iter_mut().filter(|attempt| attempt.is_doubtful(snapshots)) {
                *attempt = Attempt::from_sources(attempt.stage, attempt.index, attempt.context.clone());
                repeated.extend([attempt.before.clone(), attempt.after.clone()]);
            }
        }
        if repeated.is_empty() {
            return Ok(attempts.iter().flatten().filter_map(|attempt| attempt.result(snapshots)).collect());
        }
        snapshots.build(&repeated)?;
    }
}

impl<'s> Remainder<'s> {
    fn plan(&self, graph: &Graph) -> (Vec<Attempt<'s>>, Option<Checkpoint<'s>>) {
        let entries = &self.stage.entries[self.first..];
        let needs_sources = needs_sources(self.stage, graph);
        let mut current: Vec<_> = self.resources.iter().cloned().map(Some).collect();
        let (mut matches, mut attempts) = (Vec::new(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            matches.push(apply(entry, &mut current));
            if needs_sources || !entry.is_understood() {
                attempts.push(Attempt::from_sources(self.stage, self.first + index, self.resources.clone()));
                continue;
            }
            let (resources, earlier) = dependencies(entries, &matches);
            if earlier.len() > MOST_EARLIER_PATCHES {
                return (attempts, Some(self.checkpoint(&matches[..index])));
            }
            let given = Variant::of(vec![Part::given(resources.iter().map(|&index| &self.resources[index]))]);
            let before = with_entries(given, earlier.iter().map(|&index| &entries[index]));
            let (after, context) = (with_entries(before.clone(), [entry]), self.resources.clone());
            attempts.push(Attempt {
                stage: self.stage,
                index: self.first + index,
                context,
                before,
                after,
                is_from_sources: false,
            });
        }
        (attempts, None)
    }

    fn checkpoint(&self, matches: &[BTreeSet<usize>]) -> Checkpoint<'s> {
        let matched: BTreeSet<_> = matches.iter().flatten().copied().collect();
        let unmatched = self.resources.iter().enumerate().filter(|(index, _)| !matched.contains(index));
        let (first, resources) = (self.first + matches.len(), unmatched.map(|(_, it)| it.clone()).collect());
        let given = Variant::of(vec![Part::given(matched.iter().map(|&index| &self.resources[index]))]);
        let patched = with_entries(given, &self.stage.entries[self.first..first]);
        Checkpoint { remainder: Remainder { stage: self.stage, first, resources }, patched }
    }
}

impl<'s> Checkpoint<'s> {
    fn resume(self, snapshots: &Snapshots<'_>) -> Option<Remainder<'s>> {
        let patched = snapshots.get(&self.patched).ok()?;
        let resources = self.remainder.resources.iter().chain(patched.iter()).cloned().collect();
        Some(Remainder { resources, ..self.remainder })
    }
}

/// Applies a patch with our engine, only to learn what it and the next ones match. Returns the indexes of its matches.
fn apply(entry: &Entry, resources: &mut [Option<Resource>]) -> BTreeSet<usize> {
    let indexes: Vec<_> = (0..resources.len()).filter(|&index| resources[index].is_some()).collect();
    if !entry.is_understood() {
        return indexes.into_iter().collect();
    }
    let run = entry.run(resources.iter().flatten().cloned().collect());
    let mut matches: BTreeSet<_> = run.log.iter().map(|application| indexes[application.resource]).collect();
    // It is for kustomize to say that a name matches nothing, so it gets all that have ever had that name.
    if let Some(name) = entry.target().and_then(|target| target.get("name")).filter(|_| matches.is_empty()) {
        let has_name = |it: &Resource| it.name() == name.text() || it.earlier_ids().any(|id| id.name == name.text());
        matches.extend(indexes.iter().copied().filter(|&index| resources[index].as_ref().is_some_and(has_name)));
    }
    indexes.iter().zip(run.outcomes).for_each(|(&index, outcome)| resources[index] = outcome.after);
    matches
}

/// The resources and the earlier patches that it takes to try the last of the patches whose `matches` are given.
fn dependencies(entries: &[Arc<Entry>], matches: &[BTreeSet<usize>]) -> (BTreeSet<usize>, Vec<usize>) {
    let Some((own, earlier)) = matches.split_last() else { return Default::default() };
    let mut resources = own.clone();
    loop {
        let patches: Vec<_> = (0..earlier.len()).filter(|&index| !earlier[index].is_disjoint(&resources)).collect();
        let known = resources.len();
        // A patch without a target fails unless each of its documents finds its resource.
        let untargeted = patches.iter().filter(|&&index| entries[index].target().is_none());
        resources.extend(untargeted.flat_map(|&index| &earlier[index]));
        if resources.len() == known {
            return (resources, patches);
        }
    }
}

impl<'s> Attempt<'s> {
    fn from_sources(stage: &'s Stage, index: usize, context: Arc<[Resource]>) -> Self {
        let before = with_entries(Variant::of(vec![stage.input.clone().into()]), &stage.entries[..index]);
        let after = with_entries(before.clone(), [&stage.entries[index]]);
        Self { stage, index, context, before, after, is_from_sources: true }
    }

    fn result(&self, snapshots: &Snapshots<'_>) -> Option<Trial> {
        let (before, after) = (snapshots.get(&self.before).ok()?, snapshots.get(&self.after));
        let entry = Arc::clone(&self.stage.entries[self.index]);
        Some(Trial { build: self.stage.build, entry, context: self.context.clone(), before, after })
    }

    fn is_doubtful(&self, snapshots: &Snapshots<'_>) -> bool {
        let is_in_doubt = || match (snapshots.get(&self.before), snapshots.get(&self.after)) {
            (Ok(before), Ok(after)) => before.iter().zip(after.iter()).any(|(old, new)| retypes_string(old, new)),
            (Ok(_), Err(Unbuilt::Needs(..))) => false,
            _ => true,
        };
        !self.is_from_sources && is_in_doubt()
    }
}

/// Whether a number or a boolean has taken the place of a string. kustomize keeps the quotes that the string had.
fn retypes_string(old: &Resource, new: &Resource) -> bool {
    let is_plain = |value: NodeRef<'_>| value.as_number().is_some() || value.kind() == Kind::Bool;
    compare::differences(None, old.root.view(), new.root.view()).iter().any(|difference| {
        difference.meant.is_some_and(|old| old.as_str().is_some()) && difference.real.is_some_and(is_plain)
    })
}
