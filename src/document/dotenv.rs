//! `NAME=value` lines, as a shell and the dotenv libraries read them. A reference such as `${HOME}` is not expanded.

use krm_fn::yaml::Node;

use super::Unwritable;
use super::settings::{Entry, Line, LineSyntax, Style, read_entries};
use super::splices::next_line;

#[derive(Clone, Copy)]
pub(super) struct Dotenv;

const BLANKS: [char; 2] = [' ', '\t'];

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.-".contains(character)
}

fn entry(text: &str, start: usize) -> Option<Entry> {
    let offset = |rest: &str| text.len() - rest.len();
    let line = text[start..].trim_start_matches(BLANKS);
    let exported = line.strip_prefix("export ").map(|rest| rest.trim_start_matches(BLANKS));
    let key = exported.filter(|rest| rest.starts_with(is_name_character)).unwrap_or(line);
    let after_key = key.trim_start_matches(is_name_character);
    let key_range = Some(offset(key)..offset(after_key)).filter(|range| !range.is_empty())?;
    let (value, value_range) = match after_key.trim_start_matches(BLANKS).strip_prefix('=') {
        Some(rest) => {
            // In `A= # none`, the blank belongs to the comment.
            let value = Some(rest.trim_start_matches(BLANKS)).filter(|value| !value.starts_with('#')).unwrap_or(rest);
            let (text, length) = read_value(value)?;
            (text.into(), offset(value)..offset(value) + length)
        }
        None => (Node::null(), key_range.end..key_range.end),
    };
    let end = next_line(text, value_range.end);
    let rest = text[value_range.end..end].trim_ascii();
    let name = text[key_range.clone()].into();
    (rest.is_empty() || rest.starts_with('#')).then_some(Entry {
        name,
        value,
        lines: start..end,
        key_range,
        value_range,
    })
}

/// The value at the start of the text, and how long it is as written.
fn read_value(text: &str) -> Option<(String, usize)> {
    if let Some(rest) = text.strip_prefix('\'') {
        return rest.split_once('\'').map(|(value, _)| (value.into(), value.len() + 2));
    } else if !text.starts_with('"') {
        let line = &text[..next_line(text, 0)];
        let comment = line.match_indices('#').map(|(at, _)| at).find(|&at| line[..at].ends_with(BLANKS));
        let value = line[..comment.unwrap_or(line.len())].trim_end();
        return Some((value.into(), value.len()));
    }
    let (mut value, mut characters) = (String::new(), text.char_indices().skip(1));
    loop {
        match characters.next()? {
            (at, '"') => return Some((value, at + 1)),
            (_, '\\') => match characters.next()?.1 {
                'n' => value.push('\n'),
                itself @ ('"' | '\\' | '$') => value.push(itself),
                other => value.extend(['\\', other]),
            },
            (_, other) => value.push(other),
        }
    }
}

impl LineSyntax for Dotenv {
    fn lines(self, text: &str) -> Result<Vec<Line>, usize> {
        read_entries(text, &['#'], entry)
    }

    fn key(self, key: &str, _: Style<'_>) -> Option<String> {
        (!key.is_empty() && key.chars().all(is_name_character)).then(|| key.into())
    }

    fn value(self, text: &str, Style { old, .. }: Style<'_>) -> Result<String, Unwritable> {
        if text.contains(|character: char| character.is_control() && !"\t\n".contains(character)) {
            return Err(Unwritable::Text);
        }
        // A value that refers to other variables goes on doing so.
        let refers = !old.starts_with('\'') && old.contains('$') && !old.contains("\\$");
        let has_reference = refers && text.contains('$');
        let is_plain = |character: char| character.is_alphanumeric() || "_@%+=:,./-".contains(character);
        // Some readers take quotes as part of the value, so what was bare before stays bare.
        let was_bare = |character: char| old.contains(character) && !"\"'\\#".contains(character);
        let can_be_bare = !old.starts_with(['"', '\''])
            && text == text.trim()
            && text.chars().all(|character| is_plain(character) || was_bare(character));
        let fits_single = !text.contains(['\'', '\n']) && !text.ends_with('\\');
        // A shell runs what is in backticks, and its escape for them is an error to the libraries.
        let fits_double = !text.contains('`');
        if can_be_bare {
            Ok(text.into())
        } else if fits_double && (!fits_single || has_reference || (old.starts_with('"') && !text.contains('$'))) {
            let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            Ok(format!("\"{}\"", if refers { escaped } else { escaped.replace('$', "\\$") }))
        } else if fits_single {
            Ok(format!("'{text}'"))
        } else {
            Err(Unwritable::Text)
        }
    }
}
