//! The files that a draft changes, and what a preview may show of each.

use std::fs;
use std::path::PathBuf;

use super::check::Check;
use super::draft::Draft;
use crate::redact::SecretKinds;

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
        let secrets = SecretKinds::among(check.expected.iter().flatten());

        let (mut changes, mut last) = (Self::default(), None);
        for (path, new) in &draft.files {
            let is_kustomization = *path == kustomization.file();
            let old = if is_kustomization { Some(kustomization.text.clone()) } else { fs::read_to_string(path).ok() };
            if old.as_ref() == Some(new) {
                continue;
            }
            let (name, old_text) = (kustomization.shown(path), old.as_deref().unwrap_or_default());
            let entries = draft.configs.iter().flat_map(|config| config.sources.iter().zip(&config.patch_files));
            let entries: Vec<_> = entries.filter(|(_, file)| file.as_ref() == Some(path)).collect();
            changes.edited_patches.extend((!entries.is_empty()).then(|| name.clone()));
            let is_secret =
                entries.iter().any(|((_, entry), _)| secrets.may_patch_secret(entry.get("target"), old_text));
            let shown = (!is_secret).then(|| (secrets.redact_file(old_text), secrets.redact_file(new)));
            let path = path.canonicalize().unwrap_or_else(|_| path.clone());
            let change = FileChange { path, name, old, new: new.clone(), shown };
            if is_kustomization { last = Some(change) } else { changes.files.push(change) }
        }
        changes.files.sort_by_key(|file| file.old.is_some());
        changes.files.extend(last);
        changes
    }
}
