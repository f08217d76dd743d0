//! A ConfigMap as the config, which is how kpt passes files and `key=value` arguments to a function.

use std::sync::LazyLock;

use krm_fn::yaml::{Node, NodeRef};

use super::entry::{EntryKind, entry_of};
use super::kinds;
use super::reader::{Reader, stated};
use super::types::{Entry, Target};
use crate::field_names::field_names;
use crate::patch::OPTIONS;
use crate::problem::ConfigFault;

pub(super) fn read(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if !kinds::check_fields(reader, root, &["data", "binaryData"]) {
        return;
    }
    if let Some(binary) = stated(root, "binaryData").filter(|binary| !binary.is_empty()) {
        reader.fail(
            ConfigFault::BadField { field: "binaryData".to_owned(), cause: "expected patch files in UTF-8".to_owned() },
            binary,
        );
    }
    let Some(data) = root.get("data").filter(|data| data.is_map() && !data.is_empty()) else {
        return reader.fail(ConfigFault::MissingField { one_of: &["data.patch"] }, root);
    };
    if data.get("patch").is_some() {
        return one_patch(reader, data);
    }
    // `kpt fn eval -- kind=Service pach=…` is one patch with a typo, not a set of files.
    let ours = [field_names::<Entry>(), field_names::<Target<'_>>(), *OPTIONS];
    if data.fields().any(|(key, _)| ours.iter().any(|fields| fields.contains(&key))) {
        return reader.fail(ConfigFault::MissingField { one_of: &["data.patch"] }, data);
    }
    let mut files: Vec<_> = data.fields().collect();
    files.sort_by_key(|&(name, _)| name);
    for (_, text) in files {
        reader.entry(entry_of(text, [("patch", Some(text))]).view(), EntryKind::FileInConfigMap);
    }
}

/// What `kpt fn eval -- kind=Service patch=…` sends: the fields of one entry, side by side and all strings.
fn one_patch(reader: &mut Reader<'_>, data: NodeRef<'_>) {
    const ENTRY_FIELDS: &[&str] = &["patch", "type", "at", "when"];
    static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| [ENTRY_FIELDS, field_names::<Target<'_>>(), &OPTIONS].concat());
    let entry = reader.checked(|reader| {
        let mut entry = Node::map().written_like(data);
        for (key, value) in data.fields() {
            match key {
                _ if !KEYS.contains(&key) => reader.unknown_field(value.key().unwrap_or(value), &KEYS),
                _ if ENTRY_FIELDS.contains(&key) => entry.set(key, value),
                _ if !OPTIONS.contains(&key) => entry.set_path(&["target", key], value),
                _ => {
                    let flag = value.text().parse::<bool>().map_or(value.to_node(), Node::from);
                    entry.set_path(&["options", key], flag);
                }
            }
        }
        entry
    });
    if let Some(entry) = entry {
        reader.entry(entry.view(), EntryKind::Kustomize);
    }
}
