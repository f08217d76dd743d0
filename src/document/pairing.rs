//! Which item of an edited list takes the text of which old one. Only comments and layout depend on the answer.

use krm_fn::yaml::NodeRef;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// An old item is given by its index.
#[derive(Clone, Copy)]
pub(super) enum Paired<'a> {
    Kept(usize, NodeRef<'a>),
    Removed(usize),
    Added(NodeRef<'a>),
}

/// Every item of both lists, in order.
pub(super) fn pair<'a>(old: &[NodeRef<'a>], new: &[NodeRef<'a>]) -> Vec<Paired<'a>> {
    if let (&[_], &[only]) = (old, new) {
        return vec![Paired::Kept(0, only)];
    }
    let mut pairs = Vec::new();
    for (tag, mut olds, mut news) in
        capture_diff_slices(Algorithm::Myers, old, new).iter().map(|run| run.as_tag_tuple())
    {
        while !olds.is_empty() && !news.is_empty() {
            let (from, to) = (olds.start, news.start);
            let likeness = if tag == DiffTag::Equal { usize::MAX } else { shared_fields(old[from], new[to]) };
            if olds.len() > news.len() && shared_fields(old[from + 1], new[to]) > likeness {
                pairs.extend(olds.next().map(Paired::Removed));
            } else if news.len() > olds.len() && shared_fields(old[from], new[to + 1]) > likeness {
                pairs.extend(news.next().map(|index| Paired::Added(new[index])));
            } else {
                pairs.extend(olds.next().zip(news.next()).map(|(from, to)| Paired::Kept(from, new[to])));
            }
        }
        pairs.extend(olds.map(Paired::Removed).chain(news.map(|index| Paired::Added(new[index]))));
    }
    pairs
}

fn shared_fields(old: NodeRef<'_>, new: NodeRef<'_>) -> usize {
    old.fields().filter(|&(key, value)| new.get(key) == Some(value)).count()
}
