//! The words for faults in a run as a whole.

use krm_fn::yaml::{MAX_DEPTH, MAX_EXPANDED_NODES, MAX_EXPANSION, MAX_INPUT_BYTES};

use super::Words;
use crate::problem::quote::list;
use crate::problem::{Problem, RunFault, Suggestion, TruncatedList};
use crate::report::Redactor;

const STABLE_WAYS: &str = "name items by a selector such as `[name=app]`, add with `op: merge`, \
    and mark what may be done already `optional: true`";

pub(super) fn of(fault: &RunFault, problem: &Problem, redactor: Redactor) -> Words {
    match fault {
        RunFault::AlreadyGone { what } => say!(
            "{what} is not there; an earlier render may have removed or renamed it",
            "if it never was there, correct the patch; else the patch has done its work, and can go"
        ),
        RunFault::NotRepeatable { fails } => {
            let outcome = if *fails { "fail" } else { "change the result again" };
            let fix = match problem.suggestions.first().filter(|_| !redactor.hides_values) {
                Some(stable) => format!("write {}", list(&changed_members(stable), |member| format!("`{member}`"))),
                None => STABLE_WAYS.to_owned(),
            };
            say!("kpt renders in place, and in a second render this patch would {outcome}", "{fix}")
        }
        RunFault::StaleChecksum { workload } => say!(
            "{workload} uses this data, and its `checksum/…` annotation is from before the patch, so its pods will not restart",
            "add `options: {{rollWorkloads: true}}`"
        ),
        RunFault::OutputTooLarge => {
            let (nodes, mebibytes) = (MAX_EXPANDED_NODES / 1_000_000, MAX_INPUT_BYTES >> 20);
            say!(
                "the output would be too large: the limit is {MAX_EXPANSION} times the size of the patch and its resource, and {nodes} million values or {mebibytes} MiB in all",
                "look for a `copy` or a `*` that feeds on its own result",
            )
        }
        RunFault::StringsTooDeep { limit } => say!(
            "the pointer passes the limit of {limit} strings inside one another",
            "replace one of the outer strings whole"
        ),
        RunFault::OutputTooDeep => say!(
            "the output would nest deeper than the limit of {MAX_DEPTH} levels",
            "look for a `copy` or a `move` that feeds on its own result"
        ),
    }
}

/// What a corrected operation has that the old one has not, each as `op: merge`.
fn changed_members(operation: &Suggestion) -> TruncatedList {
    let changed = operation.with.view().fields().filter(|&(key, value)| operation.replace.get(key) != Some(value));
    changed.map(|(key, value)| format!("{key}: {}", value.text())).collect()
}
