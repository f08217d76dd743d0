//! A path that is being walked.

use std::sync::Arc;

use super::{Path, Step, StoredSteps};

/// Each step borrows the one before it, on the stack, so a walk allocates nothing until it needs a [`Path`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Location<'a>(Option<(&'a Location<'a>, Step<'a>)>);

impl<'a> Location<'a> {
    pub const ROOT: Self = Self(None);

    pub fn join(&'a self, step: Step<'a>) -> Self {
        Self(Some((self, step)))
    }

    pub fn key(&'a self, key: &'a str) -> Self {
        self.join(Step::Key(key))
    }

    pub fn item(&'a self, index: usize, label: Option<&'a str>) -> Self {
        self.join(Step::Item { index, label })
    }

    /// The steps, from the last back to the first.
    pub fn steps_back(self) -> impl Iterator<Item = Step<'a>> + Clone {
        std::iter::successors(self.0, |(parent, _)| parent.0).map(|(_, step)| step)
    }

    pub fn depth(self) -> usize {
        self.steps_back().count()
    }

    /// The key that the value is under, or that the string which holds it is under. Empty for an item.
    pub fn field_name(self) -> &'a str {
        match self.steps_back().find(|step| !matches!(step, Step::Document(_))) {
            Some(Step::Key(key)) => key,
            _ => "",
        }
    }

    /// Whether these keys lead here from the root.
    pub fn is_at(self, keys: &[&str]) -> bool {
        self.steps_back().eq(keys.iter().rev().copied().map(Step::Key))
    }

    pub fn to_path(self) -> Path {
        let length = |step| match step {
            Step::Key(text) | Step::Item { label: Some(text), .. } => text.len(),
            _ => 0,
        };
        let text = String::with_capacity(self.steps_back().map(length).sum());
        let mut stored = StoredSteps { text, steps: Vec::with_capacity(self.depth()) };
        self.push_onto(&mut stored);
        Path(Arc::new(stored))
    }

    fn push_onto(self, path: &mut StoredSteps) {
        if let Some((parent, step)) = self.0 {
            parent.push_onto(path);
            path.push(step);
        }
    }
}
