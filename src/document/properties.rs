//! Java properties, as `java.util.Properties` reads them.

use krm_fn::yaml::{Node, NodeRef};

use super::settings::{Entry, Line, LineSyntax, Style, read_entries};
use super::splices::next_line;
use super::{EditedText, Unwritable};
use crate::path::Format;

#[derive(Clone, Copy)]
pub(super) struct Properties;

const BLANKS: [char; 3] = [' ', '\t', '\x0c'];

/// Reads up to the end of the line or one of `ends`, and leaves `rest` there. `None` for a bad `\u`.
fn unescape(rest: &mut &str, ends: &[char]) -> Option<String> {
    let mut units = Vec::new();
    loop {
        let mut characters = rest.chars();
        let character = match characters.next() {
            None | Some('\r' | '\n') => break,
            Some(end) if ends.contains(&end) => break,
            Some('\\') => match characters.next()? {
                '\r' | '\n' => {
                    *rest = rest[next_line(rest, 0)..].trim_start_matches(BLANKS);
                    continue;
                }
                'u' => {
                    units.push(u16::from_str_radix(rest.get(2..6)?, 16).ok()?);
                    *rest = &rest[6..];
                    continue;
                }
                't' => '\t',
                'n' => '\n',
                'r' => '\r',
                'f' => '\x0c',
                other => other,
            },
            Some(other) => other,
        };
        units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
        *rest = characters.as_str();
    }
    Some(String::from_utf16_lossy(&units))
}

fn entry(text: &str, start: usize) -> Option<Entry> {
    let offset = |rest: &str| text.len() - rest.len();
    let mut rest = text[start..].trim_start_matches(BLANKS);
    let key_start = offset(rest);
    let name = unescape(&mut rest, &['=', ':', ' ', '\t', '\x0c'])?;
    // A key that runs on to the end of the text has no place for a value.
    let key_range = Some(key_start..offset(rest)).filter(|_| !rest.is_empty())?;
    rest = rest.trim_start_matches(BLANKS);
    rest = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start_matches(BLANKS);
    let value_start = offset(rest);
    let value = unescape(&mut rest, &[])?.into();
    // A backslash on the last line takes the final line end with it.
    let value_end =
        if rest.is_empty() { text.trim_end_matches(['\r', '\n']).len().max(value_start) } else { offset(rest) };
    Some(Entry {
        name,
        value,
        lines: start..next_line(text, offset(rest)),
        key_range,
        value_range: value_start..value_end,
    })
}

/// `is_special` says which other characters need a backslash, by their offset.
fn escape(text: &str, style: Style<'_>, is_special: impl Fn(usize, char) -> bool) -> String {
    let escaped = text.char_indices().map(|(at, character)| match character {
        '\t' => "\\t".into(),
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        _ if character == '\\' || is_special(at, character) => format!("\\{character}"),
        // An escape means the same whether the program reads UTF-8 or Latin-1.
        _ if character.is_control() || !(character.is_ascii() || style.has_unicode) => {
            character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
        }
        _ => character.to_string(),
    });
    escaped.collect()
}

/// How each character of a value is written, together with any line continuation before it, by its offset in the value.
fn spellings(spelling: &str) -> Option<Vec<(usize, &str)>> {
    let (mut all, mut offset, mut start, mut rest) = (Vec::new(), 0, 0, spelling);
    while !rest.is_empty() {
        let is_high_surrogate =
            || rest.get(2..6).and_then(|hex| u16::from_str_radix(hex, 16).ok()).is_some_and(|unit| unit >> 10 == 0x36);
        let length = match rest.strip_prefix('\\').and_then(|escaped| escaped.chars().next()) {
            Some('\r' | '\n') => {
                rest = rest[next_line(rest, 0)..].trim_start_matches(BLANKS);
                continue;
            }
            Some('u') if is_high_surrogate() => 2 * "\\u0000".len(),
            Some('u') => "\\u0000".len(),
            Some(escaped) => 1 + escaped.len_utf8(),
            None => rest.chars().next()?.len_utf8(),
        };
        let (mut written, after) = rest.split_at_checked(length)?;
        let end = spelling.len() - after.len();
        all.push((offset, &spelling[start..end]));
        (offset, start, rest) = (offset + unescape(&mut written, &[])?.len(), end, after);
    }
    Some(all)
}

/// What the edit has kept keeps its escapes and line continuations. `None` if `old` has none.
pub(super) fn with_text(old: NodeRef<'_>, edited: &EditedText) -> Option<Node> {
    let spelling = old.spelling_in(Format::Properties.name())?;
    let (kept, style) = (spellings(spelling)?, Style { old: spelling, has_unicode: !spelling.is_ascii() });
    let written = edited.text.char_indices().map(|(at, character)| {
        let index = edited.old_offset(at).and_then(|from| kept.binary_search_by_key(&from, |&(offset, _)| offset).ok());
        let new = || escape(&character.to_string(), style, |_, character| at == 0 && " =:".contains(character));
        index.map_or_else(new, |index| kept[index].1.to_owned())
    });
    Some(Node::spelled(&edited.text, Format::Properties.name(), &String::from_iter(written)))
}

impl LineSyntax for Properties {
    fn format(self) -> Format {
        Format::Properties
    }

    fn spelling_matters(self, spelling: &str) -> bool {
        spelling.contains('\\')
    }

    fn lines(self, text: &str) -> Result<Vec<Line>, usize> {
        read_entries(text, &['#', '!'], entry)
    }

    fn key(self, key: &str, style: Style<'_>) -> Option<String> {
        (!key.is_empty()).then(|| escape(key, style, |_, character| " =:#!".contains(character)))
    }

    fn value(self, text: &str, style: Style<'_>) -> Result<String, Unwritable> {
        Ok(escape(text, style, |at, character| at == 0 && " =:".contains(character)))
    }
}
