//! One resource that a patch has met: what kustomize has dropped, ignored or written as data in it.

use foldhash::HashSet;
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};

use super::compare::{self, Difference, keys_of, last_key, overlap};
use super::entry::Entry;
use super::judge::Observation;
use super::{losses, validity};
use crate::edit::own_data;
use crate::path::{Path, Step};
use crate::problem::{CheckFault, Fault, Problem, Secrecy, TruncatedList};

const DIRECTIVES: [&str; 5] = ["$patch", "$expr", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"];

pub(super) struct Patched<'t> {
    entry: &'t Entry,
    /// Without kustomize's annotations, as are the nodes below.
    pub before: Resource,
    /// With its earlier names.
    pub real: &'t Resource,
    real_root: Node,
    meant: Meant,
}

/// What our engine makes of the patch.
enum Meant {
    Known(Node),
    /// As far as it came before an error.
    Partly(Node),
    Unknown,
}

impl<'t> Patched<'t> {
    pub fn new(
        entry: &'t Entry,
        before: &Resource,
        real: &'t Resource,
        meant: Option<&Resource>,
        has_failed: bool,
    ) -> Self {
        let meant = meant.map(|meant| own_data(meant).root);
        let meant = meant.map_or(Meant::Unknown, if has_failed { Meant::Partly } else { Meant::Known });
        Self { entry, before: own_data(before), real, real_root: own_data(real).root, meant }
    }

    fn differences(&self) -> Vec<Difference<'_>> {
        let (Meant::Known(meant) | Meant::Partly(meant)) = &self.meant else { return Vec::new() };
        compare::differences(Some(self.before.root.view()), meant.view(), self.real_root.view())
    }

    pub fn is_as_meant_around(&self, path: &Path) -> bool {
        let differs = |difference: &Difference<'_>| !difference.is_of_order() && overlap(&difference.path, path);
        matches!(self.meant, Meant::Known(_)) && !self.differences().iter().any(differs)
    }

    /// What kustomize has dropped at a place where a strategic patch has an error.
    pub fn dropped_around(&self, path: &Path) -> TruncatedList {
        let is_strategic = self.entry.documents().all(|document| document.origin.root.view().is_map());
        let is_there = |it: &&Difference<'_>| is_strategic && !path.is_root() && overlap(&it.path, path);
        self.differences().iter().filter(is_there).filter(|it| is_dropped(it)).map(name_of).collect()
    }

    /// All that kustomize has dropped around a problem of our engine, as a baseline records it.
    pub fn lost_around(&self, problem: &Problem) -> Vec<String> {
        let (before, real) = (self.before.root.view(), self.real_root.view());
        let mut gone = compare::differences(Some(before), before, real);
        gone.retain(|difference| overlap(&difference.path, &problem.path));
        losses::names(&self.before, problem, &gone)
    }

    /// A problem for each directive that has become data, and the part of the resource that it was meant to act on.
    pub fn written_directives(&self) -> Vec<(Problem, Path)> {
        let keys = |path: &Path| Vec::from_iter(keys_of(path).map(str::to_owned));
        let known: HashSet<_> = directives_in(self.before.root.view()).iter().map(keys).collect();
        let problem = |path: Path| {
            let (key, parent) = (last_key(&path), path.prefix(path.depth() - 1));
            let scope = key.split_once('/').map_or_else(|| parent.clone(), |(_, list)| parent.join(Step::Key(list)));
            let fault = CheckFault::DirectiveWritten { directive: key.to_owned() };
            (self.problem(fault, &path, self.real_root.view()).in_field(parent), scope)
        };
        // A JSON patch that writes such a key means it.
        let is_strategic = self.entry.documents().all(|document| document.origin.root.view().is_map());
        let written = directives_in(self.real_root.view()).into_iter().filter(|path| !known.contains(&keys(path)));
        written.filter(|_| is_strategic).map(problem).collect()
    }

    /// All else that is wrong, outside the parts that are `explained` already.
    pub fn observations(&self, mut explained: Vec<Path>, crds: &[Resource]) -> Vec<Observation> {
        let is_new = |explained: &[Path], path: &Path| !explained.iter().any(|known| overlap(known, path));
        let (meant, mut differences) = match &self.meant {
            Meant::Known(meant) => (meant.view(), self.differences()),
            _ => (self.real_root.view(), Vec::new()),
        };
        differences.retain(|difference| is_new(&explained, &difference.path));
        let (dropped, others): (Vec<_>, Vec<_>) = differences.into_iter().partition(is_dropped);
        let parent = |difference: &Difference<'_>| difference.path.prefix(difference.path.depth().saturating_sub(1));
        let mut observations = Vec::new();
        for siblings in dropped.chunk_by(|one, other| parent(one) == parent(other)) {
            let fault = CheckFault::Dropped { lost: siblings.iter().map(name_of).collect(), cause: None };
            let problem = self.problem(fault, &parent(&siblings[0]), meant);
            observations.push(Observation { lost: losses::names(&self.before, &problem, siblings), ..problem.into() });
        }
        explained.extend(dropped.into_iter().map(|difference| difference.path));

        let whole = matches!(self.meant, Meant::Known(_)).then(|| Resource::from(meant.to_node()));
        let mut invalid = validity::new_faults(&self.before, self.real, whole.as_ref(), crds);
        invalid.retain(|invalid| is_new(&explained, &invalid.path));
        for invalid in invalid {
            let problem = self.problem(invalid.fault, &invalid.path, self.real_root.view());
            observations.push(Observation { claim: Some(invalid.claim), ..problem.into() });
            // An either-or is blamed on one of its members, and the patch may name the other.
            explained.push(invalid.path.prefix(invalid.path.depth().saturating_sub(1).max(2)));
        }
        let others = others.iter().filter(|difference| is_new(&explained, &difference.path));
        let mut faults: Vec<_> = others.filter_map(|difference| Some((fault_of(difference)?, difference))).collect();
        // kustomize ignores a whole item, not each of its fields.
        faults.dedup_by(|(fault, difference), (earlier, sibling)| {
            matches!((fault, earlier), (CheckFault::Ignored, CheckFault::Ignored))
                && parent(difference) == parent(sibling)
        });
        for (fault, difference) in faults {
            let model = if difference.meant.is_some() { meant } else { self.real_root.view() };
            observations.push(self.problem(fault, &difference.path, model).into());
        }
        observations
    }

    /// A problem at the part of the patch that comes nearest to what is at `path` in `model`.
    fn problem(&self, fault: impl Into<Fault>, path: &Path, model: NodeRef<'_>) -> Problem {
        let (resources, secrecy) = (vec![self.before.clone()], Secrecy::of(self.real_root.view()));
        let problem = Problem { resources, secrecy, ..Problem::new(fault) }.in_field(path.clone());
        let has_name = |name: &str| self.real.name() == name || self.real.earlier_ids().any(|id| id.name == name);
        let parts = self.entry.documents().map(|document| {
            let root = document.origin.root.view();
            let (depth, part) =
                if root.is_list() { nearest_operation(root, path) } else { nearest_part(root, model, path) };
            let is_of_kind = document.header.kind.as_deref() == Some(self.before.kind());
            ((is_of_kind && document.header.name().is_some_and(has_name), depth), document, part)
        });
        match parts.max_by_key(|(nearness, ..)| *nearness) {
            Some((_, document, part)) => problem.at_key_of(part).within(&document.origin),
            None => problem.at(self.entry.node.view()).within(&self.entry.origin()),
        }
    }
}

fn nearest_part<'n>(patch: NodeRef<'n>, model: NodeRef<'n>, path: &Path) -> (usize, NodeRef<'n>) {
    let way = compare::follow(patch, model, path);
    (way.len(), way.last().copied().unwrap_or(patch))
}

/// The last of the operations whose pointer has the most keys in common with `path`.
fn nearest_operation<'n>(patch: NodeRef<'n>, path: &Path) -> (usize, NodeRef<'n>) {
    let own = path.by_index().to_string();
    let shared = |pointer: NodeRef<'_>| {
        own.split('/').zip(pointer.text().split('/')).take_while(|(own, other)| own == other || *other == "-").count()
    };
    let pointers = patch.items().filter_map(|operation| operation.get("path"));
    pointers.map(|pointer| (shared(pointer), pointer)).max_by_key(|(depth, _)| *depth).unwrap_or((0, patch))
}

/// Whether it was there, the patch means to keep it, and it is gone.
fn is_dropped(difference: &Difference<'_>) -> bool {
    difference.real.is_none() && difference.before.is_some() && difference.meant.is_some_and(|it| !is_void(it))
}

/// Kubernetes reads these like a missing value.
fn is_void(value: NodeRef<'_>) -> bool {
    value.is_null() || ((value.is_map() || value.is_list()) && value.is_empty())
}

pub(super) fn name_of(difference: &Difference<'_>) -> String {
    match difference.path.last() {
        Some(Step::Key(name) | Step::Item { label: Some(name), .. }) => name.to_owned(),
        Some(Step::Item { index, .. }) => format!("[{index}]"),
        _ => String::new(),
    }
}

fn fault_of(difference: &Difference<'_>) -> Option<CheckFault> {
    let Difference { before, meant, real, .. } = *difference;
    match (meant, real) {
        (Some(meant), Some(real)) if difference.is_of_order() => order_fault(difference, meant, real),
        _ if meant.is_none_or(is_void) && real.is_none_or(is_void) => None,
        (Some(meant), Some(real)) if is_alike(meant, real) => None,
        (None, _) if before.is_some() && before == real => Some(CheckFault::Kept),
        (_, Some(real)) if before != Some(real) => {
            Some(CheckFault::ValueDiffers { meant: meant.map(NodeRef::to_node), real: real.to_node() })
        }
        _ => Some(CheckFault::Ignored),
    }
}

/// kustomize trims an inline patch, and rounds the integers that a float cannot hold.
fn is_alike(meant: NodeRef<'_>, real: NodeRef<'_>) -> bool {
    let float = |value: NodeRef<'_>| value.as_number()?.parse::<f64>().ok();
    let is_trimmed = meant.as_str().is_some_and(|meant| real.as_str().map(str::trim_end) == Some(meant.trim_end()));
    is_trimmed || float(meant).is_some_and(|meant| float(real) == Some(meant))
}

/// The order of most lists means nothing.
fn order_fault(lists: &Difference<'_>, meant: NodeRef<'_>, real: NodeRef<'_>) -> Option<CheckFault> {
    match last_key(&lists.path) {
        "initContainers" => {
            let alignment = compare::align("initContainers", lists.before?, real);
            (!alignment.new_of.iter().flatten().is_sorted()).then_some(CheckFault::InitContainersReordered)
        }
        "env" => {
            let known: Vec<_> = used_too_early(meant).collect();
            let variable = used_too_early(real).find(|variable| !known.contains(variable))?;
            Some(CheckFault::VariableMovedUp { variable: variable.to_owned() })
        }
        _ => None,
    }
}

/// The variables that use one which stands later in the list.
fn used_too_early(env: NodeRef<'_>) -> impl Iterator<Item = &str> {
    let names = env.items().enumerate().filter_map(|(index, item)| Some((item.get("name")?.text(), index)));
    let indexes: foldhash::HashMap<_, _> = names.collect();
    env.items().enumerate().filter_map(move |(own, item)| {
        let mut used = item.get("value")?.text().split("$(").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        used.any(|name| indexes.get(name).is_some_and(|&index| index > own)).then_some(item.get("name")?.text())
    })
}

fn directives_in(root: NodeRef<'_>) -> Vec<Path> {
    fn walk(node: NodeRef<'_>, path: &mut Path, found: &mut Vec<Path>) {
        let items = node.items().enumerate().map(|(index, item)| (Step::Item { index, label: None }, item));
        for (step, child) in node.fields().map(|(key, value)| (Step::Key(key), value)).chain(items) {
            path.push(step);
            let is_it = |key: &str, name: &str| key == name || (name.ends_with('/') && key.starts_with(name));
            match step {
                Step::Key(key) if DIRECTIVES.iter().any(|name| is_it(key, name)) => found.push(path.clone()),
                _ => walk(child, path, found),
            }
            path.pop();
        }
    }
    let mut found = Vec::new();
    walk(root, &mut Path::default(), &mut found);
    found
}
