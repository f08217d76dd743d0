//! Which events concern the field that `--field` names.
//!
//! The user and the log may name one item differently, as `0` and `[name=app]`. The resource tells which are the same.

use std::cell::RefCell;
use std::ptr;

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef};

use super::field_query::FieldQuery;
use super::ledger::is_same_value;
use super::trace::{GONE, Trace};
use crate::engine::Outcome;
use crate::field_path::{escape, steps_of, unescape};
use crate::patch::{Event, EventKind, ListStep, Selector, item_label};

/// The items that one step of the query picks in one resource.
#[derive(Default)]
struct Picked {
    items: Vec<(usize, Node)>,
    /// The steps that name them, by the field that the steps look at.
    names: RefCell<HashMap<Option<String>, HashMap<String, usize>>>,
}

impl Picked {
    /// The place in `items` of the one that a step names.
    fn find(&self, step: ListStep<'_>) -> Option<usize> {
        let (selector, wanted) = match step {
            ListStep::Selector(selector) => (Some(selector), selector.conditions().next()?.text.to_owned()),
            ListStep::Index(index) => (None, index.to_string()),
            _ => return None,
        };
        let name = |(index, item): &(usize, Node)| {
            selector.map_or_else(
                || Some(index.to_string()),
                |selector: Selector<'_>| selector.seen_in(item.view()).map(str::to_owned),
            )
        };
        let mut names = self.names.borrow_mut();
        let names = names.entry(selector.map(|selector| selector.field().to_owned()));
        let places = self.items.iter().enumerate().rev().filter_map(|(place, item)| Some((name(item)?, place)));
        names.or_insert_with(|| places.collect()).get(&wanted).copied()
    }
}

/// What a `*` stands for.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Branch<'p> {
    /// An item of the result, by its place among those picked.
    Item(usize),
    Step(&'p str),
}

/// The field's value at one place, before and after an event.
pub(super) struct FieldChange {
    pub pointer: String,
    pub old: Option<Node>,
    pub new: Option<Node>,
}

/// How an event concerns the field.
pub(super) enum Concern {
    None,
    /// It is at the field or inside it.
    Direct,
    /// It is at a parent. These are the differences that it made to the field.
    Parent(Vec<FieldChange>),
}

/// The query, as it applies to one resource.
pub(super) struct Field<'q> {
    steps: &'q [String],
    /// For each step.
    picked: Vec<Picked>,
    /// For each event, by its address: its steps, with items named as in the result wherever the query picks one there.
    traced: HashMap<*const Event, Vec<String>>,
    /// The same for the pointer to each value of the field that an event at a parent writes.
    traced_below: HashMap<(*const Event, String), Vec<String>>,
    /// The field in the input.
    pub input_values: Vec<(String, Node)>,
    /// The field in the result, with its pointer. A `*` may make it several.
    pub values: Vec<(String, Node)>,
}

impl<'q> Field<'q> {
    /// Indexes count in the result or, if that has no such item, in the input.
    pub fn new<'e>(
        query: &'q FieldQuery,
        outcome: &Outcome,
        events: impl DoubleEndedIterator<Item = &'e Event>,
    ) -> Self {
        let nothing = || query.steps.iter().map(|_| Picked::default()).collect::<Vec<_>>();
        let mut field = Self {
            steps: &query.steps,
            picked: nothing(),
            traced: HashMap::default(),
            traced_below: HashMap::default(),
            input_values: Vec::new(),
            values: Vec::new(),
        };
        let (mut in_result, mut in_input) = (nothing(), nothing());
        field.values = field.find(outcome.after.as_ref().map(|after| &after.root), "", 0, Some(&mut in_result));
        field.input_values = field.find(Some(&outcome.before.root), "", 0, Some(&mut in_input));
        let is_in_result: Vec<_> = in_result.iter().map(|picked| !picked.items.is_empty()).collect();
        for ((step, picked), earlier) in query.steps.iter().zip(&mut in_result).zip(in_input) {
            if picked.items.is_empty() || matches!(ListStep::of(step), Some(ListStep::Selector(_))) {
                picked.items.extend(earlier.items);
            }
        }
        field.picked = in_result;
        field.trace(events, &is_in_result);
        field
    }

    /// `is_in_result` says for each step whether it picks an item of the result. Other steps stay as they are logged.
    fn trace<'e>(&mut self, events: impl DoubleEndedIterator<Item = &'e Event>, is_in_result: &[bool]) {
        let chosen = |traced: Vec<String>, logged: &str| -> Vec<String> {
            let steps = traced.into_iter().zip(steps_of(logged)).zip(is_in_result);
            steps
                .map(|((traced, logged), &is_in_result)| if is_in_result { traced } else { logged.to_owned() })
                .collect()
        };
        let mut trace = Trace::default();
        for event in events.rev() {
            let (steps, address) = (trace.step_back(event), ptr::from_ref(event));
            self.traced.insert(address, chosen(steps.clone(), event.path.as_str()));
            let Concern::Parent(changes) = self.concern(event) else { continue };
            for FieldChange { pointer, .. } in changes.into_iter().filter(|change| change.new.is_some()) {
                let place = chosen(trace.extended(steps.clone(), steps_of(&pointer).skip(steps.len())), &pointer);
                self.traced_below.insert((address, pointer), place);
            }
        }
    }

    /// The steps of an event that are on the way to the field.
    fn steps_of(&self, event: &Event) -> &[String] {
        self.traced.get(&ptr::from_ref(event)).map_or(&[], Vec::as_slice)
    }

    /// The pointer to the field in the result, given one at or into it that starts with an event's path.
    pub fn place_of(&self, event: &Event, pointer: &str) -> String {
        let below = self.traced_below.get(&(ptr::from_ref(event), pointer.to_owned()));
        let mut traced = below.map_or(self.steps_of(event), Vec::as_slice).iter();
        let steps = steps_of(pointer).take(self.steps.len());
        steps.flat_map(|step| ["/", traced.next().filter(|step| *step != GONE).map_or(step, String::as_str)]).collect()
    }

    /// Whether an event that concerns the field directly lies inside it, and not at it.
    pub fn encloses(&self, event: &Event) -> bool {
        event.path.steps().count() > self.steps.len()
    }

    /// What each `*` stands for in a pointer to the field: equal for all spellings of one place.
    pub fn branch_of<'p>(&self, pointer: &'p str) -> Vec<Branch<'p>> {
        let steps = steps_of(pointer).zip(self.steps).zip(&self.picked);
        let branch = |((step, _), picked): ((&'p str, _), &Picked)| {
            ListStep::of(&unescape(step)).and_then(|step| picked.find(step)).map_or(Branch::Step(step), Branch::Item)
        };
        steps.filter(|((_, asked), _)| *asked == "*").map(branch).collect()
    }

    pub fn concern(&self, event: &Event) -> Concern {
        let depth = event.path.steps().count();
        let values =
            if let EventKind::Changed { old, new } = &event.kind { [old.as_ref(), new.as_ref()] } else { [None; 2] };
        let agrees = |(index, (logged, asked)): (usize, (&String, &String))| {
            let logged = unescape(logged);
            *asked == logged
                || match (ListStep::of(asked), ListStep::of(&logged)) {
                    (Some(ListStep::Every), _) => true,
                    (Some(ListStep::Selector(selector)), Some(_))
                        if index + 1 == depth && values.iter().flatten().any(|item| selector.fits(item.view())) =>
                    {
                        true
                    }
                    (Some(_), Some(logged)) => self.picked[index].find(logged).is_some(),
                    _ => false,
                }
        };
        if !self.steps_of(event).iter().zip(self.steps).enumerate().all(agrees) {
            return Concern::None;
        }
        if depth >= self.steps.len() {
            return Concern::Direct;
        }
        let [old, new] = values.map(|value| self.find(value, event.path.as_str(), depth, None));
        let mut unpaired: HashMap<_, _> = old.iter().map(|(pointer, value)| (pointer, value)).collect();
        let change = |pointer: &String, old: Option<&Node>, new: Option<&Node>| {
            (old != new).then(|| FieldChange { pointer: pointer.clone(), old: old.cloned(), new: new.cloned() })
        };
        let mut changes: Vec<_> =
            new.iter().filter_map(|(pointer, new)| change(pointer, unpaired.remove(pointer), Some(new))).collect();
        changes.extend(old.iter().filter_map(|(pointer, _)| change(pointer, unpaired.remove(pointer), None)));
        Concern::Parent(changes)
    }

    /// Follows the steps from `depth` on in a value that stands at `pointer`, and notes the items on the way.
    fn find(
        &self,
        value: Option<&Node>,
        pointer: &str,
        depth: usize,
        mut picked: Option<&mut [Picked]>,
    ) -> Vec<(String, Node)> {
        let mut found: Vec<_> = value.map(|value| (pointer.to_owned(), value.clone())).into_iter().collect();
        for (index, step) in self.steps.iter().enumerate().skip(depth) {
            for (pointer, value) in std::mem::take(&mut found) {
                let value = value.view().document().unwrap_or(value);
                let below = |step: &str, child: NodeRef<'_>| ([&pointer, "/", &escape(step)].concat(), child.to_node());
                match value.get(step) {
                    Some(child) => found.push(below(step, child)),
                    None if step == "*" => found.extend(value.view().fields().map(|(key, child)| below(key, child))),
                    None => {}
                }
                for (position, item) in self.items_at(index, value.view()) {
                    let field = pointer.rsplit('/').next().unwrap_or_default();
                    let label = if step == "*" { item_label(field, item, position) } else { step.clone() };
                    found.push(below(&label, item));
                    if let Some(picked) = &mut picked {
                        picked[index].items.push((position, item.to_node()));
                    }
                }
            }
        }
        found
    }

    fn items_at<'n>(&self, index: usize, list: NodeRef<'n>) -> Vec<(usize, NodeRef<'n>)> {
        let items = list.items().enumerate();
        let position = match ListStep::of(&self.steps[index]) {
            Some(ListStep::Every) => return items.collect(),
            Some(ListStep::Selector(selector)) => return items.filter(|(_, item)| selector.fits(*item)).collect(),
            Some(ListStep::Index(position)) => position,
            Some(ListStep::FromEnd(count)) => list.len().saturating_sub(count),
            Some(ListStep::End) | None => return Vec::new(),
        };
        // The item that has this index in the end may have had another when a patch wrote its list.
        let known = match self.picked[index].items.as_slice() {
            [(_, known)] => items.clone().find(|(_, item)| is_same_value(known, *item)),
            _ => None,
        };
        known.or_else(|| items.clone().nth(position)).into_iter().collect()
    }
}
