//! Flags and their values, in lists such as `args`. The `2` of `--workers 2` is known only by the flag before it.

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;

use crate::align::Alignment;

/// `--workers=` of `--workers=4`.
pub(super) fn name_of(item: NodeRef<'_>) -> Option<&str> {
    let text = item.as_str()?;
    text.find('=').map(|sign| &text[..=sign])
}

fn is_flag(item: NodeRef<'_>) -> bool {
    let name = item.as_str().and_then(|text| text.strip_prefix('-'));
    name.is_some_and(|name| name.trim_start_matches('-').starts_with(char::is_alphabetic))
}

/// Whether `item` may be the value of the flag `before`.
pub(super) fn is_value_of(before: NodeRef<'_>, item: NodeRef<'_>) -> bool {
    is_flag(before) && name_of(before).is_none() && item.kind().is_scalar() && !is_flag(item)
}

/// Pairs the old and the new value of each flag that both lists have once, whatever other items those values equal.
pub(super) fn pair_values(alignment: &mut Alignment<'_>) {
    let (old_values, new_values) = (values_by_flag(&alignment.old), values_by_flag(&alignment.new));
    for (flag, old) in old_values {
        let Some((old, new)) = old.zip(new_values.get(flag).copied().flatten()) else { continue };
        alignment.new_of[old].take().into_iter().for_each(|other| alignment.old_of[other] = None);
        alignment.old_of[new].take().into_iter().for_each(|other| alignment.new_of[other] = None);
        alignment.pair(old, new);
    }
}

/// The index of each flag's value, or `None` if it has several.
fn values_by_flag<'n>(items: &[NodeRef<'n>]) -> HashMap<&'n str, Option<usize>> {
    let mut values = HashMap::default();
    for index in (1..items.len()).filter(|&index| is_value_of(items[index - 1], items[index])) {
        values.entry(items[index - 1].text()).and_modify(|value| *value = None).or_insert(Some(index));
    }
    values
}
