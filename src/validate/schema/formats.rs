//! The string formats of OpenAPI. Where the server's reading is loose, so is ours.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::values::Patterns;
use crate::path::{Location, Step};
use crate::schema::{Definition, Dialect};
use crate::validate::violation::Fix;

const DATE: &str = r"^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$";
const DATE_TIME: &str = r"(?i)^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T\d\d?:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)$";
const UUID: &str = r"(?i)^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$";

/// Whether `text` has a format, and that format in words. `None` for a format that is not checked.
pub(super) fn check(format: &str, text: &str, patterns: &mut Patterns) -> Option<(bool, &'static str)> {
    let mut matches = |pattern| patterns.matches(pattern, text);
    Some(match format {
        "byte" => (decode_base64(text).is_some(), "base64"),
        "cidr" => (is_cidr(text), "an address range, such as 10.0.0.0/8"),
        "date" => (matches(DATE)?, "a date, such as 2026-01-31"),
        "date-time" | "datetime" => (matches(DATE_TIME)?, "a date and time, such as 2026-01-31T12:00:00Z"),
        "duration" => (matches(r"^[+-]?0$|\d\.?\s*[A-Za-zµμ]")?, "a duration, such as 1h30m"),
        "email" => (text.contains('@'), "an email address"),
        "hostname" => (matches(r"^[^\s/:@]+$")?, "a host name"),
        "ipv4" => (text.parse::<Ipv4Addr>().is_ok(), "an IPv4 address"),
        "ipv6" => (text.parse::<Ipv6Addr>().is_ok(), "an IPv6 address"),
        "uri" => (matches(r"^(/|\*$|[A-Za-z][A-Za-z0-9+.-]*:)")?, "an absolute URI"),
        "uuid" | "uuid3" | "uuid4" | "uuid5" => (matches(UUID)?, "a UUID"),
        _ => return None,
    })
}

/// What to do about a value at `at` that lacks its format. Secrets and ConfigMaps have another field for plain text.
pub(super) fn advice(format: &str, schema: Definition<'_>, at: Location<'_>) -> Option<Fix> {
    let holder = at.steps_back().nth(1).filter(|_| schema.dialect == Dialect::BuiltIn && at.depth() == 2);
    let advice = match (format, holder) {
        ("byte", Some(Step::Key("data"))) => "encode it, or put the plain text under `stringData`",
        ("byte", Some(Step::Key("binaryData"))) => "encode it, or put the plain text under `data`",
        ("byte", _) => "encode it",
        _ => return None,
    };
    Some(Fix::Advice(advice.into()))
}

/// Like Go, this needs padding and ignores line breaks.
pub(super) fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text.replace(['\r', '\n'], "")).ok()
}

fn is_cidr(text: &str) -> bool {
    text.split_once('/').is_some_and(|(address, bits)| match (address.parse(), bits.parse::<u8>()) {
        (Ok(IpAddr::V4(_)), Ok(bits)) => bits <= 32,
        (Ok(IpAddr::V6(_)), Ok(bits)) => bits <= 128,
        _ => false,
    })
}
