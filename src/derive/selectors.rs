//! Chooses the selector that names an item of a list, and is likely to name the same item in later manifests.

use krm_fn::yaml::{Kind, NodeRef};

use super::flags;
use crate::align::ItemKey;
use crate::path::{Selector, label_with};

/// How many keys the field of a selector may have.
const MAX_DEPTH: usize = 3;
/// A longer text is harder to read than an index.
const MAX_LENGTH: usize = 80;
/// Two conditions are tried together among this many of the best, in a list of up to this many items.
const MAX_COMBINED: (usize, usize) = (6, 256);

/// What the operations do to an item.
#[derive(Clone, Copy)]
pub(super) enum ItemChange<'n> {
    /// It is removed or moved, or marks where another item goes.
    None,
    /// One operation turns it into this.
    Once(NodeRef<'n>),
    /// Several do, so the selector must go on fitting.
    Repeatedly(NodeRef<'n>),
}

struct Condition<'n> {
    field: String,
    text: &'n str,
    is_string: bool,
}

/// The best selector that fits only the item at `index`: its key or name, else fields that do not change, else any.
pub(super) fn best(list: NodeRef<'_>, index: usize, key: ItemKey<'_>, change: ItemChange<'_>) -> Option<String> {
    let item = list.item(index)?;
    let flag = flags::name_of(item).map(|text| Condition { field: "^".to_owned(), text, is_string: true });
    let mut conditions = Vec::from_iter(flag);
    if !item.is_list() {
        collect(item, "", MAX_DEPTH, &mut conditions);
    }
    conditions.retain(|condition| (1..=MAX_LENGTH).contains(&condition.text.len()));
    let naming = |Condition { field, .. }: &Condition<'_>| {
        key.parts().position(|part| part == field).or(field.rsplit('.').next().eq(&Some("name")).then_some(usize::MAX))
    };
    conditions.sort_by_key(|it| (naming(it).is_none(), naming(it), !it.is_string, it.field.matches('.').count()));
    let lasts = |Condition { field, text, .. }: &Condition<'_>| match change {
        ItemChange::None => true,
        ItemChange::Once(new) | ItemChange::Repeatedly(new) => {
            Selector::parse(&format!("[{field}={text}]")).is_some_and(|selector| selector.fits(new))
        }
    };
    let may_change = matches!(change, ItemChange::Once(_));
    let (good, changing): (Vec<_>, Vec<_>) =
        conditions.iter().partition(|it| lasts(it) || (may_change && naming(it).is_some()));

    let label =
        |conditions: &[&Condition<'_>]| label_with(list, index, conditions.iter().map(|it| (&*it.field, it.text)));
    let combined = &good[..if list.len() <= MAX_COMBINED.1 { good.len().min(MAX_COMBINED.0) } else { 0 }];
    let mut pairs =
        (1..combined.len()).flat_map(|second| combined[..second].iter().map(move |&it| [it, combined[second]]));
    (good.iter().find_map(|&it| label(&[it])))
        .or_else(|| pairs.find_map(|pair| label(&pair)))
        .or_else(|| changing.iter().filter(|_| may_change).find_map(|&it| label(&[it])))
}

/// Collects each scalar in `value` with its dotted field.
fn collect<'n>(value: NodeRef<'n>, field: &str, depth_left: usize, conditions: &mut Vec<Condition<'n>>) {
    let is_string = value.kind() == Kind::String;
    conditions.extend(value.as_text().map(|text| Condition { field: field.to_owned(), text, is_string }));
    value.items().for_each(|item| collect(item, field, depth_left, conditions));
    let is_usable = |key: &str| depth_left > 0 && !key.is_empty() && !key.contains(['=', '^', '!', ']']);
    for (key, child) in value.fields().filter(|(key, _)| is_usable(key)) {
        collect(child, &[field, if field.is_empty() { "" } else { "." }, key].concat(), depth_left - 1, conditions);
    }
}
