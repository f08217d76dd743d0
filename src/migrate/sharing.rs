//! Finds the patch files that several kustomizations use, and that a pin must therefore not edit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use krm_fn::yaml::{NodeRef, Stream};
use walkdir::{DirEntry, WalkDir};

use crate::kustomize::{Kustomization, kustomization_folders};

/// How many files and folders are looked at in one tree, which may be a whole home folder.
const MAX_ENTRIES: usize = 50_000;

/// For each file, the folders of the kustomizations that name it.
pub(super) struct FileUsers(HashMap<PathBuf, Vec<PathBuf>>);

impl FileUsers {
    /// Searches the tree of the folder's parent, and the git work tree.
    pub fn near(folder: &Path) -> Self {
        let trees = [folder.parent().unwrap_or(folder)].into_iter().chain(work_tree(folder));
        let files: Vec<_> = trees.flat_map(entries_under).collect();
        let mut users: HashMap<_, Vec<_>> = HashMap::default();
        for user in kustomization_folders(&files).iter().filter_map(|folder| Kustomization::read(folder).ok()) {
            named_paths(&user).into_iter().for_each(|path| users.entry(path).or_default().push(user.folder.clone()));
        }
        Self(users)
    }

    /// Whether a file lies in a kustomization's folder, and no other kustomization names it.
    pub fn is_private(&self, file: &Path, folder: &Path) -> bool {
        file.starts_with(folder) && self.0.get(file).into_iter().flatten().all(|user| user == folder)
    }
}

/// The top of the git work tree that holds a folder.
pub(super) fn work_tree(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

fn entries_under(tree: &Path) -> impl Iterator<Item = PathBuf> {
    let is_searched = |entry: &DirEntry| entry.file_name() != ".git" && entry.file_name() != "node_modules";
    let entries = WalkDir::new(tree).same_file_system(true).into_iter().filter_entry(is_searched);
    entries.take(MAX_ENTRIES).flatten().map(DirEntry::into_path)
}

/// The real paths of the files and folders that a kustomization or one of its transformers may name, in any field.
pub(super) fn named_paths(kustomization: &Kustomization) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    let mut add = |text: &str| {
        // An absolute folder is most likely a path in a container, such as a mount.
        let is_local = |path: &PathBuf| Path::new(text).is_relative() || path.is_file();
        paths.extend(kustomization.folder.join(text).canonicalize().ok().filter(is_local));
    };
    for_each_line(kustomization.root.view(), &mut add);
    for stream in kustomization.plugin_texts().filter_map(|text| Stream::parse(text).ok()) {
        stream.roots().for_each(|root| for_each_line(root.view(), &mut add));
    }
    paths
}

/// Visits each scalar of one line.
fn for_each_line(node: NodeRef<'_>, visit: &mut impl FnMut(&str)) {
    if let Some(text) = node.as_text().filter(|text| !text.contains('\n')) {
        visit(text);
    }
    node.children().for_each(|child| for_each_line(child, visit));
}
