//! Finds the write behind a value by the value itself, for an item that cannot be followed through the log.

use foldhash::HashMap;
use krm_fn::yaml::Node;

use super::field::{Concern, Field};
use crate::patch::{Event, EventKind};

/// Events are known by their places among those given.
#[derive(Default)]
pub(super) struct Untraced {
    /// The last event to write each value; `None` for a value that the input has.
    by_value: HashMap<Node, Option<usize>>,
    /// The last to change something inside the field, which may have led to any value.
    inside: Option<usize>,
}

impl Untraced {
    /// `field` stands for the field in every item.
    pub fn new<'e>(field: &Field<'_>, events: impl Iterator<Item = &'e Event>) -> Self {
        let mut untraced = Self::default();
        for (place, event) in events.enumerate().filter(|(_, event)| event.is_change()) {
            let written = |value: Node| (value, Some(place));
            match (field.concern(event), &event.kind) {
                (Concern::None, _) => {}
                (Concern::Parent(changes), _) => {
                    untraced.by_value.extend(changes.into_iter().filter_map(|change| change.new).map(written));
                }
                (Concern::Direct, EventKind::Changed { new, .. }) if !field.encloses(event) => {
                    untraced.by_value.extend(new.clone().map(written));
                }
                (Concern::Direct, _) => untraced.inside = Some(place),
            }
        }
        untraced.by_value.extend(field.input_values.iter().map(|(_, value)| (value.clone(), None)));
        untraced
    }

    /// The last event that may have written a value which the input lacks.
    pub fn writer_of(&self, value: &Node) -> Option<usize> {
        match self.by_value.get(value) {
            Some(writer) => Some((*writer)?).max(self.inside),
            None => self.inside,
        }
    }
}
