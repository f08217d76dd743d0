//! The names of what a migration creates.

use std::path::{Component, Path};

use super::sharing::work_tree;
use crate::kustomize::{Kustomization, PROGRAM};

/// How many of the last folders of its path a config is named after.
const MAX_FOLDERS: usize = 4;

/// A config's `metadata.name`, such as `apps-shop-prod`. kustomize tells a function no file, so messages show this.
pub(super) fn config_name(kustomization: &Kustomization, suffix: &str) -> String {
    let (folder, typed) = (&kustomization.folder, kustomization.name());
    let in_repository = work_tree(folder).and_then(|top| folder.strip_prefix(top).ok());
    let paths = [in_repository.unwrap_or(Path::new(&typed)), Path::new(folder.file_name().unwrap_or_default())];
    let stem = paths.into_iter().map(dns_name).find(|name| !name.is_empty()).unwrap_or_else(|| PROGRAM.to_owned());
    let taken = kustomization.plugin_names();
    first_free(&format!("{stem}{suffix}"), |name| taken.iter().any(|other| other == name))
}

/// The name of a new file, without `.yaml`, or of a new folder.
pub(super) fn file_stem(kustomization: &Kustomization, suffix: &str) -> String {
    let exists = |name: &str| kustomization.folder.join(name).symlink_metadata().is_ok();
    first_free(&format!("{PROGRAM}{suffix}"), |name| exists(name) || exists(&format!("{name}.yaml")))
}

fn first_free(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

fn dns_name(path: &Path) -> String {
    let folders: Vec<_> = path.components().filter(|step| matches!(step, Component::Normal(_))).collect();
    let last = folders[folders.len().saturating_sub(MAX_FOLDERS)..].iter();
    let text = last.map(|folder| folder.as_os_str().to_string_lossy().to_lowercase()).collect::<Vec<_>>().join("-");
    let words = text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_made_of_the_last_folders() {
        for (path, name) in [("../Apps/my_shop/prod/", "apps-my-shop-prod"), ("/a/b/c/d/e", "b-c-d-e"), ("./日本", "")]
        {
            assert_eq!(dns_name(Path::new(path)), name);
        }
    }
}
