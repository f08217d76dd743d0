//! A place in a resource, and what the schemas say of it.

use std::collections::VecDeque;

use foldhash::HashSet;
use krm_fn::ApiVersion;

use super::bundled;
use super::facts::{self, EitherOr};
use super::table::{Dialect, KindName, Object, Table, Type};

/// Which rules hold for lists with no key, and for `[]` and `null`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KindClass {
    BuiltIn,
    Custom,
    /// Custom, with `steps` and `sidecars` that merge by name.
    Tekton,
}

/// On whose word a list has its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeySource {
    /// The config's `mergeKeys`.
    User,
    /// The schema of a built-in kind, or of `metadata`.
    BuiltIn,
    /// A CRD among the items.
    CrdAmongItems,
    /// The config's `schemas`.
    ConfiguredSchema,
    /// A CRD that comes with the program.
    BundledCrd,
    /// The list looks like one of Kubernetes' own.
    Shape,
}

#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    /// `None` for the bundled table.
    table: Option<&'a Table>,
    pub of: &'a Type,
    pub origin: KeySource,
}

/// The coarse type that a schema wants at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    /// A schema has the field, and takes anything in it.
    Anything,
    String,
    Number,
    Boolean,
    NumberOrString,
    Map,
    List,
}

/// The fields of a map of which only one may be set.
pub(crate) enum Alternatives<'a> {
    Fields(Vec<&'a str>),
    UpdateStrategy,
}

#[derive(Clone, Copy)]
pub(crate) struct SchemaCursor<'a> {
    /// The schemas that know this place, in the order of their say.
    pub(super) layers: [Option<Layer<'a>>; 3],
    pub class: KindClass,
    /// Whether the schema has the fields of this very version, so that a field which it lacks is suspect.
    is_exact: bool,
    is_custom_root: bool,
}

impl<'a> Layer<'a> {
    pub fn object(self) -> Option<(&'a str, &'a Object)> {
        let Type::Object(name) = self.of else { return None };
        let own = self.table.and_then(|table| table.objects.get(name));
        Some((name, own.or_else(|| bundled::object(name))?))
    }

    fn field(self, name: &str) -> Option<Self> {
        let of = match self.of {
            Type::Map(values) => Some(&**values).filter(|values| **values != Type::Any),
            _ => self.object()?.1.get(name),
        };
        Some(Self { of: of?, ..self })
    }

    pub fn item(self) -> Option<Self> {
        if let Type::List(items, _) = self.of { Some(Self { of: items, ..self }) } else { None }
    }
}

impl<'a> SchemaCursor<'a> {
    /// A place that no schema knows, such as a document inside a string.
    pub const UNKNOWN: Self =
        Self { layers: [None; 3], class: KindClass::Custom, is_exact: false, is_custom_root: false };

    fn bundled(of: &'a Type, origin: KeySource, class: KindClass) -> Self {
        let is_exact = origin == KeySource::BuiltIn;
        Self { layers: [Some(Layer { table: None, of, origin }), None, None], class, is_exact, is_custom_root: false }
    }

    /// A field of a built-in type.
    pub(super) fn bundled_field((object, field): (&str, &str), origin: KeySource, class: KindClass) -> Self {
        let of = bundled::object(object).and_then(|object| object.get(field));
        of.map_or(Self { class, ..Self::UNKNOWN }, |of| Self::bundled(of, origin, class))
    }

    /// A version that has been removed is read by the kind's newest.
    pub(super) fn of_built_in_kind(api: ApiVersion<'_>, kind: &str) -> Option<Self> {
        let group = facts::current_group(api.group, kind);
        let versions = bundled::versions(Dialect::BuiltIn, group, kind);
        let exact = versions.iter().find(|(version, _)| *version == api.version && group == api.group);
        let is_stable = |version: &str| !version.contains("alpha") && !version.contains("beta");
        let (_, root) = exact.or_else(|| versions.iter().max_by_key(|(version, _)| (is_stable(version), *version)))?;
        Some(Self {
            is_exact: exact.is_some() || !facts::was_reshaped(group, kind),
            ..Self::bundled(root, KeySource::BuiltIn, KindClass::BuiltIn)
        })
    }

    pub(super) fn of_custom_kind(api: ApiVersion<'_>, kind: &str, [crd, configured]: [Option<&'a Table>; 2]) -> Self {
        let of_table = |table: Option<&'a Table>, origin| {
            let kinds = Some(&table?.kinds).filter(|kinds| !kinds.is_empty())?;
            let name = KindName { group: api.group.to_owned(), kind: kind.to_owned(), version: api.version.to_owned() };
            Some(Layer { table, of: &kinds.get(&name)?.1, origin })
        };
        let bundled =
            bundled::versions(Dialect::Custom, api.group, kind).iter().find(|(version, _)| *version == api.version);
        let layers = [
            of_table(crd, KeySource::CrdAmongItems),
            of_table(configured, KeySource::ConfiguredSchema),
            bundled.map(|(_, of)| Layer { table: None, of, origin: KeySource::BundledCrd }),
        ];
        let class = if api.group.ends_with("tekton.dev") { KindClass::Tekton } else { KindClass::Custom };
        Self { layers, class, is_exact: false, is_custom_root: true }
    }

    pub fn pod_template() -> Self {
        Self::bundled_field(("core.v1.PodTemplate", "template"), KeySource::BuiltIn, KindClass::BuiltIn)
    }

    pub(super) fn first(self) -> Option<Layer<'a>> {
        self.layers.into_iter().flatten().next()
    }

    pub(super) fn step(self, step: impl Fn(Layer<'a>) -> Option<Layer<'a>>) -> Self {
        Self { layers: self.layers.map(|layer| layer.and_then(&step)), is_custom_root: false, ..self }
    }

    pub fn field(self, name: &str) -> Self {
        if self.is_custom_root && name == "metadata" {
            return Self::bundled_field((facts::POD_TEMPLATE, name), KeySource::BuiltIn, self.class);
        }
        self.step(|layer| layer.field(name))
    }

    pub fn expected(self) -> Option<Expected> {
        let mut types = self.layers.into_iter().flatten().map(|layer| layer.of);
        Some(match types.clone().find(|of| **of != Type::Any).or_else(|| types.next())? {
            Type::Any => Expected::Anything,
            Type::String => Expected::String,
            Type::Number => Expected::Number,
            Type::Boolean => Expected::Boolean,
            Type::NumberOrString => Expected::NumberOrString,
            Type::Map(_) | Type::Object(_) => Expected::Map,
            Type::List(..) => Expected::List,
        })
    }

    /// Whether this is a built-in type where Kubernetes itself puts it, and no guess from a shape.
    pub fn is_built_in(self) -> bool {
        self.first().is_some_and(|layer| layer.origin == KeySource::BuiltIn)
    }

    /// Whether this is a map of scalars under keys of the user's choice, as labels are.
    pub fn is_map_of_scalars(self) -> bool {
        self.first().is_some_and(
            |layer| matches!(layer.of, Type::Map(values) if matches!(**values, Type::String | Type::NumberOrString)),
        )
    }

    fn type_name(self) -> Option<&'a str> {
        if let Type::Object(name) = self.first()?.of { Some(name) } else { None }
    }

    pub fn is_container(self) -> bool {
        self.type_name() == Some(facts::CONTAINER)
    }

    pub fn is_env_var(self) -> bool {
        self.type_name() == Some(facts::ENV_VAR)
    }

    pub fn is_metadata(self) -> bool {
        self.type_name() == Some(facts::OBJECT_META)
    }

    /// The name of the built-in type here and all its fields, if it has no others.
    pub fn closed_type(self) -> Option<(&'a str, impl Iterator<Item = &'a str>)> {
        let (name, fields) = self.first().filter(|_| self.is_exact)?.object()?;
        Some((name.rsplit('.').next().unwrap_or(name), fields.keys().map(String::as_str)))
    }

    /// The nearest place inside this one that has `field`, as a pointer from here. Status is no place to write to.
    pub fn find_field(self, field: &str) -> Option<String> {
        let mut pending = VecDeque::from([(self.first()?, String::new())]);
        let mut seen = HashSet::default();
        while let Some((layer, path)) = pending.pop_front() {
            if let Some(item) = layer.item() {
                pending.push_front((item, path + "/*"));
            } else if let Some((_, fields)) = layer.object().filter(|(name, _)| seen.insert(*name)) {
                if fields.contains_key(field) {
                    return Some(format!("{path}/{field}"));
                }
                let inner = fields.iter().filter(|(name, _)| !matches!(name.as_str(), "status" | "managedFields"));
                pending.extend(inner.map(|(name, of)| (Layer { of, ..layer }, format!("{path}/{name}"))));
            }
        }
        None
    }

    pub fn alternatives(self) -> Option<Alternatives<'a>> {
        Some(match facts::either_or(self.type_name()?)? {
            EitherOr::Among(fields) => Alternatives::Fields(fields.to_vec()),
            EitherOr::AllBut(others) => {
                let fields = self.first()?.object()?.1.keys().map(String::as_str);
                Alternatives::Fields(fields.filter(|field| !others.contains(field)).collect())
            }
            EitherOr::UpdateStrategy => Alternatives::UpdateStrategy,
        })
    }
}
