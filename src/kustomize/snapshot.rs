//! Has the real kustomize build variants, and returns the resources as the next step of a build would meet them.
//!
//! A finished build has lost its earlier names and local config, and has hashes and rewritten references. So a wrapper
//! around each variant saves each resource's metadata in a field, and gives it a kind that the last steps pass over. That
//! takes no plugin. It also makes all identities distinct, so that one process can build many variants: starting
//! kustomize costs as much as building fifty resources.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indicatif::ProgressBar;
use krm_fn::Resource;
use krm_fn::yaml::{Kind, Node, NodeRef};
use rayon::prelude::*;

use super::graph::{Graph, Survey};
use super::program::{Kustomize, Program};
use super::scratch::{Scratch, create_file, create_link};
use super::{ENABLE_HELM, PROGRAM, Part, Result, Variant};
use crate::problem::Need;

/// The field in which a wrapper saves what it changes.
const SAVED: &str = "krmPatchSnapshot";
/// The start of the name under which a wrapper is listed, which ends in the number of its variant.
const WRAPPER: &str = "krm-patch-snapshot-";
/// Some of kustomize's steps take quadratic time, which outweighs its start-up beyond about this many resources.
const MOST_RESOURCES_IN_BATCH: usize = 400;
/// Fewer are not worth the start of a process, even on an idle core.
const FEWEST_RESOURCES_IN_BATCH: usize = 50;

/// The resources that a variant builds to.
pub(crate) type Snapshot = std::result::Result<Arc<[Resource]>, Unbuilt>;

/// Why there is no snapshot.
#[derive(Clone, Debug)]
pub(crate) enum Unbuilt {
    /// It needs what was not allowed, because of the kustomization in this folder.
    Needs(Need, PathBuf),
    /// kustomize failed, and said this.
    Failed(Option<String>),
}

/// Builds each variant at most once.
pub(crate) struct Snapshots<'g> {
    graph: &'g Graph,
    allowed: BTreeSet<Need>,
    program: Program,
    kustomize: Kustomize,
    scratch: Scratch,
    built: HashMap<Variant, Snapshot>,
    progress: ProgressBar,
}

/// A variant that has been written, with its wrapper.
struct Job {
    number: usize,
    wrapper: PathBuf,
    survey: Survey,
}

impl<'g> Snapshots<'g> {
    /// Uses `kustomize`, or else `kubectl kustomize`. `graph` must hold all that the variants use.
    pub fn new(graph: &'g Graph, mut allowed: BTreeSet<Need>, progress: ProgressBar) -> Result<Self> {
        let program = Program::find()?;
        if program == Program::Kubectl {
            // It would skip exec functions without a word.
            allowed.remove(&Need::Function);
        }
        // Helm and functions may write beside a kustomization, so those builds get copies in place of links.
        let may_write = |need: &Need| *need != Need::Remote && allowed.contains(need);
        let writers =
            graph.iter().map(|(folder, _)| folder).filter(|it| graph.survey_of(it).needs.keys().any(may_write));
        let scratch = Scratch::new(writers)?;
        let mut flags = vec!["--load-restrictor=LoadRestrictionsNone"];
        flags.extend(allowed.iter().flat_map(|need| match need {
            Need::Remote => &[][..],
            Need::Helm => &[ENABLE_HELM],
            Need::Function => &["--enable-alpha-plugins", "--enable-exec"],
        }));
        let kustomize = Kustomize { flags, first_on_path: scratch.folder_with_program(PROGRAM)? };
        Ok(Self { graph, allowed, program, kustomize, scratch, built: HashMap::default(), progress })
    }

    /// Builds those of the variants that are new, on all cores.
    pub fn build<'v>(&mut self, variants: impl IntoIterator<Item = &'v Variant>) -> Result<()> {
        let mut seen = HashSet::default();
        let new: Vec<_> = variants.into_iter().filter(|&it| self.known(it).is_none() && seen.insert(it)).collect();
        let mut jobs = Vec::new();
        for (number, &variant) in new.iter().enumerate() {
            let survey = variant.survey(self.graph);
            match survey.needs.iter().find(|(need, _)| !self.allowed.contains(need)) {
                Some((&need, folder)) => {
                    _ = self.built.insert(variant.clone(), Err(Unbuilt::Needs(need, folder.clone())))
                }
                None => jobs.push(Job { number, wrapper: self.wrap(variant, number, &survey)?, survey }),
            }
        }
        self.progress.inc_length(jobs.len() as u64);
        let results: Result<Vec<_>> = batches(&jobs).into_par_iter().with_max_len(1).map(|it| self.run(&it)).collect();
        self.built.extend(results?.into_iter().flatten().map(|(number, snapshot)| (new[number].clone(), snapshot)));
        Ok(())
    }

    /// The snapshot of a variant that [`Self::build`] was given.
    pub fn get(&self, variant: &Variant) -> Snapshot {
        self.known(variant).unwrap_or(Err(Unbuilt::Failed(None)))
    }

    fn known(&self, variant: &Variant) -> Option<Snapshot> {
        match variant.resources.as_slice() {
            [Part::Given(roots)] if variant.fields.view().is_empty() && variant.components.is_empty() => {
                Some(Ok(roots.iter().cloned().map(Resource::from).collect()))
            }
            _ => self.built.get(variant).cloned(),
        }
    }

    /// The snapshot of one variant, which is built if need be.
    pub fn take(&mut self, variant: &Variant) -> Result<Snapshot> {
        self.build([variant])?;
        Ok(self.get(variant))
    }

    /// Like [`Self::take`], with annotations such as an unquoted `True` or `1.10` spelt as a target or a function meets them.
    ///
    /// The wrapper takes them through JSON. So where there are any, a second build without it supplies their text.
    pub fn take_verbatim(&mut self, variant: &Variant) -> Result<Snapshot> {
        const ANNOTATIONS: [&str; 2] = ["metadata", "annotations"];
        let unquoted = |resource: &Resource| {
            let all = resource.root.view().get_path(&ANNOTATIONS).into_iter().flat_map(NodeRef::fields);
            let unquoted = all.filter(|(_, value)| matches!(value.kind(), Kind::Bool | Kind::Number));
            unquoted.map(|(key, _)| key.to_owned()).collect::<Vec<_>>()
        };
        let mut resources = match self.take(variant)? {
            Ok(resources) if resources.iter().any(|resource| !unquoted(resource).is_empty()) => resources.to_vec(),
            snapshot => return Ok(snapshot),
        };
        let fields = Node::from_iter([("sortOptions", Node::from_iter([("order", "fifo")]))]);
        let top = Variant { fields, ..Variant::of(vec![variant.clone().into()]) }.write(&mut self.scratch)?;
        let build = self.kustomize.start_with(self.program, &self.scratch, &top)?.finish(&self.scratch)?;
        let deployed = resources.iter_mut().filter(|resource| !resource.is_local_config());
        for (resource, finished) in deployed.zip(build.resources.iter().flatten()) {
            for key in unquoted(resource) {
                let path = [ANNOTATIONS[0], ANNOTATIONS[1], &key];
                let verbatim = finished.annotation(&key).and_then(|text| Node::parse(text).ok());
                if let Some(verbatim) = verbatim.filter(|it| Some(it.view()) == resource.root.view().get_path(&path)) {
                    // Setting an equal value would keep the old text.
                    resource.remove_annotation(&key);
                    resource.root.set_path(&path, verbatim);
                }
            }
        }
        Ok(Ok(resources.into()))
    }

    fn wrap(&mut self, variant: &Variant, number: usize, survey: &Survey) -> Result<PathBuf> {
        let (inner, wrapper) = (variant.write(&mut self.scratch)?, self.scratch.new_folder()?);
        create_link(wrapper.join("variant"), &inner)?;
        create_file(&wrapper.join("kustomization.yaml"), &wrapper_text(number, survey))?;
        Ok(wrapper)
    }

    /// Builds jobs in one process. If that fails, it is split until the job that fails is alone.
    fn run(&self, jobs: &[&Job]) -> Result<Vec<(usize, Snapshot)>> {
        let top = self.write_top(jobs)?;
        let build = self.kustomize.start_with(self.program, &self.scratch, &top)?.finish(&self.scratch)?;
        let snapshots = match (&build.resources, jobs) {
            (Some(resources), _) => {
                let mut by_job: HashMap<usize, Vec<Resource>> = HashMap::default();
                resources.iter().filter_map(restore).for_each(|(job, it)| by_job.entry(job).or_default().push(it));
                jobs.iter().map(|job| (job.number, Ok(by_job.remove(&job.number).unwrap_or_default().into()))).collect()
            }
            (None, [job]) => vec![(job.number, Err(Unbuilt::Failed(build.innermost_cause())))],
            (None, _) => {
                let blamed = jobs.iter().position(|job| build.mentions(&format!("{WRAPPER}{}'", job.number)));
                let cuts = blamed.map_or([jobs.len() / 2; 2], |index| [index, index + 1]);
                let parts = [&jobs[..cuts[0]], &jobs[cuts[0]..cuts[1]], &jobs[cuts[1]..]];
                let parts = parts.into_par_iter().filter(|part| !part.is_empty());
                return Ok(parts.map(|part| self.run(part)).collect::<Result<Vec<_>>>()?.concat());
            }
        };
        self.progress.inc(jobs.len() as u64);
        Ok(snapshots)
    }

    fn write_top(&self, jobs: &[&Job]) -> Result<PathBuf> {
        let top = self.scratch.new_folder()?;
        let names: Vec<_> = jobs.iter().map(|job| format!("{WRAPPER}{}", job.number)).collect();
        jobs.iter().zip(&names).try_for_each(|(job, name)| create_link(top.join(name), &job.wrapper))?;
        let text = format!("sortOptions: {{order: fifo}}\nresources: [{}]\n", names.join(", "));
        create_file(&top.join("kustomization.yaml"), &text)?;
        Ok(top)
    }
}

/// Groups jobs so that each core has some, and no process too many resources.
fn batches(jobs: &[Job]) -> Vec<Vec<&Job>> {
    let (alone, shared): (Vec<_>, Vec<_>) = jobs.iter().partition(|job| job.survey.has_global_settings);
    let weight = |job: &Job| job.survey.resources.min(MOST_RESOURCES_IN_BATCH) + 1;
    let total: usize = shared.iter().map(|job| weight(job)).sum();
    let count = total.div_ceil(MOST_RESOURCES_IN_BATCH).next_multiple_of(rayon::current_num_threads());
    let size = total.div_ceil(count.max(1)).max(FEWEST_RESOURCES_IN_BATCH);
    let mut batches: Vec<_> = alone.into_iter().map(|job| vec![job]).collect();
    let (mut batch, mut load) = (Vec::new(), 0);
    for job in shared {
        batch.push(job);
        load += weight(job);
        if load >= size {
            batches.push(std::mem::take(&mut batch));
            load = 0;
        }
    }
    batches.extend((!batch.is_empty()).then_some(batch));
    batches
}

/// JSON patches see kustomize's own annotations. A prefix passes over three kinds, which get another group instead.
///
/// References are rewritten by a resource's oldest kind, so that gets the prefix too. `vars` need the real kind to stay in
/// the history, which takes a second patch.
fn wrapper_text(number: usize, survey: &Survey) -> String {
    let harmless =
        format!(r#"- {{target: {{}}, patch: '[{{"op": "test", "path": "/{SAVED}/job", "value": {number}}}]'}}"#);
    let second_patch = if survey.has_global_settings { harmless.as_str() } else { "" };
    format!(
        r#"resources: [variant]
patches:
- target: {{}}
  patch: |
    [{{"op": "add", "path": "/{SAVED}", "value": {{"job": {number}, "fields": {{}}}}}},
     {{"op": "copy", "from": "/kind", "path": "/{SAVED}/fields/kind"}},
     {{"op": "copy", "from": "/metadata", "path": "/{SAVED}/fields/metadata"}},
     {{"op": "add", "path": "/metadata/annotations", "value": {{}}}}]
{second_patch}
- target: {{kind: "CustomResourceDefinition|APIService|Namespace"}}
  patch: |
    [{{"op": "copy", "from": "/apiVersion", "path": "/{SAVED}/fields/apiVersion"}},
     {{"op": "add", "path": "/apiVersion", "value": "job{number}/v1"}}]
transformers:
- |
  apiVersion: builtin
  kind: PrefixTransformer
  metadata: {{name: kind}}
  prefix: Job{number}Of
  fieldSpecs: [{{path: kind}}, {{path: 'metadata/annotations/internal.config.kubernetes.io\/previousKinds'}}]
"#
    )
}

/// Undoes what a wrapper has done. Returns the number of its job too.
fn restore(wrapped: &Resource) -> Option<(usize, Resource)> {
    let mut root: Node = wrapped.root.clone();
    let saved = root.remove(SAVED)?;
    saved.get("fields")?.fields().for_each(|(key, value)| root.set(key, value));
    Some((saved.get("job")?.text().parse().ok()?, root.into()))
}
