//! A kustomization file, and the order in which kustomize acts on its fields.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use krm_fn::ResourceList;
use krm_fn::yaml::{Node, NodeRef, Stream};

use super::{Result, failure};
use crate::config::{KUSTOMIZATION_FILES, read_stream};
use crate::problem::KustomizeFault;

/// The fields outside the phases that are read here.
const OTHER_FIELDS: [&str; 11] = [
    "kind",
    "resources",
    "bases",
    "components",
    "generators",
    "configMapGenerator",
    "secretGenerator",
    "helmCharts",
    "helmChartInflationGenerator",
    "openapi",
    "vars",
];

/// The steps that follow a kustomization's resources, generators and Components, in kustomize's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Patches,
    Naming,
    JsonPatches,
    Values,
    Plugins,
}

impl Phase {
    pub const ALL: [Self; 5] = [Self::Patches, Self::Naming, Self::JsonPatches, Self::Values, Self::Plugins];

    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Patches => &["patchesStrategicMerge", "patches"],
            Self::Naming => &["namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations"],
            Self::JsonPatches => &["patchesJson6902"],
            Self::Values => &["replicas", "images", "imageTags", "replacements"],
            Self::Plugins => &["transformers", "validators"],
        }
    }
}

#[derive(Clone)]
pub(crate) struct Kustomization {
    /// With links resolved.
    pub folder: PathBuf,
    /// As the user named it.
    shown_folder: PathBuf,
    pub file_name: &'static str,
    pub text: String,
    pub root: Node,
}

impl Kustomization {
    /// `path` is a folder, or the kustomization file in one.
    pub fn read(path: &Path) -> Result<Self> {
        let is_file = path.is_file() && KUSTOMIZATION_FILES.iter().any(|name| path.ends_with(name));
        let shown_folder = path.parent().filter(|_| is_file).unwrap_or(path);
        let refuse = |cause| failure(KustomizeFault::NotAKustomization { folder: path.display().to_string(), cause });
        let folder = Path::new(".").join(shown_folder).canonicalize().ok().filter(|folder| folder.is_dir());
        let folder = folder.ok_or(refuse("there is no such folder"))?;
        let mut present = KUSTOMIZATION_FILES.into_iter().filter(|name| folder.join(name).is_file());
        let file_name = present.next().ok_or(refuse("it has no kustomization file"))?;
        if present.next().is_some() {
            return Err(refuse("it has several kustomization files"));
        }
        let stream = read_stream(&shown(shown_folder, file_name), File::open(folder.join(file_name)))
            .map_err(|fault| failure(*fault))?;
        let root = stream.roots().next().filter(|root| root.view().is_map()).cloned();
        let root = root.ok_or(refuse("its kustomization file holds no map"))?;
        Ok(Self { folder, shown_folder: shown_folder.to_owned(), file_name, text: stream.source().to_owned(), root })
    }

    /// The folder, as the user named it.
    pub fn name(&self) -> String {
        if self.shown_folder.as_os_str().is_empty() { ".".to_owned() } else { self.shown_folder.display().to_string() }
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(self.file_name)
    }

    /// The name under which the user knows a file of this folder.
    pub fn shown(&self, file: impl AsRef<Path>) -> String {
        shown(&self.shown_folder, file.as_ref().strip_prefix(&self.folder).unwrap_or(file.as_ref()))
    }

    pub fn is_component(&self) -> bool {
        self.root.get("kind").is_some_and(|kind| kind.text() == "Component")
    }

    pub fn states(&self, field: &str) -> bool {
        self.root
            .get(field)
            .is_some_and(|value| !value.is_empty() || value.as_text().is_some_and(|text| !text.is_empty()))
    }

    pub fn has(&self, phase: Phase) -> bool {
        phase.fields().iter().any(|field| self.states(field))
    }

    /// The items of a list, which may be missing.
    pub fn items(&self, field: &str) -> impl Iterator<Item = NodeRef<'_>> + use<'_> {
        self.root.get(field).into_iter().flat_map(NodeRef::items)
    }

    /// The items of the lists of a phase, in the order in which they apply.
    pub fn entries(&self, phase: Phase) -> impl Iterator<Item = NodeRef<'_>> {
        phase.fields().iter().filter_map(|field| self.root.get(field)).flat_map(NodeRef::items)
    }

    /// The texts of the configs that are listed as transformers or validators, inline or in files.
    pub fn plugin_texts(&self) -> impl Iterator<Item = String> {
        self.entries(Phase::Plugins).filter_map(|item| match is_inline(item) {
            true => Some(item.text().to_owned()),
            false => {
                let file = Some(self.folder.join(item.text())).filter(|file| file.is_file())?;
                fs::read_to_string(file).ok()
            }
        })
    }

    pub fn plugin_names(&self) -> Vec<String> {
        let streams = self.plugin_texts().filter_map(|text| ResourceList::parse(text).ok());
        streams.flat_map(|stream| stream.items).map(|config| config.name().to_owned()).collect()
    }

    /// The first field that is spelt in another letter case than usual, which kustomize accepts, and its usual name.
    pub fn field_in_other_case(&self) -> Option<(&str, &'static str)> {
        let known = Phase::ALL.into_iter().flat_map(Phase::fields).chain(&["components", "openapi", "kind"]);
        self.root.view().fields().find_map(|(written, _)| {
            let usual = known.clone().find(|&&usual| usual != written && usual.eq_ignore_ascii_case(written))?;
            Some((written, *usual))
        })
    }

    /// With each known field under its usual name, whatever the case of its letters. Only `root` changes.
    pub(super) fn with_usual_field_names(self) -> Self {
        let known = Phase::ALL.into_iter().flat_map(Phase::fields).chain(&OTHER_FIELDS);
        let usual = |written| known.clone().copied().find(|usual| usual.eq_ignore_ascii_case(written));
        let fields = self.root.view().fields().map(|(written, value)| (usual(written).unwrap_or(written), value));
        Self { root: fields.collect(), ..self }
    }

    /// A kustomization of these fields, for a folder that has no kustomization file.
    pub fn generated(folder: &Path, root: Node) -> Self {
        let (shown_folder, file_name) = (folder.to_owned(), KUSTOMIZATION_FILES[0]);
        Self { folder: folder.to_owned(), shown_folder, file_name, text: String::new(), root }
    }
}

fn shown(folder: &Path, file: impl AsRef<Path>) -> String {
    let path = folder.join(file);
    path.strip_prefix(".").unwrap_or(&path).display().to_string()
}

/// Whether an item of a list that takes both is YAML itself, and not the name of a file.
pub(crate) fn is_inline(item: NodeRef<'_>) -> bool {
    let is_name = |stream: Stream| stream.roots().next().is_some_and(|root| root.kind().is_scalar());
    !Stream::parse(item.text()).map_or(!item.text().contains('\n'), is_name)
}

/// The field under which an item of `patchesStrategicMerge` belongs.
pub(crate) fn field_for(item: NodeRef<'_>) -> &'static str {
    if is_inline(item) { "patch" } else { "path" }
}

/// The `path` or the `patch` of an item of any of the three lists.
pub(crate) fn part_of<'n>(entry: NodeRef<'n>, field: &str) -> Option<NodeRef<'n>> {
    let part = if entry.is_map() { entry.get(field) } else { (field_for(entry) == field).then_some(entry) };
    part.filter(|part| part.as_text().is_some_and(|text| !text.is_empty()))
}

/// The text with its first document changed, and every other byte as it was.
pub(crate) fn edited(text: &str, change: impl FnOnce(&mut Node)) -> String {
    let Ok(mut stream) = Stream::parse(text) else { return text.to_owned() };
    let first = stream.documents_mut().iter_mut().find(|document| !document.value.view().is_null());
    if let Some(document) = first {
        change(&mut document.value);
    }
    stream.to_string()
}
