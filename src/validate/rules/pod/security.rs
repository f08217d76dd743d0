//! The security contexts of pods and containers.

use std::ops::RangeInclusive;

use super::{Field, Format, Reason, may_have_container};
use crate::validate::placeholder::is_placeholder;

const IDS: RangeInclusive<i64> = 0..=i32::MAX as i64;

pub(super) fn check_of_pod(context: Field) {
    check_shared(context);
    context.not_empty(&["fsGroupChangePolicy", "seLinuxChangePolicy", "supplementalGroupsPolicy"]);
    context.get("fsGroup").within(IDS);
    context.get("supplementalGroups").items().for_each(|group| _ = group.within(IDS));
    context.get("seLinuxChangePolicy").one_of(&["Recursive", "MountOption"]);
    for name in context.get("sysctls").unique_by("name").items().map(|sysctl| sysctl.require("name")) {
        let is_part =
            |part: &str| Format::LabelValue.accepts(part) && !part.is_empty() && !part.contains(char::is_uppercase);
        let is_invalid = name.as_str().is_some_and(|text| !text.split(['.', '/']).all(is_part));
        name.invalid_if(is_invalid, "must be a kernel parameter, such as net.core.somaxconn");
    }
}

pub(super) fn check_of_container(context: Field) {
    check_shared(context);
    let escalation = context.get("allowPrivilegeEscalation");
    if escalation.as_bool() == Some(false) {
        escalation.invalid_if(context.get("privileged").is_true(), "may not be false with `privileged: true`");
        let mut added = context.get_path(&["capabilities", "add"]).items();
        escalation
            .invalid_if(added.any(|it| it.as_str() == Some("CAP_SYS_ADMIN")), "may not be false with CAP_SYS_ADMIN");
    }
}

fn check_shared(context: Field) {
    context.get("runAsUser").within(IDS);
    context.get("runAsGroup").within(IDS);
    context.get_path(&["seccompProfile", "localhostProfile"]).must_be(Format::RelativePath);
    for profile in [context.get("seccompProfile"), context.get("appArmorProfile")] {
        match profile.require("type").as_str() {
            Some("Localhost") => _ = profile.require_because("localhostProfile", "`type: Localhost` needs it"),
            Some(_) => profile.get("localhostProfile").forbid("is only for `type: Localhost`"),
            None => {}
        }
    }
}

/// Checks the annotations that gave containers their AppArmor profiles before there was a field for it.
pub(super) fn check_apparmor_annotations(pod: Field) {
    for (key, profile) in pod.get_path(&["metadata", "annotations"]).fields() {
        let Some(name) = key.strip_prefix("container.apparmor.security.beta.kubernetes.io/") else { continue };
        if !is_placeholder(name) && !may_have_container(pod.get("spec"), name) {
            profile.without_value().report(Reason::NotFound, "the pod has no container of this name");
        }
        let is_known =
            |text: &str| matches!(text, "" | "runtime/default" | "unconfined") || text.starts_with("localhost/");
        let is_unknown = profile.as_str().is_some_and(|text| !is_known(text));
        profile.invalid_if(is_unknown, "must be runtime/default, unconfined or localhost/PROFILE");
    }
}

pub(super) fn check_host_namespaces(spec: Field) {
    for key in ["hostPID", "hostIPC"].into_iter().filter(|key| spec.get(key).is_true()) {
        let has_own_users = spec.get("hostUsers").as_bool() == Some(false);
        spec.get(key).invalid_if(has_own_users, "may not be true with `hostUsers: false`");
        let shares = spec.get("shareProcessNamespace");
        shares.invalid_if(key == "hostPID" && shares.is_true(), "may not be true with `hostPID`");
    }
}
