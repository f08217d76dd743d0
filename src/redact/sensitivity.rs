//! How a Secret is recognised, and how much of each value in it is hidden.

use krm_fn::yaml::NodeRef;

use crate::nearest::near_miss;

/// The one field that holds a Secret's values wherever it stands, since no other kind has it.
pub(super) const STRING_DATA: &str = "stringData";
/// The map of a ConfigMap whose values are in base64.
pub(super) const BINARY_DATA: &str = "binaryData";
/// Any other field of a Secret is its data, or data that a typo or wrong indentation has put there.
pub(super) const OPEN_FIELDS: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];
/// The same for its `metadata`, but for `annotations`.
pub(super) const METADATA_FIELDS: [&str; 11] = [
    "name",
    "namespace",
    "labels",
    "finalizers",
    "ownerReferences",
    "generateName",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
];

/// From the least hidden to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sensitivity {
    #[default]
    Open,
    /// In an ExternalSecret or a PushSecret, whose `data` only says where values are kept. A `template` may hold some.
    InReference,
    /// In a Secret, or in a kind such as ClusterSecret, but not in its data.
    InSecret,
    /// The `metadata` of a Secret.
    Metadata,
    /// The root of a Secret.
    Secret,
    /// A map whose keys may be shown, and nothing else.
    KeysOnly,
    Hidden,
}

impl Sensitivity {
    /// For the root of a resource. A typo of `Secret` counts as one.
    pub fn of_kind(kind: &str) -> Self {
        let singular = kind.trim_end_matches("List").trim_end_matches('s');
        match () {
            () if near_miss(kind, ["Secret"]).is_some() => Self::Secret,
            () if singular.ends_with("ExternalSecret") || singular.ends_with("PushSecret") => Self::InReference,
            () if singular.ends_with("Secret") || kind == "SecretGenerator" => Self::InSecret,
            () => Self::Open,
        }
    }

    /// By the `kind` of a map, which may also be a target or a reference.
    pub fn of_kind_in(map: NodeRef<'_>) -> Self {
        map.get("kind").map_or(Self::Open, |kind| Self::of_kind(kind.text()))
    }

    /// For the value under a key.
    pub fn under(self, key: &str) -> Self {
        match self {
            Self::KeysOnly | Self::Hidden => Self::Hidden,
            _ if key == STRING_DATA => Self::KeysOnly,
            Self::Open if key == "secretGenerator" => Self::InSecret,
            Self::InSecret if key == "literals" => Self::Hidden,
            Self::Secret if key == "metadata" => Self::Metadata,
            Self::Metadata if METADATA_FIELDS.contains(&key) => Self::InSecret,
            Self::Metadata => Self::KeysOnly,
            // kubectl, kapp, Rancher and OpenShift all keep copies of a Secret's values in its annotations.
            Self::Secret | Self::InSecret if is_data_key(key) || key == "annotations" => Self::KeysOnly,
            Self::Secret | Self::InSecret => Self::InSecret,
            Self::InReference if key == "template" => Self::InSecret,
            Self::InReference | Self::Open => self,
        }
    }

    /// Like [`Sensitivity::under`], where the map itself is at hand.
    pub fn of_field(self, map: NodeRef<'_>, key: &str) -> Self {
        match self {
            _ if is_patch_for_secret(map, key) => Self::Hidden,
            Self::Secret if !OPEN_FIELDS.contains(&key) && Self::of_kind_in(map) == Self::Secret => Self::KeysOnly,
            _ => self.under(key),
        }
    }

    /// Takes in what a value says of itself, as a Secret does that is nested in another resource.
    pub fn with_value(self, value: NodeRef<'_>) -> Self {
        let own = Self::of_kind_in(value);
        // A mere reference to a Secret has none of these fields.
        let is_resource =
            || value.fields().any(|(key, _)| matches!(key, "metadata" | "spec" | "literals") || is_data_key(key));
        if own > self && is_resource() { own } else { self }
    }
}

/// Whether a key is `data`, `stringData`, a typo of those, or a field such as `binaryData`.
pub(super) fn is_data_key(key: &str) -> bool {
    let ends_in_data = key.get(key.len().saturating_sub(4)..).is_some_and(|end| end.eq_ignore_ascii_case("data"));
    (ends_in_data && near_miss(key, ["metadata"]).is_none())
        || (key.starts_with("st") && near_miss(key, [STRING_DATA]).is_some())
}

/// Whether this could be the key of a Secret, an annotation or a directive. In any other, a value has run into the key.
pub(super) fn is_name(key: &str) -> bool {
    key.chars().all(|c| c.is_ascii_alphanumeric() || "-._/~$*".contains(c))
}

/// Whether a field of an operation or of an entry of `patches`, as in Flux's `Kustomization`, writes to a Secret.
pub(super) fn is_patch_for_secret(map: NodeRef<'_>, key: &str) -> bool {
    match key {
        "value" => map.get("path").is_some_and(|path| path.text().contains(STRING_DATA)),
        "patch" => map.get("target").is_some_and(|target| Sensitivity::of_kind_in(target) >= Sensitivity::InSecret),
        _ => false,
    }
}
