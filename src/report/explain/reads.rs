//! Which patches looked at each place of a resource.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use crate::config::{Patch, Selection};
use crate::field_path::escape;
use crate::patch::{Purpose, Read};

/// Patches are known by their places in the plan.
#[derive(Default)]
pub(super) struct Reads {
    /// Those that looked at all of this value.
    whole: Readers,
    /// Those that took a value from inside it.
    inside: Readers,
    keys: HashMap<String, Reads>,
    any: Option<Box<Reads>>,
}

/// In order.
#[derive(Default)]
struct Readers(Vec<usize>);

impl Readers {
    fn add(&mut self, patch: usize) {
        self.0.extend((self.0.last() != Some(&patch)).then_some(patch));
    }

    fn has_any(&self, patches: &RangeInclusive<usize>) -> bool {
        let first = self.0.partition_point(|patch| patch < patches.start());
        self.0.get(first).is_some_and(|patch| patches.contains(patch))
    }
}

impl Reads {
    /// Notes a read of a patch that starts below the keys of `start`.
    pub fn note(&mut self, patch: usize, start: &[&str], read: &Read) {
        let steps = start.iter().map(|&key| Some(key)).chain(read.steps.iter().map(Option::as_deref));
        let place = steps.fold(self, |place, step| {
            if read.purpose == Purpose::Value {
                place.inside.add(patch);
            }
            match step {
                Some(key) => place.keys.entry(key.to_owned()).or_default(),
                None => place.any.get_or_insert_default(),
            }
        });
        place.whole.add(patch);
    }

    /// Notes that a patch has looked at the value below some keys.
    pub fn note_keys(&mut self, patch: usize, keys: &[&str]) {
        self.note(patch, keys, &Read { steps: Vec::new(), purpose: Purpose::Value });
    }

    /// The labels and annotations that the selectors of each patch may speak of, in whatever resource.
    pub fn of_selectors(patches: &[Patch]) -> Self {
        let mut reads = Self::default();
        patches.iter().enumerate().for_each(|(number, patch)| reads.note_selectors(number, patch));
        reads
    }

    fn note_selectors(&mut self, number: usize, patch: &Patch) {
        let targets = if let Selection::Targets(targets) = &patch.selection { &targets[..] } else { &[] };
        for target in targets.iter().map(|(target, _)| target).chain(&patch.exclude) {
            for (map, selector) in [("labels", &target.labels), ("annotations", &target.annotations)] {
                let words = selector.source.split([' ', '\t', ',', '=', '!', '<', '>', '(', ')']);
                for word in words.filter(|word| !word.is_empty()) {
                    self.note_keys(number, &["metadata", map, &escape(word)]);
                }
            }
        }
    }

    /// Whether one of these patches has looked at the value at these steps, a part of it, or a value that holds it.
    pub fn has_seen<'s>(
        &self,
        patches: &RangeInclusive<usize>,
        mut steps: impl Iterator<Item = &'s str> + Clone,
    ) -> bool {
        self.whole.has_any(patches)
            || match steps.next() {
                None => self.inside.has_any(patches),
                Some(step) => {
                    let mut below = self.keys.get(step).into_iter().chain(self.any.as_deref());
                    below.any(|place| place.has_seen(patches, steps.clone()))
                }
            }
    }
}
