//! Follows list items from the names that they have in the log to those that they have in the result.

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;

use crate::field_path::escape;
use crate::patch::{Event, EventKind, ListStep};

/// The step for an item that has lost its index by being removed. It names no item of any list.
pub(super) const GONE: &str = "-";

/// What the events that have been seen do to the names in one list.
#[derive(Default)]
struct Renames {
    labels: HashMap<String, String>,
    /// The latest first.
    shifts: Vec<Shift>,
}

enum Shift {
    Inserted(usize),
    Removed(usize),
}

impl Renames {
    fn in_result(&self, step: &str) -> String {
        let Some(ListStep::Index(index)) = ListStep::of(step) else {
            return self.labels.get(step).map_or(step, String::as_str).to_owned();
        };
        let shifted = self.shifts.iter().rev().try_fold(index, |index, shift| match *shift {
            Shift::Inserted(at) => Some(index.saturating_add(usize::from(index >= at))),
            Shift::Removed(at) => (index != at).then(|| index - usize::from(index > at)),
        });
        shifted.map_or(GONE.to_owned(), |index| index.to_string())
    }
}

/// Reads the events of one resource from the last to the first.
#[derive(Default)]
pub(super) struct Trace {
    /// By the steps that lead to the list in the result.
    lists: HashMap<Vec<String>, Renames>,
}

impl Trace {
    /// The escaped steps of an event's path, as the result would spell them.
    pub fn step_back(&mut self, event: &Event) -> Vec<String> {
        let mut steps: Vec<_> = event.path.steps().map(str::to_owned).collect();
        let EventKind::Changed { old, new } = &event.kind else { return self.in_result(&steps) };
        if let Some((index, label)) = old.as_ref().and(new.as_ref()).and_then(|new| new_label(&steps, new.view())) {
            let logged = std::mem::replace(&mut steps[index], label);
            let found = self.in_result(&steps);
            self.lists.entry(found[..index].to_vec()).or_default().labels.insert(logged, found[index].clone());
            return found;
        }
        let mut found = self.in_result(&steps);
        if let Some(ListStep::Index(index)) = steps.last().and_then(|step| ListStep::of(step))
            && let Some((last, list)) = found.split_last_mut()
        {
            let shifts = &mut self.lists.entry(list.to_vec()).or_default().shifts;
            if old.is_none() {
                shifts.push(Shift::Inserted(index));
            } else if new.is_none() {
                shifts.push(Shift::Removed(index));
                *last = GONE.to_owned();
            }
        }
        found
    }

    fn in_result(&self, steps: &[String]) -> Vec<String> {
        self.extended(Vec::new(), steps.iter().map(String::as_str))
    }

    /// Steps in the result, followed by some that are spelt as at the event last read.
    pub fn extended<'s>(&self, mut found: Vec<String>, steps: impl Iterator<Item = &'s str>) -> Vec<String> {
        for step in steps {
            found.push(self.lists.get(&found).map_or_else(|| step.to_owned(), |list| list.in_result(step)));
        }
        found
    }
}

/// If `new`, written at these steps, is or holds the value by which an item is named: which step that is, and its new text.
pub(super) fn new_label(steps: &[String], new: NodeRef<'_>) -> Option<(usize, String)> {
    steps.iter().enumerate().rev().find_map(|(index, step)| {
        let ListStep::Selector(selector) = ListStep::of(step)? else { return None };
        let mut keys = selector.field().split('.').filter(|key| !key.is_empty());
        let leads_to_name = steps[index + 1..].iter().all(|step| keys.next() == Some(step));
        let text = keys.try_fold(new, NodeRef::get).filter(|_| leads_to_name)?.as_text()?;
        Some((index, format!("[{}={}]", selector.field(), escape(text))))
    })
}
