//! The `$` keys of a strategic patch: reading them, and checking them once.

use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};

use crate::nearest::{is_typo, near_miss};
use crate::patch::with_key_renamed;
use crate::problem::{DirectiveFault, PatchFault, Problem};

pub(super) const PATCH: &str = "$patch";
pub(super) const RETAIN_KEYS: &str = "$retainKeys";
pub(super) const SET_ELEMENT_ORDER: &str = "$setElementOrder/";
pub(super) const DELETE_FROM_PRIMITIVE_LIST: &str = "$deleteFromPrimitiveList/";

/// A value of `$patch`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Directive {
    Delete,
    Replace,
    Merge,
    Append,
    Prepend,
}

impl Directive {
    const ALL: [Self; 5] = [Self::Delete, Self::Replace, Self::Merge, Self::Append, Self::Prepend];

    fn as_str(self) -> &'static str {
        match self {
            Self::Delete => "delete",
            Self::Replace => "replace",
            Self::Merge => "merge",
            Self::Append => "append",
            Self::Prepend => "prepend",
        }
    }

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|directive| directive.as_str() == text)
    }
}

/// Any other key that starts with `$` is data.
pub(super) fn is_key(key: &str) -> bool {
    key.starts_with('$')
        && (key == PATCH
            || key == RETAIN_KEYS
            || key.starts_with(SET_ELEMENT_ORDER)
            || key.starts_with(DELETE_FROM_PRIMITIVE_LIST))
}

/// The directive that a key is a typo of.
fn misspelled(key: &str) -> Option<String> {
    let (name, field) = key.split_at(key.find('/').map_or(key.len(), |slash| slash + 1));
    let directives = [PATCH, RETAIN_KEYS, SET_ELEMENT_ORDER, DELETE_FROM_PRIMITIVE_LIST];
    let meant = directives.into_iter().find(|known| key.starts_with('$') && is_typo(name, known));
    meant.map(|meant| [meant, field].concat())
}

/// Whether a list item is only a `$patch`, and so applies to the whole list.
pub(super) fn is_marker(item: NodeRef<'_>) -> bool {
    item.get(PATCH).is_some() && item.fields().nth(1).is_none()
}

/// The `$patch` of this map or list itself.
pub(super) fn of(patch: NodeRef<'_>) -> Option<Directive> {
    let holder = if patch.is_list() { patch.items().find(|&item| is_marker(item))? } else { patch };
    Directive::parse(holder.get(PATCH)?.text())
}

pub(in crate::patch) fn is_removal(patch: NodeRef<'_>) -> bool {
    patch.is_null() || of(patch) == Some(Directive::Delete)
}

pub(super) fn is_anywhere_in(patch: NodeRef<'_>) -> bool {
    patch.fields().any(|(key, _)| is_key(key)) || patch.children().any(is_anywhere_in)
}

/// A list of these items and one that holds the directive, for a correction.
pub(super) fn list_with<'n>(items: impl IntoIterator<Item = NodeRef<'n>>, directive: Directive) -> Node {
    Node::list_of(items.into_iter().map(Node::from).chain([Node::from_iter([(PATCH, directive.as_str())])]))
}

/// Finds each directive that is wrong whatever it is applied to.
pub(in crate::patch) fn check(patch: NodeRef<'_>, problems: &mut Vec<Problem>) {
    let bad = |fault| Problem::new(PatchFault::BadDirective(fault));
    if let Some(value) = patch.get(PATCH) {
        match Directive::parse(value.text()) {
            None => {
                let meant = near_miss(value.text(), Directive::ALL.map(Directive::as_str))
                    .or((value.text() == "remove").then_some("delete"));
                let problem = bad(DirectiveFault::UnknownValue { value: value.to_node() }).at(value);
                problems.push(meant.into_iter().fold(problem, |problem, meant| problem.suggest(value, meant.into())));
            }
            Some(directive @ (Directive::Append | Directive::Prepend))
                if !is_marker(patch) || patch.key().is_some() =>
            {
                problems.push(bad(DirectiveFault::OnlyInLists { value: directive.as_str() }).at(value));
            }
            Some(_) => {}
        }
    }
    for (key, value) in patch.fields().filter(|(key, value)| is_key(key) && *key != PATCH && !value.is_list()) {
        let problem = bad(DirectiveFault::WantsList { directive: key.to_owned() }).at_key_of(value);
        problems.push(if value.is_null() { problem } else { problem.suggest(value, Node::list_of([value])) });
    }
    for (key, value) in patch.fields() {
        if let Some(meant) = misspelled(key) {
            let problem = bad(DirectiveFault::Typo { key: key.to_owned(), meant: meant.clone() }).at_key_of(value);
            problems.push(problem.suggest(patch, with_key_renamed(patch, key, &meant)));
        }
    }
    if let Some(retained) = patch.get(RETAIN_KEYS).filter(|retained| retained.is_list()) {
        let set = patch.fields().filter(|&(key, value)| !is_key(key) && !is_removal(value));
        let names: HashSet<_> = retained.items().map(NodeRef::text).collect();
        for (key, value) in set.filter(|(key, _)| !names.contains(key)) {
            let mut with_key = retained.to_node();
            with_key.push(key);
            problems.push(
                bad(DirectiveFault::NotRetained { key: key.to_owned() }).at_key_of(value).suggest(retained, with_key),
            );
        }
    }
    let mut markers = patch.items().filter(|&item| is_marker(item));
    if let Some(first) = markers.next() {
        problems.extend(markers.find(|&other| other != first).map(|other| bad(DirectiveFault::Conflicting).at(other)));
        if of(first) == Some(Directive::Delete) && patch.items().any(|item| !is_marker(item)) {
            problems.push(bad(DirectiveFault::DeleteBesideItems).at(first));
        }
    }
    patch.children().for_each(|child| check(child, problems));
}
