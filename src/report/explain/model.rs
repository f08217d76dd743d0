//! An explanation as data. Its JSON is this, field for field, and nothing in it can show a Secret's value.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use krm_fn::{Resource, ResourceId};
use serde::{Serialize, Serializer};

use crate::patch::{ListBasis, Verdict};
use crate::problem::{Difference, Problem};
use crate::report::shown::Shown;
use crate::report::{Colours, message};
use crate::schema::KeySource;

/// What a run did, and why.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub(super) failed: bool,
    pub(super) patches: Vec<PatchReport>,
    /// Only with a field in focus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fields: Option<Vec<FieldReport>>,
    pub(super) dead_weight: Vec<DeadWeight>,
    pub(super) problems: Vec<ProblemReport>,
}

/// A patch, or a line of one.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub(super) struct PatchRef {
    pub number: usize,
    pub config: Arc<str>,
    pub location: Rc<str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PatchReport {
    #[serde(flatten)]
    pub patch: PatchRef,
    pub status: Status,
    /// Its targets, or the headers of its documents.
    pub selects: Box<[String]>,
    /// Also those out of focus.
    pub match_count: usize,
    pub matches: Box<[Match]>,
    pub near_misses: Box<[NearMiss]>,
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
pub(super) struct Match {
    pub resource: Id,
    #[serde(with = "VerdictName")]
    pub verdict: Verdict,
    pub changes: Box<[Change]>,
    pub lists: Box<[ListReport]>,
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
pub(super) struct Change {
    pub path: String,
    pub action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Shown>,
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

/// What a later patch did to a change.
#[derive(Clone, Serialize)]
pub(super) struct Later {
    pub fate: ResourceState,
    pub by: PatchRef,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum ResourceState {
    Overwritten,
    Removed,
    /// With its resource.
    Deleted,
    PartlyOverwritten,
}

#[derive(Serialize)]
pub(super) struct ListReport {
    pub path: String,
    pub rule: Rule,
    pub keys: Vec<String>,
    /// On whose word.
    pub source: Source,
    pub location: Rc<str>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Rule {
    MergedByKey,
    MergedByValue,
    MergedByIdentity,
    AddedTo,
    Replaced,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Source {
    MergeKeys,
    BuiltInSchema,
    CrdInInput,
    ConfiguredSchema,
    BundledCrd,
    Shape,
    Patch,
    NoKey,
}

impl ListReport {
    pub fn new(path: String, basis: &ListBasis, location: Rc<str>) -> Self {
        let (rule, keys, source) = match basis {
            ListBasis::Key(keys, origin) => {
                let source = match origin {
                    KeySource::User => Source::MergeKeys,
                    KeySource::BuiltIn => Source::BuiltInSchema,
                    KeySource::CrdAmongItems => Source::CrdInInput,
                    KeySource::ConfiguredSchema => Source::ConfiguredSchema,
                    KeySource::BundledCrd => Source::BundledCrd,
                    KeySource::Shape => Source::Shape,
                };
                (if keys.is_empty() { Rule::MergedByValue } else { Rule::MergedByKey }, keys.to_vec(), source)
            }
            ListBasis::Identity(parts) => {
                (Rule::MergedByIdentity, parts.iter().map(|&part| part.to_owned()).collect(), Source::Patch)
            }
            ListBasis::Added => (Rule::AddedTo, Vec::new(), Source::Patch),
            ListBasis::ReplacedOnRequest => (Rule::Replaced, Vec::new(), Source::Patch),
            ListBasis::Replaced => (Rule::Replaced, Vec::new(), Source::NoKey),
        };
        Self { path, rule, keys, source, location }
    }
}

#[derive(Serialize)]
pub(super) struct NearMiss {
    /// Its place among the outcomes.
    #[serde(skip)]
    pub index: usize,
    pub resource: Id,
    #[serde(with = "DifferenceFields")]
    pub difference: Difference,
}

#[derive(Serialize)]
#[serde(remote = "Difference")]
struct DifferenceFields {
    field: &'static str,
    wanted: String,
    #[serde(serialize_with = "found_value")]
    found: Option<String>,
}

fn found_value<S: Serializer>(found: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    found.as_ref().filter(|found| *found != Resource::NO_NAMESPACE).serialize(serializer)
}

/// The answer to "who set this?" for one resource.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FieldReport {
    pub resource: Id,
    pub path: String,
    /// Absent if the field is not there in the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Shown>,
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
    pub resource: Id,
    pub path: String,
    #[serde(flatten)]
    pub later: Later,
}

/// Worded only for JSON: beside the text, messages go to stderr.
pub(super) struct ProblemReport(pub Problem);

impl Serialize for ProblemReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(problem) = self;
        serializer.collect_map([
            ("severity", problem.severity.to_string()),
            ("code", problem.fault.code().to_owned()),
            ("message", message(problem, Colours::Off)),
        ])
    }
}

/// A resource of which only the identity is shown. It shares the input's memory, as a [`ResourceId`] would not.
pub(super) struct Id(Resource);

impl From<&Resource> for Id {
    fn from(resource: &Resource) -> Self {
        Self(resource.clone())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.id().fmt(f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        IdFields::serialize(&self.0.id(), serializer)
    }
}

#[derive(Serialize)]
#[serde(remote = "ResourceId", rename_all = "camelCase")]
struct IdFields {
    api_version: String,
    kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    namespace: String,
    name: String,
}
