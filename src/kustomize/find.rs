//! Finds the files of a repository, as git sees it.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::config::KUSTOMIZATION_FILES;

/// The files at or below `folder` that no `.gitignore` names, in the order of their paths.
pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(folder);
    // A user's global ignore file must not make the result differ between machines.
    walk.hidden(false).ignore(false).git_global(false).require_git(false);
    walk.filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
    walk.build().flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// Whether git ignores an absolute path, which need not exist. The user's global ignore file counts here.
pub(crate) fn is_ignored(path: &Path) -> bool {
    let top = path.ancestors().find(|folder| folder.join(".git").exists());
    let folders = path.ancestors().skip(1).take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
    // Nearest first, as in git's order of precedence.
    let mut rules: Vec<_> = folders.map(|folder| Gitignore::new(folder.join(".gitignore")).0).collect();
    if let Some(top) = top {
        let mut exclude = GitignoreBuilder::new(top);
        exclude.add(top.join(".git/info/exclude"));
        rules.extend(exclude.build());
        rules.push(GitignoreBuilder::new(top).build_global().0);
    }
    path.ancestors().any(|part| {
        let above = rules.iter().filter(|rules| part != rules.path() && part.starts_with(rules.path()));
        let mut matches = above.map(|rules| rules.matched(part, !part.is_file()));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    })
}

/// The folders of the kustomization files among `files`.
pub(crate) fn kustomization_folders(files: &[PathBuf]) -> Vec<PathBuf> {
    let named = files.iter().filter(|file| KUSTOMIZATION_FILES.iter().any(|name| file.ends_with(name)));
    let mut folders: Vec<_> = named.filter_map(|file| Some(file.parent()?.to_owned())).collect();
    folders.sort();
    folders.dedup();
    folders
}
