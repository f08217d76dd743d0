//! What `migrate` meets.

use krm_fn::Severity::{Error, Warning};
use krm_fn::yaml::Node;

use super::{Class, Fault, TruncatedList};

#[derive(Clone, Debug)]
pub enum MigrationFault {
    FieldInOtherCase { file: String, written: String, usual: &'static str },
    AbsolutePath { file: String },
    ComponentAlone { folder: String },
    OverlayLacksFolder { overlay: String, folder: String },
    BuildFails { command: String, said: Option<String> },
    NewBuildFails { said: Option<String> },
    CannotPin,
    WouldWriteSecret,
    OverlayWouldDiffer { overlay: String },
    BuildWouldDiffer(BuildDifference),
    Pinned(BuildDifference, Pin),
    ResourceOrderWouldDiffer,
}

/// How today's result differs from what krm-patch makes of the same patches.
#[derive(Clone, Debug)]
pub enum BuildDifference {
    /// Keys, items or resources that only krm-patch's result has.
    Lacks(TruncatedList),
    /// Those that only today's has.
    Has(TruncatedList),
    Value {
        today: Node,
        ours: Node,
    },
    /// A text that is today without its last newline.
    LastNewline,
    /// The order of a list's items.
    Order,
    /// krm-patch has no result.
    Refused(Box<Fault>),
}

/// What keeps today's result.
#[derive(Clone, Debug)]
pub enum Pin {
    /// A directive, an `op` or an option that the patch has gained.
    Added(String),
    /// A pointer with selectors in place of its indexes.
    ByName(String),
    Rewritten,
    PartRemoved,
    ExtraPatch,
}

impl MigrationFault {
    pub(super) fn class(&self) -> Class {
        match self {
            Self::FieldInOtherCase { .. } | Self::AbsolutePath { .. } => ("respell-first", Error),
            Self::ComponentAlone { .. } | Self::OverlayLacksFolder { .. } => ("needs-overlay", Error),
            Self::BuildFails { .. } | Self::NewBuildFails { .. } => ("build-fails", Error),
            Self::CannotPin | Self::WouldWriteSecret => ("cannot-pin", Error),
            Self::BuildWouldDiffer(_) | Self::ResourceOrderWouldDiffer | Self::OverlayWouldDiffer { .. } => {
                ("build-would-differ", Error)
            }
            Self::Pinned(..) => ("pinned", Warning),
        }
    }
}
