//! HorizontalPodAutoscalers.

use super::{Field, Format};

/// Each type of metric, and the field that describes it.
const SOURCES: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

pub(super) fn check(root: Field) {
    let spec = root.require("spec");
    let target = spec.require("scaleTargetRef");
    check_reference(target);
    let version = target.get("apiVersion");
    version.invalid_if(version.as_str().is_some_and(|text| text.matches('/').count() > 1), "must be GROUP/VERSION");

    let is_core = version.str_or("").is_some_and(|text| !text.contains('/'));
    let needs_group =
        target.get("kind").as_str().is_some_and(|kind| !matches!(kind, "ReplicationController" | "DeploymentConfig"));
    version.invalid_if(is_core && needs_group, "must have the kind's group, such as apps/v1");

    let metrics = spec.get("metrics");
    // A cluster may scale to zero, but only by a metric that does not come from the pods.
    let outlives_pods = |metric: Field| metric.get("object").is_present() || metric.get("external").is_present();
    let floor = if metrics.is_placeholder() || metrics.items().any(outlives_pods) { 0 } else { 1 };
    let (least, most) = (spec.get("minReplicas").at_least(floor), spec.require("maxReplicas").at_least(1));
    let is_crossed = least.as_integer().zip(most.as_integer()).is_some_and(|(least, most)| most < least);
    most.invalid_if(is_crossed, "must not be below `minReplicas`");
    spec.get("targetCPUUtilizationPercentage").at_least(1);
    metrics.changed_items().for_each(check_metric);
    spec.get("behavior").changed_fields().for_each(|(_, rules)| check_scaling_rules(rules));
}

fn check_reference(reference: Field) {
    reference.require("kind").must_be(Format::PathSegment);
    reference.require("name").must_be(Format::PathSegment);
}

fn check_metric(metric: Field) {
    let chosen = metric.require("type").one_of(&SOURCES.map(|(name, _)| name)).as_str();
    metric.at_most_one(|key| key != "type");
    let Some((_, key)) = SOURCES.into_iter().find(|(name, _)| chosen == Some(name)) else { return };
    let source = metric.require_because(key, "the metric's `type` needs it");
    let target = source.require("target");
    target.require("type").one_of(&["Utilization", "Value", "AverageValue"]);
    target.get("averageUtilization").at_least(1);
    for amount in [target.get("value"), target.get("averageValue")] {
        amount.invalid_if(amount.as_quantity().is_some_and(|amount| amount <= 0.0), "must be above 0");
    }
    if matches!(key, "resource" | "containerResource") {
        source.require("name");
        target.exactly_one_of(&["averageUtilization", "averageValue"]);
    } else {
        source.require("metric").require("name").must_be(Format::PathSegment);
    }
    match key {
        "containerResource" => _ = source.require("container").must_be(Format::DnsLabel),
        "pods" => _ = target.require("averageValue"),
        "external" => target.exactly_one_of(&["value", "averageValue"]),
        "object" => {
            check_reference(source.require("describedObject"));
            if !target.get("value").is_present() {
                target.require_because("averageValue", "the target needs `value` or `averageValue`");
            }
        }
        _ => {}
    }
}

fn check_scaling_rules(rules: Field) {
    rules.get("stabilizationWindowSeconds").within(0..=3600);
    rules.not_empty(&["selectPolicy"]);
    rules.get("selectPolicy").one_of(&["Max", "Min", "Disabled"]);
    rules.get("tolerance").quantity_not_negative();
    for policy in rules.get("policies").items() {
        policy.require("type").one_of(&["Pods", "Percent"]);
        policy.require("value").at_least(1);
        policy.require("periodSeconds").within(1..=1800);
    }
}
