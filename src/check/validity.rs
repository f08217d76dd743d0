//! What the API server would reject in kustomize's result, and whether that is still so at the end of the build.

use std::collections::BTreeMap;

use krm_fn::yaml::NodeRef;
use krm_fn::{Resource, Severity};

use super::Result;
use super::compare::keys_of;
use super::judge::{Judgement, Observation};
use super::repository::Repository;
use crate::engine::labelled;
use crate::kustomize::{Snapshot, Snapshots, Variant};
use crate::path::Path;
use crate::problem::{CheckFault, Reason};
use crate::schema::{Schemas, Table};
use crate::validate::{Validator, Violation};

/// A fault that a patch has brought into a resource.
pub(super) struct Invalid {
    pub path: Path,
    pub fault: CheckFault,
    pub claim: Claim,
}

/// That a resource has a fault.
pub(super) struct Claim {
    kind: String,
    first_name: String,
    flaw: Flaw,
}

/// A fault, in terms that hold when items move.
#[derive(PartialEq)]
enum Flaw {
    Violation { keys: Vec<String>, reason: Reason, detail: String },
    ContainerLacksImage,
}

impl Flaw {
    fn of(violation: &Violation) -> Self {
        let keys = keys_of(&violation.path).map(str::to_owned).collect();
        Self::Violation { keys, reason: violation.reason, detail: violation.detail.to_string() }
    }
}

impl Claim {
    pub fn lacks_image(resource: &Resource) -> Self {
        Self::new(resource, Flaw::ContainerLacksImage)
    }

    fn new(resource: &Resource, flaw: Flaw) -> Self {
        Self { kind: resource.kind().to_owned(), first_name: first_name(resource).to_owned(), flaw }
    }

    fn holds_in(&self, resources: &[Resource]) -> bool {
        let is_it = |it: &&Resource| it.kind() == self.kind && first_name(it) == self.first_name;
        resources.iter().filter(is_it).any(|resource| match self.flaw {
            Flaw::ContainerLacksImage => has_container_without_image(resource.root.view()),
            _ => violations(resource, None, resources).iter().any(|violation| Flaw::of(violation) == self.flaw),
        })
    }
}

fn first_name(resource: &Resource) -> &str {
    resource.earlier_ids().next().map_or(resource.name(), |id| id.name)
}

fn has_container_without_image(node: NodeRef<'_>) -> bool {
    let lists = node.fields().filter(|(key, _)| key.to_lowercase().ends_with("containers"));
    lists.flat_map(|(_, list)| list.items()).any(|container| container.get("image").is_none())
        || node.children().any(has_container_without_image)
}

/// `context` has the CRDs. Local config never reaches a cluster.
fn violations(resource: &Resource, other: Option<&Resource>, context: &[Resource]) -> Vec<Violation> {
    let own_schemas = Table::default();
    if resource.is_local_config() {
        Vec::new()
    } else {
        Validator::new(Schemas::new(&own_schemas), context).check(resource, other)
    }
}

/// The faults of `after` that `before` did not have, without those that only follow from a misspelt field.
///
/// `meant` is what our engine makes of the patch.
pub(super) fn new_faults(
    before: &Resource,
    after: &Resource,
    meant: Option<&Resource>,
    context: &[Resource],
) -> Vec<Invalid> {
    let mut new = violations(after, Some(before), context);
    let old = if new.is_empty() { Vec::new() } else { violations(before, None, context) };
    for known in &old {
        let alike = || (0..new.len()).filter(|&index| Flaw::of(&new[index]) == Flaw::of(known));
        if let Some(index) = alike().find(|&index| new[index].value == known.value).or_else(|| alike().next()) {
            new.remove(index);
        }
    }
    let is_typo = |it: &&Violation| it.reason == Reason::UnknownField && it.fix.is_some();
    let spoiled: Vec<_> = new.iter().filter(is_typo).map(|typo| typo.path.prefix(typo.path.depth() - 1)).collect();
    new.retain(|it| it.depends_on_value_alone() || !spoiled.iter().any(|part| it.path.starts_with(part)));
    let in_meant = meant.filter(|_| !new.is_empty()).map(|meant| violations(meant, None, context));
    let invalid = |violation: Violation| {
        let (path, flaw) = (labelled(&violation.path, after.root.view()), Flaw::of(&violation));
        let fault = violation.into_fault(old.iter().any(|known| Flaw::of(known) == flaw));
        let is_as_meant = in_meant.as_ref().is_none_or(|all| all.iter().any(|violation| Flaw::of(violation) == flaw));
        let wrap = if is_as_meant { CheckFault::Shared } else { CheckFault::MergedBadly };
        Invalid { path, fault: wrap(Box::new(fault.into())), claim: Claim::new(after, flaw) }
    };
    new.into_iter().map(invalid).collect()
}

/// Drops each claim that a later patch or overlay puts right in every finished build.
pub(super) fn drop_mended(
    judgements: &mut [Judgement<'_>],
    repository: &Repository,
    snapshots: &mut Snapshots<'_>,
) -> Result<()> {
    let claiming = judgements.iter().filter(|it| it.observations.iter().any(|observation| observation.claim.is_some()));
    let mut finished: BTreeMap<usize, Vec<Variant>> = BTreeMap::new();
    for build in claiming.map(|judgement| judgement.trial.build) {
        let whole = |top: &super::repository::Build| Variant::whole(&top.kustomization);
        finished.entry(build).or_insert_with(|| repository.tops_over(build).map(whole).collect());
    }
    snapshots.build(finished.values().flatten())?;
    for judgement in judgements {
        let Some(variants) = finished.get(&judgement.trial.build) else { continue };
        let results: Vec<Snapshot> = variants.iter().map(|variant| snapshots.get(variant)).collect();
        judgement.observations.retain_mut(|Observation { problem, claim, .. }| {
            let holds =
                claim.as_ref().is_none_or(|claim| results.iter().flatten().any(|result| claim.holds_in(result)));
            // A build that cannot be finished here may or may not put it right.
            let is_open = !holds && results.iter().any(Snapshot::is_err);
            if is_open {
                problem.severity = Severity::Warning;
            }
            holds || is_open
        });
    }
    Ok(())
}
