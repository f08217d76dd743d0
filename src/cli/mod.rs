//! The command line. Each command is one file, and one variant of `Command`.

mod apply;
mod check;
mod completions;
mod derive;
mod diff;
mod explain;
mod export;
mod function;
mod in_place;
mod inputs;
mod migrate;
mod preview;
mod schema;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use crate::config::{Plan, Reach};
use crate::problem::Problem;
use clap::{Args, CommandFactory, Parser, Subcommand, error::ErrorKind};

const EXAMPLES: &str = "\
Examples:
  Patch plain manifests:
    krm-patch apply -c patches.yaml --in-place manifests/
    kustomize build . | krm-patch -c patches.yaml

  Run as a KRM function, which takes its config from the ResourceList on stdin:
    kpt fn eval --exec krm-patch --fn-config patches.yaml
    kpt fn eval --exec krm-patch -- kind=Deployment patch='spec: {replicas: 3}'

  Run as a Helm 3 post-renderer:
    helm template chart --post-renderer krm-patch --post-renderer-args patches.yaml

A config:
  apiVersion: krm-patch.dev/v1
  kind: Patches
  metadata:
    name: prod
  spec:
    patches:
    - target: {kind: Deployment, name: web}
      patch: |
        spec:
          replicas: 3

Exit status: 0 if every patch applied, 1 on an error, 2 for wrong arguments.";

/// Patches Kubernetes manifests. A patch does what its author meant, or stops and says how to spell it.
///
/// With no arguments, krm-patch is a KRM function for kustomize and kpt: it reads a ResourceList on stdin, applies the
/// patches of its functionConfig, and writes the ResourceList to stdout.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    function: function::Function,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Apply(apply::Apply),
    Diff(diff::Diff),
    Explain(explain::Explain),
    Export(export::Export),
    Derive(derive::Derive),
    Migrate(migrate::Migrate),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

/// The flags of every command that runs a config.
#[derive(Args)]
struct ConfigFlags {
    /// Let `path` and `schemas` reach into this folder too
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    root: Option<PathBuf>,
    /// Fail if there is any warning
    #[arg(long)]
    deny_warnings: bool,
    /// Override one of the config's `params`; may be given several times
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

impl ConfigFlags {
    fn reach(&self) -> Reach {
        Reach { base: None, root: self.root.clone() }
    }

    /// The plan, with the flags that change how it runs.
    fn applied_to(&self, mut plan: Plan) -> Plan {
        if self.deny_warnings {
            plan.deny_warnings();
        }
        self.set.iter().for_each(|assignment| plan.set_param(assignment));
        plan
    }
}

/// Why a command stops, with exit status 1.
struct Failure(Vec<Problem>);

impl<F: Into<Problem>> From<F> for Failure {
    fn from(fault: F) -> Self {
        Self(vec![fault.into()])
    }
}

/// Stops as clap does for wrong arguments: with the usage, and exit status 2.
fn refuse_arguments(complaint: &str) -> ! {
    Cli::command().error(ErrorKind::InvalidValue, complaint).exit()
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => cli.function.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Apply(command)) => command.run(),
        Some(Command::Diff(command)) => command.run(),
        Some(Command::Explain(command)) => command.run(),
        Some(Command::Export(command)) => command.run(),
        Some(Command::Derive(command)) => command.run(),
        Some(Command::Migrate(command)) => command.run(),
        Some(Command::Schema(command)) => command.run(),
        Some(Command::Completions(command)) => command.run(),
    };
    outcome.unwrap_or_else(|Failure(problems)| {
        terminal::report(&problems);
        ExitCode::FAILURE
    })
}
