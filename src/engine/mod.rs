//! Applies a plan to resources. The result is a [`Run`]: resources, changes and problems. The caller decides what to write.

mod comments;
mod corrections;
mod identity;
mod pass;
mod problems;
mod removers;
mod repeat;
mod roll;
mod secrets;
mod select;
mod sops;
mod sources;
mod start;
mod validity;

use krm_fn::{Host, Resource, Severity};

use self::pass::Pass;
pub(crate) use self::secrets::RunSecrets;
pub(crate) use self::validity::labelled;
use crate::config::Plan;
use crate::edit::{Change, Read};
use crate::patch::{ListMerge, Verdict};
use crate::problem::Problem;
use crate::target::{Header, Index, Subject};

/// What a plan did.
#[derive(Debug)]
pub struct Run {
    /// One for each resource of the input, in order. After an error, they are no result to write.
    pub outcomes: Vec<Outcome>,
    /// Each time that a patch met a resource, in order.
    pub(crate) log: Vec<Application>,
    /// The number that messages give each patch of the plan.
    pub(crate) patch_numbers: Vec<usize>,
    /// The rules of CRDs that a changed resource could not be checked by.
    pub unchecked_rules: Vec<UncheckedRule>,
    /// Errors first, each once however many resources share it.
    pub problems: Vec<Problem>,
}

/// A CEL rule of a CRD that could not be evaluated. It refuses no patch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UncheckedRule {
    /// The resource's index in [`Run::outcomes`].
    pub resource: usize,
    /// The rule.
    pub expression: String,
    /// Why it could not be evaluated. It quotes nothing of the resource.
    pub cause: String,
}

/// One resource, before and after.
#[derive(Debug)]
pub struct Outcome {
    /// As it came.
    pub before: Resource,
    /// `None` if it was deleted.
    pub after: Option<Resource>,
}

/// What one patch did to one resource.
#[derive(Debug)]
pub(crate) struct Application {
    /// Its index in [`Plan::patches`].
    pub patch: usize,
    /// Its index in [`Run::outcomes`].
    pub resource: usize,
    /// How it ended.
    pub verdict: Verdict,
    /// In order.
    pub changes: Box<[Change]>,
    /// What its outcome depends on.
    pub reads: Box<[Read]>,
    /// How each list of the patch was merged.
    pub lists: Box<[ListMerge]>,
}

/// What a patch, or one document of it, has selected among the resources as the patches before have left them.
#[derive(Clone, Copy)]
pub(crate) struct Selected<'a> {
    /// Its index in [`Plan::patches`].
    pub patch: usize,
    /// The header that selected, if no target did.
    pub header: Option<&'a Header>,
    /// Indexes in `subjects`, in order.
    pub matches: &'a [usize],
    pub subjects: &'a [Subject],
    pub index: &'a Index,
}

/// Applies each patch in turn. `host` is what sent the resources.
pub fn run(plan: &Plan, resources: Vec<Resource>, host: Host) -> Run {
    run_watched(plan, resources, host, &mut |_| {})
}

/// Like [`run`], and shows `watch` each selection before the patch is applied to it.
pub(crate) fn run_watched(
    plan: &Plan,
    resources: Vec<Resource>,
    host: Host,
    watch: &mut dyn FnMut(Selected<'_>),
) -> Run {
    let mut pass = Pass::new(plan, resources, host);
    pass.apply_all(watch);
    pass.check_identities();
    pass.check_sops();
    // After an error, the resources are not what the patches would have made of them.
    if !pass.problems.has_error() {
        pass.check_validity();
    }
    if host == Host::KptRender && !pass.problems.has_error() {
        pass.check_repeatable();
    }
    pass.add_corrections();
    let mut run = pass.finish();
    run.problems
        .iter_mut()
        .filter(|problem| plan.denies(problem))
        .for_each(|problem| problem.severity = Severity::Error);
    run.problems.sort_by_key(|problem| problem.severity);
    run
}

impl Run {
    /// Whether any problem is an error.
    pub fn has_failed(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// The patched resources, once the rest of the run is no longer needed.
    pub fn into_resources(self) -> Vec<Resource> {
        self.outcomes.into_iter().filter_map(|outcome| outcome.after).collect()
    }

    /// For each of [`Run::outcomes`], the indexes of its applications in the log.
    pub(crate) fn log_by_resource(&self) -> Vec<Vec<usize>> {
        let mut logs = vec![Vec::new(); self.outcomes.len()];
        self.log.iter().enumerate().for_each(|(index, application)| logs[application.resource].push(index));
        logs
    }

    /// The patched resources.
    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.outcomes.iter().filter_map(|outcome| outcome.after.as_ref())
    }
}

impl Application {
    /// A patch mostly changes and reads the same paths in each resource, and one copy of each is enough for the log.
    fn share_paths_with(&mut self, other: &Self) {
        let changed = self.changes.iter_mut().zip(&other.changes).map(|(own, other)| (&mut own.path, &other.path));
        let read = self.reads.iter_mut().zip(&other.reads).map(|(own, other)| (&mut own.path, &other.path));
        changed.chain(read).filter(|(own, other)| **own == **other).for_each(|(own, other)| own.clone_from(other));
    }
}

impl Outcome {
    /// Whether the resource's data is other than it was.
    pub fn is_changed(&self) -> bool {
        self.after.as_ref().is_none_or(|after| !after.root.is(&self.before.root))
    }
}
