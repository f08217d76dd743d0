//! The API server writes a Secret's `stringData` over its `data`, so a key in both has only the first value.

use krm_fn::yaml::{Node, NodeRef};

use super::Context;
use crate::document::{self, Base64};
use crate::edit::Editable;
use crate::loss::{self, Overwrite, Site};
use crate::path::Format;
use crate::problem::MergeFault;
use crate::schema::SchemaCursor;

const DATA: &str = "data";
const STRING_DATA: &str = "stringData";

/// The resource before a patch, if it is a Secret whose values the patch may not drop.
pub(super) fn secret_before(cx: &Context<'_>, root: &Editable<'_>) -> Option<Node> {
    let is_checked = root.at.depth() == 0 && !cx.settings.options.allows_loss();
    (is_checked && document::holds_base64(root.view(), DATA)).then(|| root.view().to_node())
}

/// Refuses a change that `stringData` hides, and a new key of `stringData` that hides more than it restates.
pub(super) fn check(cx: &mut Context<'_>, before: NodeRef<'_>, root: &Editable<'_>) {
    let Some(cause) = cx.editor.last_cause() else { return };
    for (key, text) in root.get(STRING_DATA).into_iter().flat_map(NodeRef::fields) {
        let Some(encoded) = root.view().get_path(&[DATA, key]) else { continue };
        let decoded = || document::read(encoded, Format::Base64).ok();
        let (old_text, old_encoded) = (before.get_path(&[STRING_DATA, key]), before.get_path(&[DATA, key]));
        let (data, string_data) = (root.at.key(DATA), root.at.key(STRING_DATA));
        if old_text == Some(text) && old_encoded != Some(encoded) {
            cx.report(data.key(key), MergeFault::HiddenByStringData, cause.view());
        } else if let Some(old) = old_text.is_none().then(decoded).flatten() {
            let site = Site { at: string_data.key(key), schema: SchemaCursor::UNKNOWN, base64: Base64::No };
            let lost = loss::lost(old.view(), text, site, cx.settings.kind, Overwrite::Merge);
            if lost.count > 0 {
                cx.report(site.at, MergeFault::HidesData, cause.view());
            }
        }
    }
}
