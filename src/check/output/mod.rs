//! A report as text for a person, and as JSON, SARIF or GitHub's workflow commands for a machine.

mod github;
mod json;
mod sarif;
mod text;

use super::{Finding, Report};
use crate::report::Colours;

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a person, with excerpts
    Text,
    /// One JSON object
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Workflow commands, which GitHub Actions shows beside the lines
    Github,
}

impl Report {
    /// The whole report, ending in a newline. Only text has colours.
    pub fn render(&self, format: Format, colours: Colours) -> String {
        match format {
            Format::Text => text::render(self, colours),
            Format::Json => format!("{:#}\n", json::render(self)),
            Format::Sarif => format!("{:#}\n", sarif::render(self)),
            Format::Github => github::render(self),
        }
    }
}

/// All that there is to say of a finding, as plain text without its code and location.
fn description(finding: &Finding) -> String {
    let advice = finding.advice.as_ref().map(|advice| format!("\n\n{advice}")).unwrap_or_default();
    format!("{}\nfix: {}{}", finding.message(), finding.fix(), advice.trim_end())
}
