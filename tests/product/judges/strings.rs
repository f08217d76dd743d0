//! Any string that a patch writes, as a value or a key and in any layout, is that string to other readers.

use fastrand::Rng;
use krm_fn::yaml::Node;
use serde_json::{Value, json};

use super::kubectl::Kubectl;
use super::trial::{Patched, cases, conclude, escaped, patch, pick};

const READS_BACK: &str = "reads back";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "word", "é😀", " ", "  ", "\t", "\n", "\n\n", "\r", "\0", "\u{1b}", "\u{7f}", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}",
    "y", "No", "ON", "True", "NULL", "~", "=", "<<", ".NaN", "-.inf", "0", "12", "59", "0x", "0o", "0b", "e", "_", "+", ".",
    "1999-01-02", "-", "- ", "---", "...", "? ", ":", ": ", "#", " #", ",", "[", "]", "{", "}", "{{", "&", "*", "!", "|", ">",
    "%", "@", "`", "'", "\"", "\\", "${HOME}",
];

const HEADER: &str = "apiVersion: wood.test/v1\nkind: Lathe\nmetadata: {name: mill}\nspec:\n";

/// Maps in each layout, with an `old` value in each style and a `list`.
const PLACES: &[&str] = &[
    "  in:\n    old: plain # note\n    list:\n    - a\n",
    "  in:\n      list:\n          -   a\n      old: 'single'\n      # note\n",
    "  in:\n    list: []\n    old: |\n      literal\n",
    "  in:\n    old: >-\n      folded\n\n    list:\n      - \"a\"",
    "  in: {old: plain, list: [a]}\n",
    "  in: {\"old\": \"double\", \"list\": [\"a\"]}\n",
];

/// Strings in each style, which hold a document with an `old` value and a `list`.
const DOCUMENTS: &[&str] = &[
    "  text: |\n    old: plain\n    list:\n    - a\n",
    "  text: \"old: 'single'\\nlist: [a]\"\n",
    "  text: '{\"old\": \"double\", \"list\": []}'\n",
];

fn string(rng: &mut Rng) -> String {
    (0..rng.usize(..5)).map(|_| pick(rng, PIECES)).collect()
}

/// Writes a string over `old`, into `list` and under a new key, in a map and in a document inside a string.
fn write(rng: &mut Rng) -> Result<Patched, String> {
    let (key, value) = (string(rng), string(rng));
    let resource = [HEADER, pick(rng, DOCUMENTS), pick(rng, PLACES)].concat();
    // In a pointer, these steps are for lists.
    let key = if key == "-" || (key.starts_with('[') && key.contains('=')) { format!("a{key}") } else { key };
    let step = key.replace('~', "~0").replace('/', "~1");
    let writes = |parent| {
        ["old", "list/0", &step].map(|rest| json!({"op": "add", "path": format!("{parent}/{rest}"), "value": value}))
    };
    let operations = json!([writes("/spec/in"), writes("/spec/text")].concat());
    // Another library's choice of style, unless it is one that Kubernetes reads as something else.
    let is_faithful = |text: &String| {
        Node::parse(text.as_str()).is_ok_and(|node| node.view().deserialize().ok().as_ref() == Some(&operations))
    };
    let text = serde_norway::to_string(&operations).ok().filter(|text| rng.bool() && is_faithful(text));
    let text = text.unwrap_or_else(|| escaped(&operations));

    let fault = |what: &str| format!("{key:?}: {value:?} by {text:?}\non {resource:?}\ngives {what:?}");
    let patched = patch(&json!({"patch": text}), &resource).map_err(fault)?;
    let spec = &patched.data["spec"];
    let inner: Value = serde_norway::from_str(spec["text"].as_str().unwrap()).map_err(|_| fault(&patched.text))?;
    let is_written = |map: &Value| [&map["old"], &map["list"][0], &map[&key]] == [&json!(value); 3];
    if is_written(&spec["in"]) && is_written(&inner) { Ok(patched) } else { Err(fault(&patched.text)) }
}

#[test]
fn a_string_reads_back_in_yaml_1_2() {
    conclude("strings in YAML 1.2", READS_BACK, cases(500, 100_000).map(|mut rng| write(&mut rng).map(|_| READS_BACK)));
}

#[test]
#[ignore = "needs kubectl"]
fn a_string_reads_back_in_the_yaml_1_1_of_kubernetes() {
    let kubectl = Kubectl::new();
    let written: Vec<_> = cases(500, 100_000).map(|mut rng| write(&mut rng).unwrap()).collect();
    let verdicts = written.chunks(2000).flat_map(|batch| {
        let stream: String =
            batch.iter().map(|one| format!("---\n{}\n", one.text.strip_suffix('\n').unwrap_or(&one.text))).collect();
        let (read, errors) = kubectl.patch("merge", &json!({}), &stream);
        assert_eq!(read.len(), batch.len(), "{errors}");
        batch.iter().zip(read).map(|(one, read)| {
            (one.data == read).then_some(READS_BACK).ok_or_else(|| format!("{:?}\nis read as {read}", one.text))
        })
    });
    conclude("strings in YAML 1.1", READS_BACK, verdicts);
}
