//! Containers and their ports.

use super::{Field, FillsIn, Format, Owner, Reason, containers_of, env, mounts, probe, resources, security};
use crate::validate::rules::checks::{PORTS, unique, unique_strings};

const DEFAULT_GRACE_PERIOD: i64 = 30;
const NEED_A_RUNNING_CONTAINER: [&str; 4] = ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Main,
    Init,
}

pub(super) fn check(container: Field, role: Role, owner: Owner) {
    if owner.fills_in != FillsIn::NamesAndProbes {
        container.require("name");
    }
    if owner.fills_in != FillsIn::Images {
        container.require("image");
    }
    if role == Role::Init && container.get("restartPolicy").str_or("Never").is_some_and(|policy| policy != "Always") {
        for key in NEED_A_RUNNING_CONTAINER {
            container.get(key).forbid_and_advise(
                "an init container may only have this with `restartPolicy: Always`",
                "set that to make it a sidecar, or leave this out",
            );
        }
    }
    mounts::check_propagation(container);
    for (key, field) in container.changed_fields() {
        match key {
            "name" => _ = field.must_be(Format::DnsLabel),
            "ports" => field.unique_by("name").changed_items().for_each(check_port),
            "env" => field.changed_items().for_each(env::check_variable),
            "envFrom" => field.changed_items().for_each(env::check_source),
            "resources" => resources::check(field),
            "volumeMounts" => field.unique_by("mountPath").changed_items().for_each(mounts::check),
            "volumeDevices" => _ = field.unique_by("name").unique_by("devicePath"),
            "securityContext" => security::check_of_container(field),
            "livenessProbe" | "startupProbe" | "readinessProbe" if owner.fills_in == FillsIn::NamesAndProbes => {}
            "livenessProbe" | "startupProbe" => probe::check_liveness(field),
            "readinessProbe" => probe::check_readiness(field),
            "lifecycle" => probe::check_lifecycle(field),
            "restartPolicy" => _ = field.one_of(&["Always", "OnFailure", "Never"]),
            "resizePolicy" => field.unique_by("resourceName").items().for_each(|policy| {
                policy.require("resourceName").one_of(&["cpu", "memory"]);
                policy.require("restartPolicy").one_of(&["NotRequired", "RestartContainer"]);
            }),
            _ => {}
        }
    }
}

fn check_port(port: Field) {
    port.get("name").must_be(Format::PortName);
    port.require("containerPort").within(PORTS);
    port.get("hostPort").within(0..=*PORTS.end());
}

/// Checks what the containers of a pod share: their names, and the host's ports.
pub(super) fn check_together(spec: Field) {
    if spec.get("containers").len() + spec.get("initContainers").len() > 1 {
        unique_strings(containers_of(spec).map(|container| container.get("name")));
    }
    let uses_host_network = spec.get("hostNetwork").is_true();
    let ports = spec.get("containers").items().flat_map(|container| container.get("ports").items());
    let host_ports = ports.filter_map(|port| {
        let host_port = port.get("hostPort");
        let number = host_port.as_integer().filter(|&number| number != 0)?;
        let differs = port.get("containerPort").as_integer().is_some_and(|other| other != number);
        host_port.invalid_if(uses_host_network && differs, "must equal `containerPort` with `hostNetwork`");
        Some(((number, port.get("protocol").str_or("TCP")?, port.get("hostIP").str_or("")?), host_port))
    });
    unique(host_ports, "another port of the pod takes this one of the host");
}

/// Checks the settings of a container that depend on the pod's.
pub(super) fn check_against_pod(container: Field, spec: Field) {
    for (_, hook) in container.get("lifecycle").fields() {
        let sleep = hook.get_path(&["sleep", "seconds"]);
        let seconds =
            sleep.as_integer().zip(spec.get("terminationGracePeriodSeconds").integer_or(DEFAULT_GRACE_PERIOD));
        let detail = "must not be above the pod's `terminationGracePeriodSeconds`, which is 30 by default";
        sleep.invalid_if(seconds.is_some_and(|(sleep, grace)| sleep > grace), detail);
    }
    for name in container.get_path(&["resources", "claims"]).items().map(|claim| claim.get("name")) {
        // A pod with no claims at all may get them from a later step.
        let claims = spec.get("resourceClaims");
        if claims.is_present() && name.as_str().is_some_and(|text| !claims.may_have_item_named(text)) {
            name.report(Reason::NotFound, "the pod's `resourceClaims` have none of this name");
        }
    }
}
