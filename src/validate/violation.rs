//! One thing that the API server would reject.

use std::borrow::Cow;

use krm_fn::yaml::Node;

/// A field that the API server would reject, and why.
#[derive(Clone, Debug)]
pub(crate) struct Violation {
    /// From the root of the resource. The last steps need not exist.
    pub path: Vec<Step>,
    /// What is there.
    pub value: Option<Node>,
    pub reason: Reason,
    /// The rest of the server's answer. It never quotes the resource, which may be a Secret.
    pub detail: Cow<'static, str>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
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
}

/// What the author probably meant.
#[derive(Clone, Debug)]
pub enum Fix {
    /// The value to write instead.
    Value(Node),
    /// What to do, as a sentence that starts in lower case. It never quotes the resource.
    Advice(Cow<'static, str>),
}
