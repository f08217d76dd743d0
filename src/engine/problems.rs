//! Collects problems, so that one which many resources share is reported once.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;

use super::{Run, secrets};
use crate::problem::{Problem, Secrecy};

/// What makes two problems one: the text, the byte in it and the code.
type Sameness = (Option<usize>, Option<usize>, &'static str);

#[derive(Default)]
pub(super) struct Problems {
    all: Vec<Problem>,
    /// Each problem's index in `all`, and the last resource that had it.
    seen: HashMap<Sameness, (usize, usize)>,
    first_resources: HashMap<usize, usize>,
    /// Each problem's index with that of each resource that has it.
    on_resources: Vec<(usize, usize)>,
    /// The resources that a patch with a Secret's values was applied to.
    given_secrets: HashSet<usize>,
}

impl Problems {
    pub fn starting_with(problems: &[Problem]) -> Self {
        Self { all: problems.to_vec(), ..Self::default() }
    }

    pub fn add(&mut self, problem: Problem) {
        self.all.push(problem);
    }

    pub fn add_on(&mut self, mut problem: Problem, resource: usize, resources: &[Resource]) {
        let start = problem.at.as_ref().and_then(|at| at.view().span()).map(|span| span.range().start);
        let sameness = (problem.origin.as_ref().map(|origin| Arc::as_ptr(origin).addr()), start, problem.fault.code());
        problem.secrecy = problem.secrecy.max(Secrecy::when(self.given_secrets.contains(&resource)));
        self.on_resources.push((self.seen.get(&sameness).map_or(self.all.len(), |(known, _)| *known), resource));
        if let Some((known, last)) = self.seen.get_mut(&sameness) {
            let known = &mut self.all[*known];
            known.secrecy = known.secrecy.max(problem.secrecy);
            if std::mem::replace(last, resource) != resource {
                known.resources.push(resources[resource].clone());
            }
            return;
        }
        problem.resources.push(resources[resource].clone());
        self.first_resources.insert(self.all.len(), resource);
        self.seen.insert(sameness, (self.all.len(), resource));
        self.all.push(problem);
    }

    /// Notes that a patch may have put a Secret's values into a resource that came with none.
    pub fn note_secret_in(&mut self, resource: usize) {
        self.given_secrets.insert(resource);
    }

    pub fn all(&self) -> &[Problem] {
        &self.all
    }

    pub fn all_mut(&mut self) -> &mut [Problem] {
        &mut self.all
    }

    /// The index in the input of the first resource that has the problem at this index.
    pub fn first_resource_of(&self, problem: usize) -> Option<usize> {
        self.first_resources.get(&problem).copied()
    }

    pub fn has_error(&self) -> bool {
        self.all.iter().any(Problem::is_error)
    }

    /// Hands the problems to a finished run. Errors come first, since kpt shows only the first four lines.
    pub fn move_into(self, mut run: Run) -> Run {
        run.problems = self.all;
        if !run.problems.is_empty() {
            secrets::mark_problems(&mut run, &self.on_resources);
            run.problems.sort_by_key(|problem| problem.severity);
        }
        run
    }
}
