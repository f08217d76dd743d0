//! Applies a patch at each value where it starts: the resource, its pod template, or each of its containers.

use std::sync::Arc;

use krm_fn::Resource;

use crate::config::{Document, Patch, Start};
use crate::edit::Editable;
use crate::patch::{Body, Context, Verdict};
use crate::path::label_of;
use crate::problem::{Origin, Secrecy};
use crate::schema::SchemaCursor;
use crate::target::pod_template_path;

/// The keys from the root of a resource to the pod template that the patch starts in, if it starts in one.
pub(super) fn template_keys(patch: &Patch, resource: &Resource) -> &'static [&'static str] {
    patch.start.and_then(|_| pod_template_path(resource)).unwrap_or_default()
}

/// How many steps lead to where the patch starts.
pub(super) fn depth(patch: &Patch, resource: &Resource) -> usize {
    const TO_CONTAINER: usize = ["spec", "containers", "0"].len();
    template_keys(patch, resource).len() + if patch.start == Some(Start::Containers) { TO_CONTAINER } else { 0 }
}

/// Some documents of a patch, on their way through one resource.
pub(super) struct Applier<'p> {
    pub patch: &'p Patch,
    pub documents: &'p [Document],
    /// Whether any resource that the patch matches is a Secret.
    pub secrecy: Secrecy,
}

impl Applier<'_> {
    /// `value` is the resource or, with `at`, its pod template.
    pub fn apply<'a>(&self, cx: &mut Context<'a>, value: &mut Editable<'_>, root_schema: SchemaCursor<'a>) -> Verdict {
        match self.patch.start {
            None => self.apply_at(cx, value, root_schema),
            Some(Start::PodTemplate) => self.apply_at(cx, value, SchemaCursor::pod_template()),
            Some(Start::Containers) => {
                let mut verdict = Verdict::Skipped;
                for field in ["containers", "initContainers"] {
                    value.field_at(&["spec", field], &mut |list| {
                        if self.apply_to_containers(cx, list) {
                            verdict = Verdict::Applied;
                        }
                    });
                }
                verdict
            }
        }
    }

    /// Returns whether the patch applied to any of them.
    fn apply_to_containers(&self, cx: &mut Context<'_>, list: &mut Editable<'_>) -> bool {
        let mut is_applied = false;
        for index in 0..list.view().items().count() {
            let label = label_of(list.view(), index, std::iter::empty());
            list.item(index, label.as_deref(), |container| {
                if container.view().is_map() && !cx.editor.is_over_limit() {
                    cx.scope.container = cx.scope.object.as_ref().map(|_| cx.bind(container.at, container.view()));
                    is_applied |= self.apply_at(cx, container, SchemaCursor::container()) == Verdict::Applied;
                }
            });
        }
        is_applied
    }

    fn apply_at<'a>(&self, cx: &mut Context<'a>, start: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Verdict {
        let first_problem = cx.editor.problems.len();
        match self.patch.when.as_ref().map(|when| when.holds(cx, start.at, Some(start.view()))) {
            None | Some(Ok(true)) => {}
            Some(Ok(false)) => return Verdict::Skipped,
            Some(Err(problem)) => {
                cx.editor.problems.push(*problem);
                self.attribute(cx, first_problem, &self.patch.origin, self.patch.origin.secrecy);
                return Verdict::Applied;
            }
        }
        let may_need_undoing = Body::may_need_undoing(self.documents.iter().map(|document| &document.body));
        let checkpoint = may_need_undoing.then(|| cx.checkpoint(start));
        for document in self.documents {
            let known = cx.editor.problems.len();
            cx.numbers = document.numbers;
            let verdict = document.body.apply(cx, start, schema);
            self.attribute(cx, known, &document.origin, document.secrecy);
            if verdict == Verdict::Skipped {
                cx.editor.problems.truncate(first_problem);
                checkpoint.into_iter().for_each(|checkpoint| cx.roll_back(start, checkpoint));
                return verdict;
            } else if verdict != Verdict::Applied {
                return verdict;
            }
        }
        Verdict::Applied
    }

    /// Says which text the problems from `first` on are in.
    fn attribute(&self, cx: &mut Context<'_>, first: usize, origin: &Arc<Origin>, secrecy: Secrecy) {
        for problem in &mut cx.editor.problems[first..] {
            (problem.origin, problem.secrecy) = (Some(origin.clone()), self.secrecy.max(secrecy));
        }
    }
}
