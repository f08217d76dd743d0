//! The fields that a patch cannot change: orchestrators' annotations and, in a merge, the resource's identity.

use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Resource, annotations};

use crate::path::Location;

const ANNOTATIONS: &[&str] = &["metadata", "annotations"];

/// What a patch may do to `apiVersion`, `kind`, `metadata.name` and `metadata.namespace`.
#[derive(Clone, Copy)]
pub(crate) enum HeaderAccess {
    /// They are fields like any other, as in a JSON patch.
    Data,
    /// They select the resource. Each may be written only if an option allows that.
    Selector { may_change_kind: bool, may_change_name: bool, may_change_namespace: bool },
}

/// How a field comes to be removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Removal {
    /// The patch names it.
    Named,
    /// The patch removes or replaces something around it.
    Wholesale,
}

impl HeaderAccess {
    /// Whether the patch may change this key of the map at `map`, if the key is a part of a header that selects.
    fn may_change(self, map: Location<'_>, key: &str) -> Option<bool> {
        let Self::Selector { may_change_kind, may_change_name, may_change_namespace } = self else { return None };
        let (parent, is_allowed): (&[&str], _) = match key {
            "apiVersion" => (&[], false),
            "kind" => (&[], may_change_kind),
            "name" => (&["metadata"], may_change_name),
            "namespace" => (&["metadata"], may_change_namespace),
            _ => return None,
        };
        map.is_at(parent).then_some(is_allowed)
    }

    /// Whether this key of the map at `map` only selects the resource, and is not written.
    pub fn is_fixed(self, map: Location<'_>, key: &str) -> bool {
        self.may_change(map, key) == Some(false)
    }

    /// Whether a field stays although the patch removes it.
    pub(super) fn survives(self, removal: Removal, map: Location<'_>, key: &str) -> bool {
        is_bookkeeping(map, key)
            || match removal {
                Removal::Named => self.is_fixed(map, key),
                Removal::Wholesale => self.may_change(map, key).is_some(),
            }
    }

    /// Whether `value` holds protected fields, and so must be replaced or removed field by field.
    pub(super) fn protects_fields_of(self, at: Location<'_>, value: NodeRef<'_>) -> bool {
        let Some(keys) = keys_to_annotations(at).filter(|_| value.is_map()) else { return false };
        let mut annotations = value.get_path(keys).into_iter().flat_map(NodeRef::fields);
        (matches!(self, Self::Selector { .. }) && !keys.is_empty())
            || annotations.any(|(key, _)| annotations::is_bookkeeping(key))
    }
}

pub(super) fn is_bookkeeping(map: Location<'_>, key: &str) -> bool {
    map.is_at(ANNOTATIONS) && annotations::is_bookkeeping(key)
}

/// The keys from `at` to the annotations, if it is on the way there.
fn keys_to_annotations(at: Location<'_>) -> Option<&'static [&'static str]> {
    (0..=ANNOTATIONS.len()).find(|&depth| at.is_at(&ANNOTATIONS[..depth])).map(|depth| &ANNOTATIONS[depth..])
}

/// The value at `at` as its author wrote it, without what an orchestrator added.
pub(crate) fn without_bookkeeping(at: Location<'_>, value: NodeRef<'_>) -> Node {
    let mut node = value.to_node();
    if let Some(keys) = keys_to_annotations(at) {
        strip_bookkeeping(&mut node, keys);
    }
    node
}

/// A resource without the annotations of orchestrators, which no patch changes.
pub(crate) fn own_data(resource: &Resource) -> Resource {
    let mut resource = resource.clone();
    strip_bookkeeping(&mut resource.root, ANNOTATIONS);
    resource
}

/// Removes orchestrators' annotations from the map at the end of `keys`, and that map too if they were all it held.
fn strip_bookkeeping(node: &mut Node, keys: &[&str]) {
    let Some((&key, rest)) = keys.split_first() else {
        let all = node.view().fields().map(|(key, _)| key);
        let gone: Vec<_> = all.filter(|key| annotations::is_bookkeeping(key)).map(str::to_owned).collect();
        return gone.iter().for_each(|key| _ = node.remove(key));
    };
    let was_emptied = node.edit(key, |child| {
        let had_fields = !child.view().is_empty();
        strip_bookkeeping(child, rest);
        had_fields && child.view().is_empty()
    });
    if was_emptied == Some(true) {
        node.remove(key);
    }
}
