//! The report as workflow commands of GitHub Actions.

use super::{description, text};
use crate::check::{Finding, Report};
use crate::report::printable;

pub(super) fn render(report: &Report) -> String {
    let notices = report.skipped.iter().map(|skipped| format!("::notice::{}", escaped(&text::line_of(skipped))));
    let lines = report.findings.iter().map(command).chain(notices).chain([text::summary(report)]);
    lines.map(|line| line + "\n").collect()
}

fn command(finding: &Finding) -> String {
    let file = escaped(&finding.file_in_repository).replace(':', "%3A").replace(',', "%2C");
    let (severity, line, code) = (finding.problem.severity, finding.line, finding.code());
    format!("::{severity} file={file},line={line},title={code}::{}", escaped(&description(finding)))
}

/// On a line of its own, a user's text could be taken for a command.
fn escaped(text: &str) -> String {
    text.split('\n').map(|line| printable(line).replace('%', "%25")).collect::<Vec<_>>().join("%0A")
}
