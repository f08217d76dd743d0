//! What a plain scalar means. This follows Kubernetes, which reads YAML 1.1 through go-yaml.

use std::borrow::Cow;
use std::fmt;

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `null`, `~` or nothing.
    Null,
    /// `true` and `false`, and a plain `yes`, `no`, `on`, `off`, `y` or `n`.
    Bool,
    /// An integer in any base, or a float.
    Number,
    /// Any other scalar.
    String,
    /// A sequence.
    List,
    /// A mapping.
    Map,
}

impl Kind {
    /// Whether this is neither a list nor a map.
    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::List | Self::Map)
    }
}

/// With its article: "a map".
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Bool => "a boolean",
            Self::Number => "a number",
            Self::String => "a string",
            Self::List => "a list",
            Self::Map => "a map",
        })
    }
}

pub(super) fn kind_of_plain(text: &str) -> Kind {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        _ if boolean(text).is_some() => Kind::Bool,
        _ if number(text).is_some() => Kind::Number,
        _ => Kind::String,
    }
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// The canonical form of a number: `0x10`, `16.0` and `1.6e1` all give `16`.
pub(super) fn number(text: &str) -> Option<Cow<'_, str>> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.')) {
        return None;
    }
    if is_digits(text) && (text == "0" || !text.starts_with('0')) {
        return Some(text.into());
    }
    match text {
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => return Some(".inf".into()),
        "-.inf" | "-.Inf" | "-.INF" => return Some("-.inf".into()),
        ".nan" | ".NaN" | ".NAN" => return Some(".nan".into()),
        _ => {}
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') || unsigned.starts_with("._") {
        return None;
    }
    // Quantities such as `128Mi` are common, and are ruled out before anything is allocated.
    if !unsigned.ends_with(|last: char| last.is_ascii_hexdigit() || matches!(last, '.' | '_')) {
        return None;
    }
    let unsigned = unsigned.replace('_', "");
    let magnitude = integer(&unsigned).or_else(|| float(&unsigned))?;
    Some(if text.starts_with('-') && magnitude != "0" { format!("-{magnitude}") } else { magnitude }.into())
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn integer(text: &str) -> Option<String> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'o' | b'O', ..] => (8, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', _, ..] => (8, &text[1..]),
        _ => return is_digits(text).then(|| text.to_owned()),
    };
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+')).map(|value| value.to_string())
}

fn float(text: &str) -> Option<String> {
    text.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| value.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_one_spelling() {
        for (text, expected) in [
            ("0644", Some("420")),
            ("0o644", Some("420")),
            ("0x1F", Some("31")),
            ("-0b11", Some("-3")),
            ("1_000", Some("1000")),
            ("1e3", Some("1000")),
            ("1.10", Some("1.1")),
            ("-0", Some("0")),
            ("089", Some("89")),
            (".5", Some("0.5")),
            ("12345678901234567890123", Some("12345678901234567890123")),
            ("1.2.3", None),
            ("12e4567", None),
            ("12:30", None),
            ("-inf", None),
            ("--1", None),
            ("100m", None),
            ("1.", Some("1")),
            ("1_", Some("1")),
            (".", None),
        ] {
            assert_eq!(number(text).as_deref(), expected, "{text}");
        }
    }
}
