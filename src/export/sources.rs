//! Refuses the configs and patch files whose values must not be copied into an export.

use std::fs;
use std::path::Path;

use krm_fn::yaml::{Node, Stream};

use super::Refusal;
use super::generated::shown;
use super::guards::is_secret;
use crate::config::Plan;
use crate::engine::{Application, Run};
use crate::kustomize::{image_marker_line, is_ignored};
use crate::problem::{ExportFault, Lines};
use crate::redact::SecretPlaces;

/// `folder` is where the export goes.
pub(super) fn check(plan: &Plan, run: &Run, folder: &Path) -> Result<(), Refusal> {
    let mut files = Vec::from_iter(plan.own_files());
    files.sort();
    files.iter().try_for_each(|file| check_maintained_in_place(file))?;
    files.retain(|file| is_ignored(file));
    if files.is_empty() || is_ignored(folder) {
        return Ok(());
    }
    for application in run.log.iter().filter(|application| writes_secret(run, application)) {
        let patch = &plan.patches[application.patch];
        let patch_files = patch.documents.iter().filter_map(|document| match &document.origin.lines {
            Lines::InFile { file, .. } => Some(file.as_str()),
            _ => None,
        });
        let sources = patch_files.chain([&*patch.name.config]).map(|name| Path::new(name).canonicalize());
        for source in sources {
            // A file that cannot be found by its name may be any of them.
            if let Some(file) = files.iter().find(|file| source.as_ref().ok().is_none_or(|source| source == *file)) {
                return Err(ExportFault::IgnoredSource { file: shown(file) }.into());
            }
        }
    }
    Ok(())
}

/// Refuses a file that Flux or SOPS rewrites, since a copy of its values would not follow.
pub(crate) fn check_maintained_in_place(file: &Path) -> Result<(), ExportFault> {
    let Some(stream) = fs::read_to_string(file).ok().and_then(|text| Stream::parse(text).ok()) else { return Ok(()) };
    if stream.roots().any(|root| root.view().get_path(&["sops", "mac"]).is_some()) {
        return Err(ExportFault::EncryptedSource { file: shown(file) });
    }
    let marker = stream.roots().map(Node::view).find_map(image_marker_line);
    marker.map_or(Ok(()), |line| Err(ExportFault::MarkedSource { file: shown(file), line }))
}

fn writes_secret(run: &Run, application: &Application) -> bool {
    let outcome = &run.outcomes[application.resource];
    let states = [&outcome.before].into_iter().chain(&outcome.after).map(|state| &state.root);
    let secrets = SecretPlaces::in_any_of(states).with_changes(application.changes.iter());
    let mut written = application.changes.iter().filter_map(|change| Some((&change.path, change.kind.new_value()?)));
    written.any(|(path, value)| is_secret(&secrets, path, value.view()))
}
