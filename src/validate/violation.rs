//! One thing that the API server would reject.

use std::borrow::Cow;

use krm_fn::yaml::Node;

use crate::path::{Path, Step};
use crate::problem::{Basis, Rejection, ValidityFault};
pub(super) use crate::problem::{Fix, Reason};
use crate::schema::Accuracy;

/// A field that the API server would reject, and why.
#[derive(Clone, Debug)]
pub(crate) struct Violation {
    /// From the root of the resource, with no labels. The last steps need not exist.
    pub path: Path,
    /// What is there.
    pub value: Option<Node>,
    pub reason: Reason,
    /// The rest of the server's answer, or the name of the type that lacks an unknown field. It never quotes the
    /// resource, which may be a Secret.
    pub detail: Cow<'static, str>,
    pub fix: Option<Fix>,
    /// How far the schema that says so can be trusted. `None` for one of the server's other rules.
    pub accuracy: Option<Accuracy>,
}

impl Violation {
    /// Whether no other field has a part in it.
    pub fn depends_on_value_alone(&self) -> bool {
        let is_scalar = self.value.as_ref().is_some_and(|value| value.kind().is_scalar());
        matches!(self.reason, Reason::WrongType | Reason::UnknownField)
            || (self.accuracy.is_some() && is_scalar && self.reason != Reason::Duplicate)
    }

    /// Whether a default that the schema does not show might mend it.
    pub(super) fn is_in_doubt(&self) -> bool {
        self.accuracy == Some(Accuracy::WithoutDefaults)
            && self.reason != Reason::Duplicate
            && !self.depends_on_value_alone()
    }

    /// `was_in_input` says that the input had this unknown field too, which makes it no typo of the patch.
    pub fn into_fault(self, was_in_input: bool) -> ValidityFault {
        let is_in_doubt = self.is_in_doubt();
        let Self { path, value, reason, detail, fix, accuracy } = self;
        let basis = match accuracy {
            Some(Accuracy::Bundled) => Basis::BundledSchema,
            Some(_) => Basis::OwnSchema,
            None => Basis::ServerRule,
        };
        let keys = path.steps().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
        let field = keys.last().map(str::to_owned);
        if reason != Reason::UnknownField {
            let rejection = Box::new(Rejection { field, value, reason, detail, fix, basis });
            return if is_in_doubt {
                ValidityFault::MayBeRejected(rejection)
            } else {
                ValidityFault::Rejected(rejection)
            };
        }
        let (field, type_name) = (field.unwrap_or_default(), detail.into_owned());
        let meant = if let Some(Fix::Field(meant)) = fix { Some(meant) } else { None };
        if was_in_input || (meant.is_none() && basis == Basis::BundledSchema) {
            ValidityFault::NewerField { field, type_name, basis }
        } else {
            ValidityFault::UnknownField { field, type_name, meant, basis }
        }
    }
}
