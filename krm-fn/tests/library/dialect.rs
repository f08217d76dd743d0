//! Text that Kubernetes and the YAML specification read differently.

use krm_fn::yaml::{Node, Stream};

use crate::support::*;

#[test]
fn what_only_kubernetes_accepts_is_read() {
    for (text, json) in [
        ("[kubectl, apply, -f, -]", r#"["kubectl", "apply", "-f", "-"]"#),
        ("[-, {a: -}, [-], '-]', b -]", r#"["-", {"a": "-"}, ["-"], "-]", "b -"]"#),
        (r#"{"it\'s": "\\\'é\'\n", b: '\'}"#, r#"{"it's": "\\'é'\n", "b": "\\"}"#),
        ("a: \"x\"# é\nb: ['#',#c\n  2]#d\n", r##"{"a": "x", "b": ["#", 2]}"##),
        ("---\n\u{feff}a: 1\nb: 2\n", r#"{"a": 1, "b": 2}"#),
    ] {
        assert_eq!(Node::parse(text).unwrap().view().to_json(), json);
        assert_eq!(Stream::parse(text).unwrap().to_string(), text);
    }
}

#[test]
fn any_number_of_documents_may_have_such_text() {
    let stream = Stream::parse("---\nargs: [-f, -]\n".repeat(5000)).unwrap();
    assert_eq!(stream.roots().filter(|root| root.view().to_json() == r#"{"args": ["-f", "-"]}"#).count(), 5000);
}

#[test]
fn such_text_can_be_edited() {
    check(&[
        ("a: [-f, -]\n", |n| insert(n, "a", 2, "b"), "a: [-f, -, b]\n"),
        ("a: \"it\\'s\" # note\n", |n| set(n, "a", 1), "a: 1 # note\n"),
        ("a: 1\n", |n| set(n, "a", value_in(r#"v: "it\'s""#)), "a: \"it's\"\n"),
        ("a: \"x\"# note\n", |n| set(n, "a", "b"), "a: b # note\n"),
        ("a: \"x\"# note\n", |n| set(n, "a", "b\nc\n"), "a: | # note\n  b\n  c\n"),
        ("a: 1\n", |n| set(n, "b", yaml("c: [1]# note\nd: '2'# too")), "a: 1\nb:\n  c: [1] # note\n  d: '2' # too\n"),
        ("['x'# note\n]\n", |n| set(n, "0", "b"), "[b # note\n]\n"),
        ("['x',# note\n 2]\n", |n| remove(n, "1"), "['x' # note\n ]\n"),
    ]);
}

#[test]
fn a_byte_order_mark_after_a_separator_stays_at_the_start_of_its_document() {
    let mut stream = Stream::parse("a: 1\n---\n\u{feff}b: 2\nc: 3\n").unwrap();
    stream.documents_mut()[1].value.remove("b");
    assert_eq!(stream.to_string(), "a: 1\n---\n\u{feff}c: 3\n");
    // kubectl accepts no mark after a separator that is the file's first line.
    stream.documents_mut().remove(0);
    assert_eq!(stream.to_string(), "c: 3\n");
}

/// Kubernetes accepts a line that starts with a tab only after a plain scalar.
#[test]
fn tabs_on_blank_lines_go_when_the_text_before_them_changes() {
    const TEXT: &str = "a: '1'\nb: x\n  \t\n  \t# note\nc: z\n";
    check(&[
        (TEXT, |n| set(n, "a", 2), "a: 2\nb: x\n  \t\n  \t# note\nc: z\n"),
        (TEXT, |n| set(n, "c", 2), "a: '1'\nb: x\n  \t\n  \t# note\nc: 2\n"),
        (TEXT, |n| set(n, "b", "3"), "a: '1'\nb: \"3\"\n  \n  # note\nc: z\n"),
        ("a: '1'\nb: x\n  \t\nc: z\n", |n| remove(n, "b"), "a: '1'\n  \nc: z\n"),
        ("a: x\n  \t\n", |n| set(n, "b", "3"), "a: x\nb: \"3\"\n  \n"),
    ]);
}

#[test]
fn a_merge_key_overrides_the_keys_before_it() {
    let root = yaml("a: &a {k: 1, l: 1}\nb: &b {l: 2, m: 2, o: 2}\nc: {m: 3, p: 3, <<: [*a, *b], k: 4, <<: {o: 5}}");
    assert_eq!(root.get("c").unwrap().to_json(), r#"{"p": 3, "l": 1, "m": 2, "k": 4, "o": 5}"#);
    const TEXT: &str = "a: &x {k: 1}\nb:\n  k: 2\n  <<: *x\n";
    check(&[
        (TEXT, |n| set(n, "b/l", 3), "a: &x {k: 1}\nb:\n  k: 2\n  <<: *x\n  l: 3\n"),
        (TEXT, |n| set(n, "b/k", 3), "a: &x {k: 1}\nb:\n  <<: *x\n  k: 3\n"),
        (TEXT, |n| set(n, "a/k", 3), "a: &x {k: 3}\nb:\n  k: 1\n"),
        (TEXT, |n| ["a/k", "b/l"].into_iter().for_each(|path| set(n, path, 3)), "a: &x {k: 3}\nb:\n  k: 1\n  l: 3\n"),
    ]);
}

#[test]
fn a_key_never_starts_a_line_with_a_separator() {
    check(&[("a: 1\n", |n| set(n, "---b", 2), "a: 1\n\"---b\": 2\n")]);
}
