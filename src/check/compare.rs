//! Where kustomize's result differs from what a patch means, and what was there before the patch.

use krm_fn::Resource;
use krm_fn::yaml::{Kind, NodeRef};

use crate::align::{Alignment, ItemKey};
use crate::path::{Path, Step, label_of};
use crate::schema::Identity;

/// The three versions of one value. Each may be missing.
#[derive(Clone, Debug)]
pub(super) struct Difference<'n> {
    /// An item has the index that it has in `meant` or, if it is not there, in `real`.
    pub path: Path,
    pub before: Option<NodeRef<'n>>,
    pub meant: Option<NodeRef<'n>>,
    pub real: Option<NodeRef<'n>>,
}

impl Difference<'_> {
    /// Whether only the order of two lists differs. Their items are compared apart.
    pub fn is_of_order(&self) -> bool {
        self.meant.is_some_and(NodeRef::is_list) && self.real.is_some_and(NodeRef::is_list)
    }
}

pub(super) fn differences<'n>(
    before: Option<NodeRef<'n>>,
    meant: NodeRef<'n>,
    real: NodeRef<'n>,
) -> Vec<Difference<'n>> {
    let mut found = Vec::new();
    compare(Difference { path: Path::default(), before, meant: Some(meant), real: Some(real) }, &mut found);
    found
}

fn compare<'n>(values: Difference<'n>, found: &mut Vec<Difference<'n>>) {
    match values.meant.zip(values.real) {
        _ if values.meant == values.real => {}
        Some((meant, real)) if meant.is_map() && real.is_map() => {
            for (key, _) in meant.fields().chain(real.fields().filter(|(key, _)| meant.get(key).is_none())) {
                let (path, before) = (values.path.join(Step::Key(key)), values.before.and_then(|it| it.get(key)));
                compare(Difference { path, before, meant: meant.get(key), real: real.get(key) }, found);
            }
        }
        Some((meant, real)) if meant.is_list() && real.is_list() => compare_lists(values, meant, real, found),
        _ => found.push(values),
    }
}

fn compare_lists<'n>(lists: Difference<'n>, meant: NodeRef<'n>, real: NodeRef<'n>, found: &mut Vec<Difference<'n>>) {
    let field = last_key(&lists.path);
    let results = align(field, meant, real);
    let origins = |list| lists.before.filter(|before| before.is_list()).map(|before| align(field, before, list));
    let (of_meant, of_real) = (origins(meant), origins(real));
    let origin = |origins: &Option<Alignment<'n>>, index: usize| {
        origins.as_ref().and_then(|origins| Some(origins.old[origins.old_of[index]?]))
    };
    let path = |list: NodeRef<'_>, index| {
        let identity = Identity::of_list(field, list).map_or(&[][..], |identity| identity.parts);
        let keys = identity.iter().copied().chain(["name", "containerPort", "port"]);
        lists.path.join(Step::Item { index, label: label_of(list, index, keys).as_deref() })
    };
    for (index, &item) in results.old.iter().enumerate() {
        let partner = results.new_of[index].map(|partner| results.new[partner]);
        // Nothing is lost with the second of two equal items.
        let is_repeated = || partner.is_none() && item.is_map() && results.new.contains(&item);
        if partner != Some(item) && !is_repeated() {
            let before = origin(&of_meant, index);
            compare(Difference { path: path(meant, index), before, meant: Some(item), real: partner }, found);
        }
    }
    for index in results.unpaired_new() {
        let (before, item) = (origin(&of_real, index), results.new[index]);
        found.push(Difference { path: path(real, index), before, meant: None, real: Some(item) });
    }
    if !results.new_of.iter().flatten().is_sorted() {
        found.push(lists);
    }
}

/// Pairs equal items, then those of one identity, then those without one that agree in a field.
pub(super) fn align<'n>(field: &str, old: NodeRef<'n>, new: NodeRef<'n>) -> Alignment<'n> {
    let mut alignment = Alignment::new(old.items(), new.items());
    let identity = Identity::of_list(field, old);
    identity.into_iter().for_each(|identity| alignment.pair_by_key(ItemKey::Identity(identity)));
    let is_nameless = |item| identity.is_none_or(|identity| !identity.is_present_in(item));
    let model = alignment.unpaired_new().first().map(|&index| alignment.new[index]);
    let keys = model.into_iter().flat_map(NodeRef::fields).map(|(key, _)| key);
    // A port may have a name on one side only.
    ["containerPort", "port"].into_iter().for_each(|key| alignment.pair_by(|item| item.get(key)?.as_text()));
    keys.for_each(|key| alignment.pair_by(|item| item.get(key).filter(|_| is_nameless(item))));
    alignment
}

/// Whether a number or a boolean has taken the place of a string. kustomize then keeps the quotes that the string had.
pub(super) fn retypes_string(old: &[Resource], new: &[Resource]) -> bool {
    let mut found = old.iter().zip(new).flat_map(|(old, new)| differences(None, old.root.view(), new.root.view()));
    found.any(|it| {
        matches!(
            (it.meant.map(NodeRef::kind), it.real.map(NodeRef::kind)),
            (Some(Kind::String), Some(Kind::Number | Kind::Bool))
        )
    })
}

/// The keys of a path, which stay the same when items move.
pub(super) fn keys_of(path: &Path) -> impl Iterator<Item = &str> {
    let outside_strings = path.steps().take_while(|step| !matches!(step, Step::Document(_)));
    outside_strings.filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None })
}

pub(super) fn last_key(path: &Path) -> &str {
    keys_of(path).last().unwrap_or_default()
}

/// Whether one of two paths lies inside the other, whichever items they go through.
pub(super) fn overlap(one: &Path, other: &Path) -> bool {
    keys_of(one).zip(keys_of(other)).all(|(one, other)| one == other)
}

/// The values in `root` on the way to what is at `path` in `model`, as far as `root` has them.
pub(super) fn follow<'n>(root: NodeRef<'n>, model: NodeRef<'n>, path: &Path) -> Vec<NodeRef<'n>> {
    let (mut way, mut node, mut model, mut field) = (vec![root], root, Some(model), "");
    for step in path.steps() {
        let next = match step {
            Step::Key(key) => {
                (model, field) = (model.and_then(|model| model.get(key)), key);
                node.get(key)
            }
            Step::Item { index, .. } => {
                let list = model.filter(|model| model.is_list() && node.is_list());
                model = list.and_then(|list| list.item(index));
                list.and_then(|list| node.item((*align(field, list, node).new_of.get(index)?)?))
            }
            Step::Document(_) => None,
        };
        let Some(next) = next else { break };
        way.push(next);
        node = next;
    }
    way
}

#[cfg(test)]
mod tests {
    use krm_fn::yaml::Node;

    use super::*;

    #[test]
    fn a_difference_says_which_versions_have_the_value() {
        for (before, meant, real, expected) in [
            ("{l: [{name: a}]}", "{l: [{name: a}, {name: b}]}", "{l: [{name: b}]}", "/l/[name=a] bm-"),
            ("{l: [{port: 1}]}", "{l: [{port: 1, name: a}]}", "{l: [{port: 1}]}", "/l/[name=a]/name -m-"),
            ("{l: [{z: 1, v: 1}]}", "{l: [{z: 1, v: 1, w: 1}]}", "{l: [{z: 1, w: 1}]}", "/l/0/v bm-"),
            ("{l: [a, b]}", "{l: [a, b]}", "{l: [b, a]}", "/l bmr"),
            ("{l: [{name: a}, {name: a}]}", "{l: [{name: a}, {name: a}]}", "{l: [{name: a}]}", ""),
            ("{a: 1}", "{}", "{a: 1, b: 1}", "/a b-r, /b --r"),
        ] {
            let [before, meant, real] = [before, meant, real].map(|text| Node::parse(text).unwrap());
            let describe = |found: &Difference<'_>| {
                let marks = [(found.before, 'b'), (found.meant, 'm'), (found.real, 'r')];
                format!("{} {}", found.path, String::from_iter(marks.map(|(value, mark)| value.map_or('-', |_| mark))))
            };
            let found = differences(Some(before.view()), meant.view(), real.view());
            assert_eq!(found.iter().map(describe).collect::<Vec<_>>().join(", "), expected);
        }
    }
}
