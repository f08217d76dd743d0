//! A selector in a path picks from a long list, which is indexed, the items that it picks when each is alone.
//!
//! An input is the selector without its brackets, a line `====`, and a list.

#![no_main]

use krm_fn::yaml::Node;
use krm_patch_fuzz::{SEPARATOR, apply, map, operations};

/// More items than a list has before it is indexed.
const LONG: usize = 40;

/// The items that are left after each of these selectors has removed all that it picks.
fn left(selectors: &[&str], items: Vec<Node>) -> Option<Vec<Node>> {
    let remove = |selector| {
        let path = format!("/items/[{selector}]");
        map([("op", "remove".into()), ("path", path.as_str().into()), ("all", true.into()), ("optional", true.into())])
    };
    let resource = map([("kind", "Lathe".into()), ("items", Node::list_of(items))]);
    let result = apply(operations(selectors.iter().map(remove)), &resource).ok()?;
    Some(result.view().get("items")?.items().map(|item| item.to_node()).collect())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((selector, list)) = text.split_once(SEPARATOR) else { return };
    let Ok(list) = Node::parse(list) else { return };
    let items: Vec<_> = list.view().items().take(4).map(|item| item.to_node()).collect();
    let alone: Option<Vec<_>> = items.iter().map(|item| left(&[selector], vec![item.clone()])).collect();
    let Some(alone) = alone else { return };
    let expected: Vec<_> = alone.into_iter().cycle().take(LONG).flatten().collect();

    // Only a search that is repeated gets an index, so searches that find nothing come first.
    let unmatched = selector.replacen('=', "=\u{e000}", 1);
    let is_unmatched = !selector.contains(['!', '\u{e000}', '/']) && selector.contains('=');
    let mut selectors = vec![unmatched.as_str(); if is_unmatched { 4 } else { 0 }];
    selectors.push(selector);
    if let Some(actual) = left(&selectors, items.into_iter().cycle().take(LONG).collect()) {
        assert_eq!(actual, expected);
    }
});
