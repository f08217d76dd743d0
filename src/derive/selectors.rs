//! Chooses the selector that names an item of a list.

use krm_fn::yaml::NodeRef;

use crate::align::ItemKey;
use crate::path::{Selector, label_with};

/// How many keys the field of a selector may have.
const MAX_DEPTH: usize = 3;
/// A longer text is harder to read than an index.
const MAX_LENGTH: usize = 80;

/// The best selector that fits only the item at `index`, and `becomes` too: its key, else a name, else the shallowest field.
pub(super) fn best(list: NodeRef<'_>, index: usize, key: ItemKey<'_>, becomes: Option<NodeRef<'_>>) -> Option<String> {
    let item = list.item(index)?;
    let mut conditions = Vec::from_iter(flag_name(item).map(|name| ("^".to_owned(), name)));
    if !item.is_list() {
        collect(item, "", MAX_DEPTH, &mut conditions);
    }
    conditions.retain(|(_, text)| (1..=MAX_LENGTH).contains(&text.len()));
    conditions.sort_by_key(|(field, _)| {
        let part = key.parts().position(|part| part == field).unwrap_or(usize::MAX);
        (part, field.rsplit('.').next() != Some("name"), field.matches('.').count())
    });
    let lasts = |label: &String| becomes.is_none_or(|item| Selector::parse(label).is_some_and(|it| it.fits(item)));
    conditions.into_iter().filter_map(|(field, text)| label_with(list, index, &field, text)).find(lasts)
}

/// `--workers=` of `--workers=4`.
pub(super) fn flag_name(item: NodeRef<'_>) -> Option<&str> {
    let text = item.as_str()?;
    text.find('=').map(|sign| &text[..=sign])
}

/// Collects each scalar in `value` with its dotted field.
fn collect<'n>(value: NodeRef<'n>, field: &str, depth_left: usize, conditions: &mut Vec<(String, &'n str)>) {
    conditions.extend(value.as_text().map(|text| (field.to_owned(), text)));
    value.items().for_each(|item| collect(item, field, depth_left, conditions));
    let is_usable = |key: &str| depth_left > 0 && !key.is_empty() && !key.contains(['=', '^', '!', ']']);
    for (key, child) in value.fields().filter(|(key, _)| is_usable(key)) {
        collect(child, &[field, if field.is_empty() { "" } else { "." }, key].concat(), depth_left - 1, conditions);
    }
}
