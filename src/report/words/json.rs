//! The words for faults in a JSON patch operation on a resource.

use super::Words;
use crate::problem::{JsonFault, Problem};
use crate::report::Redactor;

pub(super) fn of(fault: &JsonFault, problem: &Problem, redactor: Redactor) -> Words {
    let hint = |nearest: &Option<String>| {
        nearest.as_deref().map(|nearest| format!(" (did you mean {}?)", redactor.name(nearest))).unwrap_or_default()
    };
    match fault {
        JsonFault::AddWouldLose { lost } if problem.suggestions.len() == 1 => {
            let lost = redactor.names(lost);
            say!(
                "`add` would replace the value that is there with one of another type, and lose {lost}",
                "check the type of the value or, to drop the old one, write `op: replace`"
            )
        }
        JsonFault::AddWouldLose { lost } => {
            let lost = redactor.names(lost);
            say!(
                "`add` would replace the value that is there and lose {lost}",
                "write `op: merge` to keep what is there, or `op: replace` to drop it"
            )
        }
        JsonFault::OverwriteLoses { lost } => {
            let lost = redactor.names(lost);
            say!(
                "the operation replaces the value that is there, and loses {lost}",
                "if that is meant, remove the old value first"
            )
        }
        JsonFault::AddMakesDuplicate { item } => {
            let item = redactor.name(item);
            say!(
                "the list now has {item} twice",
                "to edit the item that is there, write `op: merge` with {item} as the last step"
            )
        }
        JsonFault::MissingParent { step, nearest } => {
            let (step, hint) = (redactor.name(step), hint(nearest));
            say!(
                "the resource has no {step} here to add into{hint}",
                "correct the path or, to create what is missing, set `options: {{createParents: true}}`"
            )
        }
        JsonFault::MissingPath { step, nearest } => {
            let (step, hint) = (redactor.name(step), hint(nearest));
            say!(
                "the resource has no {step} here{hint}",
                "correct the path or, if it may be missing, add `optional: true` to the operation"
            )
        }
        JsonFault::UnescapedSlash { corrected } => {
            let corrected = redactor.pointer(corrected);
            say!("a `/` inside a key must be written `~1` in a pointer", "write {corrected}")
        }
        JsonFault::BadIndex { step, length } => {
            let step = redactor.name(step);
            say!(
                "{step} names no item of this list, whose length is {length}",
                "use an index from 0 with no leading zero, a selector such as `[name=app]`, or `-` to add at the end"
            )
        }
        JsonFault::SelectorFitsNothing { step, present } => {
            let (step, present) = (redactor.name(step), redactor.names(present));
            say!(
                "no item fits {step}; the list has {present}",
                "correct the selector or, if the item may be missing, add `optional: true` to the operation"
            )
        }
        JsonFault::SelectorFitsSeveral { step, count } => {
            let step = redactor.name(step);
            say!(
                "{step} fits {count} items",
                "select by a field that tells them apart, use an index, or write `*` for every item"
            )
        }
        JsonFault::ValueMissesSelector { step } => {
            let step = redactor.name(step);
            say!(
                "no item fits {step}, and neither does the value, so it cannot be added",
                "put what the selector looks for into the value, or add `optional: true`"
            )
        }
        JsonFault::NotAContainer { found, step } => {
            let step = redactor.name(step);
            say!("the pointer goes on to {step}, but this is {found}", "end the pointer here")
        }
        JsonFault::NotADocument(cause) => super::document::unreadable(cause),
        JsonFault::Unwritable { format, cause } => super::document::unwritable(*format, *cause),
        JsonFault::TestFailed { wanted, found } => {
            let (wanted, found) = (
                redactor.value(wanted.view()),
                found.as_ref().map_or("nothing".to_owned(), |found| redactor.value(found.view())),
            );
            say!(
                "`test` failed: it wants {wanted} and finds {found}",
                "correct the value or, to leave such resources unpatched, add `optional: true`"
            )
        }
        JsonFault::ReplaceAddsKey { nearest } => {
            let hint = hint(nearest);
            say!(
                "there is nothing to replace, so the key is added{hint}",
                "correct the key, write `op: add` if that is meant, or add `optional: true` to leave it out"
            )
        }
        JsonFault::NegativeIndex => say!(
            "the index `-1` is read as the end of the list, which RFC 6902 does not allow",
            "name the item with a selector such as `[name=app]`, or write `-` to add at the end"
        ),
    }
}
