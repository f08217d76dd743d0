//! `substitute`, `append` and `prepend`, on the value that the pointer names.

use krm_fn::yaml::{Kind, Node};

use super::operation::Action;
use super::text::{self, Pattern, SubstituteError};
use super::walk::{Found, Outcome, Stop, Walk};
use crate::document::{self, EditedText};
use crate::edit::Editable;
use crate::patch::{documents, strategic};
use crate::path::{Format, Location};
use crate::problem::{JsonFault, OperationFault, PatchFault, RunFault};
use crate::schema::{Expected, Placement, SchemaCursor};

impl<'a> Walk<'_, 'a> {
    pub(super) fn edit_text(&mut self, target: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Outcome {
        let at = target.at;
        if target.is_base64() && target.kind() == Kind::String {
            let edited = target.document(Format::Base64, |text| self.edit_text(text, SchemaCursor::UNKNOWN));
            return edited.unwrap_or_else(|error| Err(self.failed(at, JsonFault::NotADocument(error))));
        }
        match (&self.operation.action, target.kind()) {
            (Action::Substitute(pattern, _), Kind::String) => self.substitute(target, pattern),
            (&Action::Extend(end, _), Kind::List) => self.add_items(target, schema, end),
            (&Action::Extend(end, _), Kind::String)
                if self.value.view().is_list() && documents::may_be_document(target) =>
            {
                self.in_document(target, &mut |walk, root| match root.kind() {
                    Kind::List => walk.add_items(root, SchemaCursor::UNKNOWN, end),
                    found => Err(walk.failed(root.at, JsonFault::NotText { found })),
                })
            }
            (&Action::Extend(end, _), Kind::String) => self.extend(target, end),
            (Action::Extend(..), Kind::Null) => {
                let mut new = self.empty_to_extend(schema);
                self.edit_text(&mut Editable::draft(&mut new, at), schema)?;
                self.cx.editor.replace(target, new, self.pointer.node.view());
                Ok(())
            }
            (_, found) => Err(self.failed(at, JsonFault::NotText { found })),
        }
    }

    /// What `append` starts from where there is no value.
    pub(super) fn empty_to_extend(&self, schema: SchemaCursor<'_>) -> Node {
        let is_list = !self.value.kind().is_scalar() || schema.expected() == Some(Expected::List);
        if is_list { Node::list() } else { Node::from("") }
    }

    fn value_as_text(&self, at: Location<'_>) -> Result<&str, Stop> {
        let fault = PatchFault::BadOperation(OperationFault::WrongKind { member: "value", wanted: Kind::String });
        self.value.view().as_text().ok_or_else(|| self.failed(at, fault))
    }

    fn substitute(&mut self, string: &mut Editable<'_>, pattern: &Pattern) -> Outcome {
        let at = string.at;
        match pattern.substitute(string.view().text(), self.value_as_text(at)?) {
            Ok(new) => {
                self.found = Found::Match;
                self.set_text(string, &new)?;
            }
            Err(SubstituteError::NoMatch) if matches!(self.found, Found::Nothing) => {
                self.found = Found::NoMatch(Box::new(self.problem(at, JsonFault::FindsNothing)));
            }
            Err(SubstituteError::NoMatch) => {}
            Err(SubstituteError::NoSuchGroup(group)) => {
                let fault = PatchFault::BadOperation(OperationFault::NoSuchGroup { group });
                let value = self.operation.node.get("value").unwrap_or(self.pointer.node.view());
                return Err(Stop::Failed(Box::new(self.cx.problem(at, fault, value))));
            }
            Err(SubstituteError::TooLarge) => {
                self.cx.editor.stop();
                return Err(self.failed(at, RunFault::OutputTooLarge));
            }
        }
        Ok(())
    }

    fn extend(&mut self, string: &mut Editable<'_>, end: Placement) -> Outcome {
        let (at, old) = (string.at, string.view().text());
        let separator = self.operation.node.get("separator").map(|separator| separator.text());
        let Some(new) = text::extended(old, self.value_as_text(at)?, separator, end) else {
            let likely = [", ", ",", ";", " "].into_iter().find(|separator| old.contains(separator));
            let corrected = likely.map(|separator| self.operation.with("separator", separator));
            let problem =
                self.problem(at, JsonFault::NeedsSeparator).maybe_suggest(self.operation.node.view(), corrected);
            return Err(Stop::Failed(Box::new(problem)));
        };
        self.set_text(string, &new)
    }

    fn set_text(&mut self, string: &mut Editable<'_>, edited: &EditedText) -> Outcome {
        let format = document::format_around(string.at).unwrap_or(Format::Yaml);
        let new = document::with_text(format, string.view(), edited)
            .map_err(|cause| self.failed(string.at, JsonFault::Unwritable { format, cause }))?;
        let options = self.cx.settings.options;
        let is_allowed = |fault: &JsonFault| match fault {
            JsonFault::RepeatsKey => options.allow_overwrite,
            _ => options.allow_invalid,
        };
        if let Some(fault) = documents::damage(string, new.view()).filter(|fault| !is_allowed(fault)) {
            return Err(self.failed(string.at, fault));
        }
        self.cx.editor.replace(string, new, self.pointer.node.view());
        Ok(())
    }

    fn add_items(&mut self, list: &mut Editable<'_>, schema: SchemaCursor<'a>, end: Placement) -> Outcome {
        if self.operation.node.get("separator").is_some() {
            return Err(self.failed(list.at, JsonFault::NotText { found: Kind::List }));
        }
        strategic::add_items(self.cx, list, self.value.view(), schema, end);
        Ok(())
    }
}
