//! The last resort: patches at the end of a config that turn krm-patch's result into today's.

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;
use krm_fn::yaml::Node;

use super::trial::{Call, Trial};
use crate::derive::{self, TargetNamer, invalid};
use crate::edit::own_data;

const COMMENT: &str = "# Keeps what kustomize made of the patches above. Remove it to get what they say.\n";

/// The extra patches come in two rounds.
#[derive(Clone, Copy)]
pub(super) enum Round {
    Content,
    /// The numbers and booleans that the first round could write only as strings.
    Types,
}

/// An entry for each resource that differs. Those whose secret values it holds are added to `with_secrets`.
pub(super) fn entries(round: Round, trial: &Trial, calls: &[Call], with_secrets: &mut Vec<Resource>) -> Vec<Node> {
    let results: Vec<Vec<Resource>> = trial.runs.iter().map(|run| run.resources().cloned().collect()).collect();
    let ids: Vec<HashSet<_>> = results.iter().map(|result| result.iter().map(Resource::id).collect()).collect();
    let mut entries = Vec::new();
    for (result, call) in results.iter().zip(calls) {
        let namer = TargetNamer::new(result);
        let today: HashMap<_, _> = call.today.iter().map(|resource| (resource.id(), resource)).collect();
        for (index, ours) in result.iter().map(own_data).enumerate() {
            let today = today.get(&ours.id()).copied();
            let Some(patch) = patch(round, &ours, today, result) else { continue };
            with_secrets.extend(today.filter(|today| derive::holds_secret(&patch, &ours, today)).cloned());
            let mut entry = namer.target_of(index).into_entry(&format!("{COMMENT}{patch}"));
            if !ids.iter().all(|ids| ids.contains(&ours.id())) {
                entry.set_path(&["options", "allowNoMatch"], true);
            }
            entries.push(if matches!(round, Round::Types) { invalid::with_exact_types(entry) } else { entry });
        }
    }
    let mut seen = HashSet::default();
    entries.retain(|entry| seen.insert(entry.view().to_json()));
    entries
}

/// `ours` is one of `all`.
fn patch(round: Round, ours: &Resource, today: Option<&Resource>, all: &[Resource]) -> Option<String> {
    let Some(today) = today else { return matches!(round, Round::Content).then(|| "$patch: delete\n".to_owned()) };
    if today.root == ours.root {
        return None;
    }
    match round {
        Round::Types => {
            let quoted = invalid::quoted_paths(ours, today);
            (!quoted.is_empty()).then(|| invalid::unquoting_patch(&quoted, ours, today))
        }
        Round::Content => derive::json_patch(ours, today, all),
    }
}
