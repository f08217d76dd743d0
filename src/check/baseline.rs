//! The findings that a repository has accepted, so that only new ones count.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::problem::{CheckFault, Fault, InputFault};

/// The output of `--format json` has these fields too, so it can serve as one.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Baseline {
    findings: Vec<Accepted>,
}

/// It has no line, so that it holds when lines move.
#[derive(Debug, Deserialize, Serialize)]
struct Accepted {
    code: String,
    file: String,
    subject: String,
    /// A finding that loses anything else is a new one.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    lost: BTreeSet<String>,
}

impl Baseline {
    /// `None` if the file does not exist or is empty.
    pub fn read(path: &Path) -> Result<Option<Self>, Box<Fault>> {
        let file = path.display().to_string();
        let text = match std::fs::read_to_string(path) {
            Ok(text) => text,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => {
                return Err(Box::new(InputFault::Unreadable { file, cause: error.kind().to_string() }.into()));
            }
        };
        let json = Some(text.trim_start_matches('\u{feff}').trim_end()).filter(|json| !json.is_empty());
        let malformed =
            |error: serde_json::Error| Box::new(CheckFault::BadBaseline { file, line: error.line() }.into());
        json.map(serde_json::from_str).transpose().map_err(malformed)
    }

    /// One that accepts all findings of a report.
    pub fn of(report: &Report) -> Self {
        Self { findings: report.findings.iter().map(Accepted::of).collect() }
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Takes what it accepts out of a report. Each of its entries accepts one finding.
    pub fn apply(&self, report: &mut Report) {
        let mut left: HashMap<_, Vec<&BTreeSet<String>>> = HashMap::default();
        for Accepted { code, file, subject, lost } in &self.findings {
            left.entry([code, file, subject].map(String::clone)).or_default().push(lost);
        }
        let before = report.findings.len();
        report.findings.retain(|finding| {
            let Accepted { code, file, subject, lost } = Accepted::of(finding);
            let Some(entries) = left.get_mut(&[code, file, subject]) else { return true };
            // The closest fit leaves a larger entry for the finding that needs it.
            let fitting = (0..entries.len()).filter(|&index| lost.is_subset(entries[index]));
            fitting.min_by_key(|&index| entries[index].len()).map(|index| entries.remove(index)).is_none()
        });
        report.accepted += before - report.findings.len();
    }
}

impl Accepted {
    fn of(finding: &super::Finding) -> Self {
        Self {
            code: finding.code().to_owned(),
            file: finding.file.clone(),
            subject: finding.subject.clone(),
            lost: finding.lost.clone(),
        }
    }
}
