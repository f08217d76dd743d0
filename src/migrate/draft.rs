//! The files of a migration, before any of them is written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use krm_fn::yaml::{Item, Node, NodeRef};

use super::moving::{take_entries, take_field};
use super::wiring::{Part, Wiring};
use crate::config::API_VERSION;
use crate::kustomize::{Kustomization, PROGRAM, Phase, edited, part_of};

pub(super) struct Draft {
    /// By real path: the kustomization, what is new, and the patch files that a pin may edit.
    pub files: BTreeMap<PathBuf, String>,
    pub configs: Vec<Config>,
}

#[derive(Clone)]
pub(super) struct Config {
    pub part: Part,
    pub file: PathBuf,
    /// Where its paths start.
    pub base: PathBuf,
    /// How far they reach.
    pub root: PathBuf,
    /// For each entry, its number and its node in today's kustomization.
    pub sources: Vec<(usize, Node)>,
    /// For each entry, the real path of its file if it has one.
    pub patch_files: Vec<Option<PathBuf>>,
}

impl Draft {
    /// `shared` are the files in its folder that other kustomizations name.
    pub fn new(kustomization: &Kustomization, layout: &[Part], shared: &BTreeSet<PathBuf>) -> Self {
        let mut draft = Self { files: BTreeMap::new(), configs: Vec::new() };
        let mut text = kustomization.text.clone();
        layout.iter().for_each(|&part| draft.add_config(kustomization, part, &mut text));
        draft.files.insert(kustomization.file(), text);
        // A file outside the folder is shared with kustomizations that still use kustomize's own rules.
        let own = draft.patch_files().filter(|file| file.starts_with(&kustomization.folder) && !shared.contains(*file));
        let texts: Vec<_> = own.filter_map(|file| Some((file.clone(), fs::read_to_string(file).ok()?))).collect();
        draft.files.extend(texts);
        draft
    }

    /// The real paths of the files that the configs name.
    pub fn patch_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.configs.iter().flat_map(|config| &config.patch_files).flatten()
    }

    fn add_config(&mut self, kustomization: &Kustomization, part: Part, rest: &mut String) {
        let folder = &kustomization.folder;
        let name = Self::free_name(kustomization, part);
        let (listed, base, file) = match part.wiring {
            Wiring::Transformer => (format!("{name}.yaml"), folder.clone(), folder.join(format!("{name}.yaml"))),
            _ => (name.clone(), folder.join(&name), folder.join(&name).join("patches.yaml")),
        };
        let patches = [Phase::Patches, Phase::JsonPatches].into_iter();
        let all = patches.flat_map(|phase| kustomization.entries(phase).map(move |entry| (phase, entry)));
        let own = (1..).zip(all).filter(|(_, (phase, _))| part.phases.contains(phase));
        let sources: Vec<_> = own.map(|(number, (_, entry))| (number, entry.to_node())).collect();
        let real = |path: NodeRef<'_>| folder.join(path.text()).canonicalize().ok();
        let patch_files: Vec<_> = sources.iter().map(|(_, entry)| real(part_of(entry.view(), "path")?)).collect();
        let schema = kustomization.root.view().get_path(&["openapi", "path"]);
        let schema_file = schema.and_then(real);
        let holds_all = |root: &&Path| patch_files.iter().chain([&schema_file]).flatten().all(|f| f.starts_with(root));
        let root = folder.ancestors().find(holds_all).unwrap_or(folder).to_owned();

        let to_folder = if part.wiring == Wiring::Transformer { "" } else { "../" };
        let mut text = head(&name, &way_up(&base, &root));
        if let Some(schema) = schema {
            text += &format!("  schemas: [{}]\n", Node::from(format!("{to_folder}{}", schema.text())).view().to_json());
        }
        text += "  patches:\n";
        text.extend(part.phases.iter().flat_map(|phase| phase.fields()).map(|field| take_entries(rest, field)));
        for (index, (_, source)) in sources.iter().enumerate().filter(|_| !to_folder.is_empty()) {
            if let Some(path) = part_of(source.view(), "path").filter(|path| Path::new(path.text()).is_relative()) {
                let path = format!("{to_folder}{}", path.text().trim_start_matches("./"));
                text = with_entry_edited(&text, index, |entry| entry.set("path", path));
            }
        }

        let line_end = if kustomization.text.contains("\r\n") { "\r\n" } else { "\n" };
        self.files.insert(file.clone(), text.replace('\n', line_end));
        if part.wiring == Wiring::Transformer {
            *rest = with_listed(rest, "transformers", |items| items.insert(0, listed.into()));
        } else {
            let naming = Phase::Naming.fields().iter().filter(|_| part.wiring == Wiring::ComponentWithNaming);
            let naming: String = naming.map(|field| take_field(rest, field)).collect();
            let component = format!(
                "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n{naming}transformers:\n- patches.yaml\n"
            );
            self.files.insert(base.join("kustomization.yaml"), component.replace('\n', line_end));
            *rest = with_listed(rest, "components", |items| items.push(listed.into()));
        }
        self.configs.push(Config { part, file, base, root, sources, patch_files });
    }

    /// A name that no file has, and no transformer.
    fn free_name(kustomization: &Kustomization, part: Part) -> String {
        let stem = if part.phases == [Phase::JsonPatches] { format!("{PROGRAM}-json") } else { PROGRAM.to_owned() };
        let plugins = kustomization.plugin_names();
        let is_taken = |name: &String| {
            let paths = [name.clone(), format!("{name}.yaml")].map(|name| kustomization.folder.join(name));
            plugins.contains(name) || paths.iter().any(|path| path.symlink_metadata().is_ok())
        };
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }
}

/// A config up to its `spec`. `root` is the folder that its paths may reach, if that is not where they start.
fn head(name: &str, root: &str) -> String {
    let args = if root.is_empty() { String::new() } else { format!(", args: [--root, {root}]") };
    format!(
        "apiVersion: {API_VERSION}
kind: Patches
metadata:
  name: {name}
  annotations:
    config.kubernetes.io/function: |
      exec: {{path: {PROGRAM}{args}}}
spec:
"
    )
}

fn way_up(from: &Path, to: &Path) -> String {
    let steps = from.strip_prefix(to).into_iter().flat_map(Path::components);
    steps.map(|_| "..").collect::<Vec<_>>().join("/")
}

fn with_listed(text: &str, field: &str, change: impl FnOnce(&mut Vec<Item>)) -> String {
    edited(text, |root| {
        if root.get(field).is_none() {
            root.set(field, Node::list());
        }
        root.edit(field, |list| list.edit_items(change));
    })
}

/// The text of a config with its list of patches changed.
pub(super) fn with_entries_edited(text: &str, change: impl FnOnce(&mut Node)) -> String {
    edited(text, |root| _ = root.edit("spec", |spec| spec.edit("patches", change)))
}

pub(super) fn with_entry_edited(text: &str, index: usize, change: impl FnOnce(&mut Node)) -> String {
    with_entries_edited(text, |entries| _ = entries.edit_item(index, change))
}
