//! Follows one pointer down a resource, to do one thing at its end.

use krm_fn::yaml::{Kind, Node, NodeRef};

use super::operation::{Action, Operation, WrittenPointer};
use crate::document::Storage;
use crate::edit::Editable;
use crate::patch::{Context, documents};
use crate::path::{self, ListStep, Location, Pointer, Syntax};
use crate::problem::{DocumentError, Fault, JsonFault, Problem};
use crate::schema::SchemaCursor;

/// What to do at the end of the pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Add,
    /// Add a value that `copy` or `move` has read from a resource.
    AddCopy,
    Replace,
    Merge,
    Substitute,
    Extend,
    Test,
    Remove,
    Read,
}

impl Task {
    pub fn inserts(self) -> bool {
        matches!(self, Self::Add | Self::AddCopy)
    }

    /// Whether it sets a value that is missing.
    pub fn creates(self) -> bool {
        self.inserts() || matches!(self, Self::Merge | Self::Extend)
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::Test | Self::Remove | Self::Read)
    }
}

/// Why a walk ended early.
pub(super) enum Stop {
    /// The path is not there, which `optional` excuses.
    Missing(Box<Problem>),
    Failed(Box<Problem>),
}

pub(super) type Outcome = Result<(), Stop>;

/// What a walk has to tell when it is over.
pub(super) enum Found {
    Nothing,
    /// What [`Task::Read`] found.
    Value(Copied),
    /// [`Task::Substitute`] has searched text, and found no match so far.
    NoMatch(Box<Problem>),
    Match,
}

/// A value for `copy` or `move`.
pub(super) struct Copied {
    pub value: Node,
    pub storage: Storage,
}

pub(super) struct Walk<'w, 'a> {
    pub cx: &'w mut Context<'a>,
    pub operation: &'w Operation,
    pub pointer: &'w WrittenPointer,
    pub task: Task,
    /// What the task writes or tests for, with its expressions computed for the current location.
    pub value: Node,
    pub found: Found,
    /// The same as the patch has it.
    written: Node,
    /// How the value was stored where [`Task::AddCopy`] has it from.
    pub storage: Storage,
    /// The `kind` of the resource.
    kind: Option<Node>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(
        cx: &'w mut Context<'a>,
        operation: &'w Operation,
        pointer: &'w WrittenPointer,
        task: Task,
        value: &Node,
    ) -> Self {
        Self {
            cx,
            operation,
            pointer,
            task,
            value: value.clone(),
            found: Found::Nothing,
            written: value.clone(),
            storage: Storage::Unknown,
            kind: None,
        }
    }

    pub fn adding(cx: &'w mut Context<'a>, operation: &'w Operation, copied: &Copied) -> Self {
        Self { storage: copied.storage, ..Self::new(cx, operation, &operation.path, Task::AddCopy, &copied.value) }
    }

    /// RFC 6902 copies a value as it is.
    pub fn storage_at(&self, at: Location<'_>) -> Storage {
        self.kind
            .as_ref()
            .filter(|_| self.is_extended())
            .map_or(Storage::Unknown, |kind| Storage::at(kind.view().text(), at))
    }

    /// Returns what [`Task::Read`] found.
    pub fn run(mut self, root: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Result<Option<Copied>, Stop> {
        self.kind = root.get("kind").map(NodeRef::to_node);
        let (container, item) = (self.cx.scope.container.clone(), self.cx.scope.item.take());
        let outcome = match self.pointer.steps.is_empty() {
            true => self.arrive(root.at, Some(root.view()), schema).and_then(|goes_on| match goes_on {
                true => self.on_value(root, schema),
                false => Ok(()),
            }),
            false => self.follow(0, root, schema),
        };
        let outcome = self.unless_left_out(root.at, outcome);
        (self.cx.scope.container, self.cx.scope.item) = (container, item);
        outcome?;
        match self.found {
            Found::Value(value) => Ok(Some(value)),
            Found::NoMatch(problem) => Err(Stop::Missing(problem)),
            Found::Nothing | Found::Match => Ok(None),
        }
    }

    /// Goes on from `value`, which the first `depth` steps of the pointer lead to.
    pub fn follow(&mut self, depth: usize, value: &mut Editable<'_>, schema: SchemaCursor<'a>) -> Outcome {
        // The run is refused by now, and a `*` may have very many branches left.
        if self.cx.editor.is_over_limit() {
            return Ok(());
        }
        let Some(step) = self.pointer.steps.get(depth) else { return self.on_value(value, schema) };
        let (at, found) = (value.at, value.kind());
        let not_a_container = |walk: &Self| walk.missing(at, JsonFault::NotAContainer { found, step: step.clone() });
        match found {
            Kind::Map => self.in_map(depth, value, schema),
            Kind::List => self.in_list(depth, value, schema),
            // One line of text, such as `10.0.0.0/8,10.1.0.0/16`, is no list.
            Kind::String if ListStep::of(step).is_some() && !documents::may_be_document(value) => {
                Err(not_a_container(self))
            }
            Kind::String if self.is_extended() => {
                self.in_document(value, &mut |walk, root| walk.follow(depth, root, SchemaCursor::UNKNOWN))
            }
            _ => Err(not_a_container(self)),
        }
    }

    /// Runs `work` on the document that a string holds.
    pub fn in_document(
        &mut self,
        string: &mut Editable<'_>,
        work: &mut dyn FnMut(&mut Self, &mut Editable<'_>) -> Outcome,
    ) -> Outcome {
        documents::enter(string, &mut |root| work(self, root)).unwrap_or_else(|problem| {
            let problem = Box::new(problem.at(self.pointer.node.view()));
            match problem.fault {
                Fault::Json(JsonFault::NotADocument(DocumentError::Scalar)) => Err(Stop::Missing(problem)),
                _ => Err(Stop::Failed(problem)),
            }
        })
    }

    /// At the end of the pointer, where the resource has `old`: computes the value, unless `when` leaves this location out.
    pub fn arrive(
        &mut self,
        at: Location<'_>,
        old: Option<NodeRef<'_>>,
        schema: SchemaCursor<'a>,
    ) -> Result<bool, Stop> {
        if !self.is_wanted(at, old).map_err(Stop::Failed)? {
            return Ok(false);
        }
        if !self.operation.expressions.is_empty() {
            let value = self.operation.expressions.resolve(self.cx, at, (self.written.view(), old), schema);
            self.value = value.map_err(Stop::Failed)?;
        }
        Ok(true)
    }

    /// What `when` says. A `move` asks where it takes the value, and a `copy` where it puts it.
    fn is_wanted(&mut self, at: Location<'_>, old: Option<NodeRef<'_>>) -> Result<bool, Box<Problem>> {
        let is_asked = matches!(self.operation.action, Action::Move(_)) == (self.task == Task::Read);
        match self.operation.when.as_ref().filter(|when| is_asked && !when.is_constant_in_resource()) {
            Some(when) => when.holds(self.cx, at, old),
            None => Ok(true),
        }
    }

    /// A path may be missing where `when` leaves it out anyway.
    fn unless_left_out(&mut self, at: Location<'_>, outcome: Outcome) -> Outcome {
        match outcome {
            Err(Stop::Missing(_)) if matches!(self.is_wanted(at, None), Ok(false)) => Ok(()),
            outcome => outcome,
        }
    }

    /// Runs one branch of a `*` or of `all`. Where its path may be missing, the other branches still have their turn.
    pub fn branch(&mut self, at: Location<'_>, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outcome = work(self);
        let is_optional = self.operation.optional && self.task != Task::Test;
        match self.unless_left_out(at, outcome) {
            Err(Stop::Missing(_)) if is_optional => Ok(()),
            Err(Stop::Failed(problem)) if is_optional && is_other_shape(&problem) => Ok(()),
            outcome => outcome,
        }
    }

    /// Makes a value that a selector or `*` has chosen the `item` of expressions.
    pub fn choose(&mut self, at: Location<'_>, item: Option<NodeRef<'_>>) {
        if self.operation.expression_count() > 0 {
            self.cx.scope.item = item.map(|item| self.cx.bind(at, item));
        }
    }

    /// Whether our additions to RFC 6902 apply.
    pub fn is_extended(&self) -> bool {
        !self.cx.settings.options.strict
    }

    pub fn syntax(&self) -> Syntax {
        if self.is_extended() { Syntax::WithSelectors } else { Syntax::Strict }
    }

    pub fn is_last(&self, depth: usize) -> bool {
        depth + 1 == self.pointer.steps.len()
    }

    pub fn may_create_parents(&self) -> bool {
        self.task.creates() && !self.operation.optional && self.is_extended()
    }

    /// Fails if a step from `depth` on, where the walk has found nothing, is a selector in another tool's spelling.
    pub fn check_spelling(&self, depth: usize, at: Location<'_>) -> Outcome {
        let mut steps = self.pointer.steps.iter().enumerate().skip(depth).filter(|_| self.is_extended());
        let is_new_key = |index| self.is_last(index) && index > depth && self.task.creates();
        let found = steps
            .find_map(|(index, step)| Some((index, step, path::our_spelling(step).filter(|_| !is_new_key(index))?)));
        let Some((index, step, ours)) = found else { return Ok(()) };
        let corrected = self.pointer.splice(index..index + 1, ours.iter().map(String::as_str));
        let fault = JsonFault::ForeignSelector { step: step.clone(), ours: ours.join("/") };
        let mut all = self.operation.with("all", true);
        all.set("path", corrected.to_string());
        let problem = self.suggest_pointer(self.problem(at, fault), Some(corrected));
        Err(Stop::Failed(Box::new(
            problem.maybe_suggest(self.operation.node.view(), step.ends_with('*').then_some(all)),
        )))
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

/// Whether a step was written for a map and met a list or text, or the other way round.
fn is_other_shape(problem: &Problem) -> bool {
    match &problem.fault {
        Fault::Json(JsonFault::BadIndex { step, .. }) => {
            !step.starts_with(|first: char| first.is_ascii_digit() || "-+[".contains(first))
        }
        Fault::Json(JsonFault::NotADocument(DocumentError::Yaml(error))) => !error.kind.is_limit(),
        Fault::Json(JsonFault::NotAList { .. } | JsonFault::NotText { .. }) => true,
        _ => false,
    }
}
