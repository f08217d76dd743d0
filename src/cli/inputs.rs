//! The configs and manifests of a command: files, folders and stdin.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use crate::config::{self, Plan};
use crate::engine::{self, Run};
use crate::problem::{InputFault, Problem};
use clap::Args;
use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Host, InputError, Resource, ResourceList};

use super::{ConfigFlags, Failure, refuse_arguments};

/// The arguments of each command that applies configs to manifests.
#[derive(Args)]
pub struct Job {
    /// A config; give several to apply them in order
    #[arg(short, long = "config", value_name = "CONFIG", required = true)]
    pub configs: Vec<PathBuf>,
    /// Manifest files, or folders to search for them; `-` or none is stdin
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub flags: ConfigFlags,
    #[arg(skip)]
    pub rewrites_files: bool,
}

/// One file, or stdin.
pub struct Input {
    /// As the user named it.
    pub name: String,
    /// With links resolved; `None` for stdin and pipes.
    pub file: Option<PathBuf>,
    /// Whether it was found in a folder, and not named.
    is_from_folder: bool,
    pub list: ResourceList,
}

impl Input {
    /// Whether the file belongs in the output. A kustomization, Kptfile or config that was found in a folder does not.
    pub fn is_deployed(&self, plan: &Plan) -> bool {
        !self.is_from_folder || self.list.items.iter().any(|item| plan.is_ordinary(item))
    }
}

impl Job {
    /// Reads everything and applies the plan. The outcomes of the run are those of the inputs' items, in order.
    pub fn run(&self) -> Result<(Plan, Vec<Input>, Run), Failure> {
        self.run_with(engine::run)
    }

    /// Like [`Job::run`], with `engine` in place of [`engine::run`].
    pub fn run_with<R>(
        &self,
        engine: impl FnOnce(&Plan, Vec<Resource>, Host) -> R,
    ) -> Result<(Plan, Vec<Input>, R), Failure> {
        let mut plan = self.flags.applied_to(Plan::of_files(&self.configs, &self.flags.reach(), Host::Other));
        if self.rewrites_files {
            plan.expect_rewrite();
        }
        let inputs = read(&self.paths, |file| plan.is_own_file(file))
            .map_err(|Failure(problems)| Failure([plan.problems.clone(), problems].concat()))?;
        let resources = inputs.iter().flat_map(|input| input.list.items.clone()).collect();
        let run = engine(&plan, resources, inputs.first().map_or(Host::Other, |input| input.list.host()));
        Ok((plan, inputs, run))
    }
}

/// Reads each manifest once, leaving out the files that `is_skipped` names.
pub fn read(paths: &[PathBuf], is_skipped: impl Fn(&Path) -> bool) -> Result<Vec<Input>, Failure> {
    let stdin = [PathBuf::from("-")];
    let (mut inputs, mut problems, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
    let mut patch_files = HashSet::default();
    for path in if paths.is_empty() { &stdin } else { paths } {
        let is_from_folder = path.is_dir();
        let files: Vec<_> =
            if is_from_folder { config::manifest_files(path).collect() } else { vec![Ok(path.clone())] };
        for path in files {
            let input = path.and_then(|path| {
                let file = path.canonicalize().ok().filter(|file| path != stdin[0] && file.is_file());
                let is_new = !file.as_deref().is_some_and(&is_skipped)
                    && seen.insert(file.clone().unwrap_or_else(|| path.clone()));
                if is_new { read_one(&path, file, is_from_folder, &mut patch_files) } else { Ok(None) }
            });
            match input {
                Ok(input) => inputs.extend(input),
                Err(fault) => problems.push(Problem::from(*fault)),
            }
        }
    }
    inputs.retain(|input: &Input| {
        !input.is_from_folder || input.file.as_ref().is_none_or(|file| !patch_files.contains(file))
    });
    for input in inputs.iter().filter(|input| input.is_from_folder) {
        let is_kindless = |item: &&Resource| item.kind().is_empty() && looks_like_resource(item.root.view());
        let cause = input.list.items.iter().find(is_kindless).map(|item| format!("`{}` has no `kind`", item.name()));
        problems.extend(cause.map(|cause| InputFault::NotResources { file: input.name.clone(), cause }.into()));
    }
    if problems.is_empty() && inputs.iter().all(|input| input.list.input().roots().next().is_none()) {
        let names: Vec<_> =
            paths.iter().filter(|path| **path != stdin[0]).map(|path| path.display().to_string()).collect();
        let file = if names.is_empty() { "stdin".to_owned() } else { names.join(", ") };
        problems.push(InputFault::EmptyInput { file }.into());
    }
    if problems.is_empty() { Ok(inputs) } else { Err(Failure(problems)) }
}

/// Two of the three fields are enough, so that a typo in the third does not hide a resource.
fn looks_like_resource(root: NodeRef<'_>) -> bool {
    let fields: [&[&str]; 3] = [&["apiVersion"], &["kind"], &["metadata", "name"]];
    fields.into_iter().filter(|keys| root.get_path(keys).is_some()).count() >= 2
}

/// Whether a document is data for another program, such as Helm values. A bare string may be a resource that is
/// encrypted, or a link that Git checked out as text.
fn is_other_data(root: &Node) -> bool {
    let root = root.view();
    !root.kind().is_scalar() && !krm_fn::unwrap_list(root).chain(root.items()).chain([root]).any(looks_like_resource)
}

/// `None` for a file in a folder that holds no resource. The files that it names as patches go into `patch_files`.
fn read_one(
    path: &Path,
    file: Option<PathBuf>,
    is_from_folder: bool,
    patch_files: &mut HashSet<PathBuf>,
) -> Result<Option<Input>, Box<InputFault>> {
    let is_stdin = path == Path::new("-");
    if is_stdin && io::stdin().is_terminal() {
        refuse_arguments("name the manifests, or pipe them in");
    }
    let name = if is_stdin { "stdin".to_owned() } else { path.display().to_string() };
    let stream =
        if is_stdin { config::read_stream(&name, Ok(io::stdin().lock())) } else { config::read_file(&name, path) };
    for resource in stream.iter().flat_map(|stream| stream.roots()).cloned().map(Resource::from) {
        let named = config::patch_files_of(path, &resource).into_iter();
        patch_files.extend(named.filter_map(|named| path.with_file_name(named).canonicalize().ok()));
    }
    match stream {
        Ok(stream) if is_from_folder && stream.roots().all(is_other_data) => Ok(None),
        Err(fault) if is_from_folder && matches!(*fault, InputFault::Syntax { .. }) && !may_hold_resource(path) => {
            Ok(None)
        }
        stream => {
            let list = ResourceList::try_from(stream?).map_err(|error| fault_of(&name, error))?;
            Ok(Some(Input { name, file, is_from_folder, list }))
        }
    }
}

/// Whether a file that cannot be parsed mentions `apiVersion`, or is not text, so that nothing can be said about it.
fn may_hold_resource(path: &Path) -> bool {
    fs::read_to_string(path).map_or(true, |text| text.contains("apiVersion") || text.contains('\0'))
}

pub fn fault_of(name: &str, error: InputError) -> InputFault {
    let file = name.to_owned();
    match error {
        InputError::Io(error) => InputFault::Unreadable { file, cause: error.kind().to_string() },
        InputError::Syntax(error) => InputFault::Syntax { file, error },
        InputError::MissingSeparator { line } => InputFault::MissingSeparator { file, line },
        InputError::Empty => InputFault::EmptyInput { file },
        other => InputFault::NotResources { file, cause: other.to_string() },
    }
}
