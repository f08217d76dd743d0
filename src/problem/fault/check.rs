//! What `check` finds in the patches of stock kustomize.

use krm_fn::Severity::{Error, Warning};
use krm_fn::yaml::Node;

use super::{Class, Fault, TruncatedList};

#[derive(Clone, Debug)]
pub enum CheckFault {
    /// `lost` is empty if only `cause` can tell what it is.
    Dropped {
        lost: TruncatedList,
        cause: Option<Box<Fault>>,
    },
    DirectiveWritten {
        directive: String,
    },
    PatchFails {
        said: Option<String>,
    },
    /// kustomize fails on it, since it has no `metadata.name`.
    PatchLacksName,
    /// kustomize does not set or add this.
    Ignored,
    /// kustomize does not remove this.
    Kept,
    ValueDiffers {
        meant: Option<Node>,
        real: Node,
    },
    InitContainersReordered,
    VariableMovedUp {
        variable: String,
    },
    ChangesNothing,
    /// A fault that our engine finds too. It keeps its code, and gets a fix that kustomize understands.
    Shared(Box<Fault>),
    /// An error of our engine in a patch on which kustomize fails too.
    BothFail(Box<Fault>),
    /// An invalid result where ours is valid. It keeps its code too.
    MergedBadly(Box<Fault>),
    FunctionUnguarded,
    StaleExport {
        folder: String,
        still_builds: bool,
    },
    NothingChecked {
        folder: String,
    },
    NoPreview {
        folder: String,
        reason: SkipReason,
    },
    NoPatches {
        folder: String,
    },
    BadBaseline {
        file: String,
        line: usize,
    },
}

/// What else there is to say of a finding.
#[derive(Clone, Debug)]
pub enum Note {
    /// No replacement is offered, since Flux updates this line of the patch file.
    ImageMarker { line: usize },
    /// No replacement is offered, since an `add` empties a list or a map.
    AddEmpties,
    /// Without its fault, the patch would change nothing.
    NothingElse,
    /// A comment would accept the finding, but for a typo.
    MisspeltAllow { written: String, code: &'static str },
}

/// What a build needs that kustomize can only do with side effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It fetches a base or a file.
    Remote,
    /// It inflates a chart.
    Helm,
    /// It runs a function or a plugin.
    Function,
}

/// Why something is not checked.
#[derive(Clone, Debug)]
pub enum SkipReason {
    /// `folder` is the kustomization with that need, if it is another one.
    Needs {
        need: Need,
        folder: Option<String>,
    },
    BuildFails {
        said: Option<String>,
    },
    Unreadable(Box<Fault>),
    /// It uses a kustomization that uses itself.
    Cycle {
        folder: String,
    },
    UnusedComponent,
    OtherRepository,
    UnknownSource,
    PathNotFound {
        path: String,
    },
    Template,
    PostRenderer,
}

impl CheckFault {
    /// Whether it is about something that kustomize does, and our engine does not.
    pub(crate) fn is_difference(&self) -> bool {
        !matches!(
            self,
            Self::ChangesNothing
                | Self::FunctionUnguarded
                | Self::StaleExport { .. }
                | Self::Shared(_)
                | Self::BothFail(_)
        )
    }

    pub(super) fn class(&self) -> Class {
        match self {
            Self::Dropped { .. } => ("config-dropped", Error),
            Self::DirectiveWritten { .. } => ("directive-written", Error),
            Self::PatchFails { .. } | Self::PatchLacksName => ("patch-fails", Error),
            Self::Ignored | Self::Kept => ("patch-ignored", Warning),
            Self::ValueDiffers { .. } => ("value-differs", Warning),
            Self::InitContainersReordered | Self::VariableMovedUp { .. } => ("order-changed", Warning),
            Self::ChangesNothing => ("changes-nothing", Warning),
            Self::Shared(fault) | Self::BothFail(fault) | Self::MergedBadly(fault) => fault.class(),
            Self::FunctionUnguarded => ("function-unguarded", Warning),
            Self::StaleExport { .. } => ("stale-export", Error),
            Self::NothingChecked { .. } | Self::NoPreview { .. } | Self::NoPatches { .. } => ("nothing-checked", Error),
            Self::BadBaseline { .. } => ("bad-baseline", Error),
        }
    }
}
