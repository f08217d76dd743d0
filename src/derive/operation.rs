//! One JSON patch operation, whose path grows as it is handed up towards the root.

use krm_fn::yaml::{Node, NodeRef};

use super::cursor::Cursor;
use super::style::{Style, size};
use crate::path::{Path, Pointer, Step};

/// What an operation costs besides its pointer and value.
pub(super) const OVERHEAD: usize = "- op: replace\n  path: \n  value: ".len();

#[derive(Clone)]
pub(super) enum Action {
    Add(Node),
    Replace(Node),
    Merge(Node),
    Remove,
    Test(Node),
    /// `append`, `prepend` or `substitute`, with its `separator` or `find`.
    OnText {
        op: &'static str,
        value: Node,
        member: Option<(&'static str, Node)>,
    },
    Move {
        from: Path,
    },
}

#[derive(Clone)]
pub(super) struct Operation {
    action: Action,
    path: Path,
    /// Set once a trial has shown which style is right.
    style: Option<Style>,
}

impl Operation {
    pub fn new(action: Action) -> Self {
        Self { action, path: Path::default(), style: None }
    }

    pub fn replace(value: NodeRef<'_>) -> Self {
        Self::new(Action::Replace(value.to_node()))
    }

    /// Moves an item of a list to another position in it.
    pub fn move_item(from: Path, to: Path) -> Self {
        Self { path: to, ..Self::new(Action::Move { from }) }
    }

    /// The same operation as seen from further up, where `start` leads to here.
    pub fn under(mut self, start: &Path) -> Self {
        let prefix = |path: &mut Path| *path = start.steps().chain(path.steps()).collect();
        prefix(&mut self.path);
        if let Action::Move { from } = &mut self.action {
            prefix(from);
        }
        self
    }

    pub fn under_key(self, key: &str) -> Self {
        self.under(&Path::of_keys(&[key]))
    }

    pub fn styled(self, style: Style) -> Self {
        Self { style: self.style.or(Some(style)), ..self }
    }

    /// The keys that lead to a scalar which this writes or to a field which it removes, and what a merge says for that.
    pub fn as_merged_field(&self) -> Option<(Vec<&str>, Node)> {
        let value = match &self.action {
            _ if self.style.is_some() || self.path.is_root() => return None,
            Action::Add(value) | Action::Replace(value) if value.view().as_text().is_some() => value.clone(),
            Action::Remove => Node::null(),
            _ => return None,
        };
        let keys = self.path.steps().map(|step| if let Step::Key(key) = step { Some(key) } else { None });
        Some((keys.collect::<Option<_>>()?, value))
    }

    fn members(&self) -> (&'static str, Option<&Path>, Option<NodeRef<'_>>) {
        match &self.action {
            Action::Add(value) => ("add", None, Some(value.view())),
            Action::Replace(value) => ("replace", None, Some(value.view())),
            Action::Merge(value) => ("merge", None, Some(value.view())),
            Action::Test(value) => ("test", None, Some(value.view())),
            Action::OnText { op, value, .. } => (op, None, Some(value.view())),
            Action::Remove => ("remove", None, None),
            Action::Move { from } => ("move", Some(from), None),
        }
    }

    fn text_member(&self) -> Option<&(&'static str, Node)> {
        if let Action::OnText { member, .. } = &self.action { member.as_ref() } else { None }
    }

    fn to_node(&self) -> Node {
        let (op, from, value) = self.members();
        let pointer = |path| Node::from(Pointer::readable(path));
        let value = value.map(|value| self.style.unwrap_or(Style::Plain).of(value));
        let members = [
            ("op", Some(op.into())),
            ("from", from.map(pointer)),
            ("path", Some(pointer(&self.path))),
            self.text_member().map_or(("", None), |(name, member)| (*name, Some(member.clone()))),
            ("value", value),
        ];
        members.into_iter().filter_map(|(name, member)| Some((name, member?))).collect()
    }
}

pub(super) fn patch_of(operations: &[Operation]) -> Node {
    Node::list_of(operations.iter().map(Operation::to_node))
}

/// About how many bytes these take, whose paths start at `cursor`. Tests are free: safety must not lose to size.
pub(super) fn cost(cursor: &Cursor<'_>, operations: &[Operation]) -> usize {
    let start = cursor.pointer_length();
    let length = |step: Step<'_>| match step {
        Step::Key(text) | Step::Item { label: Some(text), .. } => 1 + text.len(),
        Step::Item { index, .. } => 1 + index.to_string().len(),
        Step::Document(_) => 0,
    };
    let cost = |operation: &Operation| {
        let (_, from, value) = operation.members();
        let pointer = start + operation.path.steps().map(length).sum::<usize>();
        OVERHEAD + pointer + from.map_or(0, |_| pointer) + value.map_or(0, size)
    };
    operations.iter().filter(|operation| !matches!(operation.action, Action::Test(_))).map(cost).sum()
}
