//! Follows one pointer down a resource, to do one thing at its end.

use krm_fn::yaml::{Kind, Node};

use super::operation::{Operation, WrittenPointer};
use crate::edit::Editable;
use crate::patch::Context;
use crate::path::{Format, Location, Pointer, Step, Syntax};
use crate::problem::{DocumentError, Fault, JsonFault, Problem, RunFault};
use crate::schema::SchemaCursor;

/// What to do at the end of the pointer.
#[derive(Clone)]
pub(super) enum Task {
    Add(Node),
    /// Add a value that `copy` or `move` has read from a resource.
    AddCopy(Node),
    Replace(Node),
    Merge(Node),
    Test(Node),
    Remove,
    Read,
}

impl Task {
    /// Whether missing parents may be made for it.
    pub fn creates(&self) -> bool {
        matches!(self, Self::Add(_) | Self::AddCopy(_) | Self::Merge(_))
    }

    pub fn written(&self) -> Option<&Node> {
        match self {
            Self::Add(value) | Self::AddCopy(value) | Self::Replace(value) | Self::Merge(value) => Some(value),
            Self::Test(_) | Self::Remove | Self::Read => None,
        }
    }
}

/// Why a walk ended early.
pub(super) enum Stop {
    /// The path is not there, which `optional` excuses.
    Missing(Box<Problem>),
    Failed(Box<Problem>),
}

pub(super) type Outcome = Result<(), Stop>;

pub(super) struct Walk<'w, 'a> {
    pub cx: &'w mut Context<'a>,
    pub operation: &'w Operation,
    pub pointer: &'w WrittenPointer,
    pub task: Task,
    /// What [`Task::Read`] found.
    pub read: Option<Node>,
}

impl<'w, 'a> Walk<'w, 'a> {
    /// Returns what [`Task::Read`] found.
    pub fn run(
        cx: &'w mut Context<'a>,
        operation: &'w Operation,
        pointer: &'w WrittenPointer,
        task: Task,
        root: &mut Editable<'_>,
        schema: SchemaCursor<'a>,
    ) -> Result<Option<Node>, Stop> {
        let mut walk = Self { cx, operation, pointer, task, read: None };
        walk.follow(0, root, schema)?;
        Ok(walk.read)
    }

    /// Goes on from `value`, which the first `depth` steps of the pointer lead to.
    pub fn follow(&mut self, depth: usize, value: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Outcome {
        // The run is refused by now, and a `*` may have very many branches left.
        if self.cx.editor.is_over_limit() {
            return Ok(());
        }
        let Some(step) = self.pointer.steps.get(depth) else { return self.on_value(value, schema) };
        match value.kind() {
            Kind::Map => self.in_map(depth, value, schema),
            Kind::List => self.in_list(depth, value, schema),
            Kind::String if self.syntax() == Syntax::WithSelectors => {
                self.in_document(value, &mut |walk, root| walk.follow(depth, root, SchemaCursor::UNKNOWN))
            }
            found => Err(self.missing(value.at, JsonFault::NotAContainer { found, step: step.clone() })),
        }
    }

    /// Runs `work` on the document that a string holds.
    pub fn in_document(
        &mut self,
        string: &mut Editable<'_>,
        work: &mut dyn FnMut(&mut Self, &mut Editable<'_>) -> Outcome,
    ) -> Outcome {
        // Each string doubles the escapes of those inside it.
        const MAX_STRINGS: usize = 4;
        let at = string.at;
        if at.steps_back().filter(|step| matches!(step, Step::Document(_))).count() == MAX_STRINGS {
            return Err(self.failed(at, RunFault::StringsTooDeep { limit: MAX_STRINGS }));
        }
        let format = string.format();
        let inside = at.join(Step::Document(format));
        let enter = |root: &mut Editable<'_>| {
            if format == Format::Base64 { self.in_document(root, work) } else { work(self, root) }
        };
        match string.document(format, enter) {
            Ok(outcome) => outcome,
            Err(DocumentError::Scalar) => Err(self.missing(inside, JsonFault::NotADocument(DocumentError::Scalar))),
            Err(error) => Err(self.failed(inside, JsonFault::NotADocument(error))),
        }
    }

    /// The outcome of one branch of a `*`: where the path is optional, the other branches still have their turn.
    pub fn of_branch(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Err(Stop::Missing(_)) if self.operation.optional && !matches!(self.task, Task::Test(_)) => Ok(()),
            outcome => outcome,
        }
    }

    pub fn syntax(&self) -> Syntax {
        if self.cx.settings.options.strict { Syntax::Strict } else { Syntax::WithSelectors }
    }

    pub fn is_last(&self, depth: usize) -> bool {
        depth + 1 == self.pointer.steps.len()
    }

    pub fn may_create_parents(&self) -> bool {
        self.task.creates() && !self.operation.optional && self.syntax() == Syntax::WithSelectors
    }

    pub fn problem(&self, at: Location<'_>, fault: impl Into<Fault>) -> Problem {
        self.cx.problem(at, fault, self.pointer.node.view())
    }

    /// Suggests another pointer in place of this one.
    pub fn suggest_pointer(&self, problem: Problem, corrected: Option<Pointer>) -> Problem {
        problem.maybe_suggest(self.pointer.node.view(), corrected.map(|pointer| pointer.to_string()))
    }

    pub fn missing(&self, at: Location<'_>, fault: impl Into<Fault>) -> Stop {
        Stop::Missing(Box::new(self.problem(at, fault)))
    }

    pub fn failed(&self, at: Location<'_>, fault: impl Into<Fault>) -> Stop {
        Stop::Failed(Box::new(self.problem(at, fault)))
    }

    pub fn report(&mut self, at: Location<'_>, fault: impl Into<Fault>) {
        self.cx.raise(self.problem(at, fault));
    }
}
