//! One step of a pointer, in a map.

use krm_fn::yaml::{Node, NodeRef};

use super::walk::{Outcome, Stop, Task, Walk};
use crate::edit::{Editable, Removal};
use crate::nearest::near_miss;
use crate::patch::strategic;
use crate::path::{ListStep, Pointer, Syntax};
use crate::problem::{JsonFault, OperationFault, PatchFault};
use crate::schema::{Expected, SchemaCursor};

impl<'a> Walk<'_, 'a> {
    pub(super) fn in_map(&mut self, depth: usize, map: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Outcome {
        let key = self.pointer.steps[depth].as_str();
        if self.is_last(depth) {
            return self.on_field(depth, map, key, schema);
        }
        if key == "*" && self.syntax() == Syntax::WithSelectors && map.get(key).is_none() {
            return self.through_every_field(depth, map, schema);
        }
        self.check_for_slash(depth, map, schema)?;
        self.through_field(depth, map, key, schema)
    }

    fn through_every_field(&mut self, depth: usize, map: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Outcome {
        if matches!(self.task, Task::Read) {
            return Err(self.failed(map.at, PatchFault::BadOperation(OperationFault::WildcardNotAllowed)));
        }
        let keys: Vec<_> = map.view().fields().map(|(key, _)| key.to_owned()).collect();
        keys.iter().try_for_each(|key| {
            // Beside maps, one line such as `TODO: later` is no document.
            let is_plain_text = |text: &str| !text.contains('\n') && !text.starts_with(['{', '[']);
            let outcome = match map.get(key).and_then(NodeRef::as_str).is_some_and(is_plain_text) {
                true => {
                    Err(self.missing(map.at.key(key), JsonFault::NotADocument(crate::problem::DocumentError::Scalar)))
                }
                false => self.through_field(depth, map, key, schema),
            };
            self.of_branch(outcome)
        })
    }

    fn through_field(&mut self, depth: usize, map: &mut Editable<'_>, key: &str, schema: SchemaCursor<'a>) -> Outcome {
        let inner = schema.field(key);
        if map.get(key).is_some_and(|value| !value.is_null()) {
            return map.field(key, |value| self.follow(depth + 1, value, inner)).unwrap_or(Ok(()));
        }
        let mut parent = self.new_parent(depth + 1, inner).ok_or_else(|| self.missing_key(depth, map, key))?;
        self.follow(depth + 1, &mut Editable::draft(&mut parent, map.at.key(key)), inner)?;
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
            Some(ListStep::Selector(_)) => is_asked || self.operation.if_absent || matches!(self.task, Task::Merge(_)),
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
        let cause = self.pointer.node.view();
        if let Task::Merge(value) = &self.task
            && (map.get(key).is_some() || !self.operation.optional)
        {
            let (patch, existing) = (Node::from_iter([(key, value.clone())]), self.merge_mode().existing);
            if !strategic::drop_alternatives(self.cx, map, patch.view(), schema, existing).is_empty() {
                return Ok(());
            }
        }
        if map.get(key).is_none() {
            return self.on_missing_field(depth, map, key, schema);
        }
        if self.removes() {
            self.cx.editor.remove_field(map, key, Removal::Named, cause);
        } else if !self.task.written().is_some_and(|value| self.cx.editor.refuses_write(map, key, value.view(), cause))
        {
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
        let (at, is_lenient) = (map.at, self.syntax() == Syntax::WithSelectors);
        match &self.task {
            Task::Test(wanted) if is_lenient && wanted.view().is_null() => return Ok(()),
            Task::Test(wanted) => {
                return Err(self.failed(at.key(key), JsonFault::TestFailed { wanted: wanted.clone(), found: None }));
            }
            Task::Add(_) | Task::AddCopy(_) => {}
            Task::Merge(_) if !self.operation.optional => {}
            Task::Replace(_) if is_lenient && !self.operation.optional => {
                let nearest = similar_key(map.view(), key);
                let corrected = match &nearest {
                    Some(nearest) => self.operation.with("path", self.with_step(depth, nearest).to_string()),
                    None => self.operation.with("op", "add"),
                };
                let problem = self.problem(at.key(key), JsonFault::ReplaceAddsKey { nearest });
                self.cx.raise(problem.suggest(self.operation.node.view(), corrected));
            }
            _ => return Err(self.missing_key(depth, map, key)),
        }
        if let Some(value) = self.new_value(at.key(key), schema.field(key), None) {
            self.cx.editor.set_field(map, key, value, self.pointer.node.view());
        }
        Ok(())
    }

    fn missing_key(&self, depth: usize, map: &Editable<'_>, key: &str) -> Stop {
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
        if map.get(step).is_some_and(may_hold_more) {
            return Ok(());
        }
        let field = map.at.field_name();
        let is_labels = matches!(field, "labels" | "annotations" | "matchLabels" | "nodeSelector");
        let is_like_labels = ["Labels", "Annotations", "elector"].iter().any(|ending| field.ends_with(ending))
            || (schema.is_map_of_scalars() && !matches!(field, "data" | "stringData" | "binaryData"));
        let key = steps[..2].join("/");
        let is_one_key = map.get(&key).is_some()
            || (self.syntax() == Syntax::WithSelectors && (is_labels || (is_like_labels && step.contains('.'))));
        if !is_one_key {
            return Ok(());
        }
        let corrected = self.pointer.splice(depth..depth + 2, [key.as_str()]);
        let problem = self.problem(map.at, JsonFault::UnescapedSlash { corrected: corrected.to_string() });
        Err(Stop::Failed(Box::new(self.suggest_pointer(problem, Some(corrected)))))
    }
}

fn similar_key(map: NodeRef<'_>, key: &str) -> Option<String> {
    /// Keeps many misses in a very wide map from taking quadratic time.
    const MAX_COMPARED: usize = 200;
    near_miss(key, map.fields().map(|(key, _)| key).take(MAX_COMPARED)).filter(|&found| found != key).map(str::to_owned)
}
