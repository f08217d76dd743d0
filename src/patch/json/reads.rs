//! What an operation looks at in a resource. A value that was looked at has had an effect, even if it goes later.

use super::operation::{Action, Operation};
use crate::path::{ListStep, Pointer};

/// A place that an operation's outcome depends on.
pub(crate) struct Read {
    /// `None` stands for any item or key.
    pub steps: Vec<Option<String>>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The value is tested, copied or moved, or it counts whether it is there.
    Value,
    /// It tells an item from the others.
    Selection,
}

impl Operation {
    pub fn is_test(&self) -> bool {
        matches!(self.action, Action::Test(_))
    }

    pub fn reads(&self) -> Vec<Read> {
        let (from, reads_path) = match &self.action {
            Action::Copy(from) | Action::Move(from) => (Some(from).filter(|_| self.source().is_none()), self.if_absent),
            Action::Test(_) | Action::Substitute(..) | Action::Extend(..) => (None, true),
            Action::Remove => (None, false),
            Action::Add(_) | Action::Replace(_) | Action::Merge(_) => (None, self.if_absent || self.optional),
        };
        let values = from.into_iter().chain(reads_path.then_some(&self.path));
        let values = values.map(|pointer| Read { steps: pattern(&pointer.steps), purpose: Purpose::Value });
        values.chain(from.into_iter().chain([&self.path]).flat_map(|pointer| selections(pointer))).collect()
    }
}

fn pattern(steps: &[String]) -> Vec<Option<String>> {
    steps.iter().map(|step| ListStep::of(step).is_none().then(|| step.clone())).collect()
}

fn selections(pointer: &Pointer) -> impl Iterator<Item = Read> {
    pointer.steps.iter().enumerate().flat_map(move |(index, step)| {
        let fields = crate::path::Selector::parse(step).into_iter().flat_map(|it| it.conditions()).map(|it| it.field);
        // A dot may be part of a key, or lead to a nested one.
        let keys = fields.flat_map(|field| field.split_once('.').map(|(outer, _)| outer).into_iter().chain([field]));
        keys.filter(|key| !key.is_empty()).map(move |key| Read {
            steps: [pattern(&pointer.steps[..=index]), vec![Some(key.to_owned())]].concat(),
            purpose: Purpose::Selection,
        })
    })
}
