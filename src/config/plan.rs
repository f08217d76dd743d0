//! The plan, which every kind of config is compiled into.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use krm_fn::yaml::Node;
use krm_fn::{Resource, ResourceId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::named_files;
use crate::patch::{Body, MergeKey, Numbers, Options, PatchType, WrittenExpression};
use crate::problem::{Difference, Origin, PatchName, Problem, Secrecy};
use crate::schema::Table;
use crate::target::{Header, Role, Subject, Target, pod_template_path};

/// Patches that are checked and ready to apply.
#[derive(Debug, Default)]
pub struct Plan {
    /// In order. A patch that has an error is left out, so that the errors of the others are still found.
    pub(crate) patches: Vec<Patch>,
    /// Those that are left out, each with the number of others before it. Corrections to them are tried on these.
    pub(super) rejected: Vec<(usize, Patch)>,
    /// What is wrong with the config.
    pub problems: Vec<Problem>,
    pub(crate) merge_keys: Vec<ConfiguredKey>,
    pub(crate) schemas: Table,
    /// A parameter has a value that is not the config's own.
    pub(crate) has_overrides: bool,
    /// The result will be written over the input's files.
    pub(crate) rewrites_files: bool,
    pub(super) denies_all_warnings: bool,
    /// The configs, and the patches by number, that have the option `denyWarnings`.
    pub(super) denying_warnings: HashSet<(Arc<str>, Option<usize>)>,
    pub(super) configs: Vec<ResourceId>,
    /// The config and patch files on disk, with links resolved.
    pub(super) own_files: HashSet<PathBuf>,
    /// Where the patch files among kpt's items are, those of the package's other configs too.
    pub(super) item_files: HashSet<PathBuf>,
}

/// One entry of `patches`.
#[derive(Debug)]
pub(crate) struct Patch {
    /// Its number and config.
    pub name: PatchName,
    /// The entry in the config.
    pub origin: Arc<Origin>,
    /// The resources that it applies to.
    pub selection: Selection,
    /// The resources to leave out.
    pub exclude: Vec<Target>,
    /// Where it starts, if not at the root.
    pub start: Option<Start>,
    /// The condition under which it applies there.
    pub when: Option<WrittenExpression>,
    /// Its `type`, if it states one.
    pub stated_type: Option<PatchType>,
    /// Its options, with the config's defaults.
    pub options: Options,
    /// Its config's `params`, with any overrides.
    pub params: Node,
    /// Applied in turn.
    pub documents: Box<[Document]>,
    /// Indexes into [`Plan::merge_keys`]: its own, which take priority, and then its config's.
    pub merge_keys: [Range<usize>; 2],
}

/// How a patch selects resources.
#[derive(Debug)]
pub(crate) enum Selection {
    /// Those that match any of these. Each comes with its node in the config.
    Targets(Box<[(Target, Node)]>),
    /// Each document selects by its header, and a name must match a single resource.
    Header,
    /// Each document selects by its header, and a name matches every resource that has it.
    EveryMatchingHeader,
}

/// Where in a resource a patch starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Start {
    /// The pod template, wherever the resource keeps it.
    PodTemplate,
    /// Each container and init container of the pod template, in turn.
    Containers,
}

/// One YAML document of a patch.
#[derive(Debug)]
pub(crate) struct Document {
    /// Its text.
    pub origin: Arc<Origin>,
    /// The identity that it states.
    pub header: Header,
    pub body: Body,
    pub numbers: Numbers,
    /// The `source` of each `copy`, with its node in the patch.
    pub sources: Box<[(Target, Node)]>,
    /// Whether it is written for a Secret, whatever it turns out to match.
    pub secrecy: Secrecy,
}

#[derive(Debug)]
pub(crate) struct ConfiguredKey {
    pub key: MergeKey,
    pub target: Option<Target>,
    /// What to report if no patch uses it.
    pub if_unused: Problem,
}

impl Patch {
    /// Whether the resource has the value at which the patch starts.
    pub fn can_start_in(&self, resource: &Resource) -> bool {
        self.start.is_none() || pod_template_path(resource).is_some()
    }

    /// The difference to report if it does not.
    pub fn missing_start(&self, resource: &Resource) -> Option<Difference> {
        (!self.can_start_in(resource)).then(|| Difference {
            field: "at",
            wanted: if self.start == Some(Start::Containers) { "containers" } else { "podTemplate" }.to_owned(),
            found: None,
        })
    }
}

impl Document {
    /// The same document with other content, to try a correction.
    pub fn with_root(&self, root: &Node, patch: &Patch, problems: &mut Vec<Problem>) -> Option<Self> {
        let body = Body::compile(root.view(), patch.stated_type, patch.options, problems)?;
        let origin = Arc::new(Origin { root: root.clone(), ..Origin::clone(&self.origin) });
        Some(Self { origin, body, header: self.header.clone(), sources: self.sources.clone(), ..*self })
    }
}

impl Plan {
    /// Makes every warning an error, as `--deny-warnings` does.
    pub fn deny_warnings(&mut self) {
        self.denies_all_warnings = true;
    }

    /// Says that the result will be written over the input's files, so that a change to a SOPS file is refused.
    pub(crate) fn expect_rewrite(&mut self) {
        self.rewrites_files = true;
    }

    /// Whether this problem fails the run even if it is a warning.
    pub(crate) fn denies(&self, problem: &Problem) -> bool {
        self.denies_all_warnings
            || match &problem.origin {
                Some(origin) => self.denying_warnings.contains(&(origin.config.clone(), origin.patch)),
                None => !self.denying_warnings.is_empty(),
            }
    }

    /// The patches that apply, then the rejected ones. An index among these is what [`Plan::patch`] takes.
    pub(crate) fn all_patches(&self) -> impl Iterator<Item = &Patch> {
        self.patches.iter().chain(self.rejected.iter().map(|(_, patch)| patch))
    }

    pub(crate) fn patch(&self, index: usize) -> &Patch {
        self.patches.get(index).unwrap_or_else(|| &self.rejected[index - self.patches.len()].1)
    }

    /// How many patches are applied before this one.
    pub(crate) fn position_of(&self, index: usize) -> usize {
        index.checked_sub(self.patches.len()).map_or(index, |rejected| self.rejected[rejected].0)
    }

    /// The configs and patch files on disk, with links resolved.
    pub(crate) fn own_files(&self) -> impl Iterator<Item = &Path> {
        self.own_files.iter().map(PathBuf::as_path)
    }

    /// Whether this file, with links resolved, is a config or a patch of the plan.
    pub(crate) fn is_own_file(&self, path: &Path) -> bool {
        self.own_files.contains(path)
    }

    /// Whether a resource is one to deploy, and no config, patch file or file of kustomize or kpt.
    pub(crate) fn is_ordinary(&self, resource: &Resource) -> bool {
        self.role_of(resource) == Role::Ordinary
    }

    /// A resource of the input, as targets see it before any patch.
    pub(crate) fn subject_of(&self, resource: &Resource) -> Subject {
        Subject { resource: resource.clone(), role: self.role_of(resource), renamed_from: Vec::new() }
    }

    /// The role of a resource in the input.
    fn role_of(&self, resource: &Resource) -> Role {
        let is_patch_file = || named_files::location_of(resource).is_some_and(|file| self.item_files.contains(&file));
        let (group, kind) = (resource.api_version().group, resource.kind());
        let is_config = |config: &ResourceId| config.kind == kind && *config == resource.id();
        if kind.is_empty() || (!self.item_files.is_empty() && is_patch_file()) {
            Role::Ignored
        } else if matches!(
            (group, kind),
            ("kpt.dev", "Kptfile") | ("kustomize.config.k8s.io" | "krm-patch.dev", _) | ("", "Kustomization")
        ) || self.configs.iter().any(is_config)
        {
            Role::Tooling
        } else {
            Role::Ordinary
        }
    }
}
