//! Where a Secret is involved: which keys and values of a patch, a config or a pointer are surely no part of its data.
//!
//! Only what is recognised is shown, because a slip in indentation or quoting can put a value anywhere, also in a key.

use krm_fn::yaml::NodeRef;

use crate::nearest::near_miss;
use crate::patch::OPTIONS;
use crate::problem::secret::is_data_key;

/// What a map or list is, judging by the keys that lead to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    /// The root of a resource, a patch or a config, an entry of `patches`, or an operation.
    Top,
    /// A target, options, or an entry of `mergeKeys`.
    Settings,
    Metadata,
    /// Ordinary fields, as in a `spec`.
    Fields,
    /// The map of a Secret's keys and values.
    Data,
    /// One of those values.
    Value,
}

const HEADER: &[&str] = &["apiVersion", "kind", "$patch"];
const INSTRUCTIONS: &[&str] = &["op", "path", "from", "optional", "ifAbsent", "after", "type", "at"];
const OTHER_TOP_FIELDS: &[&str] = &["spec", "status", "immutable", "objects", "items", "$retainKeys"];
const SETTINGS_FIELDS: &[&str] = &["target", "targets", "exclude", "options", "mergeKeys"];
/// The fields of a target and of an entry of `mergeKeys`.
const SETTINGS: &[&str] =
    &["group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector", "path", "keys"];
const IDENTITY: &[&str] = &["name", "namespace"];
const OTHER_METADATA: &[&str] = &["labels", "finalizers", "ownerReferences", "generateName"];

fn is_among(key: &str, names: &[&str]) -> bool {
    names.contains(&key) || near_miss(key, names.iter().copied()).is_some()
}

/// What a key of a Secret may be made of, and a directive or a pointer's escape.
fn is_name(key: &str) -> bool {
    key.chars().all(|c| c.is_ascii_alphanumeric() || "-._/~$*".contains(c))
}

impl Zone {
    /// The zone of the value under a key or a pointer's step; `None` if even that key is not to be shown.
    pub fn under(self, key: &str) -> Option<Self> {
        let is = |names: &[&str]| is_among(key, names);
        // `[=text]` quotes a value, and `[name=text]` a name.
        let is_selector = key.strip_prefix('[').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        Some(match self {
            Self::Fields if is_selector => Self::Fields,
            _ if !is_name(key) => return None,
            Self::Data => Self::Value,
            Self::Top | Self::Metadata | Self::Fields if is_data_key(key) || is(&["annotations"]) => Self::Data,
            Self::Top | Self::Fields if is(&["value"]) && key != "values" => Self::Value,
            Self::Top | Self::Fields if is(&["patch", "patches"]) && key != "path" && key != "$patch" => Self::Top,
            Self::Top | Self::Settings if is(SETTINGS_FIELDS) => Self::Settings,
            Self::Fields if key == "options" || key == "mergeKeys" => Self::Settings,
            Self::Top if is(&["metadata"]) => Self::Metadata,
            Self::Top if is(HEADER) || is(INSTRUCTIONS) || is(OTHER_TOP_FIELDS) => Self::Fields,
            Self::Settings if is(SETTINGS) || is(&OPTIONS) => Self::Fields,
            Self::Metadata if is(IDENTITY) || is(OTHER_METADATA) => Self::Fields,
            Self::Fields => Self::Fields,
            _ => return None,
        })
    }

    /// The zone of the items of a list in this one.
    pub fn of_items(self) -> Self {
        if self == Self::Data { Self::Value } else { self }
    }

    /// Whether the scalar under `key` in `map`, which is in this zone, says what to do and is no data.
    pub fn is_instruction(self, map: NodeRef<'_>, key: &str) -> bool {
        // A short word near an instruction, such as `kid` or `pat`, may well be the key of a secret.
        let is = |names: &[&str]| names.contains(&key) || (key.len() >= 8 && is_among(key, names));
        let is_entry_or_operation =
            || ["op", "value", "patch", "target", "targets"].iter().any(|key| map.get(key).is_some());
        match self {
            Self::Top => is(HEADER) || (is(INSTRUCTIONS) && is_entry_or_operation()),
            Self::Settings => is(SETTINGS) || is(&OPTIONS),
            Self::Metadata => is(IDENTITY),
            Self::Fields | Self::Data => key == "$patch",
            Self::Value => false,
        }
    }
}

/// The start of a pointer that may be shown and, if that is all of it, the zone that it leads to.
pub(super) fn follow(pointer: &str) -> (&str, Option<Zone>) {
    let (mut zone, mut end) = (Zone::Top, 0);
    for (index, step) in pointer.split('/').enumerate() {
        if index > 0 || !step.is_empty() {
            let Some(next) = zone.under(step) else { return (&pointer[..end], None) };
            (zone, end) = (next, end + usize::from(index > 0) + step.len());
        }
    }
    (pointer, Some(zone))
}
