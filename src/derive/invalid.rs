//! What a config needs to give a result that Kubernetes would reject, since that result is what was asked for.

use krm_fn::Resource;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::operation::{Action, Operation, patch_of};
use crate::path::{Location, Path};
use crate::problem::{Fault, Problem, ValueFault};

pub(crate) const OPTION: &str = "allowInvalid";

/// The index of the entry that an error blames, if [`OPTION`] would lift that error.
pub(crate) fn entry_of(problem: &Problem) -> Option<usize> {
    let is_lifted = matches!(problem.fault, Fault::Validity(_) | Fault::Value(ValueFault::StringWanted { .. }));
    problem.origin.as_ref().filter(|_| is_lifted && problem.is_error())?.patch?.checked_sub(1)
}

/// Where `got` has a string and `wanted` a number or boolean. A patch quotes those where the schema wants a string.
pub(crate) fn quoted_paths(got: &Resource, wanted: &Resource) -> Vec<Path> {
    let mut paths = Vec::new();
    collect_quoted(got.root.view(), wanted.root.view(), Location::ROOT, &mut paths);
    paths
}

fn collect_quoted(got: NodeRef<'_>, wanted: NodeRef<'_>, at: Location<'_>, paths: &mut Vec<Path>) {
    if got.kind() == Kind::String && matches!(wanted.kind(), Kind::Number | Kind::Bool) {
        paths.push(at.to_path());
    }
    for (key, got, wanted) in got.fields().filter_map(|(key, got)| Some((key, got, wanted.get(key)?))) {
        collect_quoted(got, wanted, at.key(key), paths);
    }
    for (index, (got, wanted)) in got.items().zip(wanted.items()).enumerate() {
        collect_quoted(got, wanted, at.item(index, None), paths);
    }
}

/// The JSON patch that takes the quotes off again, in an entry [`with_exact_types`].
pub(crate) fn unquoting_patch(paths: &[Path], got: &Resource, wanted: &Resource) -> String {
    let operations = |path: &Path| {
        let test = Operation::new(Action::Test(path.find_in(got.root.view())?.to_node()));
        Some([test.under(path), Operation::replace(path.find_in(wanted.root.view())?).under(path)])
    };
    patch_of(&Vec::from_iter(paths.iter().filter_map(operations).flatten())).view().to_yaml()
}

/// An entry with the two options under which every value keeps its type.
pub(crate) fn with_exact_types(mut entry: Node) -> Node {
    ["strict", OPTION].into_iter().for_each(|option| entry.set_path(&["options", option], true));
    entry
}
