//! Merging one map into another.

use foldhash::HashSet;
use krm_fn::yaml::NodeRef;

use super::directive::{self, DELETE_FROM_PRIMITIVE_LIST, RETAIN_KEYS, SET_ELEMENT_ORDER};
use super::{Existing, Mode, Request, drop_alternatives, list, unkeyed};
use crate::edit::{Editable, Removal};
use crate::patch::{Context, removals};
use crate::problem::MergeFault;
use crate::schema::SchemaCursor;

/// Merges all of `patch` but the `skipped` fields.
pub(super) fn merge<'a>(
    cx: &mut Context<'a>,
    base: &mut Editable<'_>,
    patch: NodeRef<'_>,
    schema: SchemaCursor<'a>,
    mode: Mode,
    skipped: &[&str],
) {
    let overwrites = mode.existing == Existing::Overwrite;
    if mode.request == Request::Replace {
        cx.editor.retain_fields(base, |key| patch.get(key).is_some(), patch);
    }
    let directives = |prefix| patch.fields().filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?, value)));
    for (field, values) in directives(DELETE_FROM_PRIMITIVE_LIST).filter(|_| overwrites) {
        base.field(field, |list| unkeyed::delete_values(cx, list, values));
    }
    let held_back = drop_alternatives(cx, base, patch, schema, mode.existing);
    for (key, value) in patch.fields() {
        let is_skipped = skipped.contains(&key) || held_back.contains(&key);
        if is_skipped || directive::is_key(key) || cx.editor.header.is_fixed(base.at, key) {
            continue;
        }
        if directive::is_removal(value) {
            match mode.request {
                _ if !overwrites && base.get(key).is_some() => {}
                Request::Replace if base.get(key).is_some() => cx.editor.remove_field(base, key, Removal::Named, value),
                _ => removals::remove_field(cx, base, patch, key, schema),
            }
            continue;
        }
        match value.is_list().then(|| patch.get(&[SET_ELEMENT_ORDER, key].concat())).flatten() {
            Some(order) => merge_ordered_field(cx, base, key, (Some(value), order), schema, mode.inner()),
            None => merge_field(cx, base, key, value, schema, mode.inner()),
        }
    }
    for (field, order) in directives(SET_ELEMENT_ORDER).filter(|(field, _)| patch.get(field).is_none()) {
        merge_ordered_field(cx, base, field, (None, order), schema, mode.inner());
    }
    if let Some(retained) = patch.get(RETAIN_KEYS).filter(|_| overwrites) {
        let names: HashSet<_> = retained.items().map(NodeRef::text).collect();
        cx.editor.retain_fields(base, |key| names.contains(key), retained);
    }
}

/// Merges `patch` into the field `key` of `map`. `schema` is the map's.
fn merge_field<'a>(
    cx: &mut Context<'a>,
    map: &mut Editable<'_>,
    key: &str,
    patch: NodeRef<'_>,
    schema: SchemaCursor<'a>,
    mode: Mode,
) {
    let at = map.at;
    match map.get(key) {
        Some(old) => {
            if patch.is_map()
                && patch.span().is_some()
                && patch.is_empty()
                && old.is_map()
                && !old.is_empty()
                && mode.request != Request::Replace
                && mode.existing == Existing::Overwrite
            {
                cx.report(at.key(key), MergeFault::EmptyMapChangesNothing, patch);
            }
            if !cx.editor.refuses_write(map, key, if patch.kind().is_scalar() { patch } else { old }, patch) {
                map.field(key, |old| super::merge(cx, old, patch, schema.field(key), mode));
            }
        }
        None => {
            let Some(new) = super::create(cx, at.key(key), patch, schema.field(key), mode) else { return };
            // Removing an annotation where there are none leaves none.
            let is_idle = schema.is_metadata() && new.view().is_empty() && new.view().is_map() && !patch.is_empty();
            if !is_idle {
                cx.editor.set_field(map, key, new, patch);
            }
        }
    }
}

/// Merges a field for which the patch has a `$setElementOrder`, and perhaps a list as well.
fn merge_ordered_field<'a>(
    cx: &mut Context<'a>,
    map: &mut Editable<'_>,
    key: &str,
    (patch, order): (Option<NodeRef<'_>>, NodeRef<'_>),
    schema: SchemaCursor<'a>,
    mode: Mode,
) {
    if map.get(key).is_some_and(NodeRef::is_list) {
        let mode = patch.map_or(mode, |patch| mode.with_directive_of(patch));
        map.field(key, |base| list::merge(cx, base, patch, Some(order), schema.field(key), mode));
    } else if let Some(patch) = patch {
        merge_field(cx, map, key, patch, schema, mode);
        merge_ordered_field(cx, map, key, (None, order), schema, mode);
    }
}
