//! The one way in which patches write. It knows where it is, and logs each change and each problem there.

use std::cell::Cell;

use krm_fn::Host;
use krm_fn::yaml::{Node, NodeRef};

use super::budget::Budget;
use super::event::{Event, EventKind};
use super::merge_key::MergeKey;
use super::options::Options;
use super::pairing;
use super::protected::Removal;
use crate::field_path::FieldPath;
use crate::problem::{Fault, Problem};
use crate::schema::{DeclaredKey, KeySource, ListSchema, SchemaCursor};

/// Whether a patch's numbers are still spelt as their author wrote them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbers {
    AsWritten,
    /// kustomize sends inline YAML through JSON, where `0027` becomes `23`.
    Normalized,
}

/// What holds while one patch is applied to one resource.
pub(crate) struct Setting<'a> {
    pub options: Options,
    pub host: Host,
    /// Each with a flag that is set when it is used.
    pub merge_keys: Vec<(&'a MergeKey, &'a Cell<bool>)>,
    /// The keys that lead to where the patch starts.
    pub start: &'a [&'a str],
    pub root_place: SchemaCursor<'a>,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub events: Vec<Event>,
    pub problems: Vec<Problem>,
    /// Whether some position in a list now holds another item than before.
    pub items_moved: bool,
}

pub(crate) struct Editor<'a> {
    pub(super) setting: Setting<'a>,
    pub numbers: Numbers,
    pub(super) path: FieldPath,
    pub findings: Findings,
    pub(super) budget: &'a mut Budget,
    /// Whether the patch's `apiVersion`, `kind`, name and namespace select, and are not written.
    pub(super) protects_header: bool,
    /// The JSON patch operation that is being applied, which is the cause of all changes meanwhile.
    pub(super) operation: Option<Node>,
    /// How many scalars have been given another spelling than the patch's.
    pub(super) respelt_scalars: usize,
    /// While a new value is put together, the steps of that are no changes to the resource.
    is_drafting: bool,
}

impl<'a> Editor<'a> {
    pub fn new(setting: Setting<'a>, budget: &'a mut Budget) -> Self {
        let mut path = FieldPath::default();
        setting.start.iter().for_each(|key| _ = path.push(key));
        Self {
            setting,
            numbers: Numbers::AsWritten,
            path,
            findings: Findings::default(),
            budget,
            protects_header: true,
            operation: None,
            respelt_scalars: 0,
            is_drafting: false,
        }
    }

    /// Runs `work` one step further along the path.
    pub(super) fn at_step<R>(&mut self, step: &str, work: impl FnOnce(&mut Self) -> R) -> R {
        let mark = self.path.push(step);
        let result = work(self);
        self.path.back_to(mark);
        result
    }

    /// Runs `work` on the value under `key`, if there is one.
    pub(super) fn in_field<R>(
        &mut self,
        map: &mut Node,
        key: &str,
        work: impl FnOnce(&mut Self, &mut Node) -> R,
    ) -> Option<R> {
        self.at_step(key, |editor| map.edit(key, |value| work(editor, value)))
    }

    pub(super) fn drafting<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (was_drafting, items_moved) = (std::mem::replace(&mut self.is_drafting, true), self.findings.items_moved);
        let result = work(self);
        (self.is_drafting, self.findings.items_moved) = (was_drafting, items_moved);
        result
    }

    /// The key that the current value is under.
    pub(super) fn field_name(&self) -> &str {
        self.path.steps().next_back().unwrap_or_default()
    }

    /// A problem at the current place of the resource, caused by `cause` in the patch.
    pub(super) fn problem(&self, fault: impl Into<Fault>, cause: NodeRef<'_>) -> Problem {
        let problem = Problem { path: self.path.clone(), ..Problem::new(fault) };
        // A `value` that is text has lines of its own, which are not the patch's.
        let is_other_text = |value: &NodeRef<'_>| {
            value.span().zip(cause.span()).is_some_and(|(value, cause)| !std::ptr::eq(value.source(), cause.source()))
        };
        let cause =
            self.operation.as_ref().and_then(|operation| operation.get("value")).filter(is_other_text).unwrap_or(cause);
        if cause.is_map() || cause.is_list() || cause.is_null() { problem.at_key_of(cause) } else { problem.at(cause) }
    }

    pub(super) fn report(&mut self, fault: impl Into<Fault>, cause: NodeRef<'_>) {
        self.raise(self.problem(fault, cause));
    }

    pub(super) fn raise(&mut self, problem: Problem) {
        self.findings.problems.push(problem);
    }

    pub(super) fn log(&mut self, kind: EventKind, cause: NodeRef<'_>) {
        if !self.is_drafting {
            let cause = self.operation.clone().unwrap_or_else(|| cause.to_node());
            self.findings.events.push(Event { path: self.path.clone(), kind, cause });
        }
    }

    pub(super) fn log_change(&mut self, old: Option<Node>, new: Option<Node>, cause: NodeRef<'_>) {
        self.log(EventKind::Changed { old, new }, cause);
    }

    /// Logs that `new` takes the current place, and returns whether the limits on output allow that.
    pub(super) fn admit(&mut self, old: Option<&Node>, new: &Node, cause: NodeRef<'_>) -> bool {
        if self.is_drafting {
            return true;
        }
        if self.budget.is_spent() {
            return false;
        }
        match self.budget.spend(new.view(), self.path.steps().count()) {
            Ok(()) => self.log_change(old.cloned(), Some(new.clone()), cause),
            Err(fault) => self.report(fault, cause),
        }
        !self.budget.is_spent()
    }

    /// Makes the value at the current place equal to `value`.
    pub(super) fn put(&mut self, node: &mut Node, value: Node, cause: NodeRef<'_>) {
        if self.holds_protected_fields(node.view()) {
            self.remove_fields_but(node, |key| value.get(key).is_some(), cause);
            value.view().fields().for_each(|(key, child)| self.set_field(node, key, child.to_node(), cause));
            if value.view().is_map() || !node.view().is_empty() {
                return;
            }
        }
        if *node != value && self.admit(Some(node), &value, cause) {
            self.findings.items_moved |= self.setting.host.is_kpt() && moves_items(node.view(), value.view());
            pairing::assign(node, value.view(), self.field_name());
        }
    }

    pub(super) fn set_field(&mut self, map: &mut Node, key: &str, value: Node, cause: NodeRef<'_>) {
        if self.refuses_write(map.view(), key, value.view(), cause) {
            return;
        }
        if map.get(key).is_some() {
            self.in_field(map, key, |editor, old| editor.put(old, value, cause));
        } else if self.at_step(key, |editor| editor.admit(None, &value, cause)) {
            map.set(key, value);
        }
    }

    pub(super) fn remove_field(&mut self, map: &mut Node, key: &str, removal: Removal, cause: NodeRef<'_>) {
        if map.get(key).is_none() || self.refuses_removal(key, removal, cause) {
            return;
        }
        let keeps_some = self.in_field(map, key, |editor, value| {
            editor.holds_protected_fields(value.view()) && {
                editor.remove_fields_but(value, |_| false, cause);
                !value.view().is_empty()
            }
        });
        if keeps_some == Some(false) {
            let old = map.remove(key);
            self.at_step(key, |editor| editor.log_change(old, None, cause));
        }
    }

    pub(super) fn remove_fields_but(&mut self, map: &mut Node, keep: impl Fn(&str) -> bool, cause: NodeRef<'_>) {
        let gone: Vec<_> = map.view().fields().filter(|(key, _)| !keep(key)).map(|(key, _)| key.to_owned()).collect();
        gone.iter().for_each(|key| self.remove_field(map, key, Removal::Wholesale, cause));
    }

    /// How the list at the current place merges: by the user's word, else by the schemas'.
    pub(super) fn list_schema<'n>(
        &self,
        place: SchemaCursor<'a>,
        base: Option<NodeRef<'n>>,
        patch: &[NodeRef<'n>],
    ) -> ListSchema<'a> {
        let mut schema = place.list(self.field_name(), base, patch.iter().copied());
        // A pod template is read as the built-in type, but Knative's may still have one container with no name.
        let is_lone_and_nameless = |items: &mut dyn Iterator<Item = NodeRef<'n>>| {
            items.map(|item| item.is_map() && item.get("name").is_none()).eq([true])
        };
        if !self.setting.start.is_empty()
            && schema.items.is_container()
            && is_lone_and_nameless(&mut base.into_iter().flat_map(NodeRef::items))
            && is_lone_and_nameless(&mut patch.iter().copied())
        {
            schema.key = Some((DeclaredKey::LoneContainer, KeySource::Shape));
        }
        let is_for_this_list =
            |key: &MergeKey| key.is_for(&self.path, self.setting.start.len()) || key.is_for(&self.path, 0);
        match self.setting.merge_keys.iter().find(|(key, _)| is_for_this_list(key)) {
            Some((key, is_used)) => {
                is_used.set(true);
                ListSchema { key: Some((DeclaredKey::Fields(&key.keys), KeySource::User)), ..schema }
            }
            None => schema,
        }
    }
}

/// Whether replacing `old` leaves another item at some position of a list.
fn moves_items(old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    old.items().zip(new.items()).any(|(old, new)| old != new)
        || old.fields().any(|(key, old)| new.get(key).is_some_and(|new| moves_items(old, new)))
}
