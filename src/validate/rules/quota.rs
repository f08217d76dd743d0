//! What shares out a cluster: ResourceQuotas, LimitRanges and PriorityClasses.

use super::{Field, Format, Reason, pod};
use crate::validate::placeholder::is_placeholder;

/// The amounts of a LimitRange's item, each of which must not be above the later ones.
const ASCENDING: [&str; 4] = ["min", "defaultRequest", "default", "max"];
const COMPUTE: [&str; 4] = ["cpu", "memory", "storage", "ephemeral-storage"];
const COUNTED: [&str; 9] = [
    "pods",
    "services",
    "services.nodeports",
    "services.loadbalancers",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
];

pub(super) fn check_resource_quota(root: Field) {
    check_amounts(root.get_path(&["spec", "hard"]));
}

fn check_amounts(amounts: Field) {
    for (name, amount) in amounts.changed_fields() {
        pod::check_amount(name, amount);
        let resource = name.strip_prefix("requests.").or(name.strip_prefix("limits.")).unwrap_or(name);
        let is_standard = COUNTED.contains(&name) || COMPUTE.contains(&resource) || resource.starts_with("hugepages-");
        if name.contains('/') {
            amount.key_must_be(name, Format::QualifiedName);
        } else if !is_standard && !is_placeholder(name) {
            let detail = "must be a standard resource such as requests.cpu, or a name such as count/jobs.batch";
            amount.without_value().report(Reason::Invalid, detail);
        }
    }
}

pub(super) fn check_limit_range(root: Field) {
    for item in root.get_path(&["spec", "limits"]).unique_by("type").changed_items() {
        let kind = item.require("type");
        if !kind.as_str().is_some_and(|name| name.contains('/')) {
            kind.one_of(&["Pod", "Container", "PersistentVolumeClaim"]);
        }
        for key in ["default", "defaultRequest"].into_iter().filter(|_| kind.as_str() == Some("Pod")) {
            item.get(key).forbid("is not for `type: Pod`");
        }
        for (index, key) in ASCENDING.into_iter().enumerate() {
            check_amounts(item.get(key));
            for (name, amount) in item.get(key).fields() {
                let is_below = |later: &&&'static str| {
                    amount.as_quantity().zip(item.get(later).get(name).as_quantity()).is_some_and(|(a, b)| b < a)
                };
                if let Some(later) = ASCENDING[index + 1..].iter().find(is_below) {
                    amount.report(Reason::Invalid, format!("must not be above `{later}`"));
                }
            }
        }
    }
}

pub(super) fn check_priority_class(root: Field) {
    let name = root.get_path(&["metadata", "name"]);
    if name.as_str().is_some_and(|name| !name.starts_with("system-")) {
        root.get("value").within(i32::MIN.into()..=1_000_000_000);
    }
}
