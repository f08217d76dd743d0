//! A position in a resource, and what the schemas say about the value there.

use krm_fn::ApiVersion;

use super::bundled;
use super::facts;
pub(super) use super::layer::Layer;
use super::table::{Dialect, Schema, Table, Type};

/// Which rules hold for lists with no key, and for `[]` and `null`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KindClass {
    BuiltIn,
    Custom,
    /// Custom, with `steps` and `sidecars` that merge by name.
    Tekton,
}

/// Where a list's merge key, or any other part of a schema, came from.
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

/// The coarse type that a schema wants for a value.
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

#[derive(Clone, Copy)]
pub(crate) struct SchemaCursor<'a> {
    /// The schemas that describe this value. Earlier ones take precedence.
    pub(super) layers: [Option<Layer<'a>>; 3],
    pub class: KindClass,
    /// Whether the schema has the fields of this very version, so that a field which it lacks is suspect.
    pub(super) is_exact: bool,
    is_custom_root: bool,
}

impl<'a> SchemaCursor<'a> {
    /// A value that no schema describes, such as a document inside a string.
    pub const UNKNOWN: Self =
        Self { layers: [None; 3], class: KindClass::Custom, is_exact: false, is_custom_root: false };

    fn bundled(schema: &'a Schema, origin: KeySource, class: KindClass) -> Self {
        let is_exact = origin == KeySource::BuiltIn;
        Self { layers: [Some(Layer::new(None, schema, origin)), None, None], class, is_exact, is_custom_root: false }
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
        let of_table =
            |table: Option<&'a Table>, origin| Some(Layer::new(table, &table?.kind(api, kind)?.root, origin));
        let bundled =
            bundled::versions(Dialect::Custom, api.group, kind).iter().find(|(version, _)| *version == api.version);
        let layers = [
            of_table(crd, KeySource::CrdAmongItems),
            of_table(configured, KeySource::ConfiguredSchema),
            bundled.map(|(_, of)| Layer::new(None, of, KeySource::BundledCrd)),
        ];
        let class = if api.group.ends_with("tekton.dev") { KindClass::Tekton } else { KindClass::Custom };
        Self { layers, class, is_exact: false, is_custom_root: true }
    }

    pub fn pod_template() -> Self {
        Self::bundled_field(("core.v1.PodTemplate", "template"), KeySource::BuiltIn, KindClass::BuiltIn)
    }

    pub fn container() -> Self {
        Self::pod_template().field("spec").field("containers").step(Layer::item)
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
        // A map that takes any value says nothing about it.
        self.step(|layer| layer.field(name).filter(|field| !matches!((layer.of, field.of), (Type::Map(_), Type::Any))))
    }

    pub fn expected(self) -> Option<Expected> {
        let mut types = self.layers.into_iter().flatten().map(|layer| layer.of);
        Some(match types.clone().find(|of| !matches!(of, Type::Any)).or_else(|| types.next())? {
            Type::Any => Expected::Anything,
            Type::String => Expected::String,
            Type::Int32 | Type::Integer | Type::Number => Expected::Number,
            Type::Boolean => Expected::Boolean,
            Type::IntOrString | Type::Quantity => Expected::NumberOrString,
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
            |layer| matches!(layer.of, Type::Map(values) if matches!(values.of, Type::String | Type::IntOrString | Type::Quantity)),
        )
    }

    pub(super) fn type_name(self) -> Option<&'a str> {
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

    /// Whether a schema lists this field by name. A map with keys of the user's choice lists none.
    pub fn has_named_field(self, name: &str) -> bool {
        self.layers.into_iter().flatten().filter_map(Layer::object).any(|(_, fields)| fields.get(name).is_some())
    }
}
