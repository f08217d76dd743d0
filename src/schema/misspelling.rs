//! What the author of a field that a type lacks probably meant.

use super::facts;
use super::layer::Layer;
use crate::nearest::near_miss;
use crate::path::{IDENTITY_FIELDS, Location, Path, Step};
use crate::problem::Misspelling;

/// A key of a map whose type has no such field.
pub(crate) struct UnknownField<'a> {
    pub key: &'a str,
    /// The map's type.
    pub map: Layer<'a>,
    /// The map's path, with `*` for each item.
    pub at: Path,
    /// The type of the resource or of its pod template, and the keys that lead there.
    pub root: (Layer<'a>, &'a [&'a str]),
}

impl<'a> UnknownField<'a> {
    pub fn new(key: &'a str, map: Layer<'a>, at: Location<'_>, root: (Layer<'a>, &'a [&'a str])) -> Self {
        Self { key, map, at: with_any_item(&at.to_path()), root }
    }

    /// `None` if the key may well be a field of a newer version.
    pub fn meant(&self) -> Option<Misspelling> {
        let names = || self.map.fields().map(|(name, _)| name);
        if let Some(meant) = near_miss(self.key, names()) {
            return Some(Misspelling::Of(meant.to_owned()));
        }
        if names().eq(["matchExpressions", "matchLabels"]) {
            return Some(Misspelling::Under(&["matchLabels"]));
        }
        let is_metadata = self.map.object().is_some_and(|(name, _)| name == facts::OBJECT_META);
        let is_no_field_name = self.key.contains(['.', '/', ' ', '=']);
        self.at_another_depth()
            .or(is_metadata.then_some(Misspelling::Under(&["labels", "annotations"])))
            .or(is_no_field_name.then_some(Misspelling::Misplaced))
    }

    /// The nearest field of this name inside the map, else anywhere in the kind.
    fn at_another_depth(&self) -> Option<Misspelling> {
        let (key, (root, root_keys)) = (self.key, self.root);
        let from_root = |rest: String| format!("{}{rest}", Path::of_keys(root_keys));
        // A CRD does not spell out `metadata`.
        let in_metadata = matches!(key, "name" | "namespace" | "labels" | "annotations" | "finalizers");
        let in_metadata = in_metadata.then(|| from_root(format!("/metadata/{key}")));
        let inside = || Some(format!("{}{}", self.at, self.map.find_field(key)?));
        if let Some(path) = in_metadata.clone().filter(|_| self.at.is_root()).or_else(inside) {
            return Some(Misspelling::BelongsAt(path));
        }
        if !IDENTITY_FIELDS.iter().any(|keys| keys.last() == Some(&key)) {
            return root.find_field(key).map(from_root).or(in_metadata).map(Misspelling::BelongsAt);
        }
        // A volume's `secret` has `secretName` where others have `name`.
        let longer: Vec<_> = self.map.fields().map(|(name, _)| name).filter(|name| ends_in_word(name, key)).collect();
        Some(if let [meant] = longer[..] { Misspelling::Of(meant.to_owned()) } else { Misspelling::Misplaced })
    }

    /// `Container` for a type with a name. Those of a CRD have none, and go by kind and field: "HelmRelease's `spec`".
    pub fn type_name(&self) -> String {
        if self.map.is_named() || self.at.is_root() {
            short_name(self.map).to_owned()
        } else {
            let holder = self.at.steps().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
            let holder = holder.filter(|key| *key != "*").last().unwrap_or_default();
            format!("{}'s `{holder}`", short_name(self.root.0))
        }
    }
}

/// The same path with `*` for each item.
pub(crate) fn with_any_item(path: &Path) -> Path {
    path.steps().map(|step| if matches!(step, Step::Item { .. }) { Step::Key("*") } else { step }).collect()
}

/// Whether the last word of a name in camel case is `word`.
fn ends_in_word(name: &str, word: &str) -> bool {
    name.rfind(char::is_uppercase).is_some_and(|start| name[start..].eq_ignore_ascii_case(word))
}

fn short_name(layer: Layer<'_>) -> &str {
    let name = layer.object().map_or("", |(name, _)| name);
    name.split_once('#').map_or_else(|| name.rsplit('.').next().unwrap_or(name), |(hint, _)| hint)
}
