//! The other ending of a migration: the new config is compiled into plain patches, so that no build needs a function.

use std::path::Path;

use super::Refusal;
use super::draft::Draft;
use super::findings::relocated;
use super::workspace::Workspace;
use crate::export::{self, Settings};
use crate::kustomize::{Kustomization, Scratch};
use crate::problem::{ExportFault, Fault, Problem};

/// Exports the config of a draft that is written to the workspace, and puts the export in its place in the draft.
pub(super) fn export_into(
    draft: &mut Draft,
    kustomization: &Kustomization,
    workspace: &Workspace,
) -> Result<(), Refusal> {
    let mirror = workspace.drafted.path_of(&kustomization.folder);
    let settings = Settings {
        configs: draft.configs.iter().map(|config| workspace.drafted.path_of(&config.file)).collect(),
        load_restrictions_none: workspace.kustomize.flags.contains(&super::UNRESTRICTED),
        ..Settings::default()
    };
    let export = export::into(&mirror, settings).map_err(|export::Refusal(problems)| {
        let mut errors: Vec<_> = problems.into_iter().filter(Problem::is_error).collect();
        errors.iter_mut().for_each(|error| name_real_path(&mut error.fault, &workspace.drafted));
        let relocated = |error| draft.configs.iter().fold(error, |it, config| relocated(it, kustomization, config));
        Refusal(errors.into_iter().map(relocated).collect())
    })?;

    // The Component that ran the config, and its guard, are no longer listed.
    let is_wiring = |file: &Path| draft.configs.iter().any(|it| file.starts_with(&it.base) && file != it.file);
    draft.files.retain(|file, _| !is_wiring(file));
    for file in export.files {
        let within = file.path.strip_prefix(&mirror).unwrap_or(&file.path);
        draft.files.insert(kustomization.folder.join(within), file.new);
    }
    Ok(())
}

/// `export` names a file by the way from the working directory, which here leads into the scratch copy.
fn name_real_path(fault: &mut Fault, scratch: &Scratch) {
    use ExportFault::{
        BuildFails, ConfigsApart, ExportFails, HandWritten, LoadsOutsideFolder, NeedsFlags, ResultDiffers,
    };
    if let Fault::Export(
        NeedsFlags { folder: name, .. }
        | LoadsOutsideFolder { folder: name }
        | BuildFails { folder: name, .. }
        | ExportFails { folder: name, .. }
        | ResultDiffers { folder: name }
        | ConfigsApart { file: name }
        | HandWritten { file: name },
    ) = fault
        && let (Ok(mirrored), Ok(here)) = (Path::new(name).canonicalize(), Path::new(".").canonicalize())
        && let Some(real) = pathdiff::diff_paths(mirrored, scratch.path_of(&here))
    {
        *name = if real.as_os_str().is_empty() { ".".to_owned() } else { real.display().to_string() };
    }
}
