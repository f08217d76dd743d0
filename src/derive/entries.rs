//! The entries of `patches`.

use krm_fn::Resource;
use krm_fn::yaml::Node;

use super::candidate::with_directive;
use super::cursor::Cursor;
use super::operation::patch_of;
use super::targets::{Fields, TargetNamer, Targeting, entry, kind_target};
use super::{json, secrets, strategic, strict};
use crate::groups::grouped;
use crate::path::IDENTITY_FIELDS;
use crate::schema::{SchemaCursor, Schemas, Table};

/// One patch for one resource.
struct Edit<'r> {
    resource: usize,
    patch: String,
    /// `None` if it is deleted.
    becomes: Option<&'r Resource>,
}

pub(super) struct Entries<'r> {
    pub entries: Vec<Node>,
    /// It knows each resource by its old index, and by every name that it has had.
    pub namer: TargetNamer<'r>,
    /// The new resources whose patches hold a Secret's values.
    pub with_secrets: Vec<Resource>,
}

impl<'r> Entries<'r> {
    /// Renames come last, so that they cannot confuse the targets of other patches.
    pub fn new(old: &'r [Resource], new: &'r [Resource], partners: &[Option<usize>]) -> Self {
        let no_schemas = Table::default();
        let schemas = Schemas::new(&no_schemas);
        let (mut in_place, mut type_changes, mut renames) = (Vec::new(), Vec::new(), Vec::new());
        let mut with_secrets = Vec::new();
        for (resource, before) in old.iter().enumerate() {
            let Some(after) = partners[resource].map(|partner| &new[partner]) else {
                in_place.push(Edit {
                    resource,
                    patch: with_directive("delete", Node::map()).view().to_yaml(),
                    becomes: None,
                });
                continue;
            };
            let mut holds_secret = false;
            let mut edit = |from: &Resource, to: &Resource| {
                let patch = (from.root != to.root).then(|| patch_text(schemas.root(from, old), from, to))?;
                holds_secret |= secrets::holds_secret(&patch, from, to);
                Some(Edit { resource, patch, becomes: Some(after) })
            };
            if before.id() == after.id() {
                in_place.extend(edit(before, after));
            } else if (before.api_version(), before.kind()) == (after.api_version(), after.kind())
                || schemas.root(before, old).expected().is_none()
            {
                renames.extend(edit(before, after));
            } else {
                // A patch is read by the schema of the type that it meets, so if that has one, the new type comes first.
                let retyped = with_header_of(after, before);
                type_changes.extend(edit(before, &retyped));
                renames.extend(edit(&retyped, after));
            }
            with_secrets.extend(holds_secret.then(|| after.clone()));
        }
        let mut entries = Self { entries: Vec::new(), namer: TargetNamer::new(old), with_secrets };
        for stage in [in_place, type_changes, renames] {
            let by_patch = grouped(stage.iter().map(|edit| (&edit.patch, edit)));
            by_patch.iter().for_each(|(_, edits)| entries.add(edits));
        }
        entries
    }

    /// Adds edits that have the same patch, in as few entries as possible.
    fn add(&mut self, edits: &[&Edit<'r>]) {
        let targeted = edits.iter().map(|&edit| (edit, self.namer.target_of(edit.resource)));
        let (together, apart): (Vec<_>, Vec<_>) = targeted.partition(|(_, targeting)| targeting.exclude.is_empty());
        // A deletion names its resources, so that it does not reach those that are added later.
        let general = together.iter().filter(|(edit, _)| edit.becomes.is_some()).map(|(edit, _)| edit.resource);
        let whole_kinds = self.namer.whole_kinds(general);
        let (together, targetings): (Vec<_>, Vec<_>) = together.into_iter().unzip();
        let named =
            together.iter().zip(targetings).filter(|(edit, _)| !whole_kinds.contains(self.namer.kind(edit.resource)));
        let targets =
            whole_kinds.iter().map(|kind| kind_target(kind)).chain(named.map(|(_, targeting)| targeting.target));
        self.push(&together, targets.collect(), Vec::new());
        for (edit, _) in apart {
            let Targeting { target, exclude } = self.namer.target_of(edit.resource);
            self.push(&[edit], vec![target], exclude);
        }
    }

    fn push(&mut self, edits: &[&Edit<'r>], targets: Vec<Fields>, exclude: Vec<Fields>) {
        self.entries.extend(edits.first().map(|edit| entry(&targets, &exclude, &edit.patch)));
        for edit in edits {
            if let Some(after) = edit.becomes {
                self.namer.rename(edit.resource, after);
            }
        }
    }
}

/// A strategic patch, then the operations for what it leaves undone. Either may be missing.
fn patch_text(schema: SchemaCursor<'_>, old: &Resource, new: &Resource) -> String {
    let cursor = Cursor::root(schema, new.root.view());
    let merge = Some(strategic::patch(&cursor, old.root.view(), new.root.view()).fields);
    let merge = merge.filter(|merge| !merge.view().is_empty());
    let (merged, merge) = merge.and_then(|merge| Some((cursor.apply(&merge, old.root.view())?, merge))).unzip();
    let operations = json::operations_on_fields(&cursor, merged.as_ref().unwrap_or(&old.root).view(), new.root.view());
    let documents = merge.into_iter().chain((!operations.is_empty()).then(|| patch_of(&operations)));
    let text = documents.map(|document| document.view().to_yaml()).collect::<Vec<_>>().join("---\n");
    strict::if_needed(text, &old.root, &new.root)
}

/// The text of the JSON patch that turns `old`, one of `all`, into `new`, unless no operation would have any effect.
pub(crate) fn json_patch(old: &Resource, new: &Resource, all: &[Resource]) -> Option<String> {
    let no_schemas = Table::default();
    let schemas = Schemas::new(&no_schemas);
    let cursor = Cursor::root(schemas.root(old, all), new.root.view());
    let patch = patch_of(&json::operations_on_fields(&cursor, old.root.view(), new.root.view()));
    let has_effect = cursor.apply(&patch, old.root.view()).is_none_or(|result| result != old.root);
    has_effect.then(|| strict::if_needed(patch.view().to_yaml(), &old.root, &new.root))
}

fn with_header_of(model: &Resource, resource: &Resource) -> Resource {
    let mut root = resource.root.clone();
    for keys in IDENTITY_FIELDS {
        match (model.root.view().get_path(keys), keys) {
            (Some(value), _) => root.set_path(keys, value),
            (None, [parent, key]) => _ = root.edit(parent, |parent| parent.remove(key)),
            (None, _) => {}
        }
    }
    root.into()
}
