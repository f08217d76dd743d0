//! Explains a run from its change log: what each patch matched, missed and changed, and what is dead weight.

mod answers;
mod build;
mod dead_weight;
mod failures;
mod field;
mod field_query;
mod ledger;
mod lines_of;
mod model;
mod near;
mod reads;
mod resource;
mod text;
mod trace;
mod untraced;

use krm_fn::{Host, Resource};

pub use self::field_query::FieldQuery;
pub use self::model::Explanation;
use self::near::NearMisses;
pub use self::resource::ResourceQuery;
use super::quote::is_unsafe;
use crate::config::Plan;
use crate::engine::{self, Run};

/// What an explanation is narrowed to.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    /// Only these resources.
    pub resource: Option<ResourceQuery>,
    /// Only this field.
    pub field: Option<FieldQuery>,
}

impl Explanation {
    /// Runs a plan, as [`engine::run`] does, and explains the run.
    pub fn of(plan: &Plan, resources: Vec<Resource>, host: Host, focus: &Focus) -> (Run, Self) {
        let mut near_misses = NearMisses::new(plan, &resources, focus.resource.as_ref());
        let run = engine::run_watched(plan, resources, host, &mut |selected| near_misses.note(selected));
        let explanation = build::explanation(plan, &run, near_misses.by_patch, focus);
        (run, explanation)
    }

    /// Whether a patch in focus changes nothing, or has a line of which later patches leave nothing.
    pub fn has_dead_weight(&self) -> bool {
        !self.dead_weight.is_empty()
    }

    /// The explanation as a JSON object, ending in a newline.
    pub fn to_json(&self) -> String {
        let mut json = serde_json::to_string_pretty(self).unwrap_or_default();
        json.push('\n');
        // JSON lets a string hold some characters that a terminal would obey.
        let needs_escape = |character: char| character > '~' && is_unsafe(character);
        while let Some(character) = json.chars().find(|&character| needs_escape(character)) {
            json = json.replace(character, &format!("\\u{:04x}", u32::from(character)));
        }
        json
    }
}
