//! Changes to a text, gathered in any order and made in one pass.

use std::ops::Range;

/// Which of several texts for one position comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It belongs to the section that is open there.
    Inside,
    /// It starts a section of its own.
    Section,
}

pub(super) struct Splices<'a> {
    pub text: &'a str,
    pub line_end: &'static str,
    changes: Vec<(Range<usize>, Rank, String)>,
}

/// The line end that new lines get: that of the first line.
pub(super) fn line_end_of(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" }
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

pub(super) fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |end| offset + end + 1)
}

/// The blanks before `offset`, if its line has nothing else before it.
pub(super) fn indent_before(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n')).then(|| &text[before.len()..offset])
}

/// The start of the comment lines that stand right above the line at `start`.
pub(super) fn above_comments(text: &str, start: usize, markers: &[char], floor: usize) -> usize {
    let comments =
        text[floor..start].split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with(markers));
    start - comments.map(str::len).sum::<usize>()
}

impl<'a> Splices<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line_end: line_end_of(text), changes: Vec::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.changes.push((range, Rank::Inside, text.into()));
    }

    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(offset..offset, text);
    }

    pub fn insert_line(&mut self, offset: usize, line: &str) {
        self.insert(offset, [line, self.line_end].concat());
    }

    /// Inserts a header and its lines, with a blank line above them.
    pub fn insert_section(&mut self, offset: usize, lines: &[String]) {
        self.changes.push((offset..offset, Rank::Section, lines.join(self.line_end) + self.line_end));
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    /// Removes whole lines, and the blank line above them if it would be left beside another, or last.
    pub fn remove_section(&mut self, lines: Range<usize>) {
        let is_set_apart = self.text[lines.end..next_line(self.text, lines.end)].trim().is_empty();
        let above = self.text[..lines.start].split_inclusive('\n').next_back().filter(|line| line.trim().is_empty());
        self.remove(lines.start - above.filter(|_| is_set_apart).map_or(0, str::len)..lines.end);
    }

    pub fn apply(mut self) -> String {
        self.changes.sort_by_key(|(range, rank, _)| (range.start, range.end, *rank));
        let (mut result, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (range, rank, text) in &self.changes {
            result.push_str(&self.text[copied..range.start.max(copied)]);
            if *rank == Rank::Section && result.lines().next_back().is_some_and(|last| !last.trim().is_empty()) {
                result.push_str(self.line_end);
            }
            result.push_str(text);
            copied = copied.max(range.end);
        }
        result + &self.text[copied..]
    }
}
