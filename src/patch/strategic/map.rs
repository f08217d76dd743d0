//! Merging one map into another.

use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};

use super::directive::{self, DELETE_FROM_PRIMITIVE_LIST, RETAIN_KEYS, SET_ELEMENT_ORDER};
use super::{Asked, Existing, Mode};
use crate::patch::editor::Editor;
use crate::patch::protected::Removal;
use crate::schema::SchemaCursor;

impl<'a> Editor<'a> {
    /// Merges all of `patch` but the `skipped` fields.
    pub(super) fn merge_map(
        &mut self,
        base: &mut Node,
        patch: NodeRef<'_>,
        place: SchemaCursor<'a>,
        mode: Mode,
        skipped: &[&str],
    ) {
        let overwrites = mode.existing == Existing::Overwrite;
        if mode.asked == Asked::Replace {
            self.remove_fields_but(base, |key| patch.get(key).is_some(), patch);
        }
        let directives =
            |prefix| patch.fields().filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?, value)));
        for (field, values) in directives(DELETE_FROM_PRIMITIVE_LIST).filter(|_| overwrites) {
            self.in_field(base, field, |editor, list| editor.delete_values(list, values));
        }
        let held_back = self.settle_alternatives(base, patch, place, mode.existing);
        for (key, value) in patch.fields() {
            if directive::is_directive(key) || self.is_fixed(key) || skipped.contains(&key) || held_back.contains(&key)
            {
                continue;
            }
            if !directive::is_removal(value) {
                self.check_patch_field(patch, key, place, Some(base.view()));
            }
            match value.is_list().then(|| patch.get(&[SET_ELEMENT_ORDER, key].concat())).flatten() {
                Some(order) => self.merge_list_in_order(base, key, Some(value), order, place, mode.inner()),
                None => self.merge_field(base, key, value, place, mode.inner()),
            }
        }
        for (field, order) in directives(SET_ELEMENT_ORDER).filter(|(field, _)| patch.get(field).is_none()) {
            self.merge_list_in_order(base, field, None, order, place, mode.inner());
        }
        if let Some(retained) = patch.get(RETAIN_KEYS).filter(|_| overwrites) {
            let names: HashSet<_> = retained.items().map(NodeRef::text).collect();
            self.remove_fields_but(base, |key| names.contains(key), retained);
        }
    }

    /// Merges `patch` into the field `key` of `map`, which stands at `place`.
    pub(in crate::patch) fn merge_field(
        &mut self,
        map: &mut Node,
        key: &str,
        patch: NodeRef<'_>,
        place: SchemaCursor<'a>,
        mode: Mode,
    ) {
        let old = map.get(key);
        if directive::is_removal(patch) {
            match old {
                Some(_) if mode.existing == Existing::Keep => {}
                Some(_) => self.remove_field(map, key, Removal::Named, patch),
                None => self.check_idle_null(key, patch, place),
            }
        } else if let Some(old) = old {
            if !self.refuses_write(map.view(), key, if patch.kind().is_scalar() { patch } else { old }, patch) {
                self.in_field(map, key, |editor, old| editor.merge_value(old, patch, place.field(key), mode));
            }
        } else if let Some(new) = self.at_step(key, |editor| editor.create(patch, place.field(key), mode)) {
            // Removing an annotation where there are none leaves none.
            let is_idle = place.is_metadata() && new.view().is_empty() && new.view().is_map() && !patch.is_empty();
            if !is_idle {
                self.set_field(map, key, new, patch);
            }
        }
    }
}
