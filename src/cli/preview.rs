//! What `diff` and `explain` run on: configs and manifests, or a kustomization that kustomize builds up to its patches.

use std::io::{self, Write};
use std::iter::repeat_n;
use std::path::{Path, PathBuf};

use crate::check::{self, Finding};
use crate::config::{Plan, Reach};
use crate::engine::Run;
use crate::report::printable;
use clap::Args;
use krm_fn::{Host, Resource};

use super::check::Permissions;
use super::inputs::Job;
use super::{Failure, refuse_arguments, terminal};

#[derive(Args)]
#[command(mut_arg("configs", |argument| argument.required(false)))]
#[command(mut_arg("paths", |argument| argument.help(
    "Manifest files, or folders to search for them; `-` or none is stdin. Without -c, the folder of a kustomization"
)))]
pub struct Source {
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    permissions: Permissions,
}

/// A plan that has been run.
pub struct Preview<R> {
    pub plan: Plan,
    /// Where each resource is from.
    pub sources: Vec<String>,
    pub result: R,
    pub stock: StockKustomize,
}

/// How stock kustomize's result differs from ours, if the config is a kustomization.
#[derive(Default)]
pub struct StockKustomize {
    differences: Vec<Finding>,
    /// The kustomization, if its resources came from a finished build.
    piped_for: Option<PathBuf>,
}

impl Source {
    pub fn run_with<R>(&self, engine: impl FnOnce(&Plan, Vec<Resource>, Host) -> R) -> Result<Preview<R>, Failure> {
        match (self.job.configs.as_slice(), self.job.paths.as_slice()) {
            ([], [folder]) if folder != Path::new("-") => self.in_kustomization(folder, engine),
            ([], _) => refuse_arguments("name a config with -c CONFIG, or the folder of one kustomization"),
            (configs, _) => {
                let (plan, inputs, result) = self.job.run_with(engine)?;
                let sources = inputs.iter().flat_map(|it| repeat_n(it.name.clone(), it.list.items.len())).collect();
                let stock = match configs {
                    [config] if check::is_kustomization_file(config) => self.compared_with_kustomize(config),
                    _ => StockKustomize::default(),
                };
                Ok(Preview { plan, sources, result, stock })
            }
        }
    }

    fn in_kustomization<R>(
        &self,
        folder: &Path,
        engine: impl FnOnce(&Plan, Vec<Resource>, Host) -> R,
    ) -> Result<Preview<R>, Failure> {
        let check::Preview { configs, resources, differences } = check::preview(&self.permissions.request(folder))?;
        // The build has no load restrictions either, as under Flux.
        let root = std::env::current_dir().ok().and_then(|folder| folder.ancestors().last().map(Path::to_owned));
        let plan = self.job.flags.applied_to(Plan::of_files(&configs, &Reach { base: None, root }, Host::Other));
        let sources = vec![folder.display().to_string(); resources.len()];
        let result = engine(&plan, resources, Host::Kustomize);
        Ok(Preview { plan, sources, result, stock: StockKustomize { differences, piped_for: None } })
    }

    /// This way of calling works without kustomize, so it is no error if that cannot be asked.
    fn compared_with_kustomize(&self, config: &Path) -> StockKustomize {
        let folder = config.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let differences = check::differences(&self.permissions.request(folder)).unwrap_or_default();
        StockKustomize { differences, piped_for: Some(folder.to_owned()) }
    }
}

impl StockKustomize {
    pub fn has_errors(&self) -> bool {
        self.differences.iter().any(Finding::is_error)
    }

    /// Writes to stderr what a reader of our result should know of kustomize's.
    pub fn report(&self, run: &Run) {
        let mut stderr = anstream::AutoStream::always(io::stderr());
        let has_missed_name = run.problems.iter().any(|problem| problem.code() == "name-matches-nothing");
        if let Some(folder) = self.piped_for.as_ref().filter(|_| has_missed_name) {
            let folder = folder.display().to_string();
            _ = writeln!(
                stderr,
                "\nA finished build has lost its earlier names and namespaces. To see them, give just the folder `{}`.",
                printable(&folder)
            );
        }
        if !self.differences.is_empty() {
            let colours = terminal::colours_of(&io::stderr());
            let texts: Vec<_> = self.differences.iter().map(|finding| finding.to_text(colours)).collect();
            _ = write!(stderr, "\nStock kustomize gives another result than krm-patch:\n\n{}", texts.join("\n"));
        }
    }
}
