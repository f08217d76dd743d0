//! Temporary files and folders. They may hold copies of Secrets, so a signal that ends the process removes them first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::{fs, io};

/// Hidden, so that what SIGKILL leaves behind is not read as a manifest.
const PREFIX: &str = ".krm-patch-";

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { paths: BTreeSet::new(), handles_signals: false });
/// [`without_interruption`] holds this for reading, and the signal handler for writing.
static INTERRUPTION: RwLock<()> = RwLock::new(());

struct Registry {
    paths: BTreeSet<PathBuf>,
    handles_signals: bool,
}

/// A file or folder that is removed when this is dropped, or on SIGINT, SIGTERM or SIGHUP.
#[derive(Debug)]
pub struct Temporary(PathBuf);

impl Temporary {
    /// A folder in `parent` that only the user can read. Fill it inside [`without_interruption`].
    pub fn folder_in(parent: &Path) -> io::Result<Self> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        Self::create_in(parent, |path| builder.create(path)).map(|(folder, ())| folder)
    }

    /// Calls `create` with an unused path in `parent`. It must fail if that path exists.
    pub fn create_in<R>(parent: &Path, create: impl FnMut(&Path) -> io::Result<R>) -> io::Result<(Self, R)> {
        let mut registry = registry();
        if !registry.handles_signals {
            #[cfg(unix)]
            handle_signals()?;
            registry.handles_signals = true;
        }
        let (created, path) = tempfile::Builder::new().prefix(PREFIX).make_in(parent, create)?.keep()?;
        registry.paths.insert(path.clone());
        Ok((Self(path), created))
    }

    /// The absolute path.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        remove(&self.0);
        registry().paths.remove(&self.0);
    }
}

/// Runs `work` to its end before a signal takes effect. Keep it short, and do not nest it.
///
/// Without this, a write could create a temporary folder again just after the signal handler has removed it.
pub fn without_interruption<R>(work: impl FnOnce() -> R) -> R {
    let _guard = INTERRUPTION.read().unwrap_or_else(PoisonError::into_inner);
    work()
}

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove(path: &Path) {
    _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
}

#[cfg(unix)]
fn handle_signals() -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // `nohup` redirects stderr, and a handler would undo its protection.
    let hangup = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    let handler = move || {
        if let Some(signal) = signals.forever().next() {
            // Both locks are held until the process ends, so that nothing new is created.
            let (_interruption, registry) = (INTERRUPTION.write(), registry());
            registry.paths.iter().for_each(|path| remove(path));
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(handler).map(drop)
}
