//! Groups values by a key, in an order that follows the input and not a hash.

use std::hash::Hash;

use foldhash::HashMap;

/// The values of each key. Keys come in the order of their first values.
pub(crate) fn grouped<K: Hash + Eq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: HashMap<K, (usize, Vec<V>)> = HashMap::default();
    for (place, (key, value)) in pairs.into_iter().enumerate() {
        groups.entry(key).or_insert((place, Vec::new())).1.push(value);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_unstable_by_key(|(_, (first_place, _))| *first_place);
    groups.into_iter().map(|(key, (_, values))| (key, values)).collect()
}
