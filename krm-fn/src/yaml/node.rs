//! An owned value: a node of a parsed text, or one that was created or edited.

use std::sync::{Arc, OnceLock};

use super::list::List;
use super::source::{Parsed, Source};

/// A YAML value. Read it through [`Node::view`].
#[derive(Clone)]
pub struct Node(pub(super) Repr);

#[derive(Clone)]
pub(super) enum Repr {
    Parsed(Arc<Source>, u32),
    Scalar(Arc<Scalar>),
    Map(Arc<super::map::Map>),
    List(Arc<List>),
    Embedded(Arc<Embedded>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScalarType {
    /// A string, quoted only where it must be.
    String,
    /// A null, boolean or number.
    Literal,
}

#[derive(Clone)]
pub(super) struct Scalar {
    pub text: Box<str>,
    pub scalar_type: ScalarType,
    pub origin: Option<Node>,
    pub spelling: Option<Box<Spelling>>,
}

/// How a string is written in a format other than YAML.
#[derive(Clone)]
pub(super) struct Spelling {
    pub format: &'static str,
    pub text: Box<str>,
}

/// A string whose content was edited as a document.
#[derive(Clone)]
pub(super) struct Embedded {
    pub content: super::embedded::Content,
    pub text: OnceLock<String>,
    pub origin: Option<Node>,
}

/// An item of a list, or a document of a stream. It keeps its comments when it is moved or its value is replaced.
#[derive(Clone, Debug)]
pub struct Item {
    /// The item's value.
    pub value: Node,
    /// The parsed value that this item had, whose comments it keeps.
    pub(super) slot: Option<Node>,
}

impl<T: Into<Node>> From<T> for Item {
    fn from(value: T) -> Self {
        Self { value: value.into(), slot: None }
    }
}

impl Item {
    pub(super) fn parsed(value: Parsed<'_>) -> Self {
        Self { value: Node::parsed(value), slot: Some(Node::parsed(value)) }
    }
}

impl Node {
    /// `null`.
    pub fn null() -> Self {
        Self::scalar("null", ScalarType::Literal)
    }

    /// A number, spelt as `text` is. `None` if YAML would not read that as a number.
    pub fn number(text: &str) -> Option<Self> {
        super::scalar::number(text).map(|_| Self::scalar(text, ScalarType::Literal))
    }

    /// A string that remembers its quotes and escapes in a format of your own, for [`NodeRef::spelling_in`]. They do
    /// not count when values are compared.
    ///
    /// [`NodeRef::spelling_in`]: super::NodeRef::spelling_in
    pub fn spelled(text: &str, format: &'static str, spelling: &str) -> Self {
        let spelling = Some(Box::new(Spelling { format, text: spelling.into() }));
        Self(Repr::Scalar(Arc::new(Scalar {
            text: text.into(),
            scalar_type: ScalarType::String,
            origin: None,
            spelling,
        })))
    }

    /// An empty map.
    pub fn map() -> Self {
        Self(Repr::Map(Arc::default()))
    }

    /// An empty list.
    pub fn list() -> Self {
        Self(Repr::List(Arc::default()))
    }

    /// A map whose keys, which all differ, may be shared with other maps.
    pub(crate) fn of_distinct(fields: impl Iterator<Item = (Self, Self)>) -> Self {
        Self(Repr::Map(Arc::new(super::map::Map::of_distinct(fields))))
    }

    /// A list of these values.
    pub fn list_of(values: impl IntoIterator<Item = impl Into<Item>>) -> Self {
        Self(Repr::List(Arc::new(List::new(values.into_iter().map(Into::into).collect()))))
    }

    /// Whether both are the same node in memory. This is much cheaper than `==`, and stays true after an edit that
    /// changed nothing.
    pub fn is(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Parsed(..), Repr::Parsed(..)) => self.as_parsed() == other.as_parsed(),
            (Repr::Scalar(a), Repr::Scalar(b)) => Arc::ptr_eq(a, b),
            (Repr::Map(a), Repr::Map(b)) => Arc::ptr_eq(a, b),
            (Repr::List(a), Repr::List(b)) => Arc::ptr_eq(a, b),
            (Repr::Embedded(a), Repr::Embedded(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub(super) fn scalar(text: impl Into<Box<str>>, scalar_type: ScalarType) -> Self {
        Self(Repr::Scalar(Arc::new(Scalar { text: text.into(), scalar_type, origin: None, spelling: None })))
    }

    pub(super) fn parsed(parsed: Parsed<'_>) -> Self {
        Self(Repr::Parsed(Arc::clone(parsed.source), parsed.index as u32))
    }

    #[inline]
    pub(super) fn as_parsed(&self) -> Option<Parsed<'_>> {
        match &self.0 {
            Repr::Parsed(source, index) => Some(Parsed { source, index: *index as usize }),
            _ => None,
        }
    }

    /// The parsed node that this one is, or was made from.
    pub(super) fn origin(&self) -> Option<Parsed<'_>> {
        match &self.0 {
            Repr::Parsed(..) => self.as_parsed(),
            Repr::Scalar(scalar) => scalar.origin.as_ref()?.as_parsed(),
            Repr::Map(map) => map.origin.as_ref()?.as_parsed(),
            Repr::List(list) => list.origin.as_ref()?.as_parsed(),
            Repr::Embedded(embedded) => embedded.origin.as_ref()?.as_parsed(),
        }
    }
}

/// A string, which stays a string: `"yes"` and `"1.10"` are written in quotes.
impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::scalar(text, ScalarType::String)
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        Self::scalar(text, ScalarType::String)
    }
}

impl From<bool> for Node {
    fn from(value: bool) -> Self {
        Self::scalar(value.to_string(), ScalarType::Literal)
    }
}

impl From<i64> for Node {
    fn from(value: i64) -> Self {
        Self::scalar(value.to_string(), ScalarType::Literal)
    }
}
