//! The change log, from which results, diffs and explanations are rendered.

use krm_fn::yaml::Node;

use crate::field_path::FieldPath;
use crate::schema::KeySource;

/// One thing that a patch did to a resource.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    /// Where in the resource.
    pub path: FieldPath,
    /// What.
    pub kind: EventKind,
    /// The part of the patch that did it: a value, or an operation.
    pub cause: Node,
}

/// What an [`Event`] is.
#[derive(Clone, Debug)]
pub(crate) enum EventKind {
    /// A value was added, replaced or removed.
    Changed {
        /// `None` if it was added.
        old: Option<Node>,
        /// `None` if it was removed.
        new: Option<Node>,
    },
    /// The items of a list changed their order.
    Reordered,
    /// A list of the patch met one of the resource. This need not have changed anything.
    ListMet(ListBasis),
}

/// How a list was merged, and on whose word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ListBasis {
    /// By these fields or, with none, by the items' values.
    Key(Box<[String]>, KeySource),
    /// By these parts of the items' identity, since the patch said to merge.
    Identity(&'static [&'static str]),
    /// The patch said to add what is not there yet.
    Added,
    /// The patch said to replace it.
    ReplacedOnRequest,
    /// It has no key, and the patch said nothing.
    Replaced,
}

impl Event {
    /// Whether the resource's data changed.
    pub fn is_change(&self) -> bool {
        !matches!(self.kind, EventKind::ListMet(_))
    }
}
