//! CustomResourceDefinitions.

use super::{Field, Format, Reason, crd_schema, webhook};

const COLUMN_TYPES: &[&str] = &["integer", "number", "string", "boolean", "date"];
const COLUMN_FORMATS: &[&str] = &["int32", "int64", "float", "double", "byte", "date", "date-time", "password"];

pub(super) fn check(root: Field) {
    let spec = root.require("spec");
    let group = spec.require("group").must_be(Format::DnsSubdomain);
    group.invalid_if(group.as_str().is_some_and(|text| !text.contains('.')), "must have a dot");
    let names = spec.require("names");
    check_names(names);
    let name = root.get_path(&["metadata", "name"]);
    if let (Some(text), Some(plural), Some(group)) = (name.as_str(), names.get("plural").as_str(), group.as_str()) {
        name.invalid_if(
            text.split_once('.') != Some((plural, group)),
            "must be `spec.names.plural`, a dot and `spec.group`",
        );
    }
    check_approval(root, group.as_str().unwrap_or_default());
    spec.require("scope").one_of(&["Cluster", "Namespaced"]);
    let preserves = spec.get("preserveUnknownFields");
    preserves
        .invalid_if(preserves.is_true(), "may not be true: use `x-kubernetes-preserve-unknown-fields` in the schema");
    check_versions(spec.require("versions"));
    check_conversion(spec.get("conversion"));
}

fn check_names(names: Field) {
    names.require("plural").must_be(Format::DnsLabelFromLetter);
    names.get("singular").must_be(Format::DnsLabelFromLetter);
    names.get("shortNames").items_must_be(Format::DnsLabelFromLetter);
    names.get("categories").items_must_be(Format::DnsLabelFromLetter);
    let (kind, list_kind) = (names.require("kind"), names.get("listKind"));
    for field in [kind, list_kind].into_iter().filter(|field| field.is_set()) {
        let is_invalid = field.as_str().is_some_and(|text| !Format::DnsLabelFromLetter.accepts(&text.to_lowercase()));
        field.invalid_if(is_invalid, "must be at most 63 letters, digits and `-`, and start with a letter");
    }
    list_kind.invalid_if(list_kind.is_set() && list_kind.node() == kind.node(), "must differ from `kind`");
}

fn check_approval(root: Field, group: &str) {
    let is_in = |domain| group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    let approval = root.get_path(&["metadata", "annotations", "api-approved.kubernetes.io"]);
    let is_approved = |text: &str| text.starts_with("unapproved") || text.contains("://");
    if (is_in("k8s.io") || is_in("kubernetes.io")) && approval.str_or("").is_some_and(|text| !is_approved(text)) {
        approval.report(
            Reason::Invalid,
            "a group of Kubernetes' own needs a URL here, or a text that starts with `unapproved`",
        );
    }
}

fn check_versions(versions: Field) {
    let flags = || versions.items().map(|version| version.get("storage"));
    if versions.len() > 0 && !flags().any(Field::is_placeholder) {
        versions
            .invalid_if(flags().filter(|flag| flag.is_true()).count() != 1, "exactly one must have `storage: true`");
    }
    for version in versions.unique_by("name").changed_items() {
        version.require("name").must_be(Format::DnsLabelFromLetter);
        crd_schema::check(version.require("schema").require("openAPIV3Schema"));
        if version.get("deprecated").as_bool() == Some(false) || !version.get("deprecated").is_present() {
            version.get("deprecationWarning").forbid("needs `deprecated: true`");
        }
        for column in version.get("additionalPrinterColumns").changed_items() {
            column.require("name");
            column.require("type").one_of(COLUMN_TYPES);
            column.get("format").one_of(COLUMN_FORMATS);
            check_json_path(column.require("jsonPath"), ".");
        }
        let scale = version.get_path(&["subresources", "scale"]);
        check_json_path(scale.require("specReplicasPath"), ".spec.");
        check_json_path(scale.require("statusReplicasPath"), ".status.");
    }
}

fn check_json_path(path: Field, start: &str) {
    if path.as_str().is_some_and(|text| !text.is_empty() && !text.starts_with(start)) {
        path.report(Reason::Invalid, format!("must start with `{start}`"));
    }
}

fn check_conversion(conversion: Field) {
    match conversion.require("strategy").one_of(&["None", "Webhook"]).as_str() {
        Some("Webhook") => {
            let hook = conversion.require_because("webhook", "`strategy: Webhook` needs it");
            webhook::check_client(hook.require("clientConfig"));
            webhook::check_review_versions(hook.require("conversionReviewVersions"));
        }
        Some("None") => {
            for (_, setting) in conversion.get("webhook").fields() {
                setting.forbid("is only for `strategy: Webhook`");
            }
        }
        _ => {}
    }
}
