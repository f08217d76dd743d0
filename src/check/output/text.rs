//! The report for a person.

use anstyle::AnsiColor;

use crate::check::{Finding, Report, Skipped};
use crate::problem::TruncatedList;
use crate::problem::quote::list;
use crate::report::{self, Colours, printable};

/// Longer advice would push the other findings off the screen.
const MOST_ADVICE_LINES: usize = 60;
const MOST_NAMED_BUILDS: usize = 3;

pub(super) fn render(report: &Report, colours: Colours) -> String {
    // Several findings in one patch share their advice, which follows the last of them.
    let next = report.findings.iter().skip(1).map(Some).chain([None]);
    let text = |(finding, next): (&Finding, Option<&Finding>)| {
        let is_repeated = next.is_some_and(|next| (&next.file, &next.advice) == (&finding.file, &finding.advice));
        if is_repeated { finding.without_advice(colours) } else { finding.to_text(colours) }
    };
    let mut parts: Vec<_> = report.findings.iter().zip(next).map(text).collect();
    let skipped: String = report.skipped.iter().map(|skipped| line_of(skipped) + "\n").collect();
    parts.extend((!skipped.is_empty()).then_some(skipped));
    parts.push(summary(report) + "\n");
    parts.join("\n")
}

fn label(text: &str, colours: Colours) -> String {
    colours.paint(AnsiColor::Cyan.on_default().bold(), text)
}

impl Finding {
    fn without_advice(&self, colours: Colours) -> String {
        let mut text = report::message(&self.problem, colours);
        for note in &self.notes {
            text += &format!("  {} {}\n", label("note:", colours), printable(&report::note(note)));
        }
        if !self.builds.is_empty() {
            let first = self.builds.iter().take(MOST_NAMED_BUILDS).cloned().collect();
            let builds = list(&TruncatedList { first, count: self.builds.len() }, str::to_owned);
            text += &format!("  {} {}\n", label("built by:", colours), printable(&builds));
        }
        text
    }

    /// Its message, the builds that share it, and its advice.
    pub fn to_text(&self, colours: Colours) -> String {
        let mut text = self.without_advice(colours);
        match &self.advice {
            Some(advice) if advice.lines().count() > MOST_ADVICE_LINES => {
                text +=
                    &format!("  {} too long for this page; `--format json` has it\n", label("replacement:", colours));
            }
            Some(advice) => {
                text += &format!(
                    "  {}\n",
                    label("in place of the patch's entry, this does what it means (tried with kustomize):", colours)
                );
                text.extend(advice.lines().map(|line| format!("    {}", printable(line)).trim_end().to_owned() + "\n"));
            }
            None => {}
        }
        text
    }
}

pub(super) fn line_of(skipped: &Skipped) -> String {
    let object = skipped.object.as_ref().map(|object| format!(" ({object})")).unwrap_or_default();
    printable(&format!("skipped {}{object}: {}", skipped.path, skipped.reason)).into_owned()
}

pub(super) fn summary(report: &Report) -> String {
    let counted = |count: usize, what| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let errors = report.findings.iter().filter(|finding| finding.problem.is_error()).count();
    let mut counts = vec![counted(errors, "error"), counted(report.findings.len() - errors, "warning")];
    counts.extend((report.accepted > 0).then(|| format!("{} accepted", report.accepted)));
    let skipped = (!report.skipped.is_empty()).then(|| format!(", skipped {}", report.skipped.len()));
    format!(
        "Checked {}{}: {}.",
        counted(report.checked, "kustomization"),
        skipped.unwrap_or_default(),
        counts.join(", ")
    )
}
