//! Finds the patches for which a replacement would do harm, although kustomize builds it as intended.

use krm_fn::yaml::NodeRef;

use super::entry::Entry;
use crate::kustomize::image_marker_line;
use crate::problem::{Lines, Note};

/// The line that Flux's image automation rewrites, which it could not do in an inline patch.
pub(super) fn image_marker(entry: &Entry) -> Option<Note> {
    let is_in_own_file = |root: NodeRef<'_>| {
        root.span()
            .zip(entry.node.view().span())
            .is_some_and(|(own, other)| !std::ptr::eq(own.source(), other.source()))
    };
    let origins = entry.documents().map(|document| &document.origin);
    let roots = origins.filter(|it| matches!(it.lines, Lines::InFile { offset: 0, .. })).map(|it| it.root.view());
    roots.filter(|&root| is_in_own_file(root)).find_map(image_marker_line).map(|line| Note::ImageMarker { line })
}

/// The operations that `add` an empty list or map, and that no later one fills. To keep the old value would undo them.
pub(super) fn emptying_operations(entry: &Entry) -> Vec<NodeRef<'_>> {
    let mut found = Vec::new();
    for document in entry.documents() {
        let mut later_paths: Vec<&str> = Vec::new();
        for operation in Vec::from_iter(document.origin.root.view().items()).into_iter().rev() {
            let path = operation.get("path").map_or("", NodeRef::text);
            let is_empty = operation.get("value").is_some_and(|it| (it.is_list() || it.is_map()) && it.is_empty());
            let is_inside = |later: &&str| later.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
            if is_empty
                && operation.get("op").is_some_and(|op| op.text() == "add")
                && !later_paths.iter().any(is_inside)
            {
                found.push(operation);
            }
            later_paths.push(path);
        }
    }
    found
}
