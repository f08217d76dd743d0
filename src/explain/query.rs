//! What `--resource` and `--field` name.

use std::str::FromStr;

use krm_fn::Resource;
use krm_fn::yaml::MAX_DEPTH;

use crate::engine::Outcome;
use crate::nearest::distance;
use crate::path::{ListStep, Path, Pointer, PointerError, Step, Syntax};
use crate::report::printable;

/// What an explanation is narrowed to.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    /// Only these resources.
    pub resource: Option<ResourceQuery>,
    /// Only this field.
    pub field: Option<FieldQuery>,
}

impl Focus {
    pub(super) fn includes(&self, outcome: &Outcome) -> bool {
        self.resource.as_ref().is_none_or(|query| query.fits_either(outcome))
    }
}

/// A pointer, as in a JSON patch.
#[derive(Clone, Debug)]
pub struct FieldQuery(pub(super) Pointer);

impl FromStr for FieldQuery {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Pointer::parse(text, Syntax::WithSelectors).map(Self).map_err(|error| match error {
            PointerError::NoLeadingSlash { corrected } | PointerError::BadEscape { corrected } => {
                format!("this is no JSON pointer; write `{}`", printable(&corrected))
            }
            _ => format!("a pointer has at most {MAX_DEPTH} steps"),
        })
    }
}

impl FieldQuery {
    /// Whether a path is at the field or inside it, in some item of each list on the way.
    pub(super) fn may_contain(&self, path: &Path) -> bool {
        let mut steps = path.steps().filter(|step| !matches!(step, Step::Document(_)));
        self.0.steps.iter().all(|wanted| match steps.next() {
            Some(Step::Key(key)) => wanted == key || wanted == "*",
            Some(Step::Item { label: Some(label), .. }) if wanted.starts_with('[') => wanted == label,
            Some(_) => ListStep::of(wanted).is_some(),
            None => false,
        })
    }
}

/// `KIND/NAME`, `KIND/NAMESPACE/NAME`, a kind or a name. A blank may follow the kind, as in messages.
#[derive(Clone, Debug)]
pub struct ResourceQuery(Vec<String>);

impl FromStr for ResourceQuery {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts: Vec<_> = text.splitn(2, ['/', ' ']).flat_map(|part| part.split('/')).map(str::to_owned).collect();
        if parts.len() > 3 || parts.iter().any(String::is_empty) {
            return Err("write KIND/NAME, KIND/NAMESPACE/NAME, a kind or a name");
        }
        Ok(Self(parts))
    }
}

impl ResourceQuery {
    pub(super) fn fits(&self, resource: &Resource) -> bool {
        let is_kind = |kind: &str| kind.eq_ignore_ascii_case(resource.kind());
        match self.0.as_slice() {
            [word] => is_kind(word) || word == resource.name(),
            [kind, name] => is_kind(kind) && name == resource.name(),
            [kind, namespace, name] => {
                is_kind(kind) && namespace == resource.effective_namespace() && name == resource.name()
            }
            _ => false,
        }
    }

    /// A renamed resource answers to both names.
    fn fits_either(&self, outcome: &Outcome) -> bool {
        self.fits(&outcome.before) || outcome.after.as_ref().is_some_and(|after| self.fits(after))
    }

    /// What to say if this names none of the resources.
    pub(super) fn fault_among(&self, outcomes: &[Outcome]) -> Option<String> {
        if outcomes.iter().any(|outcome| self.fits_either(outcome)) {
            return None;
        }
        let text = self.0.join("/");
        let names = outcomes.iter().map(|Outcome { before, .. }| match self.0.len() {
            3 => [before.kind(), before.effective_namespace(), before.name()].join("/"),
            _ => [before.kind(), before.name()].join("/"),
        });
        let names = names.map(|name| name.replace(&["/", Resource::NO_NAMESPACE].concat(), ""));
        let hint = names.min_by_key(|name| distance(&text, name)).map(|name| format!("; the nearest is `{name}`"));
        Some(format!("--resource `{text}` names no resource of the input{}", hint.unwrap_or_default()))
    }
}
