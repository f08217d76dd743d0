//! kustomize and kpt copy comments and key order back onto a function's output, by position.

use krm_fn::yaml::NodeRef;
use krm_fn::{Host, Resource};

use super::Application;
use crate::edit::{Change, ChangeKind};
use crate::path::Step;
use crate::target::Subject;

/// Turns that copying off for each resource in which it would misplace comments, or fail.
pub(super) fn keep_on_own_items(host: Host, log: &[Application], originals: &[Resource], subjects: &mut [Subject]) {
    if host == Host::Other {
        return;
    }
    let mut has_shifted = vec![false; subjects.len()];
    for Application { resource, changes, .. } in log.iter().filter(|_| host.is_kpt()) {
        let (before, after) = (originals[*resource].root.view(), subjects[*resource].resource.root.view());
        has_shifted[*resource] |= changes.iter().any(|change| shifts_items(change, before, after));
    }
    for ((Subject { resource, .. }, before), has_shifted) in subjects.iter_mut().zip(originals).zip(has_shifted) {
        if resource.root != before.root && (has_shifted || shapes_clash(before.root.view(), resource.root.view())) {
            resource.keep_own_comments();
        }
    }
}

/// Whether a change leaves another item at some index of a list. Comments inside a string are out of kpt's reach.
fn shifts_items(change: &Change, before: NodeRef<'_>, after: NodeRef<'_>) -> bool {
    let has_item = |root, offset| match change.path.last() {
        Some(Step::Item { index, .. }) => {
            change.path.prefix(change.path.depth() - 1).find_in(root).is_some_and(|list| index + offset < list.len())
        }
        _ => false,
    };
    match &change.kind {
        _ if change.path.enclosing_string().is_some() => false,
        ChangeKind::Insert { .. } => has_item(before, 0) && has_item(after, 1),
        ChangeKind::Remove { .. } => has_item(before, 1),
        ChangeKind::Replace { old, new } => items_differ(old.view(), new.view()),
        ChangeKind::Move { .. } => true,
    }
}

fn items_differ(old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    old.items().zip(new.items()).any(|(old, new)| old != new)
        || old.fields().any(|(key, old)| new.get(key).is_some_and(|new| items_differ(old, new)))
}

/// Whether a map or list stands where something else stood, with list items paired by index.
fn shapes_clash(old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    let is_other_shape = (old.is_map(), old.is_list()) != (new.is_map(), new.is_list());
    (is_other_shape && !old.is_null() && !new.is_null())
        || old.fields().any(|(key, old)| new.get(key).is_some_and(|new| shapes_clash(old, new)))
        || old.items().zip(new.items()).any(|(old, new)| shapes_clash(old, new))
}
