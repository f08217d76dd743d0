//! Finds a list's items by their place in the text, so that a message costs no more in a long patch than in a short one.

use std::ops::Range;

use krm_fn::yaml::NodeRef;

/// The items that are written, at least in part, on these bytes of the list's source.
pub(super) fn items_on(list: NodeRef<'_>, bytes: Range<usize>) -> impl Iterator<Item = NodeRef<'_>> {
    let range_of = |item: NodeRef<'_>| item.span().map(|span| span.range());
    let (mut first, mut end) = (0, if list.is_list() { list.len() } else { 0 });
    while first < end {
        let middle = first.midpoint(end);
        if list.item(middle).and_then(range_of).is_some_and(|range| range.end < bytes.start) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    let rest = (first..).map_while(move |index| list.item(index));
    rest.take_while(move |&item| range_of(item).is_none_or(|range| range.start <= bytes.end))
}
