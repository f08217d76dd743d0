//! Chooses the smallest of the candidate lists that the fields of a target give.

/// Several lists that together hold every match.
pub(super) type Candidates<'a> = Box<dyn Iterator<Item = &'a [usize]> + 'a>;

pub(super) fn listed<'a>(lists: impl IntoIterator<Item = &'a [usize], IntoIter: 'a>) -> Candidates<'a> {
    Box::new(lists.into_iter())
}

/// The shortest of several candidate lists, in input order. The others are read only up to that length.
pub(super) fn fewest<'a>(mut options: impl Iterator<Item = Candidates<'a>>) -> Option<Vec<usize>> {
    /// Checking this many candidates is faster than building another part of the index.
    const FEW: usize = 16;
    let mut partial_lists: Vec<PartialList<'a>> = Vec::new();
    loop {
        if partial_lists.iter().all(|partial| partial.length > FEW) {
            partial_lists.extend(options.next().map(|unread| PartialList { length: 0, read: Vec::new(), unread }));
        }
        let shortest = partial_lists.iter_mut().min_by_key(|partial| partial.length)?;
        let Some(list) = shortest.unread.next() else {
            let mut candidates = shortest.read.concat();
            candidates.sort_unstable();
            candidates.dedup();
            return Some(candidates);
        };
        shortest.length += list.len();
        shortest.read.push(list);
    }
}

struct PartialList<'a> {
    length: usize,
    read: Vec<&'a [usize]>,
    unread: Candidates<'a>,
}
