//! What tells the items of a list apart, and how an item is named by it.

use std::hash::{Hash, Hasher};

use krm_fn::yaml::NodeRef;

use crate::schema::{DeclaredKey, Identity, ListSchema, default_of_key, part_of};

/// What tells the items of one list apart.
#[derive(Clone, Copy)]
pub(crate) enum ItemKey<'a> {
    Declared(DeclaredKey<'a>),
    Identity(&'static Identity),
    /// Nothing but their whole values.
    None,
}

impl<'a> ItemKey<'a> {
    /// The schema's key or, with none, the identity that `guess` finds.
    pub fn of(schema: &ListSchema<'a>, guess: impl FnOnce() -> Option<&'static Identity>) -> Self {
        match schema.key {
            Some((key, _)) => Self::Declared(key),
            None => guess().map_or(Self::None, Self::Identity),
        }
    }

    pub fn parts(self) -> impl Iterator<Item = &'a str> + Clone {
        let declared = if let Self::Declared(DeclaredKey::Fields(fields)) = self { fields } else { &[] };
        let inferred = if let Self::Identity(identity) = self { identity.parts } else { &[] };
        declared.iter().map(String::as_str).chain(inferred.iter().copied())
    }

    /// The step of a pointer that names an item: a selector if it can be one, else `index`.
    pub fn label(self, item: NodeRef<'_>, index: usize) -> String {
        let named = self.parts().find_map(|part| Some((part, part_of(item, part)?.as_text()?)));
        const LONGEST: usize = 256;
        match named.or_else(|| item.as_text().map(|text| ("", text))).filter(|(_, text)| text.len() <= LONGEST) {
            Some((part, text)) => ["[", part, "=", text, "]"].concat(),
            None => index.to_string(),
        }
    }

    /// Whether the item states none of its key. A part with a default does not count beside others.
    pub fn is_missing_in(self, item: NodeRef<'_>) -> bool {
        let Self::Declared(DeclaredKey::Fields(parts)) = self else { return false };
        !parts.iter().any(|part| (parts.len() == 1 || default_of_key(part).is_none()) && part_of(item, part).is_some())
    }

    /// Whether the item lacks the part of its key that no item of a built-in list may lack.
    pub fn lacks_first_part(self, item: NodeRef<'_>) -> bool {
        matches!(self, Self::Declared(DeclaredKey::Fields([first, ..])) if part_of(item, first).is_none())
    }
}

impl Hash for ItemKey<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().for_each(|part| part.hash(state));
    }
}

/// The step that names an item of the list under `field`, where no schema is at hand.
pub(crate) fn item_label(field: &str, item: NodeRef<'_>, index: usize) -> String {
    Identity::of(field, [item].into_iter()).map_or(ItemKey::None, ItemKey::Identity).label(item, index)
}

/// Keys match by text or by value: `80` is `"80"`, `80.0` and `0x50`.
pub(super) fn is_same_key(a: NodeRef<'_>, b: NodeRef<'_>) -> bool {
    match (a.as_text(), b.as_text()) {
        (Some(a), Some(b)) if a == b => true,
        _ => a == b,
    }
}
