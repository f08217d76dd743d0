//! A `target`, which selects as kustomize's does.

use std::fmt;

use super::labels::LabelSelector;
use super::pattern::Pattern;
use super::subject::Subject;
use crate::problem::Difference;

/// A resource must match every field that is set.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub(crate) group: Pattern,
    pub(crate) version: Pattern,
    pub(crate) kind: Pattern,
    pub(crate) name: Pattern,
    pub(crate) namespace: Pattern,
    pub(crate) labels: LabelSelector,
    pub(crate) annotations: LabelSelector,
}

/// A field of a target that a resource does not match: its name, the wanted value and the actual one.
type Mismatch<'a> = (&'static str, &'a str, Option<&'a str>);

impl Target {
    /// Whether the target selects the resource.
    pub fn matches(&self, subject: &Subject) -> bool {
        // `.*` names no kind.
        let names_kind = self.kind.source().is_some_and(|kind| kind.contains(subject.resource.kind()));
        subject.can_be_selected(names_kind) && self.fits(subject)
    }

    /// Like [`Target::matches`], whatever the resource's role.
    pub(crate) fn fits(&self, subject: &Subject) -> bool {
        self.mismatches(subject).next().is_none()
    }

    /// Each field in which the resource fails the target.
    pub fn differences(&self, subject: &Subject) -> Vec<Difference> {
        let difference = |(field, wanted, found): Mismatch<'_>| Difference {
            field,
            wanted: wanted.to_owned(),
            found: found.map(str::to_owned),
        };
        self.mismatches(subject).map(difference).collect()
    }

    /// Whether the target selects everything.
    pub fn is_empty(&self) -> bool {
        self.fields().next().is_none()
    }

    /// The name, if it is one name and no pattern.
    pub fn literal_name(&self) -> Option<&str> {
        self.name.literal()
    }

    fn mismatches<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = Mismatch<'a>> {
        let resource = &subject.resource;
        let pattern = |field, pattern: &'a Pattern, found: &dyn Fn() -> &'a str, earlier: &dyn Fn() -> bool| {
            let wanted = pattern.source()?;
            (!pattern.matches(found()) && !earlier()).then(|| (field, wanted, Some(found())))
        };
        let selector = |field, selector: &'a LabelSelector, key| {
            let fails = !selector.is_empty() && !selector.matches(resource.root.view().get_path(&["metadata", key]));
            fails.then_some((field, &*selector.source, None))
        };
        let history = || subject.target_history();
        (0..7).filter_map(move |field| match field {
            0 => pattern("kind", &self.kind, &|| resource.kind(), &|| false),
            1 => pattern("name", &self.name, &|| resource.name(), &|| history().any(|id| self.name.matches(id.name))),
            2 => pattern("namespace", &self.namespace, &|| resource.effective_namespace(), &|| {
                history().any(|id| self.namespace.matches(id.namespace))
            }),
            3 => pattern("group", &self.group, &|| resource.api_version().group, &|| false),
            4 => pattern("version", &self.version, &|| resource.api_version().version, &|| false),
            5 => selector("labelSelector", &self.labels, "labels"),
            _ => selector("annotationSelector", &self.annotations, "annotations"),
        })
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let patterns = [
            ("group", &self.group),
            ("version", &self.version),
            ("kind", &self.kind),
            ("name", &self.name),
            ("namespace", &self.namespace),
        ];
        let selectors = [("labelSelector", &self.labels), ("annotationSelector", &self.annotations)];
        let patterns = patterns.into_iter().filter_map(|(field, pattern)| Some((field, pattern.source()?)));
        patterns.chain(
            selectors
                .into_iter()
                .filter(|(_, selector)| !selector.is_empty())
                .map(|(field, selector)| (field, &*selector.source)),
        )
    }
}

/// As `{kind: Deployment, name: web}`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{{{}}}",
            self.fields().map(|(field, value)| format!("{field}: {value}")).collect::<Vec<_>>().join(", ")
        )
    }
}
