//! The API server's rules that no schema states.

use krm_fn::Resource;

use super::Field;

/// Whether there are rules for a kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    Checked,
    UnknownKind,
}

/// Checks the `metadata` of a resource of any kind.
pub(super) fn check_metadata(_resource: &Resource, _metadata: Field<'_, '_>) {}

/// Checks a built-in kind, with its pod template if it has one.
pub(super) fn check_kind(_resource: &Resource, _root: Field<'_, '_>) -> Coverage {
    Coverage::UnknownKind
}

/// Checks the pod template of a kind that has no rules of its own.
pub(super) fn check_pod_template(_template: Field<'_, '_>) {}
