//! One kustomization as `explain` and `diff` need it: its patches, and the resources that they meet in a real build.

use std::path::{Path, PathBuf};

use krm_fn::Resource;

use super::repository::{Repository, Scope};
use super::wiring::functions_of;
use super::{Finding, Request, Result, report_on, skip_reason};
use crate::kustomize::{Graph, Kustomization, Part, Phase, Snapshots, Variant};
use crate::problem::{CheckFault, Fault, SkipReason};

/// What a kustomization patches, and with what.
#[derive(Debug)]
pub struct Preview {
    /// The kustomization file if it has patches, and the krm-patch configs that it lists, in the order of the build.
    pub configs: Vec<PathBuf>,
    /// With their earlier names and namespaces, and before hashes.
    pub resources: Vec<Resource>,
    /// As [`differences`] gives them.
    pub differences: Vec<Finding>,
}

/// Has kustomize build the kustomization in a folder up to its patches.
pub fn preview(request: &Request) -> Result<Preview> {
    let named = Kustomization::read(&request.folder)?;
    let repository = Repository::read(&request.folder, Scope::Top)?;
    let unbuildable = |reason| Box::new(CheckFault::NoPreview { folder: named.name(), reason }.into());
    let kustomization = repository.graph.get(&named.folder).filter(|it| !it.is_component());
    let kustomization = kustomization.ok_or_else(|| unbuildable(SkipReason::UnusedComponent))?;
    let (input, configs) = input_and_configs(kustomization, &repository.graph);
    if configs.is_empty() {
        return Err(Box::new(CheckFault::NoPatches { folder: named.name() }.into()));
    }

    let mut snapshots = Snapshots::new(&repository.graph, request.allowed.clone(), request.progress.clone())?;
    let resources = snapshots.take(&input)?.map_err(|it| unbuildable(skip_reason(&it, kustomization, &repository)))?;
    let differences = differences_in(&repository, &mut snapshots)?;
    let configs = configs.iter().map(|file| named.shown(file).into()).collect();
    Ok(Preview { configs, resources: resources.to_vec(), differences })
}

/// Where stock kustomize does something else with the patches of one kustomization than krm-patch does.
pub fn differences(request: &Request) -> Result<Vec<Finding>> {
    let repository = Repository::read(&request.folder, Scope::Top)?;
    let mut snapshots = Snapshots::new(&repository.graph, request.allowed.clone(), request.progress.clone())?;
    differences_in(&repository, &mut snapshots)
}

fn differences_in(repository: &Repository, snapshots: &mut Snapshots<'_>) -> Result<Vec<Finding>> {
    let is_own = |finding: &Finding| {
        let declared_in = finding.problem.origin.as_ref().map(|origin| Path::new(&*origin.config));
        declared_in.is_some_and(|file| file.components().count() == 1)
    };
    let is_difference = |it: &Finding| matches!(&it.problem.fault, Fault::Check(fault) if fault.is_difference());
    let findings = report_on(repository, snapshots)?.findings.into_iter().filter(|it| is_own(it) && is_difference(it));
    Ok(findings.map(|finding| Finding { builds: Vec::new(), ..finding }).collect())
}

/// All patches of a kustomization meet the resources as the last of them would, which keep their earlier names.
fn input_and_configs(kustomization: &Kustomization, graph: &Graph) -> (Variant, Vec<PathBuf>) {
    let functions = |kustomization: &Kustomization| -> Vec<PathBuf> {
        functions_of(kustomization)
            .map(|item| kustomization.folder.join(item.text()))
            .filter(|it| it.is_file())
            .collect()
    };
    let own = functions(kustomization);
    let phase = match own.is_empty() {
        false => Phase::Plugins,
        true if kustomization.has(Phase::JsonPatches) => Phase::JsonPatches,
        true => Phase::Patches,
    };
    let mut input = Variant::before(kustomization, phase);
    let patch_fields = [Phase::Patches, Phase::JsonPatches].into_iter().flat_map(Phase::fields);
    patch_fields.for_each(|field| _ = input.fields.remove(field));

    let has_patches = kustomization.has(Phase::Patches) || kustomization.has(Phase::JsonPatches);
    let mut configs: Vec<_> = has_patches.then(|| kustomization.file()).into_iter().chain(own).collect();
    // `migrate` puts a config that has to run early into a Component at the end of the list.
    for part in input.components.iter_mut().rev() {
        let Part::Folder(folder) = &*part else { break };
        let Some(component) = graph.get(folder).filter(|component| !functions(component).is_empty()) else { break };
        configs.splice(..0, functions(component));
        *part = Variant::before(component, Phase::Plugins).into();
    }
    (input, configs)
}
