//! Takes resources out of documents and `kind: List` wrappers, and puts them back where they came from.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::host::Host;
use crate::input_error::InputError;
use crate::resource::Resource;
use crate::yaml::{Item, Items, Node, NodeRef};

/// The items of a `kind: List`, with those of nested lists. Any other document is returned by itself.
///
/// A kind that ends in `List`, such as `PodList`, is unwrapped too, unless it has a name as a resource does.
///
/// ```
/// # use krm_fn::yaml::Node;
/// let list = Node::parse("{kind: List, items: [{kind: Pod}, {kind: JobList, items: [{kind: Job}]}]}")?;
/// let kinds = krm_fn::unwrap_list(list.view()).filter_map(|item| item.get("kind")?.as_str());
/// assert!(kinds.eq(["Pod", "Job"]));
/// # Ok::<(), krm_fn::yaml::SyntaxError>(())
/// ```
pub fn unwrap_list(document: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    let (mut first, mut open_lists) = (Some(document), Vec::<Items<'_>>::new());
    std::iter::from_fn(move || {
        loop {
            match first.take().or_else(|| open_lists.last_mut()?.next()) {
                Some(node) if is_list(node) => open_lists.extend(node.get("items").map(NodeRef::items)),
                Some(node) => return Some(node),
                None => _ = open_lists.pop()?,
            }
        }
    })
}

fn is_list(node: NodeRef<'_>) -> bool {
    let kind = node.get("kind").map_or("", NodeRef::text);
    kind.ends_with("List")
        && node.get("items").is_some_and(NodeRef::is_list)
        && (kind == "List" || node.get_path(&["metadata", "name"]).is_none())
}

/// Identifies an input, because a function may move resources from one input to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InputId(u32);

impl InputId {
    pub fn unique() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Where a resource was read from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InputPosition {
    input: InputId,
    /// Among all resources of that input.
    index: u32,
}

/// Whether the input has any `kind: List`. If it has none, writing need not check each document again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Nesting {
    #[default]
    Flat,
    InLists,
}

/// What one pass over the input finds. A second pass would be slow, because a large input does not fit the CPU's cache.
#[derive(Default)]
pub(crate) struct Extracted {
    pub resources: Vec<Resource>,
    pub nesting: Nesting,
    pub host: Host,
}

/// The resources in `roots`.
pub(crate) fn extract<'a>(input: InputId, roots: impl Iterator<Item = NodeRef<'a>>) -> Result<Extracted, InputError> {
    let mut extracted = Extracted::default();
    for root in roots {
        if is_list(root) {
            check_one_kind(root)?;
            extracted.nesting = Nesting::InLists;
        }
        for node in unwrap_list(root).filter(|node| !node.is_null()) {
            if !node.is_map() {
                return Err(InputError::shape("a resource", node));
            }
            check_one_kind(node)?;
            let position = InputPosition { input, index: extracted.resources.len() as u32 };
            extracted.resources.push(Resource { root: node.to_node(), position: Some(position) });
            extracted.host = extracted.host.after_seeing(node);
        }
    }
    extracted.resources.shrink_to_fit();
    Ok(extracted)
}

fn check_one_kind(node: NodeRef<'_>) -> Result<(), InputError> {
    node.second_key("kind").map_or(Ok(()), |key| Err(InputError::missing_separator(key)))
}

/// A value, with its index in the function's output.
type Ranked<T> = (usize, T);

/// Writes `resources` into the `roots` that [`extract`] read them from.
pub(crate) fn put_back(input: InputId, nesting: Nesting, roots: &mut Vec<Item>, resources: &[Resource]) {
    let mut by_input_index = Vec::with_capacity(resources.len());
    let mut added = Vec::new();
    for (rank, resource) in resources.iter().enumerate() {
        let slot = resource.position.filter(|position| position.input == input).map(|position| {
            by_input_index.resize(by_input_index.len().max(position.index as usize + 1), None);
            &mut by_input_index[position.index as usize]
        });
        match slot {
            Some(free @ None) => *free = Some((rank, &resource.root)),
            _ => added.push((rank, Item::from(resource.root.clone()))),
        }
    }
    refill(roots, nesting, &mut by_input_index.into_iter(), added);
}

/// Refills and sorts the documents of a stream or the items of a list, and returns the lowest rank among them.
fn refill<'a>(
    items: &mut Vec<Item>,
    nesting: Nesting,
    replacements: &mut impl Iterator<Item = Option<Ranked<&'a Node>>>,
    added: Vec<Ranked<Item>>,
) -> Option<usize> {
    let mut ranks = Vec::with_capacity(items.len());
    let (mut first_rank, mut last_rank) = (None, 0);
    items.retain_mut(|item| {
        let rank = if nesting == Nesting::InLists && is_list(item.value.view()) {
            item.value
                .edit("items", |list| list.edit_items(|inner| refill(inner, nesting, replacements, Vec::new())))
                .flatten()
        } else if item.value.view().is_map() {
            let Some((rank, root)) = replacements.next().flatten() else { return false };
            item.value = root.clone();
            Some(rank)
        } else {
            None
        };
        first_rank = first_rank.into_iter().chain(rank).min();
        // An empty document or list stays after the item that it followed.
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
