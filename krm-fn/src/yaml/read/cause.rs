//! Finds the likely cause of a parse failure. The parser only reports the token at which it stopped.

use granit_parser::{ErrorKind, ScanError};

use crate::yaml::error::{SyntaxError, SyntaxErrorKind};
use crate::yaml::lines;

/// A failure at a byte of the text.
pub(super) struct Failure {
    pub kind: SyntaxErrorKind,
    pub at: usize,
}

impl Failure {
    pub fn of_parser(error: &ScanError, base: usize) -> Self {
        let malformed = |message: &str| SyntaxErrorKind::Malformed(message.to_owned());
        let kind = match error.kind() {
            ErrorKind::RecursionLimitExceeded => SyntaxErrorKind::TooDeep,
            ErrorKind::TabNotAllowed | ErrorKind::TabInBlockIndentation | ErrorKind::TabInIndentation => {
                SyntaxErrorKind::Tab
            }
            // The parser's own message would quote the character.
            ErrorKind::UnexpectedCharacter { .. } => malformed("this character cannot stand here"),
            ErrorKind::BomInsideDocument => malformed("a byte-order mark stands inside a document"),
            ErrorKind::PlainScalarStartsWithDashFlowIndicator => malformed("a `-` between brackets needs quotes here"),
            ErrorKind::CommentNotSeparated => malformed("a `#` needs a blank before it to start a comment"),
            ErrorKind::UnknownQuotedScalarEscape => {
                malformed("a `\\` in double quotes starts no known escape; double it, or use single quotes")
            }
            ErrorKind::InvalidTrailingSingleQuotedScalar => {
                malformed("text follows a closing `'`; if it belongs to the value, put all of that in double quotes")
            }
            ErrorKind::UnknownAnchor => malformed("a `*` starts an alias, and no anchor has that name"),
            ErrorKind::SimpleKeyExpected => malformed("a line in a map lacks its `:`"),
            ErrorKind::ExpectedBlockMappingKey => malformed("this line does not line up with the keys of its map"),
            ErrorKind::ExpectedBlockSequenceEntry => malformed("this line does not line up with the items of its list"),
            ErrorKind::MappingValueNotAllowed => {
                malformed("a `:` stands inside a value; the line is indented too far, or the value needs quotes")
            }
            other => SyntaxErrorKind::Malformed(other.to_string()),
        };
        Self { kind, at: base + error.marker().byte_offset().unwrap_or(0) }
    }
}

pub(super) fn explain(text: &str, failure: Failure) -> SyntaxError {
    let at = text.floor_char_boundary(failure.at);
    let Failure { kind, at } = match failure.kind {
        SyntaxErrorKind::Malformed(_) | SyntaxErrorKind::KeyNotScalar => likely_cause(text, at).unwrap_or(failure),
        _ => failure,
    };
    SyntaxError::at(kind, text, at)
}

fn likely_cause(text: &str, at: usize) -> Option<Failure> {
    let found = |kind, at| Some(Failure { kind, at });
    if let Some(marker) = text.find("\n<<<<<<< ").map(|at| at + 1).or(text.starts_with("<<<<<<< ").then_some(0)) {
        return found(SyntaxErrorKind::MergeConflict, marker);
    }
    if text[at..].starts_with('{') && text[..at].trim_end().ends_with('}') && is_json_object(text) {
        return found(SyntaxErrorKind::JsonSequence, at);
    }
    // The parser often notices one line late.
    let line = lines::line_start(text, at);
    let previous = lines::previous_line_end(text, line).map(|end| lines::line_start(text, end));
    let next = lines::next_line(text, at);
    for start in [Some(line), previous].into_iter().flatten() {
        let content = &text[start..lines::line_end(text, start)];
        if let Some(braces) = template_in(content) {
            return found(SyntaxErrorKind::Template, start + braces);
        } else if content.starts_with("```") {
            return found(SyntaxErrorKind::CodeFence, start);
        } else if let Some(space) = no_break_space_in(content) {
            return found(SyntaxErrorKind::NoBreakSpace, start + space);
        }
    }
    [line, next].into_iter().find_map(|start| {
        let tab = text[start..lines::skip_blanks(text, start)].find('\t')?;
        found(SyntaxErrorKind::Tab, start + tab)
    })
}

fn is_json_object(text: &str) -> bool {
    text.trim_start_matches(lines::BOM)
        .trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// A `{{` where a key or a value starts.
fn template_in(line: &str) -> Option<usize> {
    let braces = line.find("{{")?;
    let before = line[..braces].trim_end();
    (before.is_empty() || before.ends_with([':', '-'])).then_some(braces)
}

/// A no-break space in the indentation, or after a dash or a colon.
fn no_break_space_in(line: &str) -> Option<usize> {
    let space = line.find('\u{a0}')?;
    (line[..space].trim_matches([' ', '-']).is_empty() || line[..space].ends_with(':')).then_some(space)
}
