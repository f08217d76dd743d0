//! One step of a pointer, in a list.

use krm_fn::Host;
use krm_fn::yaml::{Node, NodeRef};

use super::walk::{Outcome, Stop, Task, Walk};
use crate::align::{Finder, Found, ItemKey, indexes_of, sorted};
use crate::edit::Editable;
use crate::patch::containers;
use crate::path::{self, ListStep, Location, Selector};
use crate::problem::{JsonFault, OperationFault, PatchFault, TruncatedList};
use crate::schema::{DeclaredKey, Expected, Identity, ListSchema, SchemaCursor};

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
enum Resolved<'s> {
    Existing(usize),
    /// The items that `*` or a selector has chosen, in order.
    Chosen(Vec<usize>),
    InsertAt(usize),
    /// The same beside the item that a selector has chosen.
    InsertBeside(usize, Selector<'s>),
    /// The value is appended if it fits the selector, which no item does.
    AppendFitting(Selector<'s>),
    /// An item to append, for the rest of the pointer to go into.
    NewParent(Node),
}

impl<'w, 'a> Walk<'w, 'a> {
    pub(super) fn in_list(&mut self, depth: usize, list: &mut Editable<'_>, cursor: SchemaCursor<'a>) -> Outcome {
        let (at, schema) = (list.at, self.list_schema(depth, list, cursor));
        let (index, selector, neighbour) = match self.resolve(depth, list, schema.items)? {
            Resolved::Existing(index) => return self.on_item(depth, list, index, &schema),
            Resolved::NewParent(item) => return self.append_parent(depth, list, item, &schema),
            Resolved::Chosen(indexes) => {
                let length = list.view().len();
                return indexes.into_iter().try_for_each(|index| {
                    let index = index - (length - list.view().len());
                    self.choose(list.at.item(index, None), list.view().item(index));
                    self.branch(at, |walk| walk.on_item(depth, list, index, &schema))
                });
            }
            Resolved::InsertAt(index) => (index, None, None),
            Resolved::InsertBeside(index, selector) => {
                (index + usize::from(self.operation.after), Some(selector), Some(index))
            }
            Resolved::AppendFitting(selector) => (list.view().len(), Some(selector), None),
        };
        neighbour.into_iter().for_each(|index| self.choose(list.at.item(index, None), list.view().item(index)));
        if !self.arrive(at.item(index, None), None, schema.items)? || self.removes() {
            return Ok(());
        }
        match (selector.map(|selector| selector.fits(self.value.view())), neighbour) {
            (Some(true), Some(_)) if self.operation.if_absent => Ok(()),
            (Some(false), None) => {
                self.check_spelling(depth, at)?;
                Err(self.failed(at, JsonFault::ValueMissesSelector { step: self.pointer.steps[depth].clone() }))
            }
            _ => self.insert(list, index, &self.list_schema(depth, list, cursor)),
        }
    }

    fn list_schema(&self, depth: usize, list: &Editable<'_>, cursor: SchemaCursor<'a>) -> ListSchema<'a> {
        // What is merged into an item need not hold the item's key.
        let is_whole_item = self.is_last(depth) && (self.task.inserts() || self.task == Task::Replace);
        self.cx.list_schema(list.at, cursor, Some(list.view()), is_whole_item.then(|| self.value.view()).as_slice())
    }

    fn need(&self, depth: usize) -> Need {
        match (self.is_last(depth), self.task) {
            (true, Task::Add | Task::AddCopy) => Need::InsertionPoint,
            (true, Task::Merge) if !self.operation.optional => Need::ItemOrEnd,
            (false, _) if self.may_create_parents() && self.cx.settings.options.create_parents => Need::Parent,
            _ => Need::Item,
        }
    }

    fn resolve(&mut self, depth: usize, list: &Editable<'_>, items: SchemaCursor<'a>) -> Result<Resolved<'w>, Stop> {
        let (text, at, length, need) =
            (self.pointer.steps[depth].as_str(), list.at, list.view().len(), self.need(depth));
        let bad_index = || JsonFault::BadIndex { step: text.to_owned(), length };
        let Some(step) = ListStep::parse(text, self.syntax()) else {
            self.check_spelling(depth, at)?;
            return Err(self.failed(at, bad_index()));
        };
        let index = match step {
            ListStep::Every if need == Need::InsertionPoint || self.task == Task::Read => {
                return Err(self.failed(at, PatchFault::BadOperation(OperationFault::WildcardNotAllowed)));
            }
            ListStep::Every => return Ok(Resolved::Chosen((0..length).collect())),
            ListStep::Selector(selector) => return self.resolve_selector(depth, selector, list),
            ListStep::Index(index) => index,
            ListStep::End => length,
            ListStep::FromEnd(count) => {
                self.report(at, JsonFault::NegativeIndex);
                let end = length + usize::from(need == Need::InsertionPoint);
                end.checked_sub(count).ok_or_else(|| self.missing(at, bad_index()))?
            }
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

    fn resolve_selector(
        &mut self,
        depth: usize,
        selector: Selector<'w>,
        list: &Editable<'_>,
    ) -> Result<Resolved<'w>, Stop> {
        let (step, items, need) = (|| self.pointer.steps[depth].clone(), list.view(), self.need(depth));
        let indexes = sorted(selector.find_in(items));
        let may_fit_several = self.operation.all && self.task != Task::Read && need != Need::InsertionPoint;
        match (&indexes[..], need) {
            (&[index], Need::InsertionPoint) => Ok(Resolved::InsertBeside(index, selector)),
            ([_, ..], _) if may_fit_several => Ok(Resolved::Chosen(indexes)),
            (&[index], _) => {
                self.choose(list.at.item(index, None), items.item(index));
                Ok(Resolved::Existing(index))
            }
            ([_, _, ..], _) => {
                let narrower = narrower_selectors(&step(), items, &indexes);
                Err(self
                    .failed(list.at, JsonFault::SelectorFitsSeveral { step: step(), count: indexes.len(), narrower }))
            }
            ([], Need::ItemOrEnd) => Ok(Resolved::AppendFitting(selector)),
            ([], Need::InsertionPoint) if self.operation.if_absent && !self.operation.optional => {
                Ok(Resolved::AppendFitting(selector))
            }
            ([], _) => {
                self.check_spelling(depth, list.at)?;
                if let Some(item) = selector.smallest_item().filter(|_| need == Need::Parent) {
                    return Ok(Resolved::NewParent(item));
                }
                // Where a missing item is fine, nobody reads the message.
                let present =
                    if self.operation.optional { TruncatedList::default() } else { values_seen(selector, items) };
                Err(self.missing(list.at, JsonFault::SelectorFitsNothing { step: step(), present }))
            }
        }
    }

    fn on_item(&mut self, depth: usize, list: &mut Editable<'_>, index: usize, schema: &ListSchema<'a>) -> Outcome {
        let (at, items) = (list.at, list.view());
        let Some(item) = items.item(index) else { return Ok(()) };
        if schema.items.is_container() && self.operation.expression_count() > 0 {
            self.cx.scope.container = Some(self.cx.bind(at.item(index, None), item));
        }
        if self.is_last(depth) && !self.arrive(at.item(index, None), Some(item), schema.items)? {
            return Ok(());
        }
        let (key, removes) = (key_for(at, schema, item), self.is_last(depth) && self.removes());
        let label = match self.task {
            Task::Merge if self.is_last(depth) && !removes => key.lasting_label(items, index, self.value.view()),
            _ => key.label(items, index),
        };
        if !removes {
            return list
                .item(index, label.as_deref(), |item| self.follow(depth + 1, item, schema.items))
                .unwrap_or(Ok(()));
        }
        if !self.refuses_blank(at.item(index, label.as_deref()), item) {
            self.cx.editor.remove_item(list, index, label.as_deref(), self.pointer.node.view());
        }
        Ok(())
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

    fn insert(&mut self, list: &mut Editable<'_>, index: usize, schema: &ListSchema<'a>) -> Outcome {
        let (at, items, written, is_merge) = (list.at, list.view(), self.value.clone(), self.task == Task::Merge);
        self.check_not_nested(at, items, index, schema.items)?;
        let key = key_for(at, schema, written.view());
        let finder = Finder::new(key, items.len());
        if is_merge && containers::refuse_misnamed(self.cx, (items, at), &finder, written.view(), schema.items) {
            return Ok(());
        }
        let label = key.new_label(items, written.view());
        let neighbour = items.item(index.saturating_sub(1)).filter(|item| item.kind().is_scalar());
        let Some(value) = self.new_value(at.item(index, label.as_deref()), schema.items, neighbour) else {
            return Ok(());
        };
        // kpt renders in place, so the list may hold the map from the last render.
        let is_rendered_again = self.cx.settings.host == Host::KptRender && value.view().is_map();
        if (self.operation.if_absent || is_rendered_again || is_merge)
            && indexes_of(items, value.view()).next().is_some()
        {
            return Ok(());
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
            return Ok(());
        }
        if has_key {
            self.warn_of_duplicate(at, key.describe(value.view(), index));
        }
        self.cx.editor.insert_item(list, index, label.as_deref(), value, self.pointer.node.view());
        Ok(())
    }

    /// A list among items that are no lists was meant to be added item by item.
    fn check_not_nested(&self, at: Location<'_>, list: NodeRef<'_>, index: usize, items: SchemaCursor<'_>) -> Outcome {
        let holds_lists = match (list.is_empty(), items.expected()) {
            (false, _) => list.any_item((), |(), item| item.is_list()),
            (true, expected) => matches!(expected, None | Some(Expected::List | Expected::Anything)),
        };
        if !self.value.view().is_list() || holds_lists || !self.is_extended() || self.task == Task::AddCopy {
            return Ok(());
        }
        let op = [(list.len(), "append"), (0, "prepend")].into_iter().find(|&(end, _)| end == index);
        let corrected = op.map(|(_, op)| {
            let (mut corrected, length) = (self.operation.with("op", op), self.pointer.steps.len());
            corrected.set("path", self.pointer.splice(length.saturating_sub(1)..length, []).to_string());
            corrected
        });
        let problem = self.problem(at, JsonFault::ListAmongItems).maybe_suggest(self.operation.node.view(), corrected);
        Err(Stop::Failed(Box::new(problem)))
    }

    fn warn_of_duplicate(&mut self, at: Location<'_>, item: String) {
        let merge = (self.task == Task::Add).then(|| {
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

/// For each of the first few items that a selector fits, a step that names it alone.
fn narrower_selectors(step: &str, list: NodeRef<'_>, indexes: &[usize]) -> TruncatedList {
    const MAX_COMPARED: usize = 100;
    let fitting = Node::list_of(indexes.iter().take(MAX_COMPARED).filter_map(|&index| list.item(index)));
    let narrower = fitting.view().items().zip(indexes).enumerate().map(|(position, (item, index))| {
        let nested =
            item.fields().flat_map(|(key, value)| value.fields().map(move |(inner, _)| format!("{key}.{inner}")));
        let fields: Vec<_> = item.fields().map(|(key, _)| key.to_owned()).chain(nested).take(MAX_COMPARED).collect();
        let label = path::label_of(fitting.view(), position, fields.iter().map(String::as_str));
        let label = label.filter(|_| indexes.len() <= MAX_COMPARED);
        label.map_or_else(|| index.to_string(), |label| if item.is_map() { format!("{step}{label}") } else { label })
    });
    TruncatedList::first_of(indexes.len(), narrower)
}
