//! Finds where a krm-patch config does not take effect: a function that a build may skip, or an export that is stale.

use std::path::Path;

use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef, Stream};

use super::Result;
use super::findings::Occurrence;
use super::repository::{Build, Repository};
use crate::config::read_file;
use crate::export::{Stale, find_stale};
use crate::kustomize::{Kustomization, PROGRAM, Snapshots, is_inline};
use crate::problem::{CheckFault, Lines, Origin, Problem, Secrecy};

/// The name of the generator that fails a build in which exec functions are off.
const GUARD: &str = "krm-patch-needs--enable-exec";

/// An occurrence for each function in each build that has no guard anywhere.
pub(super) fn unguarded_functions(repository: &Repository) -> Vec<Occurrence> {
    let all = repository.graph.iter().filter_map(|(_, read)| read.as_ref().ok());
    let with_function: Vec<_> = all.filter(|it| functions_of(it).next().is_some()).collect();
    let mut found = Vec::new();
    for (index, Build { kustomization, used, .. }) in repository.tops().filter(|_| !with_function.is_empty()) {
        let mut used = used.clone();
        used.insert(kustomization.folder.clone());
        if used.iter().filter_map(|folder| repository.graph.get(folder)).any(has_guard) {
            continue;
        }
        for own in with_function.iter().filter(|it| used.contains(&it.folder)) {
            let occurrence = |item| Occurrence {
                build: Some(index),
                ..at_item(CheckFault::FunctionUnguarded, own, item, repository)
            };
            found.extend(functions_of(own).map(occurrence));
        }
    }
    found
}

/// An occurrence for each export that no longer gives what its configs do, or for the errors in those configs.
pub(super) fn stale_exports(repository: &Repository, snapshots: &mut Snapshots<'_>) -> Result<Vec<Occurrence>> {
    let all = repository.graph.iter().filter_map(|(_, read)| read.as_ref().ok());
    let mut found = Vec::new();
    for Stale { file, problems } in find_stale(all, &repository.graph, snapshots)? {
        let root =
            read_file("", &file).ok().and_then(|stream| stream.roots().next().cloned()).unwrap_or_else(Node::map);
        for problem in problems {
            let number = problem.origin.as_ref().and_then(|origin| origin.patch);
            found.push(Occurrence::new(problem, &file, root.view(), number, &repository.folder));
        }
    }
    Ok(found)
}

/// A fault at an item of a list in a kustomization.
fn at_item(fault: CheckFault, kustomization: &Kustomization, item: NodeRef<'_>, repository: &Repository) -> Occurrence {
    let file = kustomization.file();
    let config = file.to_string_lossy();
    let lines = Lines::InFile { file: config.to_string(), offset: 0 };
    // An inline config may hold anything.
    let secrecy = Secrecy::when(is_inline(item));
    let origin = Origin { config: config.into(), patch: None, lines, root: item.to_node(), secrecy };
    Occurrence::new(Problem::new(fault).at(item).within(&origin.into()), &file, item, None, &repository.folder)
}

/// The configs that an item of `generators` or `transformers` holds or names.
fn configs_of(kustomization: &Kustomization, item: NodeRef<'_>) -> Vec<Resource> {
    let file = Some(kustomization.folder.join(item.text())).filter(|file| file.is_file());
    let text = file.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_else(|| item.text().to_owned());
    Stream::parse(text).iter().flat_map(Stream::roots).cloned().map(Resource::from).collect()
}

/// The items of `transformers` that kustomize hands to krm-patch as an exec function.
pub(super) fn functions_of(kustomization: &Kustomization) -> impl Iterator<Item = NodeRef<'_>> {
    let runs_us = |config: &Resource| {
        let function = config.annotation("config.kubernetes.io/function").and_then(|text| Node::parse(text).ok());
        // A container runs without `--enable-exec`, and is preferred.
        let exec = function.as_ref().filter(|it| it.get("container").is_none()).and_then(|it| it.get("exec"));
        exec.and_then(|exec| exec.get("path"))
            .is_some_and(|path| Path::new(path.text()).file_stem() == Some(PROGRAM.as_ref()))
    };
    kustomization.items("transformers").filter(move |&item| configs_of(kustomization, item).iter().any(runs_us))
}

fn has_guard(kustomization: &Kustomization) -> bool {
    let listed = ["generators", "transformers", "resources"].into_iter().flat_map(|field| kustomization.items(field));
    kustomization.text.contains(GUARD)
        || listed.flat_map(|item| configs_of(kustomization, item)).any(|it| it.name() == GUARD)
}
