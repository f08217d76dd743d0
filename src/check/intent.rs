//! What a patch means: our engine's result, with each loss that it refuses corrected so that nothing is lost.

use krm_fn::{Host, Resource};

use super::entry::Entry;
use crate::config::Plan;
use crate::engine::{self, Run};
use crate::problem::{Effect, Problem};

/// A JSON patch stops at its first error, so each round may show just one more.
const MOST_ROUNDS: usize = 32;

pub(super) struct Intent {
    /// The run of the corrected patch. A resource on which it has failed has no result to compare with.
    pub run: Run,
    /// Its plan, if the patch needed a correction.
    pub corrected: Option<Plan>,
    /// What our engine says of the patch as it is written.
    pub problems: Vec<Problem>,
}

pub(super) fn is_loss(problem: &Problem) -> bool {
    problem.fault.code().ends_with("-would-lose")
}

impl Intent {
    pub fn of(entry: &Entry, resources: &[Resource]) -> Self {
        let mut run = entry.run(resources.to_vec());
        let (mut problems, mut uncorrected, mut corrected) = (run.problems.clone(), 0, None);
        let mut documents: Vec<_> = entry.documents().map(|document| document.origin.root.clone()).collect();
        for _ in 0..MOST_ROUNDS {
            let losses = problems[uncorrected..].iter().filter(|problem| is_loss(problem));
            let suggestions =
                losses.filter_map(|problem| problem.suggestions.iter().find(|it| it.effect == Effect::Keeps));
            if suggestions.filter(|it| documents.iter_mut().any(|document| it.apply(document))).count() == 0 {
                break;
            }
            uncorrected = problems.len();
            run = engine::run(corrected.insert(entry.plan_with(&documents)), resources.to_vec(), Host::Kustomize);
            let is_known = |problem: &Problem| problems.iter().any(|known| span_of(known) == span_of(problem));
            let new: Vec<_> =
                run.problems.iter().filter(|it| !is_known(it)).filter_map(|it| relocated(it, entry)).collect();
            problems.extend(new);
        }
        Self { run, corrected, problems }
    }
}

fn span_of(problem: &Problem) -> Option<krm_fn::yaml::Span<'_>> {
    problem.at.as_ref()?.view().span()
}

/// A problem of the corrected patch, if it is about a part that the user wrote.
fn relocated(problem: &Problem, entry: &Entry) -> Option<Problem> {
    let at = problem.at.as_ref()?.view();
    let document = entry.documents().find(|document| document.origin.root.view().encloses(at))?;
    Some(problem.clone().within(&document.origin))
}
