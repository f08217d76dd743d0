//! The words for faults in a strategic merge.

use krm_fn::yaml::Kind;

use super::Words;
use crate::path::{Path, Pointer};
use crate::problem::MergeFault;
use crate::problem::quote::{list, quoted};
use crate::report::Redactor;

const MERGE_OR_REPLACE: &str =
    "add the item `- $patch: merge` to keep what is there, or `- $patch: replace` to drop it";

pub(super) fn of(fault: &MergeFault, redactor: Redactor) -> Words {
    match fault {
        MergeFault::ListWouldLose { lost } => {
            let lost = redactor.names(lost);
            say!("this list has no merge key, so the patch would replace it and lose {lost}", "{MERGE_OR_REPLACE}")
        }
        MergeFault::ListShrinks => say!(
            "this list has no merge key, so the patch replaces it, and leaves fewer items or fields",
            "{MERGE_OR_REPLACE}"
        ),
        MergeFault::KindMismatch { base: Kind::List, patch } => say!(
            "the resource has a list here, and the patch has {patch}",
            "start each item with a dash, or remove the list with `null` in an earlier patch"
        ),
        MergeFault::KindMismatch { base, patch } if patch.is_scalar() => say!(
            "the resource has {base} here, and the patch has {patch}",
            "check the indentation, or use a JSON patch with `op: replace`"
        ),
        MergeFault::KindMismatch { base: Kind::String, patch } => say!(
            "the resource has a string here, and the patch has {patch}",
            "to edit a document in the string, use `op: merge`; to drop the string, add `$patch: replace`",
        ),
        MergeFault::KindMismatch { base, patch } => say!(
            "the resource has {base} here, and the patch has {patch}",
            "check the dashes, or add `$patch: replace` to drop the old value"
        ),
        MergeFault::ItemLacksKey { key } => {
            say!("this item has no `{key}`, which is the key of its list", "add `{key}:` to say which item is meant")
        }
        MergeFault::BaseItemLacksKey { key } => say!(
            "an item of the resource's list has no `{key}`, so no patch item can match it",
            "add `{key}:` to that item in the resource"
        ),
        MergeFault::NoKeyToMergeBy => {
            let merge_keys = offer_of_merge_keys(&redactor.path());
            say!(
                "a directive inside this list asks to merge it, but no field is known that tells its items apart",
                "{merge_keys}"
            )
        }
        MergeFault::ItemFitsSeveral { item, key } => {
            let (item, key, merge_keys) =
                (redactor.name(item), list(key, quoted), offer_of_merge_keys(&redactor.path()));
            say!(
                "{item} fits several items, which are told apart by {key}",
                "state more of the item's key, add it with `- $patch: append`, or {merge_keys}"
            )
        }
        MergeFault::DuplicateInBase { item } => {
            let item = redactor.name(item);
            say!(
                "the resource's list has {item} more than once, and the patch applies to each",
                "remove the duplicates from the resource"
            )
        }
        MergeFault::DuplicateInPatch { item } => {
            let item = redactor.name(item);
            say!("the patch has {item} more than once, and the last wins", "join them into one item")
        }
        MergeFault::ContainerWithoutImage { name, present } => {
            let (name, present) = (redactor.name(name), redactor.names(present));
            say!(
                "there is no container {name}, only {present}, and a new one needs an `image`",
                "correct the name or, to add a container, give it an `image`"
            )
        }
        MergeFault::NothingToDelete { item } => {
            let item = redactor.name(item);
            say!("there is no item {item} to delete", "correct its key, or remove it from the patch")
        }
        MergeFault::EmptyListChangesNothing => say!(
            "`[]` changes nothing in a list that merges by key",
            "to empty the list write `[{{$patch: replace}}]`, and to remove it `null`"
        ),
        MergeFault::ItemsReordered => say!(
            "the patch lists existing items in another order than the resource, so they move",
            "list them in the resource's order or, to move them on purpose, use `$setElementOrder`"
        ),
        MergeFault::VariableUsedTooEarly { variable } => {
            let variable = redactor.name(variable);
            say!(
                "{variable} is used by a variable that stands before it, where Kubernetes does not expand it",
                "name both variables in the patch, so that either may move, and remove any circle"
            )
        }
        MergeFault::OrderOmitsItem { item } => {
            let item = redactor.name(item);
            say!("`$setElementOrder` leaves out {item}, which the patch names", "list every item of the patch in it")
        }
        MergeFault::NullRemovesNothing => say!(
            "this `null` removes nothing, and is not written",
            "to cancel a chart's default, use a JSON patch with `op: add` and `value: null`"
        ),
        MergeFault::BookkeepingKept => say!(
            "this annotation belongs to the tool that runs the function, and is kept as it is",
            "remove it from the patch"
        ),
    }
}

fn offer_of_merge_keys(list: &Path) -> String {
    let path = Pointer::to_every_item(list);
    format!("name the list's key: `mergeKeys: [{{path: {path}, keys: [FIELD]}}]`")
}
