//! How two builds differ. The order of a list of maps is told apart from its content.

use std::collections::VecDeque;

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};

use crate::path::Path;
use crate::schema::Identity;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Key(String),
    /// `label` is given where it tells the item from the others.
    Item {
        index: usize,
        label: Option<Label>,
    },
}

/// The field that names an item, and its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Label {
    field: &'static str,
    value: String,
}

/// Whether another order of a list of maps is a mismatch.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Order {
    #[default]
    Free,
    Counts,
}

/// A place where the content differs. Mismatches come in an order in which they can be undone one by one.
#[derive(Clone, Debug)]
pub(super) struct Mismatch {
    /// Ours, if we have it.
    pub resource: Resource,
    /// None for the resource as a whole.
    pub steps: Vec<Step>,
    pub ours: Option<Node>,
    pub today: Option<Node>,
}

#[derive(Default)]
pub(super) struct Comparison {
    pub order: Order,
    pub mismatches: Vec<Mismatch>,
    /// The lists whose items stand in another order.
    pub reordered: Vec<(Resource, Path)>,
}

impl Step {
    pub fn text(&self) -> String {
        match self {
            Self::Key(key) => key.clone(),
            Self::Item { label: Some(Label { field, value }), .. } => format!("[{field}={value}]"),
            Self::Item { index, .. } => index.to_string(),
        }
    }

    /// The step to an item of the list at the end of `way`.
    pub fn to_item(way: &[Self], items: &[NodeRef<'_>], index: usize) -> Self {
        let mut labels = labels(way, items);
        let own = labels.get_mut(index).and_then(Option::take);
        Self::Item {
            index,
            label: own.filter(|own| !items.iter().enumerate().any(|(other, &item)| other != index && own.fits(item))),
        }
    }
}

impl Label {
    fn of(item: NodeRef<'_>, field: &'static str) -> Option<Self> {
        Some(Self { field, value: Identity::text_of(item, field)?.to_owned() })
    }

    pub fn fits(&self, item: NodeRef<'_>) -> bool {
        Self::of(item, self.field).as_ref() == Some(self)
    }
}

fn labels(way: &[Step], items: &[NodeRef<'_>]) -> Vec<Option<Label>> {
    let identity = Identity::of(&way.last().map(Step::text).unwrap_or_default(), items.iter().copied());
    let label =
        |&item| identity.filter(|it| it.is_held_by(item))?.parts.iter().find_map(|field| Label::of(item, field));
    items.iter().map(label).collect()
}

impl Mismatch {
    pub fn is_of_item(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Item { .. }))
    }

    /// If these are two orders of the same items: for each of ours, its place today.
    pub fn new_places(&self) -> Option<Vec<usize>> {
        let (ours, today) = (self.ours.as_ref()?.view(), self.today.as_ref()?.view());
        let is_alike = is_unordered(&self.steps, ours) && is_unordered(&self.steps, today) && ours.len() == today.len();
        let partners =
            is_alike.then(|| pair(&self.steps, &Vec::from_iter(ours.items()), &Vec::from_iter(today.items())));
        partners?.into_iter().collect()
    }
}

fn is_unordered(way: &[Step], list: NodeRef<'_>) -> bool {
    let is_set = matches!(way.last(), Some(Step::Key(key)) if key == "finalizers");
    list.is_list() && (is_set || list.items().all(NodeRef::is_map))
}

pub(super) fn path_of(steps: &[Step]) -> Path {
    let mut path = Path::default();
    for step in steps {
        match step {
            Step::Key(key) => path.push(crate::path::Step::Key(key)),
            Step::Item { index, label } => {
                let label = label.as_ref().map(|_| step.text());
                path.push(crate::path::Step::Item { index: *index, label: label.as_deref() });
            }
        }
    }
    path
}

impl Comparison {
    pub fn add(&mut self, ours: &[Resource], today: &[Resource]) {
        let mut unpaired: HashMap<_, _> = today.iter().map(|resource| (resource.id(), resource)).collect();
        for resource in ours {
            let today = unpaired.remove(&resource.id()).map(|today| today.root.view());
            Walk { found: self, resource, steps: Vec::new() }.compare(Some(resource.root.view()), today);
        }
        for resource in today.iter().filter(|resource| unpaired.contains_key(&resource.id())) {
            Walk { found: self, resource, steps: Vec::new() }.compare(None, Some(resource.root.view()));
        }
    }
}

struct Walk<'w> {
    found: &'w mut Comparison,
    resource: &'w Resource,
    steps: Vec<Step>,
}

impl Walk<'_> {
    fn compare(&mut self, ours: Option<NodeRef<'_>>, today: Option<NodeRef<'_>>) {
        match ours.zip(today) {
            _ if ours == today => {}
            Some((ours, today)) if ours.is_map() && today.is_map() => {
                let added = today.fields().filter(|(key, _)| ours.get(key).is_none());
                for (key, _) in ours.fields().chain(added) {
                    self.below(Step::Key(key.to_owned()), ours.get(key), today.get(key));
                }
            }
            Some((ours, today)) if is_unordered(&self.steps, ours) && is_unordered(&self.steps, today) => {
                self.compare_lists(ours, today);
            }
            _ => self.note(ours, today),
        }
    }

    fn note(&mut self, ours: Option<NodeRef<'_>>, today: Option<NodeRef<'_>>) {
        self.found.mismatches.push(Mismatch {
            resource: self.resource.clone(),
            steps: self.steps.clone(),
            ours: ours.map(NodeRef::to_node),
            today: today.map(NodeRef::to_node),
        });
    }

    fn below(&mut self, step: Step, ours: Option<NodeRef<'_>>, today: Option<NodeRef<'_>>) {
        self.steps.push(step);
        self.compare(ours, today);
        self.steps.pop();
    }

    fn compare_lists(&mut self, our_list: NodeRef<'_>, list_today: NodeRef<'_>) {
        let (ours, today) = (Vec::from_iter(our_list.items()), Vec::from_iter(list_today.items()));
        let partners = pair(&self.steps, &ours, &today);
        for (index, partner) in partners.iter().enumerate() {
            if let Some(partner) = partner.filter(|&partner| today[partner] != ours[index]) {
                // A label that is itself to change cannot lead to the item's other fields.
                let step = match Step::to_item(&self.steps, &ours, index) {
                    Step::Item { label, index } => {
                        Step::Item { index, label: label.filter(|it| it.fits(today[partner])) }
                    }
                    step => step,
                };
                self.below(step, Some(ours[index]), Some(today[partner]));
            }
        }
        for index in (0..ours.len()).rev().filter(|&index| partners[index].is_none()) {
            self.below(Step::to_item(&self.steps, &ours, index), Some(ours[index]), None);
        }
        for index in (0..today.len()).filter(|&index| !partners.contains(&Some(index))) {
            self.below(Step::to_item(&self.steps, &today, index), None, Some(today[index]));
        }
        match self.found.order {
            _ if partners.iter().flatten().is_sorted() => {}
            Order::Free => self.found.reordered.push((self.resource.clone(), path_of(&self.steps))),
            Order::Counts => self.note(Some(our_list), Some(list_today)),
        }
    }
}

/// For each of our items, today's: an equal one, else the one with no other label that agrees in the most fields.
fn pair(way: &[Step], ours: &[NodeRef<'_>], today: &[NodeRef<'_>]) -> Vec<Option<usize>> {
    let mut places: HashMap<NodeRef<'_>, VecDeque<usize>> = HashMap::default();
    today.iter().enumerate().for_each(|(index, &item)| places.entry(item).or_default().push_back(index));
    let mut partners: Vec<_> = ours.iter().map(|item| places.get_mut(item)?.pop_front()).collect();
    let mut left: Vec<_> = places.into_values().flatten().collect();
    left.sort_unstable();
    let (our_labels, labels_today) = (labels(way, ours), labels(way, today));
    for ((partner, item), label) in partners.iter_mut().zip(ours).zip(our_labels).filter(|((it, _), _)| it.is_none()) {
        let shared = |other: usize| item.fields().filter_map(move |(key, value)| Some(today[other].get(key)? == value));
        let agreeing = |other: usize| shared(other).filter(|&is_equal| is_equal).count();
        let may_be_it = |&other: &usize| match (&label, &labels_today[other]) {
            (Some(ours), Some(today)) => ours == today,
            (None, None) => shared(other).next().is_some(),
            _ => agreeing(other) > 0,
        };
        *partner = left
            .iter()
            .copied()
            .filter(may_be_it)
            .rev()
            .max_by_key(|&other| (labels_today[other] == label, agreeing(other)));
        left.retain(|&other| Some(other) != *partner);
    }
    partners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_is_told_from_content() {
        for (ours, today, mismatches, reordered) in [
            ("{l: [{a: 1}, {a: 2}]}", "{l: [{a: 2}, {a: 1}]}", "", "/l"),
            ("{l: [{a: 1}, {a: 1}]}", "{l: [{a: 1}]}", "/l/1", ""),
            ("{args: [a, b]}", "{args: [b, a]}", "/args", ""),
            ("{finalizers: [a, b]}", "{finalizers: [b, a]}", "", "/finalizers"),
            ("{l: [{name: a}, {name: b, v: 1}]}", "{l: [{name: b, v: '1'}, {name: a}]}", "/l/[name=b]/v", "/l"),
            ("{l: [{name: a}, {name: b}]}", "{l: [{name: c}]}", "/l/[name=b] /l/[name=a] /l/[name=c]", ""),
            ("{triggers: [{type: a}]}", "{triggers: [{type: b}]}", "/triggers/[type=a] /triggers/[type=b]", ""),
            ("{l: [{name: a, port: 1, v: 1}]}", "{l: [{port: 1}]}", "/l/0/name /l/0/v", ""),
            ("{a: null}", "{a/b: 1}", "/a /a~1b", ""),
        ] {
            let mut found = Comparison::default();
            found.add(&[Node::parse(ours).unwrap().into()], &[Node::parse(today).unwrap().into()]);
            let paths: Vec<_> = found.mismatches.iter().map(|found| path_of(&found.steps).to_string()).collect();
            assert_eq!(paths.join(" "), mismatches, "{ours}");
            assert_eq!(
                found.reordered.iter().map(|(_, path)| path.to_string()).collect::<String>(),
                reordered,
                "{ours}"
            );
        }
    }
}
