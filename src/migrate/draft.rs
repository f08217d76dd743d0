//! The files of a migration, before any of them is written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use krm_fn::yaml::{Item, Node, NodeRef};

use super::moving::{take_entries, take_field};
use super::names;
use super::sharing::FileUsers;
use super::wiring::{Part, Wiring};
use crate::config::API_VERSION;
use crate::kustomize::{Kustomization, PROGRAM, Phase, edited, part_of};

/// A generator that fails the build where kustomize skips exec functions.
const GUARD: &str = include_str!("guard.yaml");
const COMPONENT_HEADER: &str = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";

pub(super) struct Draft {
    /// By real path: the kustomization, the new files, and the patch files that a pin may edit.
    pub files: BTreeMap<PathBuf, String>,
    pub configs: Vec<Config>,
}

#[derive(Clone)]
pub(super) struct Config {
    pub part: Part,
    pub file: PathBuf,
    /// The folder at which its paths start.
    pub base: PathBuf,
    /// The folder that its paths stay in.
    pub root: PathBuf,
    /// For each entry, its number and its node in today's kustomization.
    pub sources: Vec<(usize, Node)>,
    /// For each entry, the real path of its file if it has one.
    pub patch_files: Vec<Option<PathBuf>>,
}

impl Draft {
    pub fn new(kustomization: &Kustomization, layout: &[Part], users: &FileUsers) -> Self {
        let mut builder = Builder { kustomization, text: kustomization.text.clone(), new_files: BTreeMap::new() };
        let configs = layout.iter().map(|&part| builder.add_config(part)).collect::<Vec<_>>();
        configs.iter().take(1).for_each(|first| builder.add_guard(first));

        let line_end = if kustomization.text.contains("\r\n") { "\r\n" } else { "\n" };
        let files = builder.new_files.into_iter().map(|(file, text)| (file, text.replace('\n', line_end))).collect();
        let mut draft = Self { files, configs };
        draft.files.insert(kustomization.file(), builder.text);
        // Other kustomizations may still read a shared file by kustomize's own rules.
        let private = draft.patch_files().filter(|file| users.is_private(file, &kustomization.folder));
        let texts: Vec<_> = private.filter_map(|file| Some((file.clone(), fs::read_to_string(file).ok()?))).collect();
        draft.files.extend(texts);
        draft
    }

    /// The real paths of the files that the configs name.
    pub fn patch_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.configs.iter().flat_map(|config| &config.patch_files).flatten()
    }
}

struct Builder<'k> {
    kustomization: &'k Kustomization,
    /// The kustomization file, as edited so far.
    text: String,
    new_files: BTreeMap<PathBuf, String>,
}

impl Builder<'_> {
    fn add_config(&mut self, part: Part) -> Config {
        let suffix = if part.phases == [Phase::JsonPatches] { "-json" } else { "" };
        let stem = names::file_stem(self.kustomization, suffix);
        let config = Config::new(self.kustomization, part, &stem);
        let text = self.move_patches(&config, &names::config_name(self.kustomization, suffix));
        self.new_files.insert(config.file.clone(), text);
        if part.wiring == Wiring::Transformer {
            self.text = with_listed(&self.text, "transformers", |items| items.insert(0, format!("{stem}.yaml").into()));
            return config;
        }
        let naming = Phase::Naming.fields().iter().filter(|_| part.wiring == Wiring::ComponentWithNaming);
        let naming: String = naming.map(|field| take_field(&mut self.text, field)).collect();
        let component = format!("{COMPONENT_HEADER}{naming}transformers:\n- patches.yaml\n");
        self.new_files.insert(config.base.join("kustomization.yaml"), component);
        self.text = with_listed(&self.text, "components", |items| items.push(stem.into()));
        config
    }

    /// Takes a config's patches out of the kustomization, and returns the config's text.
    fn move_patches(&mut self, config: &Config, name: &str) -> String {
        let to_folder = if config.part.wiring == Wiring::Transformer { "" } else { "../" };
        let mut text = header(name, &way_up(&config.base, &config.root));
        if let Some(schema) = schema_of(self.kustomization) {
            text += &format!("  schemas: [{}]\n", Node::from(format!("{to_folder}{}", schema.text())).view().to_json());
        }
        text += "  patches:\n";
        let fields = config.part.phases.iter().flat_map(|phase| phase.fields());
        text.extend(fields.map(|field| take_entries(&mut self.text, field)));
        if to_folder.is_empty() {
            return text;
        }
        with_entries_edited(&text, |entries| {
            for (index, (_, source)) in config.sources.iter().enumerate() {
                if let Some(path) = part_of(source.view(), "path").filter(|path| Path::new(path.text()).is_relative()) {
                    let path = format!("{to_folder}{}", path.text().trim_start_matches("./"));
                    entries.edit_item(index, |entry| entry.set("path", path));
                }
            }
        })
    }

    /// Lists the guard beside a config, unless the kustomization has one.
    fn add_guard(&mut self, config: &Config) {
        let folder = &self.kustomization.folder;
        let is_guard = |text: &str| text.contains("krm-patch-needs--enable-exec");
        let mut generators = self.kustomization.items("generators");
        let file_is_guard = |name| fs::read_to_string(folder.join(name)).is_ok_and(|text| is_guard(&text));
        if generators.any(|item| is_guard(item.text()) || file_is_guard(item.text())) {
            return;
        }
        let (name, lister) = match self.new_files.get_mut(&config.base.join("kustomization.yaml")) {
            Some(component) => ("guard.yaml".to_owned(), component),
            None => (names::file_stem(self.kustomization, "-guard") + ".yaml", &mut self.text),
        };
        *lister = with_listed(lister, "generators", |items| items.push(name.as_str().into()));
        self.new_files.insert(config.base.join(name), GUARD.to_owned());
    }
}

impl Config {
    /// `stem` names its file or its Component.
    fn new(kustomization: &Kustomization, part: Part, stem: &str) -> Self {
        let folder = &kustomization.folder;
        let (base, file) = match part.wiring {
            Wiring::Transformer => (folder.clone(), folder.join(format!("{stem}.yaml"))),
            _ => (folder.join(stem), folder.join(stem).join("patches.yaml")),
        };
        let phases = [Phase::Patches, Phase::JsonPatches].into_iter();
        let all = phases.flat_map(|phase| kustomization.entries(phase).map(move |entry| (phase, entry)));
        let own = (1..).zip(all).filter(|(_, (phase, _))| part.phases.contains(phase));
        let sources: Vec<_> = own.map(|(number, (_, entry))| (number, entry.to_node())).collect();
        let real = |path: NodeRef<'_>| folder.join(path.text()).canonicalize().ok();
        let patch_files: Vec<_> = sources.iter().map(|(_, entry)| real(part_of(entry.view(), "path")?)).collect();
        let schema_file = schema_of(kustomization).and_then(real);
        let holds_all = |root: &&Path| patch_files.iter().chain([&schema_file]).flatten().all(|f| f.starts_with(root));
        let root = folder.ancestors().find(holds_all).unwrap_or(folder).to_owned();
        Self { part, file, base, root, sources, patch_files }
    }
}

fn schema_of(kustomization: &Kustomization) -> Option<NodeRef<'_>> {
    kustomization.root.view().get_path(&["openapi", "path"])
}

/// A config up to its `spec`. `root` is the folder that its paths may reach, if that is not where they start.
fn header(name: &str, root: &str) -> String {
    let args = if root.is_empty() { String::new() } else { format!(", args: [--root, {root}]") };
    // A folder may be called `2024` or `no`.
    let name = Node::from_iter([("name", name)]).view().to_yaml();
    format!(
        "apiVersion: {API_VERSION}
kind: Patches
metadata:
  {name}  annotations:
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
