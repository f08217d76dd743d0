//! Streams: markers, directives, and documents that come and go.

use krm_fn::yaml::{Item, Stream};

use crate::support::*;

#[track_caller]
fn check_documents(cases: &[Case<'_, Vec<Item>>]) {
    check_with(cases, Stream::documents_mut);
}

#[test]
fn markers_and_empty_documents_stay() {
    check_documents(&[
        (
            "--- # one\na: 1\n...\n---\n---\nb: 2\n",
            |d| d[2].value.set("c", 3),
            "--- # one\na: 1\n...\n---\n---\nb: 2\nc: 3\n",
        ),
        ("%YAML 1.1\n---\na: 1\n...\n", |d| d[0].value.set("b", 2), "%YAML 1.1\n---\na: 1\nb: 2\n...\n"),
        ("--- {a: 1}\n", |d| d[0].value = yaml("b: 2"), "---\nb: 2\n"),
        ("---\n---\nb: 2\n", |d| d[0].value.set("a", 1), "---\na: 1\n---\nb: 2\n"),
    ]);
}

#[test]
fn a_removed_document_takes_its_comments_and_leaves_those_of_the_file() {
    check_documents(&[
        ("# licence\n\n# one\na: 1\n---\nb: 2\n", |d| drop(d.remove(0)), "# licence\n\n---\nb: 2\n"),
        ("a: 1\n---\n# two\nb: 2\n---\nc: 3\n", |d| drop(d.remove(1)), "a: 1\n---\nc: 3\n"),
        ("a: 1\n---\nb: 2\n...\nc: 3\n", |d| drop(d.remove(1)), "a: 1\n---\nc: 3\n"),
        ("a: 1\n---\nb: 2\n...\n%YAML 1.1\n---\nc: 3\n", |d| drop(d.remove(1)), "a: 1\n...\n%YAML 1.1\n---\nc: 3\n"),
        ("a: 1\n---\nb: 2\n...\n\u{feff}c: 3\n", |d| drop(d.remove(1)), "a: 1\n...\n\u{feff}c: 3\n"),
        ("...\n%YAML 1.1\n---\na: 1\n", |d| d[0] = yaml("b: 2").into(), "...\nb: 2\n"),
        ("a: |\n  x\n\n---\nb: 2\n\t", |d| drop(d.remove(1)), "a: |\n  x\n"),
        ("a: 1\n", Vec::clear, ""),
    ]);
}

#[test]
fn documents_are_added_and_moved() {
    check_documents(&[
        ("a: 1\n", |d| d.push(yaml("b: 2 # two").into()), "a: 1\n---\nb: 2 # two\n"),
        ("a: 1\n", |d| d.insert(0, yaml("b: 2").into()), "b: 2\n---\na: 1\n"),
        ("a:\n    b: 1\n", |d| d.push(yaml("c:\n d: 2").into()), "a:\n    b: 1\n---\nc:\n    d: 2\n"),
        ("", |d| d.push(yaml("b: 2").into()), "b: 2\n"),
        ("# \u{feff}", |d| d.push(yaml("b: 2").into()), "# \u{feff}\nb: 2"),
        ("a\n\u{feff}", |d| d.push(yaml("b").into()), "a\n\u{feff}\n---\nb"),
        ("a\n...\n...\nb\n", |d| d.insert(1, yaml("c").into()), "a\n...\n...\n---\nc\n---\nb\n"),
        ("# note\n", |d| d.push(yaml("b: 2").into()), "# note\nb: 2\n"),
        ("a: |+\n\n  ", |d| d.push(yaml("b: 2").into()), "a: |+\n\n---\nb: 2\n  "),
        ("a: 1\n---\nb: 2", |d| d.reverse(), "---\nb: 2\n---\na: 1"),
    ]);
}

#[test]
fn a_large_text_is_edited_and_written_in_parts() {
    let items = "- name: web # note\n  args: [a, b]\n".repeat(5000);
    let mut stream = Stream::parse(format!("items:\n{items}last: 1")).unwrap();
    let root = &mut stream.documents_mut()[0].value;
    assert_eq!(root.get("items").unwrap().len(), 5000);
    set(root, "items/4999/more", 2);
    let mut written = Vec::new();
    stream.write_to(&mut written).unwrap();
    assert!(written == format!("items:\n{items}  more: 2\nlast: 1").as_bytes());
}
