//! A YAML map, seen as a Kubernetes resource.

use crate::annotations::{self, PREVIOUS_KINDS, PREVIOUS_NAMES, PREVIOUS_NAMESPACES};
use crate::id::{self, ApiVersion, ResourceId};
use crate::lists::InputPosition;
use crate::yaml::{Node, NodeRef};

/// One resource. Its accessors read the tree, so they follow your edits; a field that is missing reads as empty.
#[derive(Clone, Debug)]
pub struct Resource {
    /// The whole resource, to read and edit.
    pub root: Node,
    pub(crate) position: Option<InputPosition>,
}

/// An identity that a resource had before kustomize, or a function, renamed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EarlierId<'a> {
    /// The kind.
    pub kind: &'a str,
    /// As [`Resource::effective_namespace`] gives it.
    pub namespace: &'a str,
    /// The name.
    pub name: &'a str,
}

impl From<Node> for Resource {
    fn from(root: Node) -> Self {
        Self { root, position: None }
    }
}

impl Resource {
    /// What kustomize calls the namespace of a kind that has none.
    pub const NO_NAMESPACE: &'static str = "_non_namespaceable_";

    fn text_at(&self, keys: &[&str]) -> Option<&str> {
        self.root.view().get_path(keys).and_then(NodeRef::as_text)
    }

    /// The group and version.
    pub fn api_version(&self) -> ApiVersion<'_> {
        self.text_at(&["apiVersion"]).unwrap_or_default().into()
    }

    /// The `kind`.
    pub fn kind(&self) -> &str {
        self.text_at(&["kind"]).unwrap_or_default()
    }

    /// `metadata.name`.
    pub fn name(&self) -> &str {
        self.text_at(&["metadata", "name"]).unwrap_or_default()
    }

    /// `metadata.namespace`.
    pub fn namespace(&self) -> &str {
        self.text_at(&["metadata", "namespace"]).unwrap_or_default()
    }

    /// The namespace as kustomize compares it: `default` for none, and [`Self::NO_NAMESPACE`] for a cluster-scoped kind.
    pub fn effective_namespace(&self) -> &str {
        match self.namespace() {
            _ if id::is_cluster_scoped(self.api_version(), self.kind()) => Self::NO_NAMESPACE,
            "" => "default",
            namespace => namespace,
        }
    }

    /// An owned copy of the identity.
    pub fn id(&self) -> ResourceId {
        ResourceId {
            api_version: self.text_at(&["apiVersion"]).unwrap_or_default().to_owned(),
            kind: self.kind().to_owned(),
            namespace: self.namespace().to_owned(),
            name: self.name().to_owned(),
        }
    }

    /// The text of a label.
    pub fn label(&self, key: &str) -> Option<&str> {
        self.text_at(&["metadata", "labels", key])
    }

    /// Sets a label.
    pub fn set_label(&mut self, key: &str, value: &str) {
        self.root.set_path(&["metadata", "labels", key], value);
    }

    /// The text of an annotation.
    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.text_at(&["metadata", "annotations", key])
    }

    /// Sets an annotation.
    pub fn set_annotation(&mut self, key: &str, value: &str) {
        self.root.set_path(&["metadata", "annotations", key], value);
    }

    /// Removes an annotation.
    pub fn remove_annotation(&mut self, key: &str) {
        self.root.edit("metadata", |metadata| metadata.edit("annotations", |annotations| annotations.remove(key)));
    }

    /// Whether the resource configures a tool and is not deployed.
    pub fn is_local_config(&self) -> bool {
        self.annotation(annotations::LOCAL_CONFIG).is_some_and(|value| value != "false")
    }

    /// The file that kpt read the resource from, within its package. The names that kustomize invents are left out.
    pub fn file(&self) -> Option<&str> {
        let path = self.annotation(annotations::PATH).or_else(|| self.annotation(annotations::LEGACY_PATH));
        path.filter(|_| self.annotation(annotations::KUSTOMIZE_ID).is_none())
    }

    /// The identities in kustomize's history of the resource, oldest first.
    pub fn earlier_ids(&self) -> impl Iterator<Item = EarlierId<'_>> {
        let names = self.annotation(PREVIOUS_NAMES);
        let list = move |key| names.and_then(|_| self.annotation(key)).into_iter().flat_map(|list| list.split(','));
        let parts = list(PREVIOUS_KINDS).zip(list(PREVIOUS_NAMESPACES)).zip(list(PREVIOUS_NAMES));
        parts.map(|((kind, namespace), name)| EarlierId { kind, namespace, name })
    }

    /// Call this after a rename, so that kustomize makes references to the old name follow. Elsewhere it does nothing.
    pub fn record_earlier_id(&mut self, earlier: EarlierId<'_>) {
        if self.annotation(annotations::KUSTOMIZE_ID).is_none() {
            return;
        }
        for (key, part) in
            [(PREVIOUS_KINDS, earlier.kind), (PREVIOUS_NAMES, earlier.name), (PREVIOUS_NAMESPACES, earlier.namespace)]
        {
            let list = self.annotation(key).map_or_else(|| part.to_owned(), |list| format!("{list},{part}"));
            self.set_annotation(key, &list);
        }
    }

    /// Call this under kpt after moving list items. kpt copies comments back by position, onto the wrong items.
    pub fn keep_own_comments(&mut self) {
        annotations::COMMENT_IDS.into_iter().for_each(|key| self.remove_annotation(key));
    }
}
