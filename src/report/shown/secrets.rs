//! Where a resource holds a Secret's values, at any time during a run.
//!
//! Places are known by their keys alone, since list items move. What is secret in one item may so be hidden in all.

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef, Stream};

use super::cover::Cover;
use crate::engine::Outcome;
use crate::field_path::{escape, steps_of};
use crate::patch::{Event, EventKind, ListStep};
use crate::redact::MASK;
use crate::redact::secret::{self, STRING_DATA};

/// A string that is nested in more strings than this is hidden unread, if it speaks of a Secret.
const DEEPEST_STRING: usize = 4;

/// A place that is secret, or leads to one that is.
#[derive(Default)]
struct Place {
    /// What the values that stood here showed by themselves. A path needs this, as it has no values to look at.
    found: Cover,
    /// What no value shows: a Secret's data was copied or moved here, or a Secret has changed its kind.
    carried: Cover,
    children: HashMap<String, Place>,
}

impl Place {
    fn make<'s>(&mut self, steps: impl IntoIterator<Item = &'s str>) -> &mut Self {
        keys(steps).fold(self, |place, key| place.children.entry(key.to_owned()).or_default())
    }

    /// Adds what the steps below `cover` hold in `node`, and returns whether that is anything.
    fn search(&mut self, node: NodeRef<'_>, cover: Cover, strings: usize) -> bool {
        let own = cover.on(node);
        if own >= Cover::Secret {
            self.found = self.found.max(own);
        }
        if own >= Cover::Values {
            return true;
        }
        let mut holds = own == Cover::Secret || self.search_string(node.text(), strings);
        node.items().for_each(|item| holds |= self.search(item, own, strings));
        for (key, value) in node.fields() {
            let key = escape(key);
            let cover = own.of_field(node, &key);
            if is_item(&key) {
                holds |= self.search(value, cover, strings);
                continue;
            }
            let known = self.children.remove(&*key);
            let (was_known, mut child) = (known.is_some(), known.unwrap_or_default());
            let holds_below = child.search(value, cover, strings);
            if was_known || holds_below {
                self.children.insert(key.into_owned(), child);
            }
            holds |= holds_below;
        }
        holds
    }

    fn search_string(&mut self, text: &str, strings: usize) -> bool {
        if !(text.contains(STRING_DATA) || (text.contains("Secret") && text.contains("kind"))) {
            return false;
        }
        match documents_in(text, strings) {
            Some(stream) => {
                stream.roots().filter(|root| self.search(root.view(), Cover::Open, strings + 1)).count() > 0
            }
            // A template or a script may spell out a Secret too.
            None => {
                let bare = text.replace([' ', '"', '\'', '\\'], "");
                let spells_secret =
                    bare.contains("stringData:") || (bare.contains("kind:Secret") && bare.contains("data:"));
                if spells_secret {
                    self.carried = Cover::All;
                }
                spells_secret
            }
        }
    }
}

/// The maps and lists in a string that is itself inside so many strings.
pub(super) fn documents_in(text: &str, strings: usize) -> Option<Stream> {
    let stream = (strings < DEEPEST_STRING).then(|| Stream::parse(text).ok()).flatten()?;
    let are_collections = stream.roots().next().is_some() && stream.roots().all(|root| !root.kind().is_scalar());
    are_collections.then_some(stream)
}

fn is_item(step: &str) -> bool {
    ListStep::of(step).is_some()
}

fn keys<'s>(steps: impl IntoIterator<Item = &'s str>) -> impl Iterator<Item = &'s str> {
    steps.into_iter().filter(|step| !is_item(step))
}

/// A place in a resource, with all that is known of it.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub cover: Cover,
    place: Option<&'a Place>,
}

impl Spot<'_> {
    /// Whether a Secret's values are, or may be, here or further down.
    pub fn leads_to_secret(self) -> bool {
        self.place.is_some_and(|place| !place.children.is_empty())
    }

    /// The spot of a field of a map that is at this one.
    pub fn field(self, map: NodeRef<'_>, key: &str) -> Self {
        let key = escape(key);
        let place = if is_item(&key) { self.place } else { self.place.and_then(|place| place.children.get(&*key)) };
        let carried = place.map_or(Cover::Open, |place| place.carried);
        Self { cover: self.cover.of_field(map, &key).max(carried), place }
    }

    fn step(self, step: &str) -> Self {
        if is_item(step) {
            return if self.cover == Cover::Values { Self { cover: Cover::All, ..self } } else { self };
        }
        let place = self.place.and_then(|place| place.children.get(step));
        let known = place.map_or(Cover::Open, |place| place.found.max(place.carried));
        Self { cover: self.cover.under(step).max(known), place }
    }
}

/// The secret places of one resource.
pub(in crate::report) struct Secrets(Place);

impl Secrets {
    /// For one value in each of its states.
    pub fn in_any_of<'n>(states: impl IntoIterator<Item = &'n Node>) -> Self {
        let mut root = Place::default();
        for state in states {
            if secret::is_kind_of(state.view()) {
                root.carried = Cover::Secret;
            }
            root.search(state.view(), root.carried, 0);
        }
        Self(root)
    }

    /// `events` are all that patches did to the resource, in order.
    pub fn of<'e>(outcome: &Outcome, events: impl DoubleEndedIterator<Item = &'e Event> + Clone) -> Self {
        let mut secrets = Self::in_any_of([&outcome.before].into_iter().chain(&outcome.after).map(|state| &state.root));
        for event in events.clone() {
            let EventKind::Changed { old, new } = &event.kind else { continue };
            [old, new].into_iter().flatten().for_each(|value| secrets.note_value(event, value));
        }
        let carried = events.filter_map(|event| {
            let operation = event.cause.view();
            let from = steps_of(operation.get("from")?.text()).collect::<Vec<_>>();
            Some((operation.get("op")?.text(), from, event.path.steps().collect::<Vec<_>>()))
        });
        carried.clone().rev().filter(|(op, ..)| *op == "move").for_each(|(_, from, to)| secrets.carry(&to, &from));
        carried.for_each(|(_, from, to)| secrets.carry(&from, &to));
        secrets
    }

    fn note_value(&mut self, event: &Event, value: &Node) {
        let mut steps = event.path.steps();
        let cover = self.spot(steps.clone()).cover;
        if cover < Cover::Values && Place::default().search(value.view(), cover, 0) {
            self.0.make(steps.clone()).search(value.view(), cover, 0);
        }
        if steps.next_back() == Some("kind") && secret::is_kind(value.view().text()) {
            let place = self.0.make(steps);
            place.carried = place.carried.max(Cover::Secret);
        }
    }

    /// What is secret at one place stays so at another.
    fn carry(&mut self, from: &[&str], to: &[&str]) {
        let source = self.spot(from.iter().copied());
        let cover = if source.cover < Cover::Values && source.leads_to_secret() { Cover::All } else { source.cover };
        if cover >= Cover::Values && !keys(from.iter().copied()).eq(keys(to.iter().copied())) {
            let place = self.0.make(to.iter().copied());
            place.carried = place.carried.max(cover);
        }
    }

    /// The spot at the end of a path's escaped steps.
    pub(super) fn spot<'s>(&self, steps: impl IntoIterator<Item = &'s str>) -> Spot<'_> {
        steps.into_iter().fold(Spot { cover: self.0.carried, place: Some(&self.0) }, Spot::step)
    }

    /// Whether nothing of the value at a pointer may be shown.
    pub fn hides(&self, pointer: &str) -> bool {
        self.spot(steps_of(pointer)).cover == Cover::All
    }

    /// Whether a pointer leads into a hidden value, and not just to it.
    pub fn is_inside_value(&self, pointer: &str) -> bool {
        pointer.rsplit_once('/').is_some_and(|(parent, _)| self.hides(parent))
    }

    /// The part of a pointer that may be shown, since keys and items inside a Secret's value are part of that value.
    pub fn shown_path(&self, pointer: &str) -> String {
        let (mut spot, mut shown) = (self.spot([]), String::new());
        for step in steps_of(pointer) {
            let list_step = ListStep::of(step);
            if spot.cover == Cover::All || (spot.cover == Cover::Values && step.starts_with('[')) {
                break;
            }
            shown.push('/');
            match list_step {
                Some(ListStep::Selector(selector))
                    if selector.field().split('.').fold(spot, Spot::step).cover >= Cover::Values =>
                {
                    shown.extend(["[", selector.field(), "=", MASK, "]"]);
                }
                _ => shown.push_str(step),
            }
            spot = spot.step(step);
        }
        shown
    }
}
