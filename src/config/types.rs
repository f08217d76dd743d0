//! The config as users write it. These types give the editors' JSON Schema, and the check for unknown fields.
//!
//! A [`Deferred`] field is read from its node by itself, so that each has its own error and a patch keeps its comments.

#![allow(dead_code, reason = "some fields exist only to be accepted, and described in the schema")]

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::plan::Start;
use crate::patch::{Options, PatchType};

type Deferred = IgnoredAny;

/// The JSON Schema of a `Patches` config.
pub fn json_schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<Patches>().as_value())
}

/// Patches for krm-patch to apply.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, !default)]
pub(super) struct Patches {
    #[schemars(extend("const" = super::API_VERSION))]
    api_version: String,
    #[schemars(extend("const" = "Patches"))]
    kind: String,
    /// kustomize and kpt need a `name` here.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    metadata: Deferred,
    #[schemars(with = "Spec")]
    spec: Deferred,
    /// Arguments that kustomize passes to a legacy exec plugin.
    args_one_liner: Option<String>,
    /// A file of arguments that kustomize passes to a legacy exec plugin.
    args_from_file: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, !default)]
pub(super) struct Spec {
    /// Defaults for every patch.
    #[schemars(with = "Option<Options>")]
    options: Deferred,
    /// Files or folders of CRDs and OpenAPI v2 or v3 documents, added to the bundled schemas.
    #[schemars(with = "Option<Vec<String>>")]
    schemas: Deferred,
    /// The keys of lists, for every patch.
    #[schemars(with = "Option<Vec<MergeKey>>")]
    merge_keys: Deferred,
    /// Values for expressions, which read them as `params.NAME`. `--set NAME=VALUE` overrides one.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    params: Deferred,
    /// Applied in order. Each sees the result of those before it.
    #[schemars(with = "Option<Vec<Entry>>")]
    patches: Deferred,
    /// Instead of `patches`: RFC 7396 patches, each matched by its own kind, name and namespace.
    #[schemars(with = "Option<Vec<PatchText>>")]
    manifest_patches: Deferred,
}

/// One patch, and what it is for.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, !default)]
pub(super) struct Entry {
    /// The resources to patch. Without a target, the patch's own apiVersion, kind, name and namespace select.
    #[schemars(with = "Option<Target>")]
    target: Deferred,
    /// Instead of `target`: the resources that match any of these.
    #[schemars(with = "Option<Vec<Target>>")]
    targets: Deferred,
    /// Resources to leave out.
    #[schemars(with = "Option<Vec<Target>>")]
    exclude: Deferred,
    /// The patch, as a string or as inline YAML.
    #[schemars(with = "Option<PatchText>")]
    patch: Deferred,
    /// Instead of `patch`: a file that holds it.
    #[schemars(with = "Option<String>")]
    path: Deferred,
    /// By default a list is `json` and a map is `strategic`.
    #[schemars(with = "Option<PatchType>")]
    r#type: Deferred,
    /// The keys of lists, for this patch.
    #[schemars(with = "Option<Vec<MergeKey>>")]
    merge_keys: Deferred,
    /// Where in each resource the patch starts.
    #[schemars(with = "Option<Start>")]
    at: Deferred,
    /// A CEL expression. The patch applies only where it is true.
    #[schemars(with = "Option<String>")]
    when: Deferred,
    /// These override the config's defaults.
    #[schemars(with = "Option<Options>")]
    options: Deferred,
}

#[derive(JsonSchema)]
#[serde(untagged)]
enum PatchText {
    Text(String),
    Map(serde_json::Map<String, serde_json::Value>),
    Operations(Vec<super::operation_schema::Operation>),
}

/// Selects resources. All that is given must match.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, !default)]
pub(super) struct Target<'a> {
    /// A regular expression over the whole API group. `^$` is the core group.
    pub group: Option<&'a str>,
    /// A regular expression over the whole API version.
    pub version: Option<&'a str>,
    /// A regular expression over the whole kind.
    pub kind: Option<&'a str>,
    /// A regular expression over the whole name, or the name before kustomize added a prefix or suffix.
    pub name: Option<&'a str>,
    /// A regular expression over the whole namespace. A resource with none is in `default`.
    pub namespace: Option<&'a str>,
    /// A Kubernetes label selector, such as `tier=web,env in (test, prod)`.
    pub label_selector: Option<&'a str>,
    /// The same, on annotations.
    pub annotation_selector: Option<&'a str>,
}

/// The key of the items of a list.
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(super) struct MergeKey {
    /// A pointer to the list, in which `*` is any item or key.
    pub path: String,
    /// The fields that together tell items apart. One may be nested, as in `metadata.name`.
    pub keys: Vec<String>,
    /// The resources for which this holds; by default all.
    #[serde(default)]
    #[schemars(with = "Option<Target>", !default)]
    target: Deferred,
}
