//! Which key a list has: a schema's, or that of the Kubernetes shape which it has.

use std::hash::{Hash, Hasher};

use krm_fn::yaml::NodeRef;

use super::cursor::{KeySource, KindClass, Layer, SchemaCursor};
use super::shapes;
use super::table::{ListRule, Type};

/// A list's key, as a schema or a shape gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeclaredKey<'a> {
    Fields(&'a [String]),
    /// Each item is its own key.
    Set,
    /// One nameless container stands for the only one there.
    LoneContainer,
}

/// Where new items go if the patch names no existing one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    First,
    Last,
}

pub(crate) struct ListSchema<'a> {
    pub key: Option<(DeclaredKey<'a>, KeySource)>,
    pub items: SchemaCursor<'a>,
    pub placement: Placement,
}

impl<'a> SchemaCursor<'a> {
    /// How the list here, under the key `field`, merges, given the items that it has and those that a patch brings.
    pub fn list<'n>(
        self,
        field: &str,
        base: Option<NodeRef<'n>>,
        patch: impl Iterator<Item = NodeRef<'n>> + Clone,
    ) -> ListSchema<'a> {
        let declared = self.declared_key();
        let by_own_strategy = self.class == KindClass::BuiltIn && matches!(declared, Some((_, KeySource::BuiltIn)));
        let goes_first = by_own_strategy || shapes::name_ends_in(field, "initcontainers");
        let placement = if goes_first { Placement::First } else { Placement::Last };
        let by_schema = ListSchema { key: declared, items: self.step(Layer::item), placement };
        if by_schema.items.first().is_some_and(|layer| matches!(layer.origin, KeySource::BuiltIn | KeySource::Shape)) {
            return by_schema;
        }
        let all = AllItems { base, patch };
        if let Some(model) = self.shape_named(field).filter(|model| model.holds_only_fields_of(&all)) {
            let (items, shape_key) = (model.step(Layer::item), model.declared_key());
            let is_lone = items.is_container()
                && base.is_none_or(|base| base.len() <= 1)
                && all.patch.clone().map(|item| item.get("name")).eq([None]);
            let key = match declared {
                _ if is_lone => Some((DeclaredKey::LoneContainer, KeySource::Shape)),
                Some((key, _)) => declared.filter(|_| shape_key.is_some_and(|(shape_key, _)| shape_key == key)),
                None => shape_key.filter(|(key, _)| key.is_present_in(&all)),
            };
            if key.is_some() {
                return ListSchema { key, items, placement };
            }
        }
        // Tekton's steps are containers with more fields.
        let is_steps = declared.is_none() && self.class == KindClass::Tekton && matches!(field, "steps" | "sidecars");
        let as_containers = is_steps.then(|| self.shape_named("containers")).flatten().and_then(|model| {
            let key = model.declared_key().filter(|(key, _)| key.is_present_in(&all))?;
            Some(ListSchema { key: Some(key), items: model.step(Layer::item), placement })
        });
        as_containers.unwrap_or(by_schema)
    }

    fn declared_key(self) -> Option<(DeclaredKey<'a>, KeySource)> {
        self.layers.into_iter().flatten().find_map(|layer| match layer.of {
            Type::List(_, ListRule::Keys(keys)) => Some((DeclaredKey::Fields(keys), layer.origin)),
            Type::List(_, ListRule::Set) => Some((DeclaredKey::Set, layer.origin)),
            _ => None,
        })
    }

    /// The built-in list that a list under this key may be a copy of.
    fn shape_named(self, field: &str) -> Option<Self> {
        shapes::model_for(field).map(|model| Self::bundled_field(model, KeySource::Shape, self.class))
    }

    /// Whether each item is a map of only the fields that this list's items have, and directives.
    fn holds_only_fields_of<'n>(self, items: &AllItems<'n, impl Iterator<Item = NodeRef<'n>> + Clone>) -> bool {
        self.first().and_then(Layer::item).and_then(Layer::object).is_some_and(|(type_name, fields)| {
            items.pass(ItemType { name: type_name, fields }, |ItemType { fields, .. }, item| {
                item.is_map() && item.fields().all(|(name, _)| name.starts_with('$') || fields.contains_key(name))
            })
        })
    }
}

impl DeclaredKey<'_> {
    /// Whether each item states the key's first field.
    fn is_present_in<'n>(self, items: &AllItems<'n, impl Iterator<Item = NodeRef<'n>> + Clone>) -> bool {
        let Self::Fields([first, ..]) = self else { return true };
        items.pass(first, |first, item| item.get(first).and_then(NodeRef::as_text).is_some())
    }
}

/// The items that a list has, and those that a patch brings.
struct AllItems<'n, I> {
    base: Option<NodeRef<'n>>,
    patch: I,
}

impl<'n, I: Iterator<Item = NodeRef<'n>> + Clone> AllItems<'n, I> {
    fn pass<P: Copy + Hash>(&self, parameters: P, test: fn(P, NodeRef<'n>) -> bool) -> bool {
        let fails =
            |base: NodeRef<'n>| base.any_item((parameters, test), |(parameters, test), item| !test(parameters, item));
        self.patch.clone().all(|item| test(parameters, item)) && !self.base.is_some_and(fails)
    }
}

/// A built-in type, which its name identifies.
#[derive(Clone, Copy)]
struct ItemType<'a> {
    name: &'a str,
    fields: &'a super::table::Object,
}

impl Hash for ItemType<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
