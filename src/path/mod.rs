//! Where a value is in a resource.
//!
//! A [`Path`] names one value, step by step, and prints as a JSON pointer. A `Pointer` is such text as a user wrote it,
//! which may name many values or none. No other module parses or prints pointer text.

mod foreign;
mod format;
mod label;
mod location;
mod pointer;
mod selector;

use std::fmt;
use std::sync::Arc;

use krm_fn::yaml::NodeRef;

pub(crate) use self::foreign::our_spelling;
pub use self::format::Format;
pub(crate) use self::label::{label_of, label_with, lasting_label_of, new_label_of};
pub(crate) use self::location::Location;
pub use self::pointer::PointerError;
pub(crate) use self::pointer::{ListStep, Pointer, Syntax};
pub(crate) use self::selector::Selector;

/// The keys that lead to each field which says what resource something is.
pub(crate) const IDENTITY_FIELDS: [&[&str]; 4] =
    [&["apiVersion"], &["kind"], &["metadata", "name"], &["metadata", "namespace"]];

/// One step from a value to a value inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step<'a> {
    /// To the value under a key of a map.
    Key(&'a str),
    /// To an item of a list.
    Item {
        /// Where the item stood when the path was taken.
        index: usize,
        /// A selector that fitted this item and no other at that time, such as `[name=app]`.
        label: Option<&'a str>,
    },
    /// From a string to the document that it holds. A pointer has no text for this step.
    Document(Format),
}

impl Step<'_> {
    /// The same step without an item's label, to compare positions.
    pub fn unlabelled(self) -> Self {
        match self {
            Self::Item { index, .. } => Self::Item { index, label: None },
            other => other,
        }
    }
}

/// The steps from the root of a resource to one value.
///
/// It prints as a pointer, such as `/spec/containers/[name=app]/image`, that selects this value in a JSON patch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(Arc<StoredSteps>);

/// Clones of a path share this, since a patch often changes the same path in many resources.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct StoredSteps {
    /// The keys and labels, run together. A run logs many paths, so each step does not get a string of its own.
    text: String,
    steps: Vec<StoredStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum StoredStep {
    Key { length: u32 },
    Item { index: u32, length: u32 },
    Document(Format),
}

impl StoredStep {
    fn text_length(self) -> usize {
        match self {
            Self::Key { length } | Self::Item { length, .. } => length as usize,
            Self::Document(_) => 0,
        }
    }

    fn with_text(self, text: &str) -> Step<'_> {
        match self {
            Self::Key { .. } => Step::Key(text),
            Self::Item { index, .. } => {
                Step::Item { index: index as usize, label: Some(text).filter(|label| !label.is_empty()) }
            }
            Self::Document(format) => Step::Document(format),
        }
    }
}

impl StoredSteps {
    fn push(&mut self, step: Step<'_>) {
        // The limit on input size keeps lengths and indexes within 32 bits.
        let (text, stored) = match step {
            Step::Key(key) => (key, StoredStep::Key { length: key.len() as u32 }),
            Step::Item { index, label } => {
                let label = label.unwrap_or_default();
                (label, StoredStep::Item { index: index as u32, length: label.len() as u32 })
            }
            Step::Document(format) => ("", StoredStep::Document(format)),
        };
        self.text.push_str(text);
        self.steps.push(stored);
    }
}

impl Path {
    /// The path of a run of keys.
    pub fn of_keys(keys: &[&str]) -> Self {
        keys.iter().copied().map(Step::Key).collect()
    }

    /// The steps, from the root.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<'_>> + Clone {
        let mut rest = self.0.text.as_str();
        self.0.steps.iter().map(move |step| {
            let text;
            (text, rest) = rest.split_at(step.text_length());
            step.with_text(text)
        })
    }

    /// The last step, unless this is the root.
    pub fn last(&self) -> Option<Step<'_>> {
        let step = self.0.steps.last()?;
        Some(step.with_text(&self.0.text[self.0.text.len() - step.text_length()..]))
    }

    /// Whether this is the path of the whole resource.
    pub fn is_root(&self) -> bool {
        self.0.steps.is_empty()
    }

    /// The number of steps.
    pub fn depth(&self) -> usize {
        self.0.steps.len()
    }

    /// Adds a step at the end.
    pub fn push(&mut self, step: Step<'_>) {
        Arc::make_mut(&mut self.0).push(step);
    }

    /// Removes the last step.
    pub fn pop(&mut self) {
        let StoredSteps { text, steps } = Arc::make_mut(&mut self.0);
        text.truncate(text.len() - steps.pop().map_or(0, StoredStep::text_length));
    }

    /// This path with one more step.
    pub fn join(&self, step: Step<'_>) -> Self {
        self.steps().chain([step]).collect()
    }

    /// The first `depth` steps.
    pub fn prefix(&self, depth: usize) -> Self {
        self.steps().take(depth).collect()
    }

    /// Whether this is `other` or lies inside it. Items are compared by index.
    pub fn starts_with(&self, other: &Self) -> bool {
        self.depth() >= other.depth() && self.steps().zip(other.steps()).all(|(a, b)| a.unlabelled() == b.unlabelled())
    }

    /// The path of the outermost string that this path goes into, if it goes into one.
    pub fn enclosing_string(&self) -> Option<Self> {
        self.0.steps.iter().position(|step| matches!(step, StoredStep::Document(_))).map(|depth| self.prefix(depth))
    }

    /// The same path with no labels, which prints as a plain RFC 6901 pointer.
    pub fn by_index(&self) -> Self {
        self.steps().map(Step::unlabelled).collect()
    }

    /// The value at this path in `root`, by keys and indexes. It does not go into strings.
    pub fn find_in<'n>(&self, root: NodeRef<'n>) -> Option<NodeRef<'n>> {
        self.steps().try_fold(root, |node, step| match step {
            Step::Key(key) => node.get(key),
            Step::Item { index, .. } => node.item(index),
            Step::Document(_) => None,
        })
    }
}

impl<'a> FromIterator<Step<'a>> for Path {
    fn from_iter<I: IntoIterator<Item = Step<'a>>>(steps: I) -> Self {
        let mut stored = StoredSteps::default();
        steps.into_iter().for_each(|step| stored.push(step));
        Self(Arc::new(stored))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps().try_for_each(|step| match step {
            Step::Key(text) | Step::Item { label: Some(text), .. } => pointer::write_step(f, text),
            Step::Item { index, label: None } => write!(f, "/{index}"),
            Step::Document(_) => Ok(()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_steps_and_prints_as_a_pointer() {
        let steps = [
            Step::Key("a/b"),
            Step::Item { index: 2, label: Some("[path=/~]") },
            Step::Key(""),
            Step::Document(Format::Yaml),
            Step::Item { index: 0, label: None },
            Step::Key("0"),
        ];
        let mut path = Path::from_iter(steps);
        assert!(path.steps().eq(steps));
        assert_eq!(path.to_string(), "/a~1b/[path=~1~0]//0/0");
        assert_eq!(path.by_index().to_string(), "/a~1b/2//0/0");
        assert_eq!(path.enclosing_string(), Some(path.prefix(3)));
        assert!(path.starts_with(&path.by_index().prefix(2)));
        path.pop();
        assert_eq!(path.last(), Some(steps[4]));
    }
}
