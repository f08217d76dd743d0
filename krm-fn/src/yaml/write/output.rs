//! The output buffer. It makes sure that copied text does not change the meaning of what precedes it.

use std::io;
use std::ops::Range;

use crate::yaml::lines::{self, Line};
use crate::yaml::source::Parsed;

const FLUSH_BYTES: usize = 64 << 10;

/// A block scalar that was just written. Any following line that is indented as far would become part of it.
#[derive(Clone, Copy)]
pub(super) struct OpenScalar {
    pub indent: usize,
    pub keeps_blank_lines: bool,
}

pub(super) struct Output<'a, 'sink> {
    source: &'a str,
    newline: &'static str,
    /// Always holds the last byte written.
    buffer: String,
    sink: Option<&'sink mut dyn io::Write>,
    error: Option<io::Error>,
    /// Where the last copy ended in the source, if nothing else was written since.
    copied_until: Option<usize>,
    open_scalar: Option<OpenScalar>,
}

impl<'a, 'sink> Output<'a, 'sink> {
    pub fn new(source: &'a str, sink: Option<&'sink mut dyn io::Write>) -> Self {
        let newline = lines::newline_of(source);
        Self { source, newline, buffer: String::new(), sink, error: None, copied_until: Some(0), open_scalar: None }
    }

    pub fn source(&self) -> &'a str {
        self.source
    }

    #[inline]
    fn append(&mut self, text: &str) {
        if self.buffer.len() > FLUSH_BYTES && !text.is_empty() {
            self.flush();
        }
        self.buffer.push_str(text);
    }

    fn flush(&mut self) {
        if let Some(sink) = &mut self.sink {
            self.error = self.error.take().or_else(|| sink.write_all(self.buffer.as_bytes()).err());
            self.buffer.clear();
        }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        if !text.is_empty() {
            (self.copied_until, self.open_scalar) = (None, None);
            self.append(text);
        }
    }

    /// Pushes the text after a value. After a quote a comment needs no blank, but after a plain scalar it does.
    pub fn push_comment(&mut self, text: &str) {
        if text.starts_with('#') {
            self.push(" ");
        }
        self.push(text);
    }

    pub fn push_spaces(&mut self, count: usize) {
        const SPACES: &str = "                                ";
        (0..count / SPACES.len()).for_each(|_| self.push(SPACES));
        self.push(&SPACES[..count % SPACES.len()]);
    }

    pub fn push_newline(&mut self) {
        self.push(self.newline);
    }

    pub fn copy(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.push(&self.source[range.clone()]);
            self.copied_until = Some(range.end);
        }
    }

    pub fn at_line_start(&self) -> bool {
        let written = self.buffer.strip_suffix(lines::BOM).unwrap_or(&self.buffer);
        written.is_empty() || lines::ends_in_break(written)
    }

    pub fn ends_with(&self, character: char) -> bool {
        self.buffer.ends_with(character)
    }

    pub fn end_line(&mut self) {
        // Past the start of the text, a byte-order mark may be the last line of a string.
        if !matches!(self.buffer.as_str(), "" | lines::BOM) && !lines::ends_in_break(&self.buffer) {
            self.append(self.newline);
        }
    }

    /// Moves to the column of an entry. In the middle of a line, the parent's dash has brought us there.
    pub fn indent_to(&mut self, column: usize) {
        if self.at_line_start() {
            self.push_spaces(column);
        }
    }

    pub fn is_in_block_scalar(&self) -> bool {
        self.open_scalar.is_some()
    }

    pub fn after_block_scalar(&mut self, scalar: OpenScalar) {
        self.open_scalar = Some(scalar);
    }

    /// Notes that `value` and the lines after it, up to `end`, were just copied.
    pub fn after_copying(&mut self, value: Parsed<'_>, end: usize) {
        let last = value.at(value.after() - 1);
        if let Some(indent) = last.content_indent().filter(|_| lines::next_line(self.source, last.end()) >= end) {
            let header = &self.source[last.start()..lines::skip_word(self.source, last.start())];
            self.open_scalar = Some(OpenScalar { indent, keeps_blank_lines: header.contains('+') });
        }
    }

    /// Copies the lines after an entry at `column`, so that none becomes part of a preceding block scalar.
    pub fn copy_lines(&mut self, mut range: Range<usize>, column: usize) {
        while !range.is_empty()
            && let Some(scalar) = self.open_scalar
        {
            let is_original = self.copied_until == Some(range.start);
            let (content, next) =
                (lines::skip_blanks(self.source, range.start), lines::next_line(self.source, range.start));
            match Line::at(self.source, range.start) {
                Line::Blank if !is_original && scalar.keeps_blank_lines => {}
                Line::Blank => {
                    let is_harmless =
                        content - range.start < scalar.indent && !self.source[range.start..content].contains('\t');
                    self.copy(if is_original || is_harmless { range.start } else { content }..next);
                    self.copied_until = self.copied_until.filter(|_| is_original);
                    self.open_scalar = Some(scalar);
                }
                Line::Comment { indent } if !is_original && indent >= scalar.indent => {
                    self.push_spaces(column.min(scalar.indent.saturating_sub(1)));
                    self.copy(content..next);
                }
                _ => break,
            }
            range.start = next;
        }
        // Kubernetes accepts a tab on a blank or comment line only after a plain scalar, which an edit may have replaced.
        while !range.is_empty()
            && self.copied_until != Some(range.start)
            && self.at_line_start()
            && Line::at(self.source, range.start) != Line::Content
        {
            let content = lines::skip_blanks(self.source, range.start).min(range.end);
            let next = lines::next_line(self.source, content).min(range.end);
            self.push_spaces(self.source[range.start..content].matches(' ').count());
            self.push(&self.source[content..next]);
            range.start = next;
        }
        self.copy(range);
    }

    /// Like [`Self::copy_lines`] for lines between entries, where the parent's dash may be waiting for its first entry.
    pub fn copy_gap(&mut self, range: Range<usize>, column: usize) {
        if !range.is_empty() {
            if !self.at_line_start() {
                self.buffer.truncate(self.buffer.trim_end_matches(' ').len());
                self.append(self.newline);
            }
            self.copy_lines(range, column);
        }
    }

    pub fn into_text(self) -> String {
        self.buffer
    }

    pub fn finish(mut self) -> io::Result<String> {
        // Readers disagree on a block scalar with no final newline, so one is left that way only if the input had it.
        let may_end_mid_line = self.open_scalar.is_none() || self.copied_until == Some(self.source.len());
        if !matches!(self.source, "" | lines::BOM) && !lines::ends_in_break(self.source) && may_end_mid_line {
            let end = lines::previous_line_end(&self.buffer, self.buffer.len());
            self.buffer.truncate(end.unwrap_or(self.buffer.len()));
        }
        self.flush();
        self.error.map_or(Ok(self.buffer), Err)
    }
}
