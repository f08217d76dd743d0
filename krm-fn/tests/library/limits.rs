//! Texts that would take too much time or memory are refused before they do.

use std::io::{self, Read};

use krm_fn::yaml::SyntaxErrorKind::{self, AliasExpansion, TooDeep, TooLarge};
use krm_fn::yaml::{MAX_DEPTH, Node, Stream};

use crate::support::yaml;

fn refusal(text: String) -> Option<SyntaxErrorKind> {
    Stream::parse(text).err().map(|error| error.kind)
}

/// Anchored values, each made by `link` from an alias to the one before.
fn chain(length: usize, link: impl Fn(&str, usize) -> String) -> String {
    let links = (1..=length).map(|n| format!("k{n}: &a{n} {}\n", link(&format!("*a{}", n - 1), n)));
    format!("k0: &a0 {{k: v}}\n{}", links.collect::<String>())
}

#[test]
fn nesting_is_limited_in_every_form() {
    let forms: [fn(usize) -> String; 4] = [
        |depth| "[".repeat(depth) + &"]".repeat(depth),
        |depth| "- ".repeat(depth) + "a",
        |depth| (0..depth).map(|level| format!("{:level$}a:\n", "")).collect(),
        |depth| "- ".repeat(100) + &"{a: ".repeat(depth - 100) + &"}".repeat(depth - 100),
    ];
    for form in forms {
        let deepest = yaml(&form(MAX_DEPTH));
        assert_eq!(yaml(&deepest.view().to_yaml()), deepest);
        assert_eq!(refusal(form(MAX_DEPTH + 1)), Some(TooDeep));
        assert_eq!(refusal(form(2000)), Some(TooDeep));
    }
    assert_eq!(refusal(chain(300, |alias, _| format!("[{alias}]"))), Some(TooDeep));
}

#[test]
fn aliases_that_multiply_are_refused() {
    for text in [
        chain(30, |alias, _| format!("[{}]", [alias; 9].join(", "))),
        chain(60, |alias, _| format!("{{<<: [{alias}, {alias}]}}")),
        chain(250, |alias, n| format!("{{<<: {alias}, k{n}: 1, long{n}: {}}}", "x".repeat(200))),
        format!("a: &a {}\nb: [{}]", "x".repeat(9000), "*a, ".repeat(200)),
        format!("{}{{a: [{}]}}{}", "{<<: ".repeat(250), "1,".repeat(41_000), "}".repeat(250)),
    ] {
        assert_eq!(refusal(text), Some(AliasExpansion));
    }
}

#[test]
fn ordinary_use_of_aliases_is_within_the_limits() {
    let root = yaml(&chain(40, |alias, n| format!("{{<<: {alias}, k{n}: 1}}")));
    assert_eq!(root.get("k40").unwrap().len(), 41);
}

#[test]
#[ignore = "needs 1 GiB of memory"]
fn an_endless_input_is_refused() {
    assert_eq!(Stream::read(b"a: ".chain(io::repeat(b'x'))).unwrap().unwrap_err().kind, TooLarge);
}

#[test]
fn wide_collections_are_read_and_edited_by_key_and_index() {
    const COUNT: usize = 2000;
    let mut map = yaml(&format!("<<: {{base: 1}}\n{}", (0..COUNT).map(|n| format!("k{n}: {n}\n")).collect::<String>()));
    let list = yaml(&Node::list_of(map.view().children()).view().to_json());
    for n in 0..COUNT {
        assert_eq!(map.remove(&format!("k{n}")).unwrap().view(), list.view().item(n + 1).unwrap());
    }
    assert_eq!((map.view().to_yaml().as_str(), list.view().item(COUNT + 1)), ("base: 1\n", None));
}

#[test]
fn values_and_distances_around_sixteen_bits_are_read_whole() {
    for size in [65_533, 65_535, 65_536] {
        let (long, escaped) = ("x".repeat(size), "\"\\t\",".repeat(size));
        let text =
            format!("first: &first [1]\nplain: {long}\nquoted: '{long}'\nmany: [{escaped}\"\\n\"]\nlast: *first\n");
        let mut stream = Stream::parse(text.as_str()).unwrap();
        let root = &mut stream.documents_mut()[0].value;
        assert!(["plain", "quoted"].iter().all(|key| root.get(key).unwrap().text() == long));
        assert_eq!(root.get("many").unwrap().item(size).unwrap().text(), "\n");
        assert_eq!(root.get("last"), root.get("first"));
        root.set("new", 1);
        assert!(stream.to_string() == text + "new: 1\n");
    }
}
