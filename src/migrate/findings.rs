//! Turns differences between builds into problems, which point at the files as they are today.

use std::sync::Arc;

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};

use super::compare::Mismatch;
use super::draft::Config;
use crate::groups::grouped;
use crate::kustomize::{Kustomization, part_of};
use crate::path::{Path, Pointer, Step};
use crate::problem::{BuildDifference, Lines, MigrationFault, Origin, Problem, Secrecy};

/// Differences in the same field of a list's items are mostly alike, so only this many are shown, or pinned one by one.
pub(super) const MAX_ALIKE: usize = 20;

/// One problem for each value that differs, and one for all that a map or list lacks. Resources share a problem.
///
/// Each comes with the first of its mismatches.
pub(super) fn of_mismatches<'m>(
    mismatches: impl Iterator<Item = &'m Mismatch>,
    fault: impl Fn(BuildDifference) -> MigrationFault,
) -> Vec<(Problem, &'m Mismatch)> {
    let groups = grouped(mismatches.map(|mismatch| {
        let sides = (mismatch.ours.is_some(), mismatch.today.is_some());
        let length = mismatch.path.depth().saturating_sub(usize::from(sides != (true, true)));
        ((mismatch.path.prefix(length).to_string(), sides), (length, mismatch))
    }));
    let problem = |(_, group): (_, Vec<(usize, &'m Mismatch)>)| {
        let path = group[0].1.path.prefix(group[0].0);
        let group: Vec<_> = group.into_iter().map(|(_, mismatch)| mismatch).collect();
        (on_resources(fault(difference(&group)), group.iter().map(|mismatch| &mismatch.resource), path), group[0])
    };
    let mut counts: HashMap<_, usize> = HashMap::default();
    let is_among_first = |(_, group): &(_, Vec<(usize, &Mismatch)>)| {
        let count = counts.entry(Pointer::to_every_item(&group[0].1.path)).or_default();
        *count += 1;
        *count <= MAX_ALIKE
    };
    groups.into_iter().filter(is_among_first).map(problem).collect()
}

fn difference(group: &[&Mismatch]) -> BuildDifference {
    let name = |found: &&Mismatch| match found.path.last() {
        Some(Step::Item { index, label: None }) => format!("[{index}]"),
        Some(Step::Key(name) | Step::Item { label: Some(name), .. }) => name.to_owned(),
        _ => found.resource.id().to_string(),
    };
    let mut names: Vec<_> = group.iter().map(name).collect();
    names.sort();
    names.dedup();
    match group.first().map(|first| (&first.ours, &first.today)) {
        _ if group.iter().all(|mismatch| mismatch.is_of_order) => BuildDifference::Order,
        Some((Some(ours), Some(today))) if lacks_last_newline(today.view(), ours.view()) => {
            BuildDifference::LastNewline
        }
        Some((Some(ours), Some(today))) => BuildDifference::Value { today: today.clone(), ours: ours.clone() },
        Some((Some(_), None)) => BuildDifference::Lacks(names.into_iter().collect()),
        _ => BuildDifference::Has(names.into_iter().collect()),
    }
}

fn lacks_last_newline(today: NodeRef<'_>, ours: NodeRef<'_>) -> bool {
    ours.text().ends_with('\n') && today.as_str() == ours.as_str().map(str::trim_end)
}

fn on_resources<'r>(fault: MigrationFault, all: impl Iterator<Item = &'r Resource>, path: Path) -> Problem {
    let mut problem = Problem::new(fault).in_field(path);
    let mut seen = foldhash::HashSet::default();
    for resource in all.filter(|resource| seen.insert(resource.id())) {
        problem.secrecy = problem.secrecy.max(Secrecy::of(resource.root.view()));
        problem.resources.push(resource.clone());
    }
    problem
}

/// A problem of a drafted config, with the file, line and number that its patch has today.
pub(super) fn relocated(mut problem: Problem, kustomization: &Kustomization, config: &Config) -> Problem {
    let source = problem.origin.as_ref().and_then(|origin| config.sources.get(origin.patch?.checked_sub(1)?));
    let (Some(origin), Some((number, entry))) = (problem.origin.take(), source) else {
        return Problem { at: None, ..problem };
    };
    let file = kustomization.shown(kustomization.file_name);
    let mut today = Origin { config: file.as_str().into(), patch: Some(*number), ..Origin::clone(&origin) };
    let is_entry = matches!(&origin.lines, Lines::InFile { file, offset: 0 } if **file == *origin.config);
    today.lines = match (part_of(entry.view(), "path"), part_of(entry.view(), "patch").and_then(NodeRef::span)) {
        (Some(path), _) if !is_entry => Lines::InFile { file: kustomization.shown(path.text()), offset: 0 },
        (_, Some(text)) if !is_entry => Lines::of_string(file, text),
        _ => {
            problem.at = Some(same_part(entry, problem.at.as_ref()).to_node());
            today.root = entry.clone();
            Lines::InFile { file, offset: 0 }
        }
    };
    Problem { origin: Some(Arc::new(today)), ..problem }
}

/// The field of today's entry, or of its target, that `at` is the key or the value of in the drafted one.
fn same_part<'n>(entry: &'n Node, at: Option<&Node>) -> NodeRef<'n> {
    let field = at.map(Node::view).map_or("", |at| at.key().unwrap_or(at).text());
    entry.view().get_path(&["target", field]).or(entry.get(field)).unwrap_or(entry.view())
}
