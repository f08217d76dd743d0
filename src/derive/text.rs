//! `append`, `prepend` and `substitute` for a change to some lines of a text, or to some words of a list in one line.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::operation::{Action, Operation};

/// A text with more changed places is written whole.
const MAX_HUNKS: usize = 64;
/// How many lines or words may be added on each side to make a pattern unique.
const MAX_CONTEXT: usize = 8;

/// What a text is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parts {
    Lines,
    /// Flags, addresses or folders, with this between them.
    Words(&'static str),
}

/// The lists of operations that may turn `old` into `new`, best first. Each is only worked out when it is needed.
pub(super) fn ways<'t>(old: &'t str, new: &'t str) -> impl Iterator<Item = Vec<Operation>> + 't {
    Parts::of(old).into_iter().flat_map(move |parts| {
        let substitutions = std::iter::once_with(move || substitutions(parts, old, new)).flatten();
        extension(parts, old, new).map(|operation| vec![operation]).into_iter().chain(substitutions)
    })
}

impl Parts {
    /// `None` for a single value or a sentence, which changes as a whole.
    fn of(text: &str) -> Option<Self> {
        let is_list = |separator: &&str| text.contains(separator) && !text.replace(separator, "").contains(' ');
        let is_option = |word: &str| word.strip_prefix('-').is_some_and(|name| name.contains(char::is_alphabetic));
        match [", ", ",", ";"].into_iter().find(is_list) {
            _ if text.contains('\n') => Some(Self::Lines),
            Some(separator) if !is_option(text) => Some(Self::Words(separator)),
            _ if text.split(' ').any(is_option) => Some(Self::Words(" ")),
            _ => (text.starts_with('/') && text.contains(":/")).then_some(Self::Words(":")),
        }
    }

    /// Lines keep their ends, and words the separator before them.
    fn split(self, text: &str) -> Vec<&str> {
        let Self::Words(separator) = self else { return text.split_inclusive('\n').collect() };
        let cuts = text.match_indices(separator).map(|(at, _)| at);
        let bounds: Vec<_> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
        bounds.windows(2).map(|bounds| &text[bounds[0]..bounds[1]]).collect()
    }
}

fn extension(parts: Parts, old: &str, new: &str) -> Option<Operation> {
    let separator = if let Parts::Words(separator) = parts { Some(separator) } else { None };
    let between = separator.unwrap_or_default();
    let appended =
        || new.strip_prefix(old)?.strip_prefix(between).filter(|_| separator.is_some() || old.ends_with('\n'));
    let prepended =
        || new.strip_suffix(old)?.strip_suffix(between).filter(|it| separator.is_some() || it.ends_with('\n'));
    let (op, value) = appended().map(|value| ("append", value)).or_else(|| Some(("prepend", prepended()?)))?;
    Some(Operation::new(Action::OnText {
        op,
        value: value.into(),
        member: separator.map(|it| ("separator", it.into())),
    }))
}

fn substitutions(parts: Parts, old: &str, new: &str) -> Option<Vec<Operation>> {
    let (old_parts, new_parts) = (parts.split(old), parts.split(new));
    let diff = capture_diff_slices(Algorithm::Myers, &old_parts, &new_parts);
    let hunks: Vec<_> = diff.iter().filter(|hunk| hunk.tag() != DiffTag::Equal).collect();
    let gone: usize = hunks.iter().map(|hunk| hunk.old_range().len()).sum();
    if hunks.len() > MAX_HUNKS || gone * 2 > old_parts.len() {
        return None;
    }
    let substitution = |hunk: &&similar::DiffOp| {
        // The hunks before this one have been applied.
        let (before, rest) = (&new_parts[..hunk.new_range().start], &old_parts[hunk.old_range().start..]);
        let text = Text { parts, pieces: [before, rest].concat(), whole: [before.concat(), rest.concat()].concat() };
        let (find, value) =
            text.edit(before.len()..before.len() + hunk.old_range().len(), &new_parts[hunk.new_range()])?;
        let value = value.replace('$', "$$").into();
        Some(Operation::new(Action::OnText { op: "substitute", value, member: Some(("find", find.into())) }))
    };
    hunks.iter().map(substitution).collect()
}

struct Text<'t> {
    parts: Parts,
    pieces: Vec<&'t str>,
    whole: String,
}

impl Text<'_> {
    /// A pattern with one match, and what replaces that so as to put `new` in place of the pieces in `range`.
    fn edit(&self, range: Range<usize>, new: &[&str]) -> Option<(String, String)> {
        self.edit_by_key(range.clone(), new).or_else(|| {
            let (pieces, end) = (&self.pieces, self.pieces.len());
            let margins = (0..=2 * MAX_CONTEXT).map(|count| (count / 2, count.div_ceil(2)));
            margins.map(|(before, after)| range.start.saturating_sub(before)..end.min(range.end + after)).find_map(
                |wide| {
                    let found = pieces[wide.clone()].concat();
                    let value = [&pieces[wide.start..range.start], new, &pieces[range.end..wide.end]].concat().concat();
                    self.is_unique(&found).then(|| self.literal_edit(&found, &value))
                },
            )
        })
    }

    /// Finds a line by its key alone, so that the edit still applies when that line's value has changed.
    fn edit_by_key(&self, range: Range<usize>, new: &[&str]) -> Option<(String, String)> {
        let line = self.pieces.get(range.start).filter(|line| self.parts == Parts::Lines && !line.contains('\r'))?;
        let key = line.find([':', '=']).map(|end| &line[..=end]).filter(|key| self.is_unique(key))?;
        match (range.len(), new) {
            (0, _) => Some((format!("^{}", escape(key)), new.concat() + key)),
            (1, [only]) if only.starts_with(key) => {
                Some((format!("^{}.*$", escape(key)), only.trim_end_matches('\n').to_owned()))
            }
            _ => None,
        }
    }

    fn literal_edit(&self, found: &str, value: &str) -> (String, String) {
        let boundary = |edge: Option<char>| if edge.is_some_and(|it| it.is_ascii_alphanumeric()) { r"\b" } else { "" };
        let Parts::Words(separator) = self.parts else {
            return match found.strip_suffix('\n').zip(value.strip_suffix('\n')).filter(|_| !found.contains('\r')) {
                Some((found, value)) => (format!("^{}$", escape(found)), value.to_owned()),
                None => {
                    (format!("^{}{}", escape(found), if found.ends_with('\n') { "" } else { "$" }), value.to_owned())
                }
            };
        };
        let bare = found.strip_prefix(separator).zip(value.strip_prefix(separator));
        let (found, value) = bare.filter(|(found, _)| self.is_unique(found)).unwrap_or((found, value));
        ([boundary(found.chars().next()), &escape(found), boundary(found.chars().last())].concat(), value.to_owned())
    }

    fn is_unique(&self, snippet: &str) -> bool {
        let starts_line = |at: usize| at == 0 || self.whole[..at].ends_with('\n');
        let mut found =
            self.whole.match_indices(snippet).filter(|&(at, _)| self.parts != Parts::Lines || starts_line(at));
        !snippet.trim().is_empty() && found.next().is_some() && found.next().is_none()
    }
}

/// A pattern for this very text, on one line, with no more backslashes than it needs.
pub(super) fn escape(text: &str) -> String {
    let escaped = |character| match character {
        '\n' => r"\n".to_owned(),
        '\r' => r"\r".to_owned(),
        _ if r"\.+*?()|[]{}^$".contains(character) => format!(r"\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escaped).collect()
}
