//! Which patches looked at each value of a resource. A value that was looked at has had an effect, even if it goes later.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use crate::config::{Patch, Plan, Selection, Start};
use crate::engine::{Application, Outcome, Run};
use crate::patch::{Body, ListBasis, Operation, Purpose, Read};
use crate::path::{IDENTITY_FIELDS, Path, Step};
use crate::target::pod_template_path;

/// Keeps a patch with very many targets or documents from taking quadratic time.
const MAX_SELECTIONS_TRIED: usize = 16;

/// The readers of one value and of those inside it. Patches are known by their indexes in the plan.
#[derive(Default)]
pub(super) struct Reads {
    /// Those that looked at all of this value.
    whole: BTreeSet<usize>,
    /// Those that took a value from inside it.
    inside: BTreeSet<usize>,
    keys: HashMap<String, Reads>,
    any: Option<Box<Reads>>,
}

impl Reads {
    /// A step of `None` stands for any item or key.
    fn add<'s>(&mut self, patch: usize, steps: impl Iterator<Item = Option<&'s str>>, purpose: Purpose) {
        let value = steps.fold(self, |value, step| {
            if purpose == Purpose::Value {
                value.inside.insert(patch);
            }
            match step {
                Some(key) => value.keys.entry(key.to_owned()).or_default(),
                None => value.any.get_or_insert_default(),
            }
        });
        value.whole.insert(patch);
    }

    fn add_keys(&mut self, patch: usize, keys: &[&str]) {
        self.add(patch, keys.iter().copied().map(Some), Purpose::Value);
    }

    /// Whether one of these patches has looked at the value at these steps, a part of it, or a value that holds it.
    pub fn has_seen(&self, patches: &RangeInclusive<usize>, steps: &[Option<&str>]) -> bool {
        let is_among =
            |readers: &BTreeSet<usize>| readers.range(patches.start()..).next().is_some_and(|it| patches.contains(it));
        let Some((step, rest)) = steps.split_first() else {
            return is_among(&self.whole) || is_among(&self.inside);
        };
        let mut below = step.and_then(|key| self.keys.get(key)).into_iter().chain(self.any.as_deref());
        is_among(&self.whole) || below.any(|value| value.has_seen(patches, rest))
    }
}

/// What the patches of a plan read.
pub(super) struct PlanReads<'p> {
    plan: &'p Plan,
    /// For each patch, in the resources that it is applied to.
    own: Vec<Vec<Read>>,
    /// In whatever resource.
    pub shared: Reads,
}

impl<'p> PlanReads<'p> {
    pub fn of(plan: &'p Plan, run: &Run) -> Self {
        let mut shared = Reads::default();
        for (index, patch) in plan.patches.iter().enumerate() {
            let targets = if let Selection::Targets(targets) = &patch.selection { &targets[..] } else { &[] };
            for target in targets.iter().map(|(target, _)| target).chain(&patch.exclude) {
                for (map, selector) in [("labels", &target.labels), ("annotations", &target.annotations)] {
                    let words = selector.source.split([' ', '\t', ',', '=', '!', '<', '>', '(', ')']);
                    words
                        .filter(|word| !word.is_empty())
                        .for_each(|word| shared.add_keys(index, &["metadata", map, word]));
                }
            }
        }
        for application in &run.log {
            let of_others = application.reads.iter().filter(|read| read.resource.is_some());
            of_others.for_each(|read| shared.add(application.patch, in_any_item(&read.path), Purpose::Value));
        }
        let own = plan.patches.iter().map(|patch| operations(patch).flat_map(Operation::reads).collect()).collect();
        Self { plan, own, shared }
    }

    /// Adds what a patch read in one resource.
    pub fn add_those_of(&self, application: &Application, outcome: &Outcome, reads: &mut Reads) {
        let (index, patch) = (application.patch, &self.plan.patches[application.patch]);
        let start = || outcome.after.iter().chain([&outcome.before]).find_map(pod_template_path);
        let start = patch.start.and_then(|_| start()).unwrap_or_default().iter().copied().map(Some);
        let to_container = if patch.start == Some(Start::Containers) { &[Some("spec"), None, None][..] } else { &[] };
        let start = start.chain(to_container.iter().copied());
        for read in &self.own[index] {
            reads.add(index, start.clone().chain(read.steps.iter().map(Option::as_deref)), read.purpose);
        }
        for read in application.reads.iter().filter(|read| read.resource.is_none()) {
            reads.add(index, in_any_item(&read.path), Purpose::Value);
        }
        for list in &application.lists {
            for key in list.basis.keys() {
                reads.add(
                    index,
                    in_any_item(&list.path).chain([None]).chain(key.split('.').map(Some)),
                    Purpose::Selection,
                );
            }
        }
        if !self.selects_as_it_came(patch, outcome) {
            IDENTITY_FIELDS.iter().for_each(|keys| reads.add_keys(index, keys));
        }
    }

    /// Whether the patch would find the resource had nothing renamed it.
    fn selects_as_it_came(&self, patch: &Patch, outcome: &Outcome) -> bool {
        let subject = self.plan.subject_of(&outcome.before);
        match &patch.selection {
            Selection::Targets(targets) => {
                targets.iter().take(MAX_SELECTIONS_TRIED).any(|(target, _)| target.fits(&subject))
            }
            _ => patch.documents.iter().take(MAX_SELECTIONS_TRIED).any(|document| document.header.matches(&subject)),
        }
    }
}

fn in_any_item(path: &Path) -> impl Iterator<Item = Option<&str>> {
    path.steps().filter_map(|step| match step {
        Step::Key(key) => Some(Some(key)),
        Step::Item { .. } => Some(None),
        Step::Document(_) => None,
    })
}

impl ListBasis {
    /// The fields by which items were matched.
    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        let declared = if let Self::Key(keys, _) = self { &keys[..] } else { &[] };
        let identity: &[&str] = if let Self::Identity(parts) = self { parts } else { &[] };
        declared.iter().map(String::as_str).chain(identity.iter().copied())
    }
}

pub(super) fn operations(patch: &Patch) -> impl Iterator<Item = &Operation> {
    patch.documents.iter().flat_map(|document| match &document.body {
        Body::Json(operations) => &operations[..],
        _ => &[],
    })
}
