//! Where the values of Secrets were during a run, also after a `copy` or an expression carried them elsewhere.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::{Application, Run};
use crate::edit::{Purpose, Read};
use crate::problem::{Fault, Secrecy};
use crate::redact::SecretPlaces;

pub(crate) struct RunSecrets<'r> {
    run: &'r Run,
    /// For each resource, the indexes of its applications in the log.
    pub logs: Vec<Vec<usize>>,
    /// Only of the resources that values were read from or carried to. Others are searched when they are asked for.
    known: HashMap<usize, Rc<SecretPlaces>>,
    /// The resources in which a patch wrote, or tried to write, something that comes from a Secret's values.
    receivers: HashSet<usize>,
}

impl<'r> RunSecrets<'r> {
    pub fn of(run: &'r Run) -> Self {
        let (known, receivers) = Default::default();
        let mut secrets = Self { run, logs: run.log_by_resource(), known, receivers };
        run.log.iter().for_each(|application| secrets.follow(application));
        secrets
    }

    pub fn in_resource(&self, resource: usize) -> Rc<SecretPlaces> {
        self.known.get(&resource).cloned().unwrap_or_else(|| Rc::new(self.search(resource)))
    }

    /// The secret places of a resource that a Secret's value was carried to.
    pub fn in_receiver(&self, resource: usize) -> Option<Rc<SecretPlaces>> {
        self.receivers.contains(&resource).then(|| self.in_resource(resource))
    }

    fn search(&self, resource: usize) -> SecretPlaces {
        let outcome = &self.run.outcomes[resource];
        let states = [&outcome.before].into_iter().chain(&outcome.after).map(|state| &state.root);
        let changes = self.logs[resource].iter().flat_map(|&index| &self.run.log[index].changes);
        SecretPlaces::in_any_of(states).with_changes(changes)
    }

    fn remembered(&mut self, resource: usize) -> &mut SecretPlaces {
        let places = self.known.remove(&resource).unwrap_or_else(|| Rc::new(self.search(resource)));
        Rc::make_mut(self.known.entry(resource).or_insert(places))
    }

    /// Hides what an operation writes once it has read a secret place. A strategic patch counts as one operation.
    fn follow(&mut self, application: &Application) {
        let yields_value = |read: &&Read| matches!(read.purpose, Purpose::Copy | Purpose::Compute);
        let mut reads: Vec<_> = application.reads.iter().filter(yields_value).collect();
        // Another resource is read as it was before the patch.
        let moment = |read: &Read| if read.resource.is_some() { 0 } else { read.changes_before };
        reads.sort_by_key(|read| moment(read));
        let (mut reads, mut operations, mut hides_all) = (reads.into_iter().peekable(), HashSet::default(), false);
        for index in 0..=application.changes.len() {
            while let Some(read) = reads.next_if(|read| moment(read) <= index || index == application.changes.len()) {
                if self.remembered(read.resource.unwrap_or(application.resource)).holds_secret(&read.path) {
                    self.receivers.insert(application.resource);
                    // No part of a patch is the cause of a checksum.
                    if read.cause.view().is_null() {
                        let places = self.remembered(application.resource);
                        return application.changes.iter().for_each(|change| places.hide_innermost(change));
                    }
                    operations.insert(read.cause.view().span());
                    hides_all |= !read.cause.view().is_map();
                }
            }
            if let Some(change) = application.changes.get(index)
                && (hides_all || operations.contains(&change.cause.view().span()))
            {
                self.remembered(application.resource).hide_written(change);
            }
        }
    }
}

/// Marks the problems that the run itself has involved with a Secret. `on_resources` pairs their indexes with resources'.
pub(super) fn mark_problems(run: &mut Run, on_resources: &[(usize, usize)]) {
    let mut problems = std::mem::take(&mut run.problems);
    let (secrets, mut secrecy) = (RunSecrets::of(run), HashMap::default());
    for &(problem, resource) in on_resources {
        let (problem, outcome) = (&mut problems[problem], &run.outcomes[resource]);
        let states = [&outcome.before].into_iter().chain(&outcome.after).map(|state| Secrecy::of(state.root.view()));
        let own = secrecy.entry(resource).or_insert_with(|| states.fold(Secrecy::Open, Secrecy::max));
        problem.secrecy = problem.secrecy.max(*own);
        if let Some(places) = secrets.in_receiver(resource) {
            (problem.secrecy, problem.path) = (Secrecy::Copied, places.visible_path(&problem.path));
        }
    }
    // A problem with a target may name any resource, as the patches have renamed it.
    let hides_names = secrets.receivers.iter().any(|&resource| secrets.in_resource(resource).hides_identity());
    for problem in problems.iter_mut().filter(|problem| matches!(problem.fault, Fault::Target(_))) {
        problem.secrecy = if hides_names { Secrecy::Copied } else { problem.secrecy.min(Secrecy::Secret) };
    }
    run.problems = problems;
}
