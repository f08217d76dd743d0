//! The kustomizations of a repository, which of them uses which, and what building one would take.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use krm_fn::yaml::{NodeRef, Stream};

use super::{Kustomization, Result, is_inline};
use crate::problem::Need;

/// The fields that list files and other kustomizations.
const LISTING_FIELDS: [&str; 6] = ["resources", "bases", "components", "generators", "transformers", "validators"];
const PLUGIN_FIELDS: [&str; 3] = ["generators", "transformers", "validators"];
/// The other fields, at any depth, whose files kustomize also loads from a URL.
const FILE_FIELDS: [&str; 8] =
    ["path", "paths", "files", "envs", "env", "crds", "configurations", "patchesStrategicMerge"];

/// What can be told of a build without running it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    /// Each need, with the folder of a kustomization that has it.
    pub needs: BTreeMap<Need, PathBuf>,
    /// About how many resources it reads.
    pub resources: usize,
    /// It has `openapi` or `vars`, which hold for the whole kustomize process.
    pub has_global_settings: bool,
    /// A comment in a manifest tells kustomize how a list merges.
    pub has_schema_comments: bool,
}

/// Some kustomizations and all local ones that they use, by their folders with links resolved.
#[derive(Default)]
pub(crate) struct Graph {
    kustomizations: BTreeMap<PathBuf, Result<Kustomization>>,
    surveys: BTreeMap<PathBuf, Survey>,
}

impl Graph {
    /// Reads the kustomization in `folder`, and those that it uses.
    pub fn add(&mut self, folder: &Path) {
        if self.kustomizations.contains_key(folder) {
            return;
        }
        let read = Kustomization::read(folder).map(Kustomization::with_usual_field_names);
        let root = read.as_ref().ok().map(|kustomization| kustomization.root.clone());
        // It is known before what it uses is read, so that a cycle ends here.
        self.kustomizations.insert(folder.to_owned(), read);
        if let Some(root) = root {
            used_folders(folder, root.view()).for_each(|used| self.add(&used));
            self.surveys.insert(folder.to_owned(), self.survey(folder, root.view()));
        }
    }

    pub fn get(&self, folder: &Path) -> Option<&Kustomization> {
        self.kustomizations.get(folder)?.as_ref().ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Result<Kustomization>)> {
        self.kustomizations.iter()
    }

    /// The folders of all that a kustomization uses, at any depth.
    pub fn used_by(&self, kustomization: &Kustomization) -> foldhash::HashSet<PathBuf> {
        let mut found = foldhash::HashSet::default();
        let mut open = Vec::from_iter(used_folders(&kustomization.folder, kustomization.root.view()));
        while let Some(folder) = open.pop() {
            if let Some(used) = self.get(&folder).filter(|_| found.insert(folder.clone())) {
                open.extend(used_folders(&folder, used.root.view()));
            }
        }
        found
    }

    /// The survey of the kustomization that is in `folder`.
    pub fn survey_of(&self, folder: &Path) -> Survey {
        self.surveys.get(folder).cloned().unwrap_or_default()
    }

    /// The survey of a kustomization with these fields, if it were in `folder`.
    pub fn survey(&self, folder: &Path, root: NodeRef<'_>) -> Survey {
        let states = |field| root.get(field).is_some_and(|value| !value.is_empty());
        let mut survey = Survey { has_global_settings: states("openapi") || states("vars"), ..Survey::default() };
        let mut needs = Vec::new();
        needs.extend((states("helmCharts") || states("helmChartInflationGenerator")).then_some(Need::Helm));
        needs.extend(names_remote_file(root, false).then_some(Need::Remote));
        for (field, item) in listed(root) {
            let is_plugin = PLUGIN_FIELDS.contains(&field);
            if is_plugin && is_inline(item) {
                needs.extend(needs_of_plugins(item.text()));
            } else if is_remote(item.text()) {
                needs.push(Need::Remote);
            } else if let Some(used) = local_folder(folder, item) {
                survey.add(&self.survey_of(&used));
                needs.extend(self.manifests_in(&used).filter(|_| is_plugin).flat_map(|text| needs_of_plugins(&text)));
            } else if let Some(text) = read_text(&folder.join(item.text())) {
                needs.extend(if is_plugin { needs_of_plugins(&text) } else { Vec::new() });
                survey.resources += text.matches("\nkind:").count().max(1);
                survey.has_schema_comments |= text.lines().any(is_schema_comment);
            }
        }
        survey.needs.extend(needs.into_iter().map(|need| (need, folder.to_owned())));
        survey
    }

    /// The texts of the files that a kustomization, or one that it uses, lists as resources.
    fn manifests_in(&self, folder: &Path) -> impl Iterator<Item = String> {
        let used = self.get(folder).map(|kustomization| self.used_by(kustomization)).unwrap_or_default();
        let all = used.into_iter().chain([folder.to_owned()]).filter_map(|folder| self.get(&folder));
        all.flat_map(|it| it.items("resources").filter_map(|item| read_text(&it.folder.join(item.text()))))
    }
}

impl Survey {
    pub fn add(&mut self, other: &Self) {
        self.needs.extend(other.needs.clone());
        self.resources = self.resources.saturating_add(other.resources);
        self.has_global_settings |= other.has_global_settings;
        self.has_schema_comments |= other.has_schema_comments;
    }
}

/// The folder, with links resolved, that an item of a list in the kustomization in `folder` names.
pub(crate) fn local_folder(folder: &Path, item: NodeRef<'_>) -> Option<PathBuf> {
    let name = item.as_text().filter(|name| !name.is_empty() && !is_remote(name))?;
    folder.join(name).canonicalize().ok().filter(|path| path.is_dir())
}

/// Whether kustomize would fetch this over HTTP or clone it with git.
pub(crate) fn is_remote(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_scp_style = name.split('/').next().is_some_and(|host| host.contains('@'));
    let has_prefix = ["git::", "gh:", "github.com/", "github.com:"].iter().any(|prefix| name.starts_with(prefix));
    !name.contains(char::is_whitespace) && (name.contains("://") || has_prefix || (is_scp_style && name.contains(':')))
}

fn listed(root: NodeRef<'_>) -> impl Iterator<Item = (&'static str, NodeRef<'_>)> {
    let items = move |field| root.get(field).into_iter().flat_map(NodeRef::items).map(move |item| (field, item));
    LISTING_FIELDS.into_iter().flat_map(items)
}

fn used_folders(folder: &Path, root: NodeRef<'_>) -> impl Iterator<Item = PathBuf> {
    listed(root).filter_map(|(_, item)| local_folder(folder, item))
}

/// A pipe or a device is never read, since that may not end.
fn read_text(file: &Path) -> Option<String> {
    file.is_file().then(|| fs::read_to_string(file).ok()).flatten()
}

fn is_schema_comment(line: &str) -> bool {
    line.split_once('#').is_some_and(|(_, comment)| comment.trim_start().starts_with("{\""))
}

fn names_remote_file(node: NodeRef<'_>, is_file_name: bool) -> bool {
    let is_file_field = |key: &str| FILE_FIELDS.iter().any(|field| field.eq_ignore_ascii_case(key));
    (is_file_name && node.as_text().is_some_and(is_remote))
        || node.fields().any(|(key, value)| names_remote_file(value, is_file_field(key)))
        || node.items().any(|item| names_remote_file(item, is_file_name))
}

fn needs_of_plugins(text: &str) -> Vec<Need> {
    let need = |config: NodeRef<'_>| match config.get("apiVersion")?.text() {
        "builtin" if config.get("kind")?.text() == "HelmChartInflationGenerator" => Some(Need::Helm),
        "builtin" => names_remote_file(config, false).then_some(Need::Remote),
        _ => Some(Need::Function),
    };
    Stream::parse(text).iter().flat_map(Stream::roots).filter_map(|config| need(config.view())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remote_names_are_told_from_paths() {
        for name in [
            "https://example.com/a.yaml",
            "ssh://git@example.com/a/b",
            "git@example.com:a/b//c",
            "GitHub.com/a/b?ref=v1",
            "git::https://example.com/a",
            "key=https://example.com/a.txt",
        ] {
            assert!(is_remote(name), "{name}");
        }
        for name in ["../base", "a@b.yaml", "example.com/a", "kind: A\nurl: https://example.com"] {
            assert!(!is_remote(name), "{name}");
        }
    }
}
