//! What an operation does to the value that its pointer names.

use krm_fn::yaml::{Kind, Node, NodeRef};

use super::walk::{Copied, Found, Outcome, Stop, Task, Walk};
use crate::document;
use crate::edit::{Editable, Purpose, without_bookkeeping};
use crate::loss::Overwrite;
use crate::patch::strategic::{self, Existing, Mode, Request};
use crate::patch::{removals, values};
use crate::path::{Format, Location, Step};
use crate::problem::{DocumentError, JsonFault, Remedy};
use crate::schema::{Expected, SchemaCursor};

impl<'a> Walk<'_, 'a> {
    /// Does the task to a value that exists. Removing one is up to its parent.
    pub(super) fn on_value(&mut self, target: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Outcome {
        match self.task {
            Task::Read => {
                self.cx.editor.note_read(target.at.to_path(), Purpose::Copy);
                self.found = Found::Value(Copied {
                    value: without_bookkeeping(target.at, target.view()),
                    storage: self.storage_at(target.at),
                });
            }
            Task::Test => {
                let wanted = self.value.clone();
                let found = without_bookkeeping(target.at, target.view());
                // In INI, `8080` is text.
                let as_held = document::format_around(target.at)
                    .and_then(|format| document::fit(format, &document::steps_within(target.at), wanted.view()).ok());
                let wanted = as_held.unwrap_or(wanted);
                let is_same_word =
                    wanted.view().is_ambiguous_bool() && found.view().as_str() == Some(wanted.view().text());
                let passes = found == wanted || is_same_word;
                self.cx.editor.note_read(target.at.to_path(), if passes { Purpose::Test } else { Purpose::Condition });
                if !passes {
                    return Err(self.failed(target.at, JsonFault::TestFailed { wanted, found: Some(found) }));
                }
            }
            Task::Merge => return self.merge_into(target, self.value.clone().view(), schema),
            Task::Substitute | Task::Extend => return self.edit_text(target, schema),
            _ if self.operation.if_absent => {}
            _ => {
                if let Some(new) = self.new_value(target.at, schema, Some(target.view())) {
                    self.refuse_loss(target, new.view(), schema);
                    self.cx.editor.replace(target, new, self.pointer.node.view());
                }
            }
        }
        Ok(())
    }

    /// The task's value as it is to be written at `at`.
    pub(super) fn new_value(
        &mut self,
        at: Location<'_>,
        schema: SchemaCursor<'a>,
        old: Option<NodeRef<'_>>,
    ) -> Option<Node> {
        let (value, mode) = (self.value.clone(), self.merge_mode());
        if self.task == Task::Add && value.view().is_list() && self.is_extended() {
            self.check_for_duplicates(at, value.view(), schema);
        }
        match self.task {
            Task::Merge if strategic::is_removal(value.view()) => None,
            Task::Merge => strategic::create(self.cx, at, value.view(), schema, mode),
            Task::AddCopy => {
                let converted = self.storage.convert(value.view(), self.storage_at(at));
                let value = converted.map_err(|error| self.report(at, JsonFault::NotADocument(error))).ok()?;
                let value = document::copied_into(document::format_around(at).unwrap_or(Format::Yaml), value);
                let needs_quotes = value.kind() != Kind::String && schema.expected() == Some(Expected::String);
                Some(value.view().as_text().filter(|_| needs_quotes).map_or_else(|| value.clone(), Node::from))
            }
            _ => Some(values::conform(self.cx, at, value.view(), schema, old)),
        }
    }

    pub(super) fn merge_mode(&self) -> Mode {
        let existing = if self.operation.if_absent { Existing::Keep } else { Existing::Overwrite };
        Mode { request: Request::MergeThis, existing }
    }

    /// Whether the task takes away the value that it finds.
    pub(super) fn removes(&self) -> bool {
        match self.task {
            Task::Merge => strategic::is_removal(self.value.view()) && !self.operation.if_absent,
            task => task == Task::Remove,
        }
    }

    /// Refuses a `value:` with nothing after it where that would remove `old`. Returns whether it did.
    pub(super) fn refuses_blank(&mut self, at: Location<'_>, old: NodeRef<'_>) -> bool {
        matches!(self.task, Task::Add | Task::Replace | Task::Merge)
            && !self.operation.if_absent
            && removals::refuse_blank(self.cx, at, old, self.value.view())
    }

    fn refuse_loss(&mut self, target: &Editable<'_>, new: NodeRef<'_>, schema: SchemaCursor<'_>) {
        // At the root, `add` can only mean to swap the document.
        if !self.task.inserts() || target.at.depth() == 0 {
            return;
        }
        let overwrite = if self.task == Task::Add { Overwrite::Add } else { Overwrite::Copy };
        let Some(lost) = removals::loss_of(self.cx, target, new, schema, overwrite) else { return };
        let with_op = |op| self.operation.with("op", op);
        let written = self.operation.node.get("value").filter(|value| value.is_list() && target.kind() == Kind::List);
        let restated = written.and_then(|list| {
            Some(strategic::restated_command_line(target.at.field_name(), target.view(), list)?.written_like(list))
        });
        let (remedy, keeping) = match (target.kind(), new.kind()) {
            _ if overwrite == Overwrite::Copy => (Remedy::RemoveFirst, Vec::new()),
            _ if let Some(list) = restated => (Remedy::Restate, vec![self.operation.with("value", list)]),
            (Kind::List, Kind::List) | (Kind::Map, Kind::Map) => (Remedy::Merge, vec![with_op("merge")]),
            (Kind::List, _) => (Remedy::AddAtEnd, vec![self.operation.with("path", format!("{}/-", **self.pointer))]),
            (Kind::String, Kind::String) => (Remedy::MergeOrAppend, vec![with_op("merge"), with_op("append")]),
            (Kind::String, Kind::Map | Kind::List) => (Remedy::Merge, vec![with_op("merge")]),
            _ => (Remedy::OtherType, Vec::new()),
        };
        let (node, problem) =
            (self.operation.node.view(), self.problem(target.at, JsonFault::AddWouldLose { lost, remedy }));
        let problem = keeping.into_iter().fold(problem, |problem, keeping| problem.suggest(node, keeping));
        self.cx.raise(if overwrite == Overwrite::Add {
            problem.suggest_dropping(node, with_op("replace"))
        } else {
            problem
        });
    }

    fn merge_into(&mut self, target: &mut Editable<'_>, value: NodeRef<'_>, schema: SchemaCursor<'a>) -> Outcome {
        let mode = self.merge_mode();
        if strategic::is_removal(value) {
            return Ok(());
        }
        // Base64 replaces a Secret's value, and text that is none merges into what that holds.
        if target.is_base64() && value.text().contains('\n') && document::read(value, Format::Base64).is_err() {
            let at = target.at;
            let merged = target.document(Format::Base64, |text| self.merge_into(text, value, SchemaCursor::UNKNOWN));
            return merged.unwrap_or_else(|error| Err(self.failed(at, JsonFault::NotADocument(error))));
        }
        let Some(patch) = self.patch_for_document(target, value)? else {
            strategic::merge(self.cx, target, value, schema, mode);
            return Ok(());
        };
        let is_settings_text = value.kind() == Kind::String && target.format().has_only_strings();
        self.in_document(target, &mut |walk, root| {
            if is_settings_text {
                strategic::merge(walk.cx, root, without_nulls(patch.view()).view(), SchemaCursor::UNKNOWN, mode);
                walk.add_bare_keys(root, patch.view());
            } else {
                strategic::merge(walk.cx, root, patch.view(), SchemaCursor::UNKNOWN, mode);
            }
            Ok(())
        })
    }

    /// In INI text, a key that stands alone is a setting. It is read as null, but asks for no removal.
    fn add_bare_keys(&mut self, map: &mut Editable<'_>, patch: NodeRef<'_>) {
        for (key, value) in patch.fields() {
            if !value.is_null() {
                map.field(key, |section| self.add_bare_keys(section, value));
            } else if map.view().is_map() && (map.get(key).is_none() || !self.operation.if_absent) {
                self.cx.editor.set_field(map, key, Node::null(), self.pointer.node.view());
            }
        }
    }

    /// What to merge into the document that `target` holds, if it is a string that `value` is not simply to replace.
    fn patch_for_document(&mut self, target: &Editable<'_>, value: NodeRef<'_>) -> Result<Option<Node>, Stop> {
        let (at, old) = (target.at, target.view());
        if old.kind() != Kind::String || !value.kind().is_scalar() {
            return Ok((old.kind() == Kind::String).then(|| value.to_node()));
        }
        if target.is_base64() {
            return Ok(None);
        }
        let text = old.text();
        let has_lines = text.trim_end().contains('\n');
        // One line in a list is a flag or a word, even if it has a colon in it.
        if !text.contains('\n') && matches!(at.steps_back().next(), Some(Step::Item { .. })) {
            return Ok(None);
        }
        let inside = at.join(Step::Document(target.format()));
        let read = |string| document::read(string, document::format_of(at.field_name(), string));
        let is_meant_as_document = has_lines || text.starts_with('{') || value.text().contains('\n');
        match (read(old).map(|document| document.view().is_empty()), read(value)) {
            (Ok(_), Ok(patch)) if !text.trim().is_empty() && !value.text().trim().is_empty() => {
                let mut problems = Vec::new();
                strategic::check(patch.view(), &mut problems);
                problems.into_iter().next().map_or(Ok(Some(patch)), |problem| Err(self.failed(at, problem.fault)))
            }
            (Ok(false), Ok(_)) if has_lines => Ok(Some(Node::map())),
            // One line, such as `note: hello`, may be a document only by chance. More are not to be dropped.
            (Ok(false), Err(DocumentError::Scalar)) if !has_lines && !text.starts_with('{') => Ok(None),
            (Ok(false), Err(error)) | (Err(error @ (DocumentError::Yaml(_) | DocumentError::Syntax { .. })), Ok(_))
                if is_meant_as_document =>
            {
                Err(self.failed(inside, JsonFault::NotADocument(error)))
            }
            (Err(error), _) if has_lines && value.text() != text && !self.operation.if_absent => {
                Err(self.failed(inside, JsonFault::NotADocument(error)))
            }
            _ => Ok(None),
        }
    }
}

fn without_nulls(value: NodeRef<'_>) -> Node {
    let fields = value.fields().filter(|(_, value)| !value.is_null());
    if value.is_map() { fields.map(|(key, value)| (key, without_nulls(value))).collect() } else { value.to_node() }
}
