//! Which new resource each old one became.

use krm_fn::Resource;
use krm_fn::yaml::NodeRef;

use crate::align::{Alignment, Features};

/// A resource changes its kind only if it keeps more than this much of its content.
const MIN_PERCENT_ACROSS_KINDS: usize = 50;

/// For each old resource, the index of its new one. Pairs by identity, then the leftovers by similarity.
pub(super) fn of(old: &[Resource], new: &[Resource]) -> Vec<Option<usize>> {
    // Ties go by identity, so that the order of documents does not count.
    let [old_order, new_order] = [old, new].map(|resources| {
        let mut order = Vec::from_iter(0..resources.len());
        order.sort_by_cached_key(|&index| resources[index].id());
        order
    });
    let mut alignment = Alignment::new(
        old_order.iter().map(|&index| old[index].root.view()),
        new_order.iter().map(|&index| new[index].root.view()),
    );
    let resource = |root: NodeRef<'_>| Resource::from(root.to_node());
    alignment.pair_by(|root| Some(resource(root).id()));
    alignment.pair_by(|root| {
        let resource = resource(root);
        Some((
            [resource.api_version().group, resource.effective_namespace()].map(str::to_owned),
            kind(root),
            name(root),
        ))
    });
    alignment.pair_similar(0, features_within_kind, |_, _| true);
    alignment.pair_by(|root| Some((kind(root), content(root).collect::<Vec<_>>())));
    alignment.pair_by(|root| Some((kind(root), name(root))));
    alignment.pair_by(|root| Some(kind(root)));
    alignment.pair_similar(MIN_PERCENT_ACROSS_KINDS, features_across_kinds, |_, _| true);

    let mut partners = vec![None; old.len()];
    alignment.pairs().for_each(|(old, new)| partners[old_order[old]] = Some(new_order[new]));
    partners
}

fn kind(root: NodeRef<'_>) -> &str {
    root.get("kind").map_or("", NodeRef::text)
}

fn name(root: NodeRef<'_>) -> &str {
    root.get_path(&["metadata", "name"]).map_or("", NodeRef::text)
}

fn content(root: NodeRef<'_>) -> impl Iterator<Item = (&str, NodeRef<'_>)> {
    root.fields().filter(|(key, _)| !matches!(*key, "apiVersion" | "kind" | "metadata"))
}

fn features_within_kind(root: NodeRef<'_>) -> Features {
    let mut features = Features::default();
    features.add_value(kind(root), root);
    name(root).split(['-', '.', ':']).for_each(|word| features.add((kind(root), word)));
    features
}

fn features_across_kinds(root: NodeRef<'_>) -> Features {
    let mut features = Features::default();
    features.add(name(root));
    content(root).for_each(|(key, value)| features.add_value(key, value));
    features
}
