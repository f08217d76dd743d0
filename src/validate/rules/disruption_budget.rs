//! PodDisruptionBudgets.

use super::{Field, labels};

pub(super) fn check(root: Field) {
    let spec = root.get("spec");
    spec.at_most_one(|key| matches!(key, "minAvailable" | "maxUnavailable"));
    spec.get("minAvailable").count_up_to_all();
    spec.get("maxUnavailable").count_up_to_all();
    labels::check_selector(spec.get("selector"));
}
