//! A value on its way from a patch into a resource. It keeps its type and spelling, unless that would be wrong there.

use krm_fn::Host;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::{Context, Numbers};
use crate::align::{Alignment, ItemKey};
use crate::document;
use crate::path::{Format, Location};
use crate::problem::ValueFault;
use crate::schema::{Expected, Identity, SchemaCursor};

/// `value` as it is to be written at `at`, over `old`. Nulls and `$` keys in it are data.
pub(super) fn conform<'a>(
    cx: &mut Context<'a>,
    at: Location<'_>,
    value: NodeRef<'_>,
    schema: SchemaCursor<'a>,
    old: Option<NodeRef<'_>>,
) -> Node {
    if cx.settings.options.strict && cx.settings.options.allow_invalid {
        return value.to_node();
    }
    check_kind(cx, at, value, schema);
    let mut result = value.to_node();
    match value.kind() {
        Kind::Map => {
            for (key, child) in value.fields() {
                let conformed = conform(cx, at.key(key), child, schema.field(key), old.and_then(|old| old.get(key)));
                result.edit(key, |slot| *slot = conformed);
            }
        }
        Kind::List => {
            let conformed = conform_items(cx, at, value, &Vec::from_iter(value.items()), schema, old);
            result.edit_items(|slots| slots.iter_mut().zip(conformed).for_each(|(slot, item)| slot.value = item));
        }
        _ => {
            if let Some(requoted) = requote(cx, at, value, schema, old) {
                cx.requoted_scalars += 1;
                result = requoted.written_like(value);
            }
        }
    }
    result
}

/// These `items` of the patch's `list`, as they are to replace the list `old`.
pub(super) fn conform_items<'a>(
    cx: &mut Context<'a>,
    at: Location<'_>,
    list: NodeRef<'_>,
    items: &[NodeRef<'_>],
    schema: SchemaCursor<'a>,
    old: Option<NodeRef<'_>>,
) -> Vec<Node> {
    let field = at.field_name();
    let schema = schema.list(field, None, items.iter().copied());
    let key = ItemKey::of(&schema, || Identity::of(field, items.iter().copied()));
    let old_items: Vec<_> = old.into_iter().flat_map(NodeRef::items).collect();
    let alignment =
        old.and_then(|old| Some(Alignment::by_identity(Identity::of_list(field, old)?, old, items.iter().copied())));
    // Past the end of a list of scalars, its last item is the guide to types.
    let last = old_items.last().copied().filter(|last| last.kind().is_scalar());
    let conform_item = |(index, &item)| {
        let old_index = alignment.as_ref().map_or(Some(index), |alignment| alignment.old_of[index]);
        let old = old_index.and_then(|index| old_items.get(index).copied()).or(last);
        let label = (list.len() == items.len()).then(|| key.label(list, index)).flatten();
        conform(cx, at.item(index, label.as_deref()), item, schema.items, old)
    };
    items.iter().enumerate().map(conform_item).collect()
}

/// The scalar with quotes, or as a plain boolean, where the patch's spelling would be misread.
fn requote(
    cx: &mut Context<'_>,
    at: Location<'_>,
    value: NodeRef<'_>,
    schema: SchemaCursor<'_>,
    old: Option<NodeRef<'_>>,
) -> Option<Node> {
    let in_text_format = document::format_around(at).is_some_and(Format::has_only_strings).then_some(Expected::String);
    let expected = in_text_format.or(schema.expected()).filter(|&expected| expected != Expected::Anything);
    let old_string = old.and_then(NodeRef::as_str);
    let as_string = || Node::from(value.text());
    if value.is_ambiguous_bool() {
        let as_bool = Node::from(value.as_bool() == Some(true));
        return match (expected, old.map(NodeRef::kind)) {
            (Some(Expected::String | Expected::NumberOrString), _) | (None, Some(Kind::String)) => Some(as_string()),
            (Some(Expected::Boolean), _) | (None, Some(Kind::Bool)) => Some(as_bool),
            _ => {
                let problem = cx.problem(at, ValueFault::AmbiguousBool { word: value.to_node() }, value);
                cx.raise(problem.suggest(value, as_bool).suggest(value, as_string()));
                None
            }
        };
    }
    let is_normalized = cx.numbers == Numbers::Normalized;
    match (value.kind(), expected) {
        (Kind::Number, Some(Expected::String)) if is_normalized => {
            cx.report(at, ValueFault::NormalizedNumber, value);
            None
        }
        (Kind::Number | Kind::Bool, Some(Expected::String)) => Some(as_string()),
        (Kind::Number, None) => {
            let old = old_string?;
            let spelling_matters =
                old.contains('.') || value.text().contains('.') || (old.len() > 1 && old.starts_with('0'));
            if is_normalized && spelling_matters {
                cx.report(at, ValueFault::NumberMayBeNormalized, value);
            }
            (value.as_number().as_deref() != Some(value.text())).then(as_string)
        }
        (Kind::String, _) if value.is_ambiguous_date() => {
            (cx.settings.host == Host::Kustomize || expected == Some(Expected::String) || old_string.is_some())
                .then(as_string)
        }
        _ => None,
    }
}

/// Refuses a map or list where a built-in type wants a string. Other wrong types are found in the result.
pub(super) fn check_kind(cx: &mut Context<'_>, at: Location<'_>, value: NodeRef<'_>, schema: SchemaCursor<'_>) {
    let wants_string = schema.is_built_in() && schema.expected() == Some(Expected::String);
    if wants_string && !value.kind().is_scalar() && !cx.settings.options.allow_invalid {
        let fault = ValueFault::StringWanted { found: value.kind() };
        cx.raise(cx.problem(at, fault, value).suggest(value, as_text(value)));
    }
}

/// A map or list as the string that its author may have meant.
fn as_text(value: NodeRef<'_>) -> Node {
    let written = value.span().map(|span| span.text()).filter(|text| text.starts_with(['{', '[']));
    written.map_or_else(|| value.to_yaml().into(), Node::from)
}
