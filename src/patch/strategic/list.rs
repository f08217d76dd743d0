//! What happens where two lists meet: merge by key, add, or replace.

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::{Node, NodeRef};

use super::directive::{self, Word};
use super::keyed::{KeyedMerge, key_is_missing};
use super::{Asked, Existing, Mode};
use crate::patch::editor::Editor;
use crate::patch::event::{EventKind, ListBasis};
use crate::patch::finder::{Finder, Found, positions_of, sorted};
use crate::patch::item_key::ItemKey;
use crate::patch::loss;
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
    pub order: Option<NodeRef<'n>>,
    pub schema: ListSchema<'a>,
    pub mode: Mode,
}

impl PatchList<'_, '_> {
    /// Whether the API rejects an item that lacks the first part of the list's key.
    pub fn requires_first_part(&self) -> bool {
        matches!(self.schema.key, Some((_, KeySource::BuiltIn)))
    }
}

impl<'a> Editor<'a> {
    pub(super) fn merge_list(&mut self, base: &mut Node, patch: NodeRef<'_>, place: SchemaCursor<'a>, mode: Mode) {
        self.meet_lists(base, Some(patch), None, place, mode);
    }

    /// Merges the field `key` of a patch that also has a `$setElementOrder` for it, or only that.
    pub(super) fn merge_list_in_order(
        &mut self,
        map: &mut Node,
        key: &str,
        patch: Option<NodeRef<'_>>,
        order: NodeRef<'_>,
        place: SchemaCursor<'a>,
        mode: Mode,
    ) {
        if map.get(key).is_some_and(NodeRef::is_list) && !patch.is_some_and(directive::is_removal) {
            let mode = patch.map_or(mode, |patch| mode.heeding(patch));
            self.in_field(map, key, |editor, base| editor.meet_lists(base, patch, Some(order), place.field(key), mode));
        } else if let Some(patch) = patch {
            self.merge_field(map, key, patch, place, mode);
            if map.get(key).is_some_and(NodeRef::is_list) {
                self.merge_list_in_order(map, key, None, order, place, mode);
            }
        }
    }

    fn meet_lists<'n>(
        &mut self,
        base: &mut Node,
        patch: Option<NodeRef<'n>>,
        order: Option<NodeRef<'n>>,
        place: SchemaCursor<'a>,
        mode: Mode,
    ) {
        let Some(node) = patch.or(order) else { return };
        let items: Vec<_> =
            patch.into_iter().flat_map(NodeRef::items).filter(|&item| !directive::is_marker(item)).collect();
        let schema = self.list_schema(place, Some(base.view()), &items);
        let key = ItemKey::of(&schema, || Identity::of_list(self.field_name(), base.view()));
        let end = match patch.and_then(directive::word_on) {
            Some(Word::Append) => Some(Placement::Last),
            Some(Word::Prepend) => Some(Placement::First),
            _ => None,
        };
        let list = PatchList { node, items, end, order, schema, mode };
        let empties =
            patch.is_some_and(NodeRef::is_empty) && place.class != KindClass::BuiltIn && mode.asked != Asked::MergeThis;
        let is_asked_by_item = || list.items.iter().any(|&item| directive::holds_directive(item));
        let deletes = || list.items.iter().any(|&item| directive::word_on(item) == Some(Word::Delete));
        let is_command_line = matches!(self.field_name(), "args" | "command");
        match key {
            _ if patch.is_none() => self.merge_keyed(base, &list, key),
            _ if mode.asked == Asked::Replace || empties => {
                self.replace_list(base, &list, place, ListBasis::ReplacedOnRequest)
            }
            ItemKey::Declared(DeclaredKey::LoneContainer) if end.is_some() => {
                self.add_items(base, &list, key, Scalars::EachOnce)
            }
            ItemKey::Declared(_) => self.merge_keyed(base, &list, key),
            _ if end.is_some() && !deletes() => self.add_items(base, &list, key, Scalars::AsOneRun),
            ItemKey::Identity(_) if mode.asked != Asked::Nothing || is_asked_by_item() => {
                self.merge_keyed(base, &list, key)
            }
            _ if is_asked_by_item() && !base.view().is_empty() => self.report(MergeFault::NoKeyToMergeBy, node),
            _ if mode.asked == Asked::MergeThis => {
                self.add_items(base, &list, key, if is_command_line { Scalars::AsOneRun } else { Scalars::EachOnce });
            }
            _ => self.replace_list(base, &list, place, ListBasis::Replaced),
        }
        let is_ordered = matches!(key, ItemKey::Declared(_)) && mode.asked != Asked::Replace;
        if patch.is_some() && order.is_some() && !is_ordered {
            self.meet_lists(base, None, order, place, Mode::PLAIN);
        }
    }

    fn merge_keyed(&mut self, base: &mut Node, list: &PatchList<'a, '_>, key: ItemKey<'a>) {
        let basis = match (key, list.schema.key) {
            (ItemKey::Identity(identity), _) => Some(ListBasis::Identity(identity.parts)),
            (_, Some((DeclaredKey::Fields(fields), origin))) => Some(ListBasis::Key(fields.into(), origin)),
            (_, declared) => declared.map(|(_, origin)| ListBasis::Key(Box::default(), origin)),
        };
        basis.into_iter().for_each(|basis| self.log(EventKind::ListMet(basis), list.node));
        if list.node.is_empty()
            && list.order.is_none()
            && !base.view().is_empty()
            && list.mode.asked != Asked::MergeThis
        {
            let problem = self.problem(MergeFault::EmptyListChangesNothing, list.node);
            self.raise(problem.suggest(list.node, directive::list_saying([], Word::Replace)));
        }
        KeyedMerge::run(self, base, list, key);
    }

    fn replace_list(&mut self, base: &mut Node, list: &PatchList<'a, '_>, place: SchemaCursor<'a>, basis: ListBasis) {
        if list.mode.existing == Existing::Keep && !base.view().is_empty() {
            return;
        }
        // In a list with no key each item is a value, nulls and all.
        let is_plain = list.schema.key.is_none() && !list.items.iter().any(|&item| directive::holds_directive(item));
        let items =
            if is_plain { self.conform_items(&list.items, place, Some(base.view())) } else { self.create_items(list) };
        let new = Node::list_of(items).written_like(list.node);
        if basis == ListBasis::Replaced && !self.setting.options.allow_overwrite && !base.view().is_empty() {
            self.guard_replacement(base.view(), new.view(), list, place);
        }
        self.log(EventKind::ListMet(basis), list.node);
        self.put(base, new, list.node);
    }

    fn guard_replacement(
        &mut self,
        base: NodeRef<'_>,
        new: NodeRef<'_>,
        list: &PatchList<'a, '_>,
        place: SchemaCursor<'a>,
    ) {
        let field = self.field_name();
        let is_guarded = place.class != KindClass::BuiltIn || field == "volumeClaimTemplates";
        let has_identity = list.schema.key.is_none() && Identity::of_list(field, base).is_some();
        let lost = (is_guarded && has_identity).then(|| loss::lost(base, new, field)).filter(|lost| lost.count > 0);
        let fault = match lost {
            Some(lost) => MergeFault::ListWouldLose { lost },
            // Items that were paired by their identity and lost nothing have not shrunk.
            None if !(is_guarded && has_identity) && loss::shrinks(base, new) => MergeFault::ListShrinks,
            None => return,
        };
        let saying = |word| directive::list_saying(list.items.iter().copied(), word).written_like(list.node);
        self.raise(
            self.problem(fault, list.node)
                .suggest(list.node, saying(Word::Merge))
                .suggest(list.node, saying(Word::Replace)),
        );
    }

    /// The patch's items as new ones, without those that delete.
    fn create_items(&mut self, list: &PatchList<'a, '_>) -> Vec<Node> {
        let key = ItemKey::of(&list.schema, || Identity::of(self.field_name(), list.items.iter().copied()));
        let kept = list.items.iter().enumerate().filter(|(_, item)| directive::word_on(**item) != Some(Word::Delete));
        let create = |(index, &item)| {
            if list.requires_first_part() && key.lacks_first_part(item) {
                self.report(key_is_missing(key), item);
            }
            self.at_step(&key.label(item, index), |editor| editor.create(item, list.schema.items, Mode::PLAIN))
        };
        kept.filter_map(create).collect()
    }

    /// Adds what is not there yet, and edits nothing.
    fn add_items(&mut self, base: &mut Node, list: &PatchList<'a, '_>, key: ItemKey<'a>, scalars: Scalars) {
        let candidates = self.create_items(list);
        let is_in_run = |item: &Node| scalars == Scalars::AsOneRun && item.kind().is_scalar();
        let run: Vec<_> = candidates.iter().filter(|item| is_in_run(item)).map(Node::view).collect();
        let holds_run = holds_run(base.view(), &run);
        let mut seen = HashSet::default();
        let mut new: Vec<_> = candidates.iter().collect();
        new.retain(|&item| match is_in_run(item) {
            true => !holds_run,
            false => seen.insert(item.view()) && positions_of(base.view(), item.view()).next().is_none(),
        });

        let length = base.view().len();
        let first = if list.end == Some(Placement::First) { 0 } else { length };
        self.findings.items_moved |= first < length && !new.is_empty();
        self.log(EventKind::ListMet(ListBasis::Added), list.node);
        for (item, position) in new.into_iter().zip(first..) {
            if self.at_step(&key.label(item.view(), position), |editor| editor.admit(None, item, list.node)) {
                base.insert_item(position, item.clone());
            }
        }
    }

    /// `$deleteFromPrimitiveList`.
    pub(super) fn delete_values(&mut self, list: &mut Node, values: NodeRef<'_>) {
        let mut finder = Finder::new(ItemKey::None, list.view().len());
        for value in values.items() {
            let Found::Items(found) = finder.find(list.view(), value) else { continue };
            for index in found {
                finder.gone.insert(index);
                self.findings.items_moved |= index + 1 < finder.base_length;
                let old = list.view().item(index).map(Node::from);
                self.at_step(&ItemKey::None.label(value, index), |editor| editor.log_change(old, None, value));
            }
        }
        sorted(finder.gone).into_iter().rev().for_each(|index| _ = list.remove_item(index));
    }
}

/// Whether `run` stands in `list`, in one piece. Spelling both as text lets the string search do this in linear time.
fn holds_run(list: NodeRef<'_>, run: &[NodeRef<'_>]) -> bool {
    /// A value that stands in the list more often than this, as `--set` may, is no better a guide than any other.
    const COMMON: usize = 32;
    let Some(&rarest) = run.iter().min_by_key(|&&value| positions_of(list, value).take(COMMON).count()) else {
        return true;
    };
    let positions = sorted(positions_of(list, rarest));
    let Some((first, last)) = positions.first().zip(positions.last()) else { return false };
    let around = (first.saturating_sub(run.len())..last + run.len()).filter_map(|index| list.item(index));
    let numbers: HashMap<_, _> = run.iter().zip(1..).collect();
    let spelt = |item| format!("<{}>", numbers.get(&item).unwrap_or(&0));
    around.map(spelt).collect::<String>().contains(&run.iter().copied().map(spelt).collect::<String>())
}

/// How scalars are added to a list with no key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scalars {
    EachOnce,
    /// Together or not at all, since a command line repeats words: `--set a --set b`.
    AsOneRun,
}
