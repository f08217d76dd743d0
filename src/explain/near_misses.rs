//! Near misses: resources that fail a patch's selection in one field, as the patch saw them.

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;

use super::model::{NearMiss, ResourceRef};
use super::query::ResourceQuery;
use crate::config::{Patch, Plan, Selection};
use crate::engine::{Run, Selected};
use crate::nearest::{distance, near_miss};
use crate::problem::Difference;
use crate::target::{Header, Role, Subject, Target};

/// How many comparisons all targets and headers share, so that cost does not grow as patches times resources.
const SHARED_COMPARISONS: usize = 30_000;
/// How many each has at least, for each source of candidates.
const OWN_COMPARISONS: usize = 8;
/// How many near misses are kept for each target or header.
const MAX_KEPT: usize = 3;

/// The remoteness from which on a resource is shown only for want of a nearer one.
const REMOTE: usize = 5;

/// The `field` of a resource that an `exclude` took away.
pub(super) const EXCLUDE: &str = "exclude";

#[derive(Clone, Copy)]
enum Wanted<'a> {
    Target(&'a Target),
    Header(&'a Header),
}

impl<'a> Wanted<'a> {
    fn kind(self) -> Option<&'a str> {
        match self {
            Self::Target(target) => target.kind.literal(),
            Self::Header(header) => header.kind.as_deref(),
        }
    }

    fn name(self) -> Option<&'a str> {
        match self {
            Self::Target(target) => target.literal_name(),
            Self::Header(header) => header.name(),
        }
    }

    /// The resources that may fit, if nothing else keeps the patch from them.
    fn fitting(self, selected: Selected<'_>) -> Vec<usize> {
        match self {
            Self::Target(target) => selected.index.for_target(target, selected.subjects),
            Self::Header(header) => selected.index.for_header(header, selected.subjects),
        }
    }

    /// The one thing that keeps the patch from a resource.
    fn only_difference(self, patch: &Patch, subject: &Subject) -> Option<Difference> {
        let mut differences = match self {
            Self::Target(target) => target.differences(subject),
            Self::Header(header) => header.differences(subject),
        };
        differences.extend(patch.missing_start(&subject.resource));
        if let Some(exclusion) = patch.exclude.iter().find(|exclusion| exclusion.fits(subject)) {
            differences.push(Difference { field: EXCLUDE, wanted: exclusion.to_string(), found: None });
        }
        // All that is left is a header with no namespace, which has preferred the resource in `default`.
        if differences.is_empty() && matches!(self, Self::Header(header) if header.name().is_some()) {
            let found = Some(subject.resource.effective_namespace().to_owned());
            differences.push(Difference { field: "namespace", wanted: "default".to_owned(), found });
        }
        differences.pop().filter(|_| differences.is_empty())
    }

    /// How far off a difference is. `None` if it is no surprise that the resource was left alone.
    fn remoteness(self, difference: &Difference) -> Option<usize> {
        let (wanted, found) = (difference.wanted.as_str(), difference.found.as_deref().unwrap_or_default());
        let is_typo = || near_miss(wanted, [found]).is_some();
        let is_narrowed = self.kind().is_some() || self.name().is_some();
        match difference.field {
            EXCLUDE => Some(0),
            "kind" | "name" | "namespace" if is_typo() => Some(1),
            "kind" => self.name().map(|_| 4),
            // A prefix or a suffix is what an overlay adds to a name.
            "name" => (!found.is_empty() && (found.contains(wanted) || wanted.contains(found))).then_some(3),
            _ => is_narrowed.then_some(2),
        }
    }
}

pub(super) struct NearMisses<'a> {
    plan: &'a Plan,
    by_kind: HashMap<String, Vec<usize>>,
    /// The only resources that are asked about, if any are.
    in_focus: Option<Vec<usize>>,
    comparisons_each: usize,
    /// What a selection that matches nothing may spend beyond that.
    spare_comparisons: usize,
    by_patch: Vec<Vec<NearMiss>>,
}

impl<'a> NearMisses<'a> {
    pub fn new(plan: &'a Plan, resources: &[Resource], focus: Option<&ResourceQuery>) -> Self {
        let mut by_kind: HashMap<_, Vec<_>> = HashMap::default();
        for (index, resource) in resources.iter().enumerate() {
            by_kind.entry(resource.kind().to_owned()).or_default().push(index);
        }
        let selections = plan.patches.iter().map(|patch| match &patch.selection {
            Selection::Targets(targets) => targets.len(),
            _ => patch.documents.len(),
        });
        let in_focus = focus.map(|query| (0..resources.len()).filter(|&index| query.fits(&resources[index])).collect());
        Self {
            plan,
            by_kind,
            in_focus: in_focus.filter(|fitting: &Vec<_>| !fitting.is_empty()),
            comparisons_each: OWN_COMPARISONS.max(SHARED_COMPARISONS / selections.sum::<usize>().max(1)),
            spare_comparisons: SHARED_COMPARISONS,
            by_patch: plan.patches.iter().map(|_| Vec::new()).collect(),
        }
    }

    pub fn note(&mut self, selected: Selected<'_>) {
        match (selected.header, &self.plan.patches[selected.patch].selection) {
            (Some(header), _) => self.search(Wanted::Header(header), selected),
            (None, Selection::Targets(targets)) => {
                targets.iter().for_each(|(target, _)| self.search(Wanted::Target(target), selected));
            }
            (None, _) => {}
        }
    }

    /// For each patch, each resource once, and none that another of its targets or documents matched.
    pub fn finish(mut self, run: &Run) -> Vec<Vec<NearMiss>> {
        for applications in run.log.chunk_by(|a, b| a.patch == b.patch) {
            let matched: HashSet<_> = applications.iter().map(|application| application.resource).collect();
            self.by_patch[applications[0].patch].retain(|miss| !matched.contains(&miss.index));
        }
        for misses in &mut self.by_patch {
            let mut seen = HashSet::default();
            misses.retain(|miss| seen.insert(miss.index));
        }
        self.by_patch
    }

    fn search(&mut self, wanted: Wanted<'_>, selected: Selected<'_>) {
        let (patch, subjects) = (&self.plan.patches[selected.patch], selected.subjects);
        let matches_nothing = selected.matches.is_empty();
        let extra = if matches_nothing { subjects.len().min(self.spare_comparisons) } else { 0 };
        self.spare_comparisons -= extra;

        let mut misses = Vec::new();
        for index in self.candidates(wanted, selected, self.comparisons_each + extra) {
            let Some(difference) = wanted.only_difference(patch, &subjects[index]) else { continue };
            // Where nothing matched, even a remote resource is a clue.
            let clue = || REMOTE + distance(&difference.wanted, difference.found.as_deref().unwrap_or_default());
            let remoteness = wanted.remoteness(&difference).or_else(|| matches_nothing.then(clue));
            misses.extend(remoteness.map(|remoteness| (remoteness, index, difference)));
        }
        misses.sort_by_key(|&(remoteness, index, _)| (remoteness, index));
        let has_near = misses.first().is_some_and(|&(remoteness, ..)| remoteness < REMOTE);
        let kept = misses.into_iter().filter(|&(remoteness, ..)| remoteness < REMOTE || !has_near).take(MAX_KEPT);
        self.by_patch[selected.patch].extend(kept.map(|(_, index, difference)| NearMiss {
            index,
            resource: ResourceRef::from(&subjects[index].resource),
            difference,
        }));
    }

    /// Resources that were not matched, the likeliest first.
    fn candidates(&self, wanted: Wanted<'_>, selected: Selected<'_>, most: usize) -> Vec<usize> {
        let is_left = |index: &usize| {
            selected.matches.binary_search(index).is_err() && selected.subjects[*index].role == Role::Ordinary
        };
        if let Some(in_focus) = &self.in_focus {
            return in_focus.iter().copied().take(most).filter(is_left).collect();
        }
        let named = wanted.name().map(|name| selected.index.named(name, selected.subjects));
        let of_kind = wanted.kind().and_then(|kind| self.by_kind.get(kind)).map(Vec::as_slice);
        let alike = named.into_iter().chain(of_kind).flat_map(|indexes| indexes.iter().copied().take(most));
        // With a name and a kind that exists, any other resource differs in both.
        let others = if named.is_some() && of_kind.is_some() { 0 } else { selected.subjects.len().min(most) };
        let fitting = wanted.fitting(selected).into_iter().filter(is_left).take(most);
        let mut seen = HashSet::default();
        fitting.chain(alike).chain(0..others).filter(|index| is_left(index) && seen.insert(*index)).collect()
    }
}
