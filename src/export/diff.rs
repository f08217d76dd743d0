//! The operations that turn a value of the base into the patched one.

use krm_fn::yaml::NodeRef;

use super::guards::Guards;
use super::item_key::ItemKeys;
use super::operation::Operation;
use super::trace::{Intent, ListTrace, Trace};
use super::{Refused, holds_annotations, item};
use crate::align::{Alignment, Features, ItemKey};
use crate::edit::moves_between_slots;
use crate::path::{Path, Step};
use crate::schema::Identity;

/// Two items without a key are one item that has changed if they share more than this much.
const MIN_PERCENT_SHARED: usize = 50;

pub(super) fn values(
    guards: &mut Guards<'_>,
    path: &Path,
    [old, new]: [NodeRef<'_>; 2],
    trace: &Trace,
) -> Result<(), Refused> {
    if matches!(trace, Trace::Untouched) || old == new {
        return Ok(());
    }
    let is_replaced = matches!(trace, Trace::Written(Intent::Replace)) && !holds_annotations(path);
    if !is_replaced && old.is_map() && new.is_map() {
        return maps(guards, path, [old, new], trace);
    }
    if !is_replaced && old.is_list() && new.is_list() {
        return List::new(path, [old, new], trace).write(guards);
    }
    if !is_replaced && (has_parts(old) || has_parts(new)) {
        guards.test_if_open(path, old);
    }
    guards.push(Operation::Replace(path.clone(), new.to_node()));
    Ok(())
}

/// Whether writing over a value like this could wipe something that the base has gained.
fn has_parts(value: NodeRef<'_>) -> bool {
    !value.kind().is_scalar() || value.text().trim_end().contains('\n') || value.text().starts_with(['{', '['])
}

fn maps(guards: &mut Guards<'_>, path: &Path, [old, new]: [NodeRef<'_>; 2], trace: &Trace) -> Result<(), Refused> {
    for (key, _) in old.fields().filter(|(key, _)| new.get(key).is_none()) {
        guards.push(Operation::Remove(path.join(Step::Key(key))));
    }
    for (key, value) in new.fields() {
        let (trace, old) = (trace.field(key), old.get(key));
        if old.is_some() && matches!(trace, Trace::Untouched) {
            continue;
        }
        let path = path.join(Step::Key(key));
        match old {
            Some(old) => values(guards, &path, [old, value], trace)?,
            None => {
                if has_parts(value) {
                    guards.test_absent(&path);
                }
                guards.push(Operation::Add(path, value.to_node()));
            }
        }
    }
    Ok(())
}

/// The key under which the value at a path stands.
pub(super) fn field_name(path: &Path) -> &str {
    if let Some(Step::Key(key)) = path.last() { key } else { "" }
}

struct List<'a> {
    path: &'a Path,
    old: NodeRef<'a>,
    keys: ItemKeys<'a>,
    alignment: Alignment<'a>,
    /// `None` if a patch wrote the whole list.
    trace: Option<&'a ListTrace>,
}

impl<'a> List<'a> {
    fn new(path: &'a Path, [old, new]: [NodeRef<'a>; 2], trace: &'a Trace) -> Self {
        let trace = if let Trace::List(list) = trace { Some(list) } else { None };
        let alignment = trace.map_or_else(|| by_content(field_name(path), old, new), |trace| by_trace(trace, old, new));
        let keys = ItemKeys::new(old, field_name(path), trace.and_then(|trace| trace.key_field.as_deref()));
        Self { path, old, keys, alignment, trace }
    }

    /// Items are edited while they have the base's indexes. Then come removals, moves and insertions.
    fn write(&self, guards: &mut Guards<'_>) -> Result<(), Refused> {
        let stays = self.alignment.stays();
        self.edit_items(guards)?;
        self.test_neighbours(guards, &stays)?;
        for index in self.alignment.unpaired_old().into_iter().rev() {
            let at = self.path.join(item(index));
            if self.keys.has_key(index) || self.is_scalar(index) || !guards.test_if_open(&at, self.alignment.old[index])
            {
                self.test_item(guards, index)?;
            }
            guards.push(Operation::Remove(at));
        }
        self.move_items(guards, &stays);
        self.insert_items(guards);
        Ok(())
    }

    fn is_scalar(&self, index: usize) -> bool {
        self.alignment.old[index].kind().is_scalar()
    }

    fn test_item(&self, guards: &mut Guards<'_>, index: usize) -> Result<(), Refused> {
        guards.test_item(self.path, self.old, &self.keys, index)
    }

    fn edit_items(&self, guards: &mut Guards<'_>) -> Result<(), Refused> {
        let is_changed = |&(old, new): &(usize, usize)| self.alignment.old[old] != self.alignment.new[new];
        let changed: Vec<_> = self.alignment.pairs().filter(is_changed).collect();
        // The test of a word may look at the one before it, which must not have been replaced by then.
        changed.iter().filter(|(old, _)| self.is_scalar(*old)).try_for_each(|&(old, _)| self.test_item(guards, old))?;
        for (old, new) in changed {
            let traced = self.trace.and_then(|trace| trace.items.get(new)).filter(|(origin, _)| *origin == Some(old));
            let trace = traced.map_or(&Trace::Written(Intent::Keep), |(_, trace)| trace);
            self.test_item(guards, old)?;
            values(guards, &self.path.join(item(old)), [self.alignment.old[old], self.alignment.new[new]], trace)?;
        }
        Ok(())
    }

    /// Tests each item that moves, and those between which an item lands. The end of the list needs no test.
    fn test_neighbours(&self, guards: &mut Guards<'_>, stays: &[bool]) -> Result<(), Refused> {
        let old_of = &self.alignment.old_of;
        let appended = old_of.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        for new in (0..appended).filter(|&new| !stays[new]) {
            let around = &old_of[new.saturating_sub(1)..(new + 2).min(old_of.len())];
            around.iter().flatten().try_for_each(|&old| self.test_item(guards, old))?;
        }
        Ok(())
    }

    fn move_items(&self, guards: &mut Guards<'_>, stays: &[bool]) {
        let paired = self.alignment.old_of.iter().zip(stays).filter_map(|(old, &stays)| Some(((*old)?, stays)));
        // Each item has a slot in the base's order. One that moves has a second, behind the last one that stays.
        let (mut last_staying, mut moving) = (None, Vec::new());
        for (old, stays) in paired.clone() {
            match stays {
                true => last_staying = Some(old),
                false => moving.push(((Some(old), 0), (last_staying, moving.len() + 1))),
            }
        }
        for (from, to) in moves_between_slots(paired.map(|(old, _)| (old, 1)), moving) {
            guards.push(Operation::Move { from: self.path.join(item(from)), to: self.path.join(item(to)) });
        }
    }

    fn insert_items(&self, guards: &mut Guards<'_>) {
        let last_paired = self.alignment.old_of.iter().rposition(Option::is_some);
        for index in self.alignment.unpaired_new() {
            let step = Step::Item { index, label: (Some(index) > last_paired).then_some("-") };
            guards.push(Operation::Add(self.path.join(step), self.alignment.new[index].to_node()));
        }
    }
}

/// Pairs the items as the log does, and those that it removes and adds again.
fn by_trace<'n>(trace: &ListTrace, old: NodeRef<'n>, new: NodeRef<'n>) -> Alignment<'n> {
    let (old, new) = (Vec::from_iter(old.items()), Vec::from_iter(new.items()));
    let mut alignment = Alignment { new_of: vec![None; old.len()], old_of: vec![None; new.len()], old, new };
    for (new, (old, _)) in trace.items.iter().enumerate().take(alignment.new.len()) {
        old.iter().for_each(|&old| alignment.pair(old, new));
    }
    alignment.pair_by(Some);
    alignment
}

fn by_content<'n>(name: &str, old: NodeRef<'n>, new: NodeRef<'n>) -> Alignment<'n> {
    let mut alignment = Alignment::new(old.items(), new.items());
    let identity = Identity::of_list(name, old);
    identity.into_iter().for_each(|identity| alignment.pair_by_key(ItemKey::Identity(identity)));
    let has_no_key =
        |item: NodeRef<'_>| item.is_map() && !identity.is_some_and(|identity| identity.is_present_in(item));
    alignment.pair_similar(MIN_PERCENT_SHARED, Features::of, |old, new| has_no_key(old) && has_no_key(new));
    if old.items().chain(new.items()).all(|item| item.kind().is_scalar()) {
        alignment.pair_in_gaps();
    }
    alignment
}
