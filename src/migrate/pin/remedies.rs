//! The edits that may make a patch do what it does today. These are guesses, and each is tried before it is kept.

use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};

use super::edit::{Change, Edit, descent};
use crate::config::Document;
use crate::derive::invalid;
use crate::migrate::compare::{Mismatch, key_of_list};
use crate::path::{Path, Pointer, Selector, Step, Syntax};
use crate::problem::{Fault, JsonFault, MergeFault, Pin, Problem, Remedy, Suggestion};

/// Groups of edits that may lift a refusal. A later group is for when none of an earlier one does.
///
/// `today` is what kustomize makes of the first resource that has the problem.
pub(super) fn for_refusal(problem: &Problem, today: Option<&Resource>) -> Vec<Vec<Edit>> {
    let Some((origin, entry)) = problem.origin.as_ref().and_then(|it| Some((it, it.patch?.checked_sub(1)?))) else {
        return Vec::new();
    };
    let option = |name| Edit::option(entry, name);
    let correct = |suggestion: &Suggestion, pin| Edit {
        entry,
        change: Change::Write(suggestion.replace.clone(), suggestion.with.clone()),
        pin,
    };
    let overwrite = |words: Option<&str>| {
        let dropping =
            problem.suggestions.last().zip(words).map(|(last, words)| correct(last, Pin::Added(words.into())));
        vec![Vec::from_iter(dropping), vec![option("allowOverwrite")]]
    };
    match &problem.fault {
        Fault::Merge(MergeFault::ListWouldLose { .. }) => return overwrite(Some("$patch: replace")),
        Fault::Merge(MergeFault::BlankKey) => return overwrite(Some("null")),
        Fault::Merge(
            MergeFault::TextWouldLose { .. }
            | MergeFault::ContainerRunsSameImage { .. }
            | MergeFault::HidesData
            | MergeFault::HiddenByStringData,
        ) => {
            return overwrite(None);
        }
        Fault::Json(JsonFault::AddWouldLose { remedy: Remedy::RemoveFirst, .. }) => return overwrite(None),
        Fault::Json(JsonFault::AddWouldLose { .. }) => return overwrite(Some("op: replace")),
        _ if invalid::entry_of(problem).is_some() => return vec![vec![option(invalid::OPTION)]],
        _ => {}
    }
    let root = origin.root.view();
    let mut around: Vec<_> = problem.at.iter().flat_map(|at| descent(root, at.view())).map(|(_, node)| node).collect();
    let removal = |node: NodeRef<'_>| Edit { entry, change: Change::Remove(node.to_node()), pin: Pin::PartRemoved };
    let mut edits: Vec<_> = problem.suggestions.iter().map(|suggestion| correct(suggestion, Pin::Rewritten)).collect();
    if root.is_list() {
        // kustomize passes over a member that means nothing to an operation.
        edits.extend(around.get(1).filter(|_| matches!(problem.fault, Fault::Patch(_))).map(|&member| removal(member)));
        around.truncate(1);
        edits.extend(around.first().zip(today).and_then(|(&operation, today)| by_name(entry, operation, today)));
        edits.extend(matches!(problem.fault, Fault::Json(_)).then(|| option("createParents")));
    }
    // An only child goes with its parent, which would be left empty.
    let parents = [root].into_iter().chain(around.clone());
    let removable = around.into_iter().zip(parents).filter(|(_, parent)| parent.len() > 1 || *parent == root);
    let mut removals: Vec<_> = removable.map(|(node, _)| removal(node)).collect();
    // A correction does what the author meant, but today the part may do nothing at all.
    edits.extend(removals.pop());
    let first = Vec::from_iter(matches!(problem.fault, Fault::Target(_)).then(|| option("allowNoMatch")));
    // The last is for a shared file, which cannot be edited.
    let last = Vec::from_iter(root.is_list().then(|| option("strict")));
    [first, edits].into_iter().chain(removals.into_iter().rev().map(|edit| vec![edit])).chain([last]).collect()
}

/// The edits of one document that may remove a mismatch. None changes what the author meant to set.
pub(super) fn for_mismatch(
    entry: usize,
    document: &Document,
    mismatch: &Mismatch,
    today: Option<&Resource>,
) -> Vec<Edit> {
    let root = document.origin.root.view();
    let mut edits = Vec::new();
    for (depth, node) in parts_on_the_way(root, &mismatch.path) {
        let suggestion = mismatch.today.as_ref().filter(|_| depth == mismatch.path.depth());
        if let Some(today) = suggestion.filter(|today| is_same_but_normalized(node, today.view())) {
            edits.push(Edit { entry, change: Change::Write(node.to_node(), today.clone()), pin: Pin::Rewritten });
        } else if root.is_map() && is_plain_list(node) && !mismatch.is_of_order {
            let mut replacing = node.to_node();
            replacing.push(Node::from_iter([("$patch", "replace")]));
            let pin = Pin::Added("$patch: replace".to_owned());
            edits.push(Edit { entry, change: Change::Write(node.to_node(), replacing), pin });
        }
    }
    edits.reverse();
    let is_near = |operation: &NodeRef<'_>| shared_steps(*operation, &mismatch.path).is_some();
    edits.extend(root.items().filter(is_near).filter_map(|operation| by_name(entry, operation, today?)));
    edits
}

fn is_plain_list(node: NodeRef<'_>) -> bool {
    node.is_list() && node.items().all(|item| item.get("$patch").is_none())
}

/// Whether kustomize has only read this scalar differently: as another type, trimmed, or as a date.
fn is_same_but_normalized(written: NodeRef<'_>, today: NodeRef<'_>) -> bool {
    let (Some(written_text), Some(text)) = (written.as_text(), today.as_text()) else { return false };
    written_text.trim_end() == text.trim_end()
        || written == today
        || (written.is_ambiguous_date() && written_text.get(..10) == text.get(..10))
}

/// The parts of a patch that lie on the way to a value, each with the number of steps that lead to it.
pub(super) fn parts_on_the_way<'n>(root: NodeRef<'n>, path: &Path) -> Vec<(usize, NodeRef<'n>)> {
    let value = |operation: NodeRef<'n>| {
        let length = shared_steps(operation, path).filter(|&length| length <= path.depth())?;
        Some((length, operation.get("value").unwrap_or(operation)))
    };
    let mut parts: Vec<_> = if root.is_list() { root.items().filter_map(value).collect() } else { vec![(0, root)] };
    let mut next = 0;
    while let Some(&(depth, node)) = parts.get(next) {
        let children: Vec<_> = match path.steps().nth(depth) {
            Some(Step::Key(key)) => node.get(key).into_iter().collect(),
            Some(Step::Item { label, .. }) => match label.and_then(Selector::parse) {
                Some(selector) => node.items().filter(|&item| selector.fits(item)).collect(),
                None => node.items().collect(),
            },
            _ => Vec::new(),
        };
        parts.extend(children.into_iter().map(|child| (depth + 1, child)));
        next += 1;
    }
    parts
}

/// The length of an operation's pointer, if it has the keys of `path` as far as both go. Any item counts as the same.
fn shared_steps(operation: NodeRef<'_>, path: &Path) -> Option<usize> {
    let pointer = pointer_of(operation)?;
    let mut both = pointer.steps.iter().zip(path.steps());
    both.all(|(written, step)| !matches!(step, Step::Key(key) if key != written)).then_some(pointer.steps.len())
}

fn pointer_of(operation: NodeRef<'_>) -> Option<Pointer> {
    Pointer::parse(operation.get("path")?.text(), Syntax::Strict).ok()
}

/// An operation with names for its indexes. kustomize moves the items that a merge names, so they count in another order.
fn by_name(entry: usize, operation: NodeRef<'_>, today: &Resource) -> Option<Edit> {
    let (written, steps) = (operation.get("path")?, pointer_of(operation)?.steps);
    let is_insertion = |depth| depth + 1 == steps.len() && operation.get("op").is_some_and(|op| op.text() != "replace");
    let (mut node, mut path) = (Some(today.root.view()), Path::default());
    for (depth, step) in steps.iter().enumerate() {
        let index = step.parse().ok().filter(|_| !is_insertion(depth));
        match node.zip(index).and_then(|(list, index)| Some((list, index, list.item(index)?))) {
            Some((list, index, item)) => {
                let label = key_of_list(&path, list).label(list, index).filter(|_| item.is_map());
                path.push(Step::Item { index, label: label.as_deref() });
                node = Some(item);
            }
            None => {
                path.push(Step::Key(step));
                node = node.and_then(|map| map.get(step));
            }
        }
    }
    let named = path.to_string();
    (named != written.text()).then(|| Edit {
        entry,
        pin: Pin::ByName(named.clone()),
        change: Change::Write(written.to_node(), named.into()),
    })
}
