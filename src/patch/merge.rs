//! JSON merge patch (RFC 7396): maps merge, null removes, and anything else replaces.

use krm_fn::yaml::{Node, NodeRef};

use super::{Context, removals, values};
use crate::edit::Editable;
use crate::schema::SchemaCursor;

/// Merges `patch` into `map`. Both are maps.
pub(super) fn merge<'a>(cx: &mut Context<'a>, map: &mut Editable<'_>, patch: NodeRef<'_>, schema: SchemaCursor<'a>) {
    let at = map.at;
    for (key, value) in patch.fields() {
        if cx.editor.header.is_fixed(at, key) {
            continue;
        }
        if value.is_null() {
            removals::remove_field(cx, map, patch, key, schema);
            continue;
        }
        let schema = schema.field(key);
        if !value.is_map() {
            let new = values::conform(cx, at.key(key), value, schema, map.get(key));
            cx.editor.set_field(map, key, new, value);
        } else if map.get(key).is_some_and(NodeRef::is_map) {
            map.field(key, |child| merge(cx, child, value, schema));
        } else {
            values::check_kind(cx, at.key(key), value, schema);
            let mut new = Node::map();
            merge(cx, &mut Editable::draft(&mut new, at.key(key)), value, schema);
            cx.editor.set_field(map, key, new.written_like(value), value);
        }
    }
}
