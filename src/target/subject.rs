//! A resource as targets see it: with its earlier names, and its role in the package.

use krm_fn::{EarlierId, Resource};

/// The role of a resource in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// To be deployed.
    Ordinary,
    /// To configure a tool: only a target that names its kind matches it.
    Tooling,
    /// Nothing matches it: it has no kind, or is a patch file, which has the very kind and name that its patch is for.
    Ignored,
}

/// An identity that a resource had earlier in this run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OwnedId {
    kind: String,
    namespace: String,
    name: String,
}

impl From<EarlierId<'_>> for OwnedId {
    fn from(id: EarlierId<'_>) -> Self {
        Self { kind: id.kind.to_owned(), namespace: id.namespace.to_owned(), name: id.name.to_owned() }
    }
}

impl OwnedId {
    pub fn borrowed(&self) -> EarlierId<'_> {
        EarlierId { kind: &self.kind, namespace: &self.namespace, name: &self.name }
    }
}

/// A resource during a run.
#[derive(Clone, Debug)]
pub struct Subject {
    /// As the patches so far have left it.
    pub resource: Resource,
    /// Its role in the input.
    pub role: Role,
    pub(crate) renamed_from: Vec<OwnedId>,
}

impl Subject {
    pub(crate) fn current_id(&self) -> EarlierId<'_> {
        let resource = &self.resource;
        EarlierId { kind: resource.kind(), namespace: resource.effective_namespace(), name: resource.name() }
    }

    /// The earlier identities that a target matches: kustomize's oldest, and those of this run.
    pub(super) fn target_history(&self) -> impl Iterator<Item = EarlierId<'_>> {
        self.resource.earlier_ids().take(1).chain(self.renamed_from.iter().map(OwnedId::borrowed))
    }

    /// Every identity, the current one first.
    pub(super) fn all_ids(&self) -> impl Iterator<Item = EarlierId<'_>> {
        let in_run = self.renamed_from.iter().map(OwnedId::borrowed);
        [self.current_id()].into_iter().chain(self.resource.earlier_ids()).chain(in_run)
    }

    pub(super) fn can_be_selected(&self, names_kind: bool) -> bool {
        self.role == Role::Ordinary || (self.role == Role::Tooling && names_kind)
    }
}
