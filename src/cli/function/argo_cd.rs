//! `krm-patch --argo-cd`, which the plugin in `functions/argo-cd` runs for a kustomization or a folder of manifests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::config::{KUSTOMIZATION_FILES, Plan, Reach};
use crate::problem::InputFault;
use crate::{engine, kustomize};
use krm_fn::{Host, ResourceList};
use walkdir::WalkDir;

use crate::cli::apply::{self, Destination};
use crate::cli::{Failure, function, inputs, terminal};

const CONFIG: &str = "krm-patch.yaml";
/// Argo CD leaves out a file that has this text anywhere.
const SKIP_MARKER: &str = "+argocd:skip-file-rendering";

/// Renders the current folder as Argo CD does, and applies its config.
pub fn run() -> Result<ExitCode, Failure> {
    if KUSTOMIZATION_FILES.iter().any(|name| Path::new(name).exists()) { kustomization() } else { manifests() }
}

fn plan() -> Plan {
    Plan::of_files(&[CONFIG.into()], &Reach::default(), Host::Other)
}

fn kustomization() -> Result<ExitCode, Failure> {
    let build = kustomize::build_with_own_functions(Path::new(".")).map_err(|problem| Failure(vec![*problem]))?;
    let Some(output) = build.output else { return Ok(ExitCode::FAILURE) };
    let is_applied = Path::new(CONFIG).canonicalize().is_ok_and(|config| build.configs.contains(&config));
    if is_applied {
        return terminal::write_stdout(|stdout| stdout.write_all(&output));
    }
    let name = "kustomize's output";
    let list = ResourceList::read(output.as_slice()).map_err(|error| inputs::fault_of(name, error))?;
    if list.items.is_empty() {
        return Err(InputFault::EmptyInput { file: name.to_owned() }.into());
    }
    function::patch_and_print(list, plan())
}

fn manifests() -> Result<ExitCode, Failure> {
    let files = WalkDir::new(".").into_iter().flatten().map(walkdir::DirEntry::into_path);
    let is_jsonnet = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "jsonnet");
    if let Some(file) = files.filter(is_jsonnet).find(|file| !is_skipped(file)) {
        return Err(InputFault::Jsonnet { file: file.display().to_string() }.into());
    }
    let plan = plan();
    let inputs = inputs::read(&[".".into()], |file| plan.is_own_file(file) || is_skipped(file))?;
    let run = engine::run(&plan, inputs.iter().flat_map(|input| input.list.items.clone()).collect(), Host::Other);
    apply::write(plan, inputs, run, Destination::Stdout)
}

fn is_skipped(file: &Path) -> bool {
    fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(SKIP_MARKER))
}
