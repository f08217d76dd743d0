//! Where the values of Secrets were during a run.

use super::Run;
use crate::redact::SecretPlaces;

impl Run {
    /// `applications` are those of the resource, as from [`Run::log_by_resource`].
    pub(crate) fn secret_places(&self, resource: usize, applications: &[usize]) -> SecretPlaces {
        let outcome = &self.outcomes[resource];
        let states = [&outcome.before].into_iter().chain(&outcome.after).map(|state| &state.root);
        SecretPlaces::in_any_of(states).with_changes(applications.iter().flat_map(|&index| &self.log[index].changes))
    }
}
