//! Edits a drafted config until the engine makes of its input what kustomize makes of it today.
//!
//! Nothing here knows a merge rule. Each edit is tried by running the engine, and kept if it brings the result nearer.

mod edit;
mod extra;
mod remedies;
mod trial;

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;

use self::edit::{Change, Edit};
use self::extra::Round;
pub(super) use self::trial::Call;
use self::trial::Trial;
use self::trial::plan_of;
use super::draft::{Config, Draft, with_entries_edited};
use super::{Refusal, findings};
use crate::derive::invalid;
use crate::kustomize::{Kustomization, Scratch};
use crate::path::Pointer;
use crate::problem::{BuildDifference, MigrationFault, Pin, Problem, Secrecy};

/// Every kept edit lifts one refusal, but may bring another.
const MAX_REFUSALS: usize = 10_000;
/// How many edits are tried for one mismatch.
const MAX_EDITS: usize = 32;

pub(super) struct Pinning<'p> {
    pub kustomization: &'p Kustomization,
    pub config: &'p Config,
    pub calls: &'p [Call],
    pub draft: &'p mut Draft,
    pub scratch: &'p mut Scratch,
}

impl<'p> Pinning<'p> {
    /// Returns a warning for each pin.
    pub fn run(mut self) -> Result<Vec<Problem>, Refusal> {
        let mut pins = Vec::new();
        let trial = self.resolve_errors(&mut pins)?;
        let trial = self.edit_patches(trial, &mut pins)?;
        self.add_patches(&trial, &mut pins)?;
        let mut pins: Vec<_> = pins.into_iter().map(|pin| self.relocated(pin)).collect();
        pins.sort_by_key(|pin| {
            pin.origin.as_ref().map(|it| (it.patch, pin.at.as_ref().map(|at| it.line_of(at.view()))))
        });
        Ok(pins)
    }

    fn resolve_errors(&mut self, pins: &mut Vec<Problem>) -> Result<Trial, Refusal> {
        let mut trial = self.trial(None)?;
        let patch_of = |problem: &Problem| problem.origin.as_ref().and_then(|origin| origin.patch);
        // A later patch may fail only because of an earlier one. Going up within a patch keeps its line numbers true.
        while let Some(refusal) = trial.refusals.iter().rev().min_by_key(|refusal| patch_of(refusal)).cloned() {
            let is_alike = |other: &&Problem| {
                (patch_of(other), other.fault.code(), &other.path)
                    == (patch_of(&refusal), refusal.fault.code(), &refusal.path)
            };
            let alike = |trial: &Trial| trial.refusals.iter().filter(is_alike).count();
            let in_patch =
                |trial: &Trial| trial.refusals.iter().filter(|it| patch_of(it) == patch_of(&refusal)).count();
            let is_json = refusal.origin.as_ref().is_some_and(|origin| origin.root.view().is_list());
            // Removing the key of an item would only trade one refusal for another.
            let lifts = |edit: &Edit, new: &Trial| match edit.change {
                Change::Remove(_) if !is_json => in_patch(new) < in_patch(&trial),
                _ => alike(new) < alike(&trial),
            };
            let today = refusal.resources.first().and_then(|resource| self.today(resource));
            let mut kept = None;
            for edits in remedies::for_refusal(&refusal, today).into_iter().filter(|_| pins.len() < MAX_REFUSALS) {
                kept = self.keep_best(edits, lifts)?;
                if kept.is_some() {
                    break;
                }
            }
            let Some((pin, new)) = kept else {
                return Err(Refusal(vec![Problem::new(MigrationFault::CannotPin), self.relocated(refusal)]));
            };
            pins.push(pinned(refusal, pin));
            trial = new;
        }
        Ok(trial)
    }

    fn edit_patches(&mut self, mut trial: Trial, pins: &mut Vec<Problem>) -> Result<Trial, Refusal> {
        let (mut next, mut attempts) = (0, HashMap::<_, usize>::default());
        while let Some(mismatch) = trial.mismatches.get(next) {
            // Each attempt runs the whole config, so one for every item of a long list would take quadratic time.
            let count = attempts.entry(Pointer::to_every_item(&mismatch.path)).or_default();
            *count += 1;
            if *count > findings::MAX_ALIKE {
                next += 1;
                continue;
            }
            let today = self.today(&mismatch.resource);
            let edits = trial.documents_for(&mismatch.resource).into_iter();
            let edits = edits.flat_map(|(entry, document)| remedies::for_mismatch(entry, document, mismatch, today));
            let helps = |_: &Edit, new: &Trial| {
                let loses_more = new.mismatches.iter().any(|it| it.ours.is_none() && it.is_of_item() && !trial.has(it));
                let is_nearer = new.mismatches.len() < trial.mismatches.len() && !new.has(mismatch);
                new.refusals.is_empty() && is_nearer && !loses_more
            };
            let Some((pin, new)) = self.keep_best(edits.take(MAX_EDITS).collect(), helps)? else {
                next += 1;
                continue;
            };
            let gone = trial.mismatches.iter().filter(|old| !new.has(old));
            // A wrong index shows at two items, but is one mistake.
            let most = if matches!(pin, Pin::ByName(_)) { 1 } else { usize::MAX };
            pins.extend(trial.problems(gone, |difference| MigrationFault::Pinned(difference, pin.clone())).take(most));
            next = trial.mismatches[..next].iter().filter(|old| new.has(old)).count();
            trial = new;
        }
        Ok(trial)
    }

    fn add_patches(&mut self, trial: &Trial, pins: &mut Vec<Problem>) -> Result<(), Refusal> {
        let mut with_secrets = Vec::new();
        let mut last = self.trial(None)?;
        for round in [Round::Content, Round::Types] {
            let entries = extra::entries(round, &last, self.calls, &mut with_secrets);
            if let Some(text) = self.draft.files.get_mut(&self.config.file).filter(|_| !entries.is_empty()) {
                *text = with_entries_edited(text, |list| entries.into_iter().for_each(|entry| list.push(entry)));
                last = self.trial(None)?;
            }
            last = self.allow_invalid(last, pins)?;
        }
        // The value may come from a file that is kept out of the repository.
        if !with_secrets.is_empty() {
            let fault = MigrationFault::WouldWriteSecret;
            return Err(Refusal(vec![Problem { resources: with_secrets, secrecy: Secrecy::Secret, ..fault.into() }]));
        }
        if last.refusals.is_empty() && last.invalid.is_empty() && last.mismatches.is_empty() {
            pins.extend(
                trial.problems(trial.mismatches.iter(), |difference| {
                    MigrationFault::Pinned(difference, Pin::ExtraPatch)
                }),
            );
            return Ok(());
        }
        if last.mismatches.is_empty() {
            let errors = last.refusals.into_iter().chain(last.invalid).map(|error| self.relocated(error));
            return Err(Refusal([Problem::new(MigrationFault::CannotPin)].into_iter().chain(errors).collect()));
        }
        let is_any_left = trial.mismatches.iter().any(|mismatch| last.has(mismatch));
        let left = trial.mismatches.iter().filter(|mismatch| !is_any_left || last.has(mismatch));
        Err(Refusal(trial.problems(left, MigrationFault::BuildWouldDiffer).map(|it| self.relocated(it)).collect()))
    }

    /// Sets `allowInvalid` on each entry that is refused for its result. This comes last, when that result is today's.
    fn allow_invalid(&mut self, mut trial: Trial, pins: &mut Vec<Problem>) -> Result<Trial, Refusal> {
        let mut allowed = HashSet::default();
        loop {
            let errors = trial.refusals.iter().chain(&trial.invalid);
            let errors =
                errors.filter_map(|error| Some((invalid::entry_of(error).filter(|it| !allowed.contains(it))?, error)));
            let errors: Vec<_> = errors.collect();
            if errors.is_empty() {
                return Ok(trial);
            }
            for (entry, error) in errors {
                let edit = Edit::option(entry, invalid::OPTION);
                if allowed.insert(entry) {
                    self.draft.files.extend(edit.outcome(self.draft, self.config));
                }
                pins.push(pinned(error.clone(), edit.pin));
            }
            trial = self.trial(None)?;
        }
    }

    /// Of the edits that `is_good` accepts, makes the first that leaves the least to do.
    fn keep_best(
        &mut self,
        edits: Vec<Edit>,
        is_good: impl Fn(&Edit, &Trial) -> bool,
    ) -> Result<Option<(Pin, Trial)>, Refusal> {
        let mut good = Vec::new();
        for edit in edits {
            let Some(outcome) = edit.outcome(self.draft, self.config) else { continue };
            let trial = self.trial(Some(&outcome))?;
            good.extend(is_good(&edit, &trial).then_some((edit.pin, outcome, trial)));
        }
        let best = good.into_iter().min_by_key(|(.., trial)| (trial.refusals.len(), trial.mismatches.len()));
        Ok(best.map(|(pin, (file, text), trial)| {
            self.draft.files.insert(file, text);
            (pin, trial)
        }))
    }

    /// Runs the draft, with one file changed if that is given.
    fn trial(&mut self, changed: Option<&(PathBuf, String)>) -> Result<Trial, Refusal> {
        for (file, text) in &self.draft.files {
            self.scratch.write(file, changed.filter(|(changed, _)| changed == file).map_or(text, |(_, text)| text))?;
        }
        Ok(Trial::new(plan_of(self.config, self.scratch), self.calls))
    }

    fn relocated(&self, problem: Problem) -> Problem {
        findings::relocated(problem, self.kustomization, self.config)
    }

    fn today(&self, resource: &Resource) -> Option<&'p Resource> {
        let id = resource.id();
        self.calls.iter().flat_map(|call| &call.today).find(|today| today.id() == id)
    }
}

/// The warning for an error that a pin has lifted.
fn pinned(error: Problem, pin: Pin) -> Problem {
    let warning = Problem::new(MigrationFault::Pinned(BuildDifference::Refused(error.fault.clone().into()), pin));
    Problem { fault: warning.fault, severity: warning.severity, suggestions: Vec::new(), correction: None, ..error }
}
