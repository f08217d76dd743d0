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
    let mut parts: Vec<_> = report.findings.iter().map(|finding| finding.to_text(colours)).collect();
    let skipped: String = report.skipped.iter().map(|skipped| line_of(skipped) + "\n").collect();
    parts.extend((!skipped.is_empty()).then_some(skipped));
    parts.push(summary(report) + "\n");
    parts.join("\n")
}

impl Finding {
    /// Its message, the builds that share it, and its advice.
    pub fn to_text(&self, colours: Colours) -> String {
        let label = |text| colours.paint(AnsiColor::Cyan.on_default().bold(), text);
        let builds = TruncatedList {
            first: self.builds.iter().take(MOST_NAMED_BUILDS).cloned().collect(),
            count: self.builds.len(),
        };
        let mut text = report::message(&self.problem, colours);
        if builds.count > 0 {
            text += &format!("  {} {}\n", label("built by:"), printable(&list(&builds, str::to_owned)));
        }
        match &self.advice {
            Some(advice) if advice.lines().count() > MOST_ADVICE_LINES => {
                text += &format!("  {} too long for this page; `--format json` has it\n", label("replacement:"));
            }
            Some(advice) => {
                text += &format!("  {}\n", label("replacement, tried with kustomize:"));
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
