//! PersistentVolumes, their claims and their classes.

use super::{Field, Format, labels, pod};
use crate::schema::VOLUME_SETTINGS;

pub(super) fn check_claim_spec(spec: Field) {
    check_shared(spec);
    check_size(spec.require("resources").require("requests"));
    labels::check_selector(spec.get("selector"));
    for source in [spec.get("dataSource"), spec.get("dataSourceRef")] {
        source.require("name");
        source.require("kind");
        source.get("apiGroup").must_be(Format::DnsSubdomain);
    }
}

pub(super) fn check_volume(root: Field) {
    let spec = root.require("spec");
    check_shared(spec);
    check_size(spec.require("capacity"));
    spec.exactly_one_besides(VOLUME_SETTINGS, "must have a source, such as `csi` or `nfs`");
    spec.fields().for_each(|(key, source)| check_source(key, source));
    spec.get("csi").require("volumeHandle");
    if spec.get("local").is_present() {
        spec.require_because("nodeAffinity", "a local volume needs it");
    }
    pod::check_node_selector(spec.get("nodeAffinity").require("required"));
}

/// Checks a source that both pods and PersistentVolumes may have.
pub(super) fn check_source(key: &str, source: Field) {
    match key {
        "hostPath" | "local" => _ = source.require("path").must_be(Format::DescendingPath),
        "nfs" => {
            source.require("server");
            source.require("path").must_be(Format::AbsolutePath);
        }
        "csi" => {
            let driver = source.require("driver");
            let is_invalid = |name: &str| name.len() > 63 || !Format::DnsSubdomain.accepts(&name.to_lowercase());
            driver.invalid_if(driver.as_str().is_some_and(is_invalid), "must be a DNS name of at most 63 characters");
        }
        _ => {}
    }
}

fn check_shared(spec: Field) {
    let modes = spec.require("accessModes");
    let is_single_pod = |mode: &Field| mode.as_str() == Some("ReadWriteOncePod");
    if let Some(mode) = modes.items().find(is_single_pod) {
        let has_others = modes.items().any(|other| !is_single_pod(&other) && !other.is_placeholder());
        mode.invalid_if(has_others, "may not be combined with other modes");
    }
    spec.not_empty(&["volumeMode"]);
    spec.get("storageClassName").must_be(Format::DnsSubdomain);
    spec.get("volumeAttributesClassName").must_be(Format::DnsSubdomain);
}

fn check_size(amounts: Field) {
    let size = amounts.require("storage");
    size.invalid_if(size.as_quantity().is_some_and(|bytes| bytes <= 0.0), "must be above 0");
}

pub(super) fn check_class(root: Field) {
    root.require("provisioner").must_be(Format::AnnotationKey);
    root.not_empty(&["volumeBindingMode"]);
    root.get("reclaimPolicy").one_of(&["Delete", "Retain"]);
    for term in root.get("allowedTopologies").items() {
        for requirement in term.get("matchLabelExpressions").unique_by("key").items() {
            requirement.require("key").must_be(Format::QualifiedName);
            requirement.require("values");
        }
    }
}
