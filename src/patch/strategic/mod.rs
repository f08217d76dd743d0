//! Strategic merge: maps merge, null removes, and lists merge by key.

mod alternatives;
mod directive;
mod keyed;
mod list;
mod map;

use krm_fn::yaml::{Kind, Node, NodeRef};

use self::directive::Word;
pub(super) use self::directive::{check, is_removal};
use super::editor::Editor;
use crate::problem::MergeFault;
use crate::schema::SchemaCursor;

/// What the patch has said further up.
#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub asked: Asked,
    pub existing: Existing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Asked {
    Nothing,
    /// `$patch: merge`, on this very value.
    MergeThis,
    /// `$patch: merge`, on something around it: lists merge where their items have an identity.
    MergeInside,
    Replace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Existing {
    Overwrite,
    /// `ifAbsent`.
    Keep,
}

impl Mode {
    pub const PLAIN: Self = Self { asked: Asked::Nothing, existing: Existing::Overwrite };

    /// The mode for `patch`, after its own `$patch`.
    fn heeding(self, patch: NodeRef<'_>) -> Self {
        let asked = match directive::word_on(patch) {
            _ if self.asked == Asked::Replace => Asked::Replace,
            Some(Word::Replace) => Asked::Replace,
            Some(Word::Merge) => Asked::MergeThis,
            _ => self.asked,
        };
        Self { asked, ..self }
    }

    /// The mode for the fields or items of a value.
    fn inner(self) -> Self {
        Self { asked: if self.asked == Asked::MergeThis { Asked::MergeInside } else { self.asked }, ..self }
    }
}

impl<'a> Editor<'a> {
    /// Merges `patch` into `base`, the value at the current place.
    pub(super) fn merge_value(&mut self, base: &mut Node, patch: NodeRef<'_>, place: SchemaCursor<'a>, mode: Mode) {
        let mode = mode.heeding(patch);
        let (base_kind, patch_kind) = (base.kind(), patch.kind());
        match (base_kind, patch_kind) {
            _ if mode.existing == Existing::Keep
                && (mode.asked == Asked::Replace || base_kind.is_scalar() || base_kind != patch_kind) => {}
            (Kind::Map, Kind::Map) => self.merge_map(base, patch, place, mode, &[]),
            (Kind::List, Kind::List) => self.merge_list(base, patch, place, mode),
            _ if base_kind.is_scalar() && patch_kind.is_scalar() => {
                let value = self.conform(patch, place, Some(base.view()));
                self.put(base, value, patch);
            }
            _ if base_kind == Kind::Null || mode.asked == Asked::Replace => {
                if let Some(value) = self.create(patch, place, mode) {
                    self.put(base, value, patch);
                }
            }
            _ if base_kind.is_scalar()
                && place.is_built_in()
                && place.expected() == Some(crate::schema::Expected::String) =>
            {
                self.check_kind(patch, place);
            }
            _ => {
                let problem = self.problem(MergeFault::KindMismatch { base: base_kind, patch: patch_kind }, patch);
                self.raise(if base_kind == Kind::List {
                    problem.suggest(patch, directive::list_saying([patch], Word::Merge))
                } else {
                    problem
                });
            }
        }
    }

    /// What `patch` makes of nothing: itself without nulls and directives. A list that only deletes makes nothing.
    pub(super) fn create(&mut self, patch: NodeRef<'_>, place: SchemaCursor<'a>, mode: Mode) -> Option<Node> {
        let mut new = match patch.kind() {
            Kind::Map => Node::map(),
            Kind::List => Node::list(),
            _ => return Some(self.conform(patch, place, None)),
        };
        self.check_kind(patch, place);
        let respelt_before = self.respelt_scalars;
        self.drafting(|editor| {
            editor.merge_value(&mut new, patch, place, Mode { existing: Existing::Overwrite, ..mode })
        });
        if new.view() == patch && self.respelt_scalars == respelt_before {
            // Sharing the patch's node saves memory, and keeps the spelling of its keys.
            return Some(patch.to_node());
        }
        let only_deletes = patch.is_list() && new.view().is_empty() && directive::word_on(patch) != Some(Word::Replace);
        (!only_deletes).then(|| new.written_like(patch))
    }
}
