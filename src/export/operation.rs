//! Plain RFC 6902 operations, written so that kustomize reads them as they are meant.

use std::sync::LazyLock;

use krm_fn::yaml::{Kind, Node, NodeRef};

use crate::path::Path;

/// A map whose flow style the short operations take.
static ONE_LINE: LazyLock<Node> = LazyLock::new(|| Node::parse("{op: test}").unwrap_or_else(|_| Node::map()));

/// Its paths have no labels, except `-` for the end of a list.
pub(super) enum Operation {
    /// kustomize takes a missing key for `null`.
    Test(Path, Node),
    Add(Path, Node),
    Replace(Path, Node),
    Remove(Path),
    Move {
        from: Path,
        to: Path,
    },
    Copy {
        from: Path,
        to: Path,
    },
}

/// The text of a JSON patch. It is block YAML, since kustomize compares values differently in text that starts with `[`.
pub(super) fn patch_text(operations: &[Operation]) -> String {
    let patch = Node::list_of(operations.iter().map(Operation::to_node));
    let last =
        std::iter::successors(Some(patch.view()), |value| value.children().last()).last().map_or("", NodeRef::text);
    let would_be_trimmed = last.contains('\n') && last.ends_with(char::is_whitespace);
    patch.view().to_yaml()
        + if would_be_trimmed { "# This line keeps kustomize from trimming the value above.\n" } else { "" }
}

impl Operation {
    /// As an item of a patch: on one line, unless its value takes several.
    fn to_node(&self) -> Node {
        let (op, from, path, value) = match self {
            Self::Test(path, value) => ("test", None, path, Some(rebuilt(value.view(), as_kustomize_reads))),
            Self::Add(path, value) => ("add", None, path, Some(rebuilt(value.view(), scalar))),
            Self::Replace(path, value) => ("replace", None, path, Some(rebuilt(value.view(), scalar))),
            Self::Remove(path) => ("remove", None, path, None),
            Self::Move { from, to } => ("move", Some(from), to, None),
            Self::Copy { from, to } => ("copy", Some(from), to, None),
        };
        let is_short = value.as_ref().map(Node::view).is_none_or(|it| it.is_empty() && !it.text().contains('\n'));
        let pointer = |path: &Path| Node::from(path.to_string());
        let members =
            [("op", Some(op.into())), ("from", from.map(pointer)), ("path", Some(pointer(path))), ("value", value)];
        let node: Node = members.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        if is_short { node.written_like(ONE_LINE.view()) } else { node }
    }
}

/// The data alone. Comments may hold anything, and kustomize would read some spellings differently.
fn rebuilt(value: NodeRef<'_>, scalar: fn(NodeRef<'_>) -> Node) -> Node {
    match value.kind() {
        Kind::Map => value.fields().map(|(key, field)| (key, rebuilt(field, scalar))).collect(),
        Kind::List => Node::list_of(value.items().map(|item| rebuilt(item, scalar))),
        _ => scalar(value),
    }
}

fn scalar(value: NodeRef<'_>) -> Node {
    let number = || Node::number(&value.as_number()?);
    let typed = value.as_bool().map(Node::from).or_else(number).or_else(|| value.is_null().then(Node::null));
    typed.unwrap_or_else(|| value.text().into())
}

/// In a manifest, kustomize reads a plain `yes` as a string, and a plain date as a time.
fn as_kustomize_reads(value: NodeRef<'_>) -> Node {
    match value.text() {
        text if value.is_ambiguous_bool() => text.into(),
        text if value.is_ambiguous_date() && text.len() == "2000-01-01".len() => format!("{text}T00:00:00Z").into(),
        _ => scalar(value),
    }
}
