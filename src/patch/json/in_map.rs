//! One step of a pointer, in a map.

use krm_fn::yaml::{Kind, Node, NodeRef};

use super::walk::{Outcome, Stop, Task, Walk};
use crate::edit::{Editable, Purpose, Removal, without_bookkeeping};
use crate::nearest::{near_miss, typo_of};
use crate::patch::removals::MAX_COMPARED_NAMES;
use crate::patch::{documents, strategic};
use crate::path::{ListStep, Pointer, Selector};
use crate::problem::{DocumentError, JsonFault, OperationFault, PatchFault};
use crate::schema::{Expected, SchemaCursor};

impl<'a> Walk<'_, 'a> {
    pub(super) fn in_map(&mut self, depth: usize, map: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Outcome {
        let step = self.pointer.steps[depth].as_str();
        // A key that is there is never read as anything else.
        match ListStep::parse(step, self.syntax()).filter(|_| self.is_extended() && map.get(step).is_none()) {
            Some(ListStep::Every) if !self.is_last(depth) => self.on_keys(depth, map, None, schema),
            Some(ListStep::Selector(selector)) if selector.field().is_empty() => {
                self.on_keys(depth, map, Some(selector), schema)
            }
            Some(ListStep::End | ListStep::Selector(_)) => {
                Err(self.failed(map.at, JsonFault::NotAList { step: step.to_owned() }))
            }
            _ if self.is_last(depth) => self.on_field(depth, map, step, schema),
            _ => self.check_for_slash(depth, map, schema).and_then(|()| self.through_field(depth, map, step, schema)),
        }
    }

    /// Goes on at each key that a selector fits or, with none, at every key.
    fn on_keys(
        &mut self,
        depth: usize,
        map: &mut Editable<'_>,
        selector: Option<Selector<'_>>,
        schema: SchemaCursor<'a>,
    ) -> Outcome {
        let (at, step) = (map.at, || self.pointer.steps[depth].clone());
        let own_fields = without_bookkeeping(at, map.view());
        let all_keys = || own_fields.view().fields().map(|(key, _)| key.to_owned());
        let keys: Vec<_> = all_keys().filter(|key| selector.is_none_or(|selector| selector.fits_key(key))).collect();
        match (selector, keys.len()) {
            (None, _) if self.task == Task::Read => {
                return Err(self.failed(at, PatchFault::BadOperation(OperationFault::WildcardNotAllowed)));
            }
            (Some(_), 0) => {
                return Err(
                    self.missing(at, JsonFault::SelectorFitsNothing { step: step(), present: all_keys().collect() })
                );
            }
            (Some(_), count @ 2..) if !self.operation.all || self.task == Task::Read => {
                let narrower = keys.into_iter().collect();
                return Err(self.failed(at, JsonFault::SelectorFitsSeveral { step: step(), count, narrower }));
            }
            _ => drop(own_fields),
        }
        keys.iter().try_for_each(|key| {
            self.choose(map.at.key(key), map.get(key));
            self.branch(at, |walk| {
                // Beside maps, one line such as `TODO: later` is no document.
                let is_plain_text =
                    |value: &mut Editable<'_>| value.kind() == Kind::String && !documents::may_be_document(value);
                match (walk.is_last(depth), map.field(key, is_plain_text)) {
                    (true, _) => walk.on_field(depth, map, key, schema),
                    (false, Some(true)) => {
                        Err(walk.missing(at.key(key), JsonFault::NotADocument(DocumentError::Scalar)))
                    }
                    (false, _) => walk.through_field(depth, map, key, schema),
                }
            })
        })
    }

    fn through_field(&mut self, depth: usize, map: &mut Editable<'_>, key: &str, schema: SchemaCursor<'a>) -> Outcome {
        let inner = schema.field(key);
        if map.get(key).is_some_and(|value| !value.is_null()) {
            return map.field(key, |value| self.follow(depth + 1, value, inner)).unwrap_or(Ok(()));
        }
        if map.get(key).is_none() && self.cx.settings.options.create_parents {
            self.check_spelling(depth, map.at)?;
        }
        let mut parent = self.new_parent(depth + 1, inner).ok_or_else(|| self.missing_key(depth, map, key))?;
        self.follow(depth + 1, &mut map.new_field(key, &mut parent), inner)?;
        if !parent.view().is_empty() || !parent.view().text().is_empty() {
            self.cx.editor.set_field(map, key, parent, self.pointer.node.view());
        }
        Ok(())
    }

    /// An empty value for the step at `next` to go into, if the operation may create one where `schema` applies.
    pub(super) fn new_parent(&self, next: usize, schema: SchemaCursor<'a>) -> Option<Node> {
        let is_asked = self.cx.settings.options.create_parents;
        let step = ListStep::parse(&self.pointer.steps[next], self.syntax());
        let starts_list = match step {
            Some(ListStep::Index(0) | ListStep::End | ListStep::FromEnd(1)) => true,
            Some(ListStep::Selector(_)) => is_asked || self.operation.if_absent || self.task == Task::Merge,
            _ => false,
        };
        match schema.expected() {
            _ if !self.may_create_parents() || matches!(step, Some(ListStep::Every)) => None,
            Some(Expected::Map) => Some(Node::map()),
            Some(Expected::String) => is_asked.then(|| Node::from("")),
            Some(Expected::Number | Expected::Boolean | Expected::NumberOrString) => None,
            _ if starts_list => (is_asked || self.is_last(next)).then(Node::list),
            Some(Expected::List) => None,
            _ if matches!(step, Some(ListStep::Selector(_))) => None,
            expected => (is_asked || expected.is_some()).then(Node::map),
        }
    }

    fn on_field(&mut self, depth: usize, map: &mut Editable<'_>, key: &str, schema: SchemaCursor<'a>) -> Outcome {
        let (at, cause) = (map.at, self.pointer.node.view());
        if !self.arrive(at.key(key), map.get(key), schema.field(key))? {
            return Ok(());
        }
        if self.task == Task::Merge && (map.get(key).is_some() || !self.operation.optional) {
            let (patch, existing) = (Node::from_iter([(key, self.value.clone())]), self.merge_mode().existing);
            if !strategic::drop_alternatives(self.cx, map, patch.view(), schema, existing).is_empty() {
                return Ok(());
            }
        }
        let Some(old) = map.get(key) else { return self.on_missing_field(depth, map, key, schema) };
        if self.refuses_blank(at.key(key), old) {
            return Ok(());
        }
        if self.removes() {
            self.cx.editor.remove_field(map, key, Removal::Named, cause);
        } else if !(self.task.writes() && self.cx.editor.refuses_write(map, key, self.value.view(), cause)) {
            map.field(key, |value| self.on_value(value, schema.field(key))).transpose()?;
        }
        Ok(())
    }

    fn on_missing_field(
        &mut self,
        depth: usize,
        map: &mut Editable<'_>,
        key: &str,
        schema: SchemaCursor<'a>,
    ) -> Outcome {
        let (at, inner) = (map.at, schema.field(key));
        let new = match self.task {
            Task::Test if self.is_extended() && self.value.view().is_null() => {
                self.cx.editor.note_read(at.key(key).to_path(), Purpose::Test);
                return Ok(());
            }
            Task::Test => {
                self.check_spelling(depth, at)?;
                return Err(self.failed(at.key(key), JsonFault::TestFailed { wanted: self.value.clone(), found: None }));
            }
            Task::Add | Task::AddCopy => self.new_value(at.key(key), inner, None),
            Task::Merge if !self.operation.optional => self.new_value(at.key(key), inner, None),
            Task::Extend if !self.operation.optional => {
                let mut new = self.empty_to_extend(inner);
                self.edit_text(&mut map.new_field(key, &mut new), inner)?;
                Some(new)
            }
            Task::Replace if self.is_extended() && !self.operation.optional => {
                self.check_replacement_of_nothing(depth, map, key, schema)?;
                self.new_value(at.key(key), inner, None)
            }
            _ => return Err(self.missing_key(depth, map, key)),
        };
        new.into_iter().for_each(|new| self.cx.editor.set_field(map, key, new, self.pointer.node.view()));
        Ok(())
    }

    /// `replace` adds a key that is missing, as in kustomize, unless that is a typo of one that is there.
    fn check_replacement_of_nothing(
        &mut self,
        depth: usize,
        map: &Editable<'_>,
        key: &str,
        schema: SchemaCursor<'_>,
    ) -> Outcome {
        self.check_spelling(depth, map.at)?;
        let keys = map.view().fields().map(|(key, _)| key).take(MAX_COMPARED_NAMES);
        if let Some(meant) = typo_of(key, keys).filter(|_| !schema.has_named_field(key)) {
            let problem =
                self.problem(map.at.key(key), JsonFault::ReplacesTypo { key: key.to_owned(), meant: meant.to_owned() });
            let problem = self.suggest_pointer(problem, Some(self.with_step(depth, meant)));
            return Err(Stop::Failed(Box::new(
                problem.suggest(self.operation.node.view(), self.operation.with("op", "add")),
            )));
        }
        let problem =
            self.problem(map.at.key(key), JsonFault::ReplaceAddsKey { nearest: similar_key(map.view(), key) });
        self.cx.raise(problem.suggest(self.operation.node.view(), self.operation.with("op", "add")));
        Ok(())
    }

    fn missing_key(&self, depth: usize, map: &Editable<'_>, key: &str) -> Stop {
        if let Err(stop) = self.check_spelling(depth, map.at) {
            return stop;
        }
        // Where a missing path is fine, nobody reads the message.
        let nearest = if self.operation.optional { None } else { similar_key(map.view(), key) };
        let corrected = nearest.as_ref().map(|nearest| self.with_step(depth, nearest));
        let step = key.to_owned();
        let fault = if self.may_create_parents() && self.pointer.steps.get(depth + 1).is_none_or(|next| next != "*") {
            JsonFault::MissingParent { step, nearest }
        } else {
            JsonFault::MissingPath { step, nearest }
        };
        Stop::Missing(Box::new(self.suggest_pointer(self.problem(map.at, fault), corrected)))
    }

    fn with_step(&self, depth: usize, step: &str) -> Pointer {
        self.pointer.splice(depth..depth + 1, [step])
    }

    /// Stops if this step and the next are one key, such as `example.com/owner`, whose `/` was not escaped.
    fn check_for_slash(&self, depth: usize, map: &Editable<'_>, schema: SchemaCursor<'a>) -> Outcome {
        let steps = &self.pointer.steps[depth..];
        let step = steps[0].as_str();
        let may_hold_more = |value: NodeRef<'_>| {
            !value.kind().is_scalar() || crate::document::is_open(value) || value.text().contains(['\n', ':', '{', '['])
        };
        let next_is_position =
            matches!(ListStep::of(&steps[1]), Some(ListStep::End | ListStep::Every | ListStep::Selector(_)));
        let is_own_key = |value| may_hold_more(value) || step.contains('/') || next_is_position;
        if map.get(step).is_some_and(is_own_key) {
            return Ok(());
        }
        let field = map.at.field_name();
        let is_labels = matches!(field, "labels" | "annotations" | "matchLabels" | "nodeSelector");
        let is_like_labels = ["Labels", "Annotations", "elector"].iter().any(|ending| field.ends_with(ending))
            || (schema.is_map_of_scalars() && !matches!(field, "data" | "stringData" | "binaryData"));
        let key = steps[..2].join("/");
        let is_one_key =
            map.get(&key).is_some() || (self.is_extended() && (is_labels || (is_like_labels && step.contains('.'))));
        if !is_one_key {
            return Ok(());
        }
        let corrected = self.pointer.splice(depth..depth + 2, [key.as_str()]);
        let problem = self.problem(map.at, JsonFault::UnescapedSlash { corrected: corrected.to_string() });
        Err(Stop::Failed(Box::new(self.suggest_pointer(problem, Some(corrected)))))
    }
}

fn similar_key(map: NodeRef<'_>, key: &str) -> Option<String> {
    near_miss(key, map.fields().map(|(key, _)| key).take(MAX_COMPARED_NAMES))
        .filter(|&found| found != key)
        .map(str::to_owned)
}
