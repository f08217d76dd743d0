//! Faults in a JSON patch operation on a resource.

use krm_fn::Severity::{Error, Warning};
use krm_fn::yaml::{Kind, Node};

use super::{Class, DocumentError, TruncatedList, Unwritable};
use crate::path::Format;

#[derive(Clone, Debug)]
pub enum JsonFault {
    AddWouldLose { lost: TruncatedList, remedy: Remedy },
    ListAmongItems,
    NotAList { step: String },
    ForeignSelector { step: String, ours: String },
    ReplacesTypo { key: String, meant: String },
    NotText { found: Kind },
    FindsNothing,
    NeedsSeparator,
    BreaksDocument,
    RepeatsKey,
    AddMakesDuplicate { item: String },
    MissingParent { step: String, nearest: Option<String> },
    MissingPath { step: String, nearest: Option<String> },
    UnescapedSlash { corrected: String },
    BadIndex { step: String, length: usize },
    SelectorFitsNothing { step: String, present: TruncatedList },
    SelectorFitsSeveral { step: String, count: usize, narrower: TruncatedList },
    ValueMissesSelector { step: String },
    NotAContainer { found: Kind, step: String },
    NotADocument(DocumentError),
    Unwritable { format: Format, cause: Unwritable },
    TestFailed { wanted: Node, found: Option<Node> },
    ReplaceAddsKey { nearest: Option<String> },
    NegativeIndex,
}

/// What to write in place of an operation that would lose something.
#[derive(Clone, Copy, Debug)]
pub enum Remedy {
    Merge,
    /// The value sets a flag that the old command line has too, which a merge would repeat.
    Restate,
    /// The old value is a string.
    MergeOrAppend,
    /// The old value is a list, and the new one was meant as an item of it.
    AddAtEnd,
    OtherType,
    /// The operation is a `copy` or a `move`.
    RemoveFirst,
}

impl JsonFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::AddWouldLose { .. } => ("add-would-lose", Error),
            Self::ListAmongItems => ("list-among-items", Error),
            Self::NotAList { .. } => ("not-a-list", Error),
            Self::ForeignSelector { .. } => ("foreign-selector", Error),
            Self::ReplacesTypo { .. } => ("replaces-typo", Error),
            Self::NotText { .. } => ("not-text", Error),
            Self::FindsNothing => ("finds-nothing", Error),
            Self::NeedsSeparator => ("needs-separator", Error),
            Self::BreaksDocument | Self::RepeatsKey => ("breaks-document", Error),
            Self::AddMakesDuplicate { .. } => ("add-makes-duplicate", Warning),
            Self::MissingParent { .. } => ("missing-parent", Error),
            Self::MissingPath { .. } => ("missing-path", Error),
            Self::UnescapedSlash { .. } => ("unescaped-slash", Error),
            Self::BadIndex { .. } => ("bad-index", Error),
            Self::SelectorFitsNothing { .. } => ("selector-fits-nothing", Error),
            Self::SelectorFitsSeveral { .. } => ("selector-fits-several", Error),
            Self::ValueMissesSelector { .. } => ("value-misses-selector", Error),
            Self::NotAContainer { .. } => ("path-through-scalar", Error),
            Self::NotADocument(DocumentError::Yaml(error)) if error.kind.is_limit() => ("input-limit", Error),
            Self::NotADocument(_) => ("not-a-document", Error),
            Self::Unwritable { .. } => ("format-cannot-hold", Error),
            Self::TestFailed { .. } => ("test-failed", Error),
            Self::ReplaceAddsKey { .. } => ("replace-adds-key", Warning),
            Self::NegativeIndex => ("negative-index", Warning),
        }
    }
}
