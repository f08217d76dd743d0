//! Refuses a migration that would copy values out of a file in which they must stay.

use std::path::PathBuf;

use super::draft::Draft;
use super::{Ending, Refusal};
use crate::export;
use crate::kustomize::{Kustomization, is_ignored};
use crate::problem::{ExportFault, Fault, MigrationFault, Pin, Problem};

/// `pins` are those that the draft has needed.
pub(super) fn check(
    kustomization: &Kustomization,
    draft: &Draft,
    ending: Ending,
    pins: &[Problem],
) -> Result<(), Refusal> {
    // The config only names a patch file, but an extra patch spells out a part of the result.
    let is_extra = |pin: &Problem| matches!(pin.fault, Fault::Migration(MigrationFault::Pinned(_, Pin::ExtraPatch)));
    let copies_values = ending == Ending::Export || pins.iter().any(is_extra);
    let copied = draft.patch_files().filter(|_| copies_values).cloned();
    let sources: Vec<PathBuf> = copied.chain([kustomization.file()]).collect();
    if let Some(file) = sources.iter().find(|file| is_ignored(file))
        && !is_ignored(&kustomization.folder)
    {
        return Err(ExportFault::IgnoredSource { file: kustomization.shown(file) }.into());
    }
    let mut frozen = draft.patch_files().filter(|_| ending == Ending::Export);
    Ok(frozen.try_for_each(|file| export::check_maintained_in_place(file))?)
}
