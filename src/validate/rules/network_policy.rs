//! NetworkPolicies.

use std::net::IpAddr;

use super::checks::PORTS;
use super::formats::parse_ip;
use super::{Field, Format, Reason, labels};

pub(super) fn check(root: Field) {
    let spec = root.get("spec");
    labels::check_selector(spec.get("podSelector"));
    spec.get("policyTypes").at_most_items(2);
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.get(direction).changed_items() {
            rule.get("ports").items().for_each(check_port);
            rule.get(peers).items().for_each(check_peer);
        }
    }
}

fn check_port(entry: Field) {
    let (first, last) = (entry.get("port"), entry.get("endPort").within(PORTS));
    entry.not_empty(&["port", "protocol"]);
    first.port_number_or_name();
    match first.as_integer() {
        Some(first) => last.invalid_if(last.as_integer().is_some_and(|last| last < first), "must not be below `port`"),
        None if first.is_placeholder() => {}
        None => last.forbid_and_advise("needs a number in `port`", "set `port` to the first of the range"),
    }
}

fn check_peer(peer: Field) {
    let selectors = [peer.get("podSelector"), peer.get("namespaceSelector")];
    selectors.into_iter().for_each(labels::check_selector);
    let block = peer.get("ipBlock");
    if selectors.into_iter().any(Field::is_present) {
        block.forbid_and_advise("may not share an item with a selector", "give it an item of its own");
    } else if peer.is_map() && peer.fields().all(|(_, value)| !value.is_present()) {
        peer.report(Reason::Required, "must have `podSelector`, `namespaceSelector` or `ipBlock`").advise("add one");
    }
    let whole = block.require("cidr").must_be(Format::Cidr).as_str().and_then(Range::parse);
    for exception in block.get("except").items_must_be(Format::Cidr).items() {
        let ranges = whole.zip(exception.as_str().and_then(Range::parse));
        exception.invalid_if(ranges.is_some_and(|(whole, part)| !whole.has_part(part)), "must be a part of `cidr`");
    }
}

/// A CIDR range. IPv4 addresses are mapped into IPv6.
#[derive(Clone, Copy)]
struct Range {
    address: u128,
    host_bits: u32,
}

impl Range {
    fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/')?;
        let (address, width) = match parse_ip(address)? {
            IpAddr::V4(address) => (address.to_ipv6_mapped(), 32_u32),
            IpAddr::V6(address) => (address, 128),
        };
        Some(Self { address: address.to_bits(), host_bits: width.checked_sub(prefix.parse().ok()?)? })
    }

    fn has_part(self, part: Self) -> bool {
        part.host_bits < self.host_bits && (self.address ^ part.address).checked_shr(self.host_bits).unwrap_or(0) == 0
    }
}
