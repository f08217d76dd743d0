//! The names of a config type's fields, taken from the type so that no list of them can fall behind.

use std::sync::LazyLock;

use krm_fn::yaml::Node;
use serde::Deserialize;

/// serde tells a type's fields only to a reader, which passes them on when it meets an unknown one.
pub(crate) fn field_names<T: Deserialize<'static>>() -> &'static [&'static str] {
    static UNKNOWN_FIELD: LazyLock<Node> = LazyLock::new(|| Node::from_iter([("?", true)]));
    let (_, unknown) = UNKNOWN_FIELD.view().deserialize_checked::<T>();
    unknown.first().map_or(&[], |field| field.expected)
}
