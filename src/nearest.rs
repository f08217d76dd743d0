//! Finds the known name that a misspelled one was probably meant to be.
//!
//! [`is_typo`] is strict, because a typo turns a warning into an error. [`near_miss`] and [`nearest`] are looser, and
//! only choose the suggestion in a message.

/// Whether `name` differs from `known` only in letter case, by a plural ending, or by one inserted, dropped, changed or
/// swapped letter in a name of five or more. A digit is no letter: `worker1` and `worker2` are different names.
pub(crate) fn is_typo(name: &str, known: &str) -> bool {
    const LONGEST_PLURAL_GROWTH: usize = 2;
    if name == known || name.len().abs_diff(known.len()) > LONGEST_PLURAL_GROWTH {
        return false;
    }
    let (a, b) = (name.as_bytes(), known.as_bytes());
    let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let prefix = a.iter().zip(b).take_while(same).count();
    let (a, b) = (&a[prefix..], &b[prefix..]);
    let (shorter, longer) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_long = name.len().max(known.len()) >= 5;
    longer.is_empty() || (prefix > 0 && is_plural_ending(shorter, longer)) || (is_long && is_one_edit(shorter, longer))
}

/// The first known name that `name` is a typo of. A name that is itself known is no typo.
pub(crate) fn typo_of<'a>(name: &str, known_names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut meant = None;
    for known in known_names {
        if known == name {
            return None;
        }
        meant = meant.or_else(|| is_typo(name, known).then_some(known));
    }
    meant
}

/// The arguments are what is left of two names after their common prefix.
fn is_plural_ending(singular: &[u8], plural: &[u8]) -> bool {
    let endings: [(&[u8], &[u8]); 3] = [(b"", b"s"), (b"", b"es"), (b"y", b"ies")];
    endings.iter().any(|(one, many)| singular.eq_ignore_ascii_case(one) && plural.eq_ignore_ascii_case(many))
}

/// The arguments are what is left of two names after their common prefix.
fn is_one_edit(shorter: &[u8], longer: &[u8]) -> bool {
    let suffix = shorter.iter().rev().zip(longer.iter().rev()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let (shorter, longer) = (&shorter[..shorter.len() - suffix], &longer[..longer.len() - suffix]);
    let is_single = match (shorter, longer) {
        ([] | [_], [_]) => true,
        ([a, b], [c, d]) => a.eq_ignore_ascii_case(d) && b.eq_ignore_ascii_case(c),
        _ => false,
    };
    is_single && !shorter.iter().chain(longer).any(u8::is_ascii_digit)
}

/// The edit distance between two names, ignoring case.
pub(crate) fn distance(a: &str, b: &str) -> usize {
    const LONGEST_COMPARED: usize = 256;
    if a.len().max(b.len()) > LONGEST_COMPARED {
        return if a == b { 0 } else { LONGEST_COMPARED };
    }
    if a == b { 0 } else { strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) }
}

/// The known name that is one edit away from `name`, or two if `name` is long.
pub(crate) fn near_miss<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = if name.len() >= 8 { 2 } else { usize::from(name.len() >= 3) };
    let similar = known.into_iter().filter(|known| may_be_within(allowed, name, known));
    let (edits, found) = similar.map(|known| (distance(name, known), known)).min_by_key(|&(edits, _)| edits)?;
    (edits <= allowed).then_some(found)
}

/// A quick test that rules out most pairs: one edit changes the set of letters by at most two.
fn may_be_within(edits: usize, a: &str, b: &str) -> bool {
    let letters = |name: &str| name.bytes().fold(0_u32, |letters, letter| letters | 1 << (letter % 32));
    a.len().abs_diff(b.len()) <= edits
        && ((letters(a) ^ letters(b)).count_ones() as usize <= 2 * edits || !a.is_ascii() || !b.is_ascii())
}

/// The known name with the smallest edit distance to `name`, however large that is.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().min_by_key(|known| distance(name, known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_differs_in_case_by_a_plural_or_by_one_letter() {
        let typos = [
            ("job", "Job"),
            ("env", "envs"),
            ("Ingresses", "Ingress"),
            ("NetworkPolicies", "NetworkPolicy"),
            ("imge", "image"),
            ("replicass", "replicas"),
            ("Deploymant", "Deployment"),
            ("Depolyment", "Deployment"),
            ("log_level", "logLevel"),
        ];
        let others = [
            ("image", "image"),
            ("port", "post"),
            ("nme", "name"),
            ("worker1", "worker2"),
            ("worker", "worker2"),
            ("shard12", "shard21"),
            ("minReplicas", "maxReplicas"),
            ("", "s"),
        ];
        for (pairs, expected) in [(&typos[..], true), (&others[..], false)] {
            for (a, b) in pairs {
                assert_eq!((is_typo(a, b), is_typo(b, a)), (expected, expected), "{a} and {b}");
            }
        }
    }

    #[test]
    fn a_known_name_is_no_typo() {
        assert_eq!(typo_of("host", ["name", "hosts"]), Some("hosts"));
        assert_eq!(typo_of("host", ["hosts", "host"]), None);
    }
}
