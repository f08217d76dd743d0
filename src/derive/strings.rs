//! The operations that change part of a string, and leave the rest to later manifests.

use krm_fn::yaml::{Kind, Node, NodeRef};

use super::cursor::{Cursor, is_mostly_gone};
use super::operation::{Operation, cost, patch_of};
use super::style::Style;
use super::{json, text};
use crate::document;
use crate::path::Format;

/// Strings in strings could otherwise nest without end.
const MAX_DEPTH: usize = 64;

/// Operations on the data that the string holds, else on its text. `None` if it is better written whole.
pub(super) fn operations(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Option<Vec<Operation>> {
    if !cursor.is_base64() {
        return in_plain_string(cursor, old, new);
    }
    let (before, after) = (document::read(old, Format::Base64).ok()?, document::read(new, Format::Base64).ok()?);
    // An edit keeps the length of the old lines of base64, which the new ones may not have.
    let mut encoded = old.to_node();
    document::edit(&mut encoded, Format::Base64, |text| *text = after.clone()).ok()?;
    in_plain_string(cursor, before.view(), after.view()).filter(|_| encoded.view() == new)
}

fn in_plain_string(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Option<Vec<Operation>> {
    let gives_new = |way: &Vec<Operation>| {
        // The patch's layout shows in the result, so it is tried as it will be read.
        let printed = Node::parse(patch_of(way).view().to_yaml()).ok();
        printed.and_then(|patch| cursor.apply(&patch, old)).is_some_and(|got| got.view() == new)
    };
    let as_data = in_document(cursor, old, new).into_iter().flatten();
    let as_data =
        as_data.flat_map(|way| [Style::Plain, Style::AsWritten].map(|style| json::styled(way.clone(), style)));
    as_data.chain(text::ways(old.text(), new.text())).find(gives_new)
}

/// The ways to make the change in the document that the string holds, best first.
fn in_document(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>) -> Option<Vec<Vec<Operation>>> {
    let format = document::format_of(cursor.field_name(), old);
    if (format == Format::Yaml && !may_be_document(new)) || cursor.depth() > MAX_DEPTH {
        return None;
    }
    let (before, after) = (document::read(old, format).ok()?, document::read(new, format).ok()?);
    let (before, after, inside) = (before.view(), after.view(), cursor.document());
    let operations = match (before.kind(), after.kind()) {
        (Kind::Map, Kind::Map) => json::operations_on_fields(&inside, before, after),
        (Kind::List, Kind::List) => json::in_list(&inside, before, after)?,
        _ => return None,
    };
    let max_cost = if is_mostly_gone(before, after) { cost(cursor, &[Operation::replace(new)]) } else { usize::MAX };
    let ways = json::collapse_into_merge(cursor, &operations).into_iter().chain([operations]);
    Some(ways.filter(|way| cost(cursor, way) < max_cost).collect())
}

/// Any one line is valid YAML, but few are meant as such.
pub(super) fn may_be_document(value: NodeRef<'_>) -> bool {
    value.text().contains('\n') || value.text().starts_with(['{', '['])
}
