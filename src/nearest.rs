//! Which known name a wrong one was probably meant to be.

/// How many typing slips lie between two names. Case does not count.
pub(crate) fn distance(a: &str, b: &str) -> usize {
    const LONGEST_COMPARED: usize = 256;
    if a.len().max(b.len()) > LONGEST_COMPARED {
        return if a == b { 0 } else { LONGEST_COMPARED };
    }
    if a == b { 0 } else { strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) }
}

/// The known name that `name` is a slip of: one slip away, or two in a long name.
pub(crate) fn near_miss<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = if name.len() >= 8 { 2 } else { usize::from(name.len() >= 3) };
    let similar = known.into_iter().filter(|known| may_be_within(allowed, name, known));
    let (slips, found) = similar.map(|known| (distance(name, known), known)).min_by_key(|&(slips, _)| slips)?;
    (slips <= allowed).then_some(found)
}

/// Rules out most pairs far more quickly than their distance is found: a slip swaps at most one letter for another.
fn may_be_within(slips: usize, a: &str, b: &str) -> bool {
    let letters = |name: &str| name.bytes().fold(0_u32, |letters, letter| letters | 1 << (letter % 32));
    a.len().abs_diff(b.len()) <= slips
        && ((letters(a) ^ letters(b)).count_ones() as usize <= 2 * slips || !a.is_ascii() || !b.is_ascii())
}

/// The known name that is most like `name`, however unlike.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().min_by_key(|known| distance(name, known))
}
