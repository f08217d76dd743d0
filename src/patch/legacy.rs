//! The change log as the reports still read it.

use krm_fn::yaml::{Node, NodeRef};

use super::{ListBasis, ListMerge};
use crate::align::ItemKey;
use crate::edit::{Change, ChangeKind};
use crate::field_path::FieldPath;
use crate::schema::Identity;

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub path: FieldPath,
    pub kind: EventKind,
    pub cause: Node,
}

#[derive(Clone, Debug)]
pub(crate) enum EventKind {
    Changed { old: Option<Node>, new: Option<Node> },
    Reordered,
    ListMet(ListBasis),
}

impl Event {
    pub fn is_change(&self) -> bool {
        !matches!(self.kind, EventKind::ListMet(_))
    }

    pub fn all(changes: &[Change], lists: &[ListMerge]) -> Box<[Self]> {
        let (mut events, mut lists) = (Vec::<Self>::new(), lists.iter().peekable());
        for index in 0..=changes.len() {
            while let Some(list) = lists.next_if(|list| list.changes_before <= index) {
                let kind = EventKind::ListMet(list.basis.clone());
                events.push(Self { path: (&list.path).into(), kind, cause: list.cause.clone() });
            }
            let Some(Change { path, kind, cause }) = changes.get(index) else { break };
            let (path, kind) = match kind {
                ChangeKind::Move { .. } => (FieldPath::from(&path.prefix(path.depth() - 1)), EventKind::Reordered),
                _ => {
                    (path.into(), EventKind::Changed { old: kind.old_value().cloned(), new: kind.new_value().cloned() })
                }
            };
            let is_reordering = |kind: &EventKind| matches!(kind, EventKind::Reordered);
            if !events.last().is_some_and(|last| is_reordering(&kind) && is_reordering(&last.kind) && last.path == path)
            {
                events.push(Self { path, kind, cause: cause.clone() });
            }
        }
        events.into()
    }
}

pub(crate) fn item_label(field: &str, item: NodeRef<'_>, index: usize) -> String {
    let key = Identity::of(field, [item].into_iter()).map_or(ItemKey::None, ItemKey::Identity);
    key.new_label(Node::list().view(), item).unwrap_or_else(|| index.to_string())
}
