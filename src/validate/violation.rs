//! One thing that the API server would reject.

use std::borrow::Cow;

use krm_fn::yaml::Node;

use crate::path::Path;
use crate::schema::Accuracy;

/// A field that the API server would reject, and why.
#[derive(Clone, Debug)]
pub(crate) struct Violation {
    /// From the root of the resource, with no labels. The last steps need not exist.
    pub path: Path,
    /// What is there.
    pub value: Option<Node>,
    pub reason: Reason,
    /// The rest of the server's answer, or the name of the type that lacks an unknown field. It never quotes the
    /// resource, which may be a Secret.
    pub detail: Cow<'static, str>,
    pub fix: Option<Fix>,
    /// How far the schema that says so can be trusted. `None` for one of the server's other rules.
    pub accuracy: Option<Accuracy>,
}

/// The API server's classes of field errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    Required,
    Invalid,
    Unsupported,
    Forbidden,
    Duplicate,
    NotFound,
    WrongType,
    UnknownField,
}

/// What the author probably meant.
#[derive(Clone, Debug)]
pub enum Fix {
    /// The value to write instead.
    Value(Node),
    /// The key to write instead.
    Key(String),
    /// The pointer at which the kind has a field of this name. `*` stands for any item.
    MoveTo(String),
    /// What to do, as a sentence that starts in lower case. It never quotes the resource.
    Advice(Cow<'static, str>),
}
