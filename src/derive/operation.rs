//! One JSON patch operation, whose pointer grows as it is handed up towards the root.

use krm_fn::yaml::{Node, NodeRef};

use super::site::Site;
use super::spelling::{Spelling, size};
use crate::path::Path;

/// What an operation costs besides its pointer and value.
pub(super) const OVERHEAD: usize = "- op: replace\n  path: \n  value: ".len();

#[derive(Clone)]
pub(super) enum Step {
    Key(String),
    /// A selector, an index or `-`.
    Item(String),
}

#[derive(Clone)]
pub(super) enum Action {
    Add(Node),
    Replace(Node),
    Merge(Node),
    Remove,
    /// From another item of the same list.
    Move(Step),
}

#[derive(Clone)]
pub(super) struct Operation {
    action: Action,
    /// The last step first.
    steps: Vec<Step>,
    /// Once the engine has shown which is right.
    spelling: Option<Spelling>,
}

impl Operation {
    pub fn new(action: Action) -> Self {
        Self { action, steps: Vec::new(), spelling: None }
    }

    pub fn replace(value: NodeRef<'_>) -> Self {
        Self::new(Action::Replace(value.to_node()))
    }

    pub fn under(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    pub fn under_key(self, key: &str) -> Self {
        self.under(Step::Key(key.to_owned()))
    }

    pub fn spelt(self, spelling: Spelling) -> Self {
        Self { spelling: self.spelling.or(Some(spelling)), ..self }
    }

    /// The keys that lead to a scalar which this writes or to a field which it removes, and what a merge says for that.
    pub fn as_merged_field(&self) -> Option<(Vec<&str>, Node)> {
        let value = match &self.action {
            _ if self.spelling.is_some() || self.steps.is_empty() => return None,
            Action::Add(value) | Action::Replace(value) if value.view().as_text().is_some() => value.clone(),
            Action::Remove => Node::null(),
            _ => return None,
        };
        let keys =
            self.steps.iter().rev().map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None });
        Some((keys.collect::<Option<_>>()?, value))
    }

    fn value(&self) -> Option<NodeRef<'_>> {
        match &self.action {
            Action::Add(value) | Action::Replace(value) | Action::Merge(value) => Some(value.view()),
            Action::Remove | Action::Move(_) => None,
        }
    }

    fn pointer_to(&self, last: Option<&Step>) -> String {
        let steps = self.steps.iter().skip(1).rev().chain(last);
        let spell = |step: &Step| match step {
            Step::Key(key) => Path::of_keys(&[key]).to_string(),
            Step::Item(item) => match item.split_once('=') {
                // After the `=` of a selector, a `/` needs no escape.
                Some((field, text)) => format!("{}={}", Path::of_keys(&[field]), text.replace('~', "~0")),
                None => format!("/{item}"),
            },
        };
        steps.map(spell).collect()
    }

    fn to_node(&self) -> Node {
        let (op, from) = match &self.action {
            Action::Add(_) => ("add", None),
            Action::Replace(_) => ("replace", None),
            Action::Merge(_) => ("merge", None),
            Action::Remove => ("remove", None),
            Action::Move(from) => ("move", Some(self.pointer_to(Some(from)).into())),
        };
        let value = self.value().map(|value| self.spelling.unwrap_or(Spelling::Plain).of(value));
        let path = Some(self.pointer_to(self.steps.first()).into());
        let members = [("op", Some(Node::from(op))), ("from", from), ("path", path), ("value", value)];
        members.into_iter().filter_map(|(name, member)| Some((name, member?))).collect()
    }
}

pub(super) fn patch_of(operations: &[Operation]) -> Node {
    Node::list_of(operations.iter().map(Operation::to_node))
}

/// About how many bytes these take, whose pointers start at `site`.
pub(super) fn cost(site: &Site<'_>, operations: &[Operation]) -> usize {
    let start = site.pointer_length();
    let cost = |operation: &Operation| {
        let steps = operation.steps.iter().map(|(Step::Key(step) | Step::Item(step))| step.len() + 1);
        let pointer = start + steps.sum::<usize>();
        let from = if matches!(operation.action, Action::Move(_)) { pointer } else { 0 };
        OVERHEAD + pointer + from + operation.value().map_or(0, size)
    };
    operations.iter().map(cost).sum()
}
