//! Turns a run into an [`Explanation`].

use std::cell::{LazyCell, OnceCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::Node;

use super::Focus;
use super::answers::{self, Write};
use super::dead_weight;
use super::failures::Failures;
use super::field::{Concern, Field, FieldChange};
use super::field_query::FieldQuery;
use super::ledger::Standing;
use super::lines_of::LinesOf;
use super::model::{
    Action, Change, DeadWeight, Explanation, FieldReport, Id, Later, ListReport, Match, NearMiss, PatchRef,
    PatchReport, ProblemReport, Reason, ResourceState, Status, UndoneChange,
};
use super::untraced::Untraced;
use crate::config::{Patch, Plan, Selection};
use crate::engine::{Application, Run};
use crate::patch::{Event, EventKind, Verdict};
use crate::report::shown::{Secrets, Shown};

pub(super) fn explanation(plan: &Plan, run: &Run, near_misses: Vec<Vec<NearMiss>>, focus: &Focus) -> Explanation {
    let failures = Failures::of(plan, run);
    let sound_log = &run.log[..run.log.partition_point(|application| application.patch < failures.first)];
    let standings = dead_weight::standings(plan, run, sound_log);
    let mut builder = Builder::new(plan, run, focus);

    let (mut patches, mut dead_weight, mut start) = (Vec::new(), Vec::new(), 0);
    for (number, (patch, mut near_misses)) in plan.patches.iter().zip(near_misses).enumerate() {
        patches.extend(failures.rejected_before(number));
        let range = start..start + run.log[start..].partition_point(|application| application.patch == number);
        start = range.end;
        let (applications, standings) = (&run.log[range.clone()], standings.get(range).unwrap_or_default());
        let mut seen: HashSet<_> = applications.iter().map(|application| application.resource).collect();
        near_misses.retain(|miss| focus.field.is_none() && builder.is_in_focus(miss.index) && seen.insert(miss.index));
        let report = PatchReport {
            patch: builder.lines[number].entry.clone(),
            status: failures.status(number, patch),
            selects: selections(patch).into(),
            match_count: applications.len(),
            matches: (applications.iter().enumerate())
                .filter_map(|(index, application)| builder.of_match(application, standings.get(index)))
                .collect(),
            near_misses: near_misses.into(),
        };
        let is_narrowed = focus.resource.is_some() || focus.field.is_some();
        if is_narrowed && report.matches.is_empty() && report.near_misses.is_empty() && report.status != Status::Failed
        {
            continue;
        }
        if report.status == Status::Ran {
            let reasons = builder.dead_weight(number, applications, standings);
            dead_weight.extend(reasons.into_iter().map(|(patch, reason)| DeadWeight { patch, reason }));
        }
        patches.push(report);
    }
    patches.extend(failures.rejected_before(plan.patches.len()));

    let problems = run.problems.iter().cloned().map(ProblemReport);
    let in_focus = (0..run.outcomes.len()).filter(|&resource| builder.is_in_focus(resource));
    let fields = focus.field.as_ref().map(|query| in_focus.flat_map(|index| builder.answers(index, query)).collect());
    Explanation { failed: run.has_failed(), patches, fields, dead_weight, problems: problems.collect() }
}

fn selections(patch: &Patch) -> Vec<String> {
    let mut selections: Vec<_> = match &patch.selection {
        Selection::Targets(targets) => targets.iter().map(|(target, _)| target.to_string()).collect(),
        _ => patch.documents.iter().map(|document| document.header.to_string()).collect(),
    };
    selections.dedup();
    selections
}

struct Builder<'r> {
    plan: &'r Plan,
    run: &'r Run,
    focus: &'r Focus,
    lines: Vec<LinesOf<'r>>,
    logs: Vec<Vec<&'r Application>>,
    secrets: Vec<OnceCell<Rc<Secrets>>>,
    fields: Vec<OnceCell<Box<Field<'r>>>>,
    /// To the field in focus, by resource.
    writes: HashMap<usize, Vec<Write>>,
}

impl<'r> Builder<'r> {
    fn new(plan: &'r Plan, run: &'r Run, focus: &'r Focus) -> Self {
        Self {
            plan,
            run,
            focus,
            lines: plan.patches.iter().map(LinesOf::new).collect(),
            logs: run.log_by_resource(),
            secrets: run.outcomes.iter().map(|_| OnceCell::new()).collect(),
            fields: run.outcomes.iter().map(|_| OnceCell::new()).collect(),
            writes: HashMap::default(),
        }
    }

    fn is_in_focus(&self, resource: usize) -> bool {
        self.focus.resource.as_ref().is_none_or(|query| query.fits_either(&self.run.outcomes[resource]))
    }

    fn id(&self, resource: usize) -> Id {
        Id::from(&self.run.outcomes[resource].before)
    }

    fn events(&self, resource: usize) -> impl DoubleEndedIterator<Item = &Event> + Clone {
        self.logs[resource].iter().flat_map(|application| &application.events)
    }

    fn secrets(&self, resource: usize) -> &Rc<Secrets> {
        let events = self.events(resource);
        self.secrets[resource].get_or_init(|| Rc::new(Secrets::of(&self.run.outcomes[resource], events)))
    }

    fn field(&self, resource: usize) -> Option<&Field<'r>> {
        let query = self.focus.field.as_ref()?;
        let field = || Box::new(Field::new(query, &self.run.outcomes[resource], self.events(resource)));
        Some(self.fields[resource].get_or_init(field))
    }

    fn concern(&self, resource: usize, event: &Event) -> Concern {
        self.field(resource).map_or(Concern::Direct, |field| field.concern(event))
    }

    /// `None` if it is out of focus.
    fn of_match(&mut self, application: &Application, standings: Option<&Vec<Standing>>) -> Option<Match> {
        let resource = Some(application.resource).filter(|&resource| self.is_in_focus(resource))?;
        let (mut changes, mut lists) = (Vec::new(), Vec::new());
        // What a failed patch did before its error is no part of any result.
        let events = application.events.iter().filter(|_| application.verdict != Verdict::Failed);
        for (index, event) in events.enumerate() {
            let concern = self.concern(resource, event);
            if matches!(concern, Concern::None) {
                continue;
            }
            let line = self.lines[application.patch].cause_of(event);
            if let EventKind::ListMet(basis) = &event.kind {
                let path = self.secrets(resource).shown_path(event.path.as_str());
                if !self.secrets(resource).hides(event.path.as_str()) {
                    lists.push(ListReport::new(path, basis, line.location));
                }
                continue;
            }
            let later = match standings.map(|standings| standings[index]) {
                Some(Standing::Met(fate, by)) => Some(Later { fate, by: self.lines[by].entry.clone() }),
                _ => None,
            };
            changes.extend(self.of_event(resource, event, concern, &line, later));
        }
        // Several changes inside one hidden value look alike.
        changes.dedup_by(|a, b| {
            a.path == b.path && [a, b].iter().all(|change| change.new.as_ref().is_some_and(Shown::is_hidden))
        });
        if self.focus.field.is_some() && changes.is_empty() {
            return None;
        }
        changes.retain(|_| application.verdict != Verdict::Deleted || self.focus.field.is_some());
        Some(Match {
            resource: self.id(resource),
            verdict: application.verdict,
            changes: changes.into(),
            lists: lists.into(),
        })
    }

    fn of_event(
        &mut self,
        resource: usize,
        event: &Event,
        concern: Concern,
        line: &PatchRef,
        later: Option<Later>,
    ) -> Vec<Change> {
        let secrets = Rc::clone(self.secrets(resource));
        let (changes, through, later) = match (concern, &event.kind) {
            // What became of a parent says nothing of one field in it.
            (Concern::Parent(changes), _) => (changes, Some(secrets.shown_path(event.path.as_str())), None),
            (_, kind) => {
                let (old, new) =
                    if let EventKind::Changed { old, new } = kind { (old.clone(), new.clone()) } else { (None, None) };
                (vec![FieldChange { pointer: event.path.to_string(), old, new }], None, later)
            }
        };
        if let Some(field) = self.field(resource) {
            let write =
                |change: &FieldChange| Write { place: field.place_of(event, &change.pointer), line: line.clone() };
            let writes: Vec<_> = changes.iter().map(write).collect();
            self.writes.entry(resource).or_default().extend(writes);
        }
        let change = |FieldChange { pointer, mut old, mut new }| {
            let mut later = later.clone();
            if secrets.is_inside_value(&pointer) {
                if let Some(later) = &mut later
                    && later.fate != ResourceState::Deleted
                {
                    later.fate = ResourceState::PartlyOverwritten;
                }
                // Even whether a key came or went says something of the value around it.
                (old, new) = (Some(Node::null()), Some(Node::null()));
            }
            let action = match (&old, &new) {
                (None, None) => Action::Reordered,
                (None, Some(_)) => Action::Added,
                (Some(_), None) => Action::Removed,
                (Some(_), Some(_)) => Action::Changed,
            };
            let [old, new] = [old, new].map(|value| value.map(|value| Shown::new(&value, &pointer, &secrets)));
            let (path, location) = (secrets.shown_path(&pointer), line.location.clone());
            Change { path, action, old, new, location, through: through.clone(), later }
        };
        changes.into_iter().map(change).collect()
    }

    fn dead_weight(
        &self,
        number: usize,
        applications: &[Application],
        standings: &[Vec<Standing>],
    ) -> Vec<(PatchRef, Reason)> {
        let (patch, lines) = (&self.plan.patches[number], &self.lines[number]);
        if applications.iter().all(dead_weight::changes_nothing) {
            let reason = match applications {
                [] => (!patch.options.allow_no_match).then_some(Reason::MatchesNothing),
                _ => (!dead_weight::only_tests(patch)).then_some(Reason::ChangesNothing),
            };
            return reason.map(|reason| (lines.entry.clone(), reason)).into_iter().collect();
        }
        let in_focus = |undone: &dead_weight::Undone<'_>| {
            self.is_in_focus(undone.resource)
                && match self.concern(undone.resource, undone.event) {
                    Concern::None => false,
                    Concern::Direct => true,
                    Concern::Parent(changes) => !changes.is_empty(),
                }
        };
        let of_part = |mut part: Vec<_>| {
            part.retain(in_focus);
            let line = lines.cause_of(part.first()?.event);
            let changes = part.into_iter().map(|undone| UndoneChange {
                resource: self.id(undone.resource),
                path: self.secrets(undone.resource).shown_path(undone.event.path.as_str()),
                later: Later { fate: undone.fate, by: self.lines[undone.by].entry.clone() },
            });
            Some((line, Reason::Undone { changes: changes.collect() }))
        };
        dead_weight::undone_parts(applications, standings).into_iter().filter_map(of_part).collect()
    }

    /// Who set the field in focus, in one resource.
    fn answers(&self, resource: usize, query: &FieldQuery) -> Vec<FieldReport> {
        let outcome = &self.run.outcomes[resource];
        let applied = self.logs[resource].iter().filter(|application| application.verdict != Verdict::Failed);
        let events: Vec<_> =
            applied.flat_map(|application| application.events.iter().map(|event| (application.patch, event))).collect();
        let untraced = LazyCell::new(|| {
            let widened = query.in_every_item();
            Untraced::new(&Field::new(&widened, outcome, self.events(resource)), events.iter().map(|&(_, event)| event))
        });
        let line_behind = |value: &Node| {
            let (patch, event) = events[untraced.writer_of(value)?];
            Some(self.lines[patch].cause_of(event))
        };
        let writes = self.writes.get(&resource).map_or(&[][..], Vec::as_slice);
        // The field of a resource that no patch met is needed only here, and is not worth keeping.
        let fresh = LazyCell::new(|| Field::new(query, outcome, self.events(resource)));
        let field = self.fields[resource].get().map_or_else(|| &*fresh, Box::as_ref);
        answers::reports(&outcome.before, field, writes, self.secrets(resource), line_behind)
    }
}
