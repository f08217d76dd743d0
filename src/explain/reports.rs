//! Reads the parts of an explanation from the log, one at a time, so that a large run is never held twice.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use super::dead_weight::{self, Effects};
use super::failures::Failures;
use super::field::{Answer, ChangeId, FieldHistory};
use super::locations::PatchLines;
use super::model::{
    Action, ChangeReport, DeadWeight, Fate, FieldReport, Later, ListReport, Match, PatchRef, PatchReport, Reason,
    ResourceRef, Status, UncheckedRuleReport, UndoneChange,
};
use super::overwrites::Effect;
use super::{Focus, WatchedRun};
use crate::config::{Patch, Plan, Selection};
use crate::edit::{Change, ChangeKind};
use crate::engine::{Run, RunSecrets};
use crate::groups::grouped;
use crate::patch::Verdict;
use crate::path::Path;
use crate::redact::SecretPlaces;

/// What a run did, and why.
pub struct Explanation<'r> {
    plan: &'r Plan,
    pub(super) run: &'r Run,
    pub(super) focus: &'r Focus,
    watched: &'r WatchedRun,
    failures: Failures<'r>,
    effects: Effects,
    /// For each patch.
    lines: Vec<PatchLines<'r>>,
    run_secrets: RunSecrets<'r>,
    /// For each resource.
    secrets: Vec<OnceCell<Rc<SecretPlaces>>>,
    /// With a field in focus: by resource, unless that never has the field.
    histories: HashMap<usize, FieldHistory>,
}

/// The resources that one patch matched, as far as they are in focus.
#[derive(Default)]
pub(super) struct Matches<'e>(Option<(&'e Explanation<'e>, Range<usize>)>);

impl<'e> Matches<'e> {
    pub fn iter(&self) -> impl Iterator<Item = Match<'e>> + use<'e> {
        self.0
            .clone()
            .into_iter()
            .flat_map(|(explanation, range)| range.filter_map(|index| explanation.of_match(index)))
    }
}

impl Serialize for Matches<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'r> Explanation<'r> {
    /// Explains a run of this plan.
    pub fn new(plan: &'r Plan, watched: &'r WatchedRun) -> Self {
        let WatchedRun { run, focus, .. } = watched;
        let (failures, run_secrets) = (Failures::of(plan, run), RunSecrets::of(run));
        let applications = &run_secrets.logs;
        let in_focus = run.outcomes.iter().enumerate().filter(|(_, outcome)| focus.includes(outcome));
        let histories = in_focus.map_while(|(resource, outcome)| {
            Some((resource, FieldHistory::of(focus.field.as_ref()?, outcome, run, &applications[resource])))
        });
        Self {
            effects: Effects::of(plan, run, applications, failures.first),
            histories: histories.filter(|(_, history)| !history.answers.is_empty()).collect(),
            lines: plan.patches.iter().map(PatchLines::new).collect(),
            secrets: run.outcomes.iter().map(|_| OnceCell::new()).collect(),
            plan,
            run,
            focus,
            watched,
            failures,
            run_secrets,
        }
    }

    /// Whether a patch in focus changes nothing, or has a line of which later patches leave nothing.
    pub fn has_dead_weight(&self) -> bool {
        self.dead_weight().next().is_some()
    }

    fn is_in_focus(&self, resource: usize) -> bool {
        self.focus.includes(&self.run.outcomes[resource])
    }

    fn secrets(&self, resource: usize) -> &SecretPlaces {
        self.secrets[resource].get_or_init(|| self.run_secrets.in_resource(resource))
    }

    fn resource(&self, resource: usize) -> ResourceRef {
        ResourceRef::from(&self.run.outcomes[resource].before)
    }

    fn change(&self, (application, index): ChangeId) -> &'r Change {
        &self.run.log[application].changes[index]
    }

    fn line_of(&self, id: ChangeId) -> PatchRef {
        self.lines[self.run.log[id.0].patch].line_of(self.change(id).cause.view())
    }

    fn log_range(&self, patch: usize) -> Range<usize> {
        let start_of = |patch| self.run.log.partition_point(|application| application.patch < patch);
        start_of(patch)..start_of(patch + 1)
    }

    pub(super) fn patches(&self) -> impl Iterator<Item = PatchReport<'_>> {
        let count = self.plan.patches.len();
        (0..=count).flat_map(move |index| self.failures.rejected_before(index).chain(self.of_patch(index)))
    }

    /// `None` if it is out of focus.
    fn of_patch(&self, index: usize) -> Option<PatchReport<'_>> {
        let (patch, range) = (self.plan.patches.get(index)?, self.log_range(index));
        let is_name_hidden =
            |resource| self.run_secrets.in_receiver(resource).is_some_and(|places| places.hides_identity());
        let near_misses = self.watched.near_misses[index].iter().filter(|miss| !is_name_hidden(miss.index));
        let report = PatchReport {
            patch: self.lines[index].entry.clone(),
            status: self.failures.status(index, patch),
            selects: selections(patch),
            match_count: range.len(),
            matches: Matches(Some((self, range))),
            near_misses: near_misses
                .filter(|miss| self.focus.field.is_none() && self.is_in_focus(miss.index))
                .collect(),
        };
        let is_in_focus = (self.focus.resource.is_none() && self.focus.field.is_none())
            || report.status == Status::Failed
            || !report.near_misses.is_empty()
            || report.matches.iter().next().is_some();
        is_in_focus.then_some(report)
    }

    /// `None` if it is out of focus.
    fn of_match(&self, index: usize) -> Option<Match<'_>> {
        let application = Some(&self.run.log[index]).filter(|application| self.is_in_focus(application.resource))?;
        let (resource, verdict) = (application.resource, application.verdict);
        let mut report = Match { resource: self.resource(resource), verdict, changes: Vec::new(), lists: Vec::new() };
        // What a failed patch did before its error is no part of any result.
        if verdict == Verdict::Failed || (verdict == Verdict::Deleted && self.focus.field.is_none()) {
            return self.focus.field.is_none().then_some(report);
        }
        for id in (0..application.changes.len()).map(|change| (index, change)) {
            report.changes.extend(self.parts_in_focus(id).into_iter().map(|part| self.of_change(id, part)));
        }
        // The moves in one list are one reordering, and several changes inside one hidden value look alike.
        let says_no_more = |change: &ChangeReport<'_>| {
            change.action == Action::Reordered || change.new.is_some_and(|new| new.is_hidden())
        };
        report.changes.dedup_by(|a, b| a.path == b.path && says_no_more(a) && says_no_more(b));

        let is_in_focus = |path: &Path| self.focus.field.as_ref().is_none_or(|query| query.may_contain(path));
        for list in application.lists.iter().filter(|list| is_in_focus(&list.path)) {
            let secrets = self.secrets(resource);
            if !secrets.hides(&list.path) {
                let location = self.lines[application.patch].line_of(list.cause.view()).location;
                report.lists.push(ListReport::new(secrets.visible_path(&list.path).to_string(), &list.basis, location));
            }
        }
        (self.focus.field.is_none() || !report.changes.is_empty()).then_some(report)
    }

    /// The parts of a change that are at the field in focus. `None` stands for all of it.
    fn parts_in_focus(&self, id: ChangeId) -> Vec<Option<&(Path, ChangeKind)>> {
        if self.focus.field.is_none() {
            return vec![None];
        }
        let history = self.histories.get(&self.run.log[id.0].resource);
        history.into_iter().flat_map(|history| history.of_change(id)).map(|change| change.part.as_ref()).collect()
    }

    fn of_change<'e>(&'e self, id: ChangeId, part: Option<&'e (Path, ChangeKind)>) -> ChangeReport<'e> {
        let (change, secrets) = (self.change(id), self.secrets(self.run.log[id.0].resource));
        let (path, kind) = part.map_or((&change.path, &change.kind), |(path, kind)| (path, kind));
        let visible = secrets.visible_path(&subject_of(path, kind));
        let mut report = ChangeReport {
            path: visible.to_string(),
            action: Action::from(kind),
            old: kind.old_value().map(|old| secrets.redact(path, old)),
            new: kind.new_value().map(|new| secrets.redact(path, new)),
            location: self.line_of(id).location,
            through: part.map(|_| secrets.visible_path(&change.path).to_string()),
            // What became of a parent says nothing of one field in it.
            later: self.later(self.effects.of_change(id)).filter(|_| part.is_none()),
        };
        // Even whether a key came or went says something of the hidden value around it.
        if secrets.is_inside_hidden_value(path) {
            let hidden = Some(secrets.redact(path, &change.cause));
            (report.action, report.old, report.new) = (Action::Changed, hidden, hidden);
            report
                .later
                .iter_mut()
                .filter(|later| later.fate != Fate::Deleted)
                .for_each(|later| later.fate = Fate::PartlyOverwritten);
        }
        report
    }

    fn later(&self, effect: Effect) -> Option<Later> {
        let Effect::Undone(fate, by) = effect else { return None };
        Some(Later { fate, by: self.lines[by as usize].entry.clone() })
    }

    pub(super) fn dead_weight(&self) -> impl Iterator<Item = DeadWeight> {
        let has_run = |&index: &usize| self.of_patch(index).is_some_and(|report| report.status == Status::Ran);
        (0..self.plan.patches.len()).filter(has_run).flat_map(|index| self.dead_weight_in(index))
    }

    fn dead_weight_in(&self, index: usize) -> Vec<DeadWeight> {
        let range = self.log_range(index);
        if self.run.log[range.clone()].iter().all(dead_weight::changes_nothing) {
            let reason = dead_weight::of_idle_patch(&self.plan.patches[index], &self.run.log[range]);
            return Vec::from_iter(reason.map(|reason| DeadWeight { patch: self.lines[index].entry.clone(), reason }));
        }
        let undone_change = |id: ChangeId| {
            let (resource, Change { path, kind, .. }) = (self.run.log[id.0].resource, self.change(id));
            let path = self.secrets(resource).visible_path(&subject_of(path, kind)).to_string();
            Some(UndoneChange {
                resource: self.resource(resource),
                path,
                later: self.later(self.effects.of_change(id))?,
            })
        };
        let of_line = |mut ids: Vec<ChangeId>| {
            ids.retain(|&id| self.is_in_focus(self.run.log[id.0].resource) && !self.parts_in_focus(id).is_empty());
            let patch = self.line_of(*ids.first()?);
            Some(DeadWeight {
                patch,
                reason: Reason::Undone { changes: ids.into_iter().filter_map(undone_change).collect() },
            })
        };
        self.effects.undone_lines(self.run, range).into_iter().filter_map(of_line).collect()
    }

    pub(super) fn unchecked_rules(&self) -> Vec<UncheckedRuleReport<'_>> {
        let in_focus = self.run.unchecked_rules.iter().filter(|rule| self.is_in_focus(rule.resource));
        let groups = grouped(in_focus.map(|rule| ((rule.expression.as_str(), rule.cause.as_str()), rule.resource)));
        let report = |((rule, cause), mut resources): (_, Vec<_>)| {
            resources.dedup();
            UncheckedRuleReport { rule, cause, resources: resources.into_iter().map(|it| self.resource(it)).collect() }
        };
        groups.into_iter().map(report).collect()
    }

    /// Who set the field in focus.
    pub(super) fn fields(&self) -> impl Iterator<Item = FieldReport<'_>> {
        let histories =
            (0..self.run.outcomes.len()).filter_map(|resource| Some((resource, self.histories.get(&resource)?)));
        histories.flat_map(|(resource, history)| self.answers(resource, &history.answers))
    }

    fn answers<'e>(&'e self, resource: usize, answers: &'e [Answer]) -> Vec<FieldReport<'e>> {
        let secrets = self.secrets(resource);
        let (hidden, open): (Vec<_>, Vec<_>) =
            answers.iter().partition(|answer| secrets.is_inside_hidden_value(&answer.path));
        // The fields inside a hidden value get one answer, as even their number is part of that value.
        let groups = grouped(hidden.into_iter().map(|answer| (secrets.visible_path(&answer.path), answer)));
        let hidden =
            groups.into_iter().filter_map(|(_, group)| group.into_iter().max_by_key(|answer| answer.last_change));
        let report = |answer: &'e Answer| FieldReport {
            resource: self.resource(resource),
            path: secrets.visible_path(&answer.path).to_string(),
            value: answer.value.as_ref().map(|value| secrets.redact(&answer.path, value)),
            set_by: answer.last_change.map(|id| self.line_of(id)),
        };
        open.into_iter().chain(hidden).map(report).collect()
    }
}

/// What a change is said to be about. For the move of an item, that is its list.
fn subject_of(path: &Path, kind: &ChangeKind) -> Path {
    path.prefix(path.depth() - usize::from(matches!(kind, ChangeKind::Move { .. })))
}

fn selections(patch: &Patch) -> Vec<String> {
    let mut selections: Vec<_> = match &patch.selection {
        Selection::Targets(targets) => targets.iter().map(|(target, _)| target.to_string()).collect(),
        _ => patch.documents.iter().map(|document| document.header.to_string()).collect(),
    };
    selections.dedup();
    selections
}
