//! Either-or fields: setting one drops the others, since the API rejects both together.

use krm_fn::yaml::{Node, NodeRef};

use super::{Existing, directive};
use crate::patch::editor::Editor;
use crate::patch::protected::Removal;
use crate::schema::{Alternatives, ROLLING_UPDATE, STRATEGIES_WITHOUT_ROLLING_UPDATE, SchemaCursor};

impl<'a> Editor<'a> {
    /// Drops from `base` the rivals of what `patch` sets. Where existing values are kept, returns what must not be set.
    pub(in crate::patch) fn settle_alternatives(
        &mut self,
        base: &mut Node,
        patch: NodeRef<'_>,
        place: SchemaCursor<'a>,
        existing: Existing,
    ) -> Vec<&'a str> {
        let Some(alternatives) = place.alternatives() else { return Vec::new() };
        let chosen = members_of(patch, &alternatives);
        let mut rivals = members_of(base.view(), &alternatives);
        rivals.retain(|rival| !chosen.is_empty() && patch.get(rival).is_none());
        if existing == Existing::Keep {
            return if rivals.is_empty() { Vec::new() } else { chosen };
        }
        let cause = chosen.first().and_then(|member| patch.get(member)).unwrap_or(patch);
        rivals.into_iter().for_each(|rival| self.remove_field(base, rival, Removal::Named, cause));
        Vec::new()
    }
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
