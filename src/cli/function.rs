//! `krm-patch` and `krm-patch CONFIG`: stdin to stdout, as kustomize, kpt and Helm run it.

mod argo_cd;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::config::{Plan, Reach};
use crate::{engine, report};
use clap::{Args, CommandFactory};
use krm_fn::ResourceList;

use super::{Cli, ConfigFlags, Failure, inputs, refuse_arguments, terminal};

/// kustomize hands a legacy exec plugin a copy of its config in a temporary file, and names the real folder here.
const PLUGIN_FOLDER: &str = "KUSTOMIZE_PLUGIN_CONFIG_ROOT";

#[derive(Args)]
pub struct Function {
    /// Configs for plain manifests on stdin, as Helm and kustomize's legacy plugins send them; they apply in order
    #[arg(value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    /// The same as CONFIG
    #[arg(short, long = "config", value_name = "CONFIG")]
    config_flags: Vec<PathBuf>,
    /// Under kpt, the package's folder, where `path` and `schemas` start
    #[arg(long, value_name = "DIR", env = "KRM_PATCH_PACKAGE", value_hint = clap::ValueHint::DirPath)]
    package: Option<PathBuf>,
    /// Act as the Argo CD plugin in the current folder
    #[arg(long, hide = true)]
    argo_cd: bool,
    #[command(flatten)]
    flags: ConfigFlags,
}

impl Function {
    pub fn run(self) -> Result<ExitCode, Failure> {
        if self.argo_cd {
            return argo_cd::run();
        }
        if !self.config_flags.is_empty() && (!self.configs.is_empty() || io::stdin().is_terminal()) {
            refuse_arguments(
                "without a command, manifests come from stdin; for files, run `krm-patch apply -c CONFIG PATH...`",
            );
        }
        if io::stdin().is_terminal() {
            _ = io::Write::write_all(&mut io::stderr(), Cli::command().render_help().to_string().as_bytes());
            return Ok(ExitCode::from(2));
        }
        let list = krm_fn::read_stdin().map_err(|error| inputs::fault_of("stdin", error))?;
        let configs = [self.configs, self.config_flags].concat();
        let plan = if configs.is_empty() {
            let base = self.package.filter(|_| list.host().is_kpt());
            Plan::of_function(&list, &Reach { base, ..self.flags.reach() })
        } else {
            let reach = Reach { base: std::env::var_os(PLUGIN_FOLDER).map(PathBuf::from), ..self.flags.reach() };
            Plan::of_files(&configs, &reach, list.host())
        };
        patch_and_print(list, self.flags.applied_to(plan))
    }
}

/// Applies the plan, and writes the list to stdout in the form that it came in.
pub fn patch_and_print(mut list: ResourceList, plan: Plan) -> Result<ExitCode, Failure> {
    let run = engine::run(&plan, std::mem::take(&mut list.items), list.host());
    // Freed now, so that the results and the output can reuse the memory.
    drop(plan);
    terminal::report(&run.problems);
    if !list.is_plain() || run.has_failed() {
        list.results = report::results(&run);
    }
    let status = if run.has_failed() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
    list.items = run.into_resources();
    krm_fn::write_stdout(&list).map_err(|error| terminal::unwritable("stdout", &error))?;
    // The process is about to exit, which is faster than freeing the memory.
    std::mem::forget(list);
    Ok(status)
}
