//! The hunks of a unified diff.

use std::fmt::Write;
use std::hash::Hash;

use anstyle::AnsiColor;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops};

use crate::redact::Redacted;
use crate::report::lines::{Line, Strings, lines_of};
use crate::report::{Colours, printable};

const CONTEXT_LINES: usize = 3;

/// The hunks that turn one text into another, without the `---` and `+++` lines. Empty if the texts are equal.
///
/// Nothing is masked here. Characters that a terminal would obey are written as escapes.
pub fn unified(old: &str, new: &str, colours: Colours) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let write_line = |text: &mut String, tag, line: &&str| {
        write_change(text, tag, line.lines().next().unwrap_or_default(), colours);
        if !line.ends_with('\n') {
            text.push_str("\\ No newline at end of file\n");
        }
    };
    hunks(&old, &new, colours, |_| String::new(), write_line)
}

/// The hunks that turn one value into another. Each is headed by the keys above its first change.
pub(crate) fn between(old: Option<Redacted<'_>>, new: Option<Redacted<'_>>, colours: Colours) -> String {
    let lines = |strings| [old, new].map(|value| value.map(|value| lines_of(value, strings)).unwrap_or_default());
    let [old_lines, new_lines] = Some(lines(Strings::Readable))
        // That hides a change of nothing but blanks.
        .filter(|[old, new]| old != new)
        .unwrap_or_else(|| lines(Strings::AsTheyAre));
    let mut outlines = [&old_lines, &new_lines].map(|lines| Outline { lines, read: 0, open: Vec::new() });
    let heading = |change: &DiffOp| match change.new_range() {
        added if added.is_empty() => outlines[0].keys_above(change.old_range().start),
        added => outlines[1].keys_above(added.start),
    };
    let write_line = |text: &mut String, tag, line: &Line| {
        let note = match tag {
            ChangeTag::Delete if line.hidden.is_some() && new.is_some() => " (old)",
            ChangeTag::Insert if line.hidden.is_some() && old.is_some() => " (new)",
            _ => "",
        };
        write_change(text, tag, &[&line.text, note].concat(), colours);
    };
    hunks(&old_lines, &new_lines, colours, heading, write_line)
}

fn hunks<L: Eq + Hash>(
    old: &[L],
    new: &[L],
    colours: Colours,
    mut heading: impl FnMut(&DiffOp) -> String,
    write_line: impl Fn(&mut String, ChangeTag, &L),
) -> String {
    let mut text = String::new();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, old, new), CONTEXT_LINES) {
        let range = colours.paint(AnsiColor::Cyan.on_default(), &UnifiedHunkHeader::new(&hunk).to_string());
        let first_change = hunk.iter().find(|step| !matches!(step, DiffOp::Equal { .. }));
        let heading = first_change.map(&mut heading).unwrap_or_default();
        _ = writeln!(text, "{range}{}{}", if heading.is_empty() { "" } else { " " }, printable(&heading));
        for step in &hunk {
            let (removed, added) = (&old[step.old_range()], &new[step.new_range()]);
            let parts = match step {
                DiffOp::Equal { .. } => [(ChangeTag::Equal, removed), (ChangeTag::Equal, &[])],
                _ => [(ChangeTag::Delete, removed), (ChangeTag::Insert, added)],
            };
            for (tag, lines) in parts {
                lines.iter().for_each(|line| write_line(&mut text, tag, line));
            }
        }
    }
    text
}

fn write_change(text: &mut String, tag: ChangeTag, line: &str, colours: Colours) {
    let line = format!("{tag}{}", printable(line));
    text.push_str(&match tag {
        ChangeTag::Equal => line,
        ChangeTag::Delete => colours.paint(AnsiColor::Red.on_default(), &line),
        ChangeTag::Insert => colours.paint(AnsiColor::Green.on_default(), &line),
    });
    text.push('\n');
}

/// Follows the indentation of lines, forwards only.
struct Outline<'a> {
    lines: &'a [Line],
    read: usize,
    /// The lines that the last one read is under, and that one: their indentation and key.
    open: Vec<(usize, &'a str)>,
}

impl Outline<'_> {
    const LONGEST_KEY: usize = 60;

    /// As `spec.template.spec.containers`.
    fn keys_above(&mut self, index: usize) -> String {
        for line in self.lines.iter().take(index + 1).skip(self.read).filter(|line| !line.text.is_empty()) {
            let content = line.text.trim_start_matches([' ', '-']);
            let indent = line.text.len() - content.len();
            self.open.truncate(self.open.partition_point(|&(outer, _)| outer < indent));
            self.open.push((indent, content));
        }
        self.read = index + 1;
        let above = self.open.iter().rev().skip(1).rev();
        let keys = above.filter_map(|(_, line)| line[..line.floor_char_boundary(Self::LONGEST_KEY)].split_once(':'));
        keys.map(|(key, _)| key.trim_matches('"')).collect::<Vec<_>>().join(".")
    }
}
