//! Checks that a patch removes only what it asks to remove, and finds what it asks to remove.

use krm_fn::Host;
use krm_fn::yaml::{Node, NodeRef};

use super::{Context, Numbers, with_key_renamed};
use crate::edit::{Editable, Removal, without_bookkeeping};
use crate::loss::{self, Overwrite, Site};
use crate::nearest::typo_of;
use crate::path::Location;
use crate::problem::{MergeFault, TruncatedList};
use crate::schema::{KindClass, SchemaCursor};

/// Keeps many misses in a very wide collection from taking quadratic time.
pub(super) const MAX_COMPARED_NAMES: usize = 200;

/// What would be lost if `new` took the place of `target`, unless that is nothing or the options allow it.
pub(super) fn loss_of(
    cx: &Context<'_>,
    target: &Editable<'_>,
    new: NodeRef<'_>,
    schema: SchemaCursor<'_>,
    overwrite: Overwrite,
) -> Option<TruncatedList> {
    if cx.settings.options.allows_loss() {
        return None;
    }
    let old = without_bookkeeping(target.at, target.view());
    let site = Site { at: target.at, schema, base64: target.base64 };
    Some(loss::lost(old.view(), new, site, cx.settings.kind, overwrite)).filter(|lost| lost.count > 0)
}

/// Refuses a `null` that would remove `old` although its author may not have written it. Returns whether it did.
pub(super) fn refuse_blank(cx: &mut Context<'_>, at: Location<'_>, old: NodeRef<'_>, null: NodeRef<'_>) -> bool {
    let problem = match cx.numbers {
        _ if !null.is_null() || old.is_null() || cx.settings.options.allows_loss() => return false,
        _ if loss::is_blank(null) => cx.problem(at, MergeFault::BlankKey, null).suggest_dropping(null, Node::null()),
        Numbers::Normalized if !old.kind().is_scalar() => cx.problem(at, MergeFault::NullMayBeBlank, null),
        _ => return false,
    };
    cx.raise(problem);
    true
}

/// Applies the `null` or `$patch: delete` under `key` in `patch`, a map that is merged into `map`.
pub(super) fn remove_field(
    cx: &mut Context<'_>,
    map: &mut Editable<'_>,
    patch: NodeRef<'_>,
    key: &str,
    schema: SchemaCursor<'_>,
) {
    let (at, Some(removal)) = (map.at, patch.get(key)) else { return };
    let Some(old) = map.get(key) else { return check_missing_key(cx, map, patch, key, schema) };
    let is_restated = loss::is_blank(removal) && old.is_null();
    if !is_restated && !refuse_blank(cx, at.key(key), old, removal) {
        cx.editor.remove_field(map, key, Removal::Named, removal);
    }
}

fn check_missing_key(
    cx: &mut Context<'_>,
    map: &Editable<'_>,
    patch: NodeRef<'_>,
    key: &str,
    schema: SchemaCursor<'_>,
) {
    let Some(removal) = patch.get(key) else { return };
    if let Some(fault) = meant_as_value(cx, map, key, removal) {
        return cx.report(map.at.key(key), fault, removal);
    }
    let others = map.view().fields().map(|(key, _)| key).filter(|other| patch.get(other).is_none());
    match meant_for_removal(cx, key, others).filter(|_| !schema.has_named_field(key) && !loss::is_blank(removal)) {
        Some(meant) => {
            let fault = MergeFault::RemovesTypo { name: key.to_owned(), meant: meant.to_owned() };
            let problem = cx.problem(map.at.key(key), fault, removal);
            cx.raise(problem.suggest_dropping(patch, with_key_renamed(patch, key, meant)));
        }
        // In Helm values, such a null was probably meant to cancel a chart's default.
        None if schema.class != KindClass::BuiltIn && !schema.is_built_in() && removal.is_null() => {
            cx.report(map.at.key(key), MergeFault::NullRemovesNothing, removal);
        }
        None => {}
    }
}

/// Why a blank `key`, which `map` lacks, was probably meant to set something.
fn meant_as_value(cx: &Context<'_>, map: &Editable<'_>, key: &str, blank: NodeRef<'_>) -> Option<MergeFault> {
    if !loss::is_blank(blank) || cx.settings.options.allows_loss() {
        return None;
    }
    // A volume with no source is an `emptyDir` anyway.
    if key == "emptyDir" && map.view().len() > 1 {
        return Some(MergeFault::BlankEmptyDir);
    }
    let span = blank.key()?.span()?;
    let after_key = span.source().get(span.range().end..)?.lines().next()?;
    let comment = after_key.trim_start_matches([':', ' ']).strip_prefix('#')?.trim_end();
    (!comment.is_empty() && !comment.contains(' ')).then_some(MergeFault::ValueIsComment)
}

/// The name among those `present` that `missing` is a typo of. Under kpt, the last render may have removed `missing`.
pub(super) fn meant_for_removal<'n>(
    cx: &Context<'_>,
    missing: &str,
    present: impl Iterator<Item = &'n str>,
) -> Option<&'n str> {
    typo_of(missing, present.take(MAX_COMPARED_NAMES)).filter(|_| cx.settings.host != Host::KptRender)
}
