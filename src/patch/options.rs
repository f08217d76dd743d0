//! What a config can say about how a patch applies.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::field_names::field_names;

/// How a patch is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PatchType {
    /// Strategic merge: maps merge, and lists merge by key.
    Strategic,
    /// RFC 6902: a list of operations.
    Json,
    /// RFC 7396: maps merge, and lists are replaced.
    Merge,
}

/// Options. Each is off unless it is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub(crate) struct Options {
    /// A strategic or merge patch may change `metadata.name`.
    pub allow_name_change: bool,
    /// A strategic or merge patch may change `kind`.
    pub allow_kind_change: bool,
    /// A strategic or merge patch may change `metadata.namespace`.
    pub allow_namespace_change: bool,
    /// A patch that matches nothing is fine.
    pub allow_no_match: bool,
    /// What the patch writes is not checked against schemas and the API server's rules.
    pub allow_invalid: bool,
    /// A value replaces the old one even if keys, items or lines are lost, as in kustomize.
    pub allow_overwrite: bool,
    /// A warning fails the run.
    pub deny_warnings: bool,
    /// `add` and `merge` create every missing parent.
    pub create_parents: bool,
    /// A change to a ConfigMap or Secret sets a checksum annotation on the pod templates that use it, so that their pods restart.
    pub roll_workloads: bool,
    /// JSON patches follow RFC 6902 to the letter.
    pub strict: bool,
}

impl Options {
    /// Whether a patch may drop what it does not ask to remove.
    pub(super) fn allows_loss(self) -> bool {
        self.allow_overwrite || self.strict
    }
}

/// As a config spells them.
pub(crate) static OPTIONS: LazyLock<&[&str]> = LazyLock::new(field_names::<Options>);
