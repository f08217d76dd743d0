//! Either-or fields: setting one drops the others, since the API rejects both together.

use krm_fn::yaml::NodeRef;

use super::{Existing, directive};
use crate::edit::{Editable, Removal};
use crate::patch::Context;
use crate::schema::{Alternatives, ROLLING_UPDATE, STRATEGIES_WITHOUT_ROLLING_UPDATE, SchemaCursor};

/// Drops from `base` the alternatives to what `patch` sets. Where existing values are kept, returns what must not be set.
pub(in crate::patch) fn drop_alternatives<'a>(
    cx: &mut Context<'a>,
    base: &mut Editable<'_>,
    patch: NodeRef<'_>,
    schema: SchemaCursor<'a>,
    existing: Existing,
) -> Vec<&'a str> {
    let Some(alternatives) = schema.alternatives() else { return Vec::new() };
    let chosen = members_of(patch, &alternatives);
    let mut others = members_of(base.view(), &alternatives);
    others.retain(|other| !chosen.is_empty() && patch.get(other).is_none());
    if existing == Existing::Keep {
        return if others.is_empty() { Vec::new() } else { chosen };
    }
    let cause = chosen.first().and_then(|member| patch.get(member)).unwrap_or(patch);
    others.into_iter().for_each(|other| cx.editor.remove_field(base, other, Removal::Named, cause));
    Vec::new()
}

/// The members of the either-or that a map sets.
fn members_of<'a>(map: NodeRef<'_>, alternatives: &Alternatives<'a>) -> Vec<&'a str> {
    let sets = |field: &&str| map.get(field).is_some_and(|value| !directive::is_removal(value));
    match alternatives {
        Alternatives::Fields(fields) => fields.iter().copied().filter(sets).collect(),
        Alternatives::UpdateStrategy => {
            let rules_out_rolling =
                map.get("type").is_some_and(|strategy| STRATEGIES_WITHOUT_ROLLING_UPDATE.contains(&strategy.text()));
            rules_out_rolling.then_some("type").into_iter().chain([ROLLING_UPDATE].into_iter().filter(sets)).collect()
        }
    }
}
