//! The resources that the first patch of each stage meets.
//!
//! A base is built once, however many overlays list it. An overlay's generators and Components then run on only those of
//! its resources that they can reach. Wherever that shortcut may be wrong, or fails, the stage is built from its sources.

use std::sync::Arc;

use foldhash::HashSet;
use krm_fn::Resource;
use rayon::prelude::*;

use super::Result;
use super::stage::Stage;
use crate::export::is_generated;
use crate::kustomize::{Graph, Part, Snapshot, Snapshots, Unbuilt, Variant};

/// The way to a stage's input: resources that need no more building, and a build of the rest.
struct Recipe {
    ready: Vec<Resource>,
    rest: Option<Variant>,
}

/// Whether a build can only be understood from its source files.
pub(super) fn needs_sources(stage: &Stage, graph: &Graph) -> bool {
    let survey = stage.input.survey(graph);
    survey.has_global_settings || survey.has_schema_comments
}

/// The input of each stage. The stages of one build must stand together.
pub(super) fn of_stages(stages: &[Stage], graph: &Graph, snapshots: &mut Snapshots<'_>) -> Result<Vec<Snapshot>> {
    let builds: Vec<_> = stages.chunk_by(|stage, next| stage.build == next.build).collect();
    let pieces: Vec<_> = builds.iter().map(|stages| pieces_of(&stages[0], graph)).collect();
    snapshots.build(pieces.iter().flatten().flatten())?;
    let known = &*snapshots;
    let recipes: Vec<_> = (builds.par_iter().zip(&pieces))
        .flat_map_iter(|(stages, pieces)| recipes(stages, pieces.as_deref(), graph, known))
        .collect();

    snapshots.build(recipes.iter().flatten().filter_map(|recipe| recipe.rest.as_ref()))?;
    let mut inputs: Vec<_> = recipes.into_iter().map(|recipe| recipe?.result(snapshots)).collect();
    let is_doubtful = |input: &Snapshot| matches!(input, Err(Unbuilt::Failed(_)));
    // What fails in a base fails in each overlay, which need not be tried one by one.
    let has_sound_bases = builds.iter().zip(&pieces).flat_map(|(stages, pieces)| {
        std::iter::repeat_n(pieces.iter().flatten().all(|piece| snapshots.get(piece).is_ok()), stages.len())
    });
    let retried: Vec<_> =
        has_sound_bases.enumerate().filter(|&(index, is_sound)| is_sound && is_doubtful(&inputs[index])).collect();
    snapshots.build(retried.iter().map(|&(index, _)| &stages[index].input))?;
    retried.into_iter().for_each(|(index, _)| inputs[index] = snapshots.get(&stages[index].input));
    Ok(inputs)
}

/// Each base on its own, and all files together. `None` if they cannot be built apart.
fn pieces_of(stage: &Stage, graph: &Graph) -> Option<Vec<Variant>> {
    let (folders, files): (Vec<_>, Vec<_>) =
        stage.input.resources.iter().cloned().partition(|part| matches!(part, Part::Folder(_)));
    let groups = folders.into_iter().map(|folder| vec![folder]).chain((!files.is_empty()).then_some(files));
    (!needs_sources(stage, graph)).then(|| groups.map(Variant::of).collect())
}

/// The recipes for the stages of one build, all of which start from the same resources.
fn recipes(
    stages: &[Stage],
    pieces: Option<&[Variant]>,
    graph: &Graph,
    snapshots: &Snapshots<'_>,
) -> Vec<std::result::Result<Recipe, Unbuilt>> {
    let from_sources = |stage: &Stage| Recipe { ready: Vec::new(), rest: Some(stage.input.clone()) };
    let built: std::result::Result<Vec<_>, _> = pieces.into_iter().flatten().map(|it| snapshots.get(it)).collect();
    let resources = match built {
        Ok(built) => built.concat(),
        Err(unbuilt) => return stages.iter().map(|_| Err(unbuilt.clone())).collect(),
    };
    let ids: HashSet<_> = resources.iter().map(Resource::id).collect();
    let matched = std::cell::LazyCell::new(|| matched_by_any(stages, &resources));
    let recipe = |stage: &Stage| {
        if pieces.is_none() || ids.len() < resources.len() || needs_sources(stage, graph) {
            return from_sources(stage);
        }
        if stage.input.folder.is_none() && stage.input.components.is_empty() {
            return Recipe { ready: resources.clone(), rest: None };
        }
        let reach = reach_of(&stage.input, graph, 0);
        let is_reached = |index: usize| {
            let may_be_generated = ["ConfigMap", "Secret"].contains(&resources[index].kind());
            reach.contains(&Reach::All)
                || (reach.contains(&Reach::Generated) && may_be_generated)
                || (reach.contains(&Reach::Patched) && matched[index])
        };
        let (reached, ready): (Vec<_>, Vec<_>) = (0..resources.len()).partition(|&index| is_reached(index));
        let given = Part::given(reached.into_iter().map(|index| &resources[index]));
        let ready = ready.into_iter().map(|index| resources[index].clone()).collect();
        Recipe { ready, rest: Some(Variant { resources: vec![given], ..stage.input.clone() }) }
    };
    stages.iter().map(|stage| Ok(recipe(stage))).collect()
}

impl Recipe {
    fn result(self, snapshots: &Snapshots<'_>) -> Snapshot {
        let rest = self.rest.map_or(Ok(Arc::default()), |rest| snapshots.get(&rest))?;
        Ok(self.ready.into_iter().chain(rest.iter().cloned()).collect())
    }
}

/// For each resource, whether any patch of a build may match it.
fn matched_by_any(stages: &[Stage], resources: &[Resource]) -> Vec<bool> {
    let mut matched = vec![false; resources.len()];
    for entry in stages.iter().flat_map(|stage| &stage.entries) {
        if !entry.is_understood() {
            return vec![true; resources.len()];
        }
        entry.run(resources.to_vec()).log.iter().for_each(|application| matched[application.resource] = true);
    }
    matched
}

/// Listed resources that a field depends on, or changes in a way that a patch can tell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// Those that any patch of the build may match.
    Patched,
    /// The ConfigMaps and Secrets, into which a generator may merge.
    Generated,
    All,
}

/// The reach of each field of a variant and its Components that has any.
fn reach_of(variant: &Variant, graph: &Graph, depth: usize) -> Vec<Reach> {
    /// Components that use each other are an error, which kustomize reports.
    const MAX_DEPTH: usize = 8;
    let own = variant.fields.view().fields().filter_map(|(field, value)| match field {
        "apiVersion" | "kind" | "metadata" | "generatorOptions" => None,
        "configMapGenerator" | "secretGenerator" => {
            value.items().any(|generator| generator.get("behavior").is_some()).then_some(Reach::Generated)
        }
        "patchesStrategicMerge" | "patches" | "patchesJson6902" | "images" => Some(Reach::Patched),
        _ => Some(Reach::All),
    });
    let inner = variant.components.iter().flat_map(|part| match part {
        Part::Variant(component) => reach_of(component, graph, depth + 1),
        Part::Folder(folder) => {
            // The patches of an export are not among the stages, so what they match is not known.
            let component = graph.get(folder).filter(|component| depth < MAX_DEPTH && !is_generated(component));
            component.map_or(vec![Reach::All], |component| reach_of(&Variant::whole(component), graph, depth + 1))
        }
        Part::File(_) | Part::Given(_) => vec![Reach::All],
    });
    own.chain(inner).collect()
}
