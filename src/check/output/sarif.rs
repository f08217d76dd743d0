//! The report as SARIF 2.1.0.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{description, text};
use crate::check::{Finding, Report};

pub(super) fn render(report: &Report) -> Value {
    let codes: BTreeSet<_> = report.findings.iter().map(Finding::code).collect();
    let note = |skipped| json!({"level": "note", "message": {"text": text::line_of(skipped)}});
    json!({
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "krm-patch",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.iter().map(|code| json!({"id": code})).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": report.checked > 0,
                "toolExecutionNotifications": report.skipped.iter().map(note).collect::<Value>(),
            }],
            "results": report.findings.iter().map(result).collect::<Value>(),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    json!({
        "ruleId": finding.code(),
        "level": finding.problem.severity.to_string(),
        "message": {"text": description(finding)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri_of(&finding.file_in_repository)},
            "region": {"startLine": finding.line},
        }}],
    })
}

fn uri_of(path: &str) -> String {
    let escaped = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(escaped).collect()
}
