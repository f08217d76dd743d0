//! The words, literals and symbols of an expression.

use kube_cel::cel::Value as Cel;

use super::error::{SyntaxCause, SyntaxError};
use super::syntax::is_word_character;
use super::value::Value;

#[derive(Clone, Debug)]
pub(super) enum Token<'a> {
    /// A word or a symbol.
    Text(&'a str),
    /// A field's name in backticks.
    Quoted(&'a str),
    Literal(Value),
    /// Kept apart, since the lowest `int` is in range only with its sign.
    Integer(u64),
    End,
}

/// The longer ones first.
const SYMBOLS: [&str; 24] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "!", "?", ":", ".", ",", "(", ")", "[", "]",
    "{", "}",
];

/// Each token with its offset. The last is [`Token::End`].
pub(super) fn split(text: &str) -> Result<Vec<(usize, Token<'_>)>, SyntaxError> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let offset = text.len() - rest.len();
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|character| character != '\n').trim_start();
            continue;
        }
        let (token, length) = first_token(rest).map_err(|cause| SyntaxError { offset, cause })?;
        tokens.push((offset, token));
        rest = rest[length..].trim_start();
    }
    tokens.push((text.trim_end().len(), Token::End));
    Ok(tokens)
}

/// The token at the start of the text, and its length.
fn first_token(text: &str) -> Result<(Token<'_>, usize), SyntaxCause> {
    let word = &text[..text.find(|character| !is_word_character(character)).unwrap_or(text.len())];
    let prefix = word.to_ascii_lowercase();
    if text[word.len()..].starts_with(['\'', '"']) && matches!(prefix.as_str(), "" | "r" | "b" | "br" | "rb") {
        let (value, length) = quoted(&text[word.len()..], &prefix).ok_or(SyntaxCause::OpenString)?;
        Ok((Token::Literal(value), word.len() + length))
    } else if text.strip_prefix('.').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit()) {
        number(text).ok_or(SyntaxCause::Number)
    } else if !word.is_empty() {
        Ok((Token::Text(word), word.len()))
    } else if let Some((name, _)) = text.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
        Ok((Token::Quoted(name), name.len() + 2))
    } else if text.starts_with("{{") || text.starts_with('$') {
        Err(SyntaxCause::Template)
    } else if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
        Ok((Token::Text(symbol), symbol.len()))
    } else {
        Err(match text.chars().next() {
            Some('=') => SyntaxCause::ForeignOperator("=", "=="),
            Some('&') => SyntaxCause::ForeignOperator("&", "&&"),
            Some('|') => SyntaxCause::ForeignOperator("|", "||"),
            _ => SyntaxCause::Expected("an operator or a value"),
        })
    }
}

fn number(text: &str) -> Option<(Token<'_>, usize)> {
    let (bytes, is_hex) = (text.as_bytes(), text.starts_with("0x"));
    let continues = |at: usize| match bytes[at] {
        b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'+' | b'-' => !is_hex && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric(),
    };
    let length = (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len());
    let text = &text[..length];
    let integer = |digits: &str| if is_hex { u64::from_str_radix(&digits[2..], 16).ok() } else { digits.parse().ok() };
    let token = match text.strip_suffix(['u', 'U']) {
        Some(digits) => Token::Literal(Value(Cel::UInt(integer(digits)?))),
        None if !is_hex && text.contains(['.', 'e', 'E']) => Token::Literal(Value::double(text.parse().ok()?)),
        None => Token::Integer(integer(text)?),
    };
    Some((token, length))
}

/// A string, or bytes if `prefix` has a `b`. With an `r`, a backslash is no escape.
fn quoted(text: &str, prefix: &str) -> Option<(Value, usize)> {
    let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| text.starts_with(quote))?;
    let (mut bytes, mut rest) = (Vec::new(), &text[quote.len()..]);
    while !rest.starts_with(quote) {
        let mut character = rest.chars().next().filter(|&next| quote.len() == 3 || !matches!(next, '\n' | '\r'))?;
        rest = &rest[character.len_utf8()..];
        if character == '\\' && !prefix.contains('r') {
            let (code, length) = escape(rest)?;
            rest = &rest[length..];
            if prefix.contains('b') {
                bytes.push(u8::try_from(code).ok()?);
                continue;
            }
            character = char::from_u32(code)?;
        }
        bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
    }
    let value = if prefix.contains('b') { Value::bytes(bytes) } else { Value::string(String::from_utf8(bytes).ok()?) };
    Some((value, text.len() - rest.len() + quote.len()))
}

/// What the text after a backslash stands for, and how long the escape is.
fn escape(text: &str) -> Option<(u32, usize)> {
    let digits = |start: usize, end: usize, radix| {
        let digits = text.get(start..end).filter(|digits| !digits.starts_with('+'))?;
        Some((u32::from_str_radix(digits, radix).ok()?, end))
    };
    match text.chars().next()? {
        'x' | 'X' => digits(1, 3, 16),
        'u' => digits(1, 5, 16),
        'U' => digits(1, 9, 16),
        '0'..='3' => digits(0, 3, 8),
        itself @ ('\\' | '?' | '"' | '\'' | '`') => Some((itself.into(), 1)),
        // These stand for the codes from 7 on.
        letter => "abtnvfr".find(letter).map(|index| (index as u32 + 7, 1)),
    }
}
