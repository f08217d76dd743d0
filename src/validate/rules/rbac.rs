//! Roles and their bindings.

use super::{Field, Format, labels};

pub(super) const GROUP: &str = "rbac.authorization.k8s.io";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Namespace,
    Cluster,
}

pub(super) fn check_role(root: Field, scope: Scope) {
    for rule in root.get("rules").changed_items() {
        rule.require("verbs");
        let urls = rule.get("nonResourceURLs");
        if !urls.is_set() {
            rule.require_because("apiGroups", "the core group is \"\"");
            rule.require("resources");
        } else if scope == Scope::Namespace {
            urls.forbid_and_advise("is only for a ClusterRole", "put this rule in one");
        } else if ["apiGroups", "resources", "resourceNames"].into_iter().any(|key| rule.get(key).is_set()) {
            urls.forbid_and_advise("may not share a rule with resources", "give the URLs a rule of their own");
        }
    }
    root.get("aggregationRule").require("clusterRoleSelectors").items().for_each(labels::check_selector);
}

pub(super) fn check_binding(root: Field, scope: Scope) {
    let role = root.require("roleRef");
    role.get("apiGroup").one_of(&[GROUP]);
    role.require("kind").one_of(if scope == Scope::Cluster { &["ClusterRole"] } else { &["Role", "ClusterRole"] });
    role.require("name").must_be(Format::PathSegment);
    for subject in root.get("subjects").changed_items() {
        let (name, group) = (subject.require("name"), subject.get("apiGroup"));
        match subject.require("kind").one_of(&["ServiceAccount", "User", "Group"]).as_str() {
            Some("ServiceAccount") => {
                name.must_be(Format::DnsSubdomain);
                group.invalid_if(group.is_set(), "must be empty for a ServiceAccount");
                if scope == Scope::Cluster {
                    subject.require_because("namespace", "a ClusterRoleBinding has none to lend to a ServiceAccount");
                }
            }
            Some("User" | "Group") => _ = group.one_of(&[GROUP]),
            _ => {}
        }
    }
}
