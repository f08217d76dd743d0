//! Compiles a config into ordinary kustomize patches, for builds that cannot run functions.
//!
//! The patches come from comparing each resource before and after the run, so edits that cancel out or build on each
//! other leave no trace. The log says which item became which, and which old values the result depends on. Those are
//! guarded by `test`s.

mod diff;
mod generated;
mod guards;
mod into;
mod item_key;
mod operation;
mod patches;
mod resource;
mod selection;
mod site;
mod sources;
mod target;
mod trace;
mod verify;

use krm_fn::yaml::NodeRef;

pub(crate) use self::generated::is_generated;
pub use self::generated::{Listing, Settings};
pub use self::into::{Export, NewFile, into, lists_export, refresh, resources_at_patches};
pub use self::patches::patches;
pub(crate) use self::patches::patches_for_advice;
pub(crate) use self::sources::check_maintained_in_place;
pub(crate) use self::verify::{Stale, find_stale};
use crate::path::{Path, Step};
use crate::problem::{ExportFault, Fault, Problem};

/// Why there is no export.
#[derive(Debug)]
pub struct Refusal(pub Vec<Problem>);

impl<F: Into<Fault>> From<F> for Refusal {
    fn from(fault: F) -> Self {
        Self(vec![Problem::new(fault)])
    }
}

/// Why one resource has no patch, and the place in it.
type Refused = (ExportFault, Path);

const ANNOTATIONS: [&str; 2] = ["metadata", "annotations"];

/// Whether the value at a path is, or holds, the resource's annotations.
fn holds_annotations(path: &Path) -> bool {
    path.depth() <= ANNOTATIONS.len() && path.steps().zip(ANNOTATIONS).all(|(step, key)| step == Step::Key(key))
}

fn item(index: usize) -> Step<'static> {
    Step::Item { index, label: None }
}

/// The fields or items of a value, each with the step to it.
fn children(value: NodeRef<'_>) -> impl Iterator<Item = (Step<'_>, NodeRef<'_>)> {
    let fields = value.fields().map(|(key, field)| (Step::Key(key), field));
    fields.chain(value.items().enumerate().map(|(index, child)| (item(index), child)))
}
