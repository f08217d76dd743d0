//! How two builds differ. The order of a list is told apart from its content.

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};

use crate::align::{Alignment, Features, ItemKey};
use crate::path::{Path, Selector, Step};
use crate::schema::Identity;

/// A value that differs.
#[derive(Clone, Debug)]
pub(super) struct Mismatch {
    /// Our result, if it has the resource.
    pub resource: Resource,
    pub path: Path,
    pub ours: Option<Node>,
    pub today: Option<Node>,
    /// Whether these are lists whose common items stand in different orders.
    pub is_of_order: bool,
}

impl Mismatch {
    pub fn is_of_item(&self) -> bool {
        matches!(self.path.last(), Some(Step::Item { .. }))
    }
}

/// The key that the value at `path` is under, or nothing for an item.
fn field_name(path: &Path) -> &str {
    if let Some(Step::Key(key)) = path.last() { key } else { "" }
}

/// What tells the items of the list at `path` apart.
pub(super) fn key_of_list(path: &Path, list: NodeRef<'_>) -> ItemKey<'static> {
    Identity::of_list(field_name(path), list).map_or(ItemKey::None, ItemKey::Identity)
}

/// The values that differ between the resources of the same identity, and the resources that only one side has.
pub(super) fn mismatches(ours: &[Resource], today: &[Resource]) -> Vec<Mismatch> {
    let mut found = Vec::new();
    let mut unpaired: HashMap<_, _> = today.iter().map(|resource| (resource.id(), resource)).collect();
    for resource in ours {
        let today = unpaired.remove(&resource.id()).map(|today| today.root.view());
        Walk { found: &mut found, resource, path: Path::default() }.compare(Some(resource.root.view()), today);
    }
    for resource in today.iter().filter(|resource| unpaired.contains_key(&resource.id())) {
        Walk { found: &mut found, resource, path: Path::default() }.compare(None, Some(resource.root.view()));
    }
    found
}

struct Walk<'w> {
    found: &'w mut Vec<Mismatch>,
    resource: &'w Resource,
    path: Path,
}

impl Walk<'_> {
    fn compare(&mut self, ours: Option<NodeRef<'_>>, today: Option<NodeRef<'_>>) {
        match ours.zip(today) {
            _ if ours == today => {}
            Some((ours, today)) if ours.is_map() && today.is_map() => {
                let added = today.fields().filter(|(key, _)| ours.get(key).is_none());
                for (key, _) in ours.fields().chain(added) {
                    self.compare_at(Step::Key(key), ours.get(key), today.get(key));
                }
            }
            Some((ours, today)) if ours.is_list() && today.is_list() => self.compare_lists(ours, today),
            _ => self.found.push(self.mismatch(ours, today)),
        }
    }

    fn mismatch(&self, ours: Option<NodeRef<'_>>, today: Option<NodeRef<'_>>) -> Mismatch {
        let [ours, today] = [ours, today].map(|value| value.map(NodeRef::to_node));
        Mismatch { resource: self.resource.clone(), path: self.path.clone(), ours, today, is_of_order: false }
    }

    fn compare_at(&mut self, step: Step<'_>, ours: Option<NodeRef<'_>>, today: Option<NodeRef<'_>>) {
        self.path.push(step);
        self.compare(ours, today);
        self.path.pop();
    }

    fn compare_lists(&mut self, ours: NodeRef<'_>, today: NodeRef<'_>) {
        let (our_key, key_today) = (key_of_list(&self.path, ours), key_of_list(&self.path, today));
        let items = pair(ours, today, if matches!(our_key, ItemKey::None) { key_today } else { our_key });
        for (index, partner) in items.pairs().filter(|&(old, new)| items.old[old] != items.new[new]) {
            // A label whose own field differs cannot lead to the item's other fields.
            let lasts = |label: &String| Selector::parse(label).is_some_and(|it| it.fits(items.new[partner]));
            let label = our_key.label(ours, index).filter(lasts);
            let step = Step::Item { index, label: label.as_deref() };
            self.compare_at(step, Some(items.old[index]), Some(items.new[partner]));
        }
        for index in items.unpaired_old().into_iter().rev() {
            let label = our_key.label(ours, index);
            self.compare_at(Step::Item { index, label: label.as_deref() }, Some(items.old[index]), None);
        }
        for index in items.unpaired_new() {
            let label = key_today.label(today, index);
            self.compare_at(Step::Item { index, label: label.as_deref() }, None, Some(items.new[index]));
        }
        if items.is_reordered() {
            self.found.push(Mismatch { is_of_order: true, ..self.mismatch(Some(ours), Some(today)) });
        }
    }
}

/// Pairs equal items, then the most similar ones. Items with different names are never a pair.
fn pair<'n>(ours: NodeRef<'n>, today: NodeRef<'n>, key: ItemKey<'_>) -> Alignment<'n> {
    let name = |item: NodeRef<'n>| key.parts().find_map(|part| Identity::text_of(item, part));
    let mut alignment = Alignment::new(ours.items(), today.items());
    alignment.pair_similar(0, Features::of, |old, new| name(old).zip(name(new)).is_none_or(|(old, new)| old == new));
    alignment.pair_by(name);
    alignment.pair_by(|item| item.fields().next().map(|(first, _)| first).filter(|_| name(item).is_none()));
    alignment
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_is_told_from_content() {
        for (ours, today, expected) in [
            ("{l: [{a: 1}, {a: 2}]}", "{l: [{a: 2}, {a: 1}]}", "order:/l"),
            ("{l: [{a: 1}, {a: 1}]}", "{l: [{a: 1}]}", "/l/1"),
            ("{args: [a, b]}", "{args: [b, a]}", "order:/args"),
            ("{args: [a, b]}", "{args: [b]}", "/args/[=a]"),
            ("{l: [{name: a}, {name: b, v: 1}]}", "{l: [{name: b, v: '1'}, {name: a}]}", "/l/[name=b]/v order:/l"),
            ("{l: [{name: a}, {name: b}]}", "{l: [{name: c}]}", "/l/[name=b] /l/[name=a] /l/[name=c]"),
            ("{triggers: [{type: a}]}", "{triggers: [{type: b}]}", "/triggers/[type=a] /triggers/[type=b]"),
            ("{l: [{name: a, port: 1, v: 1}]}", "{l: [{port: 1}]}", "/l/0/name /l/0/v"),
            ("{a: null}", "{a/b: 1}", "/a /a~1b"),
        ] {
            let found = mismatches(&[Node::parse(ours).unwrap().into()], &[Node::parse(today).unwrap().into()]);
            let describe = |it: &Mismatch| format!("{}{}", if it.is_of_order { "order:" } else { "" }, it.path);
            assert_eq!(found.iter().map(describe).collect::<Vec<_>>().join(" "), expected, "{ours}");
        }
    }
}
