//! The files that a draft changes, and what a preview may show of each.

use std::fs;
use std::path::PathBuf;

use super::check::Check;
use super::draft::Draft;
use super::mask::Secrets;
use super::pin::plan_of;

/// A file to write.
#[derive(Debug)]
pub struct FileChange {
    /// With links resolved.
    pub path: PathBuf,
    /// As the user would name it.
    pub name: String,
    /// `None` for a new file.
    pub old: Option<String>,
    /// What to write.
    pub new: String,
    /// The old and the new text with what may be a Secret's values masked; `None` if nothing of it may be shown.
    pub shown: Option<(String, String)>,
}

/// As the fields of these names in [`super::Migration`].
#[derive(Default)]
pub(super) struct Changes {
    pub files: Vec<FileChange>,
    pub edited_patches: Vec<String>,
}

impl Changes {
    pub fn of(draft: &Draft, check: &Check<'_>) -> Self {
        let kustomization = check.kustomization;
        let mut secrets = Secrets::among(check.expected.iter().flatten());
        draft.configs.iter().for_each(|config| secrets.add(config, &plan_of(config, &check.drafted)));

        let (mut changes, mut last) = (Self::default(), None);
        for (path, new) in &draft.files {
            let is_kustomization = *path == kustomization.file();
            let old = if is_kustomization { Some(kustomization.text.clone()) } else { fs::read_to_string(path).ok() };
            if old.as_ref() == Some(new) {
                continue;
            }
            let (name, old_text) = (kustomization.shown(path), old.as_deref().unwrap_or_default());
            let shown = if draft.patch_files().any(|file| file == path) {
                changes.edited_patches.push(name.clone());
                (!secrets.holds(new)).then(|| (old_text.to_owned(), new.clone()))
            } else {
                Some((secrets.masked(old_text), secrets.masked(new)))
            };
            let path = path.canonicalize().unwrap_or_else(|_| path.clone());
            let change = FileChange { path, name, old, new: new.clone(), shown };
            if is_kustomization { last = Some(change) } else { changes.files.push(change) }
        }
        changes.files.sort_by_key(|file| file.old.is_some());
        changes.files.extend(last);
        changes
    }
}
