//! The values that `diff` and `explain` would hide.

use foldhash::HashSet;
use krm_fn::yaml::Node;

use super::secrets::Secrets;
use super::veiled::{Look, Veiled};
use crate::field_path::FieldPath;

/// Hidden values, each with the keys that lead to it.
pub(crate) type HiddenValues = HashSet<(FieldPath, Node)>;

/// Those in each state of one value. A place that is secret in one state is so in all.
pub(crate) fn hidden_values<const N: usize>(states: [&Node; N]) -> [HiddenValues; N] {
    let secrets = Secrets::in_any_of(states);
    states.map(|state| {
        let mut values = HiddenValues::default();
        collect(Veiled::new(state.view(), secrets.spot([]), 0), &mut FieldPath::default(), &mut values);
        values
    })
}

fn collect(value: Veiled<'_>, keys: &mut FieldPath, values: &mut HiddenValues) {
    match value.look() {
        Look::Hidden if !value.node.is_null() => _ = values.insert((keys.clone(), value.node.to_node())),
        Look::Hidden | Look::Scalar => {}
        Look::List => value.items().for_each(|item| collect(item, keys, values)),
        Look::Documents(stream) => value.documents(&stream).for_each(|document| collect(document, keys, values)),
        Look::Map => {
            for (key, field) in value.fields() {
                let mark = keys.push(key);
                collect(field, keys, values);
                keys.back_to(mark);
            }
        }
    }
}
