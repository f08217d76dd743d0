//! Reads kustomizations, and runs the real kustomize on a scratch copy of them. Nothing here writes to the user's files.

mod find;
mod graph;
mod kustomization;
mod marker;
mod own_functions;
mod program;
mod recorder;
mod scratch;
mod snapshot;
mod stderr;
mod variant;

pub(crate) use self::find::{files_under, is_ignored, kustomization_folders};
pub(crate) use self::kustomization::{Kustomization, Phase, edited, field_for, is_inline, part_of};
pub(crate) use self::marker::image_marker_line;
pub use self::own_functions::build_with_own_functions;
pub(crate) use self::program::{Build, Kustomize};
pub use self::recorder::record;
pub(crate) use self::recorder::{recorder, recordings};
pub(crate) use self::scratch::Scratch;
pub(crate) use self::{
    graph::{Graph, local_folder},
    snapshot::{Snapshot, Snapshots, Unbuilt},
    variant::{Part, Variant, absolute},
};
use crate::problem::Fault;
pub use crate::problem::Need;

/// Our own name on `PATH`, by which kustomize starts the function.
pub(crate) const PROGRAM: &str = "krm-patch";

/// The flag with which kustomize inflates `helmCharts`.
pub const ENABLE_HELM: &str = "--enable-helm";

type Result<T> = std::result::Result<T, Box<Fault>>;

fn failure(fault: impl Into<Fault>) -> Box<Fault> {
    Box::new(fault.into())
}
