//! Strategic merge: maps merge, null removes, and lists merge by key.

mod alternatives;
mod directive;
mod keyed;
mod list;
mod map;
mod refusal;
mod unkeyed;

use krm_fn::yaml::{Kind, Node, NodeRef};

pub(super) use self::alternatives::drop_alternatives;
use self::directive::Directive;
pub(super) use self::directive::{check, is_removal};
pub(super) use self::refusal::restated_command_line;
use super::{Context, documents, values};
use crate::document;
use crate::edit::Editable;
use crate::path::Location;
use crate::problem::{DocumentError, Fault, JsonFault, MergeFault};
use crate::schema::{Expected, Placement, SchemaCursor};

/// What the patch has said further up.
#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub request: Request,
    pub existing: Existing,
}

/// What a `$patch` has asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    Nothing,
    /// `$patch: merge`, on this very value.
    MergeThis,
    /// `$patch: merge`, on something around it: lists merge where their items have an identity.
    MergeInside,
    Replace,
}

/// What happens to a value that the resource already has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Existing {
    Overwrite,
    /// `ifAbsent`.
    Keep,
}

impl Mode {
    pub const PLAIN: Self = Self { request: Request::Nothing, existing: Existing::Overwrite };

    /// The mode for `patch`, after its own `$patch`.
    fn with_directive_of(self, patch: NodeRef<'_>) -> Self {
        let request = match directive::of(patch) {
            _ if self.request == Request::Replace => Request::Replace,
            Some(Directive::Replace) => Request::Replace,
            Some(Directive::Merge) => Request::MergeThis,
            _ => self.request,
        };
        Self { request, ..self }
    }

    /// The mode for the fields or items of a value.
    fn inner(self) -> Self {
        Self { request: if self.request == Request::MergeThis { Request::MergeInside } else { self.request }, ..self }
    }
}

pub(super) fn merge<'a>(
    cx: &mut Context<'a>,
    base: &mut Editable<'_>,
    patch: NodeRef<'_>,
    schema: SchemaCursor<'a>,
    mode: Mode,
) {
    let mode = mode.with_directive_of(patch);
    let (base_kind, patch_kind) = (base.kind(), patch.kind());
    if base_kind == Kind::String && !patch_kind.is_scalar() && merge_into_document(cx, base, patch, schema, mode) {
        return;
    }
    let overwrites = mode.request == Request::Replace || base_kind.is_scalar() || base_kind != patch_kind;
    match (base_kind, patch_kind) {
        _ if overwrites && mode.existing == Existing::Keep => {}
        (Kind::Map, Kind::Map) => map::merge(cx, base, patch, schema, mode, &[]),
        (Kind::List, Kind::List) => list::merge(cx, base, Some(patch), None, schema, mode),
        _ if base_kind.is_scalar() && patch_kind.is_scalar() => {
            let value = values::conform(cx, base.at, patch, schema, Some(base.view()));
            if base_kind == Kind::String && mode.request != Request::Replace {
                refusal::refuse_text(cx, base, patch, schema);
            }
            cx.editor.replace(base, value, patch);
        }
        _ if base_kind == Kind::Null || mode.request == Request::Replace => {
            if let Some(value) = create(cx, base.at, patch, schema, mode) {
                cx.editor.replace(base, value, patch);
            }
        }
        _ if base_kind.is_scalar() && schema.is_built_in() && schema.expected() == Some(Expected::String) => {
            values::check_kind(cx, base.at, patch, schema);
        }
        _ if document::is_stream(base.at, base.view()) => {
            cx.report(base.at, JsonFault::NotADocument(DocumentError::SeveralDocuments), patch);
        }
        _ => {
            let problem = cx.problem(base.at, MergeFault::KindMismatch { base: base_kind, patch: patch_kind }, patch);
            cx.raise(problem.maybe_suggest(patch, refusal::as_item(base, patch)));
        }
    }
}

/// Merges a map or list into the document that a string holds. Returns whether the string was taken for one.
fn merge_into_document(
    cx: &mut Context<'_>,
    string: &mut Editable<'_>,
    patch: NodeRef<'_>,
    schema: SchemaCursor<'_>,
    mode: Mode,
) -> bool {
    // Where any type may stand, `$patch: replace` puts the map or list itself in the string's place.
    let replaces_string = mode.request == Request::Replace && schema.expected() != Some(Expected::String);
    if replaces_string || !documents::may_be_document(string) {
        return false;
    }
    match documents::enter(string, &mut |root| merge(cx, root, patch, SchemaCursor::UNKNOWN, mode)) {
        Ok(()) => {}
        Err(problem) if matches!(problem.fault, Fault::Json(JsonFault::NotADocument(DocumentError::Scalar))) => {
            return false;
        }
        Err(problem) => cx.raise(problem.at_key_of(patch)),
    }
    true
}

/// Adds the items of `value`, or `value` itself if it is no list, as `$patch: append` or `prepend` does.
pub(super) fn add_items<'a>(
    cx: &mut Context<'a>,
    list: &mut Editable<'_>,
    value: NodeRef<'_>,
    schema: SchemaCursor<'a>,
    end: Placement,
) {
    let items = value.items().chain(Some(value).filter(|value| !value.is_list()));
    let directive = if end == Placement::First { Directive::Prepend } else { Directive::Append };
    merge(cx, list, directive::list_with(items, directive).view(), schema, Mode::PLAIN);
}

/// The value that `patch` gives where there is none: itself without nulls and directives.
///
/// A list that only deletes items gives nothing.
pub(super) fn create<'a>(
    cx: &mut Context<'a>,
    at: Location<'_>,
    patch: NodeRef<'_>,
    schema: SchemaCursor<'a>,
    mode: Mode,
) -> Option<Node> {
    let mut new = match patch.kind() {
        Kind::Map => Node::map(),
        Kind::List => Node::list(),
        _ => return Some(values::conform(cx, at, patch, schema, None)),
    };
    values::check_kind(cx, at, patch, schema);
    let requoted_before = cx.requoted_scalars;
    merge(cx, &mut Editable::draft(&mut new, at), patch, schema, Mode { existing: Existing::Overwrite, ..mode });
    if new.view() == patch && cx.requoted_scalars == requoted_before {
        // Sharing the patch's node saves memory, and keeps the spelling of its keys.
        return Some(patch.to_node());
    }
    let only_deletes = patch.is_list() && new.view().is_empty() && directive::of(patch) != Some(Directive::Replace);
    (!only_deletes).then(|| new.written_like(patch))
}
