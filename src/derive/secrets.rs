//! Whether a derived patch holds a Secret's values: any of those that `diff` would hide.

use foldhash::HashSet;
use krm_fn::Resource;
use krm_fn::yaml::Stream;

use crate::problem::Secrecy;
use crate::redact::hidden_values;

/// `patch` turns `old` into `new`.
pub(super) fn are_in_patch(patch: &str, old: &Resource, new: &Resource) -> bool {
    if Secrecy::of(new.root.view()) == Secrecy::Open {
        return false;
    }
    let [before, after] = hidden_values([&old.root, &new.root]);
    // A patch that writes a whole string or list repeats the unchanged Secret in it.
    let values: HashSet<_> = after.iter().map(|(_, value)| value).collect();
    let repeats_value = |patch: Stream| {
        let mut written = patch.roots().flat_map(|document| hidden_values([document])).flatten();
        written.any(|(_, value)| values.contains(&value))
    };
    !after.is_subset(&before) || Stream::parse(patch).is_ok_and(repeats_value)
}
