//! The three patch types. Each takes a value, a patch and a schema, and writes only through the editor.

mod containers;
mod context;
mod documents;
mod expressions;
mod json;
mod merge;
mod options;
mod removals;
mod strategic;
mod string_data;
mod values;

use krm_fn::Host;
use krm_fn::yaml::{Kind, Node, NodeRef};

pub(crate) use self::context::{Context, ListBasis, ListMerge, Log, MergeKey, Numbers, Settings, Source};
use self::expressions::Expressions;
pub(crate) use self::expressions::WrittenExpression;
pub(crate) use self::json::{COMMON_MEMBERS, OPS, Operation, Purpose, Read, stable_spelling};
pub(crate) use self::options::{OPTIONS, Options, PatchType};
use crate::edit::{Budget, Editable, HeaderAccess};
use crate::problem::{PatchFault, Problem};
use crate::schema::{SchemaCursor, WellKnownKind};

/// One document of a patch, checked and ready to apply.
#[derive(Debug)]
pub(crate) enum Body {
    Strategic(Node, Expressions),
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
        check_yaml(document, problems);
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
                Some(match strategic::is_removal(document) {
                    true => Self::Delete(document.to_node()),
                    false => Self::Strategic(document.to_node(), Expressions::compile(document, problems)),
                })
            }
            (_, found) => {
                let wanted = stated.map(|stated| if stated == PatchType::Json { Kind::List } else { Kind::Map });
                problems.push(Problem::new(PatchFault::NotAPatch { found, wanted }).at(document));
                None
            }
        }
    }

    /// Applies the patch to `start`, whose schema is `schema`.
    pub fn apply<'a>(&self, cx: &mut Context<'a>, start: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Verdict {
        let secret = string_data::secret_before(cx, start);
        let verdict = self.write(cx, start, schema);
        if let Some(before) = secret.filter(|_| verdict == Verdict::Applied) {
            string_data::check(cx, before.view(), start);
        }
        verdict
    }

    fn write<'a>(&self, cx: &mut Context<'a>, start: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Verdict {
        let options = cx.settings.options;
        cx.editor.header = match self {
            Self::Json(_) => HeaderAccess::Data,
            _ => HeaderAccess::Selector {
                may_change_kind: options.allow_kind_change,
                may_change_name: options.allow_name_change,
                may_change_namespace: options.allow_namespace_change,
            },
        };
        match self {
            Self::Strategic(patch, expressions) => {
                match expressions.resolve(cx, start.at, (patch.view(), Some(start.view())), schema) {
                    Ok(patch) => strategic::merge(cx, start, patch.view(), schema, strategic::Mode::PLAIN),
                    Err(problem) => cx.raise(*problem),
                }
            }
            Self::Merge(patch) => merge::merge(cx, start, patch.view(), schema),
            Self::Json(operations) => return json::apply(cx, start, operations, schema),
            Self::Delete(patch) => {
                cx.editor.delete_resource(start, patch.view());
                return Verdict::Deleted;
            }
        }
        Verdict::Applied
    }

    /// What the patch makes of `value`, a part of a resource under `keys`, with default options. `None` if it has no result.
    pub fn try_on(&self, value: NodeRef<'_>, keys: &[&str], schema: SchemaCursor<'_>) -> Option<(Node, Vec<Problem>)> {
        let mut budget = Budget::default();
        budget.start_patch(usize::MAX);
        let settings = Settings {
            options: Options::default(),
            host: Host::Other,
            merge_keys: Vec::new(),
            start_depth: keys.len(),
            kind: WellKnownKind::Other,
            sources: &[],
        };
        let mut cx = Context::new(settings, &mut budget);
        let mut root = keys.iter().rev().fold(value.to_node(), |inner, key| Node::from_iter([(key, inner)]));
        Editable::root(&mut root)
            .field_at(keys, &mut |start| self.apply(&mut cx, start, schema))
            .filter(|&verdict| verdict == Verdict::Applied)?;
        Some((root.view().get_path(keys)?.to_node(), cx.finish().problems))
    }

    /// The operations of a JSON patch.
    pub fn operations(&self) -> &[Operation] {
        if let Self::Json(operations) = self { operations } else { &[] }
    }

    pub fn expression_count(&self) -> usize {
        match self {
            Self::Strategic(_, expressions) => expressions.len(),
            _ => self.operations().iter().map(Operation::expression_count).sum(),
        }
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

fn check_yaml(node: NodeRef<'_>, problems: &mut Vec<Problem>) {
    problems.extend(
        node.repeated_key().map(|key| Problem::new(PatchFault::RepeatedKey { key: key.text().to_owned() }).at(key)),
    );
    // Text from a web page: the key lands further out than it seems, and its parent becomes a null that removes.
    let is_misindented = |key: &NodeRef<'_>| key.span().is_some_and(|span| span.text().starts_with('\u{a0}'));
    let misindented = node.children().filter_map(NodeRef::key).find(is_misindented);
    problems.extend(misindented.map(|key| Problem::new(PatchFault::IndentedWithNoBreakSpace).at(key)));
    // A password such as `!x9` is a tag to YAML, and the value is empty.
    let is_only_tag =
        node.kind().is_scalar() && node.text().is_empty() && node.tag().is_some_and(|tag| !tag.starts_with("!!"));
    problems.extend(is_only_tag.then(|| Problem::new(PatchFault::TagWithoutValue).at(node)));
    node.children().for_each(|child| check_yaml(child, problems));
}

/// A copy of a map of a patch with one key spelt differently, for a correction.
pub(crate) fn with_key_renamed(map: NodeRef<'_>, from: &str, to: &str) -> Node {
    map.fields().map(|(key, value)| (if key == from { to } else { key }, value)).collect::<Node>().written_like(map)
}
