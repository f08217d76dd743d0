//! Collects the operations for one resource, and the `test`s that stop the build once the base no longer fits them.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::{Node, NodeRef};

use super::item_key::{ItemKeys, first_missing_key, leaves_at};
use super::operation::Operation;
use super::{Refused, children, holds_annotations, item};
use crate::path::{Path, Step};
use crate::problem::ExportFault;
use crate::redact::{Redacted, SecretPlaces, View};

/// For items of the base, the fields by which patches have found them.
pub(super) type KeyFields = HashMap<Path, BTreeSet<String>>;

/// All paths of tests are those of the base, so a list's tests must come before its items move.
pub(super) struct Guards<'s> {
    pub operations: Vec<Operation>,
    secrets: &'s SecretPlaces,
    key_fields: &'s KeyFields,
    tested: HashSet<Path>,
    guarded_items: HashSet<Path>,
}

impl<'s> Guards<'s> {
    pub fn new(secrets: &'s SecretPlaces, key_fields: &'s KeyFields) -> Self {
        Self {
            operations: Vec::new(),
            secrets,
            key_fields,
            tested: HashSet::default(),
            guarded_items: HashSet::default(),
        }
    }

    pub fn push(&mut self, operation: Operation) {
        self.operations.push(operation);
    }

    /// Tests a value, which must not be a Secret's.
    pub fn test(&mut self, path: &Path, value: NodeRef<'_>) -> Result<(), Refused> {
        if is_secret(self.secrets, path, value) {
            return Err((ExportFault::NeedsSecret, path.clone()));
        }
        self.test_known(path, value);
        Ok(())
    }

    /// Tests a value, unless it is a Secret's. Returns whether it does.
    pub fn test_if_open(&mut self, path: &Path, value: NodeRef<'_>) -> bool {
        self.test(path, value).is_ok()
    }

    /// Tests a value that may be shown.
    pub fn test_known(&mut self, path: &Path, value: NodeRef<'_>) {
        if (0..=path.depth()).any(|depth| self.tested.contains(&path.prefix(depth))) {
            return;
        }
        // kustomize has annotations of its own, and crashes on comparing a `null` in a list.
        if holds_annotations(path) || has_null_item(value) {
            return children(value).for_each(|(step, child)| self.test_known(&path.join(step), child));
        }
        self.tested.insert(path.clone());
        self.push(Operation::Test(path.clone(), value.to_node()));
    }

    pub fn test_absent(&mut self, path: &Path) {
        self.test_known(path, Node::null().view());
    }

    /// No operation tests a length, but the index at which a new item arrives shows it.
    pub fn test_length(&mut self, path: &Path, list: NodeRef<'_>) {
        let (end, last) = (Step::Item { index: list.len(), label: Some("-") }, path.join(item(list.len())));
        let mark = || Node::from("end of list");
        self.push(Operation::Add(path.join(end), mark()));
        self.push(Operation::Test(last.clone(), mark()));
        self.push(Operation::Remove(last));
    }

    /// Tests that an index still leads to the same item.
    pub fn test_item(
        &mut self,
        path: &Path,
        list: NodeRef<'_>,
        keys: &ItemKeys<'_>,
        index: usize,
    ) -> Result<(), Refused> {
        let at = path.join(item(index));
        let Some(value) = list.item(index).filter(|_| self.guarded_items.insert(at.clone())) else { return Ok(()) };
        if value.kind().is_scalar() {
            // The `2` of `--workers 2` is known by its flag.
            let is_flag = |word: &NodeRef<'_>| word.text().starts_with('-') && !word.text().contains('=');
            let flag = index.checked_sub(1).and_then(|before| list.item(before)).filter(is_flag);
            if let Some(flag) = flag.filter(|_| !value.text().starts_with('-')) {
                self.test(&path.join(item(index - 1)), flag)?;
            }
            return self.test(&at, value);
        }
        let inside = |leaf: &Path| Path::from_iter(at.steps().chain(leaf.steps()));
        match keys.of(index, |(leaf, value)| !is_secret(self.secrets, &inside(leaf), *value)) {
            Some(leaves) => leaves.iter().for_each(|(leaf, value)| self.test_known(&inside(leaf), *value)),
            // A lone container needs no name, and its image must be free to change.
            None if list.len() == 1 && value.is_map() && value.get("name").is_none() => {
                self.test_absent(&at.join(Step::Key("name")));
            }
            None => self.test(&at, value)?,
        }
        // What tells an item apart today may not do so from one that the base gains.
        let named = self.key_fields.get(&at).into_iter().flatten().map(|field| (field.as_str(), true));
        for (field, tests_absence) in keys.identity_parts(value).chain(named) {
            let leaves = leaves_at(value, field);
            leaves.iter().for_each(|(leaf, value)| _ = self.test_if_open(&inside(leaf), *value));
            if let Some(missing) = first_missing_key(value, field).filter(|_| tests_absence && leaves.is_empty()) {
                self.test_absent(&inside(&missing));
            }
        }
        Ok(())
    }
}

/// Whether the value at a path is, or holds, a value of a Secret.
pub(super) fn is_secret(secrets: &SecretPlaces, path: &Path, value: NodeRef<'_>) -> bool {
    fn hides_any(value: Redacted<'_>) -> bool {
        match value.view() {
            View::Hidden(value) => !value.view().is_null(),
            View::Documents(..) => true,
            View::Map => value.fields().any(|(_, field)| hides_any(field)),
            View::List => value.items().any(hides_any),
            View::Scalar(_) => false,
        }
    }
    hides_any(secrets.redact(path, &value.to_node()))
}

fn has_null_item(value: NodeRef<'_>) -> bool {
    value.items().any(NodeRef::is_null) || value.children().any(has_null_item)
}
