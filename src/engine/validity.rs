//! After the last patch: reports what the API server would reject in each changed resource, on the patch that did it.

use foldhash::HashSet;
use krm_fn::Resource;
use krm_fn::yaml::NodeRef;

use super::pass::Pass;
use super::{Application, UncheckedRule};
use crate::config::{Document, Patch};
use crate::edit::Change;
use crate::path::{Path, Step, label_of};
use crate::problem::{Problem, Reason};
use crate::schema::Schemas;
use crate::validate::{Finding, Patched, SkippedRule, Validator, Written};

impl Pass<'_> {
    pub(super) fn check_validity(&mut self) {
        let mut applications: Vec<_> = self.log.iter().filter(|application| !application.changes.is_empty()).collect();
        applications.sort_by_key(|application| application.resource);
        let results = self.subjects.iter().zip(&self.states).filter(|(_, state)| !state.is_deleted);
        let results = results.map(|(subject, _)| &subject.resource);
        let crds: Vec<_> = results.filter(|result| result.kind() == "CustomResourceDefinition").cloned().collect();
        let schemas = std::mem::replace(&mut self.schemas, Schemas::new(&self.plan.schemas));
        let mut validator = Validator::new(schemas, &crds);
        for applications in applications.chunk_by(|a, b| a.resource == b.resource) {
            let resource = applications[0].resource;
            let (before, after) = (&self.originals[resource], &self.subjects[resource].resource);
            let patch_of = |application: &Application| self.plan.patch(application.patch);
            if self.states[resource].is_deleted || applications.iter().all(|each| patch_of(each).options.allow_invalid)
            {
                continue;
            }
            let mut violations = validator.check(after, Some(before));
            let unchecked = |SkippedRule { expression, cause }| UncheckedRule { resource, expression, cause };
            self.unchecked_rules.extend(validator.take_skipped_rules().into_iter().map(unchecked));
            // Local config never reaches a cluster, but a field that it lacks is still a typo.
            violations.retain(|violation| violation.reason == Reason::UnknownField || !after.is_local_config());
            if violations.is_empty() {
                continue;
            }
            let logged =
                applications.iter().flat_map(|each| each.changes.iter().map(|change| (change, patch_of(each))));
            let (changes, patches): (Vec<_>, Vec<_>) = logged.unzip();
            let mut findings = validator.blame(Patched { before, after, changes: &changes }, violations);
            findings.retain(|finding| !patches[finding.change].options.allow_invalid);
            for finding in without_consequences(findings) {
                let (change, patch) = (changes[finding.change], patches[finding.change]);
                if let Some(problem) = problem_of(finding, change, patch, after) {
                    self.problems.add_on(problem, resource, &self.originals);
                }
            }
        }
    }
}

/// One finding for each field, and none for what only follows from a misspelled field or a wrong type.
fn without_consequences(mut findings: Vec<Finding>) -> Vec<Finding> {
    let spoiled_part = |Finding { violation, was_in_input, .. }: &Finding| match violation.reason {
        Reason::UnknownField if violation.fix.is_some() && !was_in_input => {
            Some(violation.path.prefix(violation.path.depth() - 1))
        }
        Reason::WrongType => Some(violation.path.clone()),
        _ => None,
    };
    let spoiled: HashSet<_> = findings.iter().filter_map(spoiled_part).collect();
    let mut reported = HashSet::default();
    findings.retain(|Finding { violation, .. }| {
        let is_in_spoiled_part =
            || (0..=violation.path.depth()).any(|depth| spoiled.contains(&violation.path.prefix(depth)));
        (violation.depends_on_value_alone() || !is_in_spoiled_part()) && reported.insert(violation.path.clone())
    });
    findings
}

fn problem_of(finding: Finding, change: &Change, patch: &Patch, result: &Resource) -> Option<Problem> {
    let holds = |document: &&Document| document.origin.root.view().encloses(change.cause.view());
    let document = patch.documents.iter().find(holds).or(patch.documents.first())?;
    let Finding { violation, was_in_input, .. } = finding;
    let written = Written::find(&violation, change, document.origin.root.view());
    let (at, suggestion) = (written.to_underline(), written.suggestion().filter(|_| !was_in_input));
    let path = labelled(&violation.path, result.root.view());
    let mut problem = Problem::new(violation.into_fault(was_in_input)).in_field(path).within(&document.origin);
    (problem.at, problem.suggestions) = (Some(at), suggestion.into_iter().collect());
    Some(problem)
}

/// The path with a label, such as `[name=app]`, for each item that can have one.
pub(crate) fn labelled(path: &Path, root: NodeRef<'_>) -> Path {
    let mut result = Path::default();
    for step in path.steps() {
        match (step, result.find_in(root)) {
            (Step::Item { index, .. }, Some(list)) if list.item(index).is_some_and(NodeRef::is_map) => {
                result.push(Step::Item { index, label: label_of(list, index, std::iter::empty()).as_deref() });
            }
            _ => result.push(step),
        }
    }
    result
}
