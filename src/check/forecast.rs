//! What our engine expects a run of patches to do. It tells which resources kustomize has to be given.

use std::collections::BTreeSet;
use std::sync::Arc;

use krm_fn::Resource;

use super::compare::retypes_string;
use super::entry::{Entry, with_entries};
use crate::edit::own_data;
use crate::kustomize::{Part, Variant};

/// A trial repeats the earlier patches of its resources. A forecast ends where that would take more than this many.
const MOST_EARLIER_PATCHES: usize = 16;

pub(super) struct Forecast<'f> {
    entries: &'f [Arc<Entry>],
    resources: &'f [Resource],
    /// For the first of the entries, in order.
    pub steps: Vec<Step>,
    /// Each resource after the last step, unless it is deleted.
    results: Vec<Option<Resource>>,
    /// The indexes of those that any step matches.
    matched: BTreeSet<usize>,
}

/// What one patch does.
pub(super) struct Step {
    /// Indexes of resources.
    pub matches: BTreeSet<usize>,
    /// Those resources before and after, unless the patch needs a trial of its own in any case.
    pub prediction: Option<[Arc<[Resource]>; 2]>,
}

impl<'f> Forecast<'f> {
    pub fn new(entries: &'f [Arc<Entry>], resources: &'f [Resource]) -> Self {
        let results = resources.iter().cloned().map(Some).collect();
        let mut forecast = Self { entries, resources, steps: Vec::new(), results, matched: BTreeSet::new() };
        for entry in entries {
            let (step, results) = forecast.step(entry);
            if forecast.dependencies(&step.matches, forecast.steps.len()).1.len() > MOST_EARLIER_PATCHES {
                break;
            }
            forecast.matched.extend(&step.matches);
            forecast.steps.push(step);
            forecast.results = results;
        }
        forecast
    }

    /// The next step, and the resources after it.
    fn step(&self, entry: &Entry) -> (Step, Vec<Option<Resource>>) {
        let mut results = self.results.clone();
        let indexes: Vec<_> = (0..results.len()).filter(|&index| results[index].is_some()).collect();
        if !entry.is_understood() {
            return (Step { matches: indexes.into_iter().collect(), prediction: None }, results);
        }
        let run = entry.run(results.iter().flatten().cloned().collect());
        let mut matches: BTreeSet<_> = run.log.iter().map(|application| indexes[application.resource]).collect();
        // It is for kustomize to say that a name matches nothing, so it gets all that have ever had that name.
        if let Some(name) = entry.target().and_then(|target| target.get("name")).filter(|_| matches.is_empty()) {
            let has_name =
                |it: &Resource| it.name() == name.text() || it.earlier_ids().any(|id| id.name == name.text());
            matches.extend(indexes.iter().copied().filter(|&index| results[index].as_ref().is_some_and(has_name)));
        }
        // A patch that seems to change nothing may be there to make up for what kustomize does with an earlier one.
        let is_plain = run.problems.is_empty() && run.outcomes.iter().any(|outcome| outcome.is_changed());
        indexes.iter().zip(run.outcomes).for_each(|(&index, outcome)| results[index] = outcome.after);
        let [before, after] = [&self.results, &results]
            .map(|all| matches.iter().filter_map(|&index| all[index].clone()).collect::<Arc<[_]>>());
        let is_predictable = matches.is_empty() || (is_plain && !retypes_string(&before, &after));
        (Step { matches, prediction: is_predictable.then_some([before, after]) }, results)
    }

    /// The build of all steps, on the resources that they match.
    pub fn all_together(&self) -> Variant {
        with_entries(self.given(&self.matched), &self.entries[..self.steps.len()])
    }

    /// The resources that [`Self::all_together`] has built otherwise than expected. `None` if that cannot be told.
    pub fn surprises(&self, patched: &[Resource]) -> Option<BTreeSet<usize>> {
        let expected: Vec<_> = self.matched.iter().filter_map(|&it| Some((it, self.results[it].as_ref()?))).collect();
        let differing = expected.iter().zip(patched).filter(|((_, it), real)| own_data(it).root != own_data(real).root);
        (expected.len() == patched.len()).then(|| differing.map(|((index, _), _)| *index).collect())
    }

    /// All resources after the last step, given what [`Self::all_together`] has built.
    pub fn all_with(&self, patched: &[Resource]) -> Arc<[Resource]> {
        let unmatched = self.resources.iter().enumerate().filter(|(index, _)| !self.matched.contains(index));
        unmatched.map(|(_, resource)| resource).chain(patched).cloned().collect()
    }

    /// The smallest build that gives the resources which a step meets.
    pub fn before(&self, step: usize) -> Variant {
        let (resources, earlier) = self.dependencies(&self.steps[step].matches, step);
        with_entries(self.given(&resources), earlier.into_iter().map(|index| &self.entries[index]))
    }

    fn given(&self, indexes: &BTreeSet<usize>) -> Variant {
        Variant::of(vec![Part::given(indexes.iter().map(|&index| &self.resources[index]))])
    }

    /// The resources, and the steps before `end`, that it takes to build the `wanted` resources.
    fn dependencies(&self, wanted: &BTreeSet<usize>, end: usize) -> (BTreeSet<usize>, Vec<usize>) {
        let mut resources = wanted.clone();
        loop {
            let steps: Vec<_> = (0..end).filter(|&index| !self.steps[index].matches.is_disjoint(&resources)).collect();
            let known = resources.len();
            // A patch without a target fails unless each of its documents finds its resource.
            let untargeted = steps.iter().filter(|&&index| self.entries[index].target().is_none());
            resources.extend(untargeted.flat_map(|&index| &self.steps[index].matches));
            if resources.len() == known {
                return (resources, steps);
            }
        }
    }
}
