//! The parts of an explanation. Its JSON is these, field for field, and nothing in them can show a Secret's value.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use krm_fn::{Resource, ResourceId};
use serde::{Serialize, Serializer};

use super::reports::Matches;
use crate::edit::ChangeKind;
use crate::patch::{ListBasis, Verdict};
use crate::problem::{Difference, Problem};
use crate::redact::Redacted;
use crate::report::{Colours, message};
use crate::schema::KeySource;

/// A patch, or a line of one.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub(super) struct PatchRef {
    pub number: usize,
    pub config: Arc<str>,
    pub location: Rc<str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PatchReport<'e> {
    #[serde(flatten)]
    pub patch: PatchRef,
    pub status: Status,
    /// Its targets, or the headers of its documents.
    pub selects: Vec<String>,
    /// Also those out of focus.
    pub match_count: usize,
    pub matches: Matches<'e>,
    pub near_misses: Vec<&'e NearMiss>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Status {
    Ran,
    Failed,
    /// It saw resources that a failed patch had left unfinished.
    AfterFailure,
}

#[derive(Serialize)]
pub(super) struct Match<'e> {
    pub resource: ResourceRef,
    #[serde(with = "VerdictName")]
    pub verdict: Verdict,
    pub changes: Vec<ChangeReport<'e>>,
    pub lists: Vec<ListReport>,
}

#[derive(Serialize)]
#[serde(remote = "Verdict", rename_all = "camelCase")]
enum VerdictName {
    Applied,
    Skipped,
    Deleted,
    Failed,
}

#[derive(Serialize)]
pub(super) struct ChangeReport<'e> {
    pub path: String,
    pub action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Redacted<'e>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Redacted<'e>>,
    pub location: Rc<str>,
    /// The parent of the field in focus that the patch wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub later: Option<Later>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Action {
    Added,
    Changed,
    Removed,
    Reordered,
}

impl From<&ChangeKind> for Action {
    fn from(kind: &ChangeKind) -> Self {
        match kind {
            ChangeKind::Insert { .. } => Self::Added,
            ChangeKind::Replace { .. } => Self::Changed,
            ChangeKind::Remove { .. } => Self::Removed,
            ChangeKind::Move { .. } => Self::Reordered,
        }
    }
}

/// What a later patch did to a change.
#[derive(Clone, Serialize)]
pub(super) struct Later {
    pub fate: Fate,
    pub by: PatchRef,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Fate {
    Overwritten,
    Removed,
    /// With its resource.
    Deleted,
    PartlyOverwritten,
}

#[derive(Serialize)]
pub(super) struct ListReport {
    pub path: String,
    rule: &'static str,
    keys: Vec<String>,
    /// Where the rule came from.
    source: &'static str,
    location: Rc<str>,
    /// The rule and its source, for a person.
    #[serde(skip)]
    pub sentence: String,
}

impl ListReport {
    pub fn new(path: String, basis: &ListBasis, location: Rc<str>) -> Self {
        let keys: Vec<_> = basis.keys().map(str::to_owned).collect();
        let (rule, what) = match basis {
            ListBasis::Key(..) if keys.is_empty() => ("mergedByValue", "merged item by item".to_owned()),
            ListBasis::Key(..) => ("mergedByKey", format!("merged by {}", keys.join(", "))),
            ListBasis::Identity(_) => {
                ("mergedByIdentity", format!("merged by its items' identity ({})", keys.join(", ")))
            }
            ListBasis::OnlyItem => ("mergedOnlyItem", "merged into its only item".to_owned()),
            ListBasis::Added => ("addedTo", "added to".to_owned()),
            ListBasis::ReplacedOnRequest | ListBasis::Replaced => ("replaced", "replaced".to_owned()),
        };
        let (source, why) = match basis {
            ListBasis::Key(_, KeySource::User) => ("mergeKeys", "as `mergeKeys` says"),
            ListBasis::Key(_, KeySource::BuiltIn) => ("builtInSchema", "as the built-in schema says"),
            ListBasis::Key(_, KeySource::CrdAmongItems) => ("crdInInput", "as the CRD in the input says"),
            ListBasis::Key(_, KeySource::ConfiguredSchema) => ("configuredSchema", "as the config's `schemas` say"),
            ListBasis::Key(_, KeySource::BundledCrd) => ("bundledCrd", "as the bundled CRD says"),
            ListBasis::Key(_, KeySource::Shape) => ("shape", "since it has a Kubernetes shape"),
            ListBasis::Replaced => ("noKey", "since it has no key"),
            _ => ("patch", "as the patch says"),
        };
        Self { path, rule, keys, source, location, sentence: format!("{what}, {why}") }
    }
}

#[derive(Serialize)]
pub(super) struct NearMiss {
    /// Its index among the outcomes.
    #[serde(skip)]
    pub index: usize,
    pub resource: ResourceRef,
    #[serde(serialize_with = "difference")]
    pub difference: Difference,
}

fn difference<S: Serializer>(
    Difference { field, wanted, found }: &Difference,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let found = found.as_deref().filter(|found| *found != Resource::NO_NAMESPACE);
    serializer.collect_map([("field", Some(*field)), ("wanted", Some(wanted)), ("found", found)])
}

/// The answer to "who set this?" for one resource.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FieldReport<'e> {
    pub resource: ResourceRef,
    pub path: String,
    /// Absent if the field is not there in the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Redacted<'e>>,
    /// `None` if it is as in the input.
    pub set_by: Option<PatchRef>,
}

#[derive(Serialize)]
pub(super) struct DeadWeight {
    pub patch: PatchRef,
    #[serde(flatten)]
    pub reason: Reason,
}

#[derive(Serialize)]
#[serde(tag = "reason", rename_all = "camelCase")]
pub(super) enum Reason {
    MatchesNothing,
    ChangesNothing,
    /// Each change that one line of the patch made.
    Undone {
        changes: Vec<UndoneChange>,
    },
}

#[derive(Serialize)]
pub(super) struct UndoneChange {
    pub resource: ResourceRef,
    pub path: String,
    #[serde(flatten)]
    pub later: Later,
}

/// A CEL rule of a CRD that could not be evaluated, and so refused nothing.
#[derive(Serialize)]
pub(super) struct UncheckedRuleReport<'e> {
    pub rule: &'e str,
    pub cause: &'e str,
    pub resources: Vec<ResourceRef>,
}

/// Only for JSON: beside the text, messages go to stderr.
#[derive(Serialize)]
pub(super) struct ProblemReport {
    severity: String,
    code: &'static str,
    message: String,
}

impl From<&Problem> for ProblemReport {
    fn from(problem: &Problem) -> Self {
        Self { severity: problem.severity.to_string(), code: problem.code(), message: message(problem, Colours::Off) }
    }
}

/// A resource of which only the identity is shown. It shares the input's memory, as a [`ResourceId`] would not.
pub(super) struct ResourceRef(Resource);

impl From<&Resource> for ResourceRef {
    fn from(resource: &Resource) -> Self {
        Self(resource.clone())
    }
}

impl fmt::Display for ResourceRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.id().fmt(f)
    }
}

impl Serialize for ResourceRef {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ResourceId { api_version, kind, namespace, name } = self.0.id();
        let parts = [("apiVersion", api_version), ("kind", kind), ("namespace", namespace), ("name", name)];
        serializer.collect_map(parts.into_iter().filter(|(key, text)| *key != "namespace" || !text.is_empty()))
    }
}
