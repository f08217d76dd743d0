//! The kinds of object that are accepted as a config. To accept another, add a row to [`KINDS`] and its function.

use std::path::Path;

use krm_fn::yaml::NodeRef;

use super::entry::{EntryKind, entry_of};
use super::named_files;
use super::reader::{Reader, stated};
use super::{API_VERSION, config_map, types};
use crate::nearest::near_miss;
use crate::problem::ConfigFault;

struct ConfigKind {
    /// Whether an `apiVersion` and a `kind` identify this kind of config.
    is: fn(&str, &str) -> bool,
    read: fn(&mut Reader<'_>, NodeRef<'_>),
}

const KINDS: &[ConfigKind] = &[
    ConfigKind { is: |api, kind| api == API_VERSION && kind == "Patches", read: patches },
    ConfigKind { is: |_, kind| kind == "PatchTransformer", read: patch_transformer },
    ConfigKind { is: |_, kind| kind == "PatchStrategicMergeTransformer", read: strategic_merge_transformer },
    ConfigKind { is: |_, kind| kind == "PatchJson6902Transformer", read: json6902_transformer },
    ConfigKind {
        is: |api, kind| api.starts_with("operator.cluster.x-k8s.io/") && kind.ends_with("Provider"),
        read: provider,
    },
    ConfigKind {
        is: |api, kind| api.starts_with("kustomize.toolkit.fluxcd.io/") && kind == "Kustomization",
        read: flux,
    },
    ConfigKind { is: |api, kind| api == "v1" && kind == "ConfigMap", read: config_map::read },
];

pub(super) fn read(reader: &mut Reader<'_>) {
    let (root, id) = (reader.config.root.view(), reader.config.id());
    let is_kustomization = named_files::is_kustomization(Path::new(&*reader.name), reader.config);
    match KINDS.iter().find(|kind| (kind.is)(&id.api_version, &id.kind)) {
        Some(kind) => (kind.read)(reader, root),
        None if is_kustomization => kustomization(reader, root),
        None => reader
            .plan
            .problems
            .push(ConfigFault::UnknownConfigKind { file: reader.name.to_string(), found: Some(id) }.into()),
    }
}

fn patches(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    let spec = root.get("spec");
    let is_well_formed = reader.checked(|reader| {
        reader.value::<types::Patches>(root);
        spec.and_then(|spec| reader.value::<types::Spec>(spec));
    });
    let Some(spec) = spec.filter(|spec| spec.get("patches").or(spec.get("manifestPatches")).is_some()) else {
        if is_well_formed.is_some() {
            reader.fail(ConfigFault::MissingField { one_of: &["spec.patches"] }, spec.unwrap_or(root));
        }
        return;
    };
    let has_valid_settings = reader.checked(|reader| {
        reader.default_options = reader.options(spec);
        reader.shared_merge_keys = reader.merge_keys(spec);
        reader.schemas(spec);
    });
    let first = reader.plan.patches.len();
    patches_or_manifest_patches(reader, spec, EntryKind::Kustomize);
    // With invalid settings, the patches would give misleading errors.
    if has_valid_settings.and(is_well_formed).is_none() {
        reader.plan.patches.truncate(first);
    }
}

fn patches_or_manifest_patches(reader: &mut Reader<'_>, spec: NodeRef<'_>, entry_kind: EntryKind) {
    if !reader.are_both_stated(spec, "patches", "manifestPatches") {
        entries(reader, spec, "patches", entry_kind);
        for text in reader.list(spec, "manifestPatches") {
            reader.entry(entry_of(text, [("patch", Some(text))]).view(), EntryKind::ManifestPatch);
        }
    }
}

fn entries(reader: &mut Reader<'_>, parent: NodeRef<'_>, field: &str, entry_kind: EntryKind) {
    reader.list(parent, field).into_iter().for_each(|entry| reader.entry(entry, entry_kind));
}

/// Returns whether `parent` has no typo of a known field. Unrelated fields of other tools' kinds are ignored, but
/// ignoring a misspelled `target` would apply a patch to every resource.
fn check_for_typos(reader: &mut Reader<'_>, parent: NodeRef<'_>, known: &'static [&'static str]) -> bool {
    let is_typo = |name: &str| !known.contains(&name) && near_miss(name, known.iter().copied()).is_some();
    let typos: Vec<_> =
        parent.fields().filter(|(name, _)| is_typo(name)).filter_map(|(_, value)| value.key()).collect();
    typos.iter().for_each(|&key| reader.unknown_field(key, known));
    typos.is_empty()
}

fn patch_transformer(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    const FIELDS: &[&str] = &["patch", "path", "target", "options"];
    if check_for_typos(reader, root, FIELDS) {
        reader.entry(entry_of(root, FIELDS.iter().map(|&name| (name, root.get(name)))).view(), EntryKind::Kustomize);
    }
}

fn strategic_merge_transformer(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if check_for_typos(reader, root, &["paths", "patches"]) && root.get("paths").or(root.get("patches")).is_none() {
        reader.fail(ConfigFault::MissingField { one_of: &["paths", "patches"] }, root);
    }
    paths_or_texts(reader, root, "paths");
    if let Some(text) = stated(root, "patches") {
        reader.entry(entry_of(text, [("patch", Some(text))]).view(), EntryKind::Kustomize);
    }
}

/// kustomize takes either a file name or a patch in these lists.
fn paths_or_texts(reader: &mut Reader<'_>, parent: NodeRef<'_>, field: &str) {
    for item in reader.list(parent, field) {
        let name = if item.document().is_ok() || item.text().contains('\n') { "patch" } else { "path" };
        reader.entry(entry_of(item, [(name, Some(item))]).view(), EntryKind::Kustomize);
    }
}

fn json6902_transformer(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if !check_for_typos(reader, root, &["jsonOp", "path", "target"]) {
        return;
    }
    let Some(target) = stated(root, "target") else {
        return reader.fail(ConfigFault::MissingField { one_of: &["target"] }, root);
    };
    let mut entry =
        entry_of(root, [("target", Some(target)), ("patch", root.get("jsonOp")), ("path", root.get("path"))]);
    entry.set("type", "json");
    reader.entry(entry.view(), EntryKind::Kustomize);
}

fn provider(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if let Some(spec) = root.get("spec").filter(|&spec| check_for_typos(reader, spec, &["patches", "manifestPatches"]))
    {
        patches_or_manifest_patches(reader, spec, EntryKind::Provider);
    }
}

fn flux(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if let Some(spec) = root.get("spec").filter(|&spec| check_for_typos(reader, spec, &["patches"])) {
        entries(reader, spec, "patches", EntryKind::Kustomize);
    }
}

/// The three fields, in the order in which kustomize applies them.
fn kustomization(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if !check_for_typos(reader, root, &["patchesStrategicMerge", "patches", "patchesJson6902"]) {
        return;
    }
    paths_or_texts(reader, root, "patchesStrategicMerge");
    entries(reader, root, "patches", EntryKind::Kustomize);
    entries(reader, root, "patchesJson6902", EntryKind::Kustomize);
}
