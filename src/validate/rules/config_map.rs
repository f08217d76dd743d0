//! ConfigMaps.

use super::checks::KEEP_ONE;
use super::{Field, Format, Reason};

const MAX_BYTES: usize = 1024 * 1024;

pub(super) fn check(root: Field) {
    let (text, binary) = (root.get("data"), root.get("binaryData"));
    for (_, value) in binary.fields().filter(|(key, _)| text.get(key).is_present()) {
        value.without_value().report(Reason::Duplicate, "`data` has this key too").advise(KEEP_ONE);
    }
    check_data(text, binary);
}

/// Checks the keys and the size of a ConfigMap's or Secret's two maps. In a Secret, `text` wins over `base64`.
pub(super) fn check_data<'c, 'a>(text: Field<'c, 'a>, base64: Field<'c, 'a>) {
    text.keys_must_be(Format::DataKey);
    base64.keys_must_be(Format::DataKey);
    let size_of = |map: Field| map.fields().filter_map(|(_, value)| Some(value.node()?.text().len())).sum::<usize>();
    let plain = size_of(text);
    if plain + size_of(base64) <= MAX_BYTES {
        return;
    }
    let encoded =
        base64.fields().filter(|(key, _)| !text.get(key).is_present()).filter_map(|(_, value)| value.as_str());
    let digits: usize = encoded.map(|value| value.bytes().filter(|byte| !b"=\r\n".contains(byte)).count()).sum();
    if plain + digits * 3 / 4 > MAX_BYTES {
        let larger = if plain > MAX_BYTES / 2 { text } else { base64 };
        larger.without_value().report(Reason::Invalid, "the values must be at most 1 MiB in all");
    }
}
