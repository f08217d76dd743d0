//! One patch of a kustomization, as our engine reads it and as kustomize is given it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Host, Resource};

use crate::config::{Document, Plan};
use crate::engine::{self, Run};
use crate::kustomize::{Variant, absolute, is_inline, part_of};
use crate::problem::{Lines, Origin, Problem, Secrecy};

/// The field under which a builtin transformer is listed, which may be a patch too.
pub(super) const TRANSFORMERS: &str = "transformers";

/// An item of `patches`, `patchesStrategicMerge` or `patchesJson6902`, or the config of a builtin patch transformer.
pub(super) struct Entry {
    /// The file in which it is written.
    pub file: PathBuf,
    /// Where its paths start.
    pub folder: PathBuf,
    pub field: &'static str,
    /// As it is written.
    pub node: Node,
    /// Counted from 1, within its file.
    pub number: usize,
    pub plan: Plan,
}

/// What tells an entry or a patch from all others: a file, and where it starts in that.
pub(super) type Key = (PathBuf, usize);

impl Entry {
    pub fn new(file: &Path, folder: &Path, field: &'static str, node: NodeRef<'_>, number: usize) -> Self {
        let config = if field == TRANSFORMERS { node.to_node() } else { kustomization_of(field, [node.to_node()]) };
        let plan = Plan::of_config(&config.into(), &file.to_string_lossy(), folder);
        Self { file: file.to_owned(), folder: folder.to_owned(), field, node: node.to_node(), number, plan }
    }

    pub fn key(&self) -> Key {
        (self.file.clone(), self.node.view().span().map_or(0, |span| span.range().start))
    }

    /// The key of its patch, which several entries share if that is a file.
    pub fn patch_key(&self) -> Key {
        let file = part_of(self.node.view(), "path").and_then(|path| self.folder.join(path.text()).canonicalize().ok());
        file.map_or_else(|| self.key(), |file| (file, 0))
    }

    pub fn target(&self) -> Option<NodeRef<'_>> {
        self.node.get("target").filter(|target| target.is_map())
    }

    /// Whether our engine can read it, and so can tell what it matches.
    pub fn is_understood(&self) -> bool {
        !self.plan.problems.iter().any(Problem::is_error)
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.plan.patches.iter().flat_map(|patch| &patch.documents)
    }

    /// The entry itself, for a finding that is about no part of the patch.
    pub fn origin(&self) -> Arc<Origin> {
        let config = self.file.to_string_lossy();
        let lines = Lines::InFile { file: config.to_string(), offset: 0 };
        let known = self.plan.patches.first().map(|patch| patch.origin.secrecy);
        // What the engine could not read may hold anything.
        let secrecy = known.unwrap_or(Secrecy::Secret);
        Arc::new(Origin { config: config.into(), patch: Some(self.number), lines, root: self.node.clone(), secrecy })
    }

    /// Whether Flux decrypts the patch or fills in its target before kustomize sees it, so that we cannot try it.
    pub fn is_completed_by_flux(&self) -> bool {
        let has_variable = |target: NodeRef<'_>| target.children().any(|value| value.text().contains("${"));
        let is_encrypted = |document: &Document| document.origin.root.view().get_path(&["sops", "mac"]).is_some();
        self.target().is_some_and(has_variable) || self.documents().any(is_encrypted)
    }

    pub fn run(&self, resources: Vec<Resource>) -> Run {
        engine::run(&self.plan, resources, Host::Kustomize)
    }

    /// A plan with the same target and options, and other documents.
    pub fn plan_with(&self, documents: &[Node]) -> Plan {
        let entry = |document: &Node| {
            let kept = ["target", "options"].into_iter().filter_map(|key| Some((key, self.node.get(key)?.to_node())));
            kept.chain([("patch", document.clone())]).collect()
        };
        let config = kustomization_of("patches", documents.iter().map(entry));
        Plan::of_config(&config.into(), &self.file.to_string_lossy(), &self.folder)
    }

    /// As an item of its field in a kustomization in any folder.
    fn portable(&self) -> Node {
        let resolved = |name: NodeRef<'_>| match is_inline(name) || name.text().is_empty() {
            true => name.to_node(),
            false => absolute(&self.folder, name.text()).into(),
        };
        let entry = self.node.view();
        let field = |(key, value): (&str, NodeRef<'_>)| match key.to_ascii_lowercase().as_str() {
            "path" if value.as_str().is_some() => (key.to_owned(), resolved(value)),
            "paths" => (key.to_owned(), Node::list_of(value.items().map(resolved))),
            _ => (key.to_owned(), value.to_node()),
        };
        let portable: Node = if entry.is_map() { entry.fields().map(field).collect() } else { resolved(entry) };
        if self.field == TRANSFORMERS { portable.view().to_json().into() } else { portable }
    }
}

fn kustomization_of(field: &str, items: impl IntoIterator<Item = Node>) -> Node {
    let header = [("apiVersion", "kustomize.config.k8s.io/v1beta1"), ("kind", "Kustomization")];
    let mut root = Node::from_iter(header);
    root.set(field, Node::list_of(items));
    root
}

/// `variant`, with entries appended to their fields.
pub(super) fn with_entries<'e>(mut variant: Variant, entries: impl IntoIterator<Item = &'e Arc<Entry>>) -> Variant {
    for entry in entries {
        if variant.fields.get(entry.field).is_none() {
            variant.fields.set(entry.field, Node::list());
        }
        variant.fields.edit(entry.field, |list| list.push(entry.portable()));
    }
    variant
}
