//! The values that `diff` and `explain` would hide.

use foldhash::HashSet;
use krm_fn::yaml::Node;

use super::secrets::Secrets;
use super::veiled::{Look, Veiled};
use crate::field_path::FieldPath;
use crate::patch::item_label;

/// Hidden values, each with its place.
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

fn collect(value: Veiled<'_>, path: &mut FieldPath, values: &mut HiddenValues) {
    let look = value.look();
    if matches!(look, Look::Hidden) && !value.node.is_null() {
        values.insert((path.clone(), value.node.to_node()));
    }
    let mut inside = |step: &str, inner| {
        let mark = path.push(step);
        collect(inner, path, values);
        path.back_to(mark);
    };
    match &look {
        Look::Hidden | Look::Scalar => {}
        Look::List => value.items().zip(0..).for_each(|(item, index)| inside(&item_label("", item.node, index), item)),
        Look::Documents(stream) => {
            value.documents(stream).zip(0..).for_each(|(root, index)| inside(&item_label("", root.node, index), root));
        }
        Look::Map => value.fields().for_each(|(key, field)| inside(key, field)),
    }
}
