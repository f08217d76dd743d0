//! INI. It has no standard, so its [`Format`]s differ in their quotes and comments.

use std::ops::Range;

use krm_fn::yaml::Node;

use super::Unwritable;
use super::settings::{Entry, Line, LineSyntax, Style};
use super::splices::next_line;
use crate::path::Format;

#[derive(Clone, Copy)]
pub(super) struct Ini(pub Format);

const COMMENT: [char; 2] = ['#', ';'];
/// What starts a line such as `!includedir /etc/mysql`, which is passed over like a comment.
const DIRECTIVE: [char; 3] = ['!', '@', '%'];
const TRIPLE_QUOTE: &str = "\"\"\"";

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_deeper(line: &str, other: &str) -> bool {
    !line.trim().is_empty() && indent(line) > indent(other)
}

impl Ini {
    /// The longer ones first.
    fn quotes(self) -> &'static [&'static str] {
        match self.0 {
            Format::PythonIni => &[],
            Format::GrafanaIni => &[TRIPLE_QUOTE, "`", "\"", "'"],
            _ => &["\"", "'"],
        }
    }

    /// Where a comment starts in text that is not in quotes.
    fn comment_in(self, text: &str) -> Option<usize> {
        let mut markers = text.match_indices(COMMENT).map(|(at, _)| at);
        markers.find(|&at| self.0 == Format::GrafanaIni || text[..at].ends_with([' ', '\t']))
    }

    fn entry(self, text: &str, line: Range<usize>) -> Option<Entry> {
        let start = line.start + indent(&text[line.clone()]);
        let content = &text[start..line.end];
        let bare = content[..self.comment_in(content).unwrap_or(content.len())].trim_end();
        let colon = bare
            .match_indices(':')
            .map(|(at, _)| at)
            .find(|&at| !bare[at + 1..].starts_with(|next: char| !next.is_whitespace()));
        let separator = [bare.find('='), colon].into_iter().flatten().min();
        let name = bare[..separator.unwrap_or(bare.len())].trim_end();
        let key_range = start..start + name.len();
        let (value, value_range, end) = match separator {
            _ if name.is_empty() => return None,
            // `haproxy.cfg` has such lines, and is no INI.
            None if name.contains(char::is_whitespace) => return None,
            // Python fails on a continuation of a key that has no value.
            None if self.0 == Format::PythonIni
                && is_deeper(&text[line.end..next_line(text, line.end)], &text[line.clone()]) =>
            {
                return None;
            }
            None => (Node::null(), key_range.end..key_range.end, line.end),
            Some(separator) => self.read_value(text, start + separator + 1, line.clone()),
        };
        Some(Entry { name: name.into(), value, lines: line.start..end, key_range, value_range })
    }

    /// The value after a separator, its range, and the end of its last line.
    fn read_value(self, text: &str, after: usize, line: Range<usize>) -> (Node, Range<usize>, usize) {
        let start = text.len() - text[after..].trim_start_matches([' ', '\t']).len();
        if let Some((quote, length)) = self.quoted(&text[start..]) {
            let end = start + length;
            return (text[start + quote.len()..end - quote.len()].into(), start..end, next_line(text, end));
        }
        let first = &text[after..line.end];
        let first = first[..self.comment_in(first).unwrap_or(first.len())].trim_end().trim_start_matches([' ', '\t']);
        let (mut value, mut range, mut end) = (first.to_owned(), start..start + first.len(), line.end);
        while let Some(next) = text[end..].split_inclusive('\n').next() {
            let (content, is_deeper) = (next.trim(), is_deeper(next, &text[line.clone()]));
            let is_part = !content.is_empty() && !content.starts_with(COMMENT);
            let may_be_key = content.contains('=') || content.contains(": ") || content.starts_with('[');
            if is_part && value.ends_with('\\') && (is_deeper || !may_be_key) {
                value.pop();
            } else if is_part && is_deeper && (self.0 == Format::PythonIni || (!may_be_key && content.contains(' '))) {
                value.push('\n');
            } else {
                break;
            }
            value.push_str(content);
            (range.end, end) = (end + next.trim_end().len(), end + next.len());
        }
        (value.into(), range, end)
    }

    /// The quote that a value starts with, and the value's length, if only a comment follows the closing quote.
    fn quoted(self, text: &str) -> Option<(&'static str, usize)> {
        let quote = *self.quotes().iter().find(|quote| text.starts_with(**quote))?;
        let scope = if quote == TRIPLE_QUOTE { text } else { &text[..next_line(text, 0)] };
        let length = scope[quote.len()..].find(quote)? + 2 * quote.len();
        let rest = text[length..next_line(text, length)].trim();
        (rest.is_empty() || rest.starts_with(COMMENT)).then_some((quote, length))
    }

    /// Whether PHP would fail on bare text, or compute it. `E_ALL & ~E_NOTICE` is meant to be computed.
    fn is_syntax_to_php(self, text: &str) -> bool {
        let has_operator = text.contains(['&', '|', '^', '~', '!', '(', ')']);
        self.0 == Format::PhpIni && (text.contains('=') || (has_operator && text.contains(char::is_lowercase)))
    }

    fn fits_in(self, quote: &str, text: &str) -> bool {
        match quote {
            TRIPLE_QUOTE => !text.contains(quote) && !text.ends_with('"'),
            // Grafana cuts off a comment before it looks at these quotes.
            "\"" | "'" if self.0 == Format::GrafanaIni && text.contains(COMMENT) => false,
            _ => !text.contains(quote) && !text.contains('\\'),
        }
    }
}

impl LineSyntax for Ini {
    const HAS_SECTIONS: bool = true;
    const SEPARATOR: &'static str = " = ";

    fn format(self) -> Format {
        self.0
    }

    fn spelling_matters(self, spelling: &str) -> bool {
        self.quoted(spelling).is_some()
    }

    fn lines(self, text: &str) -> Result<Vec<Line>, usize> {
        let (mut lines, mut start) = (Vec::new(), 0);
        while start < text.len() {
            let mut line = start..next_line(text, start);
            let content = text[line.clone()].trim();
            if let Some(header) = content.strip_prefix('[') {
                let is_whole = |(_, rest): &(&str, &str)| rest.is_empty() || rest.trim_start().starts_with(COMMENT);
                let (name, _) = header.split_once(']').filter(is_whole).ok_or(start)?;
                lines.push(Line::Header { name: name.trim().into(), line: line.clone() });
            } else if !content.is_empty() && !content.starts_with(COMMENT) && !content.starts_with(DIRECTIVE) {
                let entry = self.entry(text, line).ok_or(start)?;
                line = entry.lines.clone();
                lines.push(Line::Entry(entry));
            }
            start = line.end;
        }
        Ok(lines)
    }

    fn key(self, key: &str, _: Style<'_>) -> Option<String> {
        let is_syntax = key.starts_with(DIRECTIVE)
            || key.starts_with(['[', '"', '`'])
            || key.contains(|character: char| character.is_control() || "=:#;\\".contains(character));
        (!key.is_empty() && key == key.trim() && !is_syntax).then(|| key.into())
    }

    fn value(self, text: &str, style: Style<'_>) -> Result<String, Unwritable> {
        if text.contains(|character: char| character.is_control() && character != '\t') {
            return Err(if text.contains('\n') { Unwritable::LineBreak } else { Unwritable::Text });
        }
        let old_quote = self.quoted(style.old).map(|(quote, _)| quote);
        // A reader that has let a marker through before will do so again.
        let is_known_safe =
            |marker: &str| self.0 == Format::PythonIni || (old_quote.is_none() && style.old.contains(marker));
        let can_be_bare = text == text.trim()
            && !text.ends_with('\\')
            && !self.is_syntax_to_php(text)
            && !self.quotes().iter().any(|quote| text.starts_with(quote))
            && self.comment_in(&format!(" {text}")).is_none()
            && text.matches(COMMENT).all(is_known_safe);
        let fits = |quote: &&str| self.fits_in(quote, text);
        // Readers disagree on a backslash in quotes, but this one has met one there before.
        let still_fits = |quote: &&str| {
            fits(quote)
                || (style.old.contains('\\') && !text.ends_with('\\') && self.fits_in(quote, &text.replace('\\', "")))
        };
        let quote =
            old_quote.filter(still_fits).or(can_be_bare.then_some("")).or(self.quotes().iter().copied().find(fits));
        quote.map(|quote| [quote, text, quote].concat()).ok_or(Unwritable::Text)
    }
}
