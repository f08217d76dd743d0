//! What follows when a patch changes which resource something is.

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;

use super::pass::Pass;
use crate::edit::Change;
use crate::path::Path;
use crate::problem::{Fault, Problem, TargetFault};
use crate::target::{OwnedId, Role};

const REQUIRED: [(&str, &[&str]); 3] =
    [("apiVersion", &["apiVersion"]), ("kind", &["kind"]), ("metadata.name", &["metadata", "name"])];

impl Pass<'_> {
    /// After a patch that may have renamed a resource: keeps its earlier identity, or says that it now has none.
    pub(super) fn note_identity(
        &mut self,
        patch: usize,
        resource: usize,
        earlier: OwnedId,
        changes: &[Change],
    ) -> Option<Problem> {
        let subject = &mut self.subjects[resource];
        let has = |root: NodeRef<'_>, keys: &[&str]| {
            root.get_path(keys).and_then(NodeRef::as_text).is_some_and(|text| !text.is_empty())
        };
        let (before, after) = (self.originals[resource].root.view(), subject.resource.root.view());
        if let Some((lacks, keys)) = REQUIRED.into_iter().find(|(_, keys)| has(before, keys) && !has(after, keys)) {
            let change = changes.iter().rfind(|change| Path::of_keys(keys).starts_with(&change.path))?;
            return Some(self.caused_by(TargetFault::NoLongerAResource { lacks }, patch, change));
        }
        if subject.current_id() != earlier.borrowed() {
            subject.resource.record_earlier_id(earlier.borrowed());
            subject.renamed_from.push(earlier);
            self.index.note_rename(subject, resource);
            self.states[resource].renamed_by = Some(patch as u32);
        } else if subject.resource.api_version().group != self.originals[resource].api_version().group {
            self.states[resource].renamed_by = Some(patch as u32);
        }
        None
    }

    /// A problem at a change, and at the part of the patch that caused it.
    pub(super) fn caused_by(&self, fault: impl Into<Fault>, patch: usize, change: &Change) -> Problem {
        let (problem, patch) = (Problem::new(fault).in_field(change.path.clone()), self.plan.patch(patch));
        let cause = change.cause.view();
        match patch.documents.iter().find(|document| document.origin.root.view().encloses(cause)) {
            Some(document) => {
                let at = cause.get("op").and(cause.get("path")).or(cause.key()).unwrap_or(cause);
                Problem { secrecy: document.secrecy, ..problem.at(at).within(&document.origin) }
            }
            None => problem.within(&patch.origin),
        }
    }

    /// Two resources that came with one identity are not this run's doing, and are left to the orchestrator.
    pub(super) fn check_identities(&mut self) {
        if self.states.iter().all(|state| state.renamed_by.is_none()) {
            return;
        }
        let mut first_of = HashMap::default();
        for (resource, subject) in self.subjects.iter().enumerate().filter(|(_, subject)| subject.role != Role::Ignored)
        {
            let id = subject.current_id();
            let other = *first_of
                .entry((subject.resource.api_version().group, id.kind, id.namespace, id.name))
                .or_insert(resource);
            if let Some(patch) =
                self.states[resource].renamed_by.max(self.states[other].renamed_by).filter(|_| other != resource)
            {
                let origin = &self.plan.patches[patch as usize].origin;
                let problem = Problem::new(TargetFault::DuplicateIdentity { id: subject.resource.id() })
                    .at(origin.root.view())
                    .within(origin);
                self.problems.add_on(problem.clone(), other, &self.originals);
                self.problems.add_on(problem, resource, &self.originals);
            }
        }
    }
}
