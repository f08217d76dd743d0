//! Learns what kustomize does with each patch: the resources before it, and after.
//!
//! kustomize first applies the patches of a stage together. For a resource that comes out as our engine predicts, that is
//! enough. Each other patch is tried alone, on only the resources that it matches. Such a trial cannot know how those were
//! quoted, so one that fails or changes the type of a value is repeated from the source files.

use std::collections::BTreeSet;
use std::sync::Arc;

use krm_fn::Resource;
use rayon::prelude::*;

use super::Result;
use super::compare::retypes_string;
use super::entry::{Entry, with_entries};
use super::forecast::Forecast;
use super::input::needs_sources;
use super::stage::Stage;
use crate::kustomize::{Graph, Snapshot, Snapshots, Unbuilt, Variant};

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

impl Trial {
    /// The resources before the patch, and from the rest of the stage the CRDs and what else `is_wanted`.
    pub fn before_with(&self, is_wanted: impl Fn(&Resource) -> bool) -> Vec<Resource> {
        let known: BTreeSet<_> = self.before.iter().map(Resource::id).collect();
        let wanted = self.context.iter().filter(|it| it.kind() == "CustomResourceDefinition" || is_wanted(it));
        self.before.iter().chain(wanted.filter(|it| !known.contains(&it.id()))).cloned().collect()
    }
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

/// The index of a build, and what has kept some of its patches from being tried.
pub(super) type Obstacle = (usize, Unbuilt);

/// The trials of the stages, given their inputs.
pub(super) fn of_stages(
    stages: &[(&Stage, Arc<[Resource]>)],
    graph: &Graph,
    snapshots: &mut Snapshots<'_>,
) -> Result<(Vec<Trial>, Vec<Obstacle>)> {
    let (mut trials, mut attempts, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for (stage, resources) in stages.iter().filter(|(stage, _)| !stage.entries.is_empty()) {
        if needs_sources(stage, graph) {
            let all = (0..stage.entries.len()).map(|index| Attempt::from_sources(stage, index, resources.clone()));
            attempts.push(all.collect());
        } else {
            open.push(Remainder { stage, first: 0, resources: resources.clone() });
        }
    }
    while !open.is_empty() {
        let forecasts: Vec<_> =
            open.par_iter().map(|it| Forecast::new(&it.stage.entries[it.first..], &it.resources)).collect();
        let together: Vec<_> = forecasts.iter().map(Forecast::all_together).collect();
        snapshots.build(&together)?;
        let mut next = Vec::new();
        for ((remainder, forecast), variant) in open.iter().zip(&forecasts).zip(&together) {
            let patched = snapshots.get(variant).ok();
            let (confirmed, mut unconfirmed) = remainder.split(forecast, patched.as_deref());
            trials.extend(confirmed);
            let (stage, first) = (remainder.stage, remainder.first + forecast.steps.len());
            let rest = first..stage.entries.len();
            match patched.filter(|_| !rest.is_empty()) {
                Some(patched) => next.push(Remainder { stage, first, resources: forecast.all_with(&patched) }),
                None => {
                    unconfirmed.extend(rest.map(|it| Attempt::from_sources(stage, it, remainder.resources.clone())))
                }
            }
            attempts.push(unconfirmed);
        }
        open = next;
    }
    let mut obstacles = Vec::new();
    for Attempt { stage, index, context, before, after, .. } in settle(attempts, snapshots)? {
        let (build, entry) = (stage.build, Arc::clone(&stage.entries[index]));
        match (snapshots.get(&before), snapshots.get(&after)) {
            (Err(unbuilt), _) | (_, Err(unbuilt @ Unbuilt::Needs(..))) => obstacles.push((build, unbuilt)),
            (Ok(before), after) => trials.push(Trial { build, entry, context, before, after }),
        }
    }
    trials.sort_by_key(|trial| trial.build);
    Ok((trials, obstacles))
}

/// Builds the attempts, and repeats from the sources what is in doubt. Each list is of one stage, in order.
fn settle<'s>(mut lists: Vec<Vec<Attempt<'s>>>, snapshots: &mut Snapshots<'_>) -> Result<Vec<Attempt<'s>>> {
    loop {
        snapshots.build(lists.iter().flatten().flat_map(|attempt| [&attempt.before, &attempt.after]))?;
        let mut is_settled = true;
        for attempts in &mut lists {
            // The first failure may explain all later ones.
            let failed = attempts.iter().position(|attempt| snapshots.get(&attempt.after).is_err());
            let end = failed.map_or(attempts.len(), |index| index + 1);
            if attempts[..end].last().is_some_and(|last| last.is_from_sources) {
                attempts.truncate(end);
            }
            for attempt in attempts[..end].iter_mut().filter(|attempt| attempt.is_doubtful(snapshots)) {
                *attempt = Attempt::from_sources(attempt.stage, attempt.index, attempt.context.clone());
                is_settled = false;
            }
        }
        if is_settled {
            return Ok(lists.into_iter().flatten().collect());
        }
    }
}

impl<'s> Remainder<'s> {
    /// The trials that kustomize has confirmed by giving `patched`, and attempts for the other patches of the forecast.
    fn split(&self, forecast: &Forecast<'_>, patched: Option<&[Resource]>) -> (Vec<Trial>, Vec<Attempt<'s>>) {
        let surprises = patched.and_then(|patched| forecast.surprises(patched));
        let (mut trials, mut attempts) = (Vec::new(), Vec::new());
        for (step, index) in forecast.steps.iter().zip(self.first..) {
            let (stage, entry, context) = (self.stage, &self.stage.entries[index], self.resources.clone());
            let is_confirmed = surprises.as_ref().is_some_and(|surprises| surprises.is_disjoint(&step.matches));
            match step.prediction.clone().filter(|_| is_confirmed) {
                Some([before, after]) => {
                    trials.push(Trial { build: stage.build, entry: entry.clone(), context, before, after: Ok(after) });
                }
                None if !entry.is_understood() => attempts.push(Attempt::from_sources(stage, index, context)),
                None => {
                    let before = forecast.before(index - self.first);
                    let after = with_entries(before.clone(), [entry]);
                    attempts.push(Attempt { stage, index, context, before, after, is_from_sources: false });
                }
            }
        }
        (trials, attempts)
    }
}

impl<'s> Attempt<'s> {
    fn from_sources(stage: &'s Stage, index: usize, context: Arc<[Resource]>) -> Self {
        let before = with_entries(Variant::of(vec![stage.input.clone().into()]), &stage.entries[..index]);
        let after = with_entries(before.clone(), [&stage.entries[index]]);
        Self { stage, index, context, before, after, is_from_sources: true }
    }

    fn is_doubtful(&self, snapshots: &Snapshots<'_>) -> bool {
        let is_in_doubt = || match (snapshots.get(&self.before), snapshots.get(&self.after)) {
            (Ok(before), Ok(after)) => retypes_string(&before, &after),
            (Ok(_), Err(Unbuilt::Needs(..))) => false,
            _ => true,
        };
        !self.is_from_sources && is_in_doubt()
    }
}
