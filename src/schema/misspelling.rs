//! What the author of a field that a type lacks probably meant.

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

    /// A field with nearly this name, else the nearest with this name inside the map, else anywhere in the kind.
    pub fn meant(&self) -> Option<Misspelling> {
        let (key, (root, root_keys)) = (self.key, self.root);
        let names = || self.map.fields().map(|(name, _)| name);
        if let Some(meant) = near_miss(key, names()) {
            return Some(Misspelling::Of(meant.to_owned()));
        }
        let inside = self.map.find_field(key).map(|rest| format!("{}{rest}", self.at));
        let is_identity = inside.is_none() && IDENTITY_FIELDS.iter().any(|keys| keys.last() == Some(&key));
        let path = inside.or_else(|| Some(format!("{}{}", Path::of_keys(root_keys), root.find_field(key)?)))?;
        // A volume's `secret` has `secretName` where others have `name`.
        let longer: Vec<_> = names().filter(|name| ends_in_word(name, key)).collect();
        Some(match longer[..] {
            [meant] if is_identity && !self.at.is_root() => Misspelling::Of(meant.to_owned()),
            _ if is_identity => Misspelling::Misplaced,
            _ => Misspelling::BelongsAt(path),
        })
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
