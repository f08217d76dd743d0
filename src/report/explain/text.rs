//! An explanation as text for a person.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};

use super::model::{
    Action, Change, DeadWeight, Explanation, FieldReport, Later, ListReport, Match, NearMiss, PatchRef, PatchReport,
    Reason, ResourceState, Rule, Source, Status,
};
use super::near::EXCLUDE;
use crate::patch::Verdict;
use crate::problem::TruncatedList;
use crate::report::shown::{Shown, Strings};
use crate::report::{Colours, diff, printable, quote, words};

/// A longer value is cut short. `diff` and the JSON have all of it.
const MOST_LINES: usize = 40;
const MOST_NAMED: usize = 3;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const NOTICE: Style = AnsiColor::Yellow.on_default();
const ERROR: Style = AnsiColor::Red.on_default();

impl Explanation {
    /// The explanation in lines.
    pub fn to_text(&self, colours: Colours) -> String {
        let mut page = Page { text: String::new(), colours };
        self.patches.iter().for_each(|patch| page.patch(patch));
        match self.fields.as_deref() {
            Some([]) => page.heading(PLAIN, "No resource has this field, and no patch writes it."),
            Some(fields) => {
                page.heading(BOLD, "In the result:");
                fields.iter().for_each(|field| page.field(field));
            }
            None if self.patches.is_empty() && !self.failed => page.heading(PLAIN, "No patch applies."),
            None => {}
        }
        if self.has_dead_weight() {
            page.heading(NOTICE.bold(), "Dead weight:");
            self.dead_weight.iter().for_each(|weight| page.dead_weight(weight));
        }
        if self.failed {
            page.heading(ERROR.bold(), "The run fails, so nothing would be written.");
        } else if !self.has_dead_weight() && self.fields.is_none() && !self.patches.is_empty() {
            page.heading(PLAIN, "No dead weight.");
        }
        page.text
    }
}

struct Page {
    text: String,
    colours: Colours,
}

impl Page {
    /// All text goes through here, or through the diff printer, and so is made safe for a terminal.
    fn line(&mut self, depth: usize, parts: &[(Style, &str)]) {
        self.text.push_str(&"  ".repeat(depth));
        parts.iter().for_each(|(style, part)| self.text.push_str(&self.colours.paint(*style, &printable(part))));
        self.text.push('\n');
    }

    fn heading(&mut self, style: Style, text: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line(0, &[(style, text)]);
    }

    /// Adds lines that are safe already.
    fn block(&mut self, depth: usize, lines: &[impl AsRef<str>]) {
        for line in lines.iter().take(MOST_LINES) {
            _ = writeln!(self.text, "{}{}", "  ".repeat(depth), line.as_ref());
        }
        if lines.len() > MOST_LINES {
            self.line(depth, &[(FAINT, &format!("and {} more lines", lines.len() - MOST_LINES))]);
        }
    }

    fn patch(&mut self, report: &PatchReport) {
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
        report.matches.iter().for_each(|matched| self.matched(matched));
        report.near_misses.iter().for_each(|miss| self.near_miss(miss));
    }

    fn matched(&mut self, matched: &Match) {
        let outcome = match matched.verdict {
            Verdict::Applied if matched.changes.is_empty() => ": no change",
            Verdict::Applied => "",
            Verdict::Skipped => ": skipped, since an optional `test` fails",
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
                format!("{}, not `{}`", words::differing(std::slice::from_ref(difference)), difference.wanted)
            }
            (_, None) => words::differing(std::slice::from_ref(difference)),
        };
        self.line(1, &[(FAINT, &format!("misses {}: {why}", resource))]);
    }

    fn list(&mut self, list: &ListReport) {
        let keys = list.keys.join(", ");
        let rule = match list.rule {
            Rule::MergedByKey => format!("merged by {keys}"),
            Rule::MergedByValue => "merged item by item".to_owned(),
            Rule::MergedByIdentity => format!("merged by its items' identity ({keys})"),
            Rule::AddedTo => "added to".to_owned(),
            Rule::Replaced => "replaced".to_owned(),
        };
        let source = match list.source {
            Source::MergeKeys => "as `mergeKeys` says",
            Source::BuiltInSchema => "as the built-in schema says",
            Source::CrdInInput => "as the CRD in the input says",
            Source::ConfiguredSchema => "as the config's `schemas` say",
            Source::BundledCrd => "as the bundled CRD says",
            Source::Shape => "since it has a Kubernetes shape",
            Source::Patch => "as the patch says",
            Source::NoKey => "since it has no key",
        };
        self.line(2, &[(AnsiColor::Cyan.on_default(), "list"), (PLAIN, &format!(" {}: {rule}, {source}", list.path))]);
    }

    fn change(&mut self, change: &Change) {
        let (colour, verb) = match change.action {
            Action::Added => (AnsiColor::Green, "adds"),
            Action::Changed => (AnsiColor::Yellow, "changes"),
            Action::Removed => (AnsiColor::Red, "removes"),
            Action::Reordered => (AnsiColor::Yellow, "reorders"),
        };
        let values: Vec<_> = change.old.iter().chain(&change.new).map(lines_of).collect();
        let is_short = values.iter().all(|lines| lines.len() == 1)
            && !change.old.iter().chain(&change.new).any(Shown::has_entries);
        let inline =
            if is_short && !values.is_empty() { format!(": {}", values.concat().join(" -> ")) } else { String::new() };
        let through =
            change.through.as_ref().map(|parent| format!(", as part of {}", name_of(parent))).unwrap_or_default();
        let (what, place) = (format!(" {}{inline}{through}", name_of(&change.path)), format!(" ({})", change.location));
        self.line(2, &[(colour.on_default(), verb), (PLAIN, &what), (FAINT, &place)]);
        match values.as_slice() {
            _ if is_short => {}
            [only] => self.block(3, only),
            _ => self.block(
                3,
                &diff::between(change.old.as_ref(), change.new.as_ref(), self.colours).lines().collect::<Vec<_>>(),
            ),
        }
        if let Some(later) = &change.later {
            self.line(3, &[(NOTICE, &format!("later {later}"))]);
        }
    }

    fn field(&mut self, field: &FieldReport) {
        let lines = field.value.as_ref().map(lines_of);
        let is_short = !field.value.as_ref().is_some_and(Shown::has_entries);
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
fn lines_of(value: &Shown) -> Vec<String> {
    value.lines(Strings::Spread).iter().map(|line| printable(&line.text).into_owned()).collect()
}

fn name_of(path: &str) -> &str {
    if path.is_empty() { "the resource" } else { path }
}

fn some_of(texts: impl ExactSizeIterator<Item = String>) -> String {
    quote::list(&TruncatedList { count: texts.len(), first: texts.take(MOST_NAMED).collect() }, str::to_owned)
}

impl fmt::Display for PatchRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "patch {} ({})", self.number, self.location)
    }
}

impl fmt::Display for Later {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fate = match self.fate {
            ResourceState::Overwritten => "overwritten",
            ResourceState::Removed => "removed",
            ResourceState::Deleted => "deleted with its resource",
            ResourceState::PartlyOverwritten => "changed in part",
        };
        write!(f, "{fate} by {}", self.by)
    }
}
