//! Requests and limits.

use super::{Field, Format, Reason};
use crate::validate::placeholder::is_placeholder;

const STANDARD: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

pub(super) fn check(resources: Field) {
    let (requests, limits) = (resources.get("requests"), resources.get("limits"));
    for (name, amount) in requests.fields().chain(limits.fields()) {
        check_amount(name, amount);
        if name.contains('/') {
            amount.key_must_be(name, Format::QualifiedName);
        } else if !STANDARD.contains(&name) && !name.starts_with("hugepages-") && !is_placeholder(name) {
            let detail = "must be cpu, memory, ephemeral-storage, hugepages-SIZE, or a name such as example.com/gpu";
            amount.without_value().report(Reason::Invalid, detail);
        }
    }
    let names = || requests.fields().chain(limits.fields());
    if let Some((_, pages)) = names().find(|(name, _)| name.starts_with("hugepages-")) {
        let is_decided = !requests.is_placeholder() && !limits.is_placeholder();
        let is_alone = is_decided && !names().any(|(name, _)| matches!(name, "cpu" | "memory"));
        pages.without_value().invalid_if(is_alone, "huge pages need `cpu` or `memory` beside them");
    }
    for (name, request) in requests.fields() {
        let limit = limits.get(name);
        let amounts = request.as_quantity().zip(limit.as_quantity());
        if is_extended(name) || name.starts_with("hugepages-") {
            let is_unequal = amounts.map_or(!limit.is_present() && !limits.is_placeholder(), |(a, b)| a != b);
            request.invalid_if(is_unequal, "must have an equal limit, since this resource cannot be overcommitted");
        } else if amounts.is_some_and(|(request, limit)| request > limit) {
            request
                .report(Reason::Invalid, "a request must not be above its limit")
                .advise("set the request and the limit together");
        }
    }
}

/// Checks the quantity of the resource that has this name.
pub(in crate::validate::rules) fn check_amount(name: &str, amount: Field) {
    amount.quantity_not_negative();
    let is_counted = is_extended(name) || matches!(name, "pods" | "services" | "secrets" | "configmaps");
    amount.invalid_if(is_counted && amount.as_quantity().is_some_and(|it| it.fract() != 0.0), "must be a whole number");
}

fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/") && !name.starts_with("requests.") && !is_placeholder(name)
}
