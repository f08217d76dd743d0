//! Follows what patches wrote in one resource, until another write takes it away.
//!
//! Where the log leaves a doubt, as after items have shifted under their indexes, a value is taken to last.

use std::collections::BTreeMap;

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef};

use super::model::ResourceState;
use super::reads::Reads;
use super::trace::new_label;
use crate::field_path::{escape, steps_of, unescape};
use crate::patch::{Event, EventKind, ListStep};

/// Maps that mean the same when they are empty as when they are absent, which `emptyDir: {}` does not.
const MERE_CONTAINERS: [&str; 4] = ["labels", "annotations", "data", "stringData"];

/// What has become of one change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// It is in the result, or a later patch made use of it.
    Lasts,
    /// Its own patch wrote over it.
    Superseded,
    /// By the patch at this place in the plan.
    Met(ResourceState, usize),
}

/// What one change wrote: a value as a whole, and the values in its maps.
struct Entry {
    whole: Standing,
    /// How many values in its maps are yet to be overwritten, if nothing else of it counts.
    leaves_left: Option<usize>,
}

struct Claim {
    /// A place in [`Ledger::entries`].
    entry: usize,
    patch: usize,
    pointer: String,
    written: Written,
}

enum Written {
    Whole(Node),
    Leaf(Node),
    RemovedScalar,
    /// The removal of an item, a map or a list, or a new order: all show in whatever is merged there later.
    Shape,
}

/// The claims on one place and on those below it.
#[derive(Default)]
struct Place {
    claims: Vec<Claim>,
    by_step: HashMap<String, Place>,
    by_index: BTreeMap<usize, Place>,
    /// Items whose index is no longer known.
    adrift: Vec<Place>,
}

impl Place {
    fn child(&mut self, step: &str) -> &mut Self {
        match ListStep::of(step) {
            Some(ListStep::Index(index)) => self.by_index.entry(index).or_default(),
            _ => self.by_step.entry(step.to_owned()).or_default(),
        }
    }

    /// Notes that an item came or went at this step or, with none, that items moved.
    fn shift(&mut self, step: Option<&str>) {
        let from = if let Some(ListStep::Index(index)) = step.and_then(ListStep::of) { index } else { 0 };
        self.adrift.extend(self.by_index.split_off(&from).into_values());
    }

    fn drain_into(self, claims: &mut Vec<Claim>) {
        claims.extend(self.claims);
        let below = self.by_step.into_values().chain(self.by_index.into_values()).chain(self.adrift);
        below.for_each(|place| place.drain_into(claims));
    }

    /// Takes the claims on `old`. Two items can share a name, as a TCP and a UDP port do, so some may be the other's.
    fn take_claims_on(&mut self, old: NodeRef<'_>, is_item: bool, claims: &mut Vec<Claim>) {
        let is_on_old = |claim: &mut Claim| match &claim.written {
            Written::Whole(value) | Written::Leaf(value) if is_item || value.kind().is_scalar() => {
                is_same_value(value, old)
            }
            Written::Whole(_) | Written::Leaf(_) => true,
            Written::RemovedScalar => false,
            Written::Shape => !is_item,
        };
        claims.extend(self.claims.extract_if(.., is_on_old));
        let by_step = std::mem::take(&mut self.by_step);
        for (step, mut place) in by_step {
            match old.get(&unescape(&step)) {
                Some(value) => place.take_claims_on(value, false, claims),
                None if old.is_map() => {
                    claims.extend(
                        place
                            .claims
                            .extract_if(.., |claim| !matches!(claim.written, Written::Whole(_) | Written::Leaf(_))),
                    );
                }
                None => std::mem::take(&mut place).drain_into(claims),
            }
            if !place.claims.is_empty() || !place.by_step.is_empty() {
                self.by_step.insert(step, place);
            }
        }
        let items = std::mem::take(&mut self.by_index).into_values().chain(std::mem::take(&mut self.adrift));
        items.for_each(|place| place.drain_into(claims));
    }
}

/// Whether `now` is the value that was written, perhaps edited since. Equal scalars are too common to tell.
pub(super) fn is_same_value(written: &Node, now: NodeRef<'_>) -> bool {
    let span = written.view().span();
    written.is(&now.to_node())
        || (span.is_some() && span == now.span())
        || (!now.kind().is_scalar() && written.view() == now)
}

#[derive(Default)]
pub(super) struct Ledger {
    root: Place,
    /// One for each event, in order.
    entries: Vec<Entry>,
    pub reads: Reads,
}

impl Ledger {
    /// What has become of each event so far.
    pub fn standings(&self) -> impl Iterator<Item = Standing> {
        self.entries.iter().map(|entry| entry.whole)
    }

    /// Takes the next event. `selectors` holds what each patch selects by.
    pub fn record(&mut self, patch: usize, event: &Event, selectors: &Reads) {
        let (entry, pointer) = (self.entries.len(), event.path.as_str());
        self.entries.push(Entry { whole: Standing::Lasts, leaves_left: None });
        let claim = |written| Claim { entry, patch, pointer: pointer.to_owned(), written };
        let (old, new) = match &event.kind {
            EventKind::Changed { old, new } => (old.as_ref(), new.as_ref()),
            EventKind::Reordered => {
                let list = event.path.steps().fold(&mut self.root, Place::child);
                list.shift(None);
                return list.claims.push(claim(Written::Shape));
            }
            EventKind::ListMet(_) => return,
        };
        let mut steps: Vec<_> = event.path.steps().map(str::to_owned).collect();
        let is_item = steps.last().is_some_and(|step| ListStep::of(step).is_some());

        let fate = match new {
            Some(_) => ResourceState::Overwritten,
            None if pointer.is_empty() => ResourceState::Deleted,
            None => ResourceState::Removed,
        };
        for ended in self.take_claims(&steps, old, is_item) {
            self.end(&ended, fate, patch, pointer, selectors);
        }
        match (steps.split_last(), old.zip(new)) {
            (Some((last, parents)), None) if is_item => self.place(parents).shift(Some(last)),
            (_, Some((_, new))) => self.follow_label(&mut steps, new.view()),
            _ => {}
        }

        let was_collection = old.is_some_and(|old| !old.kind().is_scalar());
        let place = self.place(&steps);
        place.claims.push(claim(match new {
            Some(new) => Written::Whole(new.clone()),
            None if is_item || was_collection => Written::Shape,
            None => Written::RemovedScalar,
        }));
        let leaves = new.map_or(0, |new| claim_leaves(place, new.view(), &claim(Written::Shape)));
        self.entries[entry].leaves_left = (leaves > 0 && !is_item && !was_collection).then_some(leaves);
    }

    fn place(&mut self, steps: &[String]) -> &mut Place {
        steps.iter().fold(&mut self.root, |place, step| place.child(step))
    }

    /// The claims that a write at these steps ends.
    fn take_claims(&mut self, steps: &[String], old: Option<&Node>, is_item: bool) -> Vec<Claim> {
        let is_ambiguous = steps.iter().any(|step| ListStep::of(step).is_some());
        let (place, mut claims) = (self.place(steps), Vec::new());
        match old {
            None => claims.extend(place.claims.extract_if(.., |claim| matches!(claim.written, Written::RemovedScalar))),
            Some(old) if is_ambiguous => place.take_claims_on(old.view(), is_item, &mut claims),
            Some(_) => std::mem::take(place).drain_into(&mut claims),
        }
        claims
    }

    fn end(&mut self, claim: &Claim, fate: ResourceState, patch: usize, pointer: &str, selectors: &Reads) {
        let steps = steps_of(&claim.pointer);
        if [&self.reads, selectors].iter().any(|reads| reads.has_seen(&(claim.patch + 1..=patch), steps.clone())) {
            return;
        }
        let entry = &mut self.entries[claim.entry];
        let standing = if patch == claim.patch { Standing::Superseded } else { Standing::Met(fate, patch) };
        if !matches!(claim.written, Written::Leaf(_)) {
            // What is overwritten value by value has met its fate already.
            if entry.leaves_left != Some(0) {
                entry.whole = standing;
            }
        } else if matches!(entry.whole, Standing::Lasts | Standing::Met(ResourceState::PartlyOverwritten, _)) {
            let leaves_no_trace = fate == ResourceState::Overwritten
                || pointer.rsplit('/').nth(1).is_some_and(|map| MERE_CONTAINERS.contains(&map));
            entry.leaves_left = entry.leaves_left.map(|left| left - usize::from(leaves_no_trace));
            if entry.leaves_left == Some(0) {
                entry.whole = standing;
            } else if patch != claim.patch {
                entry.whole = Standing::Met(ResourceState::PartlyOverwritten, patch);
            }
        }
    }

    /// After a write to the value by which an item is named, later events use its new name.
    fn follow_label(&mut self, steps: &mut [String], new: NodeRef<'_>) {
        let Some((index, label)) = new_label(steps, new) else { return };
        let list = self.place(&steps[..index]);
        if !list.by_step.contains_key(&label)
            && let Some(item) = list.by_step.remove(&steps[index])
        {
            list.by_step.insert(label.clone(), item);
        }
        steps[index] = label;
    }
}

/// Claims each value in the maps of `value`, for the change of `parent`, and returns how many they are.
fn claim_leaves(place: &mut Place, value: NodeRef<'_>, parent: &Claim) -> usize {
    let claim = |(key, value): (&str, NodeRef<'_>)| {
        let key = escape(key);
        let (place, pointer) = (place.child(&key), [&parent.pointer, "/", &key].concat());
        let claim = Claim { pointer, written: Written::Leaf(value.to_node()), ..*parent };
        if value.is_map() && !value.is_empty() {
            return claim_leaves(place, value, &claim);
        }
        place.claims.push(claim);
        1
    };
    value.fields().map(claim).sum()
}
