//! The three patch types, each a function of a tree, a patch and a schema. All of them write through one [`Editor`].

mod budget;
mod containers;
mod editor;
mod event;
mod finder;
mod item_key;
mod json;
mod loss;
mod merge;
mod merge_key;
mod options;
mod pairing;
mod protected;
mod strategic;
mod values;

use krm_fn::yaml::{Kind, Node, NodeRef};

pub(crate) use budget::Budget;
pub(crate) use editor::{Editor, Findings, Numbers, Setting};
pub(crate) use event::{Event, EventKind, ListBasis};
pub(crate) use finder::{Finder, Found};
pub(crate) use item_key::{ItemKey, item_label};
pub(crate) use json::{ListStep, Operation, Pointer, Purpose, Read, Selector, Syntax, stable_spelling};
pub(crate) use merge_key::MergeKey;
pub(crate) use options::{OPTIONS, Options, PatchType};
pub(crate) use protected::own_data;

use crate::problem::{PatchFault, Problem};
use crate::schema::SchemaCursor;

/// One document of a patch, checked and ready to apply.
#[derive(Debug)]
pub(crate) enum Body {
    Strategic(Node),
    /// A strategic patch whose root says `$patch: delete`.
    Delete(Node),
    Merge(Node),
    Json(Box<[json::Operation]>),
}

/// What became of a resource that a patch matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The patch was applied, which may have changed nothing.
    Applied,
    /// An optional `test` failed, so the patch left the resource alone.
    Skipped,
    /// The patch deleted it.
    Deleted,
    /// The patch met an error.
    Failed,
}

impl Body {
    /// Checks a document, and adds to `problems` all that is wrong with it whatever the resource.
    pub fn compile(
        document: NodeRef<'_>,
        stated: Option<PatchType>,
        options: Options,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        check_keys(document, problems);
        match (stated, document.kind()) {
            (None | Some(PatchType::Json), Kind::List) => Some(Self::Json(json::compile(document, options, problems))),
            (Some(PatchType::Merge), Kind::Map) => Some(Self::Merge(document.to_node())),
            // One operation without its dash would otherwise be merged in as three fields.
            (None, Kind::Map) if document.get("op").is_some() && document.get("path").is_some() => {
                let fault = PatchFault::NotAPatch { found: Kind::Map, wanted: Some(Kind::List) };
                problems.push(Problem::new(fault).at(document).suggest(document, Node::list_of([document])));
                None
            }
            (None | Some(PatchType::Strategic), Kind::Map) => {
                strategic::check(document, problems);
                Some(if strategic::is_removal(document) { Self::Delete } else { Self::Strategic }(document.to_node()))
            }
            (_, found) => {
                let wanted = stated.map(|stated| if stated == PatchType::Json { Kind::List } else { Kind::Map });
                problems.push(Problem::new(PatchFault::NotAPatch { found, wanted }).at(document));
                None
            }
        }
    }

    /// Applies the patch to `node`, which stands at `place`.
    pub fn apply<'a>(&self, editor: &mut Editor<'a>, node: &mut Node, place: SchemaCursor<'a>) -> Verdict {
        editor.protects_header = !matches!(self, Self::Json(_));
        match self {
            Self::Strategic(patch) => editor.merge_value(node, patch.view(), place, strategic::Mode::PLAIN),
            Self::Merge(patch) => editor.merge_patch(node, patch.view(), place),
            Self::Json(operations) => return json::apply(operations, editor, node, place),
            Self::Delete(patch) => {
                editor.log_change(Some(node.clone()), None, patch.view());
                return Verdict::Deleted;
            }
        }
        Verdict::Applied
    }

    /// Whether applying these in turn may end in [`Verdict::Skipped`] after something has been written.
    pub fn may_need_undoing<'b>(bodies: impl Iterator<Item = &'b Self>) -> bool {
        let mut may_have_written = false;
        for body in bodies {
            let Self::Json(operations) = body else {
                may_have_written = true;
                continue;
            };
            for operation in operations {
                if may_have_written && operation.is_optional_test() {
                    return true;
                }
                may_have_written |= !operation.is_test();
            }
        }
        false
    }

    /// Whether applying may change which resource this is.
    pub fn may_rename(&self, options: Options, renaming: Renaming) -> bool {
        match self {
            Self::Json(operations) => operations.iter().any(|operation| operation.may_rename(renaming)),
            _ => {
                options.allow_name_change
                    || options.allow_kind_change
                    || (options.allow_namespace_change && renaming == Renaming::Anything)
            }
        }
    }
}

/// Which changes of identity count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Renaming {
    Anything,
    BeyondNamespace,
}

fn check_keys(node: NodeRef<'_>, problems: &mut Vec<Problem>) {
    problems.extend(
        node.repeated_key().map(|key| Problem::new(PatchFault::RepeatedKey { key: key.text().to_owned() }).at(key)),
    );
    // Text from a web page: the key lands further out than it seems, and its parent becomes a null that removes.
    let is_misindented = |key: &NodeRef<'_>| key.span().is_some_and(|span| span.text().starts_with('\u{a0}'));
    let misindented = node.children().filter_map(NodeRef::key).find(is_misindented);
    problems.extend(misindented.map(|key| Problem::new(PatchFault::IndentedWithNoBreakSpace).at(key)));
    node.children().for_each(|child| check_keys(child, problems));
}

/// A copy of a map of a patch with one key spelt differently, for a correction.
fn with_key_renamed(map: NodeRef<'_>, from: &str, to: &str) -> Node {
    map.fields().map(|(key, value)| (if key == from { to } else { key }, value)).collect::<Node>().written_like(map)
}
