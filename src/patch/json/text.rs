//! What `substitute`, `append` and `prepend` make of a text.

use krm_fn::yaml::MAX_EXPANSION;
use regex::{Regex, RegexBuilder};

use crate::document::EditedText;
use crate::schema::Placement;

/// The `find` of a `substitute`.
#[derive(Debug)]
pub(super) struct Pattern(Regex);

/// Why a `substitute` has no result.
pub(super) enum SubstituteError {
    /// The value refers to this group, which `find` lacks.
    NoSuchGroup(String),
    NoMatch,
    TooLarge,
}

/// A part of the `value` of a `substitute`.
enum Part<'v> {
    Text(&'v str),
    Group(usize),
}

impl Pattern {
    pub fn new(pattern: &str) -> Option<Self> {
        RegexBuilder::new(pattern).multi_line(true).crlf(true).build().ok().map(Self)
    }

    /// The group that `value` refers to in vain, if there is one.
    pub fn missing_group(&self, value: &str) -> Option<String> {
        self.parts(value).err()
    }

    /// The library's own expansion would read `$1st` as a name, and write nothing for a group that does not exist.
    fn parts<'v>(&self, mut value: &'v str) -> Result<Vec<Part<'v>>, String> {
        let mut parts = Vec::new();
        while let Some((before, rest)) = value.split_once('$') {
            parts.push(Part::Text(before));
            let prefix = |is_part: fn(char) -> bool| rest.split_at(rest.find(|c| !is_part(c)).unwrap_or(rest.len()));
            let (name, after) = match rest.chars().next() {
                Some('$') => ("", &rest[1..]),
                Some('{') => rest[1..].split_once('}').unwrap_or(("", rest)),
                Some('0'..='9') => prefix(|c| c.is_ascii_digit()),
                _ => prefix(|c| c.is_ascii_alphanumeric() || c == '_'),
            };
            let by_number = name.parse().ok().filter(|&number| number < self.0.captures_len());
            let group = by_number.or_else(|| self.0.capture_names().position(|own| own == Some(name)));
            parts.push(if name.is_empty() { Part::Text("$") } else { Part::Group(group.ok_or(name)?) });
            value = after;
        }
        parts.push(Part::Text(value));
        Ok(parts)
    }

    pub fn substitute(&self, text: &str, value: &str) -> Result<EditedText, SubstituteError> {
        const MIN_LIMIT: usize = 1 << 20;
        let parts = self.parts(value).map_err(SubstituteError::NoSuchGroup)?;
        let limit = (text.len() + value.len()).saturating_mul(MAX_EXPANSION).max(MIN_LIMIT);
        let (mut result, mut copied) = (EditedText::default(), None);
        for captures in self.0.captures_iter(text) {
            let whole = captures.get_match();
            // The position after a final line end starts no line.
            if whole.is_empty() && whole.start() == text.len() && text.ends_with('\n') {
                continue;
            }
            result.push_kept(text, copied.unwrap_or(0)..whole.start());
            for part in &parts {
                match *part {
                    Part::Text(text) => result.push_new(text),
                    Part::Group(group) => {
                        result.push_kept(text, captures.get(group).map_or(0..0, |found| found.range()))
                    }
                }
                if result.text.len() > limit {
                    return Err(SubstituteError::TooLarge);
                }
            }
            copied = Some(whole.end());
        }
        result.push_kept(text, copied.ok_or(SubstituteError::NoMatch)?..text.len());
        Ok(result)
    }
}

/// `text` with `part` at one end, unless it has that part. `None` if nothing says how parts are separated.
pub(super) fn extended(text: &str, part: &str, separator: Option<&str>, end: Placement) -> Option<EditedText> {
    let new = match separator {
        _ if text.is_empty() => part.to_owned(),
        None if !text.contains('\n') => return None,
        None | Some("\n") => with_lines(text, part, end),
        Some(separator) => with_part(text, part, separator, end),
    };
    let kept = text.trim_end_matches(['\r', '\n']).len();
    let start = if end == Placement::First { new.len() - text.len() } else { 0 };
    let mut edited = EditedText::default();
    edited.push_new(&new[..start]);
    edited.push_kept(text, 0..kept);
    edited.push_new(&new[start + kept..]);
    Some(edited)
}

fn with_lines(text: &str, added: &str, end: Placement) -> String {
    let enclosed = |text: &str| text.lines().fold("\n".to_owned(), |all, line| all + line.trim_end() + "\n");
    if enclosed(text).contains(&enclosed(added)) {
        return text.to_owned();
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = Vec::from_iter(added.lines()).join(line_end);
    match (end, text.ends_with('\n')) {
        (Placement::First, _) => [&lines, line_end, text].concat(),
        (Placement::Last, true) => [text, &lines, line_end].concat(),
        (Placement::Last, false) => [text, line_end, &lines].concat(),
    }
}

fn with_part(text: &str, part: &str, separator: &str, end: Placement) -> String {
    // The line end that a block scalar leaves stays last.
    let (body, line_end) = text.split_at(text.trim_end_matches(['\r', '\n']).len());
    let (part, mark) = (part.trim_end_matches(['\r', '\n']), separator.trim());
    // Spaces around a separator do not count, so `a, b` has the part `b` whether the separator is `,` or `, `.
    let enclosed = |text: &str| {
        let parts = if mark.is_empty() { Vec::from_iter(text.split_whitespace()) } else { text.split(mark).collect() };
        parts
            .into_iter()
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .fold("\0".to_owned(), |all, part| all + part + "\0")
    };
    let has_part = match (separator, end) {
        ("", Placement::First) => body.starts_with(part),
        ("", Placement::Last) => body.ends_with(part),
        _ => enclosed(body).contains(&enclosed(part)),
    };
    let (first, second) = if end == Placement::First { (part, body) } else { (body, part) };
    let is_separated =
        first.is_empty() || second.is_empty() || first.ends_with(separator) || second.starts_with(separator);
    if has_part {
        text.to_owned()
    } else {
        [first, if is_separated { "" } else { separator }, second, line_end].concat()
    }
}
