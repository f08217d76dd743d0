//! Errors and warnings, as data. Their wording and layout are in `report`.

mod fault;
mod origin;
pub(crate) mod quote;

use std::sync::Arc;

use krm_fn::Severity;
use krm_fn::yaml::{Node, NodeRef};

pub(crate) use fault::*;
pub use fault::{InputFault, Need};
pub(crate) use origin::{Lines, Origin, PatchName};

use crate::path::Path;

/// An error or a warning, and where it is. It prints as its message, with the values of Secrets masked.
#[derive(Clone)]
pub struct Problem {
    /// What is wrong.
    pub(crate) fault: Fault,
    /// An error or a warning.
    pub severity: Severity,
    /// The patch or config that it is in.
    pub(crate) origin: Option<Arc<Origin>>,
    /// The node of that text to underline.
    pub(crate) at: Option<Node>,
    /// Every resource that shares it. The details in `fault` and `path` are those of the first.
    pub resources: Vec<krm_fn::Resource>,
    /// The field of the resource.
    pub path: Path,
    /// Ways to correct the patch, best first.
    pub(crate) suggestions: Vec<Suggestion>,
    /// The first of them that works.
    pub(crate) correction: Option<Box<Correction>>,
    /// Whether the patch or a resource may hold a Secret's values.
    pub(crate) secrecy: Secrecy,
}

/// Whether a message may quote values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Secrecy {
    /// No Secret is involved.
    Open,
    /// A Secret is involved, or may be.
    Secret,
    /// A patch has carried a Secret's value to where any name may quote it.
    Copied,
}

/// A correction: one node of a patch, and what to write in its place.
#[derive(Clone, Debug)]
pub(crate) struct Suggestion {
    /// A node of the patch as it was read.
    pub replace: Node,
    /// What to write.
    pub with: Node,
    pub effect: Effect,
}

/// What following a suggestion does to the resource's configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Keeps,
    /// It removes something, so a message names it but does not print it for pasting.
    Drops,
}

/// A suggestion that has been applied in memory, with all that it takes to work.
#[derive(Clone, Debug)]
pub(crate) struct Correction {
    /// The corrected patch, or the corrected operation of a JSON patch.
    pub whole: Node,
    pub is_operation: bool,
    /// Only the corrected key and its value, for a patch that is too long to print.
    pub field: Option<Node>,
    /// Whether an earlier problem has the same correction.
    pub is_repeated: bool,
}

impl Problem {
    /// A problem that is in no patch or resource so far.
    pub(crate) fn new(fault: impl Into<Fault>) -> Self {
        let fault = fault.into();
        Self {
            severity: fault.severity(),
            fault,
            origin: None,
            at: None,
            resources: Vec::new(),
            path: Path::default(),
            suggestions: Vec::new(),
            correction: None,
            secrecy: Secrecy::Open,
        }
    }

    /// The name under which the manual explains this problem. It never changes.
    pub fn code(&self) -> &'static str {
        self.fault.code()
    }

    /// Whether this fails the run.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn at(self, node: NodeRef<'_>) -> Self {
        Self { at: Some(node.to_node()), ..self }
    }

    /// Points at the key of a value, if it has one.
    pub(crate) fn at_key_of(self, node: NodeRef<'_>) -> Self {
        self.at(node.key().unwrap_or(node))
    }

    pub(crate) fn in_field(self, path: Path) -> Self {
        Self { path, ..self }
    }

    pub(crate) fn within(self, origin: &Arc<Origin>) -> Self {
        Self { secrecy: self.secrecy.max(origin.secrecy), origin: Some(Arc::clone(origin)), ..self }
    }

    pub(crate) fn only_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Offers a correction.
    pub(crate) fn suggest(self, replace: NodeRef<'_>, with: Node) -> Self {
        self.maybe_suggest(replace, Some(with))
    }

    /// Offers a way to remove on purpose what the patch would have removed by accident.
    pub(crate) fn suggest_dropping(mut self, replace: NodeRef<'_>, with: Node) -> Self {
        self.suggestions.push(Suggestion { replace: replace.to_node(), with, effect: Effect::Drops });
        self
    }

    /// Offers a correction, if there is one.
    pub(crate) fn maybe_suggest(mut self, replace: NodeRef<'_>, with: Option<impl Into<Node>>) -> Self {
        self.suggestions.extend(with.map(|with| Suggestion {
            replace: replace.to_node(),
            with: with.into(),
            effect: Effect::Keeps,
        }));
        self
    }
}

impl<F: Into<Fault>> From<F> for Problem {
    fn from(fault: F) -> Self {
        Self::new(fault)
    }
}

impl Suggestion {
    /// Makes the correction in `root`, a document that holds the node to replace. Returns whether it does.
    pub fn apply(&self, root: &mut Node) -> bool {
        let Some(wanted) = self.replace.view().span() else { return false };
        let holds = |node: NodeRef<'_>| node.span().is_some_and(|span| span.contains(wanted));
        if root.view().span() == Some(wanted) {
            *root = self.with.clone();
            return true;
        }
        let key = root.view().fields().find(|(_, value)| holds(*value)).map(|(key, _)| key.to_owned());
        let applied = match key {
            Some(key) => root.edit(&key, |value| self.apply(value)),
            None => {
                root.view().items().position(holds).and_then(|index| root.edit_item(index, |item| self.apply(item)))
            }
        };
        applied.unwrap_or(false)
    }
}
