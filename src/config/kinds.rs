//! The kinds of object that are accepted as a config. To accept another, add a row to [`KINDS`] and its function.

use std::path::Path;

use krm_fn::ApiVersion;
use krm_fn::yaml::NodeRef;

use super::entry::{EntryKind, entry_of};
use super::named_files;
use super::reader::{Reader, stated};
use super::{API_VERSION, config_map, types};
use crate::field_names::field_names;
use crate::nearest::near_miss;
use crate::patch::{OPTIONS, Options};
use crate::problem::ConfigFault;

const FLUX_GROUP: &str = "kustomize.toolkit.fluxcd.io";
const KUSTOMIZE_FIELDS: &[&str] = &["patchesStrategicMerge", "patches", "patchesJson6902"];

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
    ConfigKind { is: |api, kind| ApiVersion::from(api).group == FLUX_GROUP && kind == "Kustomization", read: flux },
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
        if reader.default_options.view().deserialize::<Options>().is_ok_and(|options| options.deny_warnings) {
            reader.plan.denying_warnings.insert((reader.name.clone(), None));
        }
        reader.shared_merge_keys = reader.merge_keys(spec);
        reader.params = reader.read_params(spec);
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

/// Checks a map of another tool's kind, of which the fields `read` are used. Returns whether it has no error.
///
/// Its other fields are ignored, except for a typo of one in `read` and for a field of our own config. Ignoring those
/// could apply a patch to resources that it is not meant for.
pub(super) fn check_fields(reader: &mut Reader<'_>, parent: NodeRef<'_>, read: &'static [&'static str]) -> bool {
    let ours = [field_names::<types::Entry>(), field_names::<types::Spec>(), *OPTIONS, &["spec"]];
    // Flux's own `path` names the folder of manifests.
    let is_flux = reader.config.api_version().group == FLUX_GROUP;
    let others = parent.fields().filter(|&(name, _)| !(read.contains(&name) || (is_flux && name == "path")));
    let checked = reader.checked(|reader| {
        for (name, value) in others {
            let is_misplaced_option = OPTIONS.contains(&name) && read.contains(&"options");
            if is_misplaced_option || near_miss(name, read.iter().copied()).is_some() {
                reader.unknown_field(value.key().unwrap_or(value), read);
            } else if ours.iter().any(|fields| fields.contains(&name)) {
                let kind = Some(reader.config.kind()).filter(|kind| !kind.is_empty()).unwrap_or("Kustomization");
                reader.fail(ConfigFault::UnsupportedField { name: name.to_owned(), kind: kind.to_owned() }, value);
            }
        }
    });
    checked.is_some()
}

fn patch_transformer(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    let fields = field_names::<types::Entry>();
    if check_fields(reader, root, fields) {
        reader.entry(entry_of(root, fields.iter().map(|&name| (name, root.get(name)))).view(), EntryKind::Kustomize);
    }
}

fn strategic_merge_transformer(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if !check_fields(reader, root, &["paths", "patches"]) {
        return;
    }
    if root.get("paths").or(root.get("patches")).is_none() {
        reader.fail(ConfigFault::MissingField { one_of: &["paths", "patches"] }, root);
    }
    paths_or_patches(reader, root, "paths");
    if let Some(text) = stated(root, "patches") {
        reader.entry(entry_of(text, [("patch", Some(text))]).view(), EntryKind::Kustomize);
    }
}

/// kustomize takes a file name or the text of a patch in these lists, and Flux takes a patch as a map.
fn paths_or_patches(reader: &mut Reader<'_>, parent: NodeRef<'_>, field: &str) {
    for item in reader.list(parent, field) {
        let is_patch = item.is_map() || item.document().is_ok() || item.text().contains('\n');
        let name = if is_patch { "patch" } else { "path" };
        reader.entry(entry_of(item, [(name, Some(item))]).view(), EntryKind::Kustomize);
    }
}

fn json6902_transformer(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if !check_fields(reader, root, &["jsonOp", "path", "target"]) {
        return;
    }
    let Some(target) = root.get("target") else {
        return reader.fail(ConfigFault::MissingField { one_of: &["target"] }, root);
    };
    let mut entry =
        entry_of(root, [("target", Some(target)), ("patch", root.get("jsonOp")), ("path", root.get("path"))]);
    entry.set("type", "json");
    reader.entry(entry.view(), EntryKind::Kustomize);
}

fn provider(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if let Some(spec) = checked_spec(reader, root, &["patches", "manifestPatches"]) {
        patches_or_manifest_patches(reader, spec, EntryKind::Provider);
    }
}

/// Flux copies these fields into a kustomization. Only `v1beta2` has the two older ones.
fn flux(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if let Some(spec) = checked_spec(reader, root, KUSTOMIZE_FIELDS) {
        kustomize_fields(reader, spec);
    }
}

fn checked_spec<'n>(reader: &mut Reader<'_>, root: NodeRef<'n>, read: &'static [&'static str]) -> Option<NodeRef<'n>> {
    let is_root_valid = check_fields(reader, root, &["spec"]);
    root.get("spec").filter(|&spec| check_fields(reader, spec, read) && is_root_valid)
}

fn kustomization(reader: &mut Reader<'_>, root: NodeRef<'_>) {
    if check_fields(reader, root, KUSTOMIZE_FIELDS) {
        kustomize_fields(reader, root);
    }
}

/// Reads [`KUSTOMIZE_FIELDS`] in the order in which kustomize applies them.
fn kustomize_fields(reader: &mut Reader<'_>, parent: NodeRef<'_>) {
    paths_or_patches(reader, parent, "patchesStrategicMerge");
    entries(reader, parent, "patches", EntryKind::Kustomize);
    entries(reader, parent, "patchesJson6902", EntryKind::Kustomize);
}
