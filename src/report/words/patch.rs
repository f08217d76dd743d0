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
        PatchFault::TagWithoutValue => {
            say!("this value starts with `!`, so YAML reads it as a tag and the value as empty", "put it in quotes")
        }
        PatchFault::RepeatedKey { key } => {
            let key = redactor.underlined(key);
            say!("the key {key} stands twice in one map, so one value would be dropped", "join the two into one")
        }
        PatchFault::BadDirective(fault) => of_directive(fault, redactor),
        PatchFault::BadOperation(fault) => of_operation(fault, redactor),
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
            "a patch with `at` must not have an `apiVersion` or a `kind`",
            "select with `target`, and start the patch at the fields of the pod template or the container"
        ),
        PatchFault::NameInContainerPatch => say!(
            "with `at: containers`, this would give every container the same name",
            "to patch one container, replace `name` with `when: container.name == 'NAME'` beside `at`"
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
            say!(
                "`$patch: delete` cannot remove what the patch starts at",
                "remove `at`, and name what to delete from the root"
            )
        }
        DirectiveFault::WantsList { directive } => {
            say!("`{directive}` takes a list", "start each of its items with a dash")
        }
        DirectiveFault::Typo { key, meant } => {
            let (key, meant) = (redactor.underlined(key), redactor.name(meant));
            say!(
                "{key} is no directive, and would be written as data",
                "write {meant} or, if it is data, use `type: merge`"
            )
        }
        DirectiveFault::NotRetained { key } => {
            let key = redactor.underlined(key);
            say!("the patch sets {key}, which its `$retainKeys` would remove", "add {key} to `$retainKeys`")
        }
    }
}

fn of_operation(fault: &OperationFault, redactor: Redactor) -> Words {
    match fault {
        OperationFault::NotAMap => {
            say!("an operation must be a map", "write `- op: add`, with `path:` and `value:` below it")
        }
        OperationFault::UnknownOp { nearest: Some(meant) } => say!("there is no such `op`", "write `op: {meant}`"),
        OperationFault::UnknownOp { nearest: None } => {
            say!(
                "there is no such `op`",
                "write `add`, `remove`, `replace`, `move`, `copy`, `test`, `merge`, `substitute`, `append` or `prepend`"
            )
        }
        OperationFault::Lacks { member: "value" } => {
            say!("the operation has no `value`", "add one; for null, write `value: null`")
        }
        OperationFault::Lacks { member } => say!("the operation has no `{member}`", "add it, or check its indentation"),
        OperationFault::UnknownMember { member, meant: Some(meant), .. } => {
            say!("`{member}` is not a field of an operation", "write `{meant}`")
        }
        OperationFault::UnknownMember { member, meant: None, own } => {
            let member = redactor.underlined(member);
            let own: String = own.iter().map(|field| format!(", `{field}`")).collect();
            say!(
                "{member} is not a field of an operation",
                "if it belongs to the value, indent it further. This operation takes `op`, `path`{own}"
            )
        }
        OperationFault::BadFind => say!(
            "`find` is not a regular expression, or is a very large one",
            "write it in Go's syntax, in single quotes, with a `\\` before each `(`, `[`, `{{`, `*`, `+` or `?` that is text"
        ),
        OperationFault::NoSuchGroup { group } => {
            let group = redactor.name(group);
            say!(
                "`value` refers to the group {group}, which `find` does not have",
                "add the group to `find`. For a dollar sign write `$$`, and before a digit write `${{1}}`"
            )
        }
        OperationFault::WrongKind { member, wanted } => {
            say!("the operation's `{member}` must be {wanted}", "correct its value")
        }
        OperationFault::NotInStrictMode { op } => {
            say!("`op: {op}` is not RFC 6902, and this patch is `strict`", "remove the option `strict`")
        }
        OperationFault::NotOnThisOp { op: "remove", member: "value" } => say!(
            "`remove` takes no `value`, and would remove all that is at the path",
            "to remove one item of a list, end the path in a selector such as `[=--verbose]`; else delete `value`"
        ),
        OperationFault::NotOnThisOp { op, member } => {
            say!("`{member}` means nothing to `op: {op}`", "remove it, or correct the `op`")
        }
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
