//! Says how each value of a resource merges, and what it may be.
//!
//! The answer comes from the bundled table (built-in kinds and popular CRDs), from the user's CRDs and OpenAPI files,
//! and from Kubernetes shapes where there is no schema. A `SchemaCursor` walks all of them at once.

mod alternatives;
mod bundled;
mod constraints;
mod cursor;
mod facts;
mod identity;
mod keywords;
mod layer;
mod list;
mod misspelling;
mod openapi;
mod shapes;
mod table;

use std::cell::OnceCell;

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::yaml::Node;

pub(crate) use alternatives::{Alternatives, VOLUME_SETTINGS, WellKnownKind};
pub(crate) use constraints::{CelRule, Constraints, CountRange};
pub(crate) use cursor::{Expected, KeySource, KindClass, SchemaCursor};
pub(crate) use facts::default_of_key;
pub(crate) use identity::{Identity, part_of};
pub(crate) use layer::Layer;
pub(crate) use list::{DeclaredKey, ListSchema, Placement};
pub(crate) use misspelling::{UnknownField, with_any_item};
pub(crate) use shapes::name_ends_in;
use table::KindSchema;
pub(crate) use table::{Accuracy, ListRule, Type};
pub use table::{Dialect, KindName, Table};

/// A CRD as it is written, and as a table once it has been needed.
type Crd = (Node, OnceCell<Table>);

/// The schemas of one run, besides the bundled ones.
pub(crate) struct Schemas<'a> {
    /// The CRDs among the items, by group and kind. Most runs need none and the others few, so each waits for its first use.
    crds: OnceCell<HashMap<(String, String), Crd>>,
    configured: &'a Table,
}

impl<'a> Schemas<'a> {
    pub fn new(configured: &'a Table) -> Self {
        Self { crds: OnceCell::new(), configured }
    }

    /// The schemas for other items. A CRD that is in both is not read again.
    pub fn for_items(self, items: &[Resource]) -> Self {
        let mut schemas = Self::new(self.configured);
        schemas.crds(items);
        for (name, read) in self.crds.into_inner().into_iter().flatten() {
            if let Some(crd) =
                schemas.crds.get_mut().and_then(|crds| crds.get_mut(&name)).filter(|crd| crd.0.is(&read.0))
            {
                *crd = read;
            }
        }
        schemas
    }

    /// The cursor at the root of a resource. `items` must be the same each time.
    pub fn root(&self, resource: &Resource, items: &[Resource]) -> SchemaCursor<'_> {
        let (api, kind) = (resource.api_version(), resource.kind());
        SchemaCursor::of_built_in_kind(api, kind).unwrap_or_else(|| {
            SchemaCursor::of_custom_kind(api, kind, [self.crd(api.group, kind, items), Some(self.configured)])
        })
    }

    /// The one schema to validate a resource by: the user's if there is one, else the bundled one.
    pub fn definition(&self, resource: &Resource, items: &[Resource]) -> Option<Definition<'_>> {
        let (api, kind) = (resource.api_version(), resource.kind());
        let tables = [
            (self.crd(api.group, kind, items), KeySource::CrdAmongItems),
            (Some(self.configured), KeySource::ConfiguredSchema),
        ];
        let own = tables.into_iter().find_map(|(table, origin)| {
            let KindSchema { dialect, accuracy, root } = table?.kind(api, kind)?;
            Some(Definition {
                root: Layer::new(table, root, origin),
                dialect: *dialect,
                accuracy: *accuracy,
                is_of_later_version: false,
            })
        });
        own.or_else(|| Definition::bundled(resource))
    }

    /// Whether any schema has a kind of this name, in whichever group.
    pub fn knows_kind(&self, name: &str, items: &[Resource]) -> bool {
        bundled::has_kind(name)
            || self.configured.kinds.keys().any(|known| known.kind == name)
            || self.crds(items).keys().any(|(_, kind)| kind == name)
    }

    fn crds(&self, items: &[Resource]) -> &HashMap<(String, String), Crd> {
        let by_kind = |item: &Resource| {
            let (group, kind) = openapi::defined_kind(item.root.view())?;
            Some(((group.to_owned(), kind.to_owned()), (item.root.clone(), OnceCell::new())))
        };
        self.crds.get_or_init(|| items.iter().filter_map(by_kind).collect())
    }

    fn crd(&self, group: &str, kind: &str, items: &[Resource]) -> Option<&Table> {
        let crds = Some(self.crds(items));
        let (crd, table) = crds.filter(|crds| !crds.is_empty())?.get(&(group.to_owned(), kind.to_owned()))?;
        Some(table.get_or_init(|| {
            let mut table = Table::default();
            table.add(crd.view(), Dialect::Custom);
            table
        }))
    }
}

/// A schema to validate by, and how to read it.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'a> {
    pub root: Layer<'a>,
    pub dialect: Dialect,
    pub accuracy: Accuracy,
    /// Whether it describes a later version of the kind, which may require more.
    pub is_of_later_version: bool,
}

impl Definition<'_> {
    /// The bundled schema of a resource's kind.
    pub fn bundled(resource: &Resource) -> Option<Self> {
        let (api, kind) = (resource.api_version(), resource.kind());
        let (cursor, dialect) = match SchemaCursor::of_built_in_kind(api, kind) {
            Some(cursor) => (Some(cursor).filter(|cursor| cursor.is_exact)?, Dialect::BuiltIn),
            None => (SchemaCursor::of_custom_kind(api, kind, [None, None]), Dialect::Custom),
        };
        let is_of_later_version =
            bundled::versions(dialect, api.group, kind).iter().all(|known| known.0 != api.version);
        Some(Self { root: cursor.first()?, dialect, accuracy: Accuracy::Bundled, is_of_later_version })
    }

    /// The bundled schema of a pod template.
    pub fn pod_template() -> Option<Self> {
        let root = SchemaCursor::pod_template().first()?;
        Some(Self { root, dialect: Dialect::BuiltIn, accuracy: Accuracy::Bundled, is_of_later_version: false })
    }

    /// The bundled schema of any resource's `metadata`.
    pub fn metadata() -> Option<Self> {
        let template = Self::pod_template()?;
        Some(Self { root: template.root.field("metadata")?, ..template })
    }
}
