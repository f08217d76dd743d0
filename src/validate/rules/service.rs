//! Services.

use super::checks::{PORTS, unique, unique_strings};
use super::formats::parse_ip;
use super::{Field, Format, Reason, labels};

const ONLY_FOR_LOAD_BALANCERS: [&str; 3] =
    ["loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts"];

const SET_OR_REMOVE: &str = "set that too, or remove this field";

pub(super) fn check(root: Field) {
    let spec = root.require("spec");
    check_ports(spec.get("ports"));
    labels::check(spec.get("selector"));
    check_addresses(spec);
    spec.not_empty(&["internalTrafficPolicy", "ipFamilyPolicy", "loadBalancerClass", "trafficDistribution"]);
    spec.get("loadBalancerClass").must_be(Format::QualifiedName);
    spec.get("trafficDistribution").one_of(&["PreferClose", "PreferSameZone", "PreferSameNode"]);
    if spec.get("sessionAffinity").as_str() == Some("ClientIP") {
        spec.get_path(&["sessionAffinityConfig", "clientIP", "timeoutSeconds"]).within(1..=86400);
    }
    match spec.get("type").str_or("ClusterIP") {
        Some("ClusterIP") => check_cluster_ip(spec),
        Some("NodePort") => {
            check_exposed(spec);
            forbid_load_balancer_fields(spec);
        }
        Some("LoadBalancer") => {
            check_exposed(spec);
            if spec.get("externalTrafficPolicy").str_or("Cluster") == Some("Cluster") {
                forbid_port(spec.get("healthCheckNodePort"), "is only for `externalTrafficPolicy: Local`");
            }
        }
        Some("ExternalName") => check_external_name(spec),
        _ => {}
    }
}

/// The server takes a port of 0 for none.
fn forbid_port(port: Field, detail: &'static str) {
    if port.as_integer() != Some(0) {
        port.forbid_and_advise(detail, SET_OR_REMOVE);
    }
}

fn forbid_load_balancer_fields(spec: Field) {
    const DETAIL: &str = "is only for `type: LoadBalancer`";
    ONLY_FOR_LOAD_BALANCERS.into_iter().for_each(|key| spec.get(key).forbid_and_advise(DETAIL, SET_OR_REMOVE));
    forbid_port(spec.get("healthCheckNodePort"), DETAIL);
}

/// `clusterIP`, or else the first of `clusterIPs`.
fn cluster_ip<'c, 'a>(spec: Field<'c, 'a>) -> Field<'c, 'a> {
    let single = spec.get("clusterIP");
    spec.get("clusterIPs").items().next().filter(|_| !single.is_set()).unwrap_or(single)
}

fn check_cluster_ip(spec: Field) {
    if cluster_ip(spec).str_or("").is_some_and(|address| address != "None") {
        spec.require("ports");
    }
    for port in spec.get("ports").items() {
        forbid_port(port.get("nodePort"), "is only for `type: NodePort` and `LoadBalancer`");
    }
    if !spec.get("externalIPs").is_set() {
        spec.get("externalTrafficPolicy").forbid("is only for a Service that is reached from outside the cluster");
    }
    forbid_load_balancer_fields(spec);
}

fn check_exposed(spec: Field) {
    spec.require("ports");
    let address = cluster_ip(spec);
    if address.as_str() == Some("None") {
        address
            .report(Reason::Invalid, "only `type: ClusterIP` may be headless")
            .advise("add a second Service, or remove `clusterIP` if nothing needs this one to be headless");
    }
}

fn check_external_name(spec: Field) {
    spec.require_because("externalName", "`type: ExternalName` needs it").must_be(Format::DnsName);
    for key in ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "externalTrafficPolicy"] {
        spec.get(key).forbid("is not for `type: ExternalName`");
    }
    forbid_load_balancer_fields(spec);
}

fn check_ports(ports: Field) {
    if !ports.is_changed() {
        return;
    }
    let are_several = ports.len() > 1;
    for port in ports.items() {
        if are_several && port.is_map() && !port.get("name").is_set() {
            port.get("name")
                .report(Reason::Required, "each port needs a name if there are several")
                .advise("name every port; to change a port's number, use `op: replace` at its `port`");
        }
        port.get("name").must_be(Format::DnsLabel);
        port.require("port").within(PORTS);
        port.get("nodePort").within(0..=*PORTS.end());
        port.not_empty(&["appProtocol"]);
        port.get("appProtocol").must_be(Format::QualifiedName);
        let target = port.get("targetPort");
        if target.as_integer() != Some(0) {
            target.port_number_or_name();
        }
    }
    ports.unique_by("name");
    for key in ["port", "nodePort"].into_iter().filter(|_| are_several) {
        let keyed = ports.items().filter_map(|port| {
            let number = port.get(key).as_integer().filter(|&number| number != 0)?;
            Some(((number, port.get("protocol").str_or("TCP")?), port.get(key)))
        });
        unique(keyed, "another port has this number and protocol");
    }
}

fn check_addresses(spec: Field) {
    let (single, all) = (spec.get("clusterIP"), spec.get("clusterIPs").at_most_items(2));
    for address in all.items().chain([single]).filter(|address| address.as_str() != Some("None")) {
        address.must_be(Format::Ip);
    }
    if let Some(first) = all.items().next() {
        let differs = first.as_str().zip(single.str_or("")).is_some_and(|(first, single)| first != single);
        first.invalid_if(differs, "must equal `clusterIP`");
    }
    let families = spec.get("ipFamilies");
    unique_strings(families.items());
    let is_single_stack = spec.get("ipFamilyPolicy").as_str() == Some("SingleStack");
    families.invalid_if(is_single_stack && families.len() > 1, "must have one item with `SingleStack`");
    for address in spec.get("externalIPs").items_must_be(Format::Ip).items() {
        let is_local = address.as_str().and_then(parse_ip).is_some_and(|ip| ip.is_loopback() || ip.is_unspecified());
        address.invalid_if(is_local, "may not be a loopback or unspecified address");
    }
    // The server trims these.
    for range in spec.get("loadBalancerSourceRanges").items() {
        if !range.as_str().is_some_and(|text| Format::Cidr.accepts(text.trim())) {
            range.must_be(Format::Cidr);
        }
    }
}
