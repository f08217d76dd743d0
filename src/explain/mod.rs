//! Explains a run from its change log: what each patch matched, missed and changed, and what is dead weight.

mod dead_weight;
mod failures;
mod field;
mod json;
mod locations;
mod model;
mod near_misses;
mod overwrites;
mod query;
mod reads;
mod reports;
mod text;
mod value_ids;

use krm_fn::{Host, Resource};

use self::model::NearMiss;
use self::near_misses::NearMisses;
pub use self::query::{FieldQuery, Focus, ResourceQuery};
pub use self::reports::Explanation;
use crate::config::Plan;
use crate::engine::{self, Run};

/// A run, with what its log cannot tell afterwards: which resources each patch nearly matched.
pub struct WatchedRun {
    /// The same as from [`engine::run`].
    pub run: Run,
    focus: Focus,
    /// For each patch.
    near_misses: Vec<Vec<NearMiss>>,
}

impl WatchedRun {
    /// Runs a plan.
    pub fn new(plan: &Plan, resources: Vec<Resource>, host: Host, focus: Focus) -> Self {
        let mut near_misses = NearMisses::new(plan, &resources, focus.resource.as_ref());
        let run = engine::run_watched(plan, resources, host, &mut |selected| near_misses.note(selected));
        Self { near_misses: near_misses.finish(&run), run, focus }
    }

    /// What to say if the resource in focus is not in the input.
    pub fn unknown_resource(&self) -> Option<String> {
        self.focus.resource.as_ref()?.fault_among(&self.run.outcomes)
    }
}
