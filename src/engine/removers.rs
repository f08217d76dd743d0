//! The patches that may delete or rename a resource, which a later render then no longer finds.

use foldhash::HashMap;

use crate::config::{Document, Patch, Plan, Selection};
use crate::patch::{Body, Renaming};
use crate::target::Target;

/// By the one name that each is for, if it is for one.
pub(super) struct Removers<'p>(HashMap<Option<&'p str>, Vec<Remover<'p>>>);

struct Remover<'p> {
    patch: &'p Patch,
    document: &'p Document,
    /// `None` if the document's header selects.
    target: Option<&'p Target>,
}

impl<'p> Removers<'p> {
    pub fn of(plan: &'p Plan) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        let mut add = |name, remover: Remover<'p>| {
            if remover.removes(Renaming::Anything) {
                by_name.entry(name).or_default().push(remover);
            }
        };
        for patch in &plan.patches {
            for document in &patch.documents {
                match &patch.selection {
                    Selection::Targets(targets) => targets.iter().for_each(|(target, _)| {
                        add(target.name.as_exact(), Remover { patch, document, target: Some(target) });
                    }),
                    _ => add(document.header.name(), Remover { patch, document, target: None }),
                }
            }
        }
        Self(by_name)
    }

    pub fn may_remove(&self, name: &str, kind: Option<&str>, renaming: Renaming) -> bool {
        let mut removers = [Some(name), None].into_iter().filter_map(|name| self.0.get(&name)).flatten();
        removers.any(|remover| remover.selects(name, kind) && remover.removes(renaming))
    }

    /// Whether a patch may delete the last resource of this kind, or give it another.
    pub fn may_remove_kind(&self, kind: &str) -> bool {
        self.0.values().flatten().any(|remover| {
            let is_selected = match remover.target {
                Some(target) => target.kind.matches(kind),
                None => remover.document.header.kind.as_deref().is_none_or(|own| own == kind),
            };
            is_selected && remover.removes(Renaming::BeyondNamespace)
        })
    }
}

impl Remover<'_> {
    fn removes(&self, renaming: Renaming) -> bool {
        let body = &self.document.body;
        matches!(body, Body::Delete(_)) || body.may_rename(self.patch.options, renaming)
    }

    fn selects(&self, name: &str, kind: Option<&str>) -> bool {
        match self.target {
            Some(target) => target.name.matches(name) && kind.is_none_or(|kind| target.kind.matches(kind)),
            None => self.document.header.kind.as_deref().zip(kind).is_none_or(|(own, kind)| own == kind),
        }
    }
}
