//! Translates Go's regular expressions, which kustomize and SOPS use, into the syntax of Rust's.

/// The same expression for `regex-lite`. Go takes more characters literally, and has `\Q…\E`.
pub(crate) fn translate(pattern: &str) -> String {
    let (mut output, mut rest) = (String::with_capacity(pattern.len()), pattern);
    let mut is_in_class = false;
    while !rest.is_empty() {
        let (token, length) = match rest.strip_prefix('\\') {
            Some(escape) => escape_token(escape, rest),
            None if is_in_class => class_token(rest, &output),
            None => token(rest),
        };
        match token {
            Token::Literal(text) => regex_syntax::escape_into(text, &mut output),
            Token::Same => output.push_str(&rest[..length]),
            Token::ClassStart | Token::ClassEnd => {
                is_in_class = !is_in_class;
                output.push_str(&rest[..length]);
            }
        }
        rest = &rest[length..];
    }
    output
}

enum Token<'a> {
    /// Text that stands for itself in Go, and may need escapes in Rust.
    Literal(&'a str),
    /// It means the same in both.
    Same,
    ClassStart,
    ClassEnd,
}

/// The token that `text` starts with, and its length in bytes.
fn token(text: &str) -> (Token<'_>, usize) {
    // A `]` that comes first in a class does not end it.
    if let Some(start) = ["[^]", "[]", "[^", "["].into_iter().find(|start| text.starts_with(start)) {
        return (Token::ClassStart, start.len());
    }
    match repetition_length(text) {
        Some(length) => (Token::Same, length),
        // `${NAME}` is a placeholder that Flux fills in later. With `$` as the end of the text, it could never match.
        None if text.starts_with("${") => (Token::Literal("${"), 2),
        None if text.starts_with(['{', '}']) => (Token::Literal(&text[..1]), 1),
        None => (Token::Same, first_length(text)),
    }
}

/// `escape` is `text` without its backslash.
fn escape_token<'a>(escape: &'a str, text: &str) -> (Token<'a>, usize) {
    if let Some(quoted) = escape.strip_prefix('Q') {
        let literal = quoted.split(r"\E").next().unwrap_or(quoted);
        (Token::Literal(literal), text.len().min(literal.len() + r"\Q\E".len()))
    } else if escape.starts_with(|first: char| first.is_ascii() && !first.is_ascii_alphanumeric()) {
        (Token::Literal(&escape[..1]), 2)
    } else if escape.starts_with("x{") {
        (Token::Same, text.find('}').map_or(text.len(), |end| end + 1))
    } else {
        (Token::Same, 1 + first_length(escape))
    }
}

/// Rust has nested classes and the set operators `&&`, `~~` and `--`. Go has none of them.
fn class_token<'a>(text: &'a str, output: &str) -> (Token<'a>, usize) {
    let name =
        text.strip_prefix("[:").map(|rest| rest.trim_start_matches(|c: char| c == '^' || c.is_ascii_alphabetic()));
    if let Some(after) = name.and_then(|rest| rest.strip_prefix(":]")) {
        (Token::Same, text.len() - after.len())
    } else if text.starts_with(']') {
        (Token::ClassEnd, 1)
    } else if text.starts_with(['[', '&', '~']) || (text.starts_with('-') && output.ends_with('-')) {
        (Token::Literal(&text[..1]), 1)
    } else {
        (Token::Same, first_length(text))
    }
}

/// The length of the `{2}`, `{2,}` or `{2,5}` that `text` starts with.
fn repetition_length(text: &str) -> Option<usize> {
    let skip_digits = |text| str::trim_start_matches(text, |c: char| c.is_ascii_digit());
    let rest = skip_digits(text.strip_prefix('{').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?);
    let after = rest.strip_prefix(',').map_or(rest, skip_digits).strip_prefix('}')?;
    Some(text.len() - after.len())
}

fn first_length(text: &str) -> usize {
    text.chars().next().map_or(0, char::len_utf8)
}
