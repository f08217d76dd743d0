//! Ingresses and their classes.

use super::checks::{KEEP_ONE, PORTS};
use super::{Field, Format, Reason};

pub(super) fn check(root: Field) {
    let spec = root.require("spec");
    spec.not_empty(&["ingressClassName"]);
    let class = spec.get("ingressClassName").must_be(Format::DnsSubdomain);
    let annotated = root.get_path(&["metadata", "annotations", "kubernetes.io/ingress.class"]);
    let differs = class.as_str().zip(annotated.as_str()).is_some_and(|(class, annotated)| class != annotated);
    annotated.invalid_if(differs, "must equal `spec.ingressClassName` if both are set");

    let default_backend = spec.get("defaultBackend");
    check_backend(default_backend);
    if !default_backend.is_present() {
        spec.require_because("rules", "an Ingress needs rules or a `defaultBackend`");
    }
    for rule in spec.get("rules").changed_items() {
        let host = rule.get("host").must_be(Format::Host);
        host.invalid_if(
            host.as_str().is_some_and(|text| Format::Ip.accepts(text)),
            "must be a name, not an IP address",
        );
        rule.get("http").require("paths").changed_items().for_each(check_path);
    }
    for tls in spec.get("tls").changed_items() {
        tls.get("hosts").items_must_be(Format::Host);
        tls.get("secretName").must_be(Format::DnsSubdomain);
    }
}

fn check_path(entry: Field) {
    let path = entry.get("path").must_be(Format::AbsolutePath);
    if matches!(entry.require("pathType").as_str(), Some("Exact" | "Prefix")) {
        entry.require_because("path", "`pathType: Exact` and `Prefix` need it");
        let is_ambiguous = |text: &str| {
            ["//", "%2f", "%2F"].iter().any(|part| text.contains(part))
                || text.split('/').skip(1).any(|part| matches!(part, "." | ".."))
        };
        path.invalid_if(path.as_str().is_some_and(is_ambiguous), "may not have `//`, `%2F`, or `.` or `..` as a part");
    }
    check_backend(entry.require("backend"));
}

fn check_backend(backend: Field) {
    backend.exactly_one_of(&["service", "resource"]);
    check_reference(backend.get("resource"));
    let service = backend.get("service");
    service.require("name").must_be(Format::DnsLabel);
    let port = service.require("port");
    let (name, number) = (port.get("name").must_be(Format::PortName), port.get("number"));
    match (name.is_set(), number.is_present() && number.as_integer() != Some(0)) {
        (true, true) => _ = port.report(Reason::Forbidden, "may not have both `name` and `number`").advise(KEEP_ONE),
        (false, false) if port.is_map() => {
            _ = port.report(Reason::Required, "must have `name` or `number`").advise("add one")
        }
        (false, true) => _ = number.within(PORTS),
        _ => {}
    }
}

fn check_reference(reference: Field) {
    reference.get("apiGroup").must_be(Format::DnsSubdomain);
    reference.require("kind").must_be(Format::PathSegment);
    reference.require("name").must_be(Format::PathSegment);
}

pub(super) fn check_class(root: Field) {
    let spec = root.require("spec");
    let controller = spec.require("controller");
    let has_domain = |text: &str| {
        text.split_once('/').is_some_and(|(domain, path)| Format::DnsSubdomain.accepts(domain) && !path.is_empty())
    };
    let is_invalid = controller.as_str().is_some_and(|text| !has_domain(text) || text.contains(' '));
    controller.invalid_if(is_invalid, "must be a domain and a path, such as example.com/ingress");
    let parameters = spec.get("parameters");
    check_reference(parameters);
    match parameters.get("scope").one_of(&["Cluster", "Namespace"]).str_or("Cluster") {
        Some("Namespace") => _ = parameters.require("namespace").must_be(Format::DnsLabel),
        Some("Cluster") => parameters.get("namespace").forbid("is only for `scope: Namespace`"),
        _ => {}
    }
}
