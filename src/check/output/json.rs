//! The report as one JSON object.

use serde_json::{Value, json};

use crate::check::{Finding, Report};

pub(super) fn render(report: &Report) -> Value {
    json!({
        "checked": report.checked,
        "accepted": report.accepted,
        "skipped": report.skipped,
        "findings": report.findings.iter().map(finding).collect::<Value>(),
    })
}

fn finding(finding: &Finding) -> Value {
    json!({
        "code": finding.code(),
        "severity": finding.problem.severity.to_string(),
        "file": finding.file,
        "line": finding.line,
        "message": finding.message(),
        "fix": finding.fix(),
        "advice": finding.advice,
        "resources": finding.problem.resources.iter().map(|resource| resource.id().to_string()).collect::<Value>(),
        "kustomizations": finding.builds,
        "subject": finding.subject,
        "lost": finding.lost,
    })
}
