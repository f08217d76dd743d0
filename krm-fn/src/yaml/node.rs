//! An owned value: a place in a parsed text, or something made or edited since.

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
pub(super) enum Spelling {
    /// A string, quoted only where it must be.
    Text,
    /// A null, boolean or number.
    Token,
}

#[derive(Clone)]
pub(super) struct Scalar {
    pub text: Box<str>,
    pub spelling: Spelling,
    pub origin: Option<Node>,
}

/// A string whose content was edited as a document.
#[derive(Clone)]
pub(super) struct Embedded {
    pub stream: super::stream::Stream,
    pub text: OnceLock<String>,
    pub origin: Option<Node>,
}

/// An item of a list, or a document of a stream. It keeps its comments when it is moved or its value is replaced.
#[derive(Clone, Debug)]
pub struct Item {
    /// The item's value.
    pub value: Node,
    /// The value that stood here in the text.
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
        Self::scalar("null", Spelling::Token)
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

    /// Whether both are one node in memory. Unlike `==` this costs nothing, and an edit that changed nothing keeps it.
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

    fn scalar(text: impl Into<Box<str>>, spelling: Spelling) -> Self {
        Self(Repr::Scalar(Arc::new(Scalar { text: text.into(), spelling, origin: None })))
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
        Self::scalar(text, Spelling::Text)
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        Self::scalar(text, Spelling::Text)
    }
}

impl From<bool> for Node {
    fn from(value: bool) -> Self {
        Self::scalar(value.to_string(), Spelling::Token)
    }
}

impl From<i64> for Node {
    fn from(value: i64) -> Self {
        Self::scalar(value.to_string(), Spelling::Token)
    }
}
