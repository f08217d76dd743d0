//! Edits of block maps and lists.

use krm_fn::yaml::Node;

use crate::support::*;

#[test]
fn a_value_is_replaced_where_it_stands() {
    check(&[
        ("a:   1\nb: 2\n", |n| set(n, "a", 3), "a:   3\nb: 2\n"),
        ("a:\nb: 2\n", |n| set(n, "a", 3), "a: 3\nb: 2\n"),
        ("a: !!null\nb: 2\n", |n| set(n, "a", 3), "a: 3\nb: 2\n"),
        ("-\n-\n- c\n", |n| set(n, "1", "b"), "-\n- b\n- c\n"),
        ("a:\n  b: 1\nc: 2\n", |n| set(n, "a", 3), "a: 3\nc: 2\n"),
        ("a: 1\nc: 2\n", |n| n.set_path(&["a", "b"], 3), "a:\n  b: 3\nc: 2\n"),
        ("a: {}\n", |n| set(n, "a/b", 3), "a:\n  b: 3\n"),
        ("a: []\n", |n| insert(n, "a", 0, 3), "a:\n- 3\n"),
        ("a: one\n  two\nb: 2\n", |n| set(n, "a", 3), "a: 3\nb: 2\n"),
        ("é: ü\nb: 2\n", |n| set(n, "é", "ß"), "é: ß\nb: 2\n"),
        ("a: ${VAR:=x}\nb: 2\n", |n| set(n, "b", "${OTHER}"), "a: ${VAR:=x}\nb: ${OTHER}\n"),
    ]);
}

#[test]
fn an_edit_that_changes_no_data_changes_no_byte() {
    fn add_and_remove(node: &mut Node, path: &str) {
        at(node, path, |map| map.set("added", 1));
        at(node, path, |map| remove(map, "added"));
    }
    let cases: [(_, Edit); 6] = [
        ("a: 0x10\n", |n| set(n, "a", 16)),
        ("a: 'b'\n", |n| set(n, "a", value_in("v: b # note"))),
        ("a: {x: 1,  y: 2}\n", |n| n.assign(yaml("a:\n  y: 2\n  x: 1"))),
        ("a: &x { }\n", |n| add_and_remove(n, "a")),
        ("a: &x {k: 1}\nb: *x\n", |n| add_and_remove(n, "b")),
        ("a: [b: 1]\n", |n| add_and_remove(n, "a/0")),
    ];
    check(&cases.map(|(text, edit)| (text, edit, text)));
}

#[test]
fn entries_are_removed() {
    check(&[
        ("a: 1\nb:\n  c: 2\nd: 3\n", |n| remove(n, "b"), "a: 1\nd: 3\n"),
        ("a:\n  b: 1\nc: 2\n", |n| remove(n, "a/b"), "a: {}\nc: 2\n"),
        ("a:\n- 1\nc: 2\n", |n| remove(n, "a/0"), "a: []\nc: 2\n"),
        ("a: 1\n", |n| remove(n, "a"), "{}\n"),
        ("- a: 1\n  b: 2\n", |n| remove(n, "0/a"), "- b: 2\n"),
        ("- a: 1\n\n  b: 2\n", |n| remove(n, "0/a"), "-\n\n  b: 2\n"),
        ("- - 1\n  - 2\n", |n| remove(n, "0/0"), "- - 2\n"),
    ]);
}

#[test]
fn items_are_inserted_and_moved() {
    check(&[
        ("a:\n- 1\n- 2\n", |n| insert(n, "a", 0, 0), "a:\n- 0\n- 1\n- 2\n"),
        ("a:\n    - 1\nb: 2\n", |n| insert(n, "a", 1, 2), "a:\n    - 1\n    - 2\nb: 2\n"),
        ("- - 1\n  - 2\n", |n| insert(n, "0", 0, 0), "- - 0\n  - 1\n  - 2\n"),
        ("- - a: 1\n    b: 2\n  - c\n", |n| reverse(n, "0"), "- - c\n  - a: 1\n    b: 2\n"),
        ("- 1\n\n- 2\n- 3\n", |n| reverse(n, ""), "- 3\n\n- 2\n- 1\n"),
        ("- 'a'\n- 'b'\n", |n| n.assign(yaml("[b, c, a]")), "- 'b'\n- c\n- 'a'\n"),
    ]);
}

#[test]
fn new_text_takes_the_indentation_around_it() {
    fn add(node: &mut Node) {
        node.set("new", yaml("k:\n - p: 1\n   q: 2\n"));
    }
    check(&[
        ("a: 1\n", add, "a: 1\nnew:\n  k:\n  - p: 1\n    q: 2\n"),
        ("a:\n  - 1\n", add, "a:\n  - 1\nnew:\n  k:\n    - p: 1\n      q: 2\n"),
        ("a:\n    b:\n    -   c: 1\n", add, "a:\n    b:\n    -   c: 1\nnew:\n    k:\n    -   p: 1\n        q: 2\n"),
        ("  a: 1\n", |n| set(n, "b", 2), "  a: 1\n  b: 2\n"),
    ]);
}

#[test]
fn the_last_of_a_repeated_key_counts() {
    check(&[
        ("a: 1\nb: 2\na: 3\n", |n| set(n, "a", 4), "a: 1\nb: 2\na: 4\n"),
        ("a: 1\nb: 2\na: 3\n", |n| set(n, "b", 4), "a: 1\nb: 4\na: 3\n"),
        ("a: 1\nb: 2\na: 3\n", |n| remove(n, "a"), "b: 2\n"),
    ]);
}

#[test]
fn explicit_keys_keep_their_form() {
    check(&[
        ("? a\n: 1\nb: 2\n", |n| set(n, "a", 3), "? a\n: 3\nb: 2\n"),
        ("? a\nb: 2\n", |n| set(n, "a", 3), "? a\n: 3\nb: 2\n"),
        ("b: 2\n? a\n: 1\n", |n| remove(n, "a"), "b: 2\n"),
        ("? a\n:b: 2\n", |n| remove(n, ":b"), "? a\n"),
        ("? |+\n  a\n\n", |n| set(n, "a\n\n", 1), "? |+\n  a\n\n: 1\n"),
        ("b: 2\n? |\n\n# end\n", |n| remove(n, ""), "b: 2\n\n# end\n"),
        ("? |\n  a\n: - 1\n", |n| insert(n, "a\n", 0, 0), "? |\n  a\n: - 0\n  - 1\n"),
    ]);
}

#[test]
fn a_key_too_long_for_its_line_becomes_explicit() {
    let key = "\\u0001".repeat(200);
    let add = |node: &mut Node| node.set(&"\u{1}".repeat(200), 2);
    check(&[
        ("a: 1\n", add, &format!("a: 1\n? \"{key}\"\n: 2\n")),
        ("{a: 1}", add, &format!("{{a: 1, ? \"{key}\": 2}}")),
    ]);
}

#[test]
fn a_text_without_a_final_newline_stays_so() {
    check(&[
        ("a: 1\nb: 2", |n| set(n, "c", 3), "a: 1\nb: 2\nc: 3"),
        ("a: 1\nb: 2", |n| remove(n, "b"), "a: 1"),
        ("- 1\n- 2 # two", |n| reverse(n, ""), "- 2 # two\n- 1"),
        ("a: 1\nb: |\n  text", |n| set(n, "a", 2), "a: 2\nb: |\n  text"),
        ("a: |\n  text", |n| set(n, "b", 2), "a: |\n  text\nb: 2"),
        // Readers disagree on a block scalar whose last line has no end.
        ("a: |\n  text\nb: 2", |n| remove(n, "b"), "a: |\n  text\n"),
        ("a: 1\nb: 2", |n| set(n, "b", "x\n"), "a: 1\nb: |\n  x\n"),
    ]);
}
