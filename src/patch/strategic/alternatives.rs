//! Drops the fields that a patch's choice of an alternative rules out.

use krm_fn::yaml::NodeRef;

use super::Existing;
use crate::edit::{Editable, Removal};
use crate::patch::Context;
use crate::schema::{Alternatives, SchemaCursor};

/// Where existing values are kept, this drops nothing, and returns the fields of `patch` that must then not be set.
pub(in crate::patch) fn drop_alternatives<'n>(
    cx: &mut Context<'_>,
    base: &mut Editable<'_>,
    patch: NodeRef<'n>,
    schema: SchemaCursor<'_>,
    existing: Existing,
) -> Vec<&'n str> {
    let Some(alternatives) = Alternatives::at(base.at, schema, cx.settings.kind) else { return Vec::new() };
    let displaced: Vec<_> = alternatives.displaced(base.view(), patch).into_iter().map(str::to_owned).collect();
    if existing == Existing::Keep {
        return if displaced.is_empty() { Vec::new() } else { alternatives.chosen(patch) };
    }
    let cause = || alternatives.chosen(patch).first().and_then(|key| patch.get(key)).unwrap_or(patch);
    if alternatives.drops_node_ports(base.view(), patch) {
        base.field("ports", |ports| {
            for index in 0..ports.view().len() {
                let label = crate::path::label_of(ports.view(), index, ["port"].into_iter());
                ports.item(index, label.as_deref(), |port| {
                    cx.editor.remove_field(port, "nodePort", Removal::Named, cause())
                });
            }
        });
    }
    displaced.iter().for_each(|key| cx.editor.remove_field(base, key, Removal::Named, cause()));
    Vec::new()
}
