//! Mutating and validating webhook configurations.

use super::checks::{PORTS, unique_strings};
use super::{Field, Format, labels};

pub(super) fn check(root: Field) {
    for webhook in root.get("webhooks").unique_by("name").changed_items() {
        let name = webhook.require("name").must_be(Format::DnsSubdomain);
        let is_short = name.as_str().is_some_and(|text| text.split('.').count() < 3);
        name.invalid_if(is_short, "must have at least three parts, such as check.example.com");
        webhook.require("sideEffects").one_of(&["None", "NoneOnDryRun"]);
        webhook.not_empty(&["failurePolicy", "matchPolicy", "reinvocationPolicy"]);
        webhook.get("timeoutSeconds").within(1..=30);
        check_review_versions(webhook.require("admissionReviewVersions"));
        check_client(webhook.require("clientConfig"));
        webhook.get("rules").changed_items().for_each(check_rule);
        check_selectors(webhook);
        check_conditions(webhook.get("matchConditions"));
    }
}

pub(super) fn check_selectors(holder: Field) {
    labels::check_selector(holder.get("namespaceSelector"));
    labels::check_selector(holder.get("objectSelector"));
}

pub(super) fn check_conditions(conditions: Field) {
    for condition in conditions.at_most_items(64).unique_by("name").items() {
        condition.require("name").must_be(Format::QualifiedName);
        condition.require("expression");
    }
}

pub(super) fn check_review_versions(versions: Field) {
    unique_strings(versions.items_must_be(Format::DnsLabelFromLetter).items());
    let is_unknown = |version: Field| version.as_str().is_some_and(|text| !matches!(text, "v1" | "v1beta1"));
    versions.invalid_if(versions.len() > 0 && versions.items().all(is_unknown), "must include v1 or v1beta1");
}

/// Checks a `clientConfig`.
pub(super) fn check_client(client: Field) {
    client.exactly_one_of(&["service", "url"]);
    let url = client.get("url");
    url.invalid_if(
        url.as_str().is_some_and(|text| !is_url(text)),
        "must be an https URL with no user, query or fragment",
    );
    let service = client.get("service");
    service.require("name");
    service.require("namespace");
    service.get("port").within(PORTS);
    let path = service.get("path").must_be(Format::AbsolutePath);
    if let Some(rest) = path.as_str().and_then(|text| text.strip_prefix('/')).filter(|rest| !rest.is_empty()) {
        let is_valid = rest.strip_suffix('/').unwrap_or(rest).split('/').all(|part| Format::DnsSubdomain.accepts(part));
        path.invalid_if(!is_valid, "each part must be lower-case letters, digits, `-` and `.`");
    }
}

fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    let host = rest.split('/').next().unwrap_or_default();
    scheme.eq_ignore_ascii_case("https") && !host.is_empty() && !host.contains(['@', ' ']) && !rest.contains(['?', '#'])
}

/// Checks what a rule matches.
pub(super) fn check_rule(rule: Field) {
    for key in ["operations", "apiGroups", "apiVersions"] {
        let list = rule.require(key);
        if let Some(wildcard) = list.items().find(|item| item.as_str() == Some("*")) {
            wildcard.invalid_if(list.len() > 1, "must be the only item");
        }
    }
    let resources = rule.require("resources");
    for item in resources.items().chain(rule.get("apiVersions").items()) {
        item.invalid_if(item.as_str() == Some(""), "may not be empty");
    }
    if let Some(wildcard) = resources.items().find(|item| item.as_str() == Some("*/*")) {
        wildcard.invalid_if(resources.len() > 1, "must be the only item");
    }
    // The server only compares `*` with the last resource that is no subresource.
    let last = resources.items().filter(|item| item.as_str().is_some_and(|name| !name.contains('/'))).last();
    if let Some(last) = last.filter(|last| last.as_str() != Some("*")) {
        last.invalid_if(resources.items().any(|item| item.as_str() == Some("*")), "is already covered by `*`");
    }
    rule.not_empty(&["scope"]);
    rule.get("scope").one_of(&["Cluster", "Namespaced", "*"]);
}
