//! One pass of a plan over resources.

use std::cell::{Cell, OnceCell};

use krm_fn::yaml::Node;
use krm_fn::{Host, Resource};

use super::problems::Problems;
use super::removers::Removers;
use super::start::{self, Applier};
use super::{Application, Outcome, Run, Selected, UncheckedRule, comments};
use crate::config::{Document, Plan, Selection};
use crate::edit::{Budget, Editable, own_data};
use crate::patch::{Context, Log, Renaming, Settings, Source, Verdict};
use crate::problem::{Problem, Secrecy};
use crate::schema::{Schemas, WellKnownKind};
use crate::target::{Header, Index, OwnedId, Role, Subject};

/// Keeps the search for the nearest names from taking quadratic time where many targets match nothing.
const MAX_COMPARISONS: usize = 50_000;

/// What has happened to a resource, beyond its data.
#[derive(Clone, Copy, Default)]
pub(super) struct ResourceState {
    pub is_deleted: bool,
    /// The last patch that changed which resource it is.
    pub renamed_by: Option<u32>,
}

pub(super) struct Pass<'p> {
    pub plan: &'p Plan,
    pub host: Host,
    pub originals: Vec<Resource>,
    pub subjects: Vec<Subject>,
    pub states: Vec<ResourceState>,
    pub index: Index,
    pub log: Vec<Application>,
    pub problems: Problems,
    pub unchecked_rules: Vec<UncheckedRule>,
    /// How many more resources may be compared to find the nearest to a name that matches nothing.
    pub comparisons_left: Cell<usize>,
    pub removers: OnceCell<Removers<'p>>,
    pub schemas: Schemas<'p>,
    pub budget: Budget,
    is_key_used: Vec<Cell<bool>>,
}

impl<'p> Pass<'p> {
    pub fn new(plan: &'p Plan, resources: Vec<Resource>, host: Host) -> Self {
        Self {
            plan,
            host,
            subjects: resources.iter().map(|resource| plan.subject_of(resource)).collect(),
            states: vec![ResourceState::default(); resources.len()],
            index: Index::default(),
            log: Vec::new(),
            problems: Problems::starting_with(&plan.problems),
            unchecked_rules: Vec::new(),
            comparisons_left: Cell::new(MAX_COMPARISONS),
            removers: OnceCell::new(),
            schemas: Schemas::new(&plan.schemas),
            budget: Budget::default(),
            is_key_used: vec![Cell::new(false); plan.merge_keys.len()],
            originals: resources,
        }
    }

    pub fn apply_all(&mut self, watch: &mut dyn FnMut(Selected<'_>)) {
        for (number, patch) in self.plan.patches.iter().enumerate() {
            match &patch.selection {
                Selection::Targets(targets) if !patch.documents.is_empty() => {
                    let matches = self.select_by_targets(patch, targets);
                    watch(self.selected(number, None, &matches));
                    self.apply(number, &patch.documents, &matches);
                }
                _ => {
                    for document in &patch.documents {
                        let matches = self.select_by_header(patch, document);
                        watch(self.selected(number, Some(&document.header), &matches));
                        self.apply(number, std::slice::from_ref(document), &matches);
                    }
                }
            }
            if self.budget.is_spent() {
                break;
            }
        }
        self.roll_workloads();
    }

    fn selected<'a>(&'a self, patch: usize, header: Option<&'a Header>, matches: &'a [usize]) -> Selected<'a> {
        Selected { patch, header, matches, subjects: &self.subjects, index: &self.index }
    }

    pub fn apply(&mut self, number: usize, documents: &[Document], matches: &[usize]) {
        let patch = self.plan.patch(number);
        let Some(sources) = self.find_sources(if matches.is_empty() { &[] } else { documents }) else { return };
        let may_rename = documents.iter().any(|document| document.body.may_rename(patch.options, Renaming::Anything));
        let mut involved = matches.iter().copied().chain(sources.iter().map(|source| source.resource));
        let meets_secret =
            involved.any(|resource| Secrecy::of_kind(self.subjects[resource].resource.kind()) != Secrecy::Open);
        let applier = Applier { patch, documents, secrecy: Secrecy::when(meets_secret) };
        let has_expressions = patch.when.is_some() || documents.iter().any(|it| it.body.expression_count() > 0);
        for &resource in matches {
            let subject = &self.subjects[resource];
            let earlier_id = may_rename.then(|| OwnedId::from(subject.current_id()));
            let object = has_expressions.then(|| own_data(&subject.resource).root);
            let (mut verdict, mut log) = self.edit(&applier, resource, &sources, object);
            if let Some(earlier_id) = earlier_id.filter(|_| verdict == Verdict::Applied) {
                log.problems.extend(self.note_identity(number, resource, earlier_id, &log.changes));
            }
            if log.problems.iter().any(Problem::is_error) {
                verdict = Verdict::Failed;
            }
            let (changes, reads, lists) = (log.changes.into(), log.reads.into(), log.lists.into());
            self.record(Application { patch: number, resource, verdict, changes, reads, lists }, log.problems);
            if documents.iter().any(|document| document.secrecy == Secrecy::Secret) {
                self.problems.note_secret_in(resource);
            }
            if self.budget.is_spent() {
                break;
            }
        }
    }

    /// `object` is the resource as expressions see it, if the patch has any.
    fn edit(
        &mut self,
        applier: &Applier<'_>,
        resource: usize,
        sources: &[Source],
        object: Option<Node>,
    ) -> (Verdict, Log) {
        let (patch, subject) = (applier.patch, &mut self.subjects[resource]);
        let schema = self.schemas.root(&subject.resource, &self.originals);
        let keys =
            patch.merge_keys.iter().cloned().flatten().map(|key| (&self.plan.merge_keys[key], &self.is_key_used[key]));
        let keys = keys.filter(|(key, _)| key.target.as_ref().is_none_or(|target| target.fits(subject)));
        let settings = Settings {
            options: patch.options,
            host: self.host,
            merge_keys: keys.map(|(configured, is_used)| (&configured.key, is_used)).collect(),
            start_depth: start::depth(patch, &subject.resource),
            kind: WellKnownKind::of(&subject.resource),
            sources,
        };
        let texts = applier.documents.iter().map(|document| &document.origin.root).chain([&subject.resource.root]);
        let texts =
            texts.chain(sources.iter().map(|source| &source.root)).chain(object.as_ref().map(|_| &patch.params));
        self.budget.start_patch(texts.filter_map(|node| node.view().span()).map(|span| span.range().len()).sum());

        let (template, mut cx) =
            (start::template_keys(patch, &subject.resource), Context::new(settings, &mut self.budget));
        cx.scope.params = object.as_ref().map(|_| patch.params.clone());
        cx.scope.object = object;
        let verdict = Editable::root(&mut subject.resource.root)
            .field_at(template, &mut |value| applier.apply(&mut cx, value, schema));
        (verdict.unwrap_or(Verdict::Applied), cx.finish())
    }

    pub fn record(&mut self, mut application: Application, problems: Vec<Problem>) {
        let resource = application.resource;
        if application.verdict == Verdict::Deleted {
            self.states[resource].is_deleted = true;
            self.subjects[resource].role = Role::Ignored;
        }
        for change in &application.changes {
            self.index.note_change(&self.subjects[resource], resource, &change.path);
        }
        problems.into_iter().for_each(|problem| self.problems.add_on(problem, resource, &self.originals));
        self.log.last().into_iter().for_each(|previous| application.share_paths_with(previous));
        self.log.push(application);
    }

    pub fn finish(mut self) -> Run {
        if !self.problems.has_error() {
            let unused = self.plan.merge_keys.iter().zip(&self.is_key_used).filter(|(_, is_used)| !is_used.get());
            unused.for_each(|(key, _)| self.problems.add(key.if_unused.clone()));
        }
        comments::keep_on_own_items(self.host, &self.log, &self.originals, &mut self.subjects);
        drop(self.index);
        let outcome = |((Subject { mut resource, .. }, before), state): ((Subject, Resource), ResourceState)| {
            // Changes that cancel out leave the text as it was.
            if resource.root == before.root {
                resource.root = before.root.clone();
            }
            Outcome { before, after: (!state.is_deleted).then_some(resource) }
        };
        // With the subjects first, the outcomes are built in their memory.
        let outcomes = self.subjects.into_iter().zip(self.originals).zip(self.states).map(outcome).collect();
        self.problems.move_into(Run {
            outcomes,
            log: self.log,
            patch_numbers: self.plan.patches.iter().map(|patch| patch.name.number).collect(),
            unchecked_rules: self.unchecked_rules,
            problems: Vec::new(),
        })
    }
}
