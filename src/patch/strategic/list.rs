//! Decides what happens where a list of the patch meets a list of the resource.

use krm_fn::yaml::NodeRef;

use super::directive::{self, Directive};
use super::keyed::KeyedMerge;
use super::unkeyed::{self, Scalars};
use super::{Existing, Mode, Request};
use crate::align::ItemKey;
use crate::edit::Editable;
use crate::loss;
use crate::patch::{Context, ListBasis};
use crate::problem::MergeFault;
use crate::schema::{DeclaredKey, Identity, KeySource, KindClass, ListSchema, Placement, SchemaCursor};

/// A list of a patch, with what is known of the list that it meets.
pub(super) struct PatchList<'a, 'n> {
    /// The list, or the `$setElementOrder` that stands for it.
    pub node: NodeRef<'n>,
    /// Without the item that is only a `$patch`.
    pub items: Vec<NodeRef<'n>>,
    /// Where `$patch: append` or `prepend` puts new items.
    pub end: Option<Placement>,
    /// Its `$setElementOrder`.
    pub order: Option<NodeRef<'n>>,
    pub cursor: SchemaCursor<'a>,
    pub schema: ListSchema<'a>,
    pub key: ItemKey<'a>,
    pub mode: Mode,
}

enum Strategy {
    ByKey,
    Add(Scalars),
    Replace(ListBasis),
    /// The patch's only item is for the list's only item.
    OnlyItem,
    /// A directive inside an item needs to know which item it is for.
    NoKey,
}

impl PatchList<'_, '_> {
    /// Whether the API rejects an item that lacks the first part of the list's key.
    pub fn requires_first_part(&self) -> bool {
        matches!(self.schema.key, Some((_, KeySource::BuiltIn)))
    }

    fn strategy(&self, base: &Editable<'_>) -> Strategy {
        let request = self.mode.request;
        let is_merged_by_kubernetes = self.cursor.class == KindClass::BuiltIn && self.schema.key.is_some();
        let empties = self.node.is_empty() && !is_merged_by_kubernetes && request != Request::MergeThis;
        let has_inner_directive = || self.items.iter().any(|&item| directive::is_anywhere_in(item));
        let deletes = || self.items.iter().any(|&item| directive::of(item) == Some(Directive::Delete));
        match self.key {
            _ if request == Request::Replace || empties => Strategy::Replace(ListBasis::ReplacedOnRequest),
            ItemKey::Declared(DeclaredKey::LoneContainer) if self.end.is_some() => Strategy::Add(Scalars::EachOnce),
            ItemKey::Declared(_) => Strategy::ByKey,
            _ if self.end.is_some() && !deletes() => Strategy::Add(Scalars::AsOneRun),
            ItemKey::Identity(_) if request != Request::Nothing || has_inner_directive() => Strategy::ByKey,
            _ if has_inner_directive() && !base.view().is_empty() => match (base.view().len(), self.items.len()) {
                (1, 1) if !deletes() => Strategy::OnlyItem,
                _ => Strategy::NoKey,
            },
            _ if request != Request::MergeThis => Strategy::Replace(ListBasis::Replaced),
            _ if loss::is_command_line(base.at.field_name()) => Strategy::Add(Scalars::AsOneRun),
            _ => Strategy::Add(Scalars::EachOnce),
        }
    }
}

/// Applies a list of the patch, its `$setElementOrder`, or both.
pub(super) fn merge<'a, 'n>(
    cx: &mut Context<'a>,
    base: &mut Editable<'_>,
    patch: Option<NodeRef<'n>>,
    order: Option<NodeRef<'n>>,
    cursor: SchemaCursor<'a>,
    mode: Mode,
) {
    let Some(node) = patch.or(order) else { return };
    let items: Vec<_> =
        patch.into_iter().flat_map(NodeRef::items).filter(|&item| !directive::is_marker(item)).collect();
    let schema = cx.list_schema(base.at, cursor, Some(base.view()), &items);
    let key = ItemKey::of(&schema, || Identity::of_list(base.at.field_name(), base.view()));
    let end = match patch.and_then(directive::of) {
        Some(Directive::Append) => Some(Placement::Last),
        Some(Directive::Prepend) => Some(Placement::First),
        _ => None,
    };
    let list = PatchList { node, items, end, order, cursor, schema, key, mode };
    match patch.map_or(Strategy::ByKey, |_| list.strategy(base)) {
        Strategy::ByKey => merge_by_key(cx, base, &list),
        Strategy::Add(scalars) => unkeyed::add(cx, base, &list, scalars),
        Strategy::Replace(basis) => unkeyed::replace(cx, base, &list, basis),
        Strategy::OnlyItem => {
            cx.log_list(base, ListBasis::OnlyItem, node);
            base.item(0, None, |item| super::merge(cx, item, list.items[0], list.schema.items, mode.inner()));
        }
        Strategy::NoKey => cx.report(base.at, MergeFault::NoKeyToMergeBy, node),
    }
    let is_ordered = matches!(key, ItemKey::Declared(_)) && mode.request != Request::Replace;
    if patch.is_some() && order.is_some() && !is_ordered {
        merge(cx, base, None, order, cursor, Mode::PLAIN);
    }
}

fn merge_by_key<'a>(cx: &mut Context<'a>, base: &mut Editable<'_>, list: &PatchList<'a, '_>) {
    let basis = match (list.key, list.schema.key) {
        (ItemKey::Identity(identity), _) => Some(ListBasis::Identity(identity.parts)),
        (_, Some((DeclaredKey::Fields(fields), source))) => Some(ListBasis::Key(fields.into(), source)),
        (_, declared) => declared.map(|(_, source)| ListBasis::Key(Box::default(), source)),
    };
    basis.into_iter().for_each(|basis| cx.log_list(base, basis, list.node));
    let is_bare_brackets = list.node.is_empty() && list.order.is_none() && list.mode.request != Request::MergeThis;
    if is_bare_brackets && !base.view().is_empty() && list.mode.existing == Existing::Overwrite {
        let problem = cx.problem(base.at, MergeFault::EmptyListChangesNothing, list.node);
        cx.raise(problem.suggest_dropping(list.node, directive::list_with([], Directive::Replace)));
    }
    KeyedMerge::run(cx, base, list);
}
