//! Migrates every kustomization under a folder, each after those that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::check::Check;
use super::sharing::FileUsers;
use super::workspace::Workspace;
use super::{Migration, Refusal, Request, has_patches};
use crate::kustomize::{Kustomization, files_under, kustomization_folders};
use crate::problem::{Fault, KustomizeFault, MigrationFault, Problem};

/// A kustomization, and the folders of all that it uses, its own included.
struct Member {
    kustomization: Kustomization,
    uses: BTreeSet<PathBuf>,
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
    let (members, used) = in_working_order(kustomizations);
    let mut run = Run {
        members: &members,
        users: FileUsers::near(&top),
        workspace: Workspace::new(&used, &request.build_flags)?,
        migrated: BTreeSet::new(),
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

/// Also returns all that they use.
fn in_working_order(kustomizations: Vec<Kustomization>) -> (Vec<Member>, BTreeMap<PathBuf, Kustomization>) {
    let (mut members, mut all_used) = (BTreeMap::new(), BTreeMap::new());
    for kustomization in kustomizations {
        let used = kustomization.with_all_used();
        members.insert(kustomization.folder.clone(), Member { kustomization, uses: used.keys().cloned().collect() });
        all_used.extend(used);
    }
    let mut members: Vec<_> = members.into_values().collect();
    // An overlay uses all that its base does, and the base too.
    members.sort_by_key(|member| member.uses.len());
    (members, all_used)
}

struct Run<'m> {
    members: &'m [Member],
    users: FileUsers,
    workspace: Workspace,
    migrated: BTreeSet<PathBuf>,
    migration: Migration,
}

impl Run<'_> {
    /// Fails only for what would stop every other kustomization too.
    fn migrate(&mut self, member: &Member) -> Result<(), Refusal> {
        let kustomization = &member.kustomization;
        let mut attempt = || -> Result<(), Refusal> {
            if has_patches(kustomization)? {
                let tops = nearest_builds(kustomization, self.members)?;
                self.migration.add(kustomization, &tops, &self.users, &mut self.workspace)?;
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
    let mut components = BTreeSet::from([kustomization.folder.clone()]);
    let mut tops = Vec::new();
    // Members come after what they use, so one pass finds every Component on the way.
    for Member { kustomization: user, .. } in users {
        let mut listed = user.root.get("components").into_iter().flat_map(|list| list.items());
        if !listed.any(|item| user.folder.join(item.text()).canonicalize().is_ok_and(|it| components.contains(&it))) {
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
