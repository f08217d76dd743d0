//! Finds the points of a build at which patches apply: in each Component, and at three points of a kustomization.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef, Stream};

use super::entry::{Entry, Key, TRANSFORMERS};
use super::repository::{Build, Object};
use crate::config::read_file;
use crate::export::is_generated;
use crate::kustomize::{Graph, Kustomization, Part, Phase, Variant, is_inline};

const PATCH_TRANSFORMERS: [&str; 3] =
    ["PatchTransformer", "PatchStrategicMergeTransformer", "PatchJson6902Transformer"];

/// Patches that kustomize applies one after the other, with no other step between them.
pub(super) struct Stage {
    /// The index of its build in the repository.
    pub build: usize,
    /// The build up to the first of them.
    pub input: Variant,
    pub entries: Vec<Arc<Entry>>,
}

/// Reads each entry once, however many builds use it.
pub(super) struct StageFinder<'g> {
    graph: &'g Graph,
    entries: HashMap<(Key, PathBuf), Arc<Entry>>,
    /// The Components that lead to the current one.
    open: Vec<PathBuf>,
}

impl<'g> StageFinder<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, entries: HashMap::default(), open: Vec::new() }
    }

    /// The stages of a build, in order. There is always one, so that a build without patches is tried too.
    pub fn stages(&mut self, index: usize, build: &Build) -> Vec<Stage> {
        let mut stages = self.stages_in(index, &build.kustomization, build.object.as_ref());
        if stages.is_empty() {
            let input = Variant::before(&build.kustomization, Phase::Patches);
            stages.push(Stage { build: index, input, entries: Vec::new() });
        }
        stages
    }

    fn stages_in(&mut self, build: usize, kustomization: &Kustomization, object: Option<&Object>) -> Vec<Stage> {
        let mut stages = self.stages_in_components(build, &Variant::before(kustomization, Phase::Patches));
        let mut numbers: HashMap<PathBuf, usize> = HashMap::default();
        for phase in [Phase::Patches, Phase::JsonPatches] {
            let mut entries = Vec::new();
            for (field, item) in
                phase.fields().iter().flat_map(|&it| kustomization.items(it).map(move |item| (it, item)))
            {
                let holder = object.filter(|object| object.root.view().encloses(item));
                let file = holder.map_or_else(|| kustomization.file(), |object| object.file.clone());
                let number = numbers.entry(file.clone()).and_modify(|number| *number += 1).or_insert(1);
                entries.push(self.entry(&file, &kustomization.folder, field, item, *number));
            }
            entries.retain(|entry| !entry.is_completed_by_flux());
            stages.push(Stage { build, input: Variant::before(kustomization, phase), entries });
        }
        stages.extend(self.stages_in_transformers(build, kustomization));
        stages.retain(|stage| !stage.entries.is_empty());
        stages
    }

    /// A Component that `export` has written is judged as a whole, by whether it is stale.
    fn stages_in_components(&mut self, build: usize, outer: &Variant) -> Vec<Stage> {
        let mut stages = Vec::new();
        for (index, part) in outer.components.iter().enumerate() {
            let Part::Folder(folder) = part else { continue };
            let Some(component) = self.graph.get(folder).filter(|_| !self.open.contains(folder)) else { continue };
            if is_generated(component) {
                continue;
            }
            self.open.push(folder.clone());
            for stage in self.stages_in(build, component, None) {
                let mut input = outer.clone();
                input.components.truncate(index);
                let has_effect = stage.input.folder.is_some() || stage.input.parts().next().is_some();
                input.components.extend(has_effect.then(|| stage.input.into()));
                stages.push(Stage { build, input, entries: stage.entries });
            }
            self.open.pop();
        }
        stages
    }

    /// One stage for each run of builtin patch transformers.
    fn stages_in_transformers(&mut self, build: usize, kustomization: &Kustomization) -> Vec<Stage> {
        // kustomize runs the inline ones first.
        let mut items: Vec<_> = kustomization.items(TRANSFORMERS).collect();
        items.sort_by_key(|&item| !is_inline(item));
        let (mut stages, mut continues) = (Vec::<Stage>::new(), false);
        for (index, &item) in items.iter().enumerate() {
            let file = kustomization.folder.join(item.text());
            let Some(configs) = patch_transformers_in(&file).filter(|_| !is_inline(item)) else {
                continues = false;
                continue;
            };
            if !std::mem::replace(&mut continues, true) {
                let mut input = Variant::before(kustomization, Phase::Plugins);
                if index > 0 {
                    input.folder = Some(kustomization.folder.clone());
                    input.fields.set(TRANSFORMERS, Node::list_of(items[..index].iter().map(|item| item.to_node())));
                }
                stages.push(Stage { build, input, entries: Vec::new() });
            }
            for (config, number) in configs.roots().zip(1..) {
                let entry = self.entry(&file, &kustomization.folder, TRANSFORMERS, config.view(), number);
                stages.last_mut().into_iter().for_each(|stage| stage.entries.push(Arc::clone(&entry)));
            }
        }
        stages
    }

    fn entry(
        &mut self,
        file: &Path,
        folder: &Path,
        field: &'static str,
        node: NodeRef<'_>,
        number: usize,
    ) -> Arc<Entry> {
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let key = ((file.clone(), node.span().map_or(0, |span| span.range().start)), folder.to_owned());
        Arc::clone(self.entries.entry(key).or_insert_with(|| Arc::new(Entry::new(&file, folder, field, node, number))))
    }
}

/// The configs in a file, if all of them are builtin patch transformers.
fn patch_transformers_in(file: &Path) -> Option<Stream> {
    let is_patch = |config: &Node| {
        let text = |field| config.get(field).map_or("", NodeRef::text);
        text("apiVersion") == "builtin" && PATCH_TRANSFORMERS.contains(&text("kind"))
    };
    file.is_file().then(|| read_file("", file).ok()).flatten().filter(|configs| configs.roots().all(is_patch))
}
