//! Reads YAML and JSON from files, folders and stdin, for configs and manifests alike.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use krm_fn::yaml::{MAX_INPUT_BYTES, Stream, SyntaxError, SyntaxErrorKind};
use walkdir::WalkDir;

use crate::problem::InputFault;

/// Reads an opened file, or stdin, as YAML or JSON. `name` is for messages.
pub fn read_stream(name: &str, opened: io::Result<impl Read>) -> Result<Stream, Box<InputFault>> {
    let file = name.to_owned();
    match opened.and_then(Stream::read) {
        Ok(parsed) => parsed.map_err(|error| Box::new(InputFault::Syntax { file, error })),
        Err(error) => Err(Box::new(InputFault::Unreadable { file, cause: error.kind().to_string() })),
    }
}

/// Reads a file as YAML or JSON. One that is too large is refused by its size, without being read.
pub fn read_file(name: &str, path: &Path) -> Result<Stream, Box<InputFault>> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_INPUT_BYTES as u64) {
        let error = SyntaxError { kind: SyntaxErrorKind::TooLarge, line: 1, column: 1 };
        return Err(Box::new(InputFault::Syntax { file: name.to_owned(), error }));
    }
    let stream = read_stream(name, File::open(path));
    let has_data = stream.as_ref().is_ok_and(|stream| stream.roots().all(|root| !root.kind().is_scalar()));
    match (!has_data).then(|| missing_git_filter(name, path)).flatten() {
        Some(fault) => Err(Box::new(fault)),
        None => stream,
    }
}

/// Recognizes, by its first bytes, a file that Git has checked out without the filter that gives its content.
fn missing_git_filter(name: &str, path: &Path) -> Option<InputFault> {
    let (mut start, file) = (Vec::new(), name.to_owned());
    // Opening a pipe again would wait for a writer.
    path.is_file().then(|| File::open(path))?.ok()?.take(32).read_to_end(&mut start).ok()?;
    if start.starts_with(b"\0GITCRYPT\0") {
        Some(InputFault::GitCryptLocked { file })
    } else {
        start.starts_with(b"version https://git-lfs.").then_some(InputFault::GitLfsPointer { file })
    }
}

/// The YAML and JSON files at any depth in a folder, in order of name, leaving out what is hidden.
pub fn manifest_files(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Box<InputFault>>> {
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_manifest = |path: &Path| {
        path.extension()
            .is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(move |entry| !is_hidden(entry)).filter_map(
        move |entry| match entry {
            Ok(entry) => (!entry.file_type().is_dir() && is_manifest(entry.path())).then(|| Ok(entry.into_path())),
            Err(error) => {
                let cause = error.io_error().map_or(io::ErrorKind::Other, io::Error::kind).to_string();
                Some(Err(Box::new(InputFault::Unreadable {
                    file: error.path().unwrap_or(folder).display().to_string(),
                    cause,
                })))
            }
        },
    )
}
