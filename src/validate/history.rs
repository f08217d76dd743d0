//! Follows a field back through the changes that patches made to its resource.

use crate::edit::{Change, ChangeKind};
use crate::path::{Path, Step};

/// Where a field was before some changes.
pub(super) struct Trace {
    /// Its path before the first of them. `None` if it came inside a map or list that one of them wrote whole.
    pub earlier_path: Option<Path>,
    /// The index of the last change that wrote or removed it, alone or with what holds it.
    pub written_by: Option<usize>,
}

/// `path` is the field's path after the last of `changes`.
pub(super) fn trace(path: &Path, changes: &[&Change]) -> Trace {
    let mut steps: Vec<_> = path.steps().collect();
    let mut written_by = None;
    for (number, change) in changes.iter().enumerate().rev() {
        // To validation, a document inside a string is that string.
        let is_outside_strings = |step: &Step<'_>| !matches!(step, Step::Document(_));
        let changed = change.path.steps().take_while(is_outside_strings).map(Step::unlabelled);
        let depth = changed.clone().count();
        let shared = changed.zip(&steps).take_while(|(a, b)| a == *b).count();
        let is_inside_string = depth < change.path.depth();
        if let (Some(Step::Item { index: at, .. }), false) = (change.path.last(), is_inside_string)
            && shared + 1 >= depth
            && let Some(Step::Item { index, .. }) = steps.get_mut(depth - 1)
        {
            match earlier_index(*index, at, &change.kind) {
                Some(earlier) => *index = earlier,
                None => return Trace { earlier_path: None, written_by: written_by.or(Some(number)) },
            }
            if !matches!(change.kind, ChangeKind::Replace { .. }) {
                continue;
            }
        }
        if shared == depth {
            written_by = written_by.or(Some(number));
            if depth < steps.len() {
                return Trace { earlier_path: None, written_by };
            }
        }
    }
    Trace { earlier_path: Some(steps.into_iter().collect()), written_by }
}

/// The index that an item had before a change at the index `at` of its list. `None` if the change added it.
fn earlier_index(index: usize, at: usize, change: &ChangeKind) -> Option<usize> {
    let before_insertion = index - usize::from(index > at);
    match *change {
        ChangeKind::Insert { .. } => (index != at).then_some(before_insertion),
        ChangeKind::Remove { .. } => Some(index + usize::from(index >= at)),
        ChangeKind::Move { from } if index == at => Some(from),
        ChangeKind::Move { from } => Some(before_insertion + usize::from(before_insertion >= from)),
        ChangeKind::Replace { .. } => Some(index),
    }
}
