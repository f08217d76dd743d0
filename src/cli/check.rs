//! `krm-patch check`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::check::{self, Baseline, Format, Report, Request};
use crate::problem::Need;
use crate::report::printable;
use clap::{Args, ValueHint};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Failure, terminal};

/// Say what the patches in a repository really do under stock kustomize, Flux and Argo CD
///
/// The kustomize or kubectl on PATH does the building. Nothing in DIR changes, and no config is needed.
#[derive(Args)]
#[command(after_help = "Examples:
  krm-patch check
  krm-patch check overlays/prod
  krm-patch check --baseline krm-patch-baseline.json --format github

To accept one finding, add the comment `# krm-patch: allow CODE` to its patch.

Exit status: 1 if a finding is an error or nothing could be checked, else 0.")]
pub struct Check {
    /// The folder to search for kustomizations
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// How to write the report
    #[arg(long, short_alias = 'o', alias = "output", default_value = "text")]
    format: Format,
    /// Accept the findings in this file; if there is no such file, write today's findings to it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    baseline: Option<PathBuf>,
    /// Write today's findings to the baseline, even if it exists
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Fail if there is any warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    permissions: Permissions,
}

/// What kustomize may do beyond reading local files.
#[derive(Args)]
pub struct Permissions {
    /// Let kustomize fetch remote bases and files
    #[arg(long)]
    enable_remote: bool,
    /// Let kustomize run helm on `helmCharts`, which may fetch them
    #[arg(long)]
    enable_helm: bool,
    /// Let kustomize run the functions and plugins that the kustomizations list; only for files that you trust
    #[arg(long, alias = "enable-exec")]
    enable_functions: bool,
}

impl Permissions {
    /// A request with a progress bar, which shows only at a terminal.
    pub fn request(&self, folder: &Path) -> Request {
        let flags = [
            (Need::Remote, self.enable_remote),
            (Need::Helm, self.enable_helm),
            (Need::Function, self.enable_functions),
        ];
        let allowed: BTreeSet<_> = flags.into_iter().filter_map(|(need, is_set)| is_set.then_some(need)).collect();
        let style =
            ProgressStyle::with_template("Building {wide_bar} {pos}/{len}").unwrap_or(ProgressStyle::default_bar());
        let progress = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Request { folder: folder.to_owned(), allowed, progress }
    }
}

impl Check {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let known = self.baseline.as_deref().map(Baseline::read).transpose()?.flatten();
        let mut report = check::check(&self.permissions.request(&self.folder))?;
        match (&self.baseline, known) {
            (_, Some(baseline)) if !self.update_baseline => baseline.apply(&mut report),
            (Some(file), _) if report.checked > 0 => write_baseline(file, &mut report)?,
            _ => {}
        }
        let text = report.render(self.format, terminal::colours_of(&io::stdout()));
        terminal::write_stdout(|stdout| stdout.write_all(text.as_bytes()))?;
        report.require_checked(&self.folder)?;
        Ok(if report.has_errors() || (self.deny_warnings && !report.findings.is_empty()) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }
}

fn write_baseline(file: &Path, report: &mut Report) -> Result<(), Failure> {
    let (baseline, name) = (Baseline::of(report), file.display().to_string());
    std::fs::write(file, baseline.to_json()).map_err(|error| terminal::unwritable(&name, &error))?;
    _ = writeln!(io::stderr(), "Wrote {}, which accepts today's findings. Commit it.", printable(&name));
    baseline.apply(report);
    Ok(())
}
