//! What replacing a value would lose: items and keys that are gone, through maps and through items with an identity.

use foldhash::HashSet;
use krm_fn::yaml::NodeRef;

use crate::align::{Alignment, ItemKey};
use crate::problem::TruncatedList;
use crate::schema::Identity;

/// What `old`, the value under `field`, has and `new` lacks.
pub(super) fn lost(old: NodeRef<'_>, new: NodeRef<'_>, field: &str) -> TruncatedList {
    let mut search = Search::default();
    if old.is_list() && Identity::of_list(field, old).is_none() {
        search.in_plain_list(old, new);
    } else {
        search.in_value(old, new, field);
    }
    search.lost
}

/// Whether a list that replaces another has fewer maps, or a map with fewer fields.
pub(super) fn shrinks(old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    fn fields(node: NodeRef<'_>) -> usize {
        node.fields().count() + node.children().map(fields).sum::<usize>()
    }
    // Argo's `steps` are a list of lists of maps.
    let maps = |list| NodeRef::items(list).flat_map(|item| item.items().chain([item])).filter(|item| item.is_map());
    let kept: HashSet<_> = maps(new).collect();
    let was_there: HashSet<_> = maps(old).collect();
    let mut changed =
        maps(old).filter(|item| !kept.contains(item)).zip(maps(new).filter(|item| !was_there.contains(item)));
    maps(new).count() < maps(old).count() || changed.any(|(old, new)| fields(new) < fields(old))
}

#[derive(Default)]
struct Search {
    /// As `limits.cpu` or `[name=api].route`.
    path: String,
    lost: TruncatedList,
}

impl Search {
    fn compare(&mut self, step: &str, old: NodeRef<'_>, new: Option<NodeRef<'_>>) {
        let length = self.path.len();
        self.path.push_str(if length == 0 || step.starts_with('[') { "" } else { "." });
        self.path.push_str(step);
        match new {
            Some(new) => self.in_value(old, new, step),
            None => self.lost.add(|| self.path.clone()),
        }
        self.path.truncate(length);
    }

    fn in_value(&mut self, old: NodeRef<'_>, new: NodeRef<'_>, field: &str) {
        old.fields().for_each(|(key, value)| self.compare(key, value, new.get(key)));
        if let Some(identity) = Identity::of_list(field, old) {
            let key = ItemKey::Identity(identity);
            let new: Vec<_> = new.items().collect();
            for (index, (item, position)) in
                old.items().zip(Alignment::by_identity(identity, old, new.iter().copied()).new_of).enumerate()
            {
                self.compare(&key.describe(item, index), item, position.map(|position| new[position]));
            }
        }
    }

    /// Items with no identity are kept by being there again, or with more fields in the same position.
    fn in_plain_list(&mut self, old: NodeRef<'_>, new: NodeRef<'_>) {
        let kept: HashSet<_> = new.items().collect();
        let mut new_items = new.items();
        for (index, item) in old.items().enumerate() {
            let is_extended = new_items
                .next()
                .is_some_and(|new| item.is_map() && item.fields().all(|(key, value)| new.get(key) == Some(value)));
            if !kept.contains(&item) && !is_extended {
                self.lost.add(|| item.as_text().map_or_else(|| format!("[{index}]"), str::to_owned));
            }
        }
    }
}
