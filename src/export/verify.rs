//! Finds patches for a kustomization, and has the real kustomize show that they give the function's result.

use std::path::PathBuf;
use std::sync::Arc;

use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Host, Resource};

use super::generated::{Listing, from_here, shown};
use super::resource::as_patched;
use super::site::Site;
use super::{ANNOTATIONS, Refusal, patches, sources};
use crate::config::{Plan, Reach};
use crate::engine::{self, Run};
use crate::kustomize::{Graph, Kustomization, Need, Snapshot, Snapshots, Unbuilt, Variant};
use crate::problem::{CheckFault, ExportFault, Fault, Problem};

/// Patches, and where they are to be listed.
pub(super) struct Candidate {
    pub listing: Listing,
    pub patches: Node,
}

/// What the configs do as a function.
pub(super) struct Goal<'s, 'g> {
    site: &'s Site<'g>,
    plan: Plan,
    pub run: Run,
    /// The Component that is tried first.
    component: Option<Candidate>,
}

impl<'s, 'g> Goal<'s, 'g> {
    /// What must be built before [`Goal::new`].
    pub fn inputs(site: &Site<'_>) -> [Variant; 2] {
        [site.up_to(site.stage(), None), site.up_to(Listing::Components, None)]
    }

    pub fn new(site: &'s Site<'g>, snapshots: &mut Snapshots<'_>) -> Result<Self, Refusal> {
        let [input, early_input] = Self::inputs(site);
        let (plan, run) = run_configs(site, snapshots.take_verbatim(&input)?)?;
        sources::check(&plan, &run, &site.folder)?;
        let patches = match (site.listed, site.stage()) {
            (_, Listing::Components) => Some(patches(&plan, &run)?),
            (Some(Listing::Transformers), _) => None,
            _ if early_input == input => Some(patches(&plan, &run)?),
            // The configs may need what the later steps do, so a failure here only rules out the Component.
            _ => snapshots
                .take_verbatim(&early_input)?
                .ok()
                .and_then(|resources| patches(&plan, &engine::run(&plan, resources.to_vec(), Host::Other)).ok()),
        };
        Ok(Self {
            site,
            plan,
            run,
            component: patches.map(|patches| Candidate { listing: Listing::Components, patches }),
        })
    }

    /// What [`Goal::reach`] builds first.
    pub fn first_try(&self) -> Option<Variant> {
        self.component.as_ref().map(|it| self.site.with_patches(it.listing, &it.patches))
    }

    /// The Component if it gives the function's result, and else transformers, which run where the function does.
    pub fn reach(&mut self, snapshots: &mut Snapshots<'_>) -> Result<Candidate, Refusal> {
        if let Some((variant, component)) = self.first_try().zip(self.component.take()) {
            match compare(self.site, &self.run, snapshots.take(&variant)?) {
                Ok(()) => return Ok(component),
                Err(refusal) if self.site.settings.early => return Err(refusal),
                Err(_) => {}
            }
        }
        let (listing, patches) = (Listing::Transformers, patches(&self.plan, &self.run)?);
        compare(self.site, &self.run, snapshots.take(&self.site.with_patches(listing, &patches))?)?;
        Ok(Candidate { listing, patches })
    }
}

fn run_configs(site: &Site<'_>, input: Snapshot) -> Result<(Plan, Run), Refusal> {
    let resources = resources_of(site.kustomization, input, |folder, cause| ExportFault::BuildFails { folder, cause })?;
    // Messages name files as the user would.
    let settings = site.settings.clone().with_paths(from_here);
    let mut plan = Plan::of_files(&settings.configs, &Reach { base: settings.base, root: settings.root }, Host::Other);
    settings.set.iter().for_each(|assignment| plan.set_param(assignment));
    if settings.deny_warnings {
        plan.deny_warnings();
    }
    let run = engine::run(&plan, resources.to_vec(), Host::Other);
    if run.has_failed() { Err(Refusal(run.problems)) } else { Ok((plan, run)) }
}

pub(super) fn resources_of(
    kustomization: &Kustomization,
    snapshot: Snapshot,
    failed: impl Fn(String, Option<String>) -> ExportFault,
) -> Result<Arc<[Resource]>, ExportFault> {
    snapshot.map_err(|unbuilt| match unbuilt {
        Unbuilt::Needs(need, folder) => {
            let need = match need {
                Need::Remote => "fetches a base",
                Need::Helm => "inflates a chart",
                Need::Function => "runs a function",
            };
            ExportFault::NeedsFlags { need, folder: shown(&folder) }
        }
        Unbuilt::Failed(cause) => failed(shown(&kustomization.folder), cause),
    })
}

fn compare(site: &Site<'_>, run: &Run, built: Snapshot) -> Result<(), Refusal> {
    let built = resources_of(site.kustomization, built, |folder, cause| ExportFault::ExportFails { folder, cause })?;
    let mut pairs = run.resources().zip(built.iter());
    let differing = pairs.find(|(wanted, built)| !is_same(wanted, built)).map(|(wanted, _)| wanted);
    if differing.is_none() && run.resources().count() == built.len() {
        return Ok(());
    }
    let fault = ExportFault::ResultDiffers { folder: shown(&site.kustomization.folder) };
    Err(Refusal(vec![Problem { resources: differing.into_iter().cloned().collect(), ..Problem::new(fault) }]))
}

/// A JSON patch leaves each annotation of its resource a string, and `True` in lower case.
fn is_same(wanted: &Resource, built: &Resource) -> bool {
    let (wanted, mut built) = (as_patched(wanted), as_patched(built));
    for (key, value) in wanted.view().get_path(&ANNOTATIONS).into_iter().flat_map(NodeRef::fields) {
        let path = [ANNOTATIONS[0], ANNOTATIONS[1], key];
        let is_its_text =
            |text: &str| text == value.text() || (value.as_bool().is_some() && text.eq_ignore_ascii_case(value.text()));
        if built.view().get_path(&path).and_then(NodeRef::as_str).is_some_and(is_its_text) {
            built.set_path(&path, value);
        }
    }
    wanted == built
}

/// An export that no longer gives what its configs do.
pub(crate) struct Stale {
    /// The generated kustomization file.
    pub file: PathBuf,
    /// A `stale-export`, or else the errors that keep the configs from running.
    pub problems: Vec<Problem>,
}

/// Judges the exports that these kustomizations list. One whose input cannot be built is passed over.
pub(crate) fn find_stale<'g>(
    kustomizations: impl IntoIterator<Item = &'g Kustomization>,
    graph: &'g Graph,
    snapshots: &mut Snapshots<'_>,
) -> Result<Vec<Stale>, Box<Fault>> {
    let (mut sites, mut stale) = (Vec::new(), Vec::new());
    for kustomization in kustomizations {
        match Site::existing(kustomization, graph) {
            Some(Ok(site)) => sites.push(([site.up_to(site.stage(), None), site.as_written()], site)),
            Some(Err(Refusal(problems))) => stale.push(Stale { file: kustomization.file(), problems }),
            None => {}
        }
    }
    snapshots.build(sites.iter().flat_map(|(variants, _)| variants))?;
    sites.retain(|([input, _], _)| snapshots.get(input).is_ok());
    for ([input, written], site) in &sites {
        let file = graph.get(&site.folder).map_or_else(|| site.folder.clone(), Kustomization::file);
        let problems = match run_configs(site, snapshots.take_verbatim(input)?) {
            Ok((_, run)) => {
                let built = snapshots.get(written);
                let (folder, still_builds) = (shown(&site.kustomization.folder), built.is_ok());
                let Err(Refusal(found)) = compare(site, &run, built) else { continue };
                let resources = found.into_iter().flat_map(|problem| problem.resources).collect();
                vec![Problem { resources, ..Problem::new(CheckFault::StaleExport { folder, still_builds }) }]
            }
            Err(Refusal(problems)) => problems.into_iter().filter(Problem::is_error).collect(),
        };
        stale.push(Stale { file, problems });
    }
    Ok(stale)
}
