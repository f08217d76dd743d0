//! Labels, and the selectors that match them.

use super::{Field, Format, Reason};
use crate::validate::placeholder::is_placeholder;

/// Checks labels, or a selector that is a plain map of them.
pub(super) fn check(labels: Field) {
    for (key, value) in labels.changed_fields() {
        value.must_be(Format::LabelValue).key_must_be(key, Format::QualifiedName);
    }
}

pub(super) fn check_selector(selector: Field) {
    check(selector.get("matchLabels"));
    for requirement in selector.get("matchExpressions").changed_items() {
        requirement.require("operator").one_of(&["In", "NotIn", "Exists", "DoesNotExist"]);
        check_requirement(requirement);
    }
}

/// Checks an item of `matchExpressions`, for pods or for nodes.
pub(super) fn check_requirement(requirement: Field) {
    check_key_and_operator(requirement);
    requirement.get("values").items_must_be(Format::LabelValue);
}

pub(super) fn check_key_and_operator(requirement: Field) {
    requirement.require("key").must_be(Format::QualifiedName);
    let values = requirement.get("values");
    match requirement.get("operator").as_str() {
        Some("In" | "NotIn") => _ = requirement.require_because("values", "`In` and `NotIn` need values"),
        Some("Exists" | "DoesNotExist") => values.forbid_and_advise(
            "`Exists` and `DoesNotExist` take no values",
            "use `In` or `NotIn`, or remove the values",
        ),
        Some("Gt" | "Lt") => values.invalid_if(values.len() != 1, "`Gt` and `Lt` take one value"),
        _ => {}
    }
}

/// Checks that a workload's selector matches the labels of its own pods.
pub(super) fn check_selects<'a>(selector: Field<'_, 'a>, labels: Field<'_, 'a>) {
    check_all_match(selector.get("matchLabels"), labels);
    if is_undecided(labels) {
        return;
    }
    for requirement in selector.get("matchExpressions").items() {
        if is_met(requirement, labels) == Some(false) {
            report_mismatch(requirement.get("key"));
        }
    }
}

/// The same for a selector that is a plain map.
pub(super) fn check_all_match<'a>(wanted: Field<'_, 'a>, labels: Field<'_, 'a>) {
    if is_undecided(labels) || is_undecided(wanted) {
        return;
    }
    for (key, value) in wanted.fields() {
        let label = labels.get(key);
        if !label.is_placeholder() && value.as_str().is_some_and(|text| label.node().is_none_or(|it| it.text() != text))
        {
            report_mismatch(value.without_value());
        }
    }
}

fn report_mismatch(field: Field) {
    field
        .report(Reason::Invalid, "the selector does not match the labels of the pod template")
        .advise("give the selector and the template's `metadata.labels` the same value for this label");
}

/// Whether a later step decides which keys the map has.
fn is_undecided(labels: Field) -> bool {
    labels.is_placeholder() || labels.fields().any(|(key, _)| is_placeholder(key))
}

/// `None` if a later step decides.
fn is_met<'a>(requirement: Field<'_, 'a>, labels: Field<'_, 'a>) -> Option<bool> {
    let label = labels.get(requirement.get("key").as_str()?);
    let is_listed = || {
        let values = requirement.get("values");
        let is_known =
            !label.is_placeholder() && !values.is_placeholder() && !values.items().any(Field::is_placeholder);
        is_known.then(|| label.is_present() && values.items().any(|value| value.node() == label.node()))
    };
    match requirement.get("operator").as_str()? {
        "In" => is_listed(),
        "NotIn" => is_listed().map(|is_listed| !is_listed),
        "Exists" => Some(label.is_present()),
        "DoesNotExist" => Some(!label.is_present()),
        _ => None,
    }
}
