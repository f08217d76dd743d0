//! A value as JSON.

use serde::{Serialize, Serializer};

use super::veiled::{Look, Shown, Veiled};
use crate::redact::MASK;

impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.veiled().serialize(serializer)
    }
}

impl Serialize for Veiled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let node = self.node;
        match self.look() {
            Look::Hidden | Look::Documents(_) => serializer.serialize_str(MASK),
            Look::Map => serializer.collect_map(self.fields()),
            Look::List => serializer.collect_seq(self.items()),
            Look::Scalar if node.is_null() => serializer.serialize_none(),
            Look::Scalar => {
                let number = node.as_number().unwrap_or_default();
                match (node.as_bool(), number.parse::<i128>(), number.parse::<f64>()) {
                    (Some(truth), ..) => serializer.serialize_bool(truth),
                    (_, Ok(integer), _) => serializer.serialize_i128(integer),
                    (_, _, Ok(real)) if real.is_finite() => serializer.serialize_f64(real),
                    _ => serializer.serialize_str(node.text()),
                }
            }
        }
    }
}
