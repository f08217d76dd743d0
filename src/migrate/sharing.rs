//! Finds the patch files that other kustomizations use too, and that a pin must therefore not edit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use krm_fn::yaml::{NodeRef, Stream};
use walkdir::{DirEntry, WalkDir};

use crate::config::KUSTOMIZATION_FILES;
use crate::kustomize::Kustomization;

/// How many files and folders are looked at in one tree.
const MOST_ENTRIES: usize = 50_000;

/// The files in a kustomization's folder that are named by another one, or by a transformer of that.
///
/// The search covers the tree of the folder's parent, and the git work tree.
pub(super) fn shared_files(own: &Kustomization) -> BTreeSet<PathBuf> {
    let parent = own.folder.parent().unwrap_or(&own.folder);
    let work_tree = parent.ancestors().skip(1).find(|folder| folder.join(".git").exists());
    let folders: BTreeSet<_> = [parent].into_iter().chain(work_tree).flat_map(kustomizations_under).collect();
    let others = folders.iter().filter(|&folder| *folder != own.folder).filter_map(|it| Kustomization::read(it).ok());
    let mut files = BTreeSet::new();
    for other in others {
        let mut note = |name: &str| {
            files.extend(other.folder.join(name).canonicalize().ok().filter(|file| file.starts_with(&own.folder)));
        };
        for_each_file_name(other.root.view(), &mut note);
        for stream in other.plugin_texts().filter_map(|text| Stream::parse(text).ok()) {
            stream.roots().for_each(|root| for_each_file_name(root.view(), &mut note));
        }
    }
    files
}

fn kustomizations_under(tree: &Path) -> impl Iterator<Item = PathBuf> {
    let is_searched = |entry: &DirEntry| entry.file_name() != ".git" && entry.file_name() != "node_modules";
    let entries = WalkDir::new(tree).same_file_system(true).into_iter().filter_entry(is_searched).take(MOST_ENTRIES);
    let files = entries.flatten().filter(|entry| KUSTOMIZATION_FILES.iter().any(|name| entry.file_name() == *name));
    files.filter_map(|file| Some(file.path().parent()?.to_owned()))
}

/// Any line of text may name a file, whatever its field.
fn for_each_file_name(node: NodeRef<'_>, visit: &mut impl FnMut(&str)) {
    if let Some(text) = node.as_text().filter(|text| !text.contains('\n')) {
        visit(text);
    }
    node.children().for_each(|child| for_each_file_name(child, visit));
}
