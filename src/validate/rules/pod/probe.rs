//! Probes and lifecycle hooks.

use super::{Field, Format};
use crate::validate::rules::checks::PORTS;

const COUNTS: [&str; 5] =
    ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"];

/// Checks a liveness or startup probe.
pub(super) fn check_liveness(probe: Field) {
    check(probe);
    let threshold = probe.get("successThreshold");
    threshold.invalid_if(threshold.as_integer() > Some(1), "must be 1, except in a readiness probe");
    probe.get("terminationGracePeriodSeconds").at_least(1);
}

pub(super) fn check_readiness(probe: Field) {
    check(probe);
    probe.get("terminationGracePeriodSeconds").forbid("a readiness probe ends no container");
}

fn check(probe: Field) {
    probe.not_negative(&COUNTS);
    probe.exactly_one_of(&["exec", "grpc", "httpGet", "tcpSocket"]);
    check_handler(probe);
}

pub(super) fn check_lifecycle(lifecycle: Field) {
    for hook in [lifecycle.get("postStart"), lifecycle.get("preStop")] {
        hook.exactly_one_besides(&[], "must have a handler, such as `exec`");
        check_handler(hook);
    }
}

fn check_handler(handler: Field) {
    for (key, action) in handler.fields() {
        match key {
            "exec" => _ = action.require("command"),
            "grpc" => _ = action.require("port").within(PORTS),
            "tcpSocket" => action.require("port").port_number_or_name(),
            "sleep" => action.not_negative(&["seconds"]),
            "httpGet" => {
                action.require("port").port_number_or_name();
                action.get("httpHeaders").items().for_each(|it| _ = it.require("name").must_be(Format::HeaderName));
            }
            _ => {}
        }
    }
}
