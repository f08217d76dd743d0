//! Where a config must be listed, so that its patches run when kustomize ran them.

use krm_fn::yaml::NodeRef;

use super::Ending;
use crate::kustomize::{Kustomization, Phase, is_inline};

/// How a config is listed in the kustomization.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wiring {
    /// First under `transformers`, which run after all other fields.
    Transformer,
    /// In a Component, last under `components`, which run before all other fields.
    Component,
    /// In a Component that also takes over the namespace, prefix, suffix, labels and annotations. It is the only way to
    /// run after those and before `replicas`, `images` and `replacements`.
    ComponentWithNaming,
}

/// One config: the phases whose patches it takes, and how it is listed.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub phases: &'static [Phase],
    pub wiring: Wiring,
}

/// The ways to lay out the configs, plainest first. The last keeps kustomize's order exactly.
pub(super) fn layouts(kustomization: &Kustomization, ending: Ending) -> Vec<Vec<Part>> {
    let all = |wiring| vec![Part { phases: &[Phase::Patches, Phase::JsonPatches], wiring }];
    if ending == Ending::Export {
        // A kustomization has one export, and that is a Component.
        return vec![all(Wiring::Component)];
    }
    let split = |wiring| {
        let parts = [
            Part { phases: &[Phase::Patches], wiring: Wiring::Component },
            Part { phases: &[Phase::JsonPatches], wiring },
        ];
        parts.into_iter().filter(|part| part.phases.iter().any(|&phase| kustomization.has(phase))).collect()
    };
    // kustomize runs inline transformers before those in files, wherever they stand in the list.
    let mut transformers = kustomization.root.get("transformers").into_iter().flat_map(NodeRef::items);
    let has_later_steps = kustomization.has(Phase::Values) || transformers.any(is_inline);
    match [kustomization.has(Phase::Naming), kustomization.has(Phase::JsonPatches), has_later_steps] {
        [false, _, false] => vec![all(Wiring::Transformer)],
        [true, true, false] => vec![split(Wiring::Transformer)],
        [true, true, true] => vec![all(Wiring::Component), split(Wiring::ComponentWithNaming)],
        _ => vec![all(Wiring::Component)],
    }
}

impl Part {
    /// Whether kustomize has done this phase by the time that this part's patches are through.
    pub fn is_preceded_by(self, phase: Phase) -> bool {
        self.phases.contains(&phase) || self.phases.iter().all(|&own| phase < own)
    }
}
