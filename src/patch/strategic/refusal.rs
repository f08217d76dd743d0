//! Refuses a replacement that would lose something, and finds the spelling that keeps it.

use foldhash::HashMap;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::directive::{self, Directive, PATCH};
use super::list::PatchList;
use crate::align::Alignment;
use crate::edit::Editable;
use crate::loss::{self, Overwrite};
use crate::patch::{Context, removals};
use crate::path::Pointer;
use crate::problem::{Keep, MergeFault};
use crate::schema::{Identity, SchemaCursor};

pub(super) fn refuse_list(cx: &mut Context<'_>, base: &Editable<'_>, new: NodeRef<'_>, list: &PatchList<'_, '_>) {
    let Some(lost) = removals::loss_of(cx, base, new, list.cursor, Overwrite::Merge) else { return };
    let (field, old) = (base.at.field_name(), base.view());
    let with = |directive| directive::list_with(list.items.iter().copied(), directive);
    let (keep, kept) = if let Some(keep) = renaming(cx, base, new) {
        (keep, Vec::new())
    } else if let Some(restated) = restated_command_line(field, old, list.node) {
        (Keep::Restating, vec![restated])
    } else if let Some(merged) = merged_in_place(field, old, list.node) {
        (Keep::Merging, vec![merged, with(Directive::Merge)])
    } else if let Some(keep) = editing(cx, base, new) {
        (keep, Vec::new())
    } else {
        (Keep::Merging, vec![with(Directive::Merge)])
    };
    let mut problem = cx.problem(base.at, MergeFault::ListWouldLose { lost, keep }, list.node);
    for kept in kept {
        problem = problem.suggest(list.node, kept.written_like(list.node));
    }
    cx.raise(problem.suggest_dropping(list.node, with(Directive::Replace).written_like(list.node)));
}

pub(super) fn refuse_text(cx: &mut Context<'_>, base: &Editable<'_>, patch: NodeRef<'_>, schema: SchemaCursor<'_>) {
    let Some(lost) = removals::loss_of(cx, base, patch, schema, Overwrite::Merge) else { return };
    // The same data, written as YAML and not as text, merges into the string.
    let data = loss::document_in(base.view(), base.at).and_then(|_| loss::document_in(patch, base.at));
    let data = data.map(|(data, _)| match data.view().is_list() {
        true => directive::list_with(data.view().items(), Directive::Merge),
        false => data,
    });
    let problem = cx.problem(base.at, MergeFault::TextWouldLose { lost, is_document: data.is_some() }, patch);
    cx.raise(problem.maybe_suggest(patch, data));
}

/// Where a list's only item gets another identity, merging would add an item beside it, which is rarely what is meant.
fn renaming(cx: &Context<'_>, base: &Editable<'_>, new: NodeRef<'_>) -> Option<Keep> {
    let (old_item, new_item) = (only_item(base.view())?, only_item(new)?);
    let &field = Identity::of_list(base.at.field_name(), base.view())?.parts.first()?;
    let (from, to) = (old_item.get(field)?.as_text()?, new_item.get(field).filter(|to| to.as_text().is_some())?);
    let states_nothing_else = new_item.len() == 1 && old_item.len() > 1;
    (from != to.text() && (field == "host" || states_nothing_else)).then(|| {
        let label = format!("[{field}={from}]");
        let path = base.at.item(0, Some(&label)).key(field).to_path();
        Keep::Renaming { path: Pointer::to_path(&path, cx.settings.start_depth).to_string(), value: to.to_node() }
    })
}

/// Where the patch's only item restates a field of one old item and lacks what all of them have, it is an edit of that one.
fn editing(cx: &Context<'_>, base: &Editable<'_>, new: NodeRef<'_>) -> Option<Keep> {
    let (old, item) = (base.view(), only_item(new)?);
    if Identity::of_list(base.at.field_name(), old).is_some() || is_whole_item(old, item) {
        return None;
    }
    let shares_a_field = |old: NodeRef<'_>| item.fields().any(|(key, value)| old.get(key) == Some(value));
    let mut alike = old.items().enumerate().filter(|&(_, old)| shares_a_field(old));
    let (index, _) = alike.next().filter(|_| alike.next().is_none())?;
    let path = base.at.item(index, None).to_path();
    Some(Keep::Editing { path: Pointer::to_path(&path, cx.settings.start_depth).to_string() })
}

/// Whether `item` has each key that all maps in `list` have.
fn is_whole_item(list: NodeRef<'_>, item: NodeRef<'_>) -> bool {
    let mut missing = list.item(0).into_iter().flat_map(NodeRef::fields).filter(|(key, _)| item.get(key).is_none());
    !missing.any(|(key, _)| list.items().all(|other| other.get(key).is_some()))
}

/// The list that a patch may mean where it has `value` without a dash.
pub(super) fn as_item(base: &Editable<'_>, value: NodeRef<'_>) -> Option<Node> {
    let has_identity =
        || Identity::of_list(base.at.field_name(), base.view()).is_some_and(|it| it.is_present_in(value));
    let fits = base.kind() == Kind::List && (is_whole_item(base.view(), value) || has_identity());
    fits.then(|| directive::list_with([value], Directive::Merge))
}

fn only_item(list: NodeRef<'_>) -> Option<NodeRef<'_>> {
    list.item(0).filter(|_| list.len() == 1)
}

/// A command line that restates some of the old one, with the rest put back. Appending it would repeat those words.
pub(in crate::patch) fn restated_command_line(field: &str, old: NodeRef<'_>, new: NodeRef<'_>) -> Option<Node> {
    let alignment = loss::align_items(field, old, new);
    let is_restated = |(old, _): (usize, usize)| loss::setting_name(alignment.old[old]).is_some();
    let shares_words =
        alignment.pairs().any(|(old, new)| is_restated((old, new)) || alignment.old[old] == alignment.new[new]);
    if !loss::is_command_line(field) || !shares_words || !changes_only_single_values(&alignment) {
        return None;
    }
    // Each lost word goes back in front of the next old word that is kept.
    let mut before = vec![Vec::new(); alignment.new.len() + 1];
    let mut next = alignment.pairs().map(|(_, new)| new + 1).max().unwrap_or_default();
    // Behind the last flag that is kept there may be a new value of it.
    next += alignment.new[next..].iter().take_while(|&&word| loss::setting_name(word).is_none()).count();
    for (&word, new) in alignment.old.iter().zip(&alignment.new_of).rev() {
        match *new {
            Some(new) => next = new,
            None => before[next].push(word),
        }
    }
    let new_words = alignment.new.iter().copied().map(Some).chain([None]);
    Some(Node::list_of(before.into_iter().zip(new_words).flat_map(|(lost, new)| lost.into_iter().rev().chain(new))))
}

/// Whether each flag that gets a new value stands once, as `--name=value`, and has one value.
///
/// Any other may be meant to add a value, or has its old value in the next word, which would stay behind.
fn changes_only_single_values(alignment: &Alignment<'_>) -> bool {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    alignment
        .old
        .iter()
        .filter_map(|&word| loss::setting_name(word))
        .for_each(|name| *counts.entry(name).or_default() += 1);
    let mut changed = alignment.pairs().filter(|&(old, new)| alignment.old[old] != alignment.new[new]);
    changed.all(|(old, _)| {
        let word = alignment.old[old];
        let is_single_value = word.text().split_once('=').is_some_and(|(_, value)| !value.contains(['=', ',']));
        let is_before_flag = || alignment.old.get(old + 1).is_none_or(|&next| loss::setting_name(next).is_some());
        let has_no_value = || !word.text().contains('=') && is_before_flag();
        loss::setting_name(word).is_none_or(|name| counts.get(name) == Some(&1) && (is_single_value || has_no_value()))
    })
}

/// The patch's only item with `$patch: merge` in it, if merging it into the list's only item overwrites nothing.
fn merged_in_place(field: &str, old: NodeRef<'_>, new: NodeRef<'_>) -> Option<Node> {
    let (old_item, new_item) = (only_item(old)?, only_item(new)?);
    let shares_a_list = |(key, value): (&str, NodeRef<'_>)| !value.kind().is_scalar() && new_item.get(key).is_some();
    let fits = Identity::of_list(field, old).is_none() && old_item.fields().any(shares_a_list);
    (fits && only_adds(field, old_item, new_item)).then(|| {
        let mut item = new_item.to_node();
        item.set(PATCH, "merge");
        Node::list_of([item])
    })
}

fn only_adds(field: &str, old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    match (old.is_map() && new.is_map(), Identity::of_list(field, old)) {
        (true, _) => old.fields().all(|(key, old)| new.get(key).is_none_or(|new| only_adds(key, old, new))),
        (_, Some(_)) => new.is_list(),
        _ => old == new,
    }
}
