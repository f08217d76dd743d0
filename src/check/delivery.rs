//! Flux Kustomizations and Argo CD Applications, which append patches and Components to the kustomization at their path.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ignore::WalkBuilder;
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef, Stream};
use rayon::prelude::*;

use super::repository::{Build, Object, Repository};
use crate::config::KUSTOMIZATION_FILES;
use crate::kustomize::{Kustomization, local_folder};
use crate::problem::SkipReason;

/// The name of the source that `flux bootstrap` creates for the repository that it is stored in.
const BOOTSTRAP_SOURCE: &str = "flux-system";
const APPENDED_FIELDS: [&str; 2] = ["patches", "components"];

/// One path that an object builds.
struct Source<'o> {
    tool: Tool,
    /// The map with `patches` and `components`.
    additions: NodeRef<'o>,
    path: Option<&'o str>,
    /// `None` if it is not known to be in git.
    url: Option<&'o str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    Flux,
    ArgoCd,
}

/// Adds a build or a skip for each object in `files` that has patches or Components.
pub(super) fn add_objects(repository: &mut Repository, files: &[PathBuf]) {
    let objects: Vec<(&PathBuf, Resource)> =
        files.par_iter().flat_map_iter(|file| objects_in(file).into_iter().map(move |object| (file, object))).collect();
    let sources: Vec<_> = objects.iter().map(|(_, it)| it).filter(|it| it.kind() == "GitRepository").collect();
    let own_urls = std::cell::LazyCell::new({
        let root = repository.root.clone();
        let sources = &sources;
        move || own_urls(&root, sources)
    });
    for (file, resource) in &objects {
        let title = format!("{} {}", resource.kind(), resource.name());
        let object = || Object { file: (*file).clone(), root: resource.root.clone(), title: title.clone() };
        repository.skipped.extend(unbuildable(resource).map(|reason| object().skip(reason)));
        for source in sources_of(resource, &sources).into_iter().filter(Source::adds_something) {
            let is_foreign = source.url.is_some_and(|url| !own_urls.is_empty() && !own_urls.contains(&bare_url(url)));
            match if is_foreign { Err(SkipReason::OtherRepository) } else { source.kustomization(repository, file) } {
                Ok(kustomization) => {
                    repository.builds.push(Build::new(kustomization, Some(object()), &repository.graph))
                }
                Err(reason) => repository.skipped.push(object().skip(reason)),
            }
        }
    }
}

fn is_yaml(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
}

fn objects_in(file: &Path) -> Vec<Resource> {
    let text = is_yaml(file).then(|| fs::read_to_string(file).ok()).flatten();
    let text = text.filter(|text| text.contains("toolkit.fluxcd.io/") || text.contains("argoproj.io/"));
    let Some(stream) = text.and_then(|text| Stream::parse(text).ok()) else { return Vec::new() };
    stream.roots().flat_map(|root| krm_fn::unwrap_list(root.view())).map(|root| root.to_node().into()).collect()
}

/// Why the patches of an object cannot be tried at all.
fn unbuildable(object: &Resource) -> Option<SkipReason> {
    let has_patches = |parent: NodeRef<'_>| parent.get_path(&["kustomize", "patches"]).is_some_and(|it| !it.is_empty());
    let spec = object.root.get("spec")?;
    match (object.api_version().group, object.kind()) {
        ("helm.toolkit.fluxcd.io", "HelmRelease") => {
            spec.get("postRenderers")?.items().any(has_patches).then_some(SkipReason::PostRenderer)
        }
        ("argoproj.io", "ApplicationSet") => {
            argo_sources(spec.get_path(&["template", "spec"])?).any(has_patches).then_some(SkipReason::Template)
        }
        _ => None,
    }
}

fn argo_sources(spec: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    let several = spec.get("sources").filter(|sources| !sources.is_empty());
    spec.get("source").filter(|_| several.is_none()).into_iter().chain(several.into_iter().flat_map(NodeRef::items))
}

fn sources_of<'o>(object: &'o Resource, git_sources: &[&'o Resource]) -> Vec<Source<'o>> {
    let text = |parent: NodeRef<'o>, field| parent.get(field)?.as_str();
    let Some(spec) = object.root.get("spec") else { return Vec::new() };
    match (object.api_version().group, object.kind()) {
        ("kustomize.toolkit.fluxcd.io", "Kustomization") => {
            let reference = spec.get("sourceRef");
            let is_git = reference.is_some_and(|reference| text(reference, "kind") == Some("GitRepository"));
            let name = reference.and_then(|reference| text(reference, "name")).filter(|_| is_git);
            let url = git_sources.iter().filter(|source| Some(source.name()) == name).find_map(|source| url_of(source));
            // The top of a source that is defined elsewhere could be that of any repository.
            let may_be_top = url.is_some() || name == Some(BOOTSTRAP_SOURCE);
            let path = text(spec, "path").filter(|path| !path.trim_matches(['.', '/']).is_empty());
            vec![Source { tool: Tool::Flux, additions: spec, path: path.or(may_be_top.then_some(".")), url }]
        }
        ("argoproj.io", "Application") => {
            let source = |source: NodeRef<'o>| {
                let (path, url) = (text(source, "path"), text(source, "repoURL"));
                Some(Source { tool: Tool::ArgoCd, additions: source.get("kustomize")?, path, url })
            };
            argo_sources(spec).filter_map(source).collect()
        }
        _ => Vec::new(),
    }
}

fn url_of(source: &Resource) -> Option<&str> {
    source.root.view().get_path(&["spec", "url"])?.as_str()
}

/// The URLs of this repository: its git remotes, and the source that Flux was bootstrapped from.
fn own_urls(root: &Path, git_sources: &[&Resource]) -> BTreeSet<String> {
    let mut git = Command::new("git");
    git.args(["config", "--local", "--get-regexp", r"^remote\..*\.url$"]).current_dir(root).stdin(Stdio::null());
    let remotes = git.output().map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let bootstrapped = git_sources.iter().filter(|it| it.name() == BOOTSTRAP_SOURCE).filter_map(|it| url_of(it));
    remotes.lines().filter_map(|line| Some(line.split_once(' ')?.1)).chain(bootstrapped).map(bare_url).collect()
}

/// The last step of a URL. It stays the same across protocols, mirrors and forks.
fn bare_url(url: &str) -> String {
    let url = url.trim_end_matches('/');
    url.strip_suffix(".git").unwrap_or(url).rsplit(['/', ':']).next().unwrap_or_default().to_lowercase()
}

impl Source<'_> {
    fn adds_something(&self) -> bool {
        APPENDED_FIELDS.iter().any(|field| self.additions.get(field).is_some_and(|list| !list.is_empty()))
    }

    /// The kustomization that the tool builds. `file` holds the object.
    fn kustomization(&self, repository: &mut Repository, file: &Path) -> Result<Kustomization, SkipReason> {
        let path = self.path.ok_or(SkipReason::UnknownSource)?;
        if path.contains("${") || path.contains("{{") {
            return Err(SkipReason::Template);
        }
        // A repository may be checked out without its git folder, or be published from one of its folders.
        let between = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&repository.root));
        let tops = [&*repository.root, &repository.folder].into_iter().chain(between);
        let mut folders = tops.filter_map(|top| top.join(path.trim_start_matches('/')).canonicalize().ok());
        let folder = folders.find(|folder| folder.is_dir() && folder.starts_with(&repository.root));
        let folder = folder.ok_or_else(|| SkipReason::PathNotFound { path: path.to_owned() })?;

        let mut kustomization = if self.tool == Tool::Flux && !has_kustomization(&folder) {
            Kustomization::generated(&folder, Node::from_iter([("resources", manifests_under(&folder))]))
        } else {
            Kustomization::read(&folder).map_err(SkipReason::Unreadable)?;
            repository.graph.add(&folder);
            repository.graph.get(&folder).cloned().ok_or(SkipReason::UnknownSource)?
        };
        for field in APPENDED_FIELDS {
            let added = self.additions.get(field).into_iter().flat_map(NodeRef::items);
            let all = Node::list_of(kustomization.items(field).chain(added).map(NodeRef::to_node));
            kustomization.root.set(field, all);
        }
        let listed = kustomization.items("resources").chain(kustomization.items("components"));
        listed.filter_map(|item| local_folder(&folder, item)).for_each(|used| repository.graph.add(&used));
        Ok(kustomization)
    }
}

fn has_kustomization(folder: &Path) -> bool {
    KUSTOMIZATION_FILES.iter().any(|name| folder.join(name).is_file())
}

/// What Flux lists in the kustomization that it generates: each manifest, and each kustomization in place of its files.
fn manifests_under(folder: &Path) -> Node {
    let mut walk = WalkBuilder::new(folder);
    walk.ignore(false).git_global(false).require_git(false).add_custom_ignore_filename(".sourceignore");
    let top = folder.to_owned();
    walk.filter_entry(move |entry| entry.path().parent().is_none_or(|it| it == top || !has_kustomization(it)));
    let paths = walk.sort_by_file_name(Ord::cmp).build().flatten().map(ignore::DirEntry::into_path);
    let listed = paths.filter(|path| if path.is_dir() { has_kustomization(path) } else { is_yaml(path) });
    Node::list_of(listed.map(|path| path.to_string_lossy().into_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_is_known_by_any_of_its_urls() {
        for url in ["https://example.com/a/Fleet/", "ssh://git@example.com:22/b/fleet.git", "git@example.com:fleet.git"]
        {
            assert_eq!(bare_url(url), "fleet");
        }
    }
}
