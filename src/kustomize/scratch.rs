//! A mirror of the file system, in which files can change while the user's stay as they are.
//!
//! Every path is mirrored under a temporary folder, so that `../base` leads where it should. The folders of the
//! kustomizations are copies, since kustomize refuses a file that is a link out of its folder. All else is links.

use std::fs;
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::{Result, failure};
use crate::config::KUSTOMIZATION_FILES;
use crate::config::temporary::{Temporary, without_interruption};
use crate::problem::{Fault, InputFault};

pub(crate) struct Scratch {
    /// Removes everything when it is dropped, or on a signal. The copies may hold Secrets.
    _folder: Temporary,
    /// Its path with links resolved.
    path: PathBuf,
    /// The real folders that are mirrored as folders, and not links.
    opened: HashSet<PathBuf>,
    written: HashMap<PathBuf, String>,
    /// The real folder of each twin.
    twins: HashMap<PathBuf, PathBuf>,
}

impl Scratch {
    /// Copies `folders`, whose links must be resolved.
    pub fn new<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> Result<Self> {
        let mut scratch = Self::empty().map_err(unwritable)?;
        let mut copied: Vec<&PathBuf> = Vec::new();
        for folder in folders {
            if !copied.iter().any(|outer| folder.starts_with(outer)) {
                without_interruption(|| scratch.copy(folder)).map_err(unwritable)?;
                copied.push(folder);
            }
        }
        Ok(scratch)
    }

    fn empty() -> io::Result<Self> {
        let folder = Temporary::folder_in(&std::env::temp_dir())?;
        let path = folder.path().canonicalize()?;
        Ok(Self {
            _folder: folder,
            path,
            opened: HashSet::default(),
            written: HashMap::default(),
            twins: HashMap::default(),
        })
    }

    /// Where a real, absolute path is mirrored.
    pub fn path_of(&self, real: &Path) -> PathBuf {
        let steps = real.components().filter(|step| matches!(step, Component::Normal(_)));
        self.path.join("root").join(steps.collect::<PathBuf>())
    }

    /// A text in which each mirrored path is replaced by the real one.
    pub fn with_real_paths(&self, text: &str) -> String {
        let named = self.twins.iter().map(|(twin, real)| (twin.to_string_lossy(), real.to_string_lossy()));
        let text = named
            .take_while(|_| !text.is_empty())
            .fold(text.to_owned(), |text, (twin, real)| text.replace(&*twin, &real));
        text.replace(&*self.path.join("root").to_string_lossy(), "")
    }

    /// An empty folder that stands for no real one.
    pub fn new_folder(&self) -> Result<PathBuf> {
        Ok(without_interruption(|| tempfile::tempdir_in(&self.path)).map_err(unwritable)?.keep())
    }

    /// A folder in which the running program has the given name.
    pub fn folder_with_program(&self, name: &str) -> Result<PathBuf> {
        let folder = self.new_folder()?;
        let link = folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
        std::env::current_exe().and_then(|program| symlink(program, link)).map_err(unwritable)?;
        Ok(folder)
    }

    pub fn write(&mut self, real: &Path, text: &str) -> Result<()> {
        if self.written.get(real).is_none_or(|known| known != text) {
            without_interruption(|| fs::write(self.clear(real)?, text)).map_err(unwritable)?;
            self.written.insert(real.to_owned(), text.to_owned());
        }
        Ok(())
    }

    /// Mirrors a file as a copy.
    pub fn copy_file(&mut self, real: &Path) -> Result<()> {
        without_interruption(|| fs::copy(real, self.clear(real)?)).map(drop).map_err(unwritable)
    }

    /// A new folder in which every relative path leads where it does from `real`, and which has no kustomization file.
    pub(super) fn new_twin(&mut self, real: &Path) -> Result<PathBuf> {
        let parent = real.parent().unwrap_or(real);
        let create = || {
            self.open(parent)?;
            let twin = tempfile::tempdir_in(self.path_of(parent))?.keep();
            for entry in entries(real).filter(|it| !KUSTOMIZATION_FILES.iter().any(|name| it.file_name() == *name)) {
                symlink(self.path_of(&entry.path()), twin.join(entry.file_name()))?;
            }
            self.twins.insert(twin.clone(), real.to_owned());
            Ok(twin)
        };
        without_interruption(create).map_err(unwritable)
    }

    /// Where a real folder is mirrored, be it through a link.
    pub(super) fn reach(&mut self, real: &Path) -> Result<PathBuf> {
        without_interruption(|| self.open(real.ancestors().last().unwrap_or(real))).map_err(unwritable)?;
        Ok(self.path_of(real))
    }

    /// The mirrored path of a file, with nothing there and no link on the way, through which a write would reach the user's files.
    fn clear(&mut self, real: &Path) -> io::Result<PathBuf> {
        real.parent().into_iter().try_for_each(|folder| self.open(folder))?;
        let mirrored = self.path_of(real);
        if mirrored.symlink_metadata().is_ok() {
            fs::remove_file(&mirrored).or_else(|_| fs::remove_dir(&mirrored))?;
        }
        Ok(mirrored)
    }

    /// Mirrors a folder as a folder of links.
    fn open(&mut self, real: &Path) -> io::Result<()> {
        if self.opened.contains(real) {
            return Ok(());
        }
        fs::create_dir(self.clear(real)?)?;
        self.opened.insert(real.to_owned());
        for entry in entries(real) {
            let path = entry.path();
            // A link of the user's must lead to the mirror of its target, which may be a copy.
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            let target = is_link.then(|| path.canonicalize().ok()).flatten().map(|target| self.path_of(&target));
            symlink(target.as_ref().unwrap_or(&path), self.path_of(&path))?;
        }
        Ok(())
    }

    fn copy(&mut self, real: &Path) -> io::Result<()> {
        self.open(real)?;
        for entry in entries(real) {
            let (path, kind) = (entry.path(), entry.file_type()?);
            if kind.is_dir() && entry.file_name() != ".git" {
                self.copy(&path)?;
            } else if kind.is_file() && fs::File::open(&path).is_ok() {
                fs::copy(&path, self.clear(&path)?)?;
            }
        }
        Ok(())
    }
}

/// Creates a file in a scratch folder. It fails on a link, through which it might reach the user's files.
pub(super) fn create_file(path: &Path, text: &str) -> Result<()> {
    without_interruption(|| fs::File::create_new(path)?.write_all(text.as_bytes())).map_err(unwritable)
}

/// Creates a link in a scratch folder.
pub(super) fn create_link(path: PathBuf, target: &Path) -> Result<()> {
    without_interruption(|| symlink(target, path)).map_err(unwritable)
}

/// A folder that cannot be listed, or is still to be created, counts as empty. Scratch folders are left out.
fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(|entry| !entry.file_name().to_string_lossy().starts_with(".krm-patch-"))
}

fn unwritable(error: io::Error) -> Box<Fault> {
    failure(InputFault::Unwritable {
        file: std::env::temp_dir().display().to_string(),
        cause: error.kind().to_string(),
    })
}

#[cfg(windows)]
fn symlink(target: impl AsRef<Path>, link: PathBuf) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if target.as_ref().is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}
