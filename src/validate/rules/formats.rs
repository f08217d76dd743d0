//! The forms that the API server demands of names and other strings.

use std::fmt;
use std::net::IpAddr;

const MAX_LABEL: usize = 63;
const MAX_SUBDOMAIN: usize = 253;
const MAX_PORT_NAME: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// As in RFC 1123.
    DnsLabel,
    /// As in RFC 1035.
    DnsLabelFromLetter,
    DnsSubdomain,
    /// A subdomain that may also end in a dot.
    DnsName,
    /// A subdomain that may also start with `*.`.
    Host,
    /// A subdomain that may also end in a dash, as `generateName` does.
    NamePrefix,
    /// What any resource's name must be, to stand in a URL.
    PathSegment,
    /// The form of a label's key.
    QualifiedName,
    /// A qualified name whose prefix may have capitals.
    AnnotationKey,
    /// A qualified name that has its prefix.
    PrefixedName,
    LabelValue,
    PortName,
    /// A key of a ConfigMap or a Secret.
    DataKey,
    EnvName,
    HeaderName,
    Ip,
    Cidr,
    AbsolutePath,
    /// A path that stays inside its folder.
    RelativePath,
    /// Any path without `..`.
    DescendingPath,
}

impl Format {
    pub fn accepts(self, text: &str) -> bool {
        let consists_of = |extra: &[u8]| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || extra.contains(&byte));
        match self {
            Self::DnsLabel => text.len() <= MAX_LABEL && is_dns_part(text),
            Self::DnsLabelFromLetter => Self::DnsLabel.accepts(text) && text.starts_with(char::is_alphabetic),
            Self::DnsSubdomain => text.len() <= MAX_SUBDOMAIN && text.split('.').all(is_dns_part),
            Self::DnsName => Self::DnsSubdomain.accepts(text.strip_suffix('.').unwrap_or(text)),
            Self::Host => Self::DnsSubdomain.accepts(text.strip_prefix("*.").unwrap_or(text)),
            Self::NamePrefix => Self::DnsSubdomain.accepts(text.trim_end_matches(['-', '.'])) && !text.ends_with('.'),
            Self::PathSegment => !matches!(text, "." | "..") && !text.contains(['/', '%']),
            Self::QualifiedName => match text.split_once('/') {
                Some((prefix, name)) => Self::DnsSubdomain.accepts(prefix) && is_label_word(name),
                None => is_label_word(text),
            },
            Self::AnnotationKey => {
                Self::QualifiedName.accepts(text) || Self::QualifiedName.accepts(&text.to_lowercase())
            }
            Self::PrefixedName => text.contains('/') && Self::QualifiedName.accepts(text),
            Self::LabelValue => text.is_empty() || is_label_word(text),
            Self::PortName => {
                text.len() <= MAX_PORT_NAME
                    && is_dns_part(text)
                    && text.contains(char::is_alphabetic)
                    && !text.contains("--")
            }
            Self::DataKey => {
                (1..=MAX_SUBDOMAIN).contains(&text.len())
                    && consists_of(b"-_.")
                    && text != "."
                    && !text.starts_with("..")
            }
            Self::EnvName => text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='),
            Self::HeaderName => consists_of(b"-"),
            Self::Ip => parse_ip(text).is_some(),
            Self::Cidr => text.split_once('/').is_some_and(|(address, bits)| {
                let width = parse_ip(address).map(|address| if address.is_ipv4() { 32 } else { 128 });
                width.zip(bits.parse::<u8>().ok()).is_some_and(|(width, bits)| bits <= width)
            }),
            Self::AbsolutePath => text.starts_with('/'),
            Self::RelativePath => !text.starts_with('/') && Self::DescendingPath.accepts(text),
            Self::DescendingPath => !text.split('/').any(|part| part == ".."),
        }
    }

    /// A string of this format that `text` was probably meant to be.
    pub fn correct(self, text: &str) -> Option<String> {
        let dashed = |wrong: &[char]| text.trim().replace(wrong, "-");
        let candidate = match self {
            Self::DnsLabel | Self::DnsLabelFromLetter | Self::PortName => dashed(&['_', '.', ' ']).to_lowercase(),
            Self::DnsSubdomain => dashed(&['_', ' ']).to_lowercase(),
            Self::DnsName | Self::Host => {
                let address = text.split_once("://").map_or(text, |(_, address)| address);
                address.trim().trim_end_matches('/').to_lowercase()
            }
            Self::LabelValue => dashed(&['/', ' ', '+', ':']),
            Self::Cidr => format!("{text}/{}", if parse_ip(text)?.is_ipv4() { 32 } else { 128 }),
            Self::AbsolutePath if text.starts_with(char::is_alphanumeric) && !text.contains(':') => format!("/{text}"),
            _ => return None,
        };
        Some(candidate).filter(|candidate| !candidate.is_empty() && self.accepts(candidate))
    }
}

/// Completes "must be".
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ENDS: &str = "with a letter or digit at each end";
        match self {
            Self::DnsLabel => write!(f, "at most 63 lower-case letters, digits and `-`, {ENDS}"),
            Self::DnsLabelFromLetter => write!(f, "{}, and start with a letter", Self::DnsLabel),
            Self::DnsSubdomain | Self::NamePrefix => {
                write!(f, "at most 253 lower-case letters, digits, `-` and `.`, {ENDS} of each part")
            }
            Self::DnsName => f.write_str("a DNS name in lower case, with no scheme, port or path"),
            Self::Host => write!(f, "{}, which may start with `*.`", Self::DnsName),
            Self::PathSegment => f.write_str("free of `/` and `%`, and not `.` or `..`"),
            Self::QualifiedName | Self::AnnotationKey => {
                write!(f, "{}, after an optional prefix such as `example.com/`", Self::LabelValue)
            }
            Self::PrefixedName => f.write_str("a name after a domain, such as `example.com/name`"),
            Self::LabelValue => write!(f, "at most 63 letters, digits, `-`, `_` and `.`, {ENDS}"),
            Self::PortName => {
                write!(f, "at most 15 lower-case letters, digits and single `-`, {ENDS}, and have a letter")
            }
            Self::DataKey => f.write_str("at most 253 letters, digits, `-`, `_` and `.`, and not start with `..`"),
            Self::EnvName => f.write_str("printable ASCII with no `=`"),
            Self::HeaderName => f.write_str("letters, digits and `-`"),
            Self::Ip => f.write_str("an IP address"),
            Self::Cidr => f.write_str("an IP range such as 10.0.0.0/8"),
            Self::AbsolutePath => f.write_str("a path that starts with `/`"),
            Self::RelativePath => f.write_str("a relative path with no `..`"),
            Self::DescendingPath => f.write_str("a path with no `..`"),
        }
    }
}

/// Whether both ends are `is_plain`, and the rest is too or is among `inner`.
fn is_word(text: &str, is_plain: impl Fn(&u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(&is_plain)
        && bytes.last().is_some_and(&is_plain)
        && bytes.iter().all(|byte| is_plain(byte) || inner.contains(byte))
}

fn is_dns_part(text: &str) -> bool {
    is_word(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
}

fn is_label_word(text: &str) -> bool {
    text.len() <= MAX_LABEL && is_word(text, u8::is_ascii_alphanumeric, b"-_.")
}

/// Unlike Rust, the server takes leading zeros in an IPv4 address.
pub(super) fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| {
        let octets: Option<Vec<u8>> = text.split('.').map(|octet| octet.parse().ok()).collect();
        Some(<[u8; 4]>::try_from(octets?).ok()?.into())
    })
}

#[cfg(test)]
mod tests {
    use super::Format::*;

    #[test]
    fn formats_accept_and_reject() {
        for (format, good, bad) in [
            (DnsLabel, &["a", "1-a"][..], &["", "A", "a.b", "-a", "a-", "ä", &"a".repeat(64)][..]),
            (DnsLabelFromLetter, &["v1"], &["1v"]),
            (DnsSubdomain, &["a.b-c", &"a".repeat(253)], &["a..b", "a.", "a-.b", &"a".repeat(254)]),
            (DnsName, &["a.b."], &["a.b..", "a:80"]),
            (Host, &["*.a.b", "a"], &["*", "a.*.b", "*a.b"]),
            (NamePrefix, &["a-", "a"], &["-", "A-", "a."]),
            (PathSegment, &["system:A b"], &["a/b", "a%", ".."]),
            (QualifiedName, &["A_b", "a.b/C"], &["", "/a", "a/", "a/b/c", "A.b/c", "_a"]),
            (AnnotationKey, &["A.b/c"], &["a b"]),
            (PrefixedName, &["a.b/c"], &["c"]),
            (LabelValue, &["", "V1.2_3"], &["a/b", "a+", " a"]),
            (PortName, &["h2c", "8a"], &["80", "a--b", "prometheus-metrics"]),
            (DataKey, &[".env", "A_b-c"], &["", ".", "..a", "a/b"]),
            (EnvName, &["1 a.b"], &["a=b", "ä"]),
            (Ip, &["10.0.0.1", "010.0.0.1", "fd00::1"], &["10.0.0", "10.0.0.256", "10.0.0.1/8"]),
            (Cidr, &["0.0.0.0/0", "fd00::/128"], &["10.0.0.1", "10.0.0.0/33"]),
            (RelativePath, &["a/..b", "./a"], &["/a", "a/../b"]),
        ] {
            good.iter().for_each(|text| assert!(format.accepts(text), "{format:?} {text}"));
            bad.iter().for_each(|text| assert!(!format.accepts(text), "{format:?} {text}"));
        }
    }

    #[test]
    fn a_correction_has_the_format() {
        for (format, text, meant) in [
            (DnsLabel, "App_config.v2", Some("app-config-v2")),
            (Host, "https://Shop.example.com/", Some("shop.example.com")),
            (Host, "shop.example.com/cart", None),
            (LabelValue, "feature/login", Some("feature-login")),
            (PortName, "prometheus_metrics", None),
            (Cidr, "10.0.0.1", Some("10.0.0.1/32")),
            (AbsolutePath, "api", Some("/api")),
        ] {
            assert_eq!(format.correct(text).as_deref(), meant, "{text}");
        }
    }
}
