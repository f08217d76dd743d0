//! The names of the options, taken from their type so that no list of them can fall behind.

use std::sync::LazyLock;

use krm_fn::yaml::Node;

use crate::patch::Options;

/// serde tells a type's fields only to a reader, which passes them on when it meets an unknown one.
pub(super) static OPTIONS: LazyLock<&[&str]> = LazyLock::new(|| {
    let (_, unknown) = Node::from_iter([("?", true)]).view().deserialize_checked::<Options>();
    unknown.first().map_or(&[], |field| field.expected)
});
