//! `kpt fn render` rewrites files in place, so a plan must change nothing in its own result.

use foldhash::HashMap;
use krm_fn::yaml::{Node, Span};

use super::pass::Pass;
use super::{Application, Run, start};
use crate::config::Patch;
use crate::edit::{Change, ChangeKind};
use crate::patch::stable_spelling;
use crate::path::Pointer;
use crate::problem::{Fault, Problem, RunFault};

/// A problem, with the index of its resource among the second run's outcomes.
type Finding = (Option<usize>, Problem);

/// By resource and operation, the first change that the operation made in the first run, and its patch.
type FirstChanges<'a> = HashMap<(usize, Option<Span<'a>>), (&'a Patch, &'a Change)>;

impl Pass<'_> {
    pub(super) fn check_repeatable(&mut self) {
        // Applying a plan again to what it left alone would tell nothing new.
        if self.log.iter().all(|application| application.changes.is_empty()) {
            return;
        }
        let kept: Vec<_> = (0..self.subjects.len()).filter(|&resource| !self.states[resource].is_deleted).collect();
        let mut again = Pass::new(
            self.plan,
            kept.iter().map(|&resource| self.subjects[resource].resource.clone()).collect(),
            self.host,
        );
        again.apply_all(&mut |_| {});
        let again = again.finish();
        let found = if again.has_failed() { failures(&again) } else { self.further_changes(&again) };

        if found.is_empty() {
            return;
        }
        let mut first_changes = FirstChanges::default();
        for application in &self.log {
            for change in &application.changes {
                let patch = &self.plan.patches[application.patch];
                first_changes.entry((application.resource, change.cause.view().span())).or_insert((patch, change));
            }
        }
        for (resource, problem) in found {
            match resource.map(|position| kept[position]) {
                Some(resource) => {
                    let problem = self.with_stable_spelling(problem, resource, &first_changes);
                    self.problems.add_on(problem, resource, &self.originals);
                }
                None => self.problems.add(problem),
            }
        }
    }

    /// A problem for each change that the second run makes.
    fn further_changes(&self, again: &Run) -> Vec<Finding> {
        let mut changes = Vec::new();
        for application in again.log.iter().filter(|application| again.outcomes[application.resource].is_changed()) {
            changes.extend(application.changes.iter().map(|change| (application, change)));
        }
        // Values that patches set in turn come out the same again. What adds or removes items is likelier at fault.
        let is_structural = |change: &Change| !matches!(change.kind, ChangeKind::Replace { .. });
        if changes.iter().any(|(_, change)| is_structural(change)) {
            changes.retain(|(_, change)| is_structural(change));
        }
        let finding = |(application, change): (&Application, &Change)| {
            let fault = RunFault::NotRepeatable { fails: false };
            (Some(application.resource), self.caused_by(fault, application.patch, change))
        };
        changes.into_iter().map(finding).collect()
    }

    fn with_stable_spelling(&self, problem: Problem, resource: usize, first_changes: &FirstChanges<'_>) -> Problem {
        let Some((origin, at)) = problem.origin.clone().zip(problem.at.clone()) else { return problem };
        let Some(operation) = origin.root.view().item_enclosing(at.view()) else { return problem };
        let first_change = first_changes.get(&(resource, operation.span()));
        // `optional` excuses a missing path, and stops no operation from changing what it finds.
        let fails = matches!(problem.fault, Fault::Run(RunFault::NotRepeatable { fails: true }));
        let helps = |stable: &Node| fails || stable.get("optional") == operation.get("optional");
        let first_change = first_change
            .map(|(patch, change)| Pointer::to_path(&change.path, start::depth(patch, &self.originals[resource])));
        problem.maybe_suggest(operation, stable_spelling(operation, first_change).filter(helps))
    }
}

/// A problem for each error of the second run.
fn failures(again: &Run) -> Vec<Finding> {
    let indexes: HashMap<_, _> =
        again.outcomes.iter().map(|outcome| outcome.before.root.view().span()).zip(0..).collect();
    let finding = |error: &Problem| {
        let resource = error.resources.first().and_then(|first| indexes.get(&first.root.view().span()).copied());
        let fault = RunFault::NotRepeatable { fails: true }.into();
        (resource, Problem { fault, resources: Vec::new(), suggestions: Vec::new(), ..error.clone() })
    };
    again.problems.iter().filter(|problem| problem.is_error()).map(finding).collect()
}
