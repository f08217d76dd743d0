//! A patch's own `apiVersion`, `kind`, name and namespace, which select where there is no target.

use std::fmt;

use krm_fn::yaml::NodeRef;
use krm_fn::{EarlierId, Resource};

use super::subject::Subject;
use crate::path::IDENTITY_FIELDS;
use crate::problem::Difference;

/// The identity in a patch's header. Each part is compared exactly, with any one identity that a resource has had.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub(crate) api_version: Option<Box<str>>,
    pub(crate) kind: Option<Box<str>>,
    pub(crate) name: Option<Box<str>>,
    pub(crate) namespace: Option<Box<str>>,
}

impl Header {
    pub(crate) fn of(patch: NodeRef<'_>) -> Self {
        let part = |keys: &[&str]| {
            patch.get_path(keys).and_then(NodeRef::as_text).filter(|text| !text.is_empty()).map(Box::from)
        };
        Self {
            api_version: part(&["apiVersion"]),
            kind: part(&["kind"]),
            name: part(&["metadata", "name"]),
            namespace: part(&["metadata", "namespace"]),
        }
    }

    /// The parts that a patch leaves blank, so that it would select more than it seems to.
    pub(crate) fn blank_parts(patch: NodeRef<'_>) -> impl Iterator<Item = (String, NodeRef<'_>)> {
        // Beside a name, a blank namespace selects the same single resource as none.
        let has_name = patch.get_path(&["metadata", "name"]).is_some();
        let fields = IDENTITY_FIELDS.into_iter().filter(move |keys| !(has_name && keys.ends_with(&["namespace"])));
        let parts = fields.filter_map(move |keys| Some((keys, patch.get_path(keys)?)));
        parts.filter(|(_, part)| part.is_null() || part.as_str() == Some("")).map(|(keys, part)| (keys.join("."), part))
    }

    /// Whether the patch states nothing, and so is for every resource.
    pub fn is_empty(&self) -> bool {
        self.parts().next().is_none()
    }

    /// The name that the patch states.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether the header fits the resource.
    pub fn matches(&self, subject: &Subject) -> bool {
        subject.can_be_selected(self.kind.is_some()) && self.matching_ids(subject).next().is_some()
    }

    /// Whether it matches a resource in `default` or in no namespace. A header with no namespace prefers those.
    pub(crate) fn matches_by_default(&self, subject: &Subject) -> bool {
        self.matching_ids(subject).any(|id| matches!(id.namespace, "default" | Resource::NO_NAMESPACE))
    }

    /// The parts of the header that do not match the closest of the resource's identities.
    pub fn differences(&self, subject: &Subject) -> Vec<Difference> {
        let nearest = subject.all_ids().min_by_key(|&id| self.mismatches(subject, id).count());
        let difference = |(field, wanted, found): (_, &str, &str)| Difference {
            field,
            wanted: wanted.to_owned(),
            found: Some(found.to_owned()),
        };
        nearest.into_iter().flat_map(|id| self.mismatches(subject, id)).map(difference).collect()
    }

    fn matching_ids<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = EarlierId<'a>> {
        subject.all_ids().filter(|&id| self.mismatches(subject, id).next().is_none())
    }

    fn mismatches<'a>(
        &'a self,
        subject: &'a Subject,
        id: EarlierId<'a>,
    ) -> impl Iterator<Item = (&'static str, &'a str, &'a str)> {
        self.parts().filter_map(move |(field, wanted)| {
            let found = match field {
                "kind" => id.kind,
                "name" => id.name,
                "namespace" if id.namespace == Resource::NO_NAMESPACE => wanted,
                "namespace" => id.namespace,
                _ => subject.resource.root.get(field).map_or("", NodeRef::text),
            };
            (found != wanted).then_some((field, wanted, found))
        })
    }

    fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let parts = [
            ("apiVersion", &self.api_version),
            ("kind", &self.kind),
            ("name", &self.name),
            ("namespace", &self.namespace),
        ];
        parts.into_iter().filter_map(|(field, part)| Some((field, part.as_deref()?)))
    }
}

/// As `{kind: Deployment, name: web}`.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{{{}}}",
            self.parts().map(|(field, value)| format!("{field}: {value}")).collect::<Vec<_>>().join(", ")
        )
    }
}
