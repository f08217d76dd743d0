//! What a message may quote when a Secret is involved.
//!
//! Wrong indentation or quoting can put a value anywhere, also in a key. So only names in known places are quoted.

use std::borrow::Cow;

use krm_fn::yaml::NodeRef;

use super::MASK;
use super::sensitivity::{METADATA_FIELDS, OPEN_FIELDS, STRING_DATA, is_data_key, is_name};
use crate::nearest::near_miss;
use crate::patch::OPTIONS;
use crate::path::{Path, Pointer, Step, Syntax};
use crate::problem::quote::{list, quoted};
use crate::problem::{Problem, Secrecy, TruncatedList};

const OTHER_ROOT_FIELDS: [&str; 4] = ["spec", "status", "objects", "items"];
const CONFIG_FIELDS: &str = "patch patches path target targets exclude options mergeKeys schemas group version \
    labelSelector annotationSelector value optional ifAbsent stringData metadata kind name namespace type apiVersion params";

/// What a value is, judging only by the keys that lead to it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Region {
    Root,
    Metadata,
    /// Ordinary fields, as in a `spec`.
    Fields,
    /// The map of a Secret's keys and values.
    Data,
    /// One of those values.
    Value,
}

impl Region {
    /// The region after a key, an index or a selector; `None` if that step may itself be part of a value.
    fn after(self, step: &str) -> Option<Self> {
        let is_among = |names: &[&str]| near_miss(step, names.iter().copied()).is_some();
        // `[=text]` quotes a value, and `[name=text]` a name.
        let selects_by_field = step.strip_prefix('[').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        Some(match self {
            Self::Fields if selects_by_field => Self::Fields,
            Self::Value => return None,
            _ if !is_name(step) => return None,
            Self::Data => Self::Value,
            _ if is_data_key(step) || is_among(&["annotations"]) => Self::Data,
            Self::Fields if step == "value" || step == "patch" => Self::Value,
            Self::Fields => Self::Fields,
            Self::Root if is_among(&["metadata"]) => Self::Metadata,
            Self::Root if is_among(&OPEN_FIELDS) || is_among(&OTHER_ROOT_FIELDS) => Self::Fields,
            Self::Metadata if is_among(&METADATA_FIELDS) => Self::Fields,
            Self::Root | Self::Metadata => return None,
        })
    }

    /// How many of these steps from the root may be shown and, if that is all, where they lead.
    fn follow<'s>(steps: impl Iterator<Item = Step<'s>>) -> (usize, Option<Self>) {
        let (mut depth, mut region) = (0, Some(Self::Root));
        for step in steps {
            region = region.and_then(|region| match step {
                Step::Key(text) | Step::Item { label: Some(text), .. } => region.after(text),
                Step::Item { label: None, .. } => region.after("0"),
                Step::Document(_) => None,
            });
            depth += usize::from(region.is_some());
        }
        (depth, region)
    }
}

/// The part of a path that may be shown. The keys of a document inside a Secret's value are part of that value.
pub(crate) fn visible_path(path: &Path, secrecy: impl FnOnce() -> Secrecy) -> Cow<'_, Path> {
    match Region::follow(path.steps()) {
        (depth, None) if secrecy() != Secrecy::Open => Cow::Owned(path.prefix(depth)),
        _ => Cow::Borrowed(path),
    }
}

/// Whether what was given as the name of a file is YAML or JSON, which may hold anything.
pub(crate) fn is_text_for_file(name: &str) -> bool {
    ["\n", ": ", "\":"].iter().any(|sign| name.contains(sign))
}

/// Quotes the details of one problem.
#[derive(Clone, Copy)]
pub(crate) struct Redactor<'p> {
    problem: &'p Problem,
    pub hides_values: bool,
    /// Where the problem's path leads; `None` if a part of the path is hidden.
    region: Option<Region>,
}

impl<'p> Redactor<'p> {
    pub fn for_problem(problem: &'p Problem) -> Self {
        let (_, region) = Region::follow(problem.path.steps());
        Self { problem, hides_values: problem.secrecy != Secrecy::Open, region }
    }

    fn quoted_if(self, text: &str, is_harmless: impl FnOnce() -> bool) -> String {
        quoted(if !self.hides_values || is_harmless() { text } else { MASK })
    }

    /// The problem's path, as far as it may be shown.
    pub fn path(self) -> Cow<'p, Path> {
        visible_path(&self.problem.path, || self.problem.secrecy)
    }

    fn region_of_names(self) -> Option<Region> {
        self.region.filter(|region| self.problem.secrecy != Secrecy::Copied || *region == Region::Data)
    }

    /// A key or an item at the problem's path, in backticks.
    pub fn name(self, name: &str) -> String {
        self.quoted_if(name, || self.region_of_names().and_then(|region| region.after(name)).is_some())
    }

    pub fn names(self, names: &TruncatedList) -> String {
        if self.hides_values && self.region_of_names().is_none_or(|region| region == Region::Value) {
            return format!("{} of its keys or items", names.count);
        }
        list(names, |name| self.name(name))
    }

    /// The last step of the problem's path.
    pub fn field(self, name: &str) -> String {
        let is_in_path = || self.problem.path.steps().any(|step| step == Step::Key(name));
        self.quoted_if(name, || self.region.is_some() && (self.problem.secrecy != Secrecy::Copied || is_in_path()))
    }

    /// The key or scalar of the patch or config that the problem points at.
    pub fn underlined(self, text: &str) -> String {
        let is_repeated_data_key = || {
            let root = self.problem.origin.as_ref().map(|origin| &origin.root);
            let mut repeated = ["data", STRING_DATA].into_iter().filter_map(|field| root?.get(field)?.repeated_key());
            is_name(text) && repeated.any(|key| key.text() == text)
        };
        self.quoted_if(text, || {
            near_miss(text, CONFIG_FIELDS.split(' ').chain(OPTIONS.iter().copied())).is_some() || is_repeated_data_key()
        })
    }

    /// A pointer to paste, so it is never shortened.
    pub fn pointer(self, text: &str) -> String {
        let pointer = Pointer::parse(text, Syntax::Strict);
        match pointer.map(|pointer| (Region::follow(pointer.steps.iter().map(|step| Step::Key(step))).0, pointer)) {
            _ if !self.hides_values => format!("`{text}`"),
            Ok((depth, pointer)) if depth == pointer.steps.len() => format!("`{text}`"),
            Ok((depth, pointer)) => format!("`{}`", pointer.splice(depth..pointer.steps.len(), [MASK])),
            Err(_) => quoted(MASK),
        }
    }

    pub fn value(self, value: NodeRef<'_>) -> String {
        match value.kind() {
            _ if self.hides_values => quoted(MASK),
            kind if kind.is_scalar() => quoted(&value.to_json()),
            kind => kind.to_string(),
        }
    }
}
