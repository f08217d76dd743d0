//! Puts users' text into a sentence: short, and with nothing that a terminal would obey.

use std::borrow::Cow;

use super::TruncatedList;

const LONGEST_QUOTE: usize = 120;

/// Whether a terminal would obey this: a control character, or one that reorders a line.
pub(crate) fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with control characters, and those that reorder a line, written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect::<String>()
        .into()
}

/// In backticks, and cut off if it is long.
pub(crate) fn quoted(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_QUOTE);
    format!("`{}{}`", &text[..end], if end < text.len() { "…" } else { "" })
}

/// As `a, b and 3 more`.
pub(crate) fn list(named: &TruncatedList, show: impl Fn(&str) -> String) -> String {
    let mut shown: Vec<_> = named.first.iter().map(|name| show(name)).collect();
    shown.extend((named.count > shown.len()).then(|| format!("{} more", named.count - named.first.len())));
    match shown.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => "nothing".to_owned(),
    }
}
