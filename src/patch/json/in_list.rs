//! One step of a pointer, in a list.

use krm_fn::Host;
use krm_fn::yaml::{Node, NodeRef};

use super::pointer::ListStep;
use super::selector::Selector;
use super::walk::{Outcome, Stop, Task, Walk};
use crate::patch::finder::{Finder, Found, positions_of};
use crate::patch::item_key::ItemKey;
use crate::problem::{JsonFault, OperationFault, PatchFault, TruncatedList};
use crate::schema::{DeclaredKey, Identity, ListSchema, SchemaCursor};

impl<'a> Walk<'_, 'a> {
    pub(super) fn in_list(&mut self, index: usize, list: &mut Node, place: SchemaCursor<'a>) -> Outcome {
        let (text, is_last) = (self.pointer.steps[index].as_str(), self.is_last(index));
        let written = self.task.written().filter(|_| is_last).cloned();
        // What is merged into an item need not hold the item's key.
        let whole_item = written.as_ref().filter(|_| !matches!(self.task, Task::Merge(_))).map(Node::view);
        let schema = self.editor.list_schema(place, Some(list.view()), whole_item.as_slice());
        let length = list.view().len();
        let bad_index = || JsonFault::BadIndex { step: text.to_owned(), length };
        let inserts = is_last && matches!(self.task, Task::Add(_) | Task::Carry(_));
        let appends = inserts || (is_last && matches!(self.task, Task::Merge(_)) && !self.operation.optional);
        let makes_parent = !is_last && self.may_create_parents() && self.editor.setting.options.create_parents;

        let step = ListStep::parse(text, self.syntax()).ok_or_else(|| self.failed(bad_index()))?;
        let position = match step {
            ListStep::Every => return self.on_every_item(index, list, &schema),
            ListStep::Index(position) => position,
            ListStep::End => length,
            ListStep::Last => {
                self.warn(JsonFault::NegativeIndex);
                if inserts { length } else { length.saturating_sub(1) }
            }
            ListStep::Selector(selector) => match self.select(selector, text, list.view())? {
                Some(_)
                    if inserts
                        && self.operation.if_absent
                        && written.as_ref().is_some_and(|value| selector.fits(value.view())) =>
                {
                    return Ok(());
                }
                Some(position) => position,
                None if appends && (!inserts || (self.operation.if_absent && !self.operation.optional)) => {
                    return self.append_fitting(selector, text, list, &schema);
                }
                None => {
                    let item = selector.smallest_item().filter(|_| makes_parent);
                    // Where a missing item is fine, nobody reads the message.
                    let present = || {
                        if self.operation.optional {
                            TruncatedList::default()
                        } else {
                            selector.seen_among(list.view())
                        }
                    };
                    let item = item.ok_or_else(|| {
                        self.missing(JsonFault::SelectorFitsNothing { step: text.to_owned(), present: present() })
                    })?;
                    return self.append_parent(index, list, item, &schema);
                }
            },
        };
        if position < length && !inserts {
            return self.on_item(index, list, position, &schema);
        }
        match self.new_parent(index + usize::from(!is_last), schema.items).filter(|_| makes_parent) {
            _ if position > length => Err(self.missing(bad_index())),
            _ if appends => {
                self.insert(list, length.min(position + usize::from(self.operation.after)), &schema);
                Ok(())
            }
            Some(item) => self.append_parent(index, list, item, &schema),
            None if matches!(step, ListStep::End) => Err(self.failed(bad_index())),
            None => Err(self.missing(bad_index())),
        }
    }

    fn select(&self, selector: Selector<'_>, step: &str, list: NodeRef<'_>) -> Result<Option<usize>, Stop> {
        let mut fitting = selector.find_in(list);
        match (fitting.next(), fitting.count()) {
            (first, 0) => Ok(first),
            (_, more) => Err(self.failed(JsonFault::SelectorFitsSeveral { step: step.to_owned(), count: more + 1 })),
        }
    }

    fn key_for(&self, schema: &ListSchema<'a>, item: NodeRef<'_>) -> ItemKey<'a> {
        ItemKey::of(schema, || Identity::of(self.editor.field_name(), [item].into_iter()))
    }

    fn on_item(&mut self, index: usize, list: &mut Node, position: usize, schema: &ListSchema<'a>) -> Outcome {
        if matches!(self.task, Task::Read) {
            self.positions.push(position);
        }
        let outcome = list.edit_item(position, |item| self.enter_item(index, item, position, schema));
        if self.is_last(index) && self.removes() {
            list.remove_item(position);
            self.editor.findings.items_moved |= position < list.view().len();
        }
        outcome.unwrap_or(Ok(()))
    }

    fn enter_item(&mut self, index: usize, item: &mut Node, position: usize, schema: &ListSchema<'a>) -> Outcome {
        let label = self.key_for(schema, item.view()).label(item.view(), position);
        self.at_step(&label, |walk| {
            if walk.is_last(index) && walk.removes() {
                walk.editor.log_change(Some(item.clone()), None, walk.pointer.node.view());
                return Ok(());
            }
            walk.follow(index + 1, item, schema.items)
        })
    }

    fn on_every_item(&mut self, index: usize, list: &mut Node, schema: &ListSchema<'a>) -> Outcome {
        let is_last = self.is_last(index);
        if matches!(self.task, Task::Read) || (is_last && matches!(self.task, Task::Add(_) | Task::Carry(_))) {
            return Err(self.failed(PatchFault::BadOperation(OperationFault::WildcardNotAllowed)));
        }
        list.edit_items(|items| {
            for (position, item) in items.iter_mut().enumerate() {
                let outcome = self.enter_item(index, &mut item.value, position, schema);
                self.of_branch(outcome)?;
            }
            if is_last && self.removes() {
                items.clear();
            }
            Ok(())
        })
    }

    /// At a selector that fits nothing, adds a value that it would fit.
    fn append_fitting(
        &mut self,
        selector: Selector<'_>,
        step: &str,
        list: &mut Node,
        schema: &ListSchema<'a>,
    ) -> Outcome {
        match self.task.written() {
            _ if self.removes() => {}
            Some(value) if selector.fits(value.view()) => self.insert(list, list.view().len(), schema),
            _ => return Err(self.failed(JsonFault::ValueMissesSelector { step: step.to_owned() })),
        }
        Ok(())
    }

    fn append_parent(&mut self, index: usize, list: &mut Node, mut item: Node, schema: &ListSchema<'a>) -> Outcome {
        self.enter_item(index, &mut item, list.view().len(), schema)?;
        list.push(item);
        Ok(())
    }

    fn warn_of_duplicate(&mut self, item: &str) {
        let mut problem = self.problem(JsonFault::AddMakesDuplicate { item: item.to_owned() });
        if matches!(self.task, Task::Add(_)) {
            let mut merge = self.operation.with("op", "merge");
            merge.set("path", self.pointer.ending_in(self.pointer.steps.len().saturating_sub(1), [item]));
            merge.remove("after");
            problem = problem.suggest(self.operation.node.view(), merge);
        }
        self.editor.raise(problem);
    }

    /// Warns of a key that stands twice in a whole list that `add` writes.
    pub(super) fn check_for_duplicates(&mut self, list: NodeRef<'_>, place: SchemaCursor<'a>) {
        let values: Vec<_> = list.items().collect();
        let schema = self.editor.list_schema(place, None, &values);
        let Some((key @ DeclaredKey::Fields(_), _)) = schema.key else { return };
        let key = ItemKey::Declared(key);
        for (position, value) in values.into_iter().enumerate() {
            if !key.is_missing_in(value) && Finder::new(key, position).holds_key_of(list, value) {
                return self.warn(JsonFault::AddMakesDuplicate { item: key.label(value, position) });
            }
        }
    }

    fn insert(&mut self, list: &mut Node, position: usize, schema: &ListSchema<'a>) {
        let Some(written) = self.task.written() else { return };
        let key = self.key_for(schema, written.view());
        let (label, finder) = (key.label(written.view(), position), Finder::new(key, list.view().len()));
        if matches!(self.task, Task::Merge(_))
            && self.editor.refuses_container(written.view(), schema.items, list.view(), &finder)
        {
            return;
        }
        let neighbour = list.view().item(position.saturating_sub(1)).filter(|item| item.kind().is_scalar());
        let Some(value) = self.at_step(&label, |walk| walk.new_value(schema.items, neighbour)) else { return };
        // kpt renders in place, so the list may hold the map from the last render.
        let is_rendered_again = self.editor.setting.host == Host::KptRender && value.view().is_map();
        let adds_once = self.operation.if_absent || is_rendered_again || matches!(self.task, Task::Merge(_));
        if adds_once && positions_of(list.view(), value.view()).next().is_some() {
            return;
        }
        let is_there = match key {
            ItemKey::Declared(DeclaredKey::Fields(_)) => {
                !key.is_missing_in(value.view()) && finder.holds_key_of(list.view(), value.view())
            }
            ItemKey::Identity(_) => {
                self.operation.if_absent && !matches!(finder.find(list.view(), value.view()), Found::Nothing)
            }
            _ => false,
        };
        if is_there {
            if self.operation.if_absent {
                return;
            }
            self.warn_of_duplicate(&label);
        }
        if self.at_step(&label, |walk| walk.editor.admit(None, &value, walk.pointer.node.view())) {
            self.editor.findings.items_moved |= position < finder.base_length;
            list.insert_item(position, value);
        }
    }
}
