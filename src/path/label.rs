//! Names an item of a list by a selector that fits no other.

use krm_fn::yaml::NodeRef;

use super::selector::{Selector, first_text_at};

/// A longer selector is harder to read than an index.
const MAX_LENGTH: usize = 256;
/// The empty field is the text of an item that is a scalar.
const FALLBACK_FIELDS: [&str; 2] = ["name", ""];

/// The label of the item at `index`, from the first of `fields` that tells it apart, else from its `name` or its text.
pub(crate) fn label_of<'f>(list: NodeRef<'_>, index: usize, fields: impl Iterator<Item = &'f str>) -> Option<String> {
    unique_label(list, list.item(index)?, Some(index), fields.chain(FALLBACK_FIELDS))
}

/// Like [`label_of`], and passes over each field that merging `patch` into the item may change.
pub(crate) fn lasting_label_of<'f>(
    list: NodeRef<'_>,
    index: usize,
    fields: impl Iterator<Item = &'f str>,
    patch: NodeRef<'_>,
) -> Option<String> {
    let item = list.item(index)?;
    let lasts = |field: &&str| {
        let may_write = |(key, _): (&str, _)| key.starts_with('$') || field.starts_with(key);
        !patch.fields().any(may_write) || first_text_at(patch, field) == first_text_at(item, field)
    };
    unique_label(list, item, Some(index), fields.chain(FALLBACK_FIELDS).filter(lasts))
}

/// Like [`label_of`], for an item that is about to join the list.
pub(crate) fn new_label_of<'f>(
    list: NodeRef<'_>,
    item: NodeRef<'_>,
    fields: impl Iterator<Item = &'f str>,
) -> Option<String> {
    unique_label(list, item, None, fields.chain(FALLBACK_FIELDS))
}

fn unique_label<'f>(
    list: NodeRef<'_>,
    item: NodeRef<'_>,
    own_index: Option<usize>,
    mut fields: impl Iterator<Item = &'f str>,
) -> Option<String> {
    fields.find_map(|field| {
        let text = first_text_at(item, field).filter(|text| text.len() <= MAX_LENGTH)?;
        checked_label(list, item, own_index, ["[", field, "=", text, "]"].concat())
    })
}

/// A label with `[field=text]` for each condition, if it fits the item at `index` and no other.
pub(crate) fn label_with<'c>(
    list: NodeRef<'_>,
    index: usize,
    conditions: impl Iterator<Item = (&'c str, &'c str)>,
) -> Option<String> {
    let label = conditions.flat_map(|(field, text)| ["[", field, "=", text, "]"]).collect();
    checked_label(list, list.item(index)?, Some(index), label)
}

fn checked_label(list: NodeRef<'_>, item: NodeRef<'_>, own_index: Option<usize>, label: String) -> Option<String> {
    // Reading the label back proves that it selects what it should, whatever characters it holds.
    let selector = Selector::parse(&label).filter(|selector| selector.fits(item))?;
    let is_unique = selector.find_in(list).all(|index| Some(index) == own_index);
    (is_unique && !label.contains(char::is_control)).then_some(label)
}

#[cfg(test)]
mod tests {
    use krm_fn::yaml::Node;

    use super::*;

    #[test]
    fn a_label_fits_one_item() {
        for (list, label) in [
            ("[{port: 53, protocol: UDP}, {port: 80}]", Some("[port=53]")),
            ("[{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]", Some("[protocol=UDP]")),
            ("[{port: 53, name: dns}, {port: 53}]", Some("[name=dns]")),
            ("[{port: 53}, {port: '53'}]", None),
            ("[--set, a]", Some("[=--set]")),
            ("[--set, a, --set]", None),
            ("['a][b=c']", None),
            ("[\"a\\nb\"]", None),
        ] {
            let list = Node::parse(list).unwrap();
            assert_eq!(label_of(list.view(), 0, ["port", "protocol"].into_iter()).as_deref(), label, "{list:?}");
        }
    }
}
