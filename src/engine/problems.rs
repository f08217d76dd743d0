//! Collects problems, so that one which many resources share is reported once.

use std::sync::Arc;

use foldhash::HashMap;
use krm_fn::Resource;

use crate::problem::{Problem, Secrecy};

/// What makes two problems one: the text, the byte in it and the code.
type Sameness = (Option<usize>, Option<usize>, &'static str);

#[derive(Default)]
pub(super) struct Problems {
    all: Vec<Problem>,
    /// Each problem's index in `all`, and the last resource that had it.
    seen: HashMap<Sameness, (usize, usize)>,
    first_resources: HashMap<usize, usize>,
    secrecy_of_resource: HashMap<usize, Secrecy>,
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
        let secrecy =
            self.secrecy_of_resource.entry(resource).or_insert_with(|| Secrecy::of(resources[resource].root.view()));
        problem.secrecy = problem.secrecy.max(*secrecy);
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
        self.secrecy_of_resource.insert(resource, Secrecy::Secret);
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

    /// Errors come first, since kpt shows only the first four lines.
    pub fn into_sorted(mut self) -> Vec<Problem> {
        self.all.sort_by_key(|problem| problem.severity);
        self.all
    }
}
