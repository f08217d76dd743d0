//! The last step of a keyed merge: new items go where they belong, deleted ones go, and others move if they must.

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::NodeRef;

use super::KeyedMerge;
use super::env_order::{self, References};
use super::order;
use crate::align::{Found, sorted};
use crate::edit::Outline;
use crate::patch::strategic::Existing;
use crate::problem::MergeFault;

impl KeyedMerge<'_, '_, '_, '_> {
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
        let is_omitted = |index: &&usize| !is_listed.contains(*index) && !self.finder.removed.contains(index);
        if let Some(&omitted) = self.in_patch_order.iter().find(is_omitted) {
            self.report(MergeFault::OrderOmitsItem { item: self.describe(omitted) }, order);
        }
        self.named.extend(&listed);
        listed
    }

    /// Those of the items that the patch orders whose position its order decides.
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

    pub(super) fn arrange(mut self) {
        let ordered = match self.list.order {
            Some(order) => self.listed_order(order),
            None => self.in_patch_order.iter().copied().filter(|index| !self.finder.removed.contains(index)).collect(),
        };
        let (base_length, gone) = (self.finder.base_length, &self.finder.removed);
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
                let variable = self.base.view().item(variable).map_or("", env_order::name_of).to_owned();
                self.cx.report(self.at, MergeFault::VariableUsedTooEarly { variable }, self.list.node);
            }
        }
        if is_against_base && !is_explicit && !keeps_order(&arranged) {
            self.report(MergeFault::ItemsReordered, self.list.node);
        }
        self.base.finish(&mut self.cx.editor, &outline, &arranged, self.list.node);
    }
}
