//! The last resort: patches at the end of a config that turn krm-patch's result into today's.

use krm_fn::Resource;
use krm_fn::yaml::Node;

use crate::migrate::compare::Mismatch;
use crate::path::Step;

const COMMENT: &str = "# Keeps what kustomize made of the patches above. Remove it to get what they say.\n";

/// The entry for the mismatches of one resource.
pub(super) fn entry(mismatches: &[Mismatch]) -> Option<Node> {
    let first = mismatches.first()?;
    let patch = match (first.path.is_root(), &first.today) {
        (true, Some(_)) => return None,
        (true, None) => Node::from_iter([("$patch", "delete")]),
        (false, _) => Node::list_of(mismatches.iter().flat_map(operations)),
    };
    let text = format!("{COMMENT}{}", patch.view().to_yaml());
    Some(Node::from_iter([("target", target(&first.resource)), ("patch", text.into())]))
}

fn operations(mismatch: &Mismatch) -> Vec<Node> {
    let Some(mut places) = mismatch.indexes_today.clone() else { return vec![operation(mismatch)] };
    let item = |index| mismatch.path.join(Step::Item { index, label: None }).to_string();
    let mut moves = Vec::new();
    for to in 0..places.len() {
        if let Some(from) = places.iter().position(|&place| place == to).filter(|&from| from != to) {
            places[to..=from].rotate_right(1);
            let (from, to) = (item(from), item(to));
            moves.push(Node::from_iter([("op", "move"), ("from", &from), ("path", &to)]));
        }
    }
    moves
}

fn operation(mismatch: &Mismatch) -> Node {
    let (op, path) = match (&mismatch.ours, &mismatch.today, mismatch.path.last()) {
        (None, _, Some(last)) => ("add", mismatch.path.prefix(mismatch.path.depth() - 1).join(last.unlabelled())),
        (_, None, _) => ("remove", mismatch.path.clone()),
        _ => ("replace", mismatch.path.clone()),
    };
    let mut operation = Node::from_iter([("op", op), ("path", &path.to_string())]);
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
