//! Migrates every kustomization under a folder, each after those that it uses.

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::HashSet;

use super::check::Check;
use super::sharing::FileUsers;
use super::workspace::Workspace;
use super::{Ending, Migration, Refusal, Request, has_patches};
use crate::kustomize::{Graph, Kustomization, files_under, kustomization_folders, local_folder};
use crate::problem::{Fault, KustomizeFault, MigrationFault, Problem};

/// A kustomization, and the folders of all that it uses.
struct Member {
    kustomization: Kustomization,
    uses: HashSet<PathBuf>,
}

/// Migrates each kustomization at or below the request's folder that can be, and lists the others as skipped.
///
/// Every build is compared with the one from before the first step. `progress` gets the steps done and their total.
pub fn migrate_all(request: &Request, progress: impl Fn(usize, usize)) -> Result<Migration, Refusal> {
    let not_found = |cause| KustomizeFault::NotAKustomization { folder: request.folder.display().to_string(), cause };
    let top = request.folder.canonicalize().ok().filter(|top| top.is_dir());
    let top = top.ok_or_else(|| not_found("there is no such folder"))?;
    let folders = kustomization_folders(&files_under(&request.folder));
    if folders.is_empty() {
        return Err(not_found("no folder in it has a kustomization file").into());
    }
    let mut migration = Migration::default();
    let mut kustomizations = request.via.iter().map(|via| Kustomization::read(via)).collect::<Result<Vec<_>, _>>()?;
    for folder in &folders {
        match Kustomization::read(folder.strip_prefix(".").unwrap_or(folder)) {
            Ok(kustomization) => kustomizations.push(kustomization),
            Err(fault) => migration.skipped.push((folder.display().to_string(), fault.into())),
        }
    }
    let mut graph = Graph::default();
    let members = in_working_order(kustomizations, &mut graph);
    let mut run = Run {
        members: &members,
        ending: request.ending,
        users: FileUsers::near(&top),
        workspace: Workspace::new(&graph, &request.build_flags)?,
        migrated: HashSet::default(),
        migration,
    };
    for (done, member) in members.iter().enumerate() {
        progress(done, members.len());
        if member.kustomization.folder.starts_with(&top) {
            run.migrate(member)?;
        }
        run.check_unmigrated(member)?;
    }
    Ok(run.migration)
}

/// Adds them to `graph`.
fn in_working_order(kustomizations: Vec<Kustomization>, graph: &mut Graph) -> Vec<Member> {
    let by_folder: BTreeMap<_, _> = kustomizations.into_iter().map(|it| (it.folder.clone(), it)).collect();
    by_folder.keys().for_each(|folder| graph.add(folder));
    let member = |kustomization| Member { uses: graph.used_by(&kustomization), kustomization };
    let mut members: Vec<_> = by_folder.into_values().map(member).collect();
    // An overlay uses all that its base does, and the base too.
    members.sort_by_key(|member| member.uses.len());
    members
}

struct Run<'m> {
    members: &'m [Member],
    ending: Ending,
    users: FileUsers,
    workspace: Workspace,
    migrated: HashSet<PathBuf>,
    migration: Migration,
}

impl Run<'_> {
    /// Fails only for what would stop every other kustomization too.
    fn migrate(&mut self, member: &Member) -> Result<(), Refusal> {
        let kustomization = &member.kustomization;
        let mut attempt = || -> Result<(), Refusal> {
            if !has_patches(kustomization)? {
                return Ok(());
            }
            if self.ending == Ending::Export && kustomization.is_component() {
                self.migration.unexported_components.push(kustomization.name());
            } else {
                let tops = nearest_builds(kustomization, self.members)?;
                self.migration.add(kustomization, &tops, self.ending, &self.users, &mut self.workspace)?;
                self.migrated.insert(kustomization.folder.clone());
            }
            Ok(())
        };
        let lacks_kustomize = |it: &Problem| matches!(it.fault, Fault::Kustomize(KustomizeFault::NoKustomize { .. }));
        match attempt() {
            Err(refusal) if refusal.0.iter().any(lacks_kustomize) => return Err(refusal),
            Err(refusal) => self.migration.skipped.push((kustomization.name(), refusal)),
            Ok(()) => {}
        }
        Ok(())
    }

    /// Checks the build of a kustomization that stays as it is, but uses one that has changed.
    fn check_unmigrated(&mut self, Member { kustomization, uses }: &Member) -> Result<(), Refusal> {
        let is_checked = kustomization.is_component() || self.migrated.contains(&kustomization.folder);
        if is_checked || uses.is_disjoint(&self.migrated) {
            return Ok(());
        }
        let mut check = Check::new(kustomization, std::slice::from_ref(kustomization), &mut self.workspace);
        let name = kustomization.name();
        match check.compare() {
            Ok(_) => self.migration.note_checked(kustomization),
            Err(Refusal(problems)) if !check.expected.is_empty() => {
                let heading = Problem::new(MigrationFault::OverlayWouldDiffer { overlay: name });
                return Err(Refusal([heading].into_iter().chain(problems).collect()));
            }
            Err(_) if self.migration.skipped.last().is_some_and(|(last, _)| *last == name) => {}
            Err(refusal) => self.migration.skipped.push((name, refusal)),
        }
        Ok(())
    }
}

/// The kustomization itself or, for a Component, those that use it directly or through other Components.
fn nearest_builds(kustomization: &Kustomization, members: &[Member]) -> Result<Vec<Kustomization>, Refusal> {
    if !kustomization.is_component() {
        return Ok(vec![kustomization.clone()]);
    }
    let users = members.iter().filter(|member| member.uses.contains(&kustomization.folder));
    let mut components = HashSet::from_iter([kustomization.folder.clone()]);
    let mut tops = Vec::new();
    // Members come after what they use, so one pass finds every Component on the way.
    for Member { kustomization: user, .. } in users {
        let mut listed = user.items("components").filter_map(|item| local_folder(&user.folder, item));
        if !listed.any(|folder| components.contains(&folder)) {
            continue;
        }
        match user.is_component() {
            true => _ = components.insert(user.folder.clone()),
            false => tops.push(user.clone()),
        }
    }
    if tops.is_empty() {
        return Err(MigrationFault::ComponentAlone { folder: kustomization.name() }.into());
    }
    Ok(tops)
}
