//! What an operation does to the value that its pointer names.

use krm_fn::yaml::{Kind, Node, NodeRef, NotADocument};

use super::pointer::Syntax;
use super::walk::{Outcome, Stop, Task, Walk};
use crate::patch::loss;
use crate::patch::strategic::{self, Asked, Existing, Mode};
use crate::problem::JsonFault;
use crate::schema::{Expected, SchemaCursor};

impl<'a> Walk<'_, 'a> {
    /// Does the task to a value that exists. Removing one is up to its parent.
    pub(super) fn on_value(&mut self, node: &mut Node, place: SchemaCursor<'a>) -> Outcome {
        match self.task.clone() {
            Task::Read => self.read = Some(self.editor.without_bookkeeping(node.view())),
            Task::Test(wanted) => {
                let found = self.editor.without_bookkeeping(node.view());
                let is_same_word =
                    wanted.view().is_ambiguous_bool() && found.view().as_str() == Some(wanted.view().text());
                if found != wanted && !is_same_word {
                    return Err(self.failed(JsonFault::TestFailed { wanted, found: Some(found) }));
                }
            }
            Task::Merge(value) => return self.merge_into(node, value.view(), place),
            _ if self.operation.if_absent => {}
            _ => {
                if let Some(new) = self.new_value(place, Some(node.view())) {
                    self.guard_overwrite(node.view(), new.view());
                    self.editor.put(node, new, self.pointer.node.view());
                }
            }
        }
        Ok(())
    }

    /// The task's value as it is to be written at the current place.
    pub(super) fn new_value(&mut self, place: SchemaCursor<'a>, old: Option<NodeRef<'_>>) -> Option<Node> {
        if let Task::Add(list) = self.task.clone()
            && list.view().is_list()
            && self.syntax() == Syntax::WithSelectors
        {
            self.check_for_duplicates(list.view(), place);
        }
        match &self.task {
            Task::Add(value) | Task::Replace(value) => Some(self.editor.conform(value.view(), place, old)),
            Task::Merge(value) if strategic::is_removal(value.view()) => None,
            Task::Merge(value) => self.editor.create(value.view(), place, self.merge_mode()),
            Task::Carry(value) => {
                let as_string = value
                    .view()
                    .as_text()
                    .filter(|_| value.kind() != Kind::String && place.expected() == Some(Expected::String));
                Some(as_string.map_or_else(|| value.clone(), Node::from))
            }
            Task::Test(_) | Task::Remove | Task::Read => None,
        }
    }

    pub(super) fn merge_mode(&self) -> Mode {
        Mode {
            asked: Asked::MergeThis,
            existing: if self.operation.if_absent { Existing::Keep } else { Existing::Overwrite },
        }
    }

    /// Whether the task takes away the value that it finds.
    pub(super) fn removes(&self) -> bool {
        match &self.task {
            Task::Merge(value) => strategic::is_removal(value.view()) && !self.operation.if_absent,
            task => matches!(task, Task::Remove),
        }
    }

    fn guard_overwrite(&mut self, old: NodeRef<'_>, new: NodeRef<'_>) {
        let is_guarded = self.task.creates()
            && self.syntax() == Syntax::WithSelectors
            && !self.editor.setting.options.allow_overwrite;
        // At the root, `add` can only mean to swap the document.
        if !is_guarded || old.is_empty() || self.pointer.steps.is_empty() {
            return;
        }
        let lost = loss::lost(self.editor.without_bookkeeping(old).view(), new, self.editor.field_name());
        match (lost.count, &self.task) {
            (0, _) => {}
            (_, Task::Carry(_)) => self.warn(JsonFault::OverwriteLoses { lost }),
            _ => {
                let (problem, node) = (self.problem(JsonFault::AddWouldLose { lost }), self.operation.node.view());
                // Only values of one kind can be merged.
                let merge = (old.kind() == new.kind()).then(|| self.operation.with("op", "merge"));
                self.editor
                    .raise(problem.maybe_suggest(node, merge).suggest(node, self.operation.with("op", "replace")));
            }
        }
    }

    fn merge_into(&mut self, node: &mut Node, value: NodeRef<'_>, place: SchemaCursor<'a>) -> Outcome {
        let mode = self.merge_mode();
        if strategic::is_removal(value) {
            return Ok(());
        }
        let Some(patch) = self.patch_for_document(node.view(), value)? else {
            self.editor.merge_value(node, value, place, mode);
            return Ok(());
        };
        self.in_document(node, |walk, root| {
            walk.editor.merge_value(root, patch.view(), SchemaCursor::UNKNOWN, mode);
            Ok(())
        })
    }

    /// What to merge into the document that `old` holds, if it is a string that `value` is not simply to replace.
    fn patch_for_document(&mut self, old: NodeRef<'_>, value: NodeRef<'_>) -> Result<Option<Node>, Stop> {
        if old.kind() != Kind::String || !value.kind().is_scalar() {
            return Ok((old.kind() == Kind::String).then(|| value.to_node()));
        }
        let text = old.text();
        let has_lines = text.trim_end().contains('\n');
        // One line in a list is a flag or a word, even if it has a colon in it.
        if !text.contains('\n') && self.editor.field_name().starts_with("[=") {
            return Ok(None);
        }
        let is_meant_as_document = has_lines || text.starts_with('{') || value.text().contains('\n');
        match (old.document().map(|document| document.view().is_empty()), value.document()) {
            (Ok(_), Ok(patch)) if !text.trim().is_empty() && !value.text().trim().is_empty() => {
                let mut problems = Vec::new();
                strategic::check(patch.view(), &mut problems);
                problems.into_iter().next().map_or(Ok(Some(patch)), |problem| Err(self.failed(problem.fault)))
            }
            (Ok(false), Ok(_)) if has_lines => Ok(Some(Node::map())),
            // One line, such as `note: hello`, may be a document only by chance. More are not to be dropped.
            (Ok(false), Err(NotADocument::Scalar)) if !has_lines && !text.starts_with('{') => Ok(None),
            (Ok(false), Err(error)) | (Err(error @ NotADocument::Syntax(_)), Ok(_)) if is_meant_as_document => {
                self.editor.path.enter_string();
                Err(self.failed(JsonFault::NotADocument(error)))
            }
            (Err(error), _) if has_lines && value.text() != text && !self.operation.if_absent => {
                self.editor.path.enter_string();
                Err(self.failed(JsonFault::NotADocument(error)))
            }
            _ => Ok(None),
        }
    }
}
