//! Faults in the text of a patch, whatever it is applied to.

use krm_fn::Severity::{Error, Warning};
use krm_fn::yaml::{Kind, Node};

use super::Class;
use crate::path::PointerError;

#[derive(Clone, Debug)]
pub enum PatchFault {
    NotAPatch { found: Kind, wanted: Option<Kind> },
    EmptyFile { file: String },
    IndentedWithNoBreakSpace,
    TagWithoutValue,
    RepeatedKey { key: String },
    BadDirective(DirectiveFault),
    BadOperation(OperationFault),
    BadPointer(PointerError),
    IgnoredMember { name: String },
    HeaderInTemplatePatch,
    NameInContainerPatch,
    DeletesEverything,
}

#[derive(Clone, Debug)]
pub enum DirectiveFault {
    UnknownValue { value: Node },
    OnlyInLists { value: &'static str },
    Conflicting,
    DeleteBesideItems,
    DeletesTemplate,
    WantsList { directive: String },
    Typo { key: String, meant: String },
    NotRetained { key: String },
}

#[derive(Clone, Debug)]
pub enum OperationFault {
    NotAMap,
    UnknownOp { nearest: Option<&'static str> },
    Lacks { member: &'static str },
    UnknownMember { member: String, meant: Option<&'static str>, own: &'static [&'static str] },
    BadFind,
    NoSuchGroup { group: String },
    WrongKind { member: &'static str, wanted: Kind },
    NotInStrictMode { op: &'static str },
    NotOnThisOp { op: &'static str, member: &'static str },
    MovesIntoItself,
    RemovesRoot,
    WildcardNotAllowed,
}

impl PatchFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::NotAPatch { .. } => ("not-a-patch", Error),
            Self::EmptyFile { .. } => ("empty-patch-file", Error),
            Self::IndentedWithNoBreakSpace | Self::TagWithoutValue => ("syntax", Error),
            Self::RepeatedKey { .. } => ("repeated-key", Error),
            Self::BadDirective(_) => ("bad-directive", Error),
            Self::BadOperation(_) => ("bad-operation", Error),
            Self::BadPointer(_) => ("bad-pointer", Error),
            Self::IgnoredMember { .. } => ("ignored-member", Warning),
            Self::HeaderInTemplatePatch | Self::NameInContainerPatch => ("header-in-template-patch", Error),
            Self::DeletesEverything => ("deletes-everything", Error),
        }
    }
}
