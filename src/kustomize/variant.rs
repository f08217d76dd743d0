//! A kustomization that exists only in memory: a real one cut short or changed, or one made up of given resources.

use std::path::{Path, PathBuf};

use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};

use super::graph::{Graph, Survey, is_remote, local_folder};
use super::scratch::{Scratch, create_file, create_link};
use super::{Kustomization, Phase, Result};

const HEADER_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];
/// These act only on the finished build.
const FINAL_FIELDS: [&str; 2] = ["sortOptions", "buildMetadata"];

/// Two that are equal build the same, so each is built once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// The real folder at which the relative paths in `fields` start, if they have any.
    pub folder: Option<PathBuf>,
    /// All fields but `resources` and `components`.
    pub fields: Node,
    pub resources: Vec<Part>,
    pub components: Vec<Part>,
}

/// An item of `resources` or `components`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// A kustomization as it is on disk, with links resolved.
    Folder(PathBuf),
    /// An absolute path or a URL.
    File(String),
    /// The roots of some resources.
    Given(Vec<Node>),
    Variant(Box<Variant>),
}

impl Part {
    /// What an item of a list in the kustomization in `folder` names.
    pub fn listed(folder: &Path, item: NodeRef<'_>) -> Self {
        local_folder(folder, item).map_or_else(|| Self::File(absolute(folder, item.text())), Self::Folder)
    }

    pub fn given<'r>(resources: impl IntoIterator<Item = &'r Resource>) -> Self {
        Self::Given(resources.into_iter().map(|resource| resource.root.clone()).collect())
    }
}

impl From<Variant> for Part {
    fn from(variant: Variant) -> Self {
        Self::Variant(Box::new(variant))
    }
}

/// The name of a file or URL in the kustomization in `folder`, such that it holds in any folder.
pub(crate) fn absolute(folder: &Path, name: &str) -> String {
    if is_remote(name) { name.to_owned() } else { folder.join(name).to_string_lossy().into_owned() }
}

impl Variant {
    /// One that only gathers resources.
    pub fn of(resources: Vec<Part>) -> Self {
        Self { folder: None, fields: Node::map(), resources, components: Vec::new() }
    }

    /// A kustomization up to the start of `phase`. With [`Phase::Patches`], that is what its last Component leaves.
    pub fn before(kustomization: &Kustomization, phase: Phase) -> Self {
        let later = Phase::ALL.into_iter().filter(|&other| other >= phase).flat_map(Phase::fields);
        Self::without(kustomization, &Vec::from_iter(later.copied()))
    }

    /// All of a kustomization.
    pub fn whole(kustomization: &Kustomization) -> Self {
        Self::without(kustomization, &[])
    }

    fn without(kustomization: &Kustomization, left_out: &[&str]) -> Self {
        let folder = &kustomization.folder;
        let parts = |field| kustomization.items(field).map(|item| Part::listed(folder, item));
        let is_kept = |key: &str| {
            let has_effect = kustomization.states(key) && !FINAL_FIELDS.contains(&key) && !left_out.contains(&key);
            let is_header = HEADER_FIELDS.contains(&key);
            has_effect
                && !["resources", "bases", "components"].contains(&key)
                && (!is_header || kustomization.is_component())
        };
        let fields: Node = kustomization.root.view().fields().filter(|(key, _)| is_kept(key)).collect();
        let has_paths = fields.view().fields().any(|(key, _)| !HEADER_FIELDS.contains(&key));
        Self {
            folder: has_paths.then(|| folder.clone()),
            fields,
            resources: parts("resources").chain(parts("bases")).collect(),
            components: parts("components").collect(),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.resources.iter().chain(&self.components)
    }

    pub fn survey(&self, graph: &Graph) -> Survey {
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        let mut survey = graph.survey(folder, self.fields.view());
        for part in self.parts() {
            survey.add(&match part {
                Part::Folder(folder) => graph.survey_of(folder),
                Part::File(name) => {
                    graph.survey(folder, Node::from_iter([("resources", Node::list_of([name.as_str()]))]).view())
                }
                Part::Given(roots) => Survey { resources: roots.len(), ..Survey::default() },
                Part::Variant(variant) => variant.survey(graph),
            });
        }
        survey
    }

    /// Writes it to a new folder, and returns that.
    pub(super) fn write(&self, scratch: &mut Scratch) -> Result<PathBuf> {
        let own = match &self.folder {
            Some(real) => scratch.new_twin(real)?,
            None => scratch.new_folder()?,
        };
        let mut root = self.fields.clone();
        // kustomize refuses a kustomization that states nothing, but takes an empty list.
        root.set("resources", write_parts(&self.resources, "resource", &own, scratch)?);
        root.set("components", write_parts(&self.components, "component", &own, scratch)?);
        create_file(&own.join("kustomization.yaml"), &root.view().to_json())?;
        Ok(own)
    }
}

/// Folders become links, since kustomize takes no absolute path to one.
fn write_parts(parts: &[Part], stem: &str, own: &Path, scratch: &mut Scratch) -> Result<Node> {
    let mut names = Node::list();
    for (index, part) in parts.iter().enumerate() {
        let name = format!(".krm-patch-{stem}-{index}");
        let path = own.join(&name);
        match part {
            Part::File(file) => {
                names.push(file.as_str());
                continue;
            }
            Part::Folder(real) => create_link(path, &scratch.reach(real)?)?,
            Part::Variant(variant) => create_link(path, &variant.write(scratch)?)?,
            Part::Given(roots) => {
                let documents: Vec<_> = roots.iter().map(|root| root.view().to_yaml()).collect();
                create_file(&path, &documents.join("---\n"))?;
            }
        }
        names.push(name);
    }
    Ok(names)
}
