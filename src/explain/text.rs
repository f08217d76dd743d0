//! An explanation as text for a person.

use std::fmt;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Explanation;
use super::model::{
    Action, ChangeReport, DeadWeight, Fate, FieldReport, Later, ListReport, Match, NearMiss, PatchRef, PatchReport,
    Reason, Status, UncheckedRuleReport,
};
use super::near_misses::EXCLUDE;
use crate::patch::Verdict;
use crate::problem::{TruncatedList, quote};
use crate::redact::Redacted;
use crate::report::lines::{self, Strings};
use crate::report::{Colours, diff, differing, printable};

/// A longer value is cut short. `diff` and the JSON have all of it.
const MAX_LINES: usize = 40;
const MAX_NAMED: usize = 3;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const NOTICE: Style = AnsiColor::Yellow.on_default();
const ERROR: Style = AnsiColor::Red.on_default();

impl Explanation<'_> {
    /// Writes the explanation for a person.
    pub fn write_text(&self, out: &mut dyn Write, colours: Colours) -> io::Result<()> {
        let mut page = Page { out, outcome: Ok(()), colours, is_empty: true };
        let has_patches = self.patches().map(|patch| page.patch(&patch)).count() > 0;
        let (mut fields, mut dead_weight) = (self.fields().peekable(), self.dead_weight().peekable());
        let (asks_for_field, has_failed) = (self.focus.field.is_some(), self.run.has_failed());
        match fields.peek() {
            Some(_) => page.heading(BOLD, "In the result:"),
            None if asks_for_field => page.heading(PLAIN, "No resource has this field, and no patch writes it."),
            None => {}
        }
        fields.for_each(|field| page.field(&field));
        for (index, UncheckedRuleReport { rule, cause, resources }) in self.unchecked_rules().iter().enumerate() {
            if index == 0 {
                page.heading(NOTICE.bold(), "CRD rules that were not checked:");
            }
            let rule = rule.split_whitespace().collect::<Vec<_>>().join(" ");
            page.line(
                1,
                &[(PLAIN, &format!("`{rule}`, for {}: {cause}", some_of(resources.iter().map(ToString::to_string))))],
            );
        }
        match dead_weight.peek() {
            Some(_) => page.heading(NOTICE.bold(), "Dead weight:"),
            None if asks_for_field || has_failed => {}
            None => page.heading(PLAIN, if has_patches { "No dead weight." } else { "No patch applies." }),
        }
        dead_weight.for_each(|weight| page.dead_weight(&weight));
        if has_failed {
            page.heading(ERROR.bold(), "The run fails, so nothing would be written.");
        }
        page.outcome
    }
}

struct Page<'w> {
    out: &'w mut dyn Write,
    /// After an error, nothing more is written.
    outcome: io::Result<()>,
    colours: Colours,
    is_empty: bool,
}

impl Page<'_> {
    /// Writes a line that is safe for a terminal.
    fn write(&mut self, depth: usize, line: &str) {
        self.is_empty = false;
        if self.outcome.is_ok() {
            self.outcome = writeln!(self.out, "{:indent$}{line}", "", indent = 2 * depth);
        }
    }

    fn line(&mut self, depth: usize, parts: &[(Style, &str)]) {
        let line: String = parts.iter().map(|(style, part)| self.colours.paint(*style, &printable(part))).collect();
        self.write(depth, &line);
    }

    fn heading(&mut self, style: Style, text: &str) {
        if !self.is_empty {
            self.write(0, "");
        }
        self.line(0, &[(style, text)]);
    }

    /// Writes lines that are safe for a terminal.
    fn block(&mut self, depth: usize, lines: &[impl AsRef<str>]) {
        lines.iter().take(MAX_LINES).for_each(|line| self.write(depth, line.as_ref()));
        if lines.len() > MAX_LINES {
            self.line(depth, &[(FAINT, &format!("and {} more lines", lines.len() - MAX_LINES))]);
        }
    }

    fn patch(&mut self, report: &PatchReport<'_>) {
        let selects = report.selects.iter().map(|selects| if selects == "{}" { "every resource" } else { selects });
        let selects = Some(some_of(selects.map(str::to_owned))).filter(|_| !report.selects.is_empty());
        self.heading(
            BOLD,
            &format!("{}{}", report.patch, selects.map(|selects| format!(", for {selects}")).unwrap_or_default()),
        );
        match report.status {
            Status::Ran => {}
            Status::Failed => self.line(1, &[(ERROR, "fails")]),
            Status::AfterFailure => self.line(1, &[(NOTICE, "comes after an error, so this may change with the fix")]),
        }
        if report.match_count == 0 && report.status != Status::Failed {
            self.line(1, &[(NOTICE, "matches nothing")]);
        }
        report.matches.iter().for_each(|matched| self.matched(&matched));
        report.near_misses.iter().for_each(|miss| self.near_miss(miss));
    }

    fn matched(&mut self, matched: &Match<'_>) {
        let outcome = match matched.verdict {
            Verdict::Applied if matched.changes.is_empty() => ": no change",
            Verdict::Applied => "",
            Verdict::Skipped => ": skipped, since its `when` or an optional `test` does not hold",
            Verdict::Deleted => ": deleted",
            Verdict::Failed => ": error",
        };
        self.line(1, &[(PLAIN, &format!("matches {}{outcome}", matched.resource))]);
        matched.lists.iter().for_each(|list| self.list(list));
        matched.changes.iter().for_each(|change| self.change(change));
    }

    fn near_miss(&mut self, NearMiss { resource, difference, .. }: &NearMiss) {
        let why = match (difference.field, &difference.found) {
            (EXCLUDE, _) => format!("it is excluded by {}", difference.wanted),
            (_, Some(_)) => {
                format!("{}, not `{}`", differing(std::slice::from_ref(difference)), difference.wanted)
            }
            (_, None) => differing(std::slice::from_ref(difference)),
        };
        self.line(1, &[(FAINT, &format!("misses {}: {why}", resource))]);
    }

    fn list(&mut self, list: &ListReport) {
        self.line(2, &[(AnsiColor::Cyan.on_default(), "list"), (PLAIN, &format!(" {}: {}", list.path, list.sentence))]);
    }

    fn change(&mut self, change: &ChangeReport<'_>) {
        let (colour, verb) = match change.action {
            Action::Added => (AnsiColor::Green, "adds"),
            Action::Changed => (AnsiColor::Yellow, "changes"),
            Action::Removed => (AnsiColor::Red, "removes"),
            Action::Reordered => (AnsiColor::Yellow, "reorders"),
        };
        let values: Vec<_> = change.old.into_iter().chain(change.new).map(lines_of).collect();
        let is_short = values.iter().all(|lines| lines.len() == 1)
            && !change.old.into_iter().chain(change.new).any(Redacted::has_entries);
        let inline =
            if is_short && !values.is_empty() { format!(": {}", values.concat().join(" -> ")) } else { String::new() };
        let through =
            change.through.as_ref().map(|parent| format!(", as part of {}", name_of(parent))).unwrap_or_default();
        let (what, place) = (format!(" {}{inline}{through}", name_of(&change.path)), format!(" ({})", change.location));
        self.line(2, &[(colour.on_default(), verb), (PLAIN, &what), (FAINT, &place)]);
        match values.as_slice() {
            _ if is_short => {}
            [only] => self.block(3, only),
            _ => self.block(3, &diff::between(change.old, change.new, self.colours).lines().collect::<Vec<_>>()),
        }
        if let Some(later) = &change.later {
            self.line(3, &[(NOTICE, &format!("later {later}"))]);
        }
    }

    fn field(&mut self, field: &FieldReport<'_>) {
        let lines = field.value.map(lines_of);
        let is_short = !field.value.is_some_and(Redacted::has_entries);
        let (value, verb) = match lines.as_deref() {
            Some([line]) if is_short => (format!(" is {line},"), "set"),
            Some(_) => (" is".to_owned(), "last changed"),
            None => (" is absent,".to_owned(), "removed"),
        };
        let setter = field.set_by.as_ref().map_or("as in the input".to_owned(), |line| format!("{verb} by {line}"));
        self.line(1, &[(PLAIN, &format!("{}: {}{value} {setter}", field.resource, name_of(&field.path)))]);
        if let Some(lines) = lines.filter(|lines| lines.len() > 1 || !is_short) {
            self.block(2, &lines);
        }
    }

    fn dead_weight(&mut self, DeadWeight { patch, reason }: &DeadWeight) {
        let why = match reason {
            Reason::MatchesNothing => "it matches nothing".to_owned(),
            Reason::ChangesNothing => "it changes nothing".to_owned(),
            Reason::Undone { changes } => some_of(
                changes
                    .iter()
                    .map(|change| format!("{} of {} is {}", name_of(&change.path), change.resource, change.later)),
            ),
        };
        self.line(1, &[(PLAIN, &format!("{patch}: {why}"))]);
    }
}

/// The lines of a value, safe for a terminal.
fn lines_of(value: Redacted<'_>) -> Vec<String> {
    lines::lines_of(value, Strings::Readable).iter().map(|line| printable(&line.text).into_owned()).collect()
}

fn name_of(path: &str) -> &str {
    if path.is_empty() { "the resource" } else { path }
}

fn some_of(texts: impl ExactSizeIterator<Item = String>) -> String {
    quote::list(&TruncatedList { count: texts.len(), first: texts.take(MAX_NAMED).collect() }, str::to_owned)
}

impl fmt::Display for PatchRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "patch {} ({})", self.number, self.location)
    }
}

impl fmt::Display for Later {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fate = match self.fate {
            Fate::Overwritten => "overwritten",
            Fate::Removed => "removed",
            Fate::Deleted => "deleted with its resource",
            Fate::PartlyOverwritten => "changed in part",
        };
        write!(f, "{fate} by {}", self.by)
    }
}
