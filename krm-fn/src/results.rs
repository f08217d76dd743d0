//! The errors, warnings and notes in the `results` of a ResourceList.

use std::fmt;

use foldhash::HashMap;

use crate::annotations;
use crate::id::ResourceId;
use crate::resource::Resource;
use crate::yaml::Node;

/// The severity of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Fails the run.
    Error,
    /// Does not fail the run, but should be checked.
    Warning,
    /// Describes what the function did.
    Info,
}

impl Severity {
    fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One entry of `results`. kpt shows these; kustomize shows only stderr.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionResult {
    severity: Severity,
    message: String,
    resource: Option<ResourceId>,
    /// Boxed, since most results of a large run have none.
    details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    field: Option<String>,
    file: Option<(String, Option<i64>)>,
    tags: Vec<(String, String)>,
}

impl FunctionResult {
    /// A result about no resource in particular.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), resource: None, details: None }
    }

    /// Names the resource, and its file if that is known.
    pub fn about(mut self, resource: &Resource) -> Self {
        if let Some(path) = resource.file() {
            let index = resource.annotation(annotations::INDEX).and_then(|index| index.parse().ok());
            self.details.get_or_insert_default().file = Some((path.to_owned(), index));
        }
        Self { resource: Some(resource.id()), ..self }
    }

    /// Names the field, as in `spec.replicas`.
    pub fn at_field(mut self, path: impl Into<String>) -> Self {
        self.details.get_or_insert_default().field = Some(path.into());
        self
    }

    /// Adds a tag, for programs that read results.
    pub fn tagged(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.details.get_or_insert_default().tags.push((key.into(), value.into()));
        self
    }

    /// The result's severity.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    fn field(&self) -> Option<&str> {
        self.details.as_ref()?.field.as_deref()
    }

    pub(crate) fn to_node<'a>(&'a self, strings: &mut StringPool<'a>) -> Node {
        let reference = self.resource.as_ref().map(|id| {
            let parts =
                [("apiVersion", &id.api_version), ("kind", &id.kind), ("name", &id.name), ("namespace", &id.namespace)];
            let parts = parts.map(|(key, part)| (key, (!part.is_empty()).then(|| strings.get(part))));
            strings.map(parts)
        });
        let details = self.details.as_deref();
        let file = details
            .and_then(|details| details.file.as_ref())
            .map(|(path, index)| strings.map([("path", Some(path.as_str().into())), ("index", index.map(Node::from))]));
        let tags = details.map(|details| &details.tags).filter(|tags| !tags.is_empty());
        let fields = [
            ("message", Some(strings.get(&self.message))),
            ("severity", Some(strings.get(self.severity.as_str()))),
            ("resourceRef", reference),
            ("field", self.field().map(|path| strings.map([("path", Some(path.into()))]))),
            ("file", file),
            ("tags", tags.map(|tags| tags.iter().map(|(key, value)| (key, value.as_str())).collect())),
        ];
        strings.map(fields)
    }
}

/// Shares one node among equal strings, because a large run has tens of thousands of results.
#[derive(Default)]
pub(crate) struct StringPool<'a>(HashMap<&'a str, Node>);

impl<'a> StringPool<'a> {
    fn get(&mut self, text: &'a str) -> Node {
        self.0.entry(text).or_insert_with(|| text.into()).clone()
    }

    fn map<const N: usize>(&mut self, fields: [(&'static str, Option<Node>); N]) -> Node {
        Node::of_distinct(fields.into_iter().filter_map(|(key, value)| Some((self.get(key), value?))))
    }
}

/// As `error: Deployment web: spec.replicas: must be odd`.
impl fmt::Display for FunctionResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.severity)?;
        self.resource.iter().try_for_each(|resource| write!(f, "{resource}: "))?;
        self.field().iter().try_for_each(|field| write!(f, "{field}: "))?;
        f.write_str(&self.message)
    }
}
