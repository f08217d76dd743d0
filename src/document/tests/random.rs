//! Random edits in random layouts, judged by other crates' readers.

use fastrand::Rng;
use krm_fn::yaml::{Node, NodeRef};
use serde::Deserialize;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::layouts::Generator;
use crate::document::{edit, fit, read};
use crate::path::{Format, Step};

/// Each is syntax in some format.
const TEXTS: &[&str] = &[
    "",
    "a",
    "a b",
    " a ",
    "a#b",
    "a ; b",
    "# a",
    "a=b",
    "=",
    ": a",
    "[a]",
    "it's",
    "\"a\"",
    "a\\",
    "a\\nb",
    "a\nb = 1",
    "$a",
    "${a}",
    "`a`",
    "é",
    "😀",
    "// a",
    "*/",
    "a.b",
    "1",
    "true",
    "\t",
    "\u{7f}",
    "2020-01-01",
    "'''",
    "\"\"\"",
];

fn judged(format: Format, text: &str) -> Node {
    let text = text.trim_start_matches('\u{feff}');
    let json: Value = match format {
        Format::Toml => toml::from_str(text).unwrap(),
        Format::Json => json5::from_str(text).unwrap(),
        Format::Yaml => {
            let documents =
                serde_norway::Deserializer::from_str(text).map(|document| Value::deserialize(document).unwrap());
            documents.filter(|document| !document.is_null()).collect()
        }
        Format::Properties => java_properties::read(text.as_bytes()).unwrap().into_iter().collect(),
        Format::Dotenv => dotenvy::from_read_iter(text.as_bytes()).map(Result::unwrap).collect(),
        _ => {
            let options = ini::ParseOption { enabled_escape: false, ..Default::default() };
            let file = ini::Ini::load_from_str_opt(text, options).expect(text);
            let sections = file.iter().filter_map(|(name, entries)| Some((name?, entries.iter().collect::<Value>())));
            let outside = file.section(None::<&str>).into_iter().flat_map(|entries| entries.iter());
            sections.chain(outside.map(|(key, value)| (key, value.into()))).collect()
        }
    };
    Node::parse(json.to_string().replace('\u{7f}', "\\u007f")).unwrap()
}

fn random_text(rng: &mut Rng, format: Format) -> &'static str {
    // The judges trim a quoted INI value, and do not join the halves of a character in properties.
    let is_beyond_judge = |text: &str| match format {
        Format::Ini => text != text.trim(),
        Format::Properties => text == "😀",
        _ => false,
    };
    std::iter::repeat_with(|| TEXTS[rng.usize(..TEXTS.len())]).find(|text| !is_beyond_judge(text)).unwrap()
}

fn random_value(rng: &mut Rng, format: Format, depth: usize) -> Node {
    match rng.u8(..if depth == 2 { 6 } else { 8 }) {
        0 => Node::from(rng.i64(-9..99)),
        1 => Node::from(rng.bool()),
        6 => (0..rng.usize(..3)).map(|_| (random_text(rng, format), random_value(rng, format, depth + 1))).collect(),
        7 if format != Format::Ini => Node::list_of((0..rng.usize(..3)).map(|_| random_value(rng, format, depth + 1))),
        _ => random_text(rng, format).into(),
    }
}

/// Adds, replaces or removes one value somewhere in a map or list.
fn edit_randomly(rng: &mut Rng, format: Format, node: &mut Node, steps: &[Step<'_>]) {
    let (length, is_map) = (node.view().len(), node.view().is_map());
    let index = rng.usize(..=length);
    let new_key = if format == Format::Dotenv { "NEW" } else { random_text(rng, format) };
    let key = node.view().fields().nth(index).map_or(new_key, |(key, _)| key).to_owned();
    let steps = [steps, &[if is_map { Step::Key(&key) } else { Step::Item { index, label: None } }]].concat();
    let can_descend = node.view().children().nth(index).is_some_and(|child| !child.kind().is_scalar());
    let value = fit(format, &steps, random_value(rng, format, 0).view());
    match (rng.u8(..if can_descend { 9 } else { 3 }), is_map, value) {
        (3.., true, _) => _ = node.edit(&key, |child| edit_randomly(rng, format, child, &steps)),
        (3.., false, _) => _ = node.edit_item(index, |child| edit_randomly(rng, format, child, &steps)),
        (0, true, _) => _ = node.remove(&key),
        (0, false, _) => _ = node.remove_item(index),
        (_, true, Ok(value)) => node.set(&key, value),
        (1, false, Ok(value)) => node.insert_item(index, value),
        (_, false, Ok(value)) => _ = node.edit_item(index, |item| *item = value),
        (_, _, Err(_)) => {}
    }
}

/// Each key whose value an edit has left alone, at any depth.
fn untouched_keys<'a>(old: NodeRef<'a>, new: NodeRef<'a>, keys: &mut Vec<&'a str>) {
    for (key, value) in old.fields() {
        match new.get(key) {
            Some(other) if other == value && value.kind().is_scalar() => keys.push(key),
            Some(other) => untouched_keys(value, other, keys),
            None => {}
        }
    }
    // A TOML array of tables that gains another kind of item has to be written inline.
    if !new.items().all(NodeRef::is_map) {
        return;
    }
    old.items()
        .filter(|&item| new.items().any(|other| other == item))
        .for_each(|item| untouched_keys(item, item, keys));
}

/// The lines that set one untouched key and nothing else, without the comma that a new neighbour may add or take away.
fn lines_of(text: &str, keys: &[&str]) -> Vec<String> {
    let sets_one = |line: &&str| {
        let mut words = line.split(|character: char| !character.is_ascii_alphanumeric());
        words.any(|word| keys.contains(&word)) && line.matches('k').count() == 1 && !line.contains(['{', '}', '[', ']'])
    };
    text.lines()
        .filter(sets_one)
        .filter(|line| !line.trim_start().starts_with(','))
        .map(|line| line.replace(',', ""))
        .collect()
}

fn check(format: Format) {
    let mut changed = 0;
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let mut text = Generator { rng: &mut rng, names: 0 }.text(format);
        // The judge takes a carriage return after a dotenv value for a part of it.
        let is_crlf = rng.u8(..3) == 0 && text.lines().count() > 1 && format != Format::Dotenv;
        if is_crlf {
            text = text.replace('\n', "\r\n");
        }
        if rng.u8(..3) == 0 {
            text.truncate(text.trim_end_matches(['\r', '\n']).len());
        }
        if rng.u8(..5) == 0 && format != Format::Properties {
            text.insert(0, '\u{feff}');
        }
        let mut string = Node::from(text.as_str());
        let before = read(string.view(), format).unwrap_or_else(|error| panic!("seed {seed}: {error:?}\n{text}"));
        assert_eq!(before, judged(format, &text), "seed {seed}\n{text}");
        for _ in 0..rng.usize(1..5) {
            edit(&mut string, format, |root| edit_randomly(&mut rng, format, root, &[])).unwrap();
        }
        let (after, result) = (read(string.view(), format).unwrap(), string.view().text());
        let context = format!("seed {seed}\n{text}\n=====\n{result}\n=====");
        if format != Format::Yaml {
            assert_eq!(read(Node::from(result).view(), format).ok().as_ref(), Some(&after), "{context}");
        }
        assert_eq!(judged(format, result), after, "{context}");
        assert!(before != after || result == text || format == Format::Yaml, "{context}");
        assert_eq!(result.starts_with('\u{feff}'), text.starts_with('\u{feff}'), "{context}");
        let mut keys = Vec::new();
        untouched_keys(before.view(), after.view(), &mut keys);
        let (old_lines, new_lines) = (
            lines_of(text.trim_start_matches('\u{feff}'), &keys).join("\n") + "\n",
            result.replace([',', '\r', '\u{feff}'], "") + "\n",
        );
        let diff = TextDiff::configure().algorithm(similar::Algorithm::Lcs).diff_lines(&old_lines, &new_lines);
        let is_lost = |change: similar::Change<&str>| change.tag() == ChangeTag::Delete && change.value() != "\n";
        assert!(!diff.iter_all_changes().any(is_lost), "{context}");
        changed += usize::from(before != after);
    }
    assert!(changed > 300, "{changed}");
}

#[test]
fn toml() {
    check(Format::Toml);
}

#[test]
fn json_with_comments() {
    check(Format::Json);
}

#[test]
fn several_yaml_documents() {
    check(Format::Yaml);
}

#[test]
fn ini() {
    check(Format::Ini);
}

#[test]
fn properties() {
    check(Format::Properties);
}

#[test]
fn dotenv() {
    check(Format::Dotenv);
}
