//! The last resort: patches at the end of a config that turn krm-patch's result into today's.

use krm_fn::Resource;
use krm_fn::yaml::Node;

use crate::migrate::compare::{Mismatch, Step, path_of};

const COMMENT: &str = "# Keeps what kustomize made of the patches above. Remove it to get what they say.\n";

/// The entry for the mismatches of one resource.
pub(super) fn entry(mismatches: &[Mismatch]) -> Option<Node> {
    let first = mismatches.first()?;
    let patch = match (first.steps.is_empty(), &first.today) {
        (true, Some(_)) => return None,
        (true, None) => Node::from_iter([("$patch", "delete")]),
        (false, _) => Node::list_of(mismatches.iter().flat_map(operations)),
    };
    let text = format!("{COMMENT}{}", patch.view().to_yaml());
    Some(Node::from_iter([("target", target(&first.resource)), ("patch", text.into())]))
}

fn operations(mismatch: &Mismatch) -> Vec<Node> {
    let Some(mut places) = mismatch.new_places() else { return vec![operation(mismatch)] };
    let list = path_of(&mismatch.steps);
    let mut moves = Vec::new();
    for to in 0..places.len() {
        if let Some(from) = places.iter().position(|&place| place == to).filter(|&from| from != to) {
            places[to..=from].rotate_right(1);
            let (from, to) = (format!("{list}/{from}"), format!("{list}/{to}"));
            moves.push(Node::from_iter([("op", "move"), ("from", &from), ("path", &to)]));
        }
    }
    moves
}

fn operation(mismatch: &Mismatch) -> Node {
    let mut steps = mismatch.steps.clone();
    let op = match (&mismatch.ours, &mismatch.today, steps.last_mut()) {
        (None, _, Some(Step::Item { label, .. })) => {
            *label = None;
            "add"
        }
        (None, ..) => "add",
        (_, None, _) => "remove",
        _ => "replace",
    };
    let mut operation = Node::from_iter([("op", op), ("path", &path_of(&steps).to_string())]);
    if let Some(value) = &mismatch.today {
        operation.set("value", value.clone());
    }
    operation
}

fn target(resource: &Resource) -> Node {
    let fields = [
        ("group", resource.api_version().group),
        ("kind", resource.kind()),
        ("name", resource.name()),
        ("namespace", resource.effective_namespace()),
    ];
    let stated = fields.into_iter().filter(|(_, text)| !["", Resource::NO_NAMESPACE].contains(text));
    // A dash is special only between brackets.
    stated.map(|(field, text)| (field, regex_lite::escape(text).replace("\\-", "-"))).collect()
}
