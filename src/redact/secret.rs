//! How a Secret is recognised, and where it keeps its values.

use krm_fn::yaml::NodeRef;

use crate::nearest::near_miss;

/// The one field that holds a Secret's values wherever it stands, since no other kind has it.
pub(crate) const STRING_DATA: &str = "stringData";
/// The maps of keys and values. A Secret has no `binaryData`, but a ConfigMap that becomes one keeps it.
pub(crate) const DATA_FIELDS: [&str; 3] = ["data", STRING_DATA, "binaryData"];
/// Any other field of a Secret is its data, or data that a typo or wrong indentation has put there.
pub(crate) const OPEN_FIELDS: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];
/// The annotation in which `kubectl apply` keeps a copy of the whole resource, a Secret's values included.
pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Whether a kind is `Secret`, or a typo of it.
pub(crate) fn is_kind(kind: &str) -> bool {
    near_miss(kind, ["Secret"]).is_some()
}

/// Whether a key is one of [`DATA_FIELDS`], a typo of one, or a field such as `encryptedData`.
pub(crate) fn is_data_key(key: &str) -> bool {
    let ends_in_data = key.get(key.len().saturating_sub(4)..).is_some_and(|end| end.eq_ignore_ascii_case("data"));
    (ends_in_data && near_miss(key, ["metadata"]).is_none())
        || (key.starts_with("st") && near_miss(key, [STRING_DATA]).is_some())
}

/// Whether a map says that it is a Secret. A reference to one does so too.
pub(crate) fn is_kind_of(node: NodeRef<'_>) -> bool {
    node.get("kind").is_some_and(|kind| is_kind(kind.text()))
}

/// Whether a field of an operation or of an entry of `patches`, as in Flux's `Kustomization`, writes to a Secret.
pub(crate) fn is_written_by(map: NodeRef<'_>, key: &str) -> bool {
    match key {
        "value" => map.get("path").is_some_and(|path| path.text().contains(STRING_DATA)),
        "patch" => map.get("target").is_some_and(is_kind_of),
        _ => false,
    }
}
