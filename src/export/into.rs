//! Works out the files of exports. Nothing here writes to the user's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use krm_fn::Resource;
use rayon::prelude::*;

use super::Refusal;
use super::generated::{self, Listing, NOTICE, Settings, TRANSFORMERS_FILE, is_generated, resolved, shown};
use super::site::Site;
use super::verify::{Candidate, Goal, resources_of};
use crate::config::KUSTOMIZATION_FILES;
use crate::kustomize::{
    Graph, Kustomization, Kustomize, Need, Phase, Scratch, Snapshots, Variant, files_under, kustomization_folders,
};
use crate::problem::{ExportFault, Problem};

/// An export that plain `kustomize build` has confirmed.
#[derive(Debug)]
pub struct Export {
    /// The generated folder, as the user would name it.
    pub name: String,
    /// The configs that it is made from, likewise.
    pub configs: Vec<String>,
    /// How the kustomization lists it.
    pub listing: Listing,
    /// How many patches it has.
    pub patches: usize,
    /// The entries that ran the configs as functions, which the kustomization no longer lists.
    pub replaced: Vec<String>,
    /// What changes, in the order in which to write it. Empty if the export is up to date.
    pub files: Vec<NewFile>,
    /// The warnings of the run.
    pub warnings: Vec<Problem>,
}

/// A file to write.
#[derive(Debug)]
pub struct NewFile {
    /// With links resolved.
    pub path: PathBuf,
    /// `None` if there is no such file yet.
    pub old: Option<String>,
    /// What to write.
    pub new: String,
}

/// The export of some configs into the kustomization in `folder`.
pub fn into(folder: &Path, settings: Settings) -> Result<Export, Refusal> {
    let folder = Kustomization::read(folder)?.folder;
    let graph = graph_of([&folder]);
    let kustomization = graph.get(&folder).ok_or(ExportFault::NoExports { folder: shown(&folder) })?;
    let here = resolved(Path::new("."), Path::new(""));
    let site = Site::new(kustomization, &graph, settings.with_paths(|path| resolved(&here, path)))?;
    export_all(&[site], &graph, &ProgressBar::hidden())?.pop().unwrap_or(Err(Refusal(Vec::new())))
}

/// The resources that a further entry of `patches` would meet in the kustomization in `folder`, if there is one.
pub fn resources_at_patches(folder: &Path) -> Result<Option<Vec<Resource>>, Refusal> {
    if !KUSTOMIZATION_FILES.iter().any(|name| folder.join(name).is_file()) {
        return Ok(None);
    }
    let read = Kustomization::read(folder)?;
    let graph = graph_of([&read.folder]);
    let kustomization = graph.get(&read.folder).unwrap_or(&read);
    let mut snapshots = Snapshots::new(&graph, BTreeSet::from([Need::Remote]), ProgressBar::hidden())?;
    let snapshot = snapshots.take_verbatim(&Variant::before(kustomization, Phase::Naming))?;
    let resources = resources_of(kustomization, snapshot, |folder, cause| ExportFault::BuildFails { folder, cause })?;
    Ok(Some(resources.to_vec()))
}

/// Whether the kustomization in `folder` lists an export.
pub fn lists_export(folder: &Path) -> bool {
    let Ok(Kustomization { folder, .. }) = Kustomization::read(folder) else { return false };
    let graph = graph_of([&folder]);
    graph.get(&folder).is_some_and(|kustomization| Site::existing(kustomization, &graph).is_some())
}

/// Makes each export at or below `root` again, and gives it to `write` with the name of its kustomization.
///
/// An overlay is built from its bases' new files, so `write` must have written those by the time that it returns.
pub fn refresh(
    root: &Path,
    progress: &ProgressBar,
    mut write: impl FnMut(&str, Result<Export, Refusal>),
) -> Result<(), Refusal> {
    let no_exports = || ExportFault::NoExports { folder: root.display().to_string() };
    let folders = kustomization_folders(&files_under(&root.canonicalize().map_err(|_| no_exports())?));
    let graph = graph_of(&folders);
    let has_export = |folder: &PathBuf| graph.get(folder).is_some_and(|it| Site::existing(it, &graph).is_some());
    let mut by_depth: BTreeMap<usize, Vec<&PathBuf>> = BTreeMap::new();
    let mut has_unreadable = false;
    for folder in &folders {
        match graph.get(folder) {
            Some(kustomization) if has_export(folder) => {
                let exports_below = graph.used_by(kustomization).iter().filter(|used| has_export(used)).count();
                by_depth.entry(exports_below).or_default().push(folder);
            }
            // One that cannot be read may list an export.
            None if folder.join(generated::FOLDER).is_dir() || folder.ends_with(generated::FOLDER) => {
                has_unreadable = true;
                Kustomization::read(&generated::from_here(folder))
                    .err()
                    .into_iter()
                    .for_each(|fault| write(&shown(folder), Err(fault.into())));
            }
            _ => {}
        }
    }
    if by_depth.is_empty() && !has_unreadable {
        return Err(no_exports().into());
    }
    for folders in by_depth.into_values() {
        let (graph, mut sites) = (graph_of(folders.iter().copied()), Vec::new());
        for folder in folders {
            match graph.get(folder).and_then(|kustomization| Site::existing(kustomization, &graph)) {
                Some(Ok(site)) => sites.push(site),
                Some(Err(refusal)) => write(&shown(folder), Err(refusal)),
                None => {}
            }
        }
        let exports = export_all(&sites, &graph, progress)?;
        sites.iter().zip(exports).for_each(|(site, export)| write(&shown(&site.kustomization.folder), export));
    }
    Ok(())
}

fn graph_of<'f>(folders: impl IntoIterator<Item = &'f PathBuf>) -> Graph {
    let mut graph = Graph::default();
    folders.into_iter().for_each(|folder| graph.add(folder));
    graph
}

/// Each step builds for all sites at once, since starting kustomize takes most of the time.
fn export_all(
    sites: &[Site<'_>],
    graph: &Graph,
    progress: &ProgressBar,
) -> Result<Vec<Result<Export, Refusal>>, Refusal> {
    // Plain `kustomize build` fetches remote bases too.
    let mut snapshots = Snapshots::new(graph, BTreeSet::from([Need::Remote]), progress.clone())?;
    snapshots.build(&Vec::from_iter(sites.iter().flat_map(Goal::inputs)))?;
    let goals: Vec<_> = sites.iter().map(|site| Goal::new(site, &mut snapshots)).collect();
    snapshots.build(&Vec::from_iter(goals.iter().flatten().filter_map(Goal::first_try)))?;
    let export = |(site, goal): (&Site<'_>, Result<Goal<'_, '_>, Refusal>)| {
        let mut goal = goal?;
        let candidate = goal.reach(&mut snapshots)?;
        Ok(Export {
            name: shown(&site.folder),
            configs: site.settings.configs.iter().map(|config| shown(config)).collect(),
            listing: candidate.listing,
            patches: candidate.patches.view().len(),
            replaced: site.replaced(),
            files: files_of(site, &candidate)?,
            warnings: goal.run.problems,
        })
    };
    let exports: Vec<Result<Export, Refusal>> = sites.iter().zip(goals).map(export).collect();
    if exports.iter().flatten().all(|export| export.files.is_empty()) {
        return Ok(exports);
    }
    let mut scratch = Scratch::new(graph.iter().map(|(folder, _)| folder))?;
    exports.iter().flatten().flat_map(|export| &export.files).try_for_each(|it| scratch.write(&it.path, &it.new))?;
    let settings: Vec<_> =
        sites.iter().map(|site| (&site.kustomization.folder, site.settings.load_restrictions_none)).collect();
    let failures = settings
        .into_par_iter()
        .zip(exports.iter().map(|it| it.as_ref().is_ok_and(|it| !it.files.is_empty())).collect::<Vec<_>>());
    let failures: Vec<_> = failures
        .map(|((folder, is_unrestricted), is_new)| {
            is_new.then(|| plain_build(&scratch, folder, is_unrestricted).err()).flatten()
        })
        .collect();
    Ok(exports.into_iter().zip(failures).map(|(export, failure)| failure.map_or(export, Err)).collect())
}

/// Builds a copy with the new files just as the user will.
fn plain_build(scratch: &Scratch, folder: &Path, is_unrestricted: bool) -> Result<(), Refusal> {
    let flags = Vec::from_iter(is_unrestricted.then_some("--load-restrictor=LoadRestrictionsNone"));
    let kustomize = Kustomize { flags, first_on_path: scratch.new_folder()? };
    let build = kustomize.start_installed(scratch, folder)?.finish(scratch)?;
    let (folder, cause) = (shown(folder), build.cause());
    match build.resources {
        Some(_) => Ok(()),
        None if build.mentions("security; file") => Err(ExportFault::LoadsOutsideFolder { folder }.into()),
        None => Err(ExportFault::ExportFails { folder, cause }.into()),
    }
}

/// The files that change. The kustomization comes last, so that it never lists a folder that is not there.
fn files_of(site: &Site<'_>, Candidate { listing, patches }: &Candidate) -> Result<Vec<NewFile>, Refusal> {
    let existing = Kustomization::read(&site.folder).ok().filter(|it| is_generated(it) && it.folder == site.folder);
    let taken =
        KUSTOMIZATION_FILES.iter().map(|name| site.folder.join(name)).find(|file| file.symlink_metadata().is_ok());
    let is_plain_folder = site.folder.symlink_metadata().map_or(true, |metadata| metadata.is_dir());
    if let Some(file) = taken.or((!is_plain_folder).then(|| site.folder.clone())).filter(|_| existing.is_none()) {
        return Err(ExportFault::HandWritten { file: shown(&file) }.into());
    }
    let mut generated = Vec::new();
    if *listing == Listing::Transformers {
        let file = site.folder.join(TRANSFORMERS_FILE);
        if file.symlink_metadata().is_ok() && !fs::read_to_string(&file).is_ok_and(|text| text.contains(NOTICE)) {
            return Err(ExportFault::HandWritten { file: shown(&file) }.into());
        }
        generated.push((file, generated::transformers_text(patches)));
    }
    let file = existing.map_or_else(|| site.folder.join(KUSTOMIZATION_FILES[0]), |existing| existing.file());
    generated.push((file, generated::kustomization_text(&site.folder, &site.settings, *listing, patches)));

    let line_end = if site.kustomization.text.contains("\r\n") { "\r\n" } else { "\n" };
    let new_file = |(path, new): (PathBuf, String)| NewFile {
        old: fs::read_to_string(&path).ok(),
        path,
        new: new.replace('\n', line_end),
    };
    let lister = NewFile {
        path: resolved(&site.kustomization.folder, site.kustomization.file_name.as_ref()),
        old: Some(site.kustomization.text.clone()),
        new: site.kustomization_text(*listing),
    };
    Ok(generated
        .into_iter()
        .map(new_file)
        .chain([lister])
        .filter(|file| file.old.as_ref() != Some(&file.new))
        .collect())
}
