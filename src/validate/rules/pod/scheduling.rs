//! Affinity, tolerations and spreading.

use super::{Field, Format, labels};
use crate::validate::rules::checks::unique;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn check_affinity(affinity: Field) {
    for (key, terms) in affinity.changed_fields() {
        terms.get(PREFERRED).items().for_each(|term| _ = term.require("weight").within(1..=100));
        if key == "nodeAffinity" {
            check_node_selector(terms.get(REQUIRED));
            // The server is lenient about the values of a mere preference.
            let preferences = terms.get(PREFERRED).items().map(|term| term.get("preference"));
            preferences.flat_map(|term| term.get("matchExpressions").items()).for_each(labels::check_key_and_operator);
        } else {
            terms.get(REQUIRED).items().for_each(check_pod_term);
            terms.get(PREFERRED).items().for_each(|term| check_pod_term(term.require("podAffinityTerm")));
        }
    }
}

pub(in crate::validate::rules) fn check_node_selector(selector: Field) {
    for term in selector.require("nodeSelectorTerms").items() {
        term.get("matchExpressions").items().for_each(labels::check_requirement);
        for requirement in term.get("matchFields").items() {
            requirement.require("key").one_of(&["metadata.name"]);
            requirement.require("operator").one_of(&["In", "NotIn"]);
            requirement.require("values").at_most_items(1).items_must_be(Format::DnsSubdomain);
        }
    }
}

fn check_pod_term(term: Field) {
    term.require("topologyKey").must_be(Format::QualifiedName);
    term.get("namespaces").items_must_be(Format::DnsLabel);
    labels::check_selector(term.get("namespaceSelector"));
    check_pod_selection(term);
}

fn check_pod_selection(holder: Field) {
    let selector = holder.get("labelSelector");
    labels::check_selector(selector);
    for key in ["matchLabelKeys", "mismatchLabelKeys"] {
        let keys = holder.get(key).items_must_be(Format::QualifiedName);
        if !selector.is_present() {
            keys.forbid_and_advise("needs a `labelSelector`", "add one");
        }
    }
}

pub(super) fn check_toleration(toleration: Field) {
    let key = toleration.get("key").must_be(Format::QualifiedName);
    let (operator, value) = (toleration.get("operator"), toleration.get("value"));
    match operator.str_or("Equal") {
        Some("Exists") => value
            .forbid_and_advise("`operator: Exists` takes no value", "use `Equal` for this value, or remove it for any"),
        Some("Equal") if toleration.is_map() => {
            operator.without_value().invalid_if(!key.is_set(), "must be `Exists` if there is no `key`");
            value.must_be(Format::LabelValue);
        }
        _ => {}
    }
    if toleration.get("effect").str_or("").is_some_and(|effect| effect != "NoExecute") {
        toleration.get("tolerationSeconds").forbid("is only for `effect: NoExecute`");
    }
}

pub(super) fn check_spread(constraints: Field) {
    for constraint in constraints.changed_items() {
        constraint.require("maxSkew").at_least(1);
        constraint.require("topologyKey");
        let min_domains = constraint.get("minDomains").at_least(1);
        if constraint.require("whenUnsatisfiable").as_str() == Some("ScheduleAnyway") {
            min_domains.forbid("is only for `whenUnsatisfiable: DoNotSchedule`");
        }
        check_pod_selection(constraint);
    }
    let keyed = constraints.items().filter_map(|constraint| {
        let key = constraint.get("topologyKey");
        Some(((key.as_str()?, constraint.get("whenUnsatisfiable").as_str()?), key))
    });
    unique(keyed, "another constraint has this key and the same `whenUnsatisfiable`");
}
