//! The short way to use the library: a plan, resources, and a run or an error.

use std::fmt;

use krm_fn::yaml::Node;
use krm_fn::{Host, Resource};

use crate::config::{API_VERSION, Plan};
use crate::edit::Change;
use crate::engine::{self, Run};
use crate::problem::Problem;
use crate::report::{self, Colours};

/// Why a plan was not applied. It prints as the program's messages do, with Secrets masked.
#[derive(Clone, Debug)]
pub struct Error {
    /// Every error that was found, then the warnings.
    pub problems: Vec<Problem>,
}

/// A change, with the patch that made it and the resource that it was made to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoggedChange<'r> {
    /// The patch's number within its config, counted from 1.
    pub patch: usize,
    /// The resource's index in the input, and in [`Run::outcomes`].
    pub resource: usize,
    /// What changed.
    pub change: &'r Change,
}

impl Plan {
    /// The plan of one strategic merge or JSON patch. Its header selects the resources; with none, it is for all of them.
    pub fn from_patch(patch: &str) -> Self {
        let mut config = Node::from_iter([("apiVersion", API_VERSION), ("kind", "Patches")]);
        config.set_path(&["spec", "patches"], Node::list_of([Node::from_iter([("patch", patch)])]));
        Self::parse("patch", &config.view().to_json())
    }

    /// Applies each patch in turn. A function that an orchestrator calls uses [`engine::run`], which takes the [`Host`].
    pub fn apply(&self, resources: impl IntoIterator<Item = Resource>) -> Result<Run, Error> {
        let run = engine::run(self, resources.into_iter().collect(), Host::Other);
        if run.has_failed() { Err(Error { problems: run.problems }) } else { Ok(run) }
    }
}

impl Run {
    /// Every change, in the order in which it was made. The values in them are not masked.
    pub fn changes(&self) -> impl Iterator<Item = LoggedChange<'_>> {
        self.log.iter().flat_map(|application| {
            let (patch, resource) = (self.patch_numbers[application.patch], application.resource);
            application.changes.iter().map(move |change| LoggedChange { patch, resource, change })
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.problems.iter().filter(|problem| problem.is_error());
        f.write_str(errors.map(|problem| report::message(problem, Colours::Off)).collect::<String>().trim_end())
    }
}

impl std::error::Error for Error {}
