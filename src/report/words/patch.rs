//! The words for faults in the text of a patch, whatever it is applied to.

use krm_fn::yaml::{Kind, MAX_DEPTH};

use super::Words;
use crate::path::PointerError;
use crate::problem::{DirectiveFault, OperationFault, PatchFault};
use crate::report::Redactor;

pub(super) fn of(fault: &PatchFault, redactor: Redactor) -> Words {
    match fault {
        PatchFault::NotAPatch { found, wanted: Some(Kind::List) } => {
            say!("a JSON patch is a list of operations, and this is {found}", "start each operation with `- op:`")
        }
        PatchFault::NotAPatch { found, wanted: Some(_) } => {
            say!("a merge patch is a map, and this is {found}", "write a map, or remove `type`")
        }
        PatchFault::NotAPatch { found, wanted: None } => say!(
            "a patch is a map or a list of operations, and this is {found}",
            "if it is the name of a file, write it under `path:`"
        ),
        PatchFault::EmptyFile { file } => {
            say!("{file} is empty", "check what wrote the file; to switch the patch off, write a comment in it")
        }
        PatchFault::IndentedWithNoBreakSpace => {
            let cause = krm_fn::yaml::SyntaxErrorKind::NoBreakSpace;
            Words { summary: format!("{cause}, so this key is not where it seems to be"), fix: cause.fix().to_owned() }
        }
        PatchFault::RepeatedKey { key } => {
            let key = redactor.underlined(key);
            say!("the key {key} stands twice in one map, so one value would be dropped", "join the two into one")
        }
        PatchFault::BadDirective(fault) => of_directive(fault, redactor),
        PatchFault::BadOperation(fault) => of_operation(fault),
        PatchFault::BadPointer(PointerError::NoLeadingSlash { corrected }) => {
            let corrected = redactor.pointer(corrected);
            say!("a pointer must start with a slash", "write {corrected}")
        }
        PatchFault::BadPointer(PointerError::BadEscape { corrected }) => {
            let corrected = redactor.pointer(corrected);
            say!("a `~` in a pointer must be `~0`, for `~`, or `~1`, for `/`", "for a `~` write {corrected}")
        }
        PatchFault::BadPointer(PointerError::TooLong) => {
            say!("the pointer has more steps than the limit of {MAX_DEPTH}", "shorten it")
        }
        PatchFault::IgnoredMember { name } => {
            let name = redactor.underlined(name);
            say!("the operation's {name} is ignored", "if it belongs to the value, indent it further; else remove it")
        }
        PatchFault::HeaderInTemplatePatch => say!(
            "a patch with `at: podTemplate` must not have an `apiVersion` or a `kind`",
            "select with `target`, and start the patch at the template's `metadata` or `spec`"
        ),
        PatchFault::DeletesEverything => say!(
            "this `$patch: delete` has nothing to select by, and would delete every resource",
            "say in `target` what to delete, or in `exclude` what to keep"
        ),
    }
}

fn of_directive(fault: &DirectiveFault, redactor: Redactor) -> Words {
    match fault {
        DirectiveFault::UnknownValue { value } => {
            let value = redactor.underlined(value.view().text());
            say!(
                "{value} is not a value of `$patch`",
                "write `delete`, `replace` or `merge` or, as an item of a list, `append` or `prepend`"
            )
        }
        DirectiveFault::OnlyInLists { value } => {
            say!(
                "`$patch: {value}` applies to a whole list, and here it stands in a map",
                "write it as an item of its own: `- $patch: {value}`"
            )
        }
        DirectiveFault::Conflicting => say!("this list has two different `$patch` items", "keep one of them"),
        DirectiveFault::DeleteBesideItems => say!(
            "`- $patch: delete` by itself removes the whole list, which would drop the items beside it",
            "to delete one item, put `$patch: delete` beside its key, with no dash; to keep only these items, write `- $patch: replace`",
        ),
        DirectiveFault::DeletesTemplate => {
            say!("`$patch: delete` cannot remove the pod template", "to delete the resource, remove `at: podTemplate`")
        }
        DirectiveFault::WantsList { directive } => {
            say!("`{directive}` takes a list", "start each of its items with a dash")
        }
        DirectiveFault::NotRetained { key } => {
            let key = redactor.underlined(key);
            say!("the patch sets {key}, which its `$retainKeys` would remove", "add {key} to `$retainKeys`")
        }
    }
}

fn of_operation(fault: &OperationFault) -> Words {
    match fault {
        OperationFault::NotAMap => {
            say!("an operation must be a map", "write `- op: add`, with `path:` and `value:` below it")
        }
        OperationFault::UnknownOp { nearest: Some(meant) } => say!("there is no such `op`", "write `op: {meant}`"),
        OperationFault::UnknownOp { nearest: None } => {
            say!("there is no such `op`", "write `add`, `remove`, `replace`, `move`, `copy`, `test` or `merge`")
        }
        OperationFault::Lacks { member: "value" } => {
            say!("the operation has no `value`", "add one; for null, write `value: null`")
        }
        OperationFault::Lacks { member } => say!("the operation has no `{member}`", "add it, or check its indentation"),
        OperationFault::Misspelt { member, meant } => {
            say!("`{member}` is not a field of an operation", "write `{meant}`")
        }
        OperationFault::WrongKind { member, wanted } => {
            say!("the operation's `{member}` must be {wanted}", "correct its value")
        }
        OperationFault::NotInStrictMode { what } => {
            say!("`{what}` is not RFC 6902, and this patch is `strict`", "remove the option `strict`")
        }
        OperationFault::NotOnThisOp { member } => say!("`{member}` means nothing on this `op`", "remove it"),
        OperationFault::MovesIntoItself => {
            say!("`move` cannot put a value inside itself", "use `copy`, or move it to a key beside it first")
        }
        OperationFault::RemovesRoot => {
            say!("`remove` cannot take the whole resource", "use the patch `$patch: delete`")
        }
        OperationFault::WildcardNotAllowed => say!(
            "`*` stands for every item, and this operation needs one place to read from or to insert at",
            "name one item or, to change every item, write `op: merge` or `op: replace`"
        ),
    }
}
