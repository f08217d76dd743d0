//! The only code that changes a resource. It logs each change, enforces the limits on output, and guards the fields that
//! patches may not touch.

mod assign;
mod budget;
mod change;
mod editable;
mod list;
mod protected;
mod read;
mod undo;

use krm_fn::yaml::{Node, NodeRef};

pub(crate) use self::budget::Budget;
pub use self::change::{Change, ChangeKind};
pub(crate) use self::editable::Editable;
pub(crate) use self::list::{ListEdit, Outline, moves_between_slots};
pub(crate) use self::protected::{HeaderAccess, Removal, own_data, without_bookkeeping};
pub(crate) use self::read::{Purpose, Read};
pub(crate) use self::undo::Checkpoint;
use crate::document;
use crate::path::Location;
use crate::problem::{Fault, JsonFault, MergeFault, Problem};

/// Edits one resource on behalf of one patch.
pub(crate) struct Editor<'b> {
    pub header: HeaderAccess,
    /// The JSON patch operation that is being applied. It is logged as the cause of every change that it makes.
    pub operation: Option<Node>,
    /// The resource that is being read in place of the edited one.
    pub source: Option<usize>,
    pub problems: Vec<Problem>,
    pub reads: Vec<Read>,
    changes: Vec<Change>,
    budget: &'b mut Budget,
}

impl<'b> Editor<'b> {
    pub fn new(budget: &'b mut Budget) -> Self {
        Self {
            header: HeaderAccess::Data,
            operation: None,
            source: None,
            problems: Vec::new(),
            reads: Vec::new(),
            changes: Vec::new(),
            budget,
        }
    }

    pub fn finish(self) -> (Vec<Change>, Vec<Problem>) {
        (self.changes, self.problems)
    }

    /// The part of the patch that made the latest change.
    pub fn last_cause(&self) -> Option<Node> {
        Some(self.changes.last()?.cause.clone())
    }

    /// Whether a limit on output has been exceeded, after which nothing more is written.
    pub fn is_over_limit(&self) -> bool {
        self.budget.is_spent()
    }

    /// Ends the run, since it has exceeded a limit that the editor does not count.
    pub fn stop(&mut self) {
        self.budget.exhaust();
    }

    /// A problem at a location in the resource, caused by `cause` in the patch.
    pub fn problem(&self, at: Location<'_>, fault: impl Into<Fault>, cause: NodeRef<'_>) -> Problem {
        // A `value` that is text has lines of its own, which are not the patch's.
        let is_other_text = |value: &NodeRef<'_>| {
            value.span().zip(cause.span()).is_some_and(|(value, cause)| !std::ptr::eq(value.source(), cause.source()))
        };
        let cause =
            self.operation.as_ref().and_then(|operation| operation.get("value")).filter(is_other_text).unwrap_or(cause);
        let problem = Problem::new(fault).in_field(at.to_path());
        if cause.is_map() || cause.is_list() || cause.is_null() { problem.at_key_of(cause) } else { problem.at(cause) }
    }

    pub fn report(&mut self, at: Location<'_>, fault: impl Into<Fault>, cause: NodeRef<'_>) {
        self.problems.push(self.problem(at, fault, cause));
    }

    /// Makes `target` equal to `new`. What is equal in both keeps its text.
    pub fn replace(&mut self, target: &mut Editable<'_>, new: Node, cause: NodeRef<'_>) {
        if self.header.protects_fields_of(target.at, target.view()) {
            self.retain_fields(target, |key| new.get(key).is_some(), cause);
            new.view().fields().for_each(|(key, value)| self.set_field(target, key, value.to_node(), cause));
            if new.view().is_map() || !target.view().is_empty() {
                return;
            }
        }
        let Some(new) = self.fit_over(target, new, cause) else { return };
        let only_meaning_differs = document::differ_in_meaning(target.view(), new.view());
        if only_meaning_differs || *target.node != new {
            let kind = ChangeKind::Replace { old: target.node.clone(), new: new.clone() };
            match self.record(target, target.at, kind, cause) {
                true if only_meaning_differs => *target.node = new,
                true => assign::assign(target.node, new.view(), target.at.field_name()),
                false => {}
            }
        }
    }

    pub fn set_field(&mut self, map: &mut Editable<'_>, key: &str, new: Node, cause: NodeRef<'_>) {
        if self.refuses_write(map, key, new.view(), cause) {
            return;
        }
        if map.get(key).is_some() {
            map.field(key, |old| self.replace(old, new, cause));
        } else if let Some(new) = self.fit(map, map.at.key(key), new, cause)
            && self.record(map, map.at.key(key), ChangeKind::Insert { new: new.clone() }, cause)
        {
            map.node.set(key, new);
        }
    }

    /// Whether `new` may not be written under `key`. If the user should know, this reports why.
    pub fn refuses_write(&mut self, map: &Editable<'_>, key: &str, new: NodeRef<'_>, cause: NodeRef<'_>) -> bool {
        let changes_bookkeeping = protected::is_bookkeeping(map.at, key) && map.get(key).is_some_and(|old| old != new);
        if changes_bookkeeping {
            self.report(map.at.key(key), MergeFault::BookkeepingKept, cause);
        }
        changes_bookkeeping || self.header.is_fixed(map.at, key)
    }

    pub fn remove_field(&mut self, map: &mut Editable<'_>, key: &str, removal: Removal, cause: NodeRef<'_>) {
        if map.get(key).is_none() {
            return;
        }
        if removal == Removal::Named && protected::is_bookkeeping(map.at, key) {
            self.report(map.at.key(key), MergeFault::BookkeepingKept, cause);
        }
        if self.header.survives(removal, map.at, key) {
            return;
        }
        let keeps_fields = map.field(key, |value| {
            let is_protected = self.header.protects_fields_of(value.at, value.view());
            if is_protected {
                self.retain_fields(value, |_| false, cause);
            }
            is_protected && !value.view().is_empty()
        });
        if keeps_fields == Some(false)
            && let Some(old) = map.node.remove(key)
        {
            self.record(map, map.at.key(key), ChangeKind::Remove { old }, cause);
        }
    }

    pub fn retain_fields(&mut self, map: &mut Editable<'_>, keep: impl Fn(&str) -> bool, cause: NodeRef<'_>) {
        let gone: Vec<_> = map.view().fields().filter(|(key, _)| !keep(key)).map(|(key, _)| key.to_owned()).collect();
        gone.iter().for_each(|key| self.remove_field(map, key, Removal::Wholesale, cause));
    }

    pub fn insert_item(
        &mut self,
        list: &mut Editable<'_>,
        index: usize,
        label: Option<&str>,
        new: Node,
        cause: NodeRef<'_>,
    ) {
        if let Some(new) = self.fit(list, list.at.item(index, label), new, cause)
            && self.record(list, list.at.item(index, label), ChangeKind::Insert { new: new.clone() }, cause)
        {
            list.node.insert_item(index, new);
        }
    }

    pub fn remove_item(&mut self, list: &mut Editable<'_>, index: usize, label: Option<&str>, cause: NodeRef<'_>) {
        if let Some(item) = list.node.remove_item(index) {
            self.record(list, list.at.item(index, label), ChangeKind::Remove { old: item.value }, cause);
        }
    }

    fn move_item(&mut self, list: &mut Editable<'_>, from: usize, to: usize, label: Option<&str>, cause: NodeRef<'_>) {
        if let Some(item) = list.node.remove_item(from) {
            list.node.insert_item(to, item);
            self.record(list, list.at.item(to, label), ChangeKind::Move { from }, cause);
        }
    }

    /// Logs that the resource is deleted. The engine leaves it out of the output.
    pub fn delete_resource(&mut self, root: &Editable<'_>, cause: NodeRef<'_>) {
        self.record(root, root.at, ChangeKind::Remove { old: root.node.clone() }, cause);
    }

    /// `new` as the document around `at`, if there is one, holds it. `None`, with a problem, if it cannot.
    fn fit(&mut self, target: &Editable<'_>, at: Location<'_>, new: Node, cause: NodeRef<'_>) -> Option<Node> {
        let Some(format) = document::format_around(at).filter(|_| !target.is_draft) else { return Some(new) };
        let fitted = document::fit(format, &document::steps_within(at), new.view());
        fitted.map_err(|why| self.report(at, JsonFault::Unwritable { format, cause: why }, cause)).ok()
    }

    /// The same for a value that replaces `target`.
    fn fit_over(&mut self, target: &Editable<'_>, new: Node, cause: NodeRef<'_>) -> Option<Node> {
        let new = self.fit(target, target.at, new, cause)?;
        let Some(format) = document::format_around(target.at).filter(|_| !target.is_draft) else { return Some(new) };
        let fitted = document::in_place_of(format, target.view(), new);
        fitted.map_err(|why| self.report(target.at, JsonFault::Unwritable { format, cause: why }, cause)).ok()
    }

    /// Logs a change in or of `target`, and returns whether the limits on output allow it.
    fn record(&mut self, target: &Editable<'_>, at: Location<'_>, kind: ChangeKind, cause: NodeRef<'_>) -> bool {
        if target.is_draft {
            return true;
        }
        if let Some(new) = kind.new_value() {
            if self.budget.is_spent() {
                return false;
            }
            if let Err(fault) = self.budget.spend(new.view(), at.depth()) {
                self.report(at, fault, cause);
                return false;
            }
        }
        let cause = self.operation.clone().unwrap_or_else(|| cause.to_node());
        self.changes.push(Change { path: at.to_path(), kind, cause });
        true
    }
}
