//! One run of a drafted config on what it gets in a build, compared with what kustomize makes of that today.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use krm_fn::{Host, Resource, ResourceId};

use super::remedies;
use crate::config::{Document, Plan, Reach};
use crate::edit::own_data;
use crate::engine::{self, Run};
use crate::kustomize::Scratch;
use crate::migrate::compare::{Mismatch, mismatches};
use crate::migrate::draft::Config;
use crate::migrate::findings;
use crate::path::Path;
use crate::problem::{BuildDifference, Fault, MigrationFault, Problem};

/// One call of a config in a build.
pub(in crate::migrate) struct Call {
    input: Vec<Resource>,
    /// What kustomize's own patches make of it.
    pub today: Vec<Resource>,
}

impl Call {
    pub fn new(input: Vec<Resource>, today: &[Resource]) -> Self {
        // Two nodes of one text compare at once, which spares each trial the resources that no patch touches.
        let untouched: HashSet<_> = input.iter().map(|resource| own_data(resource).root).collect();
        let shared = |resource: Resource| untouched.get(&resource.root).cloned().map_or(resource, Resource::from);
        Self { today: today.iter().map(own_data).map(shared).collect(), input }
    }
}

/// What the draft does as it stands.
pub(super) struct Trial {
    plan: Plan,
    pub runs: Vec<Run>,
    /// The errors of the patches.
    pub refusals: Vec<Problem>,
    /// The errors that say only that the result is invalid. They leave that result as it is.
    pub invalid: Vec<Problem>,
    pub mismatches: Vec<Mismatch>,
    mismatched: HashSet<(ResourceId, Path)>,
    /// The indexes of the patches that met each resource, in order.
    patches_of: HashMap<ResourceId, BTreeSet<usize>>,
}

/// The plan of a config that has been written to `scratch`.
pub(super) fn plan_of(config: &Config, scratch: &Scratch) -> Plan {
    let reach = Reach { base: Some(scratch.path_of(&config.base)), root: Some(scratch.path_of(&config.root)) };
    Plan::of_files(&[scratch.path_of(&config.file)], &reach, Host::Other)
}

impl Trial {
    pub fn new(plan: Plan, calls: &[Call]) -> Self {
        let (mut runs, mut found, mut patches_of) = (Vec::new(), Vec::new(), HashMap::<_, BTreeSet<_>>::default());
        for call in calls {
            let run = engine::run(&plan, call.input.clone(), Host::Kustomize);
            found.extend(mismatches(&run.resources().map(own_data).collect::<Vec<_>>(), &call.today));
            for application in &run.log {
                let outcome = &run.outcomes[application.resource];
                let id = outcome.after.as_ref().unwrap_or(&outcome.before).id();
                patches_of.entry(id).or_default().insert(application.patch);
            }
            runs.push(run);
        }
        let errors = runs.iter().flat_map(|run| &run.problems).filter(|it| it.is_error()).cloned();
        let (invalid, refusals) = errors.partition(|error| matches!(error.fault, Fault::Validity(_)));
        let mismatched = found.iter().map(|it| (it.resource.id(), it.path.clone())).collect();
        Self { plan, runs, refusals, invalid, mismatches: found, mismatched, patches_of }
    }

    pub fn has(&self, mismatch: &Mismatch) -> bool {
        self.mismatched.contains(&(mismatch.resource.id(), mismatch.path.clone()))
    }

    /// The documents that met a resource, the last first, each with the index of its entry.
    pub fn documents_for(&self, resource: &Resource) -> Vec<(usize, &Document)> {
        let patches = self.patches_of.get(&resource.id()).into_iter().flatten().map(|&patch| &self.plan.patches[patch]);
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
