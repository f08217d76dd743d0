//! Plain JSON patches that do what a patch means. They are offered only once kustomize has shown that, in every build.

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};
use rayon::prelude::*;

use super::entry::{Entry, Key, TRANSFORMERS};
use super::findings::Occurrence;
use super::intent::{Intent, is_loss};
use super::trial::Trial;
use super::{Result, caveat};
use crate::edit::own_data;
use crate::export;
use crate::kustomize::{Part, Snapshots, Variant};
use crate::problem::{Fault, Note, Secrecy};

#[derive(Clone)]
pub(super) enum Advice {
    /// The YAML to write in place of the entry.
    Replacement(String),
    InWords(Note),
}

/// One build that has the entry.
struct Use {
    before: Vec<Resource>,
    meant: Vec<Node>,
    /// Entries of `patches` that turn the one into the other.
    entries: Node,
}

/// Lists of entries that might take an entry's place, best first.
struct Candidates<'t> {
    entry: &'t Entry,
    uses: Vec<Use>,
    lists: Vec<Node>,
}

/// For each group of occurrences, what to do about its entry.
pub(super) fn for_groups(
    groups: &[Vec<Occurrence>],
    trials: &[Trial],
    snapshots: &mut Snapshots<'_>,
) -> Result<Vec<Option<Advice>>> {
    let key_of = |group: &[Occurrence]| {
        let is_mendable = |it: &&Occurrence| matches!(&it.problem.fault, Fault::Check(fault) if fault.is_difference());
        Some(trials[group.first().filter(is_mendable)?.trial?].entry.key())
    };
    let mut by_entry: HashMap<Key, Vec<&Trial>> =
        groups.iter().filter_map(|it| Some((key_of(it)?, Vec::new()))).collect();
    for trial in trials {
        by_entry.entry(trial.entry.key()).and_modify(|uses| uses.push(trial));
    }
    let in_words = by_entry.iter().filter_map(|(key, trials)| Some((key.clone(), Advice::InWords(caveat_of(trials)?))));
    let mut advice: HashMap<_, _> = in_words.collect();
    by_entry.retain(|key, _| !advice.contains_key(key));
    let all: Vec<_> = by_entry.par_iter().filter_map(|(_, trials)| Candidates::new(trials)).collect();
    let variants: Vec<_> = all.iter().flat_map(|it| it.lists.iter().flat_map(|list| it.variants(list))).collect();
    snapshots.build(&variants)?;
    advice.extend(all.iter().filter_map(|it| Some((it.entry.key(), it.best(snapshots)?))));
    Ok(groups.iter().map(|group| advice.get(&key_of(group)?).cloned()).collect())
}

/// Why no replacement should be offered for the entry of these trials.
fn caveat_of(trials: &[&Trial]) -> Option<Note> {
    let entry = &trials.first()?.entry;
    let empties = |trial: &&Trial| {
        let operations = caveat::emptying_operations(&trial.entry);
        let is_in_one = |at: &Node| operations.iter().any(|operation| operation.encloses(at.view()));
        !operations.is_empty()
            && Intent::of(&trial.entry, &trial.before_with(|_| false))
                .problems
                .iter()
                .any(|problem| is_loss(problem) && problem.at.as_ref().is_some_and(is_in_one))
    };
    trials.iter().any(empties).then_some(Note::AddEmpties).or_else(|| caveat::image_marker(entry))
}

impl Use {
    fn new(trial: &Trial) -> Option<Self> {
        // A target must tell its resource from the others of that name.
        let names: HashSet<_> = trial.before.iter().map(|resource| (resource.kind(), resource.name())).collect();
        let before = trial.before_with(|other| names.contains(&(other.kind(), other.name())));
        let Intent { run, corrected, .. } = Intent::of(&trial.entry, &before);
        let is_open = |node: &Node| Secrecy::of(node.view()) == Secrecy::Open;
        if !run.log.iter().all(|application| is_open(&before[application.resource].root)) {
            return None;
        }
        let entries = export::patches_for_advice(corrected.as_ref().unwrap_or(&trial.entry.plan), &run).ok()?;
        Some(Self { meant: run.resources().map(|resource| own_data(resource).root).collect(), before, entries })
    }
}

impl<'t> Candidates<'t> {
    fn new(trials: &[&'t Trial]) -> Option<Self> {
        let entry = &*trials.first()?.entry;
        let is_open = entry.is_understood() && entry.documents().all(|document| document.secrecy == Secrecy::Open);
        let uses: Vec<_> = trials.iter().map(|trial| Use::new(trial).filter(|_| is_open)).collect::<Option<_>>()?;
        let mut seen = HashSet::default();
        let entries: Vec<_> =
            uses.iter().flat_map(|it| it.entries.view().items()).filter(|&it| seen.insert(it)).collect();
        // The entry's own target is better, since it also holds for the resources that come later.
        let patches: HashSet<_> = entries.iter().map(|&entry| without_name_test(entry)).collect::<Option<_>>()?;
        let general = entry.target().zip(patches.iter().next()).filter(|_| patches.len() == 1);
        let general = general.map(|(target, patch)| [("target", target.to_node()), ("patch", patch.as_str().into())]);
        let general = general.map(|fields| Node::list_of([Node::from_iter(fields)]));
        let lists = general.into_iter().chain([Node::list_of(entries.into_iter().map(NodeRef::to_node))]).collect();
        Some(Self { entry, uses, lists })
    }

    fn variants(&self, list: &Node) -> impl Iterator<Item = Variant> {
        self.uses.iter().map(move |it| {
            let fields = Node::from_iter([("patches", list.clone())]);
            Variant { fields, ..Variant::of(vec![Part::given(&it.before)]) }
        })
    }

    fn best(&self, snapshots: &Snapshots<'_>) -> Option<Advice> {
        let gives_meant = |(variant, it): (Variant, &Use)| {
            let is_meant =
                |built: &[Resource]| built.iter().map(|resource| own_data(resource).root).eq(it.meant.iter().cloned());
            snapshots.get(&variant).is_ok_and(|built| is_meant(&built))
        };
        let list = self.lists.iter().find(|list| self.variants(list).zip(&self.uses).all(gives_meant))?;
        if list.view().is_empty() {
            return Some(Advice::InWords(Note::NothingElse));
        }
        let note = match self.entry.field {
            "patchesStrategicMerge" => {
                "# First under `patches`. Move the later items of `patchesStrategicMerge` behind it.\n"
            }
            TRANSFORMERS => "# Each item is the `target` and `patch` of one PatchTransformer.\n",
            _ => "",
        };
        Some(Advice::Replacement(format!("{note}{}", list.view().to_yaml())))
    }
}

/// The patch of an entry, for a target that is meant to match other names too.
fn without_name_test(entry: NodeRef<'_>) -> Option<String> {
    let mut patch = Node::parse(entry.get("patch")?.text()).ok()?;
    let has = |field, text| patch.view().item(0).and_then(|first| first.get(field)).is_some_and(|it| it.text() == text);
    if has("op", "test") && has("path", "/metadata/name") {
        patch.remove_item(0);
    }
    Some(patch.view().to_yaml())
}
