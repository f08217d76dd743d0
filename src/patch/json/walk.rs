//! Follows one pointer down a resource, to do one thing at its end.

use krm_fn::yaml::{Kind, Node, NotADocument};

use super::operation::Operation;
use super::pointer::{Pointer, Syntax};
use crate::patch::editor::Editor;
use crate::problem::{Fault, JsonFault, Problem, RunFault};
use crate::schema::SchemaCursor;

/// What to do at the end of the pointer.
#[derive(Clone)]
pub(super) enum Task {
    Add(Node),
    /// Add a value that `copy` or `move` read from the resource.
    Carry(Node),
    Replace(Node),
    Merge(Node),
    Test(Node),
    Remove,
    Read,
}

impl Task {
    /// Whether missing parents may be made for it.
    pub fn creates(&self) -> bool {
        matches!(self, Self::Add(_) | Self::Carry(_) | Self::Merge(_))
    }

    pub fn written(&self) -> Option<&Node> {
        match self {
            Self::Add(value) | Self::Carry(value) | Self::Replace(value) | Self::Merge(value) => Some(value),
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

/// What [`Task::Read`] found.
pub(super) struct Reading {
    pub value: Node,
    pub positions: Vec<usize>,
}

pub(super) struct Walk<'w, 'a> {
    pub editor: &'w mut Editor<'a>,
    pub operation: &'w Operation,
    pub pointer: &'w Pointer,
    pub task: Task,
    /// What [`Task::Read`] found.
    pub read: Option<Node>,
    /// The position taken in each list on the way there.
    pub positions: Vec<usize>,
    strings_entered: usize,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn run(
        editor: &'w mut Editor<'a>,
        operation: &'w Operation,
        pointer: &'w Pointer,
        task: Task,
        root: &mut Node,
        place: SchemaCursor<'a>,
    ) -> Result<Option<Reading>, Stop> {
        let mut walk = Self { editor, operation, pointer, task, read: None, positions: Vec::new(), strings_entered: 0 };
        walk.follow(0, root, place)?;
        Ok(walk.read.map(|value| Reading { value, positions: walk.positions }))
    }

    /// Goes on from `node`, which the steps before `index` lead to.
    pub fn follow(&mut self, index: usize, node: &mut Node, place: SchemaCursor<'a>) -> Outcome {
        // The run is refused by now, and a `*` may have very many branches left.
        if self.editor.budget.is_spent() {
            return Ok(());
        }
        let Some(step) = self.pointer.steps.get(index) else { return self.on_value(node, place) };
        match node.kind() {
            Kind::Map => self.in_map(index, node, place),
            Kind::List => self.in_list(index, node, place),
            Kind::String if self.syntax() == Syntax::WithSelectors => {
                self.in_document(node, |walk, root| walk.follow(index, root, SchemaCursor::UNKNOWN))
            }
            found => Err(self.missing(JsonFault::NotAContainer { found, step: step.clone() })),
        }
    }

    /// Runs `work` on the document that a string holds.
    pub fn in_document(&mut self, string: &mut Node, work: impl FnOnce(&mut Self, &mut Node) -> Outcome) -> Outcome {
        // Each string doubles the escapes of those inside it.
        const MOST_STRINGS: usize = 4;
        if self.strings_entered == MOST_STRINGS {
            return Err(self.failed(RunFault::StringsTooDeep { limit: MOST_STRINGS }));
        }
        self.editor.path.enter_string();
        // Comments inside a string are out of kpt's reach.
        let items_moved = self.editor.findings.items_moved;
        self.strings_entered += 1;
        let outcome = string.edit_document(|root| work(self, root));
        self.strings_entered -= 1;
        self.editor.findings.items_moved = items_moved;
        match outcome {
            Ok(outcome) => outcome,
            Err(NotADocument::Scalar) => Err(self.missing(JsonFault::NotADocument(NotADocument::Scalar))),
            Err(error) => Err(self.failed(JsonFault::NotADocument(error))),
        }
    }

    /// Runs `work` one step further along the resource's path.
    pub fn at_step<R>(&mut self, step: &str, work: impl FnOnce(&mut Self) -> R) -> R {
        let mark = self.editor.path.push(step);
        let result = work(self);
        self.editor.path.back_to(mark);
        result
    }

    /// The outcome of one branch of a `*`: where the path is optional, the other branches still have their turn.
    pub fn of_branch(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Err(Stop::Missing(_)) if self.operation.optional && !matches!(self.task, Task::Test(_)) => Ok(()),
            outcome => outcome,
        }
    }

    pub fn syntax(&self) -> Syntax {
        if self.editor.setting.options.strict { Syntax::Strict } else { Syntax::WithSelectors }
    }

    pub fn is_last(&self, index: usize) -> bool {
        index + 1 == self.pointer.steps.len()
    }

    pub fn may_create_parents(&self) -> bool {
        self.task.creates() && !self.operation.optional && self.syntax() == Syntax::WithSelectors
    }

    pub fn problem(&self, fault: impl Into<Fault>) -> Problem {
        self.editor.problem(fault, self.pointer.node.view())
    }

    /// A problem that this other pointer would mend.
    pub fn with_pointer(&self, problem: Problem, corrected: String) -> Problem {
        problem.suggest(self.pointer.node.view(), corrected.into())
    }

    pub fn missing(&self, fault: impl Into<Fault>) -> Stop {
        Stop::Missing(Box::new(self.problem(fault)))
    }

    pub fn failed(&self, fault: impl Into<Fault>) -> Stop {
        Stop::Failed(Box::new(self.problem(fault)))
    }

    pub fn warn(&mut self, fault: impl Into<Fault>) {
        self.editor.raise(self.problem(fault));
    }
}
