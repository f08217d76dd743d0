//! The workloads that keep pods running.

use super::checks::Count;
use super::pod::{self, Owner};
use super::{Field, Format, Reason, labels, storage};

const DEFAULT_PROGRESS_DEADLINE: i64 = 600;

pub(super) fn check_replication_controller(root: Field) {
    let spec = root.require("spec");
    let template = check_pods(spec, Owner::default());
    labels::check(spec.get("selector"));
    labels::check_all_match(spec.get("selector"), template.get_path(&["metadata", "labels"]));
}

pub(super) fn check_replica_set(root: Field) {
    check_selected_pods(root.require("spec"), Owner::default());
}

pub(super) fn check_deployment(root: Field) {
    let spec = root.require("spec");
    check_selected_pods(spec, Owner::default());
    let deadline = spec.get("progressDeadlineSeconds");
    let seconds = deadline.integer_or(DEFAULT_PROGRESS_DEADLINE).zip(spec.get("minReadySeconds").integer_or(0));
    let is_too_soon = seconds.is_some_and(|(deadline, ready)| deadline <= ready);
    deadline.invalid_if(is_too_soon, "must be above `minReadySeconds`, and is 600 by default");

    let rolling = rolling_update(spec.get("strategy"), "Recreate");
    let (unavailable, surge) = (rolling.get("maxUnavailable").count_up_to_all(), rolling.get("maxSurge").count());
    let is_stuck = unavailable.is_some_and(Count::is_zero) && surge.is_some_and(Count::is_zero);
    rolling.invalid_if(is_stuck, "`maxUnavailable` and `maxSurge` may not both be 0");
}

pub(super) fn check_daemon_set(root: Field) {
    let spec = root.require("spec");
    check_selected_pods(spec, Owner::default());
    let strategy = spec.get("updateStrategy");
    if strategy.get("type").str_or("RollingUpdate") == Some("RollingUpdate") {
        let rolling = strategy.get("rollingUpdate");
        let is_zero = |key, default| {
            let field = rolling.get(key);
            if field.is_present() { field.count_up_to_all().map(Count::is_zero) } else { Some(default) }
        };
        let zeros = is_zero("maxUnavailable", false).zip(is_zero("maxSurge", true));
        let detail = "exactly one of `maxUnavailable` (1 by default) and `maxSurge` (0 by default) must be 0";
        rolling.invalid_if(zeros.is_some_and(|(unavailable, surge)| unavailable == surge), detail);
    }
}

pub(super) fn check_stateful_set(root: Field) {
    let spec = root.require("spec");
    let claims = spec.get("volumeClaimTemplates");
    check_selected_pods(spec, Owner { claim_templates: Some(claims), ..Owner::default() });
    for claim in claims.changed_items() {
        claim.require("metadata").require("name").must_be(Format::DnsLabel);
        storage::check_claim_spec(claim.require("spec"));
    }
    spec.get("serviceName").must_be(Format::DnsLabel);
    spec.get("ordinals").not_negative(&["start"]);
    for (_, policy) in spec.get("persistentVolumeClaimRetentionPolicy").fields() {
        policy.one_of(&["Retain", "Delete"]);
    }
    let rolling = rolling_update(spec.get("updateStrategy"), "OnDelete");
    rolling.not_negative(&["partition"]);
    let unavailable = rolling.get("maxUnavailable");
    unavailable.invalid_if(unavailable.count_up_to_all().is_some_and(Count::is_zero), "may not be 0");
}

/// A strategy's `rollingUpdate`, which its `other_type` may not have.
fn rolling_update<'c, 'a>(strategy: Field<'c, 'a>, other_type: &str) -> Field<'c, 'a> {
    let rolling = strategy.get("rollingUpdate");
    if strategy.get("type").as_str() == Some(other_type) {
        rolling.forbid("is only for `type: RollingUpdate`");
    }
    rolling
}

fn check_selected_pods<'c, 'a>(spec: Field<'c, 'a>, owner: Owner<'c, 'a>) {
    let pod_labels = check_pods(spec, owner).get_path(&["metadata", "labels"]);
    let selector = spec.require("selector");
    if selector.is_changed() || pod_labels.is_changed() {
        labels::check_selector(selector);
        labels::check_selects(selector, pod_labels);
        let has_terms = selector.fields().any(|(_, terms)| terms.len() > 0 || terms.is_placeholder());
        selector.invalid_if(selector.is_map() && !has_terms, "may not be empty");
    }
}

/// Returns the template.
fn check_pods<'c, 'a>(spec: Field<'c, 'a>, owner: Owner<'c, 'a>) -> Field<'c, 'a> {
    spec.not_negative(&["replicas", "minReadySeconds"]);
    if owner.claim_templates.is_none() {
        spec.not_negative(&["revisionHistoryLimit"]);
    }
    let template = spec.require("template");
    pod::check_template(template, owner);
    let pod = template.get("spec");
    let restart = pod.get("restartPolicy");
    if matches!(restart.as_str(), Some("Never" | "OnFailure")) {
        restart.report(Reason::Unsupported, "must be Always: only Jobs and single pods may end");
    }
    pod.get("activeDeadlineSeconds").forbid("only Jobs and single pods may have a deadline");
    template
}
