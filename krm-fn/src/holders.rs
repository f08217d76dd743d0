//! Takes resources out of the documents and `kind: List`s that hold them, and puts them back in the same places.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::host::Host;
use crate::resource::Resource;
use crate::yaml::{Item, Node, NodeRef};

/// Tells one input from all others, since a function may move resources between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InputId(u32);

impl InputId {
    pub fn unique() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Where a resource was found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    input: InputId,
    /// Among all resources of that input.
    ordinal: u32,
}

/// A kind that only ends in `List` has a name, and is a resource like any other.
fn is_holder(node: NodeRef<'_>) -> bool {
    let kind = node.get("kind").map_or("", NodeRef::text);
    kind.ends_with("List")
        && node.get("items").is_some_and(NodeRef::is_list)
        && (kind == "List" || node.get_path(&["metadata", "name"]).is_none())
}

/// Whether resources stand inside `kind: List`s. Knowing that none does spares reading each again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Nesting {
    #[default]
    Flat,
    InHolders,
}

/// All that is learnt in one pass, since a large input does not stay in the processor's cache for a second.
#[derive(Default)]
pub(crate) struct Taken {
    pub resources: Vec<Resource>,
    pub nesting: Nesting,
    pub host: Host,
}

/// The resources in `tops`, or the first value that is neither empty nor a map.
pub(crate) fn take<'a>(input: InputId, tops: impl Iterator<Item = NodeRef<'a>>) -> Result<Taken, NodeRef<'a>> {
    let mut taken = Taken::default();
    for node in tops {
        take_from(input, node, &mut taken)?;
    }
    taken.resources.shrink_to_fit();
    Ok(taken)
}

fn take_from<'a>(input: InputId, node: NodeRef<'a>, taken: &mut Taken) -> Result<(), NodeRef<'a>> {
    if is_holder(node) {
        taken.nesting = Nesting::InHolders;
        let mut items = node.get("items").into_iter().flat_map(NodeRef::items);
        return items.try_for_each(|item| take_from(input, item, taken));
    }
    if node.is_map() {
        let home = Home { input, ordinal: taken.resources.len() as u32 };
        taken.resources.push(Resource { root: node.to_node(), home: Some(home) });
        taken.host = taken.host.after_seeing(node);
    } else if !node.is_null() {
        return Err(node);
    }
    Ok(())
}

/// A value, and its place in the order that the function left.
type Ranked<T> = (usize, T);

/// Makes `tops`, as [`take`] saw them, hold `resources`.
pub(crate) fn put_back(input: InputId, nesting: Nesting, tops: &mut Vec<Item>, resources: &[Resource]) {
    let mut homes = Vec::with_capacity(resources.len());
    let mut added = Vec::new();
    for (rank, resource) in resources.iter().enumerate() {
        let home = resource.home.filter(|home| home.input == input).map(|home| {
            homes.resize(homes.len().max(home.ordinal as usize + 1), None);
            &mut homes[home.ordinal as usize]
        });
        match home {
            Some(free @ None) => *free = Some((rank, &resource.root)),
            _ => added.push((rank, Item::from(resource.root.clone()))),
        }
    }
    refill(tops, nesting, &mut homes.into_iter(), added);
}

/// Refills and sorts the documents of a stream or the items of a holder, and returns the first rank among them.
fn refill<'a>(
    items: &mut Vec<Item>,
    nesting: Nesting,
    homes: &mut impl Iterator<Item = Option<Ranked<&'a Node>>>,
    added: Vec<Ranked<Item>>,
) -> Option<usize> {
    let mut ranks = Vec::with_capacity(items.len());
    let (mut first_rank, mut last_rank) = (None, 0);
    items.retain_mut(|item| {
        let rank = if nesting == Nesting::InHolders && is_holder(item.value.view()) {
            item.value
                .edit("items", |list| list.edit_items(|inner| refill(inner, nesting, homes, Vec::new())))
                .flatten()
        } else if item.value.view().is_map() {
            let Some((rank, root)) = homes.next().flatten() else { return false };
            item.value = root.clone();
            Some(rank)
        } else {
            None
        };
        first_rank = first_rank.into_iter().chain(rank).min();
        // What holds no resource stays behind the item that it followed.
        last_rank = rank.unwrap_or(last_rank);
        ranks.push(last_rank);
        true
    });
    if !added.is_empty() || !ranks.is_sorted() {
        let mut ranked: Vec<_> = ranks.into_iter().zip(items.drain(..)).chain(added).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        items.extend(ranked.into_iter().map(|(_, item)| item));
    }
    first_rank
}
