//! Rewrites files so that a failure, a signal or a second run leaves each one either old or new, and loses no edit.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::config::temporary::{Temporary, without_interruption};
use crate::problem::InputFault;

use super::{Failure, terminal};

/// How long to wait for another run to finish its renames.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// One file to write.
pub struct Rewrite<'a> {
    /// Absolute, with links resolved.
    pub path: &'a Path,
    /// The text that the new one was made from. With `None`, the file is created, and its folder too.
    pub old: Option<&'a str>,
    pub new: String,
}

/// Writes each new text to a temporary file beside its destination, and renames them once all are written.
pub fn rewrite(files: &[Rewrite<'_>]) -> Result<ExitCode, Failure> {
    files.iter().try_for_each(|file| check_writable(file.path))?;
    let staged = files.iter().map(|file| stage(file).map_err(|error| unwritable(file.path, &error)));
    let staged = staged.collect::<Result<Vec<_>, _>>()?;
    let _locks = lock_folders(files)?;
    files.iter().try_for_each(check_unchanged)?;
    let commit = |(file, staged): (&Rewrite<'_>, Temporary)| {
        replace(file, staged).map_err(|error| unwritable(file.path, &error))
    };
    without_interruption(|| files.iter().zip(staged).try_for_each(commit))?;
    Ok(ExitCode::SUCCESS)
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    terminal::unwritable(&path.display().to_string(), error)
}

/// A rename needs no permission on the file itself, so it would replace a read-only one.
fn check_writable(path: &Path) -> Result<(), Failure> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(()) };
    if metadata.permissions().readonly() {
        return Err(InputFault::Unwritable { file: path.display().to_string(), cause: "it is read-only".into() }.into());
    }
    File::options().write(true).open(path).map(drop).map_err(|error| unwritable(path, &error))
}

fn check_unchanged(file: &Rewrite<'_>) -> Result<(), Failure> {
    if fs::read(file.path).ok().as_deref() == file.old.map(str::as_bytes) {
        return Ok(());
    }
    Err(InputFault::ChangedMeanwhile { file: file.path.display().to_string() }.into())
}

/// Keeps other runs from checking or renaming any of these files until the result is dropped.
///
/// The deepest folder that holds all files is locked exclusively, and each folder above it shared. Two runs with a
/// file in common then always conflict, and a run needs only a few open folders however many files it writes.
fn lock_folders(files: &[Rewrite<'_>]) -> Result<Vec<File>, Failure> {
    let holds_all = |folder: &&Path| files.iter().all(|file| file.path.starts_with(folder));
    let Some(first) = files.first() else { return Ok(Vec::new()) };
    let folders: Vec<_> = first.path.ancestors().skip(1).skip_while(|folder| !holds_all(folder)).collect();
    let deadline = Instant::now() + LOCK_TIMEOUT;
    let mut locks = Vec::new();
    for (height, path) in folders.into_iter().enumerate().rev() {
        // Where folders cannot be locked, as on Windows, the check of each file's content remains.
        let Ok(folder) = File::open(path) else { continue };
        let try_lock = if height == 0 { File::try_lock } else { File::try_lock_shared };
        while let Err(TryLockError::WouldBlock) = try_lock(&folder) {
            if Instant::now() > deadline {
                let cause = "another program keeps it locked".to_owned();
                return Err(InputFault::Unwritable { file: path.display().to_string(), cause }.into());
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        locks.push(folder);
    }
    Ok(locks)
}

fn stage(file: &Rewrite<'_>) -> io::Result<Temporary> {
    let folder = file.path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let model = fs::metadata(file.path).ok();
    let mut options = File::options();
    // The copy of an existing file is private until it has that file's owner and mode.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if model.is_some() { 0o600 } else { 0o666 });
    let (staged, mut output) = Temporary::create_in(folder, |path| options.write(true).create_new(true).open(path))?;
    if let Some(model) = model {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away. Anyone else becomes its owner, as with `sed -i`.
            _ = fchown(&output, Some(model.uid()), Some(model.gid()));
        }
        output.set_permissions(model.permissions())?;
    }
    output.write_all(file.new.as_bytes())?;
    // Otherwise a power failure after the rename could leave the file empty.
    output.sync_all()?;
    Ok(staged)
}

fn replace(file: &Rewrite<'_>, staged: Temporary) -> io::Result<()> {
    #[cfg(unix)]
    if fs::metadata(file.path).is_ok_and(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) > 1) {
        // The staged copy has shown that there is room, and now frees it.
        drop(staged);
        return overwrite(file);
    }
    fs::rename(staged.path(), file.path)
}

/// For a file with several hard links, which a rename would separate. One write covers all of the old text, padded
/// with blank lines that are cut off afterwards.
#[cfg(unix)]
fn overwrite(file: &Rewrite<'_>) -> io::Result<()> {
    let mut output = File::options().write(true).open(file.path)?;
    let mut text = file.new.clone().into_bytes();
    text.resize(text.len().max(output.metadata()?.len() as usize), b'\n');
    output.write_all(&text)?;
    output.set_len(file.new.len() as u64)?;
    output.sync_all()
}
