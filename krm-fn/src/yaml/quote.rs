//! Quotes strings so that YAML 1.1, YAML 1.2 and JSON readers all read the same value.

use std::fmt::Write;

use super::scalar::{Kind, is_digits, kind_of_plain};

/// A character that needs an escape: unprintable, or a line break to some reader.
fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub(super) fn is_printable_line(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.chars().any(needs_escape)
}

/// Whether a block scalar can hold the text.
pub(super) fn fits_block(text: &str) -> bool {
    !text.trim_ascii().is_empty() && !text.chars().any(|c| needs_escape(c) && c != '\n' && c != '\t')
}

/// Whether every reader reads the text as this string when it is unquoted in a block collection.
pub(super) fn can_be_plain(text: &str) -> bool {
    // Fast path: a single word needs quotes only if it would be read as another type.
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/');
    if text.starts_with(|first: char| first.is_ascii_alphabetic()) && text.bytes().all(is_in_word) {
        return kind_of_plain(text) == Kind::String;
    }
    let starts_safely = text.bytes().next().is_some_and(|first| !b" ?:,[]{}#&*!|>'\"%@`".contains(&first));
    starts_safely
        && !text.starts_with("- ")
        && !text.ends_with(' ')
        && !text.contains(": ")
        && !text.contains(" #")
        && can_stay_plain(text)
        && !is_timestamp(text)
}

/// Whether a string that its author wrote without quotes needs none anywhere in a block collection.
pub(super) fn can_stay_plain(text: &str) -> bool {
    !matches!(text, "-" | "?")
        && !matches!(text.split(' ').next(), Some("---" | "..."))
        && !text.ends_with(':')
        && is_printable_line(text)
        && kind_of_plain(text) == Kind::String
        && !is_typed_elsewhere(text)
}

/// Whether a text that is safe unquoted in a block collection is safe between brackets too.
pub(super) fn stays_plain_in_flow(text: &str) -> bool {
    !text.contains([',', '[', ']', '{', '}', '?']) && !text.starts_with(':') && text != "-"
}

/// Whether Kubernetes reads the text as a string but other readers do not: `12:30`, `1e999`, `=`.
fn is_typed_elsewhere(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return matches!(text, "=" | "<<");
    }
    let only = |text: &str, allowed: &str| text.chars().all(|c| c.is_ascii_digit() || allowed.contains(c));
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_sexagesimal = whole.contains(':')
        && only(whole, "_:")
        && only(fraction, "_")
        && whole.split(':').skip(1).all(|part| matches!(part.as_bytes(), [_] | [b'0'..=b'5', _]));
    let is_radix = ["0x", "0o", "0b"]
        .iter()
        .any(|prefix| unsigned.strip_prefix(prefix).is_some_and(|rest| only(rest, "abcdefABCDEF_")));
    is_sexagesimal || is_radix || unsigned.starts_with("._") || unsigned.replace('_', "").parse::<f64>().is_ok()
}

/// Whether the text starts as a YAML 1.1 timestamp does.
pub(super) fn is_timestamp(text: &str) -> bool {
    if text.as_bytes().get(4) != Some(&b'-') {
        return false;
    }
    let date = text.split(['T', 't', ' ']).next().unwrap_or(text);
    let mut parts =
        date.split('-').map(|part| if part.bytes().all(|byte| byte.is_ascii_digit()) { part.len() } else { 0 });
    matches!([parts.next(), parts.next(), parts.next(), parts.next()], [Some(4), Some(1 | 2), Some(1 | 2), None])
}

/// The text in double quotes, with only the escapes that YAML and JSON share.
pub(super) fn double_quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for character in text.chars() {
        match character {
            '"' => quoted.push_str("\\\""),
            '\\' => quoted.push_str("\\\\"),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if needs_escape(character) => _ = write!(quoted, "\\u{:04x}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted.push('"');
    quoted
}

pub(super) fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// Whether a number is written as JSON allows.
pub(super) fn is_json_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let mantissa = unsigned.split(['e', 'E']).next().unwrap_or(unsigned);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0')) && !text.contains('_')
}
