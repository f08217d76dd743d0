//! Selects the resources for a patch, and reports a selection that is empty or ambiguous.

use foldhash::HashSet;
use krm_fn::yaml::Node;
use krm_fn::{Host, Resource};

use super::pass::Pass;
use super::removers::Removers;
use crate::config::{Document, Patch, Selection};
use crate::nearest::{distance, typo_of};
use crate::patch::Renaming;
use crate::problem::{Difference, Problem, RunFault, TargetFault};
use crate::target::{Role, Subject, Target};

/// A target or a header that has matched nothing.
struct NoMatch<'m> {
    wanted: String,
    name: Option<&'m str>,
    kind: Option<&'m str>,
    namespace: Option<&'m str>,
    differences: &'m dyn Fn(&Subject) -> Vec<Difference>,
}

impl<'p> Pass<'p> {
    pub(super) fn select_by_targets(&mut self, patch: &Patch, targets: &[(Target, Node)]) -> Vec<usize> {
        let mut matches = Vec::new();
        let mut problems = Vec::new();
        for (target, node) in targets {
            // A regular expression keeps its working memory. With a copy, thousands of them do not add up.
            let target = &target.clone();
            let known = matches.len();
            let candidates = self.index.for_target(target, &self.subjects).into_iter();
            matches.extend(
                candidates
                    .filter(|&resource| target.matches(&self.subjects[resource]) && self.has_start(patch, resource)),
            );
            if matches.len() == known && target.literal_name().is_some() {
                let no_match = NoMatch {
                    wanted: target.to_string(),
                    name: target.literal_name(),
                    kind: target.kind.literal(),
                    namespace: target.namespace.source(),
                    differences: &|subject| target.differences(subject),
                };
                problems.extend(
                    self.no_match_problem(patch, no_match)
                        .map(|problem| problem.at(node.get("name").unwrap_or(node.view()))),
                );
            } else if matches.len() == known {
                let typo = self.kind_typo(patch, target.kind.literal());
                problems.extend(typo.map(|problem| problem.at(node.get("kind").unwrap_or(node.view()))));
            }
        }
        matches.sort_unstable();
        matches.dedup();
        self.drop_excluded(patch, &mut matches);
        if matches.is_empty() && problems.is_empty() && !patch.options.allow_no_match {
            let wanted = targets.iter().map(|(target, _)| target.to_string()).collect::<Vec<_>>().join(" or ");
            let at = targets.first().map_or(&patch.origin.root, |(_, node)| node).view();
            problems.push(Problem::new(TargetFault::MatchesNothing { wanted }).at_key_of(at));
        }
        problems.into_iter().for_each(|problem| self.problems.add(problem.within(&patch.origin)));
        if let Some(problem) = self.document_that_reaches_others(patch, &matches) {
            self.problems.add(problem);
            matches.clear();
        }
        // A provider's patch with no target has a warning of its own.
        let has_target = patch.origin.root.get("target").or(patch.origin.root.get("targets")).is_some();
        for document in patch.documents.iter().filter(|_| has_target && !patch.options.allow_kind_change) {
            self.ignored_kind(document, &matches).into_iter().for_each(|problem| self.problems.add(problem));
            self.ignored_name(patch, document, &matches).into_iter().for_each(|problem| self.problems.add(problem));
        }
        matches
    }

    pub(super) fn select_by_header(&mut self, patch: &Patch, document: &Document) -> Vec<usize> {
        let header = &document.header;
        let mut matches = self.index.for_header(header, &self.subjects);
        matches.retain(|&resource| header.matches(&self.subjects[resource]) && self.has_start(patch, resource));
        let name_matches_nothing = matches.is_empty();
        self.drop_excluded(patch, &mut matches);
        let mut problem = None;
        if matches.is_empty() {
            let name = header.name().filter(|_| name_matches_nothing);
            problem = self.no_match_problem(
                patch,
                NoMatch {
                    wanted: header.to_string(),
                    name,
                    kind: header.kind.as_deref(),
                    namespace: header.namespace.as_deref(),
                    differences: &|subject| header.differences(subject),
                },
            );
        } else if let Some(name) =
            header.name().filter(|_| matches.len() > 1 && matches!(patch.selection, Selection::Header))
        {
            let is_meant = |&resource: &usize| header.matches_by_default(&self.subjects[resource]);
            if header.namespace.is_none() && matches.iter().any(is_meant) {
                matches.retain(is_meant);
            }
            if matches.len() > 1 {
                let candidates: Vec<_> = matches.drain(..).map(|resource| &self.subjects[resource].resource).collect();
                problem = ambiguity(name, &candidates).map(Problem::new);
            }
        }
        if let Some(problem) = problem {
            self.problems.add(at_header(problem, document));
        }
        matches
    }

    fn has_start(&self, patch: &Patch, resource: usize) -> bool {
        patch.can_start_in(&self.subjects[resource].resource)
    }

    /// The error for a kind that no resource has and no schema knows, and that is a typo of a resource's kind.
    fn kind_typo(&self, patch: &Patch, kind: Option<&str>) -> Option<Problem> {
        let kind = kind.filter(|_| !patch.options.allow_no_match)?;
        let meant = typo_of(kind, self.index.kinds(&self.subjects).iter().map(String::as_str))?;
        let may_be_removed = self.host == Host::KptRender && self.removers().may_remove_kind(kind);
        let fault = TargetFault::KindIsTypo { kind: kind.to_owned(), meant: meant.to_owned() };
        (!may_be_removed && !self.schemas.knows_kind(kind, &self.originals)).then(|| fault.into())
    }

    /// The warning for a header that names a real kind, where the target selects another. A dummy kind is fine.
    fn ignored_kind(&self, document: &Document, matches: &[usize]) -> Option<Problem> {
        let kind = document.header.kind.as_deref()?;
        let other = matches.iter().map(|&index| &self.subjects[index].resource).find(|other| other.kind() != kind)?;
        let is_real = self.index.kinds(&self.subjects).contains(kind) || self.schemas.knows_kind(kind, &self.originals);
        let fault = TargetFault::HeaderKindIgnored { kind: kind.to_owned(), other: other.id() };
        let node = document.origin.root.get("kind")?;
        is_real.then(|| Problem::new(fault).at(node).within(&document.origin))
    }

    /// The warning for a patch that can only be meant as a rename, and is none.
    fn ignored_name(&self, patch: &Patch, document: &Document, matches: &[usize]) -> Option<Problem> {
        let root = document.origin.root.view();
        let metadata =
            root.get("metadata").filter(|metadata| metadata.len() == 1 && !patch.options.allow_name_change)?;
        let name = metadata.get("name")?;
        let has_only_header = root.fields().all(|(key, _)| matches!(key, "apiVersion" | "kind" | "metadata"));
        (has_only_header && matches.iter().any(|&index| self.subjects[index].resource.name() != name.text()))
            .then(|| Problem::new(TargetFault::HeaderNameIgnored).at(name).within(&document.origin))
    }

    fn removers(&self) -> &Removers<'p> {
        self.removers.get_or_init(|| Removers::of(self.plan))
    }

    fn drop_excluded(&mut self, patch: &Patch, matches: &mut Vec<usize>) {
        let mut excluded = HashSet::default();
        for target in &patch.exclude {
            // A typo here would apply the patch to what it is meant to spare.
            if let Some(problem) = self.kind_typo(patch, target.kind.literal()) {
                let at = patch.origin.root.get("exclude").unwrap_or(patch.origin.root.view());
                self.problems.add(problem.at_key_of(at).within(&patch.origin));
            }
            let candidates = self.index.for_target_among(target, matches, &self.subjects).into_iter();
            excluded.extend(candidates.filter(|&resource| target.fits(&self.subjects[resource])));
        }
        matches.retain(|resource| !excluded.contains(resource));
    }

    fn no_match_problem(&self, patch: &Patch, no_match: NoMatch<'_>) -> Option<Problem> {
        let problem = match no_match.name {
            _ if patch.options.allow_no_match => return None,
            None => self
                .kind_typo(patch, no_match.kind)
                .unwrap_or(TargetFault::MatchesNothing { wanted: no_match.wanted }.into()),
            Some(name) if self.host == Host::KptRender && self.may_be_removed(name, &no_match) => {
                RunFault::AlreadyGone { what: no_match.wanted }.into()
            }
            Some(name) => TargetFault::NameMatchesNothing {
                nearest: self.nearest(patch, name, &no_match),
                wanted: no_match.wanted,
            }
            .into(),
        };
        Some(problem)
    }

    /// Whether an earlier render may have deleted or renamed a resource of this name.
    fn may_be_removed(&self, name: &str, no_match: &NoMatch<'_>) -> bool {
        // Only a target that states a namespace loses a resource that moves to another.
        let renaming = if no_match.namespace.is_some() { Renaming::Anything } else { Renaming::BeyondNamespace };
        self.removers().may_remove(name, no_match.kind, renaming)
    }

    fn nearest(
        &self,
        patch: &Patch,
        name: &str,
        no_match: &NoMatch<'_>,
    ) -> Option<(krm_fn::ResourceId, Vec<Difference>)> {
        /// A wrong kind or namespace counts as this many edits in the name.
        const OTHER_FIELD: usize = 3;
        const MAX_SAME_NAME: usize = 100;
        let compared = self.subjects.len().min(self.comparisons_left.get());
        self.comparisons_left.set(self.comparisons_left.get() - compared);
        let candidates = self.index.named(name, &self.subjects).iter().copied().take(MAX_SAME_NAME).chain(0..compared);
        let differences = |resource: usize| {
            let mut differences = (no_match.differences)(&self.subjects[resource]);
            differences.extend(patch.missing_start(&self.subjects[resource].resource));
            (resource, differences)
        };
        let cost = |difference: &Difference| match &difference.found {
            Some(found) if difference.field == "name" => distance(name, found).min(2 * OTHER_FIELD),
            _ => OTHER_FIELD,
        };
        let scored = candidates.filter(|&resource| self.subjects[resource].role == Role::Ordinary).map(differences);
        let (resource, differences) =
            scored.min_by_key(|(_, differences)| differences.iter().map(cost).sum::<usize>())?;
        Some((self.subjects[resource].resource.id(), differences))
    }

    /// With a target, every document applies to every match. A document that names just one of them is probably a mistake.
    fn document_that_reaches_others(&self, patch: &Patch, matches: &[usize]) -> Option<Problem> {
        let documents = patch.documents.iter().filter(|_| patch.documents.len() > 1 && matches.len() > 1);
        documents.filter(|document| document.header.name().is_some()).find_map(|document| {
            let (named, others): (Vec<usize>, Vec<usize>) =
                matches.iter().partition(|&&resource| document.header.matches(&self.subjects[resource]));
            let id = |&resource: &usize| self.subjects[resource].resource.id();
            let fault = TargetFault::DocumentReachesOthers {
                named: id(named.first()?),
                others: others.iter().map(|other| id(other).to_string()).collect(),
            };
            (!others.is_empty()).then(|| at_header(fault.into(), document))
        })
    }
}

/// The fault for a header that matches several resources. Its advice depends on what tells them apart.
fn ambiguity(name: &str, candidates: &[&Resource]) -> Option<TargetFault> {
    let first = candidates.first()?;
    let id = first.id();
    if candidates.iter().any(|other| other.id().to_string() != id.to_string()) {
        let candidates = candidates.iter().map(|candidate| candidate.id().to_string()).collect();
        return Some(TargetFault::HeaderFitsSeveral { name: name.to_owned(), candidates });
    }
    if candidates.iter().any(|other| other.api_version() != first.api_version()) {
        let api_versions = candidates.iter().map(|candidate| candidate.id().api_version).collect();
        return Some(TargetFault::HeaderFitsApiVersions { id, api_versions });
    }
    Some(match candidates.iter().find_map(|candidate| candidate.annotation("helm.sh/hook")) {
        Some(hook) => TargetFault::HeaderFitsHook { id, hook: hook.to_owned() },
        None => TargetFault::HeaderFitsCopies { id, count: candidates.len() },
    })
}

fn at_header(problem: Problem, document: &Document) -> Problem {
    let root = document.origin.root.view();
    let part = root.get_path(&["metadata", "name"]).or(root.get("kind"));
    problem.at(part.unwrap_or(root)).within(&document.origin)
}
