//! Helpers for edits, and the check that the table-driven tests share.

use krm_fn::yaml::{Node, Stream};

use crate::random::edits::data_of;

pub type Edit<T = Node> = fn(&mut T);

/// A text, an edit of it, and the exact text afterwards.
pub type Case<'a, T = Node> = (&'a str, Edit<T>, &'a str);

/// Edits the first document of each case.
#[track_caller]
pub fn check(cases: &[Case<'_>]) {
    check_with(cases, |stream| &mut stream.documents_mut()[0].value);
}

/// Runs each case as it is, with a byte-order mark, and with each other line end.
#[track_caller]
pub fn check_with<T>(cases: &[Case<'_, T>], part: fn(&mut Stream) -> &mut T) {
    let failure = |&(input, edit, expected): &Case<'_, T>| {
        [("", "\n"), ("\u{feff}", "\n"), ("", "\r\n"), ("", "\r")].into_iter().find_map(|(mark, newline)| {
            let newline = if input.contains('\n') { newline } else { "\n" };
            let [input, expected] = [input, expected].map(|text| format!("{mark}{}", text.replace('\n', newline)));
            let mut stream = Stream::parse(input.as_str()).unwrap_or_else(|error| panic!("{input:?}: {error}"));
            assert_eq!(stream.to_string(), input);
            edit(part(&mut stream));
            let output = stream.to_string();
            let holds_the_data = Stream::parse(output.as_str()).is_ok_and(|read| data_of(&read) == data_of(&stream));
            (output != expected || !holds_the_data)
                .then(|| format!("   input {input:?}\n  output {output:?}\nexpected {expected:?}\n"))
        })
    };
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

pub fn yaml(text: &str) -> Node {
    Node::parse(text).unwrap()
}

/// The value of `v` in a text, as a patch would hand it over.
pub fn value_in(text: &str) -> Node {
    yaml(text).get("v").unwrap().to_node()
}

/// Runs `change` at a path such as `a/0/b`; the empty path is the node itself.
pub fn at(node: &mut Node, path: &str, change: impl FnOnce(&mut Node)) {
    if path.is_empty() {
        return change(node);
    }
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    match step.parse() {
        Ok(index) => node.edit_item(index, |item| at(item, rest, change)).unwrap(),
        Err(_) => node.edit(step, |value| at(value, rest, change)).unwrap(),
    }
}

pub fn set(node: &mut Node, path: &str, value: impl Into<Node>) {
    let (parent, step) = path.rsplit_once('/').unwrap_or(("", path));
    match step.parse::<usize>() {
        Ok(_) => at(node, path, |item| *item = value.into()),
        Err(_) => at(node, parent, |map| map.set(step, value)),
    }
}

pub fn remove(node: &mut Node, path: &str) {
    let (parent, step) = path.rsplit_once('/').unwrap_or(("", path));
    at(node, parent, |parent| match step.parse() {
        Ok(index) => drop(parent.edit_items(|items| items.remove(index))),
        Err(_) => drop(parent.remove(step).unwrap()),
    });
}

pub fn insert(node: &mut Node, list: &str, index: usize, value: impl Into<Node>) {
    at(node, list, |list| list.edit_items(|items| items.insert(index, value.into().into())));
}

pub fn reverse(node: &mut Node, list: &str) {
    at(node, list, |list| list.edit_items(|items| items.reverse()));
}
