//! Runs the real kustomize on a scratch copy.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, io};

use krm_fn::{Resource, ResourceList};

use super::scratch::Scratch;
use super::{Result, failure, stderr};
use crate::problem::{Fault, InputFault, KustomizeFault};

pub(crate) struct Kustomize {
    pub flags: Vec<&'static str>,
    /// A folder that goes first on `PATH`, so that kustomize finds the running program.
    pub first_on_path: PathBuf,
}

/// A program that builds kustomizations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Program {
    Kustomize,
    /// `kubectl kustomize`, which cannot run exec functions.
    Kubectl,
}

impl Program {
    /// The first that is on `PATH`.
    pub fn find() -> Result<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let is_installed = |program: &Self| {
            let name = format!("{}{}", program.command()[0], env::consts::EXE_SUFFIX);
            env::split_paths(&path).any(|folder| folder.join(&name).is_file())
        };
        [Self::Kustomize, Self::Kubectl]
            .into_iter()
            .find(is_installed)
            .ok_or_else(|| failure(KustomizeFault::NoBuilder))
    }

    fn command(self) -> [&'static str; 2] {
        match self {
            Self::Kustomize => ["kustomize", "build"],
            Self::Kubectl => ["kubectl", "kustomize"],
        }
    }
}

/// A build that is under way. It writes to files, so several can run while none is read.
pub(crate) struct Running {
    child: Child,
    folder: PathBuf,
}

pub(crate) struct Build {
    /// `None` if it failed.
    pub resources: Option<Vec<Resource>>,
    stderr: String,
}

impl Kustomize {
    pub fn start(&self, scratch: &Scratch, folder: &Path) -> Result<Running> {
        self.start_with(Program::Kustomize, scratch, &scratch.path_of(folder))
    }

    /// Like [`Self::start`], with `kubectl kustomize` where there is no `kustomize`.
    pub fn start_installed(&self, scratch: &Scratch, folder: &Path) -> Result<Running> {
        self.start_with(Program::find()?, scratch, &scratch.path_of(folder))
    }

    /// Like [`Self::start`], for a folder that is in `scratch` already.
    pub(super) fn start_with(&self, program: Program, scratch: &Scratch, folder: &Path) -> Result<Running> {
        let [name, subcommand] = program.command();
        let output = scratch.new_folder()?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let spawn = || {
            let path = [self.first_on_path.clone()].into_iter().chain(env::split_paths(&inherited));
            Command::new(name)
                .arg(subcommand)
                .args(&self.flags)
                .arg(folder)
                .env("PATH", env::join_paths(path).map_err(io::Error::other)?)
                .env("NO_COLOR", "1")
                // Go's garbage collector otherwise takes a third of kustomize's time.
                .envs([("GOGC", "400"), ("GOMEMLIMIT", "1GiB")])
                .env_remove("CLICOLOR_FORCE")
                .stdin(Stdio::null())
                .stdout(File::create(output.join("stdout"))?)
                .stderr(File::create(output.join("stderr"))?)
                .spawn()
        };
        Ok(Running { child: spawn().map_err(cannot_run)?, folder: output })
    }
}

impl Running {
    pub fn wait(&mut self) -> Result<bool> {
        Ok(self.child.wait().map_err(cannot_run)?.success())
    }

    pub fn finish(mut self, scratch: &Scratch) -> Result<Build> {
        let resources = self.wait()?.then(|| resources_in(&self.folder.join("stdout"))).transpose()?;
        let stderr = fs::read(self.folder.join("stderr")).unwrap_or_default();
        Ok(Build { resources, stderr: scratch.with_real_paths(&String::from_utf8_lossy(&stderr)) })
    }
}

/// A build must not outlive the folder that it reads.
impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Build {
    /// Why it failed.
    pub fn cause(&self) -> Option<String> {
        stderr::cause(&self.stderr)
    }

    /// Why it failed, without the chain of kustomizations that led there.
    pub(super) fn innermost_cause(&self) -> Option<String> {
        let Some((outer, inner)) = self.stderr.rsplit_once("recursed accumulation of path '") else {
            return self.cause();
        };
        let functions_said = outer.split_once("Error: ").map_or("", |(before, _)| before);
        let inner = inner.split_once("': ")?.1.trim_end();
        // kustomize tries an entry as a file and then as a folder. If it is no folder, the first error is the one.
        let as_file = inner.split_once("accumulation err='").and_then(|(_, rest)| Some(rest.rsplit_once("': ")?.0));
        stderr::cause(&format!("{functions_said}Error: {}", as_file.unwrap_or(inner)))
    }

    /// Whether stderr holds this text.
    pub fn mentions(&self, text: &str) -> bool {
        self.stderr.contains(text)
    }

    /// The file whose absolute path made it fail, since that path leads out of the scratch copy.
    pub fn absolute_file(&self) -> Option<&str> {
        stderr::absolute_file(&self.stderr)
    }

    /// What functions have printed, without kustomize's own notices of deprecated fields.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.stderr.lines().filter(|line| !line.starts_with("# Warning"))
    }
}

pub(super) fn resources_in(file: &Path) -> Result<Vec<Resource>> {
    let read = File::open(file).map_err(krm_fn::InputError::Io).and_then(ResourceList::read);
    match read {
        Ok(list) => Ok(list.items),
        Err(krm_fn::InputError::Empty) => Ok(Vec::new()),
        Err(error) => {
            Err(failure(InputFault::NotResources { file: "kustomize's output".to_owned(), cause: error.to_string() }))
        }
    }
}

fn cannot_run(error: io::Error) -> Box<Fault> {
    let is_missing = error.kind() == io::ErrorKind::NotFound;
    failure(KustomizeFault::NoKustomize {
        cause: if is_missing { "it is not on PATH".into() } else { error.to_string() },
    })
}
