//! Tries each suggested correction in memory, so that a message prints only one that works.

use std::sync::Arc;

use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Host, Resource};

use super::pass::Pass;
use crate::config::{Document, Patch, Plan, Selection};
use crate::problem::{Correction, Effect, Origin, Problem, Suggestion};

/// With more problems than this, nobody pastes the corrections one by one.
const MAX_CORRECTED_PROBLEMS: usize = 50;
/// A correction may need others inside it, such as `$patch: merge` in each list within a list.
const MAX_ROUNDS: usize = 8;

/// A problem's code, and the byte of the patch that it points at.
type ProblemKey = (&'static str, Option<usize>);

/// One document of a patch, and a resource as it was before that document.
struct Trial<'t> {
    plan: &'t Plan,
    host: Host,
    patch: usize,
    document: &'t Document,
    /// The resource, then the others that the patch or its schemas need. Empty if the patch matches nothing.
    resources: Vec<Resource>,
    /// What else is wrong with the document. A correction need not fix it.
    known: HashSet<ProblemKey>,
}

/// Which further errors a correction fixes too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    WholeDocument,
    NewErrors,
}

impl Pass<'_> {
    pub(super) fn add_corrections(&mut self) {
        let candidates = self
            .problems
            .all()
            .iter()
            .enumerate()
            .filter(|(_, problem)| lossless_suggestions(problem).next().is_some());
        let found: Vec<_> = candidates
            .take(MAX_CORRECTED_PROBLEMS)
            .filter_map(|(index, problem)| Some((index, self.trial_for(index, problem)?.correct(problem)?)))
            .collect();
        for (position, (index, correction)) in found.iter().enumerate() {
            // One corrected patch may fix several problems, and is printed with the first.
            let is_same = |(_, other): &(usize, Correction)| {
                other.whole.view().span() == correction.whole.view().span() && other.whole == correction.whole
            };
            let is_repeated = found[..position].iter().any(is_same);
            self.problems.all_mut()[*index].correction =
                Some(Box::new(Correction { is_repeated, ..correction.clone() }));
        }
    }

    fn trial_for(&self, index: usize, problem: &Problem) -> Option<Trial<'_>> {
        let is_its_origin = |origin: &Arc<Origin>| problem.origin.as_ref().is_some_and(|own| Arc::ptr_eq(own, origin));
        let (number, patch, position) = self.plan.all_patches().enumerate().find_map(|(number, patch)| {
            Some((number, patch, patch.documents.iter().position(|it| is_its_origin(&it.origin))?))
        })?;
        let document = &patch.documents[position];
        let resource = self.problems.first_resource_of(index).or_else(|| self.first_match(patch, document));
        let mut resources =
            Vec::from_iter(resource.map(|resource| self.resource_before_document(resource, number, position)));
        if resource.is_some() {
            let is_needed =
                |other: &Resource| other.kind() == "CustomResourceDefinition" || !document.sources.is_empty();
            let others =
                self.originals.iter().enumerate().filter(|&(other, it)| Some(other) != resource && is_needed(it));
            resources.extend(others.map(|(_, other)| other.clone()));
        }
        let same_document = self.problems.all().iter().filter(|other| other.origin.as_ref().is_some_and(is_its_origin));
        Some(Trial {
            plan: self.plan,
            host: self.host,
            patch: number,
            document,
            resources,
            known: same_document.map(key_of).collect(),
        })
    }

    /// For a patch that was not applied, since its text has an error.
    fn first_match(&self, patch: &Patch, document: &Document) -> Option<usize> {
        self.subjects.iter().position(|subject| {
            let is_selected = match &patch.selection {
                Selection::Targets(targets) => targets.iter().any(|(target, _)| target.matches(subject)),
                _ => document.header.matches(subject),
            };
            is_selected && patch.can_start_in(&subject.resource) && !patch.exclude.iter().any(|it| it.fits(subject))
        })
    }

    /// A resource as it was just before one document of a patch.
    fn resource_before_document(&self, resource: usize, number: usize, position: usize) -> Resource {
        let mut state = self.originals[resource].clone();
        let earlier_documents = &self.plan.patch(number).documents[..position];
        for application in self.log.iter().filter(|application| application.resource == resource) {
            let is_earlier = |cause: &Node| {
                application.patch < self.plan.position_of(number)
                    || (application.patch == number
                        && earlier_documents.iter().any(|it| it.origin.root.view().encloses(cause.view())))
            };
            application
                .changes
                .iter()
                .filter(|change| is_earlier(&change.cause))
                .for_each(|change| change.apply(&mut state.root));
        }
        state
    }
}

impl Trial<'_> {
    fn correct(&self, problem: &Problem) -> Option<Correction> {
        let attempts = lossless_suggestions(problem)
            .flat_map(|suggestion| [(suggestion, Scope::WholeDocument), (suggestion, Scope::NewErrors)]);
        // Of a JSON patch, only the one operation is printed.
        let is_json = self.document.origin.root.view().is_list();
        attempts.filter(|&(_, scope)| !is_json || scope == Scope::NewErrors).find_map(|(suggestion, scope)| {
            let root = self.corrected_document(problem, suggestion, scope)?;
            let (written, replaced) = (self.document.origin.root.view(), suggestion.replace.view());
            let operation = written
                .item_enclosing(replaced)
                .and_then(|item| written.items().position(|it| it.span() == item.span()));
            let whole = operation.and_then(|index| root.view().item(index)).unwrap_or(root.view()).to_node();
            // A guess at what was meant to go is named in the message, but is not there for pasting.
            whole.get("op").is_none_or(|op| op.text() != "remove").then_some(())?;
            let field = replaced.key().map(|key| {
                let value = find_by_span(root.view(), replaced).map_or(suggestion.with.clone(), NodeRef::to_node);
                Node::from_iter([(key.text(), value)])
            });
            Some(Correction { whole, field, is_operation: operation.is_some(), is_repeated: false })
        })
    }

    /// The document with the suggestion made in it, and with whatever else it takes to apply.
    fn corrected_document(&self, problem: &Problem, suggestion: &Suggestion, scope: Scope) -> Option<Node> {
        let mut root = self.document.origin.root.clone();
        suggestion.apply(&mut root).then_some(())?;
        for _ in 0..MAX_ROUNDS {
            let mut errors = self.run(&root)?;
            if errors.iter().any(|error| key_of(error) == key_of(problem)) {
                return None;
            }
            errors.retain(|error| {
                error.is_error() && (scope == Scope::WholeDocument || !self.known.contains(&key_of(error)))
            });
            if errors.is_empty() {
                return Some(root);
            }
            let corrected = errors
                .iter()
                .filter(|error| lossless_suggestions(error).next().is_some_and(|further| further.apply(&mut root)));
            (corrected.count() > 0).then_some(())?;
        }
        None
    }

    /// The problems of a document that stands in place of the written one. `None` if it is no correction of that.
    fn run(&self, root: &Node) -> Option<Vec<Problem>> {
        let (plan, host, mut problems) = (self.plan, self.host, Vec::new());
        let document = self.document.with_root(root, plan.patch(self.patch), &mut problems);
        let Some(document) = document.filter(|_| !problems.iter().any(Problem::is_error)) else {
            return Some(problems);
        };
        // A suggestion that is made from a computed value would put that value in the expression's place.
        if document.body.expression_count() < self.document.body.expression_count() {
            return None;
        }
        let apply = |resources: Vec<Resource>| {
            let mut pass = Pass::new(plan, resources, host);
            pass.problems = Default::default();
            pass.apply(self.patch, std::slice::from_ref(&document), &[0]);
            if !pass.problems.has_error() {
                pass.check_validity();
            }
            pass.finish()
        };
        if !self.resources.is_empty() {
            let run = apply(self.resources.clone());
            if host == Host::KptRender && !run.has_failed() && run.outcomes[0].after.is_some() {
                let again = apply(run.resources().cloned().collect());
                (!again.has_failed() && !again.outcomes[0].is_changed()).then_some(())?;
            }
            problems.extend(run.problems);
        }
        Some(problems)
    }
}

/// The suggestions that may be printed in full.
fn lossless_suggestions(problem: &Problem) -> impl Iterator<Item = &Suggestion> {
    problem.suggestions.iter().filter(|suggestion| suggestion.effect == Effect::Keeps)
}

fn key_of(problem: &Problem) -> ProblemKey {
    (problem.code(), problem.at.as_ref().and_then(|at| at.view().span()).map(|span| span.range().start))
}

/// The node in `root` that is `wanted`, or was made from it.
fn find_by_span<'n>(root: NodeRef<'n>, wanted: NodeRef<'_>) -> Option<NodeRef<'n>> {
    let span = wanted.span()?;
    let inner = |node: &NodeRef<'n>| node.children().find(|child| child.span().is_some_and(|own| own.contains(span)));
    std::iter::successors(Some(root), inner).find(|node| node.span() == Some(span))
}
