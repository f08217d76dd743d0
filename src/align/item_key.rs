//! What tells the items of a list apart, and how an item is named by it.

use std::hash::{Hash, Hasher};

use krm_fn::yaml::{Node, NodeRef};

use crate::path;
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

    /// The selector that tells the item at `index` from the others.
    pub fn label(self, list: NodeRef<'_>, index: usize) -> Option<String> {
        path::label_of(list, index, self.parts())
    }

    /// The same for an item that `patch` is about to be merged into.
    pub fn lasting_label(self, list: NodeRef<'_>, index: usize, patch: NodeRef<'_>) -> Option<String> {
        path::lasting_label_of(list, index, self.parts(), patch)
    }

    /// The same for an item that is about to join the list.
    pub fn new_label(self, list: NodeRef<'_>, item: NodeRef<'_>) -> Option<String> {
        path::new_label_of(list, item, self.parts())
    }

    /// What a message calls an item, such as `[name=app]`. Other items may have the same key.
    pub fn describe(self, item: NodeRef<'_>, index: usize) -> String {
        let label = self.new_label(Node::list().view(), item).unwrap_or_else(|| format!("[{index}]"));
        // An autoscaler's metrics mostly share their type.
        let metric = self.parts().skip(1).filter(|part| part.ends_with(".name") && label.starts_with("[type="));
        metric.fold(label.clone(), |label, part| match part_of(item, part) {
            Some(name) => format!("{label}[{part}={}]", name.text()),
            None => label,
        })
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

/// Keys match by text or by value: `80` is `"80"`, `80.0` and `0x50`.
pub(crate) fn is_same_key(a: NodeRef<'_>, b: NodeRef<'_>) -> bool {
    match (a.as_text(), b.as_text()) {
        (Some(a), Some(b)) if a == b => true,
        _ => a == b,
    }
}
