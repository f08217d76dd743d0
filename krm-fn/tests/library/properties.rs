//! Laws that hold for random texts, edits and strings. `PROPTEST_CASES` makes the run longer.

use std::ops::Range;

use krm_fn::yaml::{Node, Stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::random::dice::Dice;
use crate::random::edits::{self, Touched, data_of};
use crate::random::layouts::{self, Sample};

#[track_caller]
fn assert_reads_as(text: &str, data: &Value, input: &str) {
    let read = Stream::parse(text).map(|stream| data_of(&stream));
    assert!(read.as_ref() == Ok(data), "{input:?}\nbecame\n{text:?}\nread as {read:?}\nand not {data}");
}

pub fn reading_is_right(dice: &mut Dice<'_>) {
    let Sample { text, data, .. } = layouts::sample(dice);
    assert_reads_as(&text, &data, "");
    let stream = Stream::parse(text.as_str()).unwrap();
    assert_eq!(stream.to_string(), text);
    for (index, document) in stream.documents().iter().enumerate() {
        let root = document.value.view();
        assert_reads_as(&root.to_yaml(), &[data[index].clone()].into(), &text);
        assert_eq!(serde_json::from_str::<Value>(&root.to_json()).unwrap(), data[index]);
    }
}

pub fn edits_give_the_edited_data(dice: &mut Dice<'_>) {
    let Sample { text, mut data, .. } = layouts::sample(dice);
    let mut stream = Stream::parse(text.as_str()).unwrap();
    for _ in 0..=dice.below(5) {
        edits::edit(dice, &mut stream, &mut data);
        assert_eq!(data_of(&stream), data, "{text:?}");
        assert_reads_as(&stream.to_string(), &data, &text);
    }
}

pub fn an_edit_moves_no_other_line(dice: &mut Dice<'_>) {
    let sample = layouts::sample(dice);
    let (mut stream, mut data) = (Stream::parse(sample.text.as_str()).unwrap(), sample.data.clone());
    let touched = edits::edit(dice, &mut stream, &mut data);
    let output = stream.to_string();
    let (before, after) = (lines_of(sample.text.trim_end_matches(['\r', '\n'])), lines_of(&output));
    let free = lines_that_may_change(&sample, &before, &touched);
    // An alias is written out when its anchor changes.
    let may_expand = |line: &str| sample.text.contains('*') && line.contains(['*', '{', '[', ',', ']', '}']);
    let takes_dash = |index: usize| index > 0 && before[index - 1].contains("<<");
    // A line that would become part of a new block scalar is moved left.
    let may_be_in_reach = |line: &str| line.is_empty() || line.starts_with(' ') && line.trim().starts_with('#');
    let has_new_block_scalar = after.iter().any(|line| line.contains(['|', '>']) && !before.contains(line));
    let mut rest = after.iter();
    for (index, line) in before.iter().enumerate().filter(|(index, _)| !free.contains(index)) {
        if !(may_expand(line)
            || takes_dash(index)
            || may_be_in_reach(line) && (has_new_block_scalar || output.contains("|+")))
        {
            assert!(rest.any(|kept| kept == line), "{:?}\n{touched:?} lost {line:?}\n{output:?}", sample.text);
        }
    }
}

fn lines_of(text: &str) -> Vec<String> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    text.split('\n').map(str::to_owned).collect()
}

fn lines_that_may_change(sample: &Sample, lines: &[String], touched: &Touched) -> Range<usize> {
    let parent = |pointer: &str| pointer.rsplit_once('/').map(|(parent, _)| parent.to_owned());
    let around = |pointer: &str| {
        let mut outwards = std::iter::successors(Some(pointer.to_owned()), |pointer| parent(pointer));
        outwards.find_map(|pointer| sample.lines.get(&pointer).cloned()).unwrap_or(0..lines.len())
    };
    let entries = |pointer: &str| {
        let is_inside = |inner: &&String| parent(inner).as_deref() == Some(pointer);
        sample.lines.keys().filter(is_inside).map(|inner| sample.lines[inner].clone()).collect::<Vec<_>>()
    };
    // The first entry may share its line with the parent's dash.
    let shares_line = |pointer: &str, entry: &Range<usize>| {
        !pointer.is_empty() && (around(pointer).start..entry.start).all(|line| lines[line].trim().starts_with('#'))
    };
    match touched {
        Touched::Replaced(pointer) => around(pointer),
        Touched::Added(pointer) => match entries(pointer).into_iter().min_by_key(|entry| entry.start) {
            Some(first) if shares_line(pointer, &first) => first.start..first.start + 1,
            Some(_) => 0..0,
            None => around(pointer),
        },
        Touched::Removed(pointer) => {
            let outer = parent(pointer).unwrap_or_default();
            let is_alone = entries(&outer).len() <= 1;
            if is_alone || shares_line(&outer, &around(pointer)) { around(&outer) } else { around(pointer) }
        }
    }
}

/// Contexts for a string: block and flow collections, JSON, and before lines that could join a block scalar.
const PLACES: &[&str] = &[
    "a: 1\n",
    "a: 1 # note\n\n     # deep\nb: 2",
    "a: |\n    old\n",
    "{a: 1}\n",
    "{\"a\":1}",
    "{\n  \"a\": 1\n}\n",
    "a: 1\r\n",
];

fn reads_back(text: &str) {
    for place in PLACES {
        let mut stream = Stream::parse(*place).unwrap();
        let mut data = data_of(&stream);
        stream.documents_mut()[0].value.set("a", text);
        stream.documents_mut()[0].value.set(text, Node::list_of([text]));
        data[0]["a"] = text.into();
        data[0][text] = [text].into();
        let output = stream.to_string();
        assert_reads_as(&output, &data, place);
        if place.contains('"') {
            assert_eq!(serde_json::from_str::<Value>(&output).unwrap(), data[0]);
        }
    }
}

pub fn awkward_strings_read_back(dice: &mut Dice<'_>) {
    reads_back(&dice.awkward_string());
}

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    proptest::collection::vec(any::<u8>(), 0..600)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_text_is_read_as_the_data_it_was_made_from(bytes in bytes()) {
        reading_is_right(&mut Dice(&bytes));
    }

    #[test]
    fn the_output_holds_the_edited_data(bytes in bytes()) {
        edits_give_the_edited_data(&mut Dice(&bytes));
    }

    #[test]
    fn no_other_line_moves(bytes in bytes()) {
        an_edit_moves_no_other_line(&mut Dice(&bytes));
    }

    #[test]
    fn a_string_reads_back(bytes in bytes(), text in any::<String>()) {
        awkward_strings_read_back(&mut Dice(&bytes));
        reads_back(&text);
    }
}
