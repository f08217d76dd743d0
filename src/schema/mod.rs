//! Answers one question: how does the value at this place merge?
//!
//! The answer comes from the bundled table (built-in kinds and popular CRDs), from the user's CRDs and OpenAPI files,
//! and from Kubernetes shapes where there is no schema. A `Place` walks all of them at once.

mod bundled;
mod facts;
mod identity;
mod list;
mod openapi;
mod place;
mod shapes;
mod table;

use std::sync::OnceLock;

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::yaml::Node;

pub(crate) use facts::{ROLLING_UPDATE, STRATEGIES_WITHOUT_ROLLING_UPDATE, default_of_key};
pub(crate) use identity::{Identity, part_of};
pub(crate) use list::{DeclaredKey, ListSchema, Placement};
pub(crate) use place::{Alternatives, Expected, KeyOrigin, KindClass, Place};
pub use table::{Dialect, KindName, Table};

/// The schemas of one run, besides the bundled ones.
pub(crate) struct Schemas<'a> {
    /// The CRDs among the items, by group and kind. Most are never needed, so each is read on first use.
    crds: HashMap<(String, String), (Node, OnceLock<Table>)>,
    configured: &'a Table,
}

impl<'a> Schemas<'a> {
    pub fn new(configured: &'a Table, resources: &[Resource]) -> Self {
        let crds = resources.iter().filter_map(|resource| {
            let (group, kind) = openapi::defined_kind(resource.root.view())?;
            Some(((group.to_owned(), kind.to_owned()), (resource.root.clone(), OnceLock::new())))
        });
        Self { crds: crds.collect(), configured }
    }

    /// The place at the root of a resource.
    pub fn root(&self, resource: &Resource) -> Place<'_> {
        let (api, kind) = (resource.api_version(), resource.kind());
        Place::of_built_in_kind(api, kind).unwrap_or_else(|| {
            let crd = self.crds.get(&(api.group.to_owned(), kind.to_owned())).map(|(crd, table)| {
                table.get_or_init(|| {
                    let mut table = Table::default();
                    table.add(crd.view(), Dialect::Custom);
                    table
                })
            });
            Place::of_custom_kind(api, kind, [crd, Some(self.configured)])
        })
    }
}
