//! A container's environment, and the downward API.

use super::{Field, Format, Reason};

const FIELDS_FOR_ENV: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
pub(super) const FIELDS_FOR_VOLUMES: &[&str] =
    &["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"];
const RESOURCES: &[&str] = &[
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
];

pub(super) fn check_variable(variable: Field) {
    variable.require("name").must_be(Format::EnvName);
    let source = variable.get("valueFrom");
    if !source.is_present() {
        return;
    }
    variable.at_most_one(|key| matches!(key, "value" | "valueFrom"));
    source.exactly_one_besides(&[], "must have a source, such as `secretKeyRef`");
    for (key, reference) in source.fields() {
        match key {
            "fieldRef" => check_field_reference(reference, FIELDS_FOR_ENV),
            "resourceFieldRef" => check_resource_reference(reference),
            "configMapKeyRef" | "secretKeyRef" => {
                reference.require("name").must_be(Format::DnsSubdomain);
                reference.require("key").must_be(Format::DataKey);
            }
            _ => {}
        }
    }
}

/// Checks an item of `envFrom`.
pub(super) fn check_source(source: Field) {
    source.get("prefix").must_be(Format::EnvName);
    source.exactly_one_besides(&["prefix"], "must have `configMapRef` or `secretRef`");
    for key in ["configMapRef", "secretRef"] {
        source.get(key).require("name").must_be(Format::NamePrefix);
    }
}

pub(super) fn check_field_reference(reference: Field, supported: &[&'static str]) {
    reference.get("apiVersion").one_of(&["v1"]);
    let path = reference.require("fieldPath");
    let (map, key) = match path.as_str() {
        // The server still takes this old name for `spec.nodeName`.
        Some("spec.host") | None => return,
        Some(text) => text.strip_suffix("']").and_then(|text| text.split_once("['")).unwrap_or_default(),
    };
    let format = match map {
        "metadata.labels" => Format::QualifiedName,
        "metadata.annotations" => Format::AnnotationKey,
        _ => {
            path.one_of(supported);
            return;
        }
    };
    if !format.accepts(key) {
        path.report(Reason::Invalid, format!("the key in brackets must be {format}"));
    }
}

pub(super) fn check_resource_reference(reference: Field) {
    let resource = reference.require("resource");
    if !resource.as_str().is_some_and(|name| name.contains(".hugepages-")) {
        resource.one_of(RESOURCES);
    }
    let divisor = reference.get("divisor");
    let Some((name, amount)) = resource.as_str().zip(divisor.as_quantity()).filter(|&(_, amount)| amount != 0.0) else {
        return;
    };
    if name.ends_with(".cpu") {
        divisor.invalid_if(amount != 1.0 && amount != 0.001, "must be 1 or 1m for CPU");
    } else {
        let is_unit = (0..=6).any(|power| amount == 1000_f64.powi(power) || amount == 1024_f64.powi(power));
        divisor.invalid_if(!is_unit, "must be one unit, such as 1, 1M or 1Mi");
    }
}
