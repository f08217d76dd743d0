//! Quoting of scalars, block scalars, and documents inside strings.

use krm_fn::yaml::{Node, NotADocument};

use crate::support::*;

fn spelling(value: Node) -> String {
    let text = Node::from_iter([("v", value)]).view().to_yaml();
    text["v: ".len()..].trim_end().to_owned()
}

#[test]
fn a_string_is_quoted_only_if_some_reader_would_take_it_for_something_else() {
    for text in ["word", "--flag=a,b", "a#b", "1.2.3", "100m", "8080:8080", "http://a/b?c", "${A}", "é", "---x"] {
        assert_eq!(spelling(text.into()), text);
    }
    let typed = ["", "~", "on", "N", "0644", "1e3", "1_000", "0o7", "12:30", "2001-12-14", "=", "<<", ".inf"];
    for text in typed.into_iter().chain(["a: b", "a #b", "a:", " a", "- a", "-", "---", "*a", "@a", "{a}", ":a"]) {
        assert_eq!(spelling(text.into()), format!("\"{text}\""));
    }
    assert_eq!(spelling("\u{1b}\u{85}\u{2028}\r".into()), r#""\u001b\u0085\u2028\r""#);
}

#[test]
fn a_value_keeps_the_spelling_of_its_author() {
    let numbers = ["0644", "1.10", "123456789012345678901234", "0x1F", "~", "True"];
    let strings = ["'a'", "\"a\\x41\"", ":8080", "?a=b", "80:80", "2001-12-14", "!Ref a", "!!binary aGk="];
    for written in numbers.into_iter().chain(strings) {
        assert_eq!(spelling(value_in(&format!("v: {written}"))), written);
    }
    // A number in YAML 1.1, and escapes that only JSON has.
    assert_eq!(spelling(value_in("v: 12:30")), "\"12:30\"");
    assert_eq!(spelling(value_in(r#"v: "\/\ud83d\ude00""#)), "\"/😀\"");
}

#[test]
fn lines_are_written_as_a_block() {
    check(&[
        ("a: 1\n", |n| set(n, "a", "x\ny"), "a: |-\n  x\n  y\n"),
        ("a: 1\n", |n| set(n, "a", "x\n\n"), "a: |+\n  x\n\n"),
        ("a: 1\n", |n| set(n, "a", " x\ny\n"), "a: |2\n   x\n  y\n"),
        ("a: 1\n", |n| set(n, "a", "\n\n"), "a: \"\\n\\n\"\n"),
        ("a: 1\n", |n| set(n, "a", value_in("v: >\r x\r\n\r y\n")), "a: >\n  x\n\n  y\n"),
        ("- 1\n", |n| set(n, "0", "x\n"), "- |\n  x\n"),
        ("a: |\n     old\n", |n| set(n, "a", "x\n"), "a: |\n     x\n"),
        ("a: 1\n", |n| set(n, "a", value_in("v: >\n    x\n    y\n")), "a: >\n  x\n  y\n"),
    ]);
}

#[test]
fn the_lines_after_a_block_do_not_become_part_of_it() {
    check(&[
        ("a: 1\n    # deep\nb: 2\n", |n| set(n, "a", "x\n"), "a: |\n  x\n# deep\nb: 2\n"),
        ("a: 1\n     \nb: 2\n", |n| set(n, "a", "x\n"), "a: |\n  x\n\nb: 2\n"),
        ("a: 1\n\nb: 2\n", |n| set(n, "a", "x\n\n"), "a: |+\n  x\n\nb: 2\n"),
        ("a: |+\n  x\n\nb: 2\n\nc: 3\n", |n| remove(n, "b"), "a: |+\n  x\n\nc: 3\n"),
        ("a: |+\n  x\n\n# end\n", |n| set(n, "b", 2), "a: |+\n  x\n\nb: 2\n# end\n"),
        ("a: |\n  x\n\n# end\n", |n| set(n, "b", 2), "a: |\n  x\nb: 2\n\n# end\n"),
        ("a: |\n    x\n  # foot\nb: 1\n", |n| set(n, "b", 2), "a: |\n    x\n  # foot\nb: 2\n"),
        ("- 1\n\n- |+\n  x\n", |n| reverse(n, ""), "- |+\n  x\n- 1\n"),
    ]);
}

#[test]
fn a_block_of_only_blank_lines_keeps_its_value() {
    check(&[
        ("a: |\n\nb: 1\n", |n| remove(n, "b"), "a: |\n\n"),
        ("a: |+\n\n\nb: 1\n", |n| remove(n, "a"), "b: 1\n"),
        ("a: |+\n\n", |n| set(n, "b", 1), "a: |+\n\nb: 1\n"),
        ("a: |+\n  ", |n| set(n, "b", 1), "a: |+\n  \nb: 1"),
        ("a: |+\n  x\n  ", |n| set(n, "b", 1), "a: |+\n  x\nb: 1\n  "),
    ]);
}

#[test]
fn a_document_in_a_string_keeps_its_format() {
    fn add(node: &mut Node) {
        at(node, "a", |text| text.edit_document(|root| root.set("k", "v")).unwrap());
    }
    check(&[
        ("a: |\n    # note\n    b: 1\n", add, "a: |\n    # note\n    b: 1\n    k: v\n"),
        ("a: |-\n  b: 1\n", add, "a: |-\n  b: 1\n  k: v\n"),
        ("a: '{\"b\":1}'\n", add, "a: '{\"b\":1,\"k\":\"v\"}'\n"),
        ("a: \"b: 1\\n\"\n", add, "a: \"b: 1\\nk: v\\n\"\n"),
        ("a: |\n  # only a note\n", add, "a: |\n  # only a note\n  k: v\n"),
        ("a: >\n  k:   v\n", add, "a: >\n  k:   v\n"),
    ]);
}

#[test]
fn a_string_that_holds_no_document_is_refused() {
    assert!(matches!(Node::from("words").view().document(), Err(NotADocument::Scalar)));
    assert!(matches!(Node::from(1).view().document(), Err(NotADocument::Scalar)));
    assert!(matches!(Node::from("a: [").view().document(), Err(NotADocument::Syntax(_))));
    assert!(matches!(Node::from("a: 1\n---\nb: 2").edit_document(|_| ()), Err(NotADocument::Syntax(_))));
}
