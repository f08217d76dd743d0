//! `krm-patch apply`.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::config::Plan;
use crate::engine::{Outcome, Run};
use clap::Args;
use krm_fn::yaml::Stream;

use super::in_place::{self, Rewrite};
use super::inputs::{Input, Job};
use super::{Failure, refuse_arguments, terminal};

/// Apply patches to plain manifests, and print the result or rewrite the files
#[derive(Args)]
#[command(after_help = "Examples:
  krm-patch apply -c patches.yaml deployment.yaml
  helm template chart | krm-patch apply -c common.yaml -c prod.yaml
  krm-patch apply -c patches.yaml --in-place manifests/")]
pub struct Apply {
    #[command(flatten)]
    job: Job,
    /// Rewrite the files that change, and only if every patch applies
    #[arg(short, long, requires = "paths")]
    in_place: bool,
}

impl Apply {
    pub fn run(mut self) -> Result<ExitCode, Failure> {
        self.job.rewrites_files = self.in_place;
        let (plan, inputs, run) = self.job.run()?;
        if let Some(input) = inputs.iter().find(|input| self.in_place && input.file.is_none()) {
            refuse_arguments(&format!("--in-place cannot rewrite {}, which is no file", input.name));
        }
        write(plan, inputs, run, if self.in_place { Destination::InPlace } else { Destination::Stdout })
    }
}

#[derive(Clone, Copy)]
pub enum Destination {
    Stdout,
    InPlace,
}

/// Reports the problems of a run on `inputs` and, if it succeeded, writes its result.
pub fn write(plan: Plan, inputs: Vec<Input>, run: Run, destination: Destination) -> Result<ExitCode, Failure> {
    if run.has_failed() {
        return Err(Failure(run.problems));
    }
    terminal::report(&run.problems);

    let mut rest = run.outcomes.as_slice();
    let mut outputs = Vec::new();
    for mut input in inputs {
        let outcomes = rest.split_off(..input.list.items.len()).unwrap_or_default();
        let is_changed = outcomes.iter().any(Outcome::is_changed);
        if is_changed || (matches!(destination, Destination::Stdout) && input.is_deployed(&plan)) {
            input.list.items = outcomes.iter().filter_map(|outcome| outcome.after.clone()).collect();
            outputs.push((input.file, input.list.output()));
        }
    }
    let status = match destination {
        Destination::InPlace => {
            let files = outputs.iter().filter_map(|(file, output)| {
                Some(Rewrite { path: file.as_deref()?, old: Some(output.source()), new: output.to_string() })
            });
            in_place::rewrite(&files.collect::<Vec<_>>())
        }
        Destination::Stdout => {
            terminal::write_stdout(|stdout| write_joined(outputs.iter().map(|(_, output)| output), stdout))
        }
    };
    // The process is about to exit, which is faster than freeing the memory.
    std::mem::forget((plan, run, outputs));
    status
}

/// Writes several files as one stream.
fn write_joined<'a>(mut outputs: impl ExactSizeIterator<Item = &'a Stream>, stdout: &mut dyn Write) -> io::Result<()> {
    if outputs.len() == 1 {
        return outputs.try_for_each(|output| output.write_to(stdout));
    }
    for (index, output) in outputs.filter(|output| output.roots().next().is_some()).enumerate() {
        let text = output.to_string();
        let text = text.trim_start_matches('\u{feff}');
        let separator = match text.lines().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
            Some(first) if index > 0 && first.starts_with('%') => "...\n",
            _ if index > 0 && !text.starts_with("---") => "---\n",
            _ => "",
        };
        write!(stdout, "{separator}{text}{}", if text.ends_with(['\n', '\r']) { "" } else { "\n" })?;
    }
    Ok(())
}
