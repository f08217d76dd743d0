//! Faults in a patched resource that the API server would reject.

use std::borrow::Cow;

use krm_fn::Severity::{Error, Warning};
use krm_fn::yaml::Node;

use super::Class;

#[derive(Clone, Debug)]
pub enum ValidityFault {
    Rejected(Box<Rejection>),
    /// The schema lacks the defaults that might make the value valid.
    MayBeRejected(Box<Rejection>),
    UnknownField {
        field: String,
        type_name: String,
        meant: Option<Misspelling>,
        basis: Basis,
    },
    /// An unknown field that is probably no mistake of the patch.
    NewerField {
        field: String,
        type_name: String,
        basis: Basis,
    },
}

/// What the API server would say about a field.
#[derive(Clone, Debug)]
pub struct Rejection {
    /// The last key of the path.
    pub field: Option<String>,
    pub value: Option<Node>,
    pub reason: Reason,
    /// For a wrong type, the type that is wanted. It never quotes the resource.
    pub detail: Cow<'static, str>,
    pub fix: Option<Fix>,
    pub basis: Basis,
}

/// What says that a value is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    BundledSchema,
    /// A CRD among the resources, or one of the config's `schemas`.
    OwnSchema,
    ServerRule,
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
    /// The field to write instead.
    Field(Misspelling),
    /// What to do, as a sentence that starts in lower case. It never quotes the resource.
    Advice(Cow<'static, str>),
}

#[derive(Clone, Debug)]
pub enum Misspelling {
    Of(String),
    /// The pointer at which the kind has a field of this name. `*` stands for any item.
    BelongsAt(String),
    /// It is a key of the user's choice, one level too high: it belongs in one of these maps.
    Under(&'static [&'static str]),
    /// No version of the type can have it, and there is no safe place to move it to.
    Misplaced,
}

impl ValidityFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::Rejected(rejection) if rejection.reason == Reason::WrongType => ("schema-mismatch", Error),
            Self::Rejected(_) | Self::UnknownField { meant: None, .. } => ("invalid-result", Error),
            Self::MayBeRejected(_) => ("may-be-invalid", Warning),
            Self::UnknownField { .. } => ("misspelt-field", Error),
            Self::NewerField { .. } => ("unknown-field", Warning),
        }
    }
}
