//! What there is to check in a folder: its kustomizations, and the Flux and Argo CD objects that add patches to one.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use krm_fn::yaml::Node;

use super::delivery;
use crate::kustomize::{Graph, Kustomization, files_under, kustomization_folders};
use crate::problem::{Fault, KustomizeFault, SkipReason};

pub(super) struct Repository {
    /// The folder to check, with links resolved.
    pub folder: PathBuf,
    /// The top of the git work tree that holds it, or else the folder itself.
    pub root: PathBuf,
    pub graph: Graph,
    pub builds: Vec<Build>,
    /// What cannot be built, as far as that is known without trying.
    pub skipped: Vec<Skip>,
    /// The folders that some build takes in.
    used: HashSet<PathBuf>,
}

/// Something that kustomize builds.
pub(super) struct Build {
    /// With the patches and Components of `object` after its own.
    pub kustomization: Kustomization,
    pub object: Option<Object>,
    /// The folders of the kustomizations that it takes in, at any depth.
    pub used: HashSet<PathBuf>,
}

/// A Flux Kustomization or an Argo CD Application.
pub(super) struct Object {
    pub file: PathBuf,
    pub root: Node,
    /// Its kind and name.
    pub title: String,
}

/// Something that is not checked.
pub(super) struct Skip {
    /// Its folder or, for an object, its file.
    pub path: PathBuf,
    pub object: Option<String>,
    pub reason: SkipReason,
}

/// Which kustomizations in the folder count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    /// Only the folder's own, and what that uses.
    Top,
}

impl Repository {
    pub fn read(folder: &Path, scope: Scope) -> Result<Self, Box<Fault>> {
        let missing = || {
            let fault = KustomizeFault::NotAKustomization {
                folder: folder.display().to_string(),
                cause: "there is no such folder",
            };
            Box::new(fault.into())
        };
        let folder = match folder.is_file() {
            true => Kustomization::read(folder)?.folder,
            false => folder.canonicalize().map_err(|_| missing())?,
        };
        let root = folder.ancestors().find(|it| it.join(".git").exists()).unwrap_or(&folder).to_owned();
        let mut repository = Self {
            folder,
            root,
            graph: Graph::default(),
            builds: Vec::new(),
            skipped: Vec::new(),
            used: HashSet::default(),
        };
        match scope {
            Scope::Top => repository.graph.add(&repository.folder),
            Scope::All => {
                let files = files_under(&repository.folder);
                kustomization_folders(&files).iter().for_each(|folder| repository.graph.add(folder));
                delivery::add_objects(&mut repository, &files);
            }
        }
        repository.add_kustomizations();
        Ok(repository)
    }

    fn add_kustomizations(&mut self) {
        let mut components = Vec::new();
        for (folder, read) in self.graph.iter() {
            match read {
                Ok(component) if component.is_component() => components.push(folder),
                Ok(kustomization) => self.builds.push(Build::new(kustomization.clone(), None, &self.graph)),
                Err(fault) => self.skipped.push(Skip::of_folder(folder, SkipReason::Unreadable(fault.clone()))),
            }
        }
        self.used = self.builds.iter().flat_map(|build| build.used.iter().cloned()).collect();
        let unused = components.into_iter().filter(|&folder| !self.used.contains(folder));
        self.skipped.extend(unused.map(|folder| Skip::of_folder(folder, SkipReason::UnusedComponent)));
    }

    /// The builds whose results are deployed, since no other takes them in, with their indexes.
    pub fn tops(&self) -> impl Iterator<Item = (usize, &Build)> {
        let is_top = |build: &Build| build.object.is_some() || !self.used.contains(&build.kustomization.folder);
        self.builds.iter().enumerate().filter(move |(_, build)| is_top(build))
    }

    /// Those of them that are, or take in, the build with this index.
    pub fn tops_over(&self, index: usize) -> impl Iterator<Item = &Build> {
        let own = &self.builds[index];
        let takes_it_in = move |top: &Build| own.object.is_none() && top.used.contains(&own.kustomization.folder);
        self.tops().filter(move |(other, top)| *other == index || takes_it_in(top)).map(|(_, top)| top)
    }

    /// The name of a build in a report.
    pub fn name_of(&self, build: &Build) -> String {
        match &build.object {
            Some(object) => format!("{} ({})", relative(&object.file, &self.folder), object.title),
            None => relative(&build.kustomization.folder, &self.folder),
        }
    }
}

impl Build {
    pub fn new(kustomization: Kustomization, object: Option<Object>, graph: &Graph) -> Self {
        let mut used = graph.used_by(&kustomization);
        used.extend(object.as_ref().map(|_| kustomization.folder.clone()));
        Self { kustomization, object, used }
    }

    pub fn skip(&self, reason: SkipReason) -> Skip {
        match &self.object {
            Some(object) => object.skip(reason),
            None => Skip::of_folder(&self.kustomization.folder, reason),
        }
    }
}

impl Object {
    pub fn skip(&self, reason: SkipReason) -> Skip {
        Skip { path: self.file.clone(), object: Some(self.title.clone()), reason }
    }
}

impl Skip {
    fn of_folder(folder: &Path, reason: SkipReason) -> Self {
        Self { path: folder.to_owned(), object: None, reason }
    }
}

/// The way from the folder `start` to `path`, with forward slashes. Both are absolute, with links resolved.
pub(super) fn relative(path: &Path, start: &Path) -> String {
    let way = pathdiff::diff_paths(path, start).unwrap_or_else(|| path.to_owned());
    let steps: Vec<_> = way.iter().map(|step| step.to_string_lossy()).collect();
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}
