//! Reading values: types, equality and spans.

use std::collections::HashSet;

use krm_fn::yaml::Kind;

use crate::support::*;

#[test]
fn scalars_are_typed_as_kubernetes_types_them() {
    let cases: [(Kind, &[&str]); 4] = [
        (Kind::Null, &["", "~", "NULL"]),
        (Kind::Bool, &["true", "No", "y", "OFF", "!!bool 'true'"]),
        (Kind::Number, &["0644", "1e3", "-.5", "1_000", ".inf", "!!int '7'"]),
        (Kind::String, &["'1'", "!!str 1", "1.2.3", "12:30", "2001-12-14", "tRUE", "|\n  1", "!!str"]),
    ];
    for (kind, spellings) in cases {
        for spelling in spellings {
            assert_eq!(value_in(&format!("v: {spelling}")).kind(), kind, "{spelling}");
        }
    }
}

#[test]
fn what_yaml_versions_disagree_on_is_flagged() {
    let flags = |text| (yaml(text).view().is_ambiguous_bool(), yaml(text).view().is_ambiguous_date());
    assert_eq!(["on", "2001-12-14"].map(flags), [(true, false), (false, true)]);
    assert_eq!(["true", "'on'", "'2001-12-14'"].map(flags), [(false, false); 3]);
}

#[test]
fn values_compare_and_hash_as_data() {
    let count = |texts: [&str; 2]| texts.map(yaml).into_iter().collect::<HashSet<_>>().len();
    assert_eq!([["{a: 1, b: [x]}", "b: ['x']\na: 1.0"], ["yes", "true"], ["0x10", "16"]].map(count), [1; 3]);
    assert_eq!([["1", "'1'"], ["[1, 2]", "[2, 1]"], ["{}", "[]"], ["{a: ~}", "{}"]].map(count), [2; 4]);
}

#[test]
fn a_clone_sees_no_later_edit() {
    let mut node = yaml("a: {b: 1}");
    set(&mut node, "a/b", 2);
    let clone = node.clone();
    set(&mut node, "a/b", 3);
    assert_eq!((clone, node), (yaml("a: {b: 2}"), yaml("a: {b: 3}")));
}

#[test]
fn a_span_covers_the_value_and_no_more() {
    for (text, spelling, line) in [
        ("u: é\r\nv: &x !!str 'b' # note\r\n", "'b'", 2),
        ("v:\n  - 1\n  - 2 # note\n\nw: 3\n", "- 1\n  - 2", 2),
        ("v: |\n  text\n\n# note\n", "|\n  text", 1),
        ("u: 1\nv: # note\n\nw: 3\n", "", 2),
        ("{u: 1,\n v: ,\n w: 3}", "", 2),
    ] {
        let value = value_in(text);
        let span = value.view().span().unwrap();
        assert_eq!((&span.source()[span.range()], span.line()), (spelling, line), "{text:?}");
    }
}

#[test]
fn a_repeated_key_can_be_found() {
    assert_eq!(yaml("b: 0\na: 1\n'a': 2").view().repeated_key().unwrap().span().unwrap().line(), 2);
    assert_eq!(yaml("<<: {a: 1}\na: 2").view().repeated_key(), None);
    assert_eq!(yaml(&"- a\n".repeat(99)).view().repeated_key(), None);
}
