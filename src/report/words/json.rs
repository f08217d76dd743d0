//! The words for faults in a JSON patch operation on a resource.

use krm_fn::yaml::Kind;

use super::Words;
use crate::problem::{JsonFault, Remedy};
use crate::report::Redactor;

pub(super) fn of(fault: &JsonFault, redactor: Redactor) -> Words {
    let hint = |nearest: &Option<String>| {
        nearest.as_deref().map(|nearest| format!(" (did you mean {}?)", redactor.name(nearest))).unwrap_or_default()
    };
    match fault {
        JsonFault::AddWouldLose { lost, remedy } => {
            let (lost, fix) = (
                redactor.names(lost),
                match remedy {
                    Remedy::Merge => {
                        "write `op: merge` to keep what is there. To drop it on purpose, write `op: replace`"
                    }
                    Remedy::Restate => "list what should stay too. To drop it on purpose, write `op: replace`",
                    Remedy::MergeOrAppend => {
                        "write `op: merge` for a document or `op: append` for lines. To drop the old text on purpose, write `op: replace`"
                    }
                    Remedy::AddAtEnd => {
                        "to add an item, end the path in `/-`. To drop the list on purpose, write `op: replace`"
                    }
                    Remedy::OtherType => {
                        "check the type of the value. To drop the old one on purpose, write `op: replace`"
                    }
                    Remedy::RemoveFirst => {
                        "to keep it, copy or move the parts one by one. To drop the old value on purpose, `remove` it first"
                    }
                },
            );
            say!("the operation would replace the value that is there and lose {lost}", "{fix}")
        }
        JsonFault::ListAmongItems => say!(
            "the value is a list, and would become one item among others that are no lists",
            "to add its items, write `op: append` or `op: prepend` with the path of the list"
        ),
        JsonFault::NotAList { step } => {
            let step = redactor.name(step);
            say!(
                "{step} names an item of a list, but this is a map",
                "name a key of the map, or correct the path before it"
            )
        }
        JsonFault::ForeignSelector { step, ours } => {
            let (step, ours) = (redactor.name(step), redactor.name(ours));
            say!(
                "{step} matches nothing, and looks like another tool's selector",
                "write {ours}, with `all: true` on the operation if several may fit"
            )
        }
        JsonFault::ReplacesTypo { key, meant } => {
            let (key, meant) = (redactor.name(key), redactor.name(meant));
            say!("there is no {key} to replace, but there is {meant}", "write {meant} or, to add a new key, `op: add`")
        }
        JsonFault::NotText { found } => say!(
            "the operation edits a string, and this is {found}",
            "end the path at a string; `append` and `prepend` also take a list, with no `separator`"
        ),
        JsonFault::FindsNothing => say!(
            "`find` matches nothing in the text",
            "correct the regular expression or, if there may be no match, add `optional: true` to the operation"
        ),
        JsonFault::NeedsSeparator => say!(
            "the text is one line, and the operation does not say what separates its parts",
            "add a `separator`, such as `\" \"` or `\",\"`"
        ),
        JsonFault::BreaksDocument => say!(
            "the string holds a document, which could not be read after this edit of its text",
            "edit its data, with `op: merge` or a path into the string. If this is meant, set `options: {{allowInvalid: true}}`"
        ),
        JsonFault::RepeatsKey => say!(
            "the string holds YAML, and this edit would give it a key twice, so that one value is lost",
            "edit its data, with `op: merge` or a path into the string. If this is meant, set `options: {{allowOverwrite: true}}`"
        ),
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
        JsonFault::SelectorFitsSeveral { step, count, narrower } => {
            let (step, narrower) = (redactor.name(step), redactor.names(narrower));
            say!(
                "{step} fits {count} items",
                "name one of {narrower}; if all {count} are meant, add `all: true` to the operation"
            )
        }
        JsonFault::ValueMissesSelector { step } => {
            let step = redactor.name(step);
            say!(
                "no item fits {step}, and neither does the value, so it cannot be added",
                "put what the selector looks for into the value, or add `optional: true`"
            )
        }
        JsonFault::NotAContainer { found: Kind::String, step } => {
            let step = redactor.name(step);
            say!(
                "the pointer goes on to {step}, but the value here is a string",
                "end the pointer here, and edit the text with `op: append` and a `separator`, or with `op: substitute`"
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
