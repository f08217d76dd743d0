//! An edit reaches only the place that it names, and aliases are written out only as far as that takes.

use crate::support::*;

#[test]
fn an_alias_stays_while_its_anchor_is_unchanged() {
    check(&[
        ("a: &x {k: 1}\nb: *x\n", |n| set(n, "c", 2), "a: &x {k: 1}\nb: *x\nc: 2\n"),
        ("a: &x\n  k: 1\nb: *x\nc: *x\n", |n| set(n, "b/k", 2), "a: &x\n  k: 1\nb:\n  k: 2\nc: *x\n"),
        ("a: &x\n  k: &y 1\n  l: 2\nb: *y\n", |n| set(n, "a/l", 3), "a: &x\n  k: &y 1\n  l: 3\nb: *y\n"),
        ("- 0\n- a: &x 1\n  b: *x\n", |n| reverse(n, ""), "- a: &x 1\n  b: *x\n- 0\n"),
    ]);
}

#[test]
fn an_alias_keeps_its_value_when_its_anchor_changes() {
    check(&[
        ("a: &x 1\nb: *x # note\n", |n| set(n, "a", 2), "a: 2\nb: 1 # note\n"),
        ("a: &x\n  k: 1\nb: *x\n", |n| set(n, "a/k", 2), "a: &x\n  k: 2\nb:\n  k: 1\n"),
        ("a: &x [1]\nb: {c: *x}\n", |n| remove(n, "a"), "b: {c: [1]}\n"),
        ("- &x 1\n- *x\n", |n| reverse(n, ""), "- 1\n- &x 1\n"),
        ("- &x 1\n- *x\n- &x 2\n", |n| n.edit_items(|items| items.swap(0, 2)), "- &x 2\n- 1\n- &x 1\n"),
        ("a: &x k\n*x : 1\n", |n| remove(n, "a"), "k : 1\n"),
        ("a: &x 1\n", |n| set(n, "b", yaml("c: &x 2\nd: *x")), "a: &x 1\nb:\n  c: 2\n  d: 2\n"),
    ]);
}

#[test]
fn merged_keys_are_overridden_or_written_out() {
    const TEXT: &str = "a: &x {k: 1, l: 2}\nb:\n  # base\n  <<: *x\n  m: 3\n";
    check(&[
        (TEXT, |n| set(n, "b/k", 5), "a: &x {k: 1, l: 2}\nb:\n  # base\n  <<: *x\n  m: 3\n  k: 5\n"),
        (TEXT, |n| remove(n, "b/m"), "a: &x {k: 1, l: 2}\nb:\n  # base\n  <<: *x\n"),
        (TEXT, |n| remove(n, "b/k"), "a: &x {k: 1, l: 2}\nb:\n  # base\n  l: 2\n  m: 3\n"),
        (TEXT, |n| set(n, "a/k", 5), "a: &x {k: 5, l: 2}\nb:\n  # base\n  k: 1\n  l: 2\n  m: 3\n"),
        ("a: &x {k: 1, l: 2}\nb: {<<: *x, k: 3}\n", |n| remove(n, "b/k"), "a: &x {k: 1, l: 2}\nb: {l: 2}\n"),
        ("a: &x {k: 1}\nb:\n  !!merge <<: *x\n", |n| set(n, "b/l", 2), "a: &x {k: 1}\nb:\n  !!merge <<: *x\n  l: 2\n"),
        ("a: &x {k: 1}\n<<: *x\n", |n| set(n, "b", 2), "a: &x {k: 1}\n<<: *x\nb: 2\n"),
        ("a: &x {k: 1}\n<<: *x\n", |n| remove(n, "a"), "<<: {k: 1}\n"),
        ("<<: 1\n", |n| set(n, "<<", yaml("{k: 1}")), "\"<<\": {k: 1}\n"),
    ]);
}
