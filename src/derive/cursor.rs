//! Where a value is in a resource, so that a patch can be tried on that value alone.

use krm_fn::yaml::{Node, NodeRef};

use crate::align::{Alignment, Features, ItemKey};
use crate::document;
use crate::patch::{Body, Options, PatchType};
use crate::problem::Secrecy;
use crate::schema::{DeclaredKey, Identity, SchemaCursor, part_of};

const ANY_ITEM: &str = "*";

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    keys: Vec<&'a str>,
    pub schema: SchemaCursor<'a>,
    secrecy: Secrecy,
    resource: NodeRef<'a>,
    is_in_string: bool,
}

/// An old and a new list, with the items paired that are equal or have the same key.
pub(super) struct ListPair<'a, 'n> {
    pub alignment: Alignment<'n>,
    pub key: ItemKey<'a>,
    /// The cursor for any of the items.
    pub items: Cursor<'a>,
}

impl<'a> Cursor<'a> {
    pub fn root(schema: SchemaCursor<'a>, resource: NodeRef<'a>) -> Self {
        Self { keys: Vec::new(), schema, secrecy: Secrecy::of(resource), resource, is_in_string: false }
    }

    fn child(&self, key: &'a str, schema: SchemaCursor<'a>) -> Self {
        Self { keys: [self.keys.as_slice(), &[key]].concat(), schema, ..*self }
    }

    pub fn field(&self, key: &'a str) -> Self {
        self.child(key, self.schema.field(key))
    }

    /// The key that the value is under.
    pub fn field_name(&self) -> &'a str {
        self.keys.last().copied().unwrap_or_default()
    }

    /// Pairs the items of the list here.
    pub fn pair_lists<'n>(&self, old: NodeRef<'n>, new: NodeRef<'n>) -> ListPair<'a, 'n> {
        let schema = self.schema.list(self.field_name(), Some(old), new.items());
        let key = ItemKey::of(&schema, || Identity::of_list(self.field_name(), old));
        let mut alignment = Alignment::new(old.items(), new.items());
        alignment.pair_by(|item| key_of(item, key));
        ListPair { alignment, key, items: self.child(ANY_ITEM, schema.items) }
    }

    /// The root of the document that the string here holds.
    pub fn document(&self) -> Self {
        Self { schema: SchemaCursor::UNKNOWN, is_in_string: true, ..self.clone() }
    }

    pub fn is_base64(&self) -> bool {
        !self.is_in_string && matches!(self.keys[..], [map, _] if document::holds_base64(self.resource, map))
    }

    pub fn depth(&self) -> usize {
        self.keys.len()
    }

    /// How many lists are around the value. For each of them, all that is inside it is tried again.
    pub fn list_depth(&self) -> usize {
        self.keys.iter().filter(|&&key| key == ANY_ITEM).count()
    }

    /// About how long a pointer to here is.
    pub fn pointer_length(&self) -> usize {
        const SELECTOR: usize = "[name=app]".len();
        self.keys.iter().map(|&key| 1 + if key == ANY_ITEM { SELECTOR } else { key.len() }).sum()
    }

    /// Whether the map here may be written out whole. A Secret's unchanged values stay out of the config.
    pub fn may_restate_map(&self) -> bool {
        self.secrecy == Secrecy::Open && !self.is_in_string && !matches!(self.keys.as_slice(), [] | ["metadata"])
    }

    /// What this patch makes of `value`, unless it causes a problem that another patch might avoid.
    pub fn apply(&self, patch: &Node, value: NodeRef<'_>) -> Option<Node> {
        // Below the root, `op` and `path` are fields like any other.
        let stated = (patch.view().is_map() && !self.keys.is_empty()).then_some(PatchType::Strategic);
        let (options, mut problems) = (Options::default(), Vec::new());
        let body = Body::compile(patch.view(), stated, options, &mut problems).filter(|_| problems.is_empty())?;
        let (result, problems) = body.try_on(value, &self.keys, self.schema)?;
        problems.is_empty().then_some(result)
    }
}

/// Only then may a value be written out whole to save space, since that would undo later changes to what stays.
pub(super) fn is_mostly_gone(old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    Features::of(old).percent_in(Features::of(new)) < 50
}

/// The parts of an item's key, if it has any of them.
pub(super) fn key_of<'n>(item: NodeRef<'n>, key: ItemKey<'_>) -> Option<Vec<Option<NodeRef<'n>>>> {
    let parts: Vec<_> = key.parts().map(|part| part_of(item, part)).collect();
    let is_lone = matches!(key, ItemKey::Declared(DeclaredKey::LoneContainer));
    (is_lone || parts.iter().any(Option::is_some)).then_some(parts)
}
