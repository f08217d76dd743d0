//! The place of a value in a resource, spelt as a pointer whose list items are named by key.

use std::borrow::Cow;
use std::fmt;

use jsonptr::Token;

/// Such as `/spec/containers/[name=app]/image`. It can be pasted as the `path` of a JSON patch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldPath {
    pointer: String,
    /// The length of the part that leads to a string which the rest reaches into.
    string_at: Option<usize>,
}

/// A place on a path, to return to.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

/// The keys that lead to each field which says what resource something is.
pub(crate) const IDENTITY_FIELDS: [&[&str]; 4] =
    [&["apiVersion"], &["kind"], &["metadata", "name"], &["metadata", "namespace"]];

/// The steps of a pointer, still escaped.
pub(crate) fn steps_of(pointer: &str) -> impl Iterator<Item = &str> + Clone {
    pointer.split('/').skip(1)
}

/// A key or selector as one step of a pointer.
pub(crate) fn escape(step: &str) -> Cow<'_, str> {
    if step.contains(['/', '~']) { Token::new(step).encoded().to_owned().into() } else { step.into() }
}

/// The key or selector that a step of a pointer stands for.
pub(crate) fn unescape(step: &str) -> Cow<'_, str> {
    Token::from_encoded(step)
        .ok()
        .filter(|_| step.contains('~'))
        .map_or(step.into(), |token| token.decoded().into_owned().into())
}

impl FieldPath {
    /// The pointer; empty for the whole resource.
    pub fn as_str(&self) -> &str {
        &self.pointer
    }

    /// The steps, still escaped.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.pointer.strip_prefix('/').into_iter().flat_map(|steps| steps.split('/'))
    }

    /// Whether this is `other` or lies inside it.
    pub fn is_within(&self, other: &str) -> bool {
        self.pointer.strip_prefix(other).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// The pointer to the string that this path reaches into, if it does.
    pub fn enclosing_string(&self) -> Option<&str> {
        self.string_at.map(|length| &self.pointer[..length])
    }

    pub(crate) fn push(&mut self, step: &str) -> Mark {
        let mark = Mark(self.pointer.len());
        self.pointer.push('/');
        self.pointer.push_str(&escape(step));
        mark
    }

    pub(crate) fn back_to(&mut self, mark: Mark) {
        self.pointer.truncate(mark.0);
        self.string_at = self.string_at.filter(|&length| length <= mark.0);
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.pointer)
    }
}

impl From<&crate::path::Path> for FieldPath {
    fn from(path: &crate::path::Path) -> Self {
        Self { pointer: path.to_string(), string_at: path.enclosing_string().map(|string| string.to_string().len()) }
    }
}
