//! `krm-patch diff`.

use std::io;
use std::process::ExitCode;

use crate::engine::{self, Outcome};
use crate::report::diff;
use clap::Args;

use super::preview::{Preview, Source};
use super::{Failure, terminal};

/// Under `--exit-code` a 1 means changes, so an error needs another status.
const TROUBLE: u8 = 2;

/// Show what the patches would change, as a unified diff of each resource
///
/// No file is written, and the values of Secrets are masked. Given just the folder of a kustomization, it
/// has kustomize build that up to its patches, and says where stock kustomize would give another result.
#[derive(Args)]
#[command(after_help = "Examples:
  krm-patch diff -c patches.yaml manifests/
  krm-patch diff overlays/prod
  krm-patch diff -c patches.yaml --exit-code manifests/ > /dev/null")]
pub struct Diff {
    #[command(flatten)]
    source: Source,
    /// Exit with 1 if anything would change, 0 if nothing would, and 2 on an error
    #[arg(long)]
    exit_code: bool,
}

impl Diff {
    pub fn run(self) -> Result<ExitCode, Failure> {
        match self.show() {
            Err(Failure(problems)) if self.exit_code => {
                terminal::report(&problems);
                Ok(TROUBLE.into())
            }
            outcome => outcome,
        }
    }

    fn show(&self) -> Result<ExitCode, Failure> {
        let Preview { plan, sources, result: run, stock } = self.source.run_with(engine::run)?;
        terminal::report(&run.problems);
        if run.has_failed() {
            stock.report(&run);
            return Err(Failure(Vec::new()));
        }
        let sources = sources.iter().map(String::as_str);
        let mut diffs = diff::of_run(&plan, &run, sources, terminal::colours_of(&io::stdout())).enumerate();
        let status = terminal::write_stdout(|stdout| {
            diffs.try_for_each(|(index, diff)| write!(stdout, "{}{diff}", if index == 0 { "" } else { "\n" }))
        })?;
        stock.report(&run);
        Ok(if self.exit_code && run.outcomes.iter().any(Outcome::is_changed) { ExitCode::FAILURE } else { status })
    }
}
