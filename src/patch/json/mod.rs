//! JSON patch: RFC 6902 and, unless the patch is `strict`, selectors, `merge`, and pointers into strings.

mod in_list;
mod in_map;
mod on_value;
mod operation;
mod pointer;
mod reads;
mod selector;
mod stable;
mod walk;

use krm_fn::Host;
use krm_fn::yaml::{Kind, Node};

use self::operation::Action;
pub(crate) use self::operation::Operation;
pub(super) use self::operation::compile;
pub(crate) use self::pointer::{ListStep, Pointer, Syntax};
pub(crate) use self::reads::{Purpose, Read};
pub(crate) use self::selector::Selector;
pub(crate) use self::stable::stable_spelling;
use self::walk::{Stop, Task, Walk};
use super::Verdict;
use super::editor::Editor;
use crate::problem::{Fault, JsonFault, Problem, RunFault};
use crate::schema::SchemaCursor;

pub(super) fn apply<'a>(
    operations: &[Operation],
    editor: &mut Editor<'a>,
    root: &mut Node,
    place: SchemaCursor<'a>,
) -> Verdict {
    let mut last_failed: Option<&Operation> = None;
    for operation in operations {
        editor.operation = Some(operation.node.clone());
        let outcome = perform(operation, editor, root, place);
        editor.operation = None;
        match outcome {
            Ok(()) => {}
            Err(stop) if operation.is_optional_test() && !is_misspelt(&stop) => return Verdict::Skipped,
            Err(Stop::Missing(_)) if operation.optional => {}
            Err(Stop::Missing(problem)) if is_already_done(operation, editor, &problem) => {
                editor.raise(Problem {
                    fault: RunFault::AlreadyGone { what: "this path".to_owned() }.into(),
                    ..problem.only_warning()
                });
            }
            // What a failed operation would have made is missing for the next, which is no second error.
            Err(Stop::Missing(_)) if last_failed.is_some_and(|failed| operation.path.starts_with(&failed.path)) => {}
            Err(Stop::Missing(problem) | Stop::Failed(problem)) => {
                editor.raise(*problem);
                last_failed = Some(operation);
                if matches!(operation.action, Action::Test(_)) {
                    break;
                }
            }
        }
        if editor.budget.is_spent() {
            break;
        }
    }
    Verdict::Applied
}

/// Whether a walk stopped over how its pointer is written, and not over what the resource holds.
fn is_misspelt(stop: &Stop) -> bool {
    let Stop::Failed(problem) = stop else { return false };
    !matches!(problem.fault, Fault::Json(JsonFault::TestFailed { .. } | JsonFault::NotADocument(_)))
}

/// kpt renders in place, so what an operation removes may have gone in the last render.
fn is_already_done(operation: &Operation, editor: &Editor<'_>, problem: &Problem) -> bool {
    let removed = match &operation.action {
        Action::Remove => &operation.path,
        Action::Move(from) => from,
        _ => return false,
    };
    editor.setting.host == Host::KptRender && problem.at.as_ref().is_some_and(|at| at.is(&removed.node))
}

fn perform<'a>(
    operation: &Operation,
    editor: &mut Editor<'a>,
    root: &mut Node,
    place: SchemaCursor<'a>,
) -> Result<(), Stop> {
    let mut walk = |root: &mut Node, pointer, task| Walk::run(editor, operation, pointer, task, root, place);
    let path = &operation.path;
    match &operation.action {
        Action::Add(value) => walk(root, path, Task::Add(value.clone())).map(drop),
        Action::Replace(value) => walk(root, path, Task::Replace(value.clone())).map(drop),
        Action::Merge(value) => walk(root, path, Task::Merge(value.clone())).map(drop),
        Action::Test(value) => walk(root, path, Task::Test(value.clone())).map(drop),
        Action::Remove => walk(root, path, Task::Remove).map(drop),
        Action::Copy(from) => {
            let found = walk(root, from, Task::Read)?;
            found.into_iter().try_for_each(|found| walk(root, path, Task::Carry(found.value)).map(drop))
        }
        Action::Move(from) => {
            let is_onto_itself = from.steps == path.steps;
            let Some(found) = walk(root, from, Task::Read)?.filter(|_| !is_onto_itself) else { return Ok(()) };
            // A copy of the root makes the next edit copy each collection on its way. Only `optional` pays for that,
            // since its run goes on to be written, and so needs the text as it was.
            let (unmoved, events) = (operation.optional.then(|| root.clone()), editor.findings.events.len());
            let mut walk = |pointer, task| Walk::run(editor, operation, pointer, task, root, place);
            walk(from, Task::Remove)?;
            let Err(stop) = walk(path, Task::Carry(found.value.clone())) else { return Ok(()) };
            // There is nowhere to put the value, so it stays where it was.
            match unmoved {
                Some(unmoved) => *root = unmoved,
                None => put_back(root, &from.steps, &found.positions, found.value),
            }
            editor.findings.events.truncate(events);
            Err(stop)
        }
    }
}

/// Undoes the removal of `value`. `positions` has one for each of the `steps` that is in a list.
fn put_back(node: &mut Node, steps: &[String], positions: &[usize], value: Node) {
    match (node.kind(), steps, positions) {
        (Kind::Map, [key], _) => node.set(key, value),
        (Kind::Map, [key, rest @ ..], _) => _ = node.edit(key, |inner| put_back(inner, rest, positions, value)),
        (Kind::List, [_], &[position]) => node.insert_item(position, value),
        (Kind::List, [_, rest @ ..], [position, later @ ..]) => {
            node.edit_item(*position, |inner| put_back(inner, rest, later, value));
        }
        _ => _ = node.edit_document(|root| put_back(root, steps, positions, value)),
    }
}
