//! ValidatingAdmissionPolicies and their bindings. Their expressions are not compiled.

use super::checks::unique_strings;
use super::{Field, Format, labels, webhook};

pub(super) fn check(root: Field) {
    let spec = root.require("spec");
    let constraints = spec.require("matchConstraints");
    constraints.require("resourceRules");
    check_match(constraints);
    if !spec.get("auditAnnotations").is_set() {
        spec.require_because("validations", "a policy needs these or `auditAnnotations`");
    }
    spec.not_empty(&["failurePolicy"]);
    for validation in spec.get("validations").items() {
        validation.require("expression");
        validation.not_empty(&["reason"]);
        validation.get("reason").one_of(&["Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"]);
    }
    for variable in spec.get("variables").items() {
        variable.require("name");
        variable.require("expression");
    }
    webhook::check_conditions(spec.get("matchConditions"));
    spec.get("paramKind").require("apiVersion");
    spec.get("paramKind").require("kind");
}

pub(super) fn check_binding(root: Field) {
    let spec = root.require("spec");
    spec.require("policyName").must_be(Format::DnsSubdomain);
    let actions = spec.require("validationActions");
    unique_strings(actions.items());
    let has = |action| actions.items().any(|item| item.as_str() == Some(action));
    actions.invalid_if(has("Deny") && has("Warn"), "may not have both Deny and Warn");
    check_match(spec.get("matchResources"));
    let parameters = spec.get("paramRef");
    parameters.exactly_one_of(&["name", "selector"]);
    parameters.require("parameterNotFoundAction");
    labels::check_selector(parameters.get("selector"));
}

fn check_match(matcher: Field) {
    webhook::check_selectors(matcher);
    for key in ["resourceRules", "excludeResourceRules"] {
        matcher.get(key).changed_items().for_each(webhook::check_rule);
    }
}
