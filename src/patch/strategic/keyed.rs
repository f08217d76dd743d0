//! Merging a list item by item, by a key or an identity.

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::{Node, NodeRef};

use super::directive::{self, Word};
use super::env_order::{self, References};
use super::list::PatchList;
use super::order::{self, Outline};
use super::{Asked, Existing};
use crate::nearest::near_miss;
use crate::patch::editor::Editor;
use crate::patch::event::EventKind;
use crate::patch::finder::{Finder, Found, sorted};
use crate::patch::item_key::{ItemKey, is_same_key, part_of};
use crate::problem::{MergeFault, Named};
use crate::schema::{DeclaredKey, Place};

/// New items gather at the end and deleted ones stay, until [`KeyedMerge::arrange`] puts all in their places.
pub(super) struct KeyedMerge<'m, 'a, 'n> {
    editor: &'m mut Editor<'a>,
    base: &'m mut Node,
    list: &'m PatchList<'a, 'n>,
    key: ItemKey<'a>,
    finder: Finder<'a>,
    /// Whether some item of the base lacks the list's identity.
    has_nameless_item: bool,
    /// The items that the patch names.
    named: HashSet<usize>,
    /// The same in the patch's order, with one for all that share a key.
    in_patch_order: Vec<usize>,
}

impl<'m, 'a, 'n> KeyedMerge<'m, 'a, 'n> {
    pub fn run(editor: &'m mut Editor<'a>, base: &'m mut Node, list: &'m PatchList<'a, 'n>, key: ItemKey<'a>) {
        let items = base.view();
        let is_by_fields = matches!(key, ItemKey::Declared(DeclaredKey::Fields(_)));
        if is_by_fields && !list.items.is_empty() && items.any_item(("keyless", key), |item| key.is_missing_in(item)) {
            editor.report(MergeFault::BaseItemLacksKey { key: key_name(key) }, list.node);
        }
        let has_nameless_item = matches!(key, ItemKey::Identity(identity)
            if items.any_item(("nameless", key), |item| !identity.is_held_by(item)));
        let finder = Finder::new(key, items.len());
        let (named, in_patch_order) = Default::default();
        let mut merge = Self { editor, base, list, key, finder, has_nameless_item, named, in_patch_order };
        list.items.iter().for_each(|&item| merge.take(item));
        merge.arrange();
    }

    fn take(&mut self, patch: NodeRef<'n>) {
        let deletes = directive::word_on(patch) == Some(Word::Delete);
        let label = |index| self.key.label(patch, index);
        match self.finder.find(self.base.view(), patch) {
            Found::Ambiguous(fits) => self.editor.report(self.fits_several(label(fits.len())), patch),
            Found::Nothing
                if self.key.is_missing_in(patch)
                    || (self.list.requires_first_part() && self.key.lacks_first_part(patch)) =>
            {
                self.editor.report(key_is_missing(self.key), patch);
            }
            Found::Nothing if self.edits_nameless_item(patch) => {
                self.editor.report(MergeFault::NoKeyToMergeBy, self.list.node)
            }
            Found::Nothing if deletes => self.editor.report(MergeFault::NothingToDelete { item: label(0) }, patch),
            Found::Nothing => self.add(patch),
            Found::Items(_) if deletes && self.list.mode.existing == Existing::Keep => {}
            Found::Items(found) if deletes => found.into_iter().for_each(|index| self.delete(index, patch)),
            Found::Items(found) => self.edit(&found, patch),
        }
    }

    /// Whether an item with no identity has a directive that is meant for an existing one, and so cannot find it.
    fn edits_nameless_item(&self, patch: NodeRef<'_>) -> bool {
        let ItemKey::Identity(identity) = self.key else { return false };
        !identity.is_held_by(patch)
            && (directive::word_on(patch) == Some(Word::Delete)
                || (directive::holds_directive(patch) && self.has_nameless_item))
    }

    fn fits_several(&self, item: String) -> MergeFault {
        MergeFault::ItemFitsSeveral { item, key: self.key.parts().map(str::to_owned).collect() }
    }

    fn item(&self, index: usize) -> Option<NodeRef<'_>> {
        self.base.view().item(index)
    }

    fn label(&self, index: usize) -> String {
        self.item(index).map(|item| self.key.label(item, index)).unwrap_or_default()
    }

    fn delete(&mut self, index: usize, patch: NodeRef<'_>) {
        self.finder.gone.insert(index);
        let old = self.item(index).map(Node::from);
        self.editor.at_step(&self.label(index), |editor| editor.log_change(old, None, patch));
    }

    fn add(&mut self, patch: NodeRef<'_>) {
        let (place, mode) = (self.list.schema.items, self.list.mode.inner());
        let present = (0..self.finder.base_length).filter(|index| !self.finder.gone.contains(index));
        if self.editor.refuses_container(patch, place, self.base.view(), present) {
            return;
        }
        let index = self.base.view().len();
        let new = self.editor.at_step(&self.key.label(patch, index), |editor| {
            editor.create(patch, place, mode).filter(|new| editor.admit(None, new, patch))
        });
        if let Some(new) = new {
            self.in_patch_order.push(index);
            self.named.insert(index);
            self.base.push(new);
        }
    }

    fn edit(&mut self, found: &[usize], patch: NodeRef<'_>) {
        let Some(&first) = found.first() else { return };
        let is_by_fields = matches!(self.key, ItemKey::Declared(DeclaredKey::Fields(_)));
        let is_restated = self.item(first) == Some(patch);
        if !self.named.contains(&first) {
            self.in_patch_order.push(first);
        } else if is_by_fields {
            self.editor.report(MergeFault::DuplicateInPatch { item: self.label(first) }, patch);
        } else if matches!(self.key, ItemKey::Identity(_)) && !is_restated {
            // An identity is only a guess at a key, so two items that share it may well be two things.
            return self.editor.report(self.fits_several(self.label(first)), patch);
        }
        if found.len() > 1 && is_by_fields {
            self.editor.report(MergeFault::DuplicateInBase { item: self.label(first) }, patch);
        }
        self.named.extend(found);
        if patch.is_map() && (is_by_fields || !is_restated) {
            found.iter().for_each(|&index| self.merge_item(index, patch));
        }
    }

    fn merge_item(&mut self, index: usize, patch: NodeRef<'_>) {
        let (label, mode) = (self.label(index), self.list.mode.inner().heeding(patch));
        if mode.asked == Asked::Replace && mode.existing == Existing::Keep {
            return;
        }
        self.base.edit_item(index, |item| {
            // The item keeps its own spelling of its key.
            let agrees =
                |part: &&str| item.get(part).zip(patch.get(part)).is_some_and(|(own, stated)| is_same_key(own, stated));
            let skipped: Vec<_> = self.key.parts().filter(agrees).collect();
            self.editor.at_step(&label, |editor| editor.merge_map(item, patch, self.list.schema.items, mode, &skipped));
        });
    }

    /// The items that `$setElementOrder` lists, in its order.
    fn listed_order(&mut self, order: NodeRef<'_>) -> Vec<usize> {
        let mut is_listed = HashSet::default();
        let mut listed = Vec::new();
        let last_mention: HashMap<_, _> = order.items().zip(0..).collect();
        for (entry, position) in order.items().zip(0..) {
            let found = match self.finder.find(self.base.view(), entry) {
                Found::Items(found) | Found::Ambiguous(found) => found,
                Found::Nothing => Vec::new(),
            };
            // kubectl lists a port by its number alone, which then stands for each protocol.
            let alike = sorted(self.finder.agreeing(self.base.view(), entry));
            listed.extend(found.iter().chain(&alike).copied().find(|&index| is_listed.insert(index)));
            if last_mention.get(&entry) == Some(&position) {
                listed
                    .extend(alike.into_iter().filter(|&index| self.named.contains(&index) && is_listed.insert(index)));
            }
        }
        let is_omitted = |index: &&usize| !is_listed.contains(*index) && !self.finder.gone.contains(index);
        if let Some(&omitted) = self.in_patch_order.iter().find(is_omitted) {
            self.editor.report(MergeFault::OrderOmitsItem { item: self.label(omitted) }, order);
        }
        self.named.extend(&listed);
        listed
    }

    /// Those of the items that the patch orders whose place its order decides.
    fn placed_by_patch(&self, mut ordered: Vec<usize>, references: Option<&References<'_>>) -> Vec<usize> {
        let base_length = self.finder.base_length;
        let is_implied = self.list.order.is_none();
        if let Some(references) = references.filter(|_| is_implied && self.base.view().len() == base_length) {
            // These stand where their references put them, so that applying the patch again moves nothing.
            ordered.retain(|&index| !references.involves(index));
        }
        if is_implied && self.list.end.is_some() {
            ordered.retain(|&index| index >= base_length);
        } else if self.list.mode.existing == Existing::Keep {
            // Existing items still show where new ones go, as long as they need not move for it.
            let mut furthest = 0;
            ordered.retain(|&index| {
                index >= base_length || {
                    furthest = furthest.max(index);
                    index == furthest
                }
            });
        }
        ordered
    }

    fn arrange(mut self) {
        let ordered = match self.list.order {
            Some(order) => self.listed_order(order),
            None => self.in_patch_order.iter().copied().filter(|index| !self.finder.gone.contains(index)).collect(),
        };
        let Finder { base_length, ref gone, .. } = self.finder;
        let is_env = self.list.schema.items.is_env_var();
        let references = is_env.then(|| References::among(self.base.view(), &self.named, gone)).flatten();
        let ordered = self.placed_by_patch(ordered, references.as_ref());
        let involved = self.named.iter().chain(gone).copied().chain(references.iter().flat_map(References::involved));
        let outline = Outline::new(self.base.view().len(), involved);

        let is_explicit = self.list.order.is_some();
        let placement = self.list.end.filter(|_| !is_explicit).unwrap_or(self.list.schema.placement);
        let kept = outline.starts().filter(|index| !gone.contains(index));
        let mut arranged = order::arrange(kept, &ordered, base_length, placement);
        let keeps_order = |arranged: &[usize]| arranged.iter().filter(|&&index| index < base_length).is_sorted();
        let is_against_base = !keeps_order(&arranged);
        if let Some(references) = references {
            arranged = references.satisfy(arranged);
            if is_explicit {
                arranged = order::settle(arranged, &ordered, |order| references.satisfy(order));
            }
            for variable in references.used_too_early(&arranged) {
                let variable = self.item(variable).map_or("", env_order::name_of).to_owned();
                self.editor.report(MergeFault::VariableUsedTooEarly { variable }, self.list.node);
            }
        }
        if !keeps_order(&arranged) {
            self.editor.log(EventKind::Reordered, self.list.node);
            if is_against_base && !is_explicit {
                self.editor.report(MergeFault::ItemsReordered, self.list.node);
            }
        }
        self.editor.findings.items_moved |=
            outline.positions(&arranged).any(|(index, position)| position != index && position < base_length);
        outline.rearrange(self.base, &arranged);
    }
}

impl Editor<'_> {
    /// A new container with no image, beside those of a built-in kind, is one of them under a wrong name.
    pub(in crate::patch) fn refuses_container(
        &mut self,
        new: NodeRef<'_>,
        place: Place<'_>,
        list: NodeRef<'_>,
        present: impl Iterator<Item = usize>,
    ) -> bool {
        if !place.is_container() || !place.is_built_in() || part_of(new, "image").is_some() {
            return false;
        }
        let name = |container: NodeRef<'_>| part_of(container, "name").map_or("", NodeRef::text).to_owned();
        let present = Named::sampling(present.map(|index| list.item(index).map(name)));
        let is_refused = present.count > 0;
        if is_refused {
            let meant = near_miss(&name(new), present.first.iter().map(String::as_str)).map(Node::from);
            let stated = new.get("name").unwrap_or(new);
            let problem = self.problem(MergeFault::ContainerWithoutImage { name: name(new), present }, stated);
            self.raise(meant.into_iter().fold(problem, |problem, meant| problem.respelt(stated, meant)));
        }
        is_refused
    }
}

pub(super) fn key_is_missing(key: ItemKey<'_>) -> MergeFault {
    MergeFault::ItemLacksKey { key: key_name(key) }
}

fn key_name(key: ItemKey<'_>) -> String {
    key.parts().next().unwrap_or_default().to_owned()
}
