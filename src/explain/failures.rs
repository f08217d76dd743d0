//! Which patches have an error.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::locations::entry_of;
use super::model::{PatchRef, PatchReport, Status};
use crate::config::{Patch, Plan};
use crate::engine::Run;
use crate::problem::PatchName;

pub(super) struct Failures<'r> {
    /// The index in the plan from which on the run cannot be trusted.
    pub first: usize,
    /// By config and number.
    failed: HashSet<(&'r str, usize)>,
    /// Patches that the plan left out, by the index that they would have had and their number.
    rejected: BTreeMap<(usize, &'r str, usize), PatchRef>,
}

impl<'r> Failures<'r> {
    pub fn of(plan: &'r Plan, run: &'r Run) -> Self {
        let mut numbers: HashMap<&str, BTreeMap<usize, usize>> = HashMap::default();
        for (index, Patch { name: PatchName { number, config }, .. }) in plan.patches.iter().enumerate() {
            numbers.entry(config).or_default().entry(*number).or_insert(index);
        }
        let mut failures = Self { first: plan.patches.len(), failed: HashSet::default(), rejected: BTreeMap::new() };
        for problem in run.problems.iter().filter(|problem| problem.is_error()) {
            let Some((origin, number)) = problem.origin.as_deref().and_then(|origin| Some((origin, origin.patch?)))
            else {
                // A whole config is missing, and with it whatever would give the other patches a purpose.
                failures.first = 0;
                continue;
            };
            let siblings = numbers.get(&*origin.config);
            let earlier =
                siblings.and_then(|siblings| siblings.range(..number).next_back()).map(|(_, index)| index + 1);
            let index = earlier.or_else(|| siblings?.values().next().copied()).unwrap_or(0);
            failures.first = failures.first.min(index);
            failures.failed.insert((&origin.config, number));
            if !siblings.is_some_and(|siblings| siblings.contains_key(&number)) {
                failures.rejected.entry((index, &origin.config, number)).or_insert_with(|| entry_of(origin));
            }
        }
        failures
    }

    pub fn status(&self, index: usize, patch: &Patch) -> Status {
        if self.failed.contains(&(&*patch.name.config, patch.name.number)) {
            Status::Failed
        } else if index >= self.first {
            Status::AfterFailure
        } else {
            Status::Ran
        }
    }

    /// The patches that could not be read, and stand just before this index in the plan.
    pub fn rejected_before(&self, index: usize) -> impl Iterator<Item = PatchReport<'_>> {
        self.rejected.range((index, "", 0)..(index + 1, "", 0)).map(|(_, patch)| PatchReport {
            patch: patch.clone(),
            status: Status::Failed,
            selects: Default::default(),
            match_count: 0,
            matches: Default::default(),
            near_misses: Default::default(),
        })
    }
}
