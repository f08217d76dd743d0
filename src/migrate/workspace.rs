//! Two scratch copies of the kustomizations, one as it is today and one for the drafts, and the kustomize that builds them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::Refusal;
use super::draft::Draft;
use super::sharing::named_paths;
use crate::kustomize::{ENABLE_HELM, Graph, Kustomize, Need, PROGRAM, Scratch};

pub(super) struct Workspace {
    pub kustomize: Kustomize,
    pub today: Scratch,
    pub drafted: Scratch,
}

impl Workspace {
    /// `graph` has every local kustomization that a build will read, and `flags` what it needs today.
    pub fn new(graph: &Graph, flags: &[&'static str]) -> Result<Self, Refusal> {
        let mut flags = [&["--enable-alpha-plugins", "--enable-exec"], flags].concat();
        let has_charts = graph.iter().any(|(folder, _)| graph.survey_of(folder).needs.contains_key(&Need::Helm));
        flags.extend((has_charts && !flags.contains(&ENABLE_HELM)).then_some(ENABLE_HELM));

        // krm-patch refuses a link that leads out of its `--root`, so what a config names must be a copy too.
        let named = graph
            .iter()
            .filter_map(|(_, read)| read.as_ref().ok())
            .flat_map(|it| named_paths(it).into_iter().filter(|path| !it.folder.starts_with(path)));
        let (mut folders, files): (BTreeSet<_>, BTreeSet<_>) = named.partition(|path| path.is_dir());
        folders.extend(graph.iter().map(|(folder, _)| folder.clone()));
        let is_copied = |file: &PathBuf| file.ancestors().any(|folder| folders.contains(folder));
        let copy = || -> Result<Scratch, Refusal> {
            let mut scratch = Scratch::new(folders.iter())?;
            let mut others = files.iter().filter(|file| file.is_file() && !is_copied(file));
            others.try_for_each(|file| scratch.copy_file(file))?;
            Ok(scratch)
        };
        let (today, drafted) = (copy()?, copy()?);
        Ok(Self { kustomize: Kustomize { flags, first_on_path: today.folder_with_program(PROGRAM)? }, today, drafted })
    }

    pub fn write(&mut self, draft: &Draft) -> Result<(), Refusal> {
        Ok(draft.files.iter().try_for_each(|(file, text)| self.drafted.write(file, text))?)
    }

    /// Restores the files that a draft has changed. Its new files stay, but nothing lists them any more.
    pub fn discard(&mut self, draft: &Draft) -> Result<(), Refusal> {
        let mut originals = draft.files.keys().filter_map(|file| Some((file, fs::read_to_string(file).ok()?)));
        Ok(originals.try_for_each(|(file, text)| self.drafted.write(file, &text))?)
    }
}
