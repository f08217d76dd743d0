//! `NAME=value` lines, as a shell and the dotenv libraries read them. A reference such as `${HOME}` is not expanded.

use krm_fn::yaml::{Node, NodeRef};

use super::settings::{Entry, Line, LineSyntax, Style, read_entries};
use super::splices::next_line;
use super::{EditedText, Unwritable};
use crate::path::Format;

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
    fn format(self) -> Format {
        Format::Dotenv
    }

    fn spelling_matters(self, spelling: &str) -> bool {
        spelling.contains('$')
    }

    fn lines(self, text: &str) -> Result<Vec<Line>, usize> {
        read_entries(text, &['#'], entry)
    }

    fn key(self, key: &str, _: Style<'_>) -> Option<String> {
        (!key.is_empty() && key.chars().all(is_name_character)).then(|| key.into())
    }

    fn value(self, text: &str, Style { old, .. }: Style<'_>) -> Result<String, Unwritable> {
        write(text, old, &vec![Dollar::of_new_text(old).unwrap_or(Dollar::Literal); text.matches('$').count()])
    }
}

/// What a `$` in a value means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dollar {
    Literal,
    Expands,
}

impl Dollar {
    fn all_in(spelling: &str) -> Vec<Self> {
        let meaning = |(at, _)| {
            let backslashes = spelling[..at].bytes().rev().take_while(|&byte| byte == b'\\').count();
            if spelling.starts_with('\'') || backslashes % 2 == 1 { Self::Literal } else { Self::Expands }
        };
        spelling.match_indices('$').map(meaning).collect()
    }

    /// A value that refers to other variables goes on doing so. `None` if the old one has both kinds.
    fn of_new_text(old: &str) -> Option<Self> {
        let dollars = Self::all_in(old);
        let first = dollars.first().copied().unwrap_or(Self::Literal);
        dollars.iter().all(|&dollar| dollar == first).then_some(first)
    }
}

/// `text` in the style of the spelling `old`, where `dollars` has the meaning of each `$` in it.
fn write(text: &str, old: &str, dollars: &[Dollar]) -> Result<String, Unwritable> {
    if text.contains(|character: char| character.is_control() && !"\t\n".contains(character)) {
        return Err(Unwritable::Text);
    }
    let has_literal = dollars.contains(&Dollar::Literal);
    let is_plain = |character: char| character.is_alphanumeric() || "_@%+=:,./-".contains(character);
    // Some readers take quotes as part of the value, so what was bare before stays bare.
    let was_bare = |character: char| old.contains(character) && !"\"'\\#".contains(character);
    let can_be_bare = !old.starts_with(['"', '\''])
        && !has_literal
        && text == text.trim()
        && text.chars().all(|character| is_plain(character) || was_bare(character));
    let fits_single = !dollars.contains(&Dollar::Expands) && !text.contains(['\'', '\n']) && !text.ends_with('\\');
    // A shell runs what is in backticks, and its escape for them is an error to the libraries.
    let fits_double = !text.contains('`');
    let prefers_double = old.starts_with('"') && (!has_literal || old.contains("\\$"));
    if can_be_bare {
        Ok(text.into())
    } else if fits_double && (!fits_single || prefers_double) {
        let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        let signs = dollars.iter().map(|&dollar| if dollar == Dollar::Literal { "\\$" } else { "$" });
        let parts = escaped.split('$').zip(signs.chain([""])).flat_map(<[&str; 2]>::from);
        Ok(format!("\"{}\"", String::from_iter(parts)))
    } else if fits_single {
        Ok(format!("'{text}'"))
    } else {
        Err(Unwritable::Text)
    }
}

fn spelling_of(value: NodeRef<'_>) -> Option<&str> {
    value.spelling_in(Format::Dotenv.name())
}

fn spelled(text: &str, old: &str, dollars: &[Dollar]) -> Result<Node, Unwritable> {
    write(text, old, dollars).map(|spelling| Node::spelled(text, Format::Dotenv.name(), &spelling))
}

/// Each `$` that the edit has kept keeps its meaning.
pub(super) fn with_text(old: NodeRef<'_>, edited: &EditedText) -> Result<Node, Unwritable> {
    let Some(spelling) = spelling_of(old) else { return Ok(edited.text.as_str().into()) };
    // Outside quotes, readers disagree on whether a backslash is an escape.
    if !spelling.starts_with(['"', '\'']) && spelling.contains('\\') {
        return Err(Unwritable::Dollar);
    }
    let offsets: Vec<_> = old.text().match_indices('$').map(|(at, _)| at).collect();
    let (before, of_new_text) = (Dollar::all_in(spelling), Dollar::of_new_text(spelling));
    let meaning = |(at, _)| match edited.old_offset(at) {
        Some(from) => before.get(offsets.binary_search(&from).ok()?).copied(),
        None => of_new_text,
    };
    let dollars: Option<Vec<_>> = edited.text.match_indices('$').map(meaning).collect();
    spelled(&edited.text, spelling, &dollars.ok_or(Unwritable::Dollar)?)
}

pub(super) fn in_place_of(old: NodeRef<'_>, new: Node) -> Result<Node, Unwritable> {
    if spelling_of(new.view()).is_some() || !new.view().text().contains('$') {
        return Ok(new);
    }
    let mut edited = EditedText::default();
    edited.push_new(new.view().text());
    with_text(old, &edited)
}

/// The string with no `$` that expands, unless it says itself what they mean.
pub(super) fn literal(value: NodeRef<'_>) -> Option<Node> {
    let text = value.as_str().filter(|text| text.contains('$') && spelling_of(value).is_none())?;
    spelled(text, "", &vec![Dollar::Literal; text.matches('$').count()]).ok()
}

pub(super) fn expand_differently(old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    spelling_of(old).zip(spelling_of(new)).is_some_and(|(old, new)| Dollar::all_in(old) != Dollar::all_in(new))
}
