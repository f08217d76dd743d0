//! Where Kubernetes' YAML reader and the YAML specification disagree on syntax.
//!
//! The parser follows the specification. To accept what only Kubernetes does, it is given a copy of the text in which
//! those spots are rewritten. The copy has the same length, so its spans are valid for the original.

use std::ops::Range;

use granit_parser::{ErrorKind, Parser, ScanError};
use memchr::memmem;

use crate::yaml::lines::{self, BOM};

/// Each rewrite parses its document again. This many bytes may be parsed beyond ten times the text.
const EXTRA_PARSED_BYTES: usize = 32 << 20;

/// The start of the first line that has text directly after `---`.
///
/// kubectl ends the document at such a line, or rejects it. To YAML it is content, which would join two resources.
pub(super) fn find_glued_separator(text: &str) -> Option<usize> {
    separator_lines(text).find(|&at| lines::skip_word(text, at) > at + "---".len())
}

fn separator_lines(text: &str) -> impl Iterator<Item = usize> {
    memmem::find_iter(text.as_bytes(), "---").filter(|&at| at == 0 || lines::ends_in_break(&text[..at]))
}

/// A copy of `text` for the parser, or `None` if there is nothing to rewrite.
pub(super) fn rewritten(text: &str) -> Option<String> {
    let mut copy = String::with_capacity(text.len());
    let mut budget = EXTRA_PARSED_BYTES + 10 * text.len();
    for end in separator_lines(text).chain([text.len()]) {
        let mut document = text[copy.len()..end].to_owned();
        while let Some(left) = budget.checked_sub(document.len())
            && let Some(error) = Parser::new_from_str(&document).find_map(Result::err)
            && let Some((range, replacement)) = rewrite(&document, &error)
        {
            document.replace_range(range, &replacement);
            budget = left;
        }
        copy.push_str(&document);
    }
    (copy != text).then_some(copy)
}

/// A replacement of equal length that gets the parser past `error`, if Kubernetes accepts the text there.
fn rewrite(document: &str, error: &ScanError) -> Option<(Range<usize>, String)> {
    let at = error.marker().byte_offset()?;
    let (before, after) = document.split_at_checked(at)?;
    match error.kind() {
        // `[kubectl, apply, -f, -]`. The value of a plain scalar is read from the original text.
        ErrorKind::PlainScalarStartsWithDashFlowIndicator if after.starts_with('-') => Some((at..at + 1, "x".into())),
        // `"a"# note`
        ErrorKind::CommentNotSeparated if before.ends_with(['"', '\'', '[', ']', '{', '}', ',']) => {
            let comment = at..lines::line_end(document, at);
            Some((comment.clone(), " ".repeat(comment.len())))
        }
        // `"it\'s"`. The string gets shorter, and the builder takes its end from the original text.
        ErrorKind::UnknownQuotedScalarEscape if after.starts_with('"') => {
            let string = &document[at..double_quoted_end(document, at)?];
            let parts: Vec<_> = string.split(r"\\").map(|part| part.replace(r"\'", "'")).collect();
            let shorter = parts.join(r"\\");
            let padding = " ".repeat(string.len() - shorter.len());
            (!padding.is_empty()).then(|| (at..at + string.len(), shorter + &padding))
        }
        // Files from Windows, joined with `---`.
        ErrorKind::BomInsideDocument if after.starts_with(BOM) && lines::next_line(document, 0) == at => {
            Some((at..at + BOM.len(), "  \n".into()))
        }
        _ => None,
    }
}

/// The end of the double-quoted scalar that starts at `start`.
pub(super) fn double_quoted_end(text: &str, start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        match lines::byte(text, at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
