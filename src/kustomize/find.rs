//! Finds the files of a repository, as git sees it.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::config::KUSTOMIZATION_FILES;

/// The files at or below `folder` that no `.gitignore` names, in the order of their paths.
pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(folder);
    // A user's global ignore file must not make the result differ between machines.
    walk.hidden(false).ignore(false).git_global(false).require_git(false);
    walk.filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
    walk.build().flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// The folders of the kustomization files among `files`.
pub(crate) fn kustomization_folders(files: &[PathBuf]) -> Vec<PathBuf> {
    let named = files.iter().filter(|file| KUSTOMIZATION_FILES.iter().any(|name| file.ends_with(name)));
    let mut folders: Vec<_> = named.filter_map(|file| Some(file.parent()?.to_owned())).collect();
    folders.sort();
    folders.dedup();
    folders
}
