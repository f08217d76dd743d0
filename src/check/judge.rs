//! Says what is wrong in one trial, by holding kustomize's result against what the patch means.

use foldhash::HashSet;
use krm_fn::yaml::NodeRef;
use krm_fn::{Resource, Severity};

use super::compare::overlap;
use super::entry::Entry;
use super::intent::{Intent, is_loss};
use super::result::Patched;
use super::trial::Trial;
use super::validity::Claim;
use crate::edit::own_data;
use crate::engine::Run;
use crate::kustomize::Unbuilt;
use crate::patch::Verdict;
use crate::path::Path;
use crate::problem::{CheckFault, Fault, Problem, Secrecy, TruncatedList};

/// Errors of our engine that are as wrong under kustomize. Its other errors are warnings here, unless something is lost.
const SHARED_ERRORS: [&str; 9] = [
    "name-matches-nothing",
    "kind-typo",
    "removes-typo",
    "list-among-items",
    "container-without-image",
    "item-lacks-key",
    "replaces-typo",
    "bad-pointer",
    "deletes-everything",
];
/// Warnings of our engine that hold under kustomize too.
const SHARED_WARNINGS: [&str; 7] = [
    "matches-nothing",
    "nothing-to-delete",
    "empty-map-changes-nothing",
    "duplicate-in-patch",
    "add-makes-duplicate",
    "ignored-member",
    "null-removes-nothing",
];

/// What there is to say of one trial.
pub(super) struct Judgement<'t> {
    pub trial: &'t Trial,
    pub observations: Vec<Observation>,
    pub has_matched: bool,
}

/// A finding, as far as one build can tell.
pub(super) struct Observation {
    pub problem: Problem,
    /// What must still hold at the end of the build, since a later step may put it right.
    pub claim: Option<Claim>,
    /// What kustomize drops, as a baseline records it.
    pub lost: Vec<String>,
}

impl From<Problem> for Observation {
    fn from(problem: Problem) -> Self {
        Self { problem, claim: None, lost: Vec::new() }
    }
}

pub(super) fn judge(trial: &Trial) -> Judgement<'_> {
    let resources = trial.before_with(|_| false);
    let mut intent = Intent::of(&trial.entry, &resources);
    if intent.run.log.is_empty() && trial.entry.is_understood() {
        // The nearest name may be among the resources that the trial has left out.
        let among_all = Intent::of(&trial.entry, &trial.context);
        intent.problems = if among_all.run.log.is_empty() { among_all.problems } else { intent.problems };
    }
    let matched = intent.run.log.iter().map(|application| &resources[application.resource]);
    let secrecy = matched.map(|resource| Secrecy::of(resource.root.view())).max().unwrap_or(Secrecy::Open);
    let has_changed = |after: &[Resource]| !trial.before.iter().map(data).eq(after.iter().map(data));
    let has_matched = !intent.run.log.is_empty() || trial.after.as_deref().map_or(true, has_changed);

    let mut observations = match &trial.after {
        Ok(after) => observe(trial, after, &intent, has_matched),
        Err(Unbuilt::Failed(said)) => vec![failure(&trial.entry, said.clone(), &intent.problems).into()],
        Err(Unbuilt::Needs(..)) => Vec::new(),
    };
    let is_idle = trial.after.as_deref().is_ok_and(|after| has_matched && !has_changed(after));
    if is_idle && observations.is_empty() && !only_tests(&trial.entry) {
        let problem = Problem::new(CheckFault::ChangesNothing);
        let document = trial.entry.documents().next().map(|document| &document.origin);
        observations.extend(document.map(|origin| problem.at(origin.root.view()).within(origin).into()));
    }
    for Observation { problem, .. } in &mut observations {
        problem.secrecy = problem.secrecy.max(secrecy);
        // These are spelt for krm-patch.
        (problem.suggestions, problem.correction) = (Vec::new(), None);
    }
    Judgement { trial, observations, has_matched }
}

fn data(resource: &Resource) -> krm_fn::yaml::Node {
    own_data(resource).root
}

/// A patch of nothing but `test` operations is there to fail, not to change anything.
fn only_tests(entry: &Entry) -> bool {
    let is_test = |operation: NodeRef<'_>| operation.get("op").is_some_and(|op| op.text() == "test");
    entry.documents().map(|it| it.origin.root.view()).all(|root| root.is_list() && root.items().all(is_test))
}

/// Where our engine fails too, its message says more than kustomize's.
fn failure(entry: &Entry, said: Option<String>, problems: &[Problem]) -> Problem {
    let may_be_cause = |fault: &Fault| {
        matches!(fault, Fault::Input(_) | Fault::Config(_) | Fault::Patch(_) | Fault::Target(_) | Fault::Json(_))
    };
    match problems.iter().find(|it| it.is_error() && !is_loss(it) && may_be_cause(&it.fault)) {
        Some(problem) => {
            Problem { fault: CheckFault::BothFail(Box::new(problem.fault.clone())).into(), ..problem.clone() }
        }
        None => {
            let lacks_name = |root: NodeRef<'_>| {
                root.is_map() && root.get("items").is_none() && root.get_path(&["metadata", "name"]).is_none()
            };
            if let Some(document) = entry.documents().find(|document| lacks_name(document.origin.root.view())) {
                return Problem::new(CheckFault::PatchLacksName)
                    .at(document.origin.root.view())
                    .within(&document.origin);
            }
            let problem = Problem::new(CheckFault::PatchFails { said });
            match entry.documents().next().filter(|_| entry.documents().count() == 1) {
                Some(document) => problem.at(document.origin.root.view()).within(&document.origin),
                None => problem.at(entry.node.view()).within(&entry.origin()),
            }
        }
    }
}

fn observe(trial: &Trial, after: &[Resource], intent: &Intent, has_matched: bool) -> Vec<Observation> {
    let results = results(trial, after, &intent.run);
    let mut observations = Vec::new();
    let mut explained: Vec<Vec<Path>> = vec![Vec::new(); results.len()];
    for (result, explained) in results.iter().zip(&mut explained) {
        for (problem, scope) in result.written_directives() {
            observations.push(problem.into());
            explained.push(scope);
        }
    }
    let directives = explained.clone();
    let losses: Vec<_> = intent.problems.iter().filter(|it| is_loss(it)).map(|it| it.path.by_index()).collect();
    // It is kustomize's result that has to be valid, not ours.
    for problem in intent.problems.iter().filter(|problem| !matches!(problem.fault, Fault::Validity(_))) {
        let path = &problem.path;
        let ids: HashSet<_> = problem.resources.iter().map(Resource::id).collect();
        let indexes: Vec<_> = (0..results.len()).filter(|&index| ids.contains(&results[index].before.id())).collect();
        let is_explained = indexes.iter().flat_map(|&index| &directives[index]).any(|scope| overlap(scope, path));
        let is_disproved =
            has_matched && intent.run.log.is_empty() && problem.fault.code().ends_with("matches-nothing");
        let first = indexes.first().map(|&index| &results[index]);
        // A fault inside a list that is replaced is not why the list's items are lost.
        let is_in_loss = !is_loss(problem) && losses.iter().any(|loss| path.by_index().starts_with(loss));
        let first = first.filter(|_| !is_in_loss || problem.code() == "container-without-image");
        if let Some(mut observation) = under_kustomize(problem, first).filter(|_| !is_explained && !is_disproved) {
            if matches!(observation.problem.fault, Fault::Check(CheckFault::Dropped { .. })) {
                observation.lost = indexes.iter().flat_map(|&index| results[index].lost_around(problem)).collect();
            }
            observations.push(observation);
            indexes.into_iter().for_each(|index| explained[index].push(path.clone()));
        }
    }
    for (result, explained) in results.iter().zip(explained) {
        observations.extend(result.observations(explained, &trial.context));
    }
    observations
}

/// What a problem that our engine has found amounts to under kustomize, given the first resource that has it.
fn under_kustomize(problem: &Problem, result: Option<&Patched<'_>>) -> Option<Observation> {
    let (path, code, cause) = (&problem.path, problem.code(), Box::new(problem.fault.clone()));
    let lost = result.filter(|_| problem.is_error()).map(|result| result.dropped_around(path)).unwrap_or_default();
    let (fault, severity) = if is_loss(problem) {
        // With a schema of its own, kustomize may merge what we cannot.
        if result.is_none_or(|result| result.is_as_meant_around(path)) {
            return None;
        }
        (CheckFault::Dropped { lost: TruncatedList::default(), cause: Some(cause) }, Severity::Error)
    } else if lost.count > 0 {
        (CheckFault::Dropped { lost, cause: Some(cause) }, Severity::Error)
    } else if problem.is_error() {
        (CheckFault::Shared(cause), if SHARED_ERRORS.contains(&code) { Severity::Error } else { Severity::Warning })
    } else {
        (SHARED_WARNINGS.contains(&code).then_some(CheckFault::Shared(cause))?, Severity::Warning)
    };
    let claim = result.filter(|_| code == "container-without-image").map(|it| Claim::lacks_image(it.real));
    Some(Observation { problem: Problem { fault: fault.into(), severity, ..problem.clone() }, claim, lost: Vec::new() })
}

/// Each resource that both kustomize and our engine have kept, and that one of them has changed.
fn results<'t>(trial: &'t Trial, after: &'t [Resource], run: &'t Run) -> Vec<Patched<'t>> {
    let failed: HashSet<_> = run.log.iter().filter(|it| it.verdict == Verdict::Failed).map(|it| it.resource).collect();
    let matched: HashSet<_> = run.log.iter().map(|application| application.resource).collect();
    let by_id: foldhash::HashMap<_, _> = after.iter().map(|resource| (resource.id(), resource)).collect();
    let result = |(index, before): (usize, &'t Resource)| {
        // A patch may rename resources or delete some, but kustomize keeps their order.
        let real = if after.len() == trial.before.len() { &after[index] } else { *by_id.get(&before.id())? };
        let meant = run.outcomes[index].after.as_ref().filter(|_| matched.contains(&index));
        let is_changed = meant.is_some() || data(before) != data(real);
        is_changed.then(|| Patched::new(&trial.entry, before, real, meant, failed.contains(&index)))
    };
    trial.before.iter().enumerate().filter_map(result).collect()
}
