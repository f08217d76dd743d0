//! What a patch can do to a list without matching items by key: replace it, add to it, or delete values from it.

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::{Node, NodeRef};

use super::directive::{self, Directive};
use super::keyed::key_is_missing;
use super::list::PatchList;
use super::{Existing, Mode, refusal};
use crate::align::{Finder, Found, ItemKey, indexes_of, sorted};
use crate::edit::Editable;
use crate::patch::removals::{self, MAX_COMPARED_NAMES};
use crate::patch::{Context, ListBasis, values};
use crate::path::Location;
use crate::problem::MergeFault;
use crate::schema::{Identity, Placement};

/// How scalars are added to a list with no key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalars {
    EachOnce,
    /// Together or not at all, since a command line repeats words: `--set a --set b`.
    AsOneRun,
}

pub(super) fn replace<'a>(cx: &mut Context<'a>, base: &mut Editable<'_>, list: &PatchList<'a, '_>, basis: ListBasis) {
    if list.mode.existing == Existing::Keep && !base.view().is_empty() {
        return;
    }
    // In a list with no key each item is a value, nulls and all.
    let is_plain = list.schema.key.is_none() && !list.items.iter().any(|&item| directive::is_anywhere_in(item));
    let items = match is_plain {
        true => values::conform_items(cx, base.at, list.node, &list.items, list.cursor, Some(base.view())),
        false => create_items(cx, base.at, list),
    };
    let new = Node::list_of(items).written_like(list.node);
    if basis == ListBasis::Replaced {
        // The list is replaced all the same, so that later patches find what they were written for.
        refusal::refuse_list(cx, base, new.view(), list);
    }
    cx.log_list(base, basis, list.node);
    cx.editor.replace(base, new, list.node);
}

/// The patch's items as new ones, without those that delete.
fn create_items<'a>(cx: &mut Context<'a>, at: Location<'_>, list: &PatchList<'a, '_>) -> Vec<Node> {
    let key = ItemKey::of(&list.schema, || Identity::of(at.field_name(), list.items.iter().copied()));
    let kept = Node::list_of(list.items.iter().copied().filter(|&item| directive::of(item) != Some(Directive::Delete)));
    let create = |(index, item)| {
        if list.requires_first_part() && key.lacks_first_part(item) {
            cx.report(at, key_is_missing(key), item);
        }
        let label = key.label(kept.view(), index);
        super::create(cx, at.item(index, label.as_deref()), item, list.schema.items, Mode::PLAIN)
    };
    kept.view().items().enumerate().filter_map(create).collect()
}

/// Adds what is not there yet, and edits nothing.
pub(super) fn add<'a>(cx: &mut Context<'a>, base: &mut Editable<'_>, list: &PatchList<'a, '_>, scalars: Scalars) {
    let candidates = create_items(cx, base.at, list);
    let is_in_run = |item: &Node| scalars == Scalars::AsOneRun && item.kind().is_scalar();
    let run: Vec<_> = candidates.iter().filter(|item| is_in_run(item)).map(Node::view).collect();
    let holds_run = holds_run(base.view(), &run);
    let mut seen = HashSet::default();
    let mut new: Vec<_> = candidates.iter().collect();
    new.retain(|&item| match is_in_run(item) {
        true => !holds_run,
        false => seen.insert(item.view()) && indexes_of(base.view(), item.view()).next().is_none(),
    });

    let first = if list.end == Some(Placement::First) { 0 } else { base.view().len() };
    cx.log_list(base, ListBasis::Added, list.node);
    for (item, index) in new.into_iter().zip(first..) {
        let label = list.key.new_label(base.view(), item.view());
        cx.editor.insert_item(base, index, label.as_deref(), item.clone(), list.node);
    }
}

/// `$deleteFromPrimitiveList`.
pub(super) fn delete_values(cx: &mut Context<'_>, list: &mut Editable<'_>, values: NodeRef<'_>) {
    for value in values.items() {
        let Found::Items(found) = Finder::new(ItemKey::None, list.view().len()).find(list.view(), value) else {
            let others =
                list.view().items().take(MAX_COMPARED_NAMES).filter(|&item| indexes_of(values, item).next().is_none());
            if let Some(meant) = removals::meant_for_removal(cx, value.text(), others.filter_map(NodeRef::as_str)) {
                cx.report(
                    list.at,
                    MergeFault::RemovesTypo { name: value.text().to_owned(), meant: meant.to_owned() },
                    value,
                );
            }
            continue;
        };
        for index in found.into_iter().rev() {
            let label = ItemKey::None.label(list.view(), index);
            cx.editor.remove_item(list, index, label.as_deref(), value);
        }
    }
}

/// Whether `run` stands in `list`, in one piece. Writing both as text lets the string search do this in linear time.
fn holds_run(list: NodeRef<'_>, run: &[NodeRef<'_>]) -> bool {
    /// A value that stands in the list more often than this, as `--set` may, is no better a guide than any other.
    const COMMON: usize = 32;
    let Some(&rarest) = run.iter().min_by_key(|&&value| indexes_of(list, value).take(COMMON).count()) else {
        return true;
    };
    let indexes = sorted(indexes_of(list, rarest));
    let Some((first, last)) = indexes.first().zip(indexes.last()) else { return false };
    let around = (first.saturating_sub(run.len())..last + run.len()).filter_map(|index| list.item(index));
    let numbers: HashMap<_, _> = run.iter().zip(1..).collect();
    let as_text = |item| format!("<{}>", numbers.get(&item).unwrap_or(&0));
    around.map(as_text).collect::<String>().contains(&run.iter().copied().map(as_text).collect::<String>())
}
