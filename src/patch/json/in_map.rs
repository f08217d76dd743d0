//! One step of a pointer, in a map.

use krm_fn::yaml::{Node, NodeRef, NotADocument};

use super::pointer::{ListStep, Syntax};
use super::walk::{Outcome, Stop, Task, Walk};
use crate::nearest::near_miss;
use crate::patch::protected::Removal;
use crate::problem::{Fault, JsonFault, Misspelling, OperationFault, PatchFault, ValueFault};
use crate::schema::{Expected, SchemaCursor};

impl<'a> Walk<'_, 'a> {
    pub(super) fn in_map(&mut self, index: usize, map: &mut Node, place: SchemaCursor<'a>) -> Outcome {
        let key = self.pointer.steps[index].as_str();
        if self.is_last(index) {
            return self.on_field(index, map, key, place);
        }
        if key == "*" && self.syntax() == Syntax::WithSelectors && map.get(key).is_none() {
            if matches!(self.task, Task::Read) {
                return Err(self.failed(PatchFault::BadOperation(OperationFault::WildcardNotAllowed)));
            }
            let keys: Vec<_> = map.view().fields().map(|(key, _)| key.to_owned()).collect();
            return keys.iter().try_for_each(|key| {
                // Beside maps, one line such as `TODO: later` is no document.
                let is_word = map.get(key).is_some_and(|value| {
                    value.as_str().is_some_and(|text| !text.contains('\n') && !text.starts_with(['{', '[']))
                });
                let outcome = match is_word {
                    true => self.at_step(key, |walk| Err(walk.missing(JsonFault::NotADocument(NotADocument::Scalar)))),
                    false => self.through_field(index, map, key, place),
                };
                self.of_branch(outcome)
            });
        }
        self.check_for_slash(index, map.view(), place)?;
        self.through_field(index, map, key, place)
    }

    fn through_field(&mut self, index: usize, map: &mut Node, key: &str, place: SchemaCursor<'a>) -> Outcome {
        let inner = place.field(key);
        if map.get(key).is_some_and(|value| !value.is_null()) {
            return self
                .at_step(key, |walk| map.edit(key, |value| walk.follow(index + 1, value, inner)))
                .unwrap_or(Ok(()));
        }
        let Some(mut parent) = self.new_parent(index + 1, inner) else {
            return Err(self.missing_key(index, map.view(), key));
        };
        self.check_new_key(index, map.view(), key, place);
        self.at_step(key, |walk| walk.follow(index + 1, &mut parent, inner))?;
        // What went into the parent is logged, and paid for.
        if !parent.view().is_empty() || !parent.view().text().is_empty() {
            map.set(key, parent);
        }
        Ok(())
    }

    /// An empty value for the step at `next` to go into, if one may be made at `place`.
    pub(super) fn new_parent(&self, next: usize, place: SchemaCursor<'a>) -> Option<Node> {
        let is_asked = self.editor.setting.options.create_parents;
        let step = ListStep::parse(&self.pointer.steps[next], self.syntax());
        let starts_list = match step {
            Some(ListStep::Index(0) | ListStep::End | ListStep::Last) => true,
            Some(ListStep::Selector(_)) => is_asked || self.operation.if_absent || matches!(self.task, Task::Merge(_)),
            _ => false,
        };
        match place.expected() {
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

    fn on_field(&mut self, index: usize, map: &mut Node, key: &str, place: SchemaCursor<'a>) -> Outcome {
        let cause = self.pointer.node.view();
        let inner = place.field(key);
        if let Task::Merge(value) = &self.task
            && (map.get(key).is_some() || !self.operation.optional)
        {
            let (patch, existing) = (Node::from_iter([(key, value.clone())]), self.merge_mode().existing);
            if !self.editor.settle_alternatives(map, patch.view(), place, existing).is_empty() {
                return Ok(());
            }
        }
        if map.get(key).is_some() {
            if self.removes() {
                self.editor.remove_field(map, key, Removal::Named, cause);
                return Ok(());
            }
            if self.task.written().is_some_and(|value| self.editor.refuses_write(map.view(), key, value.view(), cause))
            {
                return Ok(());
            }
            return self.at_step(key, |walk| map.edit(key, |value| walk.on_value(value, inner))).unwrap_or(Ok(()));
        }
        let is_lenient = self.syntax() == Syntax::WithSelectors;
        match &self.task {
            Task::Test(wanted) if is_lenient && wanted.view().is_null() => return Ok(()),
            Task::Test(wanted) => {
                let fault = JsonFault::TestFailed { wanted: wanted.clone(), found: None };
                return Err(self.at_step(key, |walk| walk.failed(fault)));
            }
            Task::Add(_) | Task::Carry(_) => {}
            Task::Merge(_) if !self.operation.optional => {}
            Task::Replace(_) if is_lenient && !self.operation.optional => {
                let nearest = similar_key(map.view(), key);
                let corrected = match &nearest {
                    Some(nearest) => self.operation.with("path", self.with_step(index, nearest)),
                    None => self.operation.with("op", "add"),
                };
                let problem = self.at_step(key, |walk| walk.problem(JsonFault::ReplaceAddsKey { nearest }));
                self.editor.raise(problem.suggest(self.operation.node.view(), corrected));
            }
            _ => return Err(self.missing_key(index, map.view(), key)),
        }
        if let Some(value) = self.at_step(key, |walk| walk.new_value(inner, None)) {
            self.check_new_key(index, map.view(), key, place);
            self.editor.set_field(map, key, value, cause);
        }
        Ok(())
    }

    fn check_new_key(&mut self, index: usize, map: NodeRef<'_>, key: &str, place: SchemaCursor<'a>) {
        let Some(problem) = self.editor.unknown_field(key, place, Some(map)) else { return };
        let problem = problem.at(self.pointer.node.view());
        self.editor.raise(match &problem.fault {
            Fault::Value(ValueFault::MisspeltField { meant: Misspelling::Of(meant), .. }) => {
                let corrected = self.with_step(index, meant);
                self.with_pointer(problem, corrected)
            }
            _ => problem,
        });
    }

    fn missing_key(&self, index: usize, map: NodeRef<'_>, key: &str) -> Stop {
        // Where a missing path is fine, nobody reads the message.
        let nearest = if self.operation.optional { None } else { similar_key(map, key) };
        let corrected = nearest.as_ref().map(|nearest| self.with_step(index, nearest));
        let step = key.to_owned();
        let fault = if self.may_create_parents() && self.pointer.steps.get(index + 1).is_none_or(|next| next != "*") {
            JsonFault::MissingParent { step, nearest }
        } else {
            JsonFault::MissingPath { step, nearest }
        };
        Stop::Missing(Box::new(self.problem(fault).maybe_suggest(self.pointer.node.view(), corrected)))
    }

    fn with_step(&self, index: usize, step: &str) -> String {
        let rest = self.pointer.steps[index + 1..].iter().map(String::as_str);
        self.pointer.ending_in(index, [step].into_iter().chain(rest))
    }

    /// Stops if this step and the next are one key, such as `example.com/owner`, whose `/` was not escaped.
    fn check_for_slash(&self, index: usize, map: NodeRef<'_>, place: SchemaCursor<'a>) -> Outcome {
        let steps = &self.pointer.steps[index..];
        let step = steps[0].as_str();
        let may_hold_more =
            |value: NodeRef<'_>| !value.kind().is_scalar() || value.text().contains(['\n', ':', '{', '[']);
        let field = self.editor.field_name();
        let is_labels = matches!(field, "labels" | "annotations" | "matchLabels" | "nodeSelector");
        let is_like_labels = ["Labels", "Annotations", "elector"].iter().any(|ending| field.ends_with(ending))
            || (place.is_map_of_scalars() && !matches!(field, "data" | "stringData" | "binaryData"));
        let key = steps[..2].join("/");
        let is_one_key = map.get(&key).is_some()
            || (self.syntax() == Syntax::WithSelectors && (is_labels || (is_like_labels && step.contains('.'))));
        if !is_one_key || map.get(step).is_some_and(may_hold_more) {
            return Ok(());
        }
        let corrected =
            self.pointer.ending_in(index, [key.as_str()].into_iter().chain(steps[2..].iter().map(String::as_str)));
        Err(Stop::Failed(Box::new(
            self.with_pointer(self.problem(JsonFault::UnescapedSlash { corrected: corrected.clone() }), corrected),
        )))
    }
}

fn similar_key(map: NodeRef<'_>, key: &str) -> Option<String> {
    /// Keeps many misses in a very wide map from taking quadratic time.
    const MOST_COMPARED: usize = 200;
    near_miss(key, map.fields().map(|(key, _)| key).take(MOST_COMPARED))
        .filter(|&found| found != key)
        .map(str::to_owned)
}
