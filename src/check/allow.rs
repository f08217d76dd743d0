//! The comment `# krm-patch: allow CODE`, with which a patch accepts a finding.

use std::ops::Range;

use krm_fn::yaml::NodeRef;

use crate::nearest::is_typo;

const MARK: &str = "krm-patch:";

/// One such comment.
struct Comment<'t> {
    codes: &'t str,
    /// The line that it is on or, if it stands alone, the next one that is no comment. Counted from 1.
    line: usize,
}

/// The comments in some lines of a file.
pub(super) struct Comments<'t>(Vec<Comment<'t>>);

impl<'t> Comments<'t> {
    /// Those in an entry of a list, and in the comment lines right above it.
    pub fn of_entry(entry: NodeRef<'t>) -> Self {
        let Some(span) = entry.span().filter(|span| span.source().contains(MARK)) else { return Self(Vec::new()) };
        let lines: Vec<_> = span.source().lines().collect();
        let first = span.line() - 1;
        let above = lines[..first].iter().rev().take_while(|line| is_comment(line)).count();
        Self::among(&lines, first - above..first + span.text().trim_end().lines().count().max(1))
    }

    /// Those between the `---` lines around a document of a file.
    pub fn of_document(document: NodeRef<'t>) -> Self {
        let Some(span) = document.span().filter(|span| span.source().contains(MARK)) else { return Self(Vec::new()) };
        let lines: Vec<_> = span.source().lines().collect();
        let (is_separator, first) = (|line: &&str| line.starts_with("---"), span.line() - 1);
        let own = lines[..first].iter().rposition(is_separator);
        // A comment above the first separator can only be about the first document.
        let is_first = |own: &usize| lines[..*own].iter().all(|line| is_comment(line) || line.trim().is_empty());
        let end = lines.iter().skip(first + 1).position(is_separator).map_or(lines.len(), |count| first + 1 + count);
        Self::among(&lines, own.filter(|own| !is_first(own)).unwrap_or(0)..end)
    }

    fn among(lines: &[&'t str], range: Range<usize>) -> Self {
        let comment = |index: usize| {
            let (before, after) = lines.get(index)?.split_once(MARK)?;
            let codes = after.trim_start().strip_prefix("allow").filter(|_| before.trim_end().ends_with('#'))?;
            Some(Comment { codes, line: index + 1 + lines[index..].iter().take_while(|it| is_comment(it)).count() })
        };
        Self(range.filter_map(comment).collect())
    }

    /// Whether one accepts a finding with this code. `is_for_another` says if a line has another such finding.
    pub fn allow(&self, code: &str, is_for_another: impl Fn(usize) -> bool) -> bool {
        let names_code = |comment: &Comment<'_>| comment.words().any(|it| it == code);
        self.0.iter().any(|comment| names_code(comment) && !is_for_another(comment.line))
    }

    /// A word that is probably meant to be this code.
    pub fn typo_of(&self, code: &str) -> Option<&'t str> {
        self.0.iter().flat_map(Comment::words).find(|word| is_typo(word, code))
    }
}

impl<'t> Comment<'t> {
    fn words(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.codes.split([' ', '\t', ',', ':', ';'])
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '\u{feff}']).starts_with('#')
}

#[cfg(test)]
mod tests {
    use krm_fn::yaml::Stream;

    use super::*;

    #[test]
    fn a_comment_holds_for_its_own_entry_or_document() {
        let text = "# krm-patch: allow a\n---\n- x\n# krm-patch: allow b, c: why\r\n- y: 1\n  z: 1 #krm-patch:allow d\n- w\n\
            ---\n# krm-patch: allow e\n- v\n";
        let stream = Stream::parse(text).unwrap();
        let allowed = |comments: Comments<'_>| {
            String::from_iter(["a", "b", "c", "d", "e"].into_iter().filter(|code| comments.allow(code, |_| false)))
        };
        let documents: Vec<_> = stream.roots().map(|root| root.view()).collect();
        assert_eq!(Vec::from_iter(documents.iter().map(|&it| allowed(Comments::of_document(it)))), ["abcd", "e"]);
        assert_eq!(Vec::from_iter(documents[0].items().map(|it| allowed(Comments::of_entry(it)))), ["", "bcd", ""]);
        assert!(!Comments::of_document(documents[0]).allow("b", |line| line == 5));
    }
}
