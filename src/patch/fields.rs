//! Catches a field that a built-in type does not have.

use krm_fn::yaml::{Node, NodeRef};

use super::{Context, with_key_renamed};
use crate::nearest::near_miss;
use crate::path::{Location, Pointer, Syntax};
use crate::problem::{Misspelling, Problem, ValueFault};
use crate::schema::{KindClass, SchemaCursor};

/// Checks a key of `patch`, a map that is written over or merged into `old`, at `at`.
pub(super) fn check_key<'a>(
    cx: &mut Context<'a>,
    at: Location<'_>,
    patch: NodeRef<'_>,
    key: &str,
    schema: SchemaCursor<'a>,
    old: Option<NodeRef<'_>>,
) {
    let Some(fault) = unknown_field(cx, at, key, schema, old) else { return };
    let corrected = match &fault {
        ValueFault::MisspeltField { meant: Misspelling::Of(meant), .. } if patch.get(meant).is_none() => {
            Some(with_key_renamed(patch, key, meant))
        }
        ValueFault::MisspeltField { meant: Misspelling::BelongsAt(_), .. } => {
            schema.find_field(key).and_then(|below| with_key_moved(patch, key, &below))
        }
        _ => None,
    };
    let problem = Problem::new(fault).in_field(at.key(key).to_path()).at_key_of(patch.get(key).unwrap_or(patch));
    cx.raise(problem.maybe_suggest(patch, corrected));
}

/// What is wrong with writing `key` into the map at `at`, if its built-in type has no such field.
pub(super) fn unknown_field<'a>(
    cx: &Context<'a>,
    at: Location<'_>,
    key: &str,
    schema: SchemaCursor<'a>,
    old: Option<NodeRef<'_>>,
) -> Option<ValueFault> {
    if !schema.is_built_in() || schema.field(key).expected().is_some() {
        return None;
    }
    let (type_name, fields) = schema.closed_type()?;
    let (field, type_name) = (key.to_owned(), type_name.to_owned());
    let elsewhere = || {
        let start = cx.settings.start;
        let inside = schema.find_field(key).map(|rest| format!("{}{rest}", at.to_path()));
        let in_template = || SchemaCursor::pod_template().find_field(key).filter(|_| !start.is_empty());
        let in_template = || in_template().map(|rest| format!("{}{rest}", Pointer::from_iter(start.iter().copied())));
        let in_kind = || in_template().or_else(|| cx.settings.root_schema.find_field(key));
        inside.or_else(|| in_kind().filter(|_| schema.class == KindClass::BuiltIn)).map(Misspelling::BelongsAt)
    };
    // A field that the resource has already is no typo of this patch.
    let is_new = old.is_none_or(|old| old.get(key).is_none());
    let meant = || near_miss(key, fields).map(|meant| Misspelling::Of(meant.to_owned())).or_else(elsewhere);
    Some(match is_new.then(meant).flatten() {
        Some(meant) => ValueFault::MisspeltField { field, type_name, meant },
        None => ValueFault::NewerField { field, type_name },
    })
}

/// A copy of a map of a patch with one key moved down to `pointer`, if only new maps lie on the way.
fn with_key_moved(map: NodeRef<'_>, key: &str, pointer: &str) -> Option<Node> {
    let pointer = Pointer::parse(pointer, Syntax::Strict).ok()?;
    let keys: Vec<_> = pointer.steps.iter().map(String::as_str).collect();
    let mut moved = map.to_node();
    let value =
        moved.remove(key).filter(|_| !keys.contains(&"*") && keys.first().is_some_and(|key| map.get(key).is_none()))?;
    moved.set_path(&keys, value);
    Some(moved)
}
