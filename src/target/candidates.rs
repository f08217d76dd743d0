//! Each field of a target gives its own candidates, and the fewest will do.

/// Several lists that together hold every match.
pub(super) type Candidates<'a> = Box<dyn Iterator<Item = &'a [usize]> + 'a>;

pub(super) fn listed<'a>(lists: impl IntoIterator<Item = &'a [usize], IntoIter: 'a>) -> Candidates<'a> {
    Box::new(lists.into_iter())
}

/// The shortest of several answers, in input order. The others are read no further than it is long.
pub(super) fn fewest<'a>(mut options: impl Iterator<Item = Candidates<'a>>) -> Option<Vec<usize>> {
    /// So few candidates are quicker to check than another part of the index is to build.
    const FEW: usize = 16;
    let mut readings: Vec<Reading<'a>> = Vec::new();
    loop {
        if readings.iter().all(|reading| reading.length > FEW) {
            readings.extend(options.next().map(|unread| Reading { length: 0, read: Vec::new(), unread }));
        }
        let shortest = readings.iter_mut().min_by_key(|reading| reading.length)?;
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

struct Reading<'a> {
    length: usize,
    read: Vec<&'a [usize]>,
    unread: Candidates<'a>,
}
