//! A pod's volumes.

use super::{Field, Format, Reason, env, metadata};
use crate::validate::rules::checks::unique_strings;
use crate::validate::rules::storage;

const MAX_MODE: i64 = 0o777;

pub(super) fn check(volume: Field) {
    volume.require("name").must_be(Format::DnsLabel);
    // A volume with no source is an `emptyDir`.
    volume.at_most_one(|key| key != "name");
    for (key, source) in volume.fields() {
        check_mode(source.get("defaultMode"));
        match key {
            "configMap" => check_keys_as_files(source, "name"),
            "secret" => check_keys_as_files(source, "secretName"),
            "downwardAPI" => check_downward_files(source),
            "projected" => check_projections(source.get("sources")),
            "emptyDir" => source.get("sizeLimit").quantity_not_negative(),
            "persistentVolumeClaim" => _ = source.require("claimName"),
            "ephemeral" => {
                let template = source.require("volumeClaimTemplate");
                metadata::check_in_template(template.get("metadata"));
                storage::check_claim_spec(template.require("spec"));
            }
            _ => storage::check_source(key, source),
        }
    }
}

fn check_mode(mode: Field) {
    if mode.as_integer().is_some_and(|bits| !(0..=MAX_MODE).contains(&bits)) {
        // `644` is decimal, and was meant as `0644`.
        let octal = mode.node().and_then(|node| i64::from_str_radix(node.text(), 8).ok());
        mode.report(Reason::Invalid, "must be from 0 to 0777 in octal, which is 511 in decimal")
            .suggest(octal.filter(|bits| (0..=MAX_MODE).contains(bits)));
    }
}

fn check_file(file: Field) {
    let path = file.require("path").must_be(Format::RelativePath);
    let is_reserved = path.as_str().is_some_and(|text| text.starts_with("..") && !text.starts_with("../"));
    path.invalid_if(is_reserved, "may not start with `..`");
    check_mode(file.get("mode"));
}

fn check_keys_as_files(source: Field, name_key: &'static str) {
    source.require(name_key);
    for file in source.get("items").items() {
        file.require("key");
        check_file(file);
    }
}

fn check_downward_files(source: Field) {
    for file in source.get("items").items() {
        check_file(file);
        file.exactly_one_of(&["fieldRef", "resourceFieldRef"]);
        env::check_field_reference(file.get("fieldRef"), env::FIELDS_FOR_VOLUMES);
        env::check_resource_reference(file.get("resourceFieldRef"));
        file.get("resourceFieldRef").require("containerName");
    }
}

fn check_projections(projections: Field) {
    for projection in projections.items() {
        projection.at_most_one(|_| true);
        check_keys_as_files(projection.get("configMap"), "name");
        check_keys_as_files(projection.get("secret"), "name");
        check_downward_files(projection.get("downwardAPI"));
        let token = projection.get("serviceAccountToken");
        token.get("expirationSeconds").within(600..=1 << 32);
        check_file(token);
    }
    let files = projections.items().flat_map(Field::fields).flat_map(|(_, source)| source.get("items").items());
    unique_strings(files.map(|file| file.get("path")));
}
