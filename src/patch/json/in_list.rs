//! One step of a pointer, in a list.

use krm_fn::Host;
use krm_fn::yaml::{Node, NodeRef};

use super::walk::{Outcome, Stop, Task, Walk};
use crate::align::{Finder, Found, ItemKey, indexes_of};
use crate::edit::Editable;
use crate::patch::containers;
use crate::path::{ListStep, Location, Selector};
use crate::problem::{JsonFault, OperationFault, PatchFault, TruncatedList};
use crate::schema::{DeclaredKey, Identity, ListSchema, SchemaCursor};

/// What the operation needs of the item that a step names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    /// It must be there.
    Item,
    /// The operation puts a new item before it.
    InsertionPoint,
    /// It is merged into, or else added.
    ItemOrEnd,
    /// The pointer goes on inside it, and `createParents` may add it.
    Parent,
}

/// What a step comes to.
enum Resolved {
    Existing(usize),
    InsertAt(usize),
    /// An item to append, for the rest of the pointer to go into.
    NewParent(Node),
    EveryItem,
    NothingToDo,
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn in_list(&mut self, depth: usize, list: &mut Editable<'_>, cursor: SchemaCursor<'a>) -> Outcome {
        // What is merged into an item need not hold the item's key.
        let whole_item = self.task.written().filter(|_| self.is_last(depth) && !matches!(self.task, Task::Merge(_)));
        let schema = self.cx.list_schema(list.at, cursor, Some(list.view()), whole_item.map(Node::view).as_slice());
        match self.resolve(depth, list, schema.items)? {
            Resolved::Existing(index) => self.on_item(depth, list, index, &schema)?,
            Resolved::InsertAt(index) => self.insert(list, index, &schema),
            Resolved::NewParent(item) => self.append_parent(depth, list, item, &schema)?,
            Resolved::EveryItem => {
                let removes = self.is_last(depth) && self.removes();
                for index in 0..list.view().len() {
                    let outcome = self.on_item(depth, list, if removes { 0 } else { index }, &schema);
                    self.of_branch(outcome)?;
                }
            }
            Resolved::NothingToDo => {}
        }
        Ok(())
    }

    fn need(&self, depth: usize) -> Need {
        match (self.is_last(depth), &self.task) {
            (true, Task::Add(_) | Task::AddCopy(_)) => Need::InsertionPoint,
            (true, Task::Merge(_)) if !self.operation.optional => Need::ItemOrEnd,
            (false, _) if self.may_create_parents() && self.cx.settings.options.create_parents => Need::Parent,
            _ => Need::Item,
        }
    }

    fn resolve(&mut self, depth: usize, list: &Editable<'_>, items: SchemaCursor<'a>) -> Result<Resolved, Stop> {
        let (text, at, length, need) =
            (self.pointer.steps[depth].as_str(), list.at, list.view().len(), self.need(depth));
        let bad_index = || JsonFault::BadIndex { step: text.to_owned(), length };
        let step = ListStep::parse(text, self.syntax()).ok_or_else(|| self.failed(at, bad_index()))?;
        let index = match step {
            ListStep::Every if need == Need::InsertionPoint || matches!(self.task, Task::Read) => {
                return Err(self.failed(at, PatchFault::BadOperation(OperationFault::WildcardNotAllowed)));
            }
            ListStep::Every => return Ok(Resolved::EveryItem),
            ListStep::Index(index) => index,
            ListStep::End => length,
            ListStep::FromEnd(count) => {
                self.report(at, JsonFault::NegativeIndex);
                let end = length + usize::from(need == Need::InsertionPoint);
                end.checked_sub(count).ok_or_else(|| self.missing(at, bad_index()))?
            }
            ListStep::Selector(selector) => match self.select(selector, text, list)? {
                None => return self.resolve_unmatched(selector, text, list, need),
                Some(_) if need == Need::InsertionPoint && self.operation.if_absent && self.value_fits(selector) => {
                    return Ok(Resolved::NothingToDo);
                }
                Some(index) => index,
            },
        };
        match need {
            _ if index > length => Err(self.missing(at, bad_index())),
            Need::InsertionPoint => Ok(Resolved::InsertAt(length.min(index + usize::from(self.operation.after)))),
            _ if index < length => Ok(Resolved::Existing(index)),
            Need::ItemOrEnd => Ok(Resolved::InsertAt(length)),
            Need::Parent if let Some(item) = self.new_parent(depth + 1, items) => Ok(Resolved::NewParent(item)),
            _ if matches!(step, ListStep::End) => Err(self.failed(at, bad_index())),
            _ => Err(self.missing(at, bad_index())),
        }
    }

    fn select(&self, selector: Selector<'_>, step: &str, list: &Editable<'_>) -> Result<Option<usize>, Stop> {
        let mut fitting = selector.find_in(list.view());
        match (fitting.next(), fitting.count()) {
            (first, 0) => Ok(first),
            (_, more) => {
                Err(self.failed(list.at, JsonFault::SelectorFitsSeveral { step: step.to_owned(), count: more + 1 }))
            }
        }
    }

    /// For a selector that fits no item.
    fn resolve_unmatched(
        &self,
        selector: Selector<'_>,
        step: &str,
        list: &Editable<'_>,
        need: Need,
    ) -> Result<Resolved, Stop> {
        let (step, items) = (step.to_owned(), list.view());
        let adds_if_absent = need == Need::InsertionPoint && self.operation.if_absent && !self.operation.optional;
        match need {
            Need::ItemOrEnd if self.removes() => Ok(Resolved::NothingToDo),
            _ if need == Need::ItemOrEnd || adds_if_absent => match self.value_fits(selector) {
                true => Ok(Resolved::InsertAt(items.len())),
                false => Err(self.failed(list.at, JsonFault::ValueMissesSelector { step })),
            },
            Need::Parent if let Some(item) = selector.smallest_item() => Ok(Resolved::NewParent(item)),
            _ => {
                // Where a missing item is fine, nobody reads the message.
                let present =
                    if self.operation.optional { TruncatedList::default() } else { values_seen(selector, items) };
                Err(self.missing(list.at, JsonFault::SelectorFitsNothing { step, present }))
            }
        }
    }

    fn value_fits(&self, selector: Selector<'_>) -> bool {
        self.task.written().is_some_and(|value| selector.fits(value.view()))
    }

    fn on_item(&mut self, depth: usize, list: &mut Editable<'_>, index: usize, schema: &ListSchema<'a>) -> Outcome {
        let key = list.view().item(index).map_or(ItemKey::None, |item| key_for(list.at, schema, item));
        let label = match &self.task {
            Task::Merge(patch) if self.is_last(depth) && !self.removes() => {
                key.lasting_label(list.view(), index, patch.view())
            }
            _ => key.label(list.view(), index),
        };
        if self.is_last(depth) && self.removes() {
            self.cx.editor.remove_item(list, index, label.as_deref(), self.pointer.node.view());
            return Ok(());
        }
        list.item(index, label.as_deref(), |item| self.follow(depth + 1, item, schema.items)).unwrap_or(Ok(()))
    }

    fn append_parent(
        &mut self,
        depth: usize,
        list: &mut Editable<'_>,
        mut item: Node,
        schema: &ListSchema<'a>,
    ) -> Outcome {
        let (at, index) = (list.at, list.view().len());
        let label_of = |item: &Node| key_for(at, schema, item.view()).new_label(list.view(), item.view());
        let label = label_of(&item);
        self.follow(depth + 1, &mut Editable::draft(&mut item, at.item(index, label.as_deref())), schema.items)?;
        let label = label_of(&item);
        self.cx.editor.insert_item(list, index, label.as_deref(), item, self.pointer.node.view());
        Ok(())
    }

    fn insert(&mut self, list: &mut Editable<'_>, index: usize, schema: &ListSchema<'a>) {
        let Some(written) = self.task.written().cloned() else { return };
        let (at, items, is_merge) = (list.at, list.view(), matches!(self.task, Task::Merge(_)));
        let key = key_for(at, schema, written.view());
        let finder = Finder::new(key, items.len());
        if is_merge && containers::refuse_without_image(self.cx, (items, at), &finder, written.view(), schema.items) {
            return;
        }
        let label = key.new_label(items, written.view());
        let neighbour = items.item(index.saturating_sub(1)).filter(|item| item.kind().is_scalar());
        let Some(value) = self.new_value(at.item(index, label.as_deref()), schema.items, neighbour) else { return };
        // kpt renders in place, so the list may hold the map from the last render.
        let is_rendered_again = self.cx.settings.host == Host::KptRender && value.view().is_map();
        if (self.operation.if_absent || is_rendered_again || is_merge)
            && indexes_of(items, value.view()).next().is_some()
        {
            return;
        }
        let has_key = match key {
            ItemKey::Declared(DeclaredKey::Fields(_)) => {
                !key.is_missing_in(value.view()) && finder.holds_key_of(items, value.view())
            }
            ItemKey::Identity(_) => {
                self.operation.if_absent && !matches!(finder.find(items, value.view()), Found::Nothing)
            }
            _ => false,
        };
        if has_key && self.operation.if_absent {
            return;
        }
        if has_key {
            self.warn_of_duplicate(at, key.describe(value.view(), index));
        }
        self.cx.editor.insert_item(list, index, label.as_deref(), value, self.pointer.node.view());
    }

    fn warn_of_duplicate(&mut self, at: Location<'_>, item: String) {
        let merge = matches!(self.task, Task::Add(_)).then(|| {
            let (mut merge, length) = (self.operation.with("op", "merge"), self.pointer.steps.len());
            merge.set("path", self.pointer.splice(length.saturating_sub(1)..length, [item.as_str()]).to_string());
            merge.remove("after");
            merge
        });
        let problem = self.problem(at, JsonFault::AddMakesDuplicate { item });
        self.cx.raise(problem.maybe_suggest(self.operation.node.view(), merge));
    }

    /// Warns of a key that stands twice in a whole list that `add` writes.
    pub(super) fn check_for_duplicates(&mut self, at: Location<'_>, list: NodeRef<'_>, cursor: SchemaCursor<'a>) {
        let items: Vec<_> = list.items().collect();
        let Some((key @ DeclaredKey::Fields(_), _)) = self.cx.list_schema(at, cursor, None, &items).key else { return };
        let key = ItemKey::Declared(key);
        let is_repeated = |&(index, item): &(usize, NodeRef<'_>)| {
            !key.is_missing_in(item) && Finder::new(key, index).holds_key_of(list, item)
        };
        if let Some((index, item)) = items.into_iter().enumerate().find(is_repeated) {
            self.report(at, JsonFault::AddMakesDuplicate { item: key.describe(item, index) });
        }
    }
}

fn key_for<'a>(list: Location<'_>, schema: &ListSchema<'a>, item: NodeRef<'_>) -> ItemKey<'a> {
    ItemKey::of(schema, || Identity::of(list.field_name(), [item].into_iter()))
}

/// What a selector looks at in the items of a list.
fn values_seen(selector: Selector<'_>, list: NodeRef<'_>) -> TruncatedList {
    let seen = list.items().filter_map(|item| selector.seen_in(item)).map(str::to_owned);
    if selector.sees_every_item(list) { TruncatedList::first_of(list.len(), seen) } else { seen.collect() }
}
