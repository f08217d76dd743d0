//! Merging a list item by item, by a key or an identity.

mod arrange;
mod env_order;
mod order;

use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};

use super::directive::{self, Word};
use super::list::PatchList;
use super::{Asked, Existing};
use crate::patch::editor::Editor;
use crate::patch::finder::{Finder, Found};
use crate::patch::item_key::{ItemKey, is_same_key};
use crate::problem::MergeFault;
use crate::schema::DeclaredKey;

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
        if self.editor.refuses_container(patch, place, self.base.view(), &self.finder) {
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
}

pub(super) fn key_is_missing(key: ItemKey<'_>) -> MergeFault {
    MergeFault::ItemLacksKey { key: key_name(key) }
}

fn key_name(key: ItemKey<'_>) -> String {
    key.parts().next().unwrap_or_default().to_owned()
}
