//! `krm-patch export`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::export::{self, Listing, Refusal, Settings};
use crate::report::printable;
use crate::{Plan, engine};
use clap::{Args, ValueHint};
use indicatif::ProgressBar;
use krm_fn::Host;
use krm_fn::yaml::Node;

use super::in_place::{self, Rewrite};
use super::inputs::Job;
use super::{Failure, terminal};

const RESTRICTORS: [&str; 2] = ["LoadRestrictionsRootOnly", "LoadRestrictionsNone"];

/// Compile configs into ordinary kustomize patches, for Flux and other builds that cannot run functions
///
/// It prints a `patches:` list for the given manifests. With --into, it writes the patches into a kustomization, once
/// the kustomize on PATH has shown that a build with no flags gives the function's result.
#[derive(Args)]
#[command(after_help = "Examples:
  krm-patch export -c patches.yaml --into clusters/prod
  krm-patch export --refresh
  helm template shop chart | krm-patch export -c patches.yaml")]
pub struct Export {
    #[command(flatten)]
    job: Job,
    /// Write the patches into the kustomization in this folder, and list them there
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, conflicts_with = "paths")]
    into: Option<PathBuf>,
    /// Apply the configs before the kustomization's own patches, prefix, labels and images, and not after them
    #[arg(long, requires = "into", conflicts_with = "paths")]
    early: bool,
    /// Pass this flag to kustomize; Flux builds with LoadRestrictionsNone
    #[arg(long, value_name = "RESTRICTOR", requires = "into", conflicts_with = "paths", value_parser = RESTRICTORS)]
    load_restrictor: Option<String>,
    /// Write every export at or below this folder again [default: .]
    #[arg(long, value_name = "ROOT", value_hint = ValueHint::DirPath, num_args = 0..=1, default_missing_value = ".", exclusive = true)]
    refresh: Option<PathBuf>,
}

fn failure(Refusal(problems): Refusal) -> Failure {
    Failure(problems)
}

impl Export {
    pub fn run(self) -> Result<ExitCode, Failure> {
        match (&self.refresh, &self.into) {
            (Some(root), _) => refresh(root),
            (_, Some(folder)) => write(&export::into(folder, self.settings()).map_err(failure)?),
            _ => self.print(),
        }
    }

    fn settings(&self) -> Settings {
        Settings {
            configs: self.job.configs.clone(),
            set: self.job.flags.set.clone(),
            base: None,
            root: self.job.flags.root.clone(),
            deny_warnings: self.job.flags.deny_warnings,
            early: self.early,
            load_restrictions_none: self.load_restrictor.as_deref() == Some(RESTRICTORS[1]),
        }
    }

    fn print(&self) -> Result<ExitCode, Failure> {
        let built = match self.job.paths.as_slice() {
            [folder] => export::resources_at_patches(folder).map_err(failure)?,
            _ => None,
        };
        let (plan, run) = match built {
            Some(resources) => {
                let flags = &self.job.flags;
                let plan = flags.applied_to(Plan::of_files(&self.job.configs, &flags.reach(), Host::Other));
                let run = engine::run(&plan, resources, Host::Other);
                (plan, run)
            }
            None => self.job.run().map(|(plan, _, run)| (plan, run))?,
        };
        let patches = export::patches(&plan, &run).map_err(failure)?;
        terminal::report(&run.problems);
        match self.job.paths.as_slice() {
            [folder] if export::lists_export(folder) => say(&format!(
                "{} already lists an export, so these patches are only what the config changes after that. To update the export, use --refresh.",
                folder.display()
            )),
            _ if patches.view().is_empty() => {
                say("There are no patches, since the config changes nothing in these resources.")
            }
            _ => {}
        }
        let text = Node::from_iter([("patches", patches)]).view().to_yaml();
        terminal::write_stdout(|stdout| stdout.write_all(text.as_bytes()))
    }
}

/// Goes on after an export that fails, which stays as it is.
fn refresh(root: &Path) -> Result<ExitCode, Failure> {
    let (bar, mut status) = (ProgressBar::new(0), ExitCode::SUCCESS);
    let outcome = export::refresh(root, &bar, |name, export| {
        bar.suspend(|| {
            if let Err(Failure(problems)) = export.map_err(failure).and_then(|export| write(&export)) {
                say(&format!("Skipped {name}, which stays as it is:"));
                terminal::report(&problems);
                status = ExitCode::FAILURE;
            }
        });
    });
    bar.finish_and_clear();
    outcome.map_err(failure)?;
    Ok(status)
}

pub fn write(export: &export::Export) -> Result<ExitCode, Failure> {
    let files = export.files.iter().map(|it| Rewrite { path: &it.path, old: it.old.as_deref(), new: it.new.clone() });
    in_place::rewrite(&files.collect::<Vec<_>>())?;
    terminal::report(&export.warnings);
    let export::Export { name, configs, patches, .. } = export;
    if export.files.is_empty() {
        say(&format!("{name} is up to date."));
        return Ok(ExitCode::SUCCESS);
    }
    let place = match export.listing {
        Listing::Components => "as a Component",
        Listing::Transformers => "as transformers, since a Component would apply too early",
    };
    let noun = if *patches == 1 { "patch" } else { "patches" };
    say(&format!("Wrote {name}: {patches} {noun} from {}, {place}.", configs.join(", ")));
    export.replaced.iter().for_each(|entry| say(&format!("Removed {entry}, since the export takes its place.")));
    Ok(ExitCode::SUCCESS)
}

fn say(line: &str) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}
