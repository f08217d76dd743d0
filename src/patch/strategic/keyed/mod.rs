//! Merging a list item by item, by a key or an identity.

mod arrange;
mod env_order;
mod order;

use foldhash::HashSet;
use krm_fn::yaml::NodeRef;

use super::directive::{self, Directive};
use super::list::PatchList;
use super::{Existing, Request, map};
use crate::align::{Finder, Found, ItemKey, is_same_key};
use crate::edit::{Editable, ListEdit};
use crate::patch::removals::{self, MAX_COMPARED_NAMES};
use crate::patch::{Context, containers};
use crate::path::Location;
use crate::problem::MergeFault;
use crate::schema::{DeclaredKey, part_of};

/// New items gather at the end and deleted ones stay, until [`KeyedMerge::arrange`] puts the list in order.
pub(super) struct KeyedMerge<'m, 'a, 'e, 'n> {
    cx: &'m mut Context<'a>,
    base: ListEdit<'m, 'e>,
    at: Location<'e>,
    list: &'m PatchList<'a, 'n>,
    finder: Finder<'a>,
    /// Whether some item of the base lacks the list's identity.
    has_nameless_item: bool,
    /// The items that the patch names.
    named: HashSet<usize>,
    /// The same in the patch's order, with one for all that share a key.
    in_patch_order: Vec<usize>,
}

impl<'m, 'a, 'e, 'n> KeyedMerge<'m, 'a, 'e, 'n> {
    pub fn run(cx: &'m mut Context<'a>, base: &'m mut Editable<'e>, list: &'m PatchList<'a, 'n>) {
        let (items, at, key) = (base.view(), base.at, list.key);
        let is_by_fields = matches!(key, ItemKey::Declared(DeclaredKey::Fields(_)));
        if is_by_fields && !list.items.is_empty() && items.any_item(key, |key, item| key.is_missing_in(item)) {
            cx.report(at, MergeFault::BaseItemLacksKey { key: key_name(key) }, list.node);
        }
        let has_nameless_item = matches!(key, ItemKey::Identity(identity)
            if items.any_item(identity, |identity, item| !identity.is_present_in(item)));
        let mut finder = Finder::new(key, items.len());
        finder.claim_for(items, &list.items);
        let (base, (named, in_patch_order)) = (ListEdit::new(base, key), Default::default());
        let mut merge = Self { cx, base, at, list, finder, has_nameless_item, named, in_patch_order };
        list.items.iter().for_each(|&item| merge.apply(item));
        merge.arrange();
    }

    fn report(&mut self, fault: MergeFault, cause: NodeRef<'_>) {
        self.cx.report(self.at, fault, cause);
    }

    fn apply(&mut self, patch: NodeRef<'n>) {
        let key = self.list.key;
        let deletes = directive::of(patch) == Some(Directive::Delete);
        let lacks_key = || key.is_missing_in(patch) || (self.list.requires_first_part() && key.lacks_first_part(patch));
        match self.finder.find(self.base.view(), patch) {
            Found::Ambiguous(fits) => self.report(self.fits_several(key.describe(patch, fits.len())), patch),
            Found::Nothing if lacks_key() => self.report(key_is_missing(key), patch),
            Found::Nothing if self.edits_nameless_item(patch) => {
                self.report(MergeFault::NoKeyToMergeBy, self.list.node)
            }
            Found::Nothing if deletes => self.report_nothing_to_delete(patch),
            Found::Nothing => self.add(patch),
            Found::Items(_) if deletes && self.list.mode.existing == Existing::Keep => {}
            Found::Items(found) if deletes => found.into_iter().for_each(|index| self.delete(index, patch)),
            Found::Items(found) => self.edit(&found, patch),
        }
    }

    fn report_nothing_to_delete(&mut self, patch: NodeRef<'_>) {
        let (key, base) = (self.list.key, self.base.view());
        let field = key.parts().find(|field| part_of(patch, field).is_some()).unwrap_or_default();
        let name_of = |item| part_of(item, field).and_then(NodeRef::as_str);
        let is_in_patch =
            |name: &&str| self.list.items.iter().take(MAX_COMPARED_NAMES).any(|&item| name_of(item) == Some(name));
        let others = base.items().take(MAX_COMPARED_NAMES).filter_map(name_of).filter(|name| !is_in_patch(name));
        let typo = name_of(patch).and_then(|name| Some((name, removals::meant_for_removal(self.cx, name, others)?)));
        let fault = match typo {
            Some((name, meant)) => MergeFault::RemovesTypo { name: name.to_owned(), meant: meant.to_owned() },
            None => MergeFault::NothingToDelete { item: key.describe(patch, 0) },
        };
        self.report(fault, patch);
    }

    /// Whether an item with no identity has a directive that is meant for an existing one, and so cannot find it.
    fn edits_nameless_item(&self, patch: NodeRef<'_>) -> bool {
        let ItemKey::Identity(identity) = self.list.key else { return false };
        !identity.is_present_in(patch)
            && (directive::of(patch) == Some(Directive::Delete)
                || (directive::is_anywhere_in(patch) && self.has_nameless_item))
    }

    fn fits_several(&self, item: String) -> MergeFault {
        MergeFault::ItemFitsSeveral { item, key: self.list.key.parts().map(str::to_owned).collect() }
    }

    fn describe(&self, index: usize) -> String {
        self.base.view().item(index).map(|item| self.list.key.describe(item, index)).unwrap_or_default()
    }

    fn delete(&mut self, index: usize, patch: NodeRef<'_>) {
        self.finder.removed.insert(index);
        self.base.remove(index, patch);
    }

    fn add(&mut self, patch: NodeRef<'_>) {
        let (schema, items) = (self.list.schema.items, self.base.view());
        if containers::refuse_misnamed(self.cx, (items, self.at), &self.finder, patch, schema) {
            return;
        }
        let (index, label) = (items.len(), self.list.key.new_label(items, patch));
        let at = self.at.item(index, label.as_deref());
        if let Some(new) = super::create(self.cx, at, patch, schema, self.list.mode.inner()) {
            self.in_patch_order.push(index);
            self.named.insert(index);
            self.base.push(new, patch);
        }
    }

    fn edit(&mut self, found: &[usize], patch: NodeRef<'_>) {
        let Some(&first) = found.first() else { return };
        let is_by_fields = matches!(self.list.key, ItemKey::Declared(DeclaredKey::Fields(_)));
        let is_restated = self.base.view().item(first) == Some(patch);
        if !self.named.contains(&first) {
            self.in_patch_order.push(first);
        } else if is_by_fields && !self.finder.has_key_of(self.base.view(), first, patch) {
            // Two ports of one name: the second would take the place of the first.
            return self.report(self.fits_several(self.list.key.describe(patch, first)), patch);
        } else if is_by_fields {
            self.report(MergeFault::DuplicateInPatch { item: self.describe(first) }, patch);
        } else if matches!(self.list.key, ItemKey::Identity(_)) && !is_restated {
            // An identity is only a guess at a key, so two items that share it may well be two things.
            return self.report(self.fits_several(self.describe(first)), patch);
        }
        if found.len() > 1 && is_by_fields {
            self.report(MergeFault::DuplicateInBase { item: self.describe(first) }, patch);
        }
        self.named.extend(found);
        if patch.is_map() && (is_by_fields || !is_restated) {
            found.iter().for_each(|&index| self.merge_item(index, patch));
        }
    }

    fn merge_item(&mut self, index: usize, patch: NodeRef<'_>) {
        let mode = self.list.mode.inner().with_directive_of(patch);
        if mode.request == Request::Replace && mode.existing == Existing::Keep {
            return;
        }
        self.base.item(index, patch, |item| {
            // The item keeps its own spelling of its key.
            let agrees =
                |part: &&str| item.get(part).zip(patch.get(part)).is_some_and(|(own, stated)| is_same_key(own, stated));
            let skipped: Vec<_> = self.list.key.parts().filter(agrees).collect();
            map::merge(self.cx, item, patch, self.list.schema.items, mode, &skipped);
        });
    }
}

pub(super) fn key_is_missing(key: ItemKey<'_>) -> MergeFault {
    MergeFault::ItemLacksKey { key: key_name(key) }
}

fn key_name(key: ItemKey<'_>) -> String {
    key.parts().next().unwrap_or_default().to_owned()
}
