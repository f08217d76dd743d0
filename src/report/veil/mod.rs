//! What a message may show of a patch, a config or a pointer that involves a Secret.
//!
//! The text at fault may be malformed, so all is hidden that is not known to be harmless. `diff` and `explain` show whole
//! resources, of which that would leave nothing; `shown::secrets` finds the values to hide in those.

mod masks;
mod zone;

use krm_fn::yaml::{Node, NodeRef};

pub(super) use self::masks::Masks;
use self::zone::Zone;
use super::quote::{list, quoted};
use crate::field_path::FieldPath;
use crate::problem::{Problem, Secrecy, TruncatedList};

pub(super) const MASK: &str = "***";

/// A path to show. What lies inside a Secret's value, the keys of a document too, is part of that value.
pub(super) fn shown_path(path: &FieldPath, secrecy: impl FnOnce() -> Secrecy) -> &str {
    let (open, _) = zone::follow(path.enclosing_string().unwrap_or(path.as_str()));
    if open.len() < path.as_str().len() && secrecy() == Secrecy::Secret { open } else { path.as_str() }
}

/// A pointer with a mask for all that may lie inside a Secret's value.
fn masked_pointer(pointer: &str) -> String {
    match zone::follow(pointer) {
        (_, Some(_)) => pointer.to_owned(),
        ("", None) => MASK.to_owned(),
        (open, None) => format!("{open}/{MASK}"),
    }
}

/// Whether what was given as the name of a file is YAML or JSON, which may hold anything.
pub(super) fn is_text_for_file(name: &str) -> bool {
    ["\n", ": ", "\":"].iter().any(|sign| name.contains(sign))
}

/// Quotes the details of one problem.
#[derive(Clone, Copy)]
pub(super) struct Redactor<'p> {
    problem: &'p Problem,
    pub hides_values: bool,
    /// Where the problem's path leads; `None` if a part of the path is hidden.
    zone: Option<Zone>,
}

impl<'p> Redactor<'p> {
    pub fn for_problem(problem: &'p Problem) -> Self {
        let zone = zone::follow(problem.path.as_str()).1.filter(|_| problem.path.enclosing_string().is_none());
        Self { problem, hides_values: problem.secrecy == Secrecy::Secret, zone }
    }

    fn quoted_if(self, text: &str, is_no_secret: impl FnOnce() -> bool) -> String {
        quoted(if !self.hides_values || is_no_secret() { text } else { MASK })
    }

    /// The problem's path, as far as it may be shown.
    pub fn path(self) -> &'p str {
        shown_path(&self.problem.path, || self.problem.secrecy)
    }

    /// A key or an item at the problem's path, in backticks.
    pub fn name(self, name: &str) -> String {
        self.quoted_if(name, || self.zone.and_then(|zone| zone.under(name)).is_some())
    }

    pub fn names(self, named: &TruncatedList) -> String {
        if self.hides_values && self.zone.is_none_or(|zone| zone == Zone::Value) {
            return format!("{} of its keys or items", named.count);
        }
        list(named, |name| self.name(name))
    }

    /// The last step of the problem's path.
    pub fn field(self, name: &str) -> String {
        self.quoted_if(name, || self.zone.is_some())
    }

    /// The text of the key or scalar that the problem underlines.
    pub fn underlined(self, text: &str) -> String {
        let at = self.problem.at.as_ref().map(Node::view).filter(|at| at.text() == text);
        let place = at.zip(self.problem.origin.as_ref());
        self.quoted_if(text, || place.is_some_and(|(at, origin)| Masks::shows(at, origin.root.view())))
    }

    /// A pointer to paste, so it is never shortened.
    pub fn pointer(self, pointer: &str) -> String {
        format!("`{}`", if self.hides_values { masked_pointer(pointer) } else { pointer.to_owned() })
    }

    pub fn value(self, value: NodeRef<'_>) -> String {
        match value.kind() {
            _ if self.hides_values => quoted(MASK),
            kind if kind.is_scalar() => quoted(&value.to_json()),
            kind => kind.to_string(),
        }
    }
}
