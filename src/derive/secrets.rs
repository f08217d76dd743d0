//! Whether a derived patch holds a Secret's values: any of those that `diff` would hide.

use foldhash::HashSet;
use krm_fn::Resource;
use krm_fn::yaml::Stream;

use crate::problem::{DeriveFault, Problem, Secrecy};
use crate::redact::hidden_values;

/// `patch` turns `old` into `new`.
pub(crate) fn holds_secret(patch: &str, old: &Resource, new: &Resource) -> bool {
    if Secrecy::of(new.root.view()) == Secrecy::Open {
        return false;
    }
    let [before, after] = hidden_values([&old.root, &new.root]);
    // A patch that writes a whole string or list repeats the unchanged Secret in it, and a test or a selector an old one.
    let values: HashSet<_> = after.iter().chain(&before).map(|(_, value)| value).collect();
    let repeats_value = |patch: Stream| {
        let mut written = patch.roots().flat_map(|document| hidden_values([document])).flatten();
        written.any(|(_, value)| values.contains(&value))
    };
    let selects_by_value =
        || patch.contains('[') && values.iter().any(|value| patch.contains(&format!("={}]", value.view().text())));
    !after.is_subset(&before) || selects_by_value() || Stream::parse(patch).is_ok_and(repeats_value)
}

/// The warning for a config that holds secret values of these resources, if there are any.
pub(super) fn secret_warning(resources: Vec<Resource>) -> Option<Problem> {
    (!resources.is_empty()).then(|| Problem {
        resources,
        secrecy: Secrecy::Secret,
        ..DeriveFault::SecretInConfig.into()
    })
}
