//! Faults in a strategic merge.

use krm_fn::Severity::{Error, Warning};
use krm_fn::yaml::Kind;

use super::{Class, TruncatedList};

#[derive(Clone, Debug)]
pub enum MergeFault {
    ListWouldLose { lost: TruncatedList },
    ListShrinks,
    KindMismatch { base: Kind, patch: Kind },
    ItemLacksKey { key: String },
    BaseItemLacksKey { key: String },
    NoKeyToMergeBy,
    ItemFitsSeveral { item: String, key: TruncatedList },
    DuplicateInBase { item: String },
    DuplicateInPatch { item: String },
    ContainerWithoutImage { name: String, present: TruncatedList },
    NothingToDelete { item: String },
    EmptyListChangesNothing,
    ItemsReordered,
    VariableUsedTooEarly { variable: String },
    OrderOmitsItem { item: String },
    NullRemovesNothing,
    BookkeepingKept,
}

impl MergeFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::ListWouldLose { .. } => ("list-would-lose", Error),
            Self::ListShrinks => ("list-shrinks", Warning),
            Self::KindMismatch { .. } => ("type-mismatch", Error),
            Self::ItemLacksKey { .. } => ("item-lacks-key", Error),
            Self::BaseItemLacksKey { .. } => ("base-item-lacks-key", Warning),
            Self::NoKeyToMergeBy => ("no-key-to-merge-by", Error),
            Self::ItemFitsSeveral { .. } => ("item-fits-several", Error),
            Self::DuplicateInBase { .. } => ("duplicate-in-base", Warning),
            Self::DuplicateInPatch { .. } => ("duplicate-in-patch", Warning),
            Self::ContainerWithoutImage { .. } => ("container-without-image", Error),
            Self::NothingToDelete { .. } => ("nothing-to-delete", Warning),
            Self::EmptyListChangesNothing => ("empty-list-changes-nothing", Warning),
            Self::ItemsReordered => ("items-reordered", Warning),
            Self::VariableUsedTooEarly { .. } => ("variable-used-too-early", Warning),
            Self::OrderOmitsItem { .. } => ("order-omits-item", Error),
            Self::NullRemovesNothing => ("null-removes-nothing", Warning),
            Self::BookkeepingKept => ("bookkeeping-kept", Warning),
        }
    }
}
