//! Answers one question: how does the value at this place merge?
//!
//! The answer comes from the bundled table (built-in kinds and popular CRDs), from the user's CRDs and OpenAPI files,
//! and from Kubernetes shapes where there is no schema. A `SchemaCursor` walks all of them at once.

mod bundled;
mod cursor;
mod facts;
mod identity;
mod list;
mod openapi;
mod shapes;
mod table;

use std::cell::OnceCell;

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::yaml::Node;

pub(crate) use cursor::{Alternatives, Expected, KeySource, KindClass, SchemaCursor};
pub(crate) use facts::{ROLLING_UPDATE, STRATEGIES_WITHOUT_ROLLING_UPDATE, default_of_key};
pub(crate) use identity::{Identity, part_of};
pub(crate) use list::{DeclaredKey, ListSchema, Placement};
pub use table::{Dialect, KindName, Table};

/// As it is written, and as a table.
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

    /// The place at the root of a resource. `items` is the run's input, and so the same each time.
    pub fn root(&self, resource: &Resource, items: &[Resource]) -> SchemaCursor<'_> {
        let (api, kind) = (resource.api_version(), resource.kind());
        SchemaCursor::of_built_in_kind(api, kind).unwrap_or_else(|| {
            let by_kind = |item: &Resource| {
                let (group, kind) = openapi::defined_kind(item.root.view())?;
                Some(((group.to_owned(), kind.to_owned()), (item.root.clone(), OnceCell::new())))
            };
            let crds = self.crds.get_or_init(|| items.iter().filter_map(by_kind).collect());
            let crd = crds.get(&(api.group.to_owned(), kind.to_owned())).map(|(crd, table)| {
                table.get_or_init(|| {
                    let mut table = Table::default();
                    table.add(crd.view(), Dialect::Custom);
                    table
                })
            });
            SchemaCursor::of_custom_kind(api, kind, [crd, Some(self.configured)])
        })
    }
}
