//! One run of a drafted config on what it gets in a build, compared with what kustomize makes of that today.

use krm_fn::{Host, Resource};

use super::remedies;
use crate::config::{Document, Plan, Reach};
use crate::edit::own_data;
use crate::engine::{self, Run};
use crate::kustomize::Scratch;
use crate::migrate::compare::{Comparison, Mismatch, Order};
use crate::migrate::draft::Config;
use crate::migrate::findings;
use crate::problem::{BuildDifference, MigrationFault, Problem};

/// One call of a config in a build.
pub(in crate::migrate) struct Call {
    input: Vec<Resource>,
    /// What kustomize's own patches make of it.
    pub today: Vec<Resource>,
}

impl Call {
    pub fn new(input: Vec<Resource>, today: &[Resource]) -> Self {
        // Two nodes of one text compare at once, which spares each trial the resources that no patch touches.
        let untouched: foldhash::HashSet<_> = input.iter().map(|resource| own_data(resource).root).collect();
        let shared = |resource: Resource| untouched.get(&resource.root).cloned().map_or(resource, Resource::from);
        Self { today: today.iter().map(own_data).map(shared).collect(), input }
    }
}

/// What the draft does as it stands.
pub(super) struct Trial {
    plan: Plan,
    pub runs: Vec<Run>,
    pub refusals: Vec<Problem>,
    pub mismatches: Vec<Mismatch>,
}

/// The plan of a config that has been written to `scratch`.
pub(super) fn plan_of(config: &Config, scratch: &Scratch) -> Plan {
    let reach = Reach { base: Some(scratch.path_of(&config.base)), root: Some(scratch.path_of(&config.root)) };
    Plan::of_files(&[scratch.path_of(&config.file)], &reach, Host::Other)
}

impl Trial {
    pub fn new(plan: Plan, calls: &[Call], order: Order) -> Self {
        let mut comparison = Comparison { order, ..Comparison::default() };
        let mut runs = Vec::new();
        for call in calls {
            let run = engine::run(&plan, call.input.clone(), Host::Kustomize);
            comparison.add(&run.resources().map(own_data).collect::<Vec<_>>(), &call.today);
            runs.push(run);
        }
        let refusals = runs.iter().flat_map(|run| &run.problems).filter(|it| it.is_error()).cloned().collect();
        Self { plan, runs, refusals, mismatches: comparison.mismatches }
    }

    pub fn has(&self, mismatch: &Mismatch) -> bool {
        let is_same = |own: &Mismatch| own.path == mismatch.path && own.resource.id() == mismatch.resource.id();
        self.mismatches.iter().any(is_same)
    }

    /// The documents that met a resource, the last first, each with the index of its entry.
    pub fn documents_for(&self, resource: &Resource) -> Vec<(usize, &Document)> {
        let id = resource.id();
        let mut patches = Vec::new();
        for run in &self.runs {
            let is_it =
                |index: usize| run.outcomes[index].after.as_ref().unwrap_or(&run.outcomes[index].before).id() == id;
            patches.extend(run.log.iter().filter(|met| is_it(met.resource)).map(|met| met.patch));
        }
        patches.sort_unstable();
        patches.dedup();
        let patches = patches.into_iter().map(|patch| &self.plan.patches[patch]);
        patches
            .flat_map(|patch| patch.documents.iter().map(|document| (patch.name.number - 1, document)))
            .rev()
            .collect()
    }

    /// The problems for some of the mismatches.
    pub fn problems<'t>(
        &'t self,
        mismatches: impl Iterator<Item = &'t Mismatch>,
        fault: impl Fn(BuildDifference) -> MigrationFault,
    ) -> impl Iterator<Item = Problem> {
        findings::of_mismatches(mismatches, fault).into_iter().map(|(problem, first)| self.blame(problem, first))
    }

    /// Points a problem at the part of a patch that comes nearest to a mismatch.
    fn blame(&self, problem: Problem, mismatch: &Mismatch) -> Problem {
        let parts = self.documents_for(&mismatch.resource).into_iter().rev().flat_map(|(_, document)| {
            let root = document.origin.root.view();
            let is_named = document.header.name() == Some(mismatch.resource.name());
            let parts = [(0, root)].into_iter().chain(remedies::parts_on_the_way(root, &mismatch.path));
            parts.map(move |(depth, part)| ((depth, is_named), document, part))
        });
        match parts.max_by_key(|(nearness, ..)| *nearness) {
            Some((_, document, part)) => problem.at_key_of(part).within(&document.origin),
            None => problem,
        }
    }
}
