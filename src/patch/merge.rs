//! JSON merge patch (RFC 7396): maps merge, null removes, and anything else replaces.

use krm_fn::yaml::{Node, NodeRef};

use super::editor::Editor;
use super::protected::Removal;
use crate::schema::SchemaCursor;

impl<'a> Editor<'a> {
    /// Merges `patch` into `map`. Both are maps.
    pub(super) fn merge_patch(&mut self, map: &mut Node, patch: NodeRef<'_>, place: SchemaCursor<'a>) {
        for (key, value) in patch.fields() {
            if self.is_fixed(key) {
                continue;
            }
            if value.is_null() {
                match map.get(key) {
                    Some(_) => self.remove_field(map, key, Removal::Named, value),
                    None => self.check_idle_null(key, value, place),
                }
                continue;
            }
            self.check_patch_field(patch, key, place, Some(map.view()));
            let place = place.field(key);
            if value.is_map() && map.get(key).is_some_and(NodeRef::is_map) {
                self.in_field(map, key, |editor, child| editor.merge_patch(child, value, place));
                continue;
            }
            let new = self.at_step(key, |editor| {
                if !value.is_map() {
                    return editor.conform(value, place, map.get(key));
                }
                editor.check_kind(value, place);
                let mut new = Node::map();
                editor.drafting(|editor| editor.merge_patch(&mut new, value, place));
                new.written_like(value)
            });
            self.set_field(map, key, new, value);
        }
    }
}
