//! JSON patch: RFC 6902 and, unless the patch is `strict`, selectors, more operations, and pointers into strings.

mod in_list;
mod in_map;
mod on_text;
mod on_value;
mod operation;
mod reads;
mod stable;
mod text;
mod walk;

use krm_fn::Host;
use krm_fn::yaml::Node;

pub(super) use self::operation::compile;
use self::operation::{Action, WrittenPointer};
pub(crate) use self::operation::{COMMON_MEMBERS, OPS, Operation};
pub(crate) use self::reads::{Purpose, Read};
pub(crate) use self::stable::stable_spelling;
use self::walk::{Copied, Outcome, Stop, Task, Walk};
use super::{Context, Source, Verdict};
use crate::edit::Editable;
use crate::path::Location;
use crate::problem::{Fault, JsonFault, Problem, RunFault};
use crate::schema::SchemaCursor;

pub(super) fn apply<'a>(
    cx: &mut Context<'a>,
    root: &mut Editable<'_>,
    operations: &[Operation],
    schema: SchemaCursor<'a>,
) -> Verdict {
    let mut last_failed: Option<&Operation> = None;
    for operation in operations {
        cx.editor.operation = Some(operation.node.clone());
        let outcome = perform(cx, root, operation, schema);
        cx.editor.operation = None;
        match outcome {
            Ok(()) => {}
            Err(stop) if operation.is_optional_test() && !is_bad_pointer(&stop) => return Verdict::Skipped,
            Err(Stop::Missing(_)) if operation.optional => {}
            Err(Stop::Missing(problem))
                if cx.settings.host == Host::KptRender && is_already_gone(operation, &problem) =>
            {
                let what = if matches!(operation.action, Action::Substitute(..)) { "a match" } else { "this path" };
                let fault = RunFault::AlreadyGone { what: what.to_owned() }.into();
                cx.raise(Problem { fault, ..problem.only_warning() });
            }
            // What a failed operation would have made is missing for the next, which is no second error.
            Err(Stop::Missing(_)) if last_failed.is_some_and(|failed| operation.path.starts_with(&failed.path)) => {}
            Err(Stop::Missing(problem) | Stop::Failed(problem)) => {
                cx.raise(*problem);
                last_failed = Some(operation);
                if operation.is_test() {
                    break;
                }
            }
        }
        if cx.editor.is_over_limit() {
            break;
        }
    }
    Verdict::Applied
}

/// Whether a walk stopped over how its pointer is written, and not over what the resource holds.
fn is_bad_pointer(stop: &Stop) -> bool {
    let Stop::Failed(problem) = stop else { return false };
    !matches!(problem.fault, Fault::Json(JsonFault::TestFailed { .. } | JsonFault::NotADocument(_)))
}

/// Whether the missing path is one that the operation removes. kpt renders in place, so the last render may have done so.
fn is_already_gone(operation: &Operation, problem: &Problem) -> bool {
    let removed = match &operation.action {
        Action::Remove | Action::Substitute(..) => &operation.path,
        Action::Move(from) => from,
        _ => return false,
    };
    problem.at.as_ref().is_some_and(|at| at.is(&removed.node))
}

fn perform<'a>(
    cx: &mut Context<'a>,
    root: &mut Editable<'_>,
    operation: &Operation,
    schema: SchemaCursor<'a>,
) -> Outcome {
    let when = operation.when.as_ref().filter(|when| when.is_constant_in_resource());
    if when.map(|when| when.holds(cx, root.at, None)).transpose().map_err(Stop::Failed)? == Some(false) {
        return Ok(());
    }
    let (task, value) = match &operation.action {
        Action::Add(value) => (Task::Add, value.clone()),
        Action::Replace(value) => (Task::Replace, value.clone()),
        Action::Merge(value) => (Task::Merge, value.clone()),
        Action::Substitute(_, value) => (Task::Substitute, value.clone()),
        Action::Extend(_, value) => (Task::Extend, value.clone()),
        Action::Test(value) => (Task::Test, value.clone()),
        Action::Remove => (Task::Remove, Node::null()),
        Action::Move(from) => return move_value(cx, root, operation, from, schema),
        Action::Copy(from) => match read(cx, root, operation, from, schema)? {
            Some(copied) => return Walk::adding(cx, operation, &copied).run(root, schema).map(drop),
            None => return Ok(()),
        },
    };
    Walk::new(cx, operation, &operation.path, task, &value).run(root, schema).map(drop)
}

/// The value at `from`, in the operation's `source` if it has one.
fn read<'a>(
    cx: &mut Context<'a>,
    root: &mut Editable<'_>,
    operation: &Operation,
    from: &WrittenPointer,
    schema: SchemaCursor<'a>,
) -> Result<Option<Copied>, Stop> {
    let is_its_source = |source: &&Source| operation.source() == Some(source.written.view());
    let source = cx.settings.sources.iter().find(is_its_source);
    cx.editor.source = source.map(|source| source.resource);
    let mut source = source.map(|source| source.root.clone());
    let walk = Walk::new(cx, operation, from, Task::Read, &Node::null());
    let found = match &mut source {
        Some(source) => walk.run(&mut Editable::draft(source, Location::ROOT), SchemaCursor::UNKNOWN),
        None => walk.run(root, schema),
    };
    cx.editor.source = None;
    found
}

fn move_value<'a>(
    cx: &mut Context<'a>,
    root: &mut Editable<'_>,
    operation: &Operation,
    from: &WrittenPointer,
    schema: SchemaCursor<'a>,
) -> Outcome {
    let found = read(cx, root, operation, from, schema)?;
    let Some(copied) = found.filter(|_| from.steps != operation.path.steps) else { return Ok(()) };
    // Only under `optional` does a failed move leave a run that is still written, and so needs the text as it was.
    let checkpoint = if operation.optional { cx.editor.checkpoint(root) } else { cx.editor.checkpoint_for_removals() };
    Walk::new(cx, operation, from, Task::Remove, &copied.value).run(root, schema)?;
    let added = Walk::adding(cx, operation, &copied).run(root, schema);
    added.map(drop).inspect_err(|_| cx.editor.roll_back(root, checkpoint))
}
