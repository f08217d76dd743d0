//! Faults in a strategic merge.

use krm_fn::Severity::{Error, Warning};
use krm_fn::yaml::{Kind, Node};

use super::{Class, TruncatedList};

#[derive(Clone, Debug)]
pub enum MergeFault {
    ListWouldLose { lost: TruncatedList, keep: Keep },
    TextWouldLose { lost: TruncatedList, is_document: bool },
    HidesData,
    HiddenByStringData,
    BlankKey,
    ValueIsComment,
    BlankEmptyDir,
    NullMayBeBlank,
    RemovesTypo { name: String, meant: String },
    EmptyMapChangesNothing,
    KindMismatch { base: Kind, patch: Kind },
    ItemLacksKey { key: String },
    BaseItemLacksKey { key: String },
    NoKeyToMergeBy,
    ItemFitsSeveral { item: String, key: TruncatedList },
    DuplicateInBase { item: String },
    DuplicateInPatch { item: String },
    ContainerWithoutImage { name: String, present: TruncatedList },
    ContainerRunsSameImage { name: String, meant: String },
    NothingToDelete { item: String },
    EmptyListChangesNothing,
    ItemsReordered,
    VariableUsedTooEarly { variable: String },
    OrderOmitsItem { item: String },
    NullRemovesNothing,
    BookkeepingKept,
}

/// How a patch can keep what its list would drop.
#[derive(Clone, Debug)]
pub enum Keep {
    Merging,
    /// The list is a command line, and the patch has some of its words already.
    Restating,
    /// The patch seems to state a part of the item at `path`, in a list whose items have no identity.
    Editing {
        path: String,
    },
    /// The patch seems to give the only item a new identity.
    Renaming {
        path: String,
        value: Node,
    },
}

impl MergeFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::ListWouldLose { .. } => ("list-would-lose", Error),
            Self::TextWouldLose { .. } | Self::HidesData => ("text-would-lose", Error),
            Self::HiddenByStringData => ("hidden-by-string-data", Error),
            Self::BlankKey | Self::NullMayBeBlank | Self::ValueIsComment | Self::BlankEmptyDir => ("blank-key", Error),
            Self::RemovesTypo { .. } => ("removes-typo", Error),
            Self::EmptyMapChangesNothing => ("empty-map-changes-nothing", Warning),
            Self::KindMismatch { .. } => ("type-mismatch", Error),
            Self::ItemLacksKey { .. } => ("item-lacks-key", Error),
            Self::BaseItemLacksKey { .. } => ("base-item-lacks-key", Warning),
            Self::NoKeyToMergeBy => ("no-key-to-merge-by", Error),
            Self::ItemFitsSeveral { .. } => ("item-fits-several", Error),
            Self::DuplicateInBase { .. } => ("duplicate-in-base", Warning),
            Self::DuplicateInPatch { .. } => ("duplicate-in-patch", Warning),
            Self::ContainerWithoutImage { .. } => ("container-without-image", Error),
            Self::ContainerRunsSameImage { .. } => ("container-runs-same-image", Error),
            Self::NothingToDelete { .. } => ("nothing-to-delete", Warning),
            Self::EmptyListChangesNothing => ("empty-list-changes-nothing", Error),
            Self::ItemsReordered => ("items-reordered", Warning),
            Self::VariableUsedTooEarly { .. } => ("variable-used-too-early", Error),
            Self::OrderOmitsItem { .. } => ("order-omits-item", Error),
            Self::NullRemovesNothing => ("null-removes-nothing", Warning),
            Self::BookkeepingKept => ("bookkeeping-kept", Warning),
        }
    }
}
