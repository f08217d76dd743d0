//! A custom resource as the server validates it: nulls dropped, then the CRD's defaults filled in.

use krm_fn::yaml::NodeRef;

use crate::schema::Layer;

/// The value of one field of `map`.
pub(super) fn field<'a>(map: NodeRef<'a>, key: &str, schema: Option<Layer<'a>>) -> Option<NodeRef<'a>> {
    let constraints = || schema?.field(key)?.constraints();
    let is_kept = |value: &NodeRef<'_>| !value.is_null() || constraints().is_some_and(|field| field.is_nullable);
    map.get(key).filter(is_kept).or_else(|| Some(constraints()?.default.as_ref()?.view()))
}

/// The fields that `map` states.
pub(super) fn stated_fields<'a>(
    map: NodeRef<'a>,
    schema: Option<Layer<'a>>,
) -> impl Iterator<Item = (&'a str, NodeRef<'a>)> {
    map.fields()
        .filter_map(move |(key, value)| Some((key, if value.is_null() { field(map, key, schema)? } else { value })))
}

/// The fields that `map` leaves out and that have a default.
pub(super) fn added_fields<'a>(
    map: NodeRef<'a>,
    schema: Option<Layer<'a>>,
) -> impl Iterator<Item = (&'a str, NodeRef<'a>)> {
    schema.into_iter().flat_map(Layer::fields).filter_map(move |(key, field)| {
        let default = field.constraints()?.default.as_ref().filter(|_| map.get(key).is_none())?;
        Some((key, default.view()))
    })
}
