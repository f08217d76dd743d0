//! The words for faults in a strategic merge.

use krm_fn::yaml::{Kind, Node};

use super::Words;
use crate::path::{Path, Pointer};
use crate::problem::quote::{list, quoted};
use crate::problem::{Keep, MergeFault};
use crate::report::Redactor;

pub(super) fn of(fault: &MergeFault, redactor: Redactor) -> Words {
    match fault {
        MergeFault::ListWouldLose { lost, keep } => {
            let (lost, keep) = (
                redactor.names(lost),
                match keep {
                    Keep::Merging => "add the item `- $patch: merge` to keep what is there".to_owned(),
                    Keep::Restating => {
                        "list what should stay too, or only what is new and `- $patch: merge`".to_owned()
                    }
                    Keep::Editing { path } => format!(
                        "to change the item that is there, use a JSON patch with `op: merge` at {}. To add another, add the item `- $patch: merge`",
                        redactor.name(path)
                    ),
                    Keep::Renaming { path, value } if !redactor.hides_values => {
                        let (path, value) = (Node::from(path.as_str()).view().to_json(), value.view().to_flow());
                        format!(
                            "to change the item that is there, use a JSON patch: `{{op: replace, path: {path}, value: {value}}}`. To add a second one, add the item `- $patch: merge`"
                        )
                    }
                    Keep::Renaming { .. } => {
                        "change the item with a JSON patch, or add a second one with `- $patch: merge`".to_owned()
                    }
                },
            );
            say!(
                "this list has no merge key, so the patch would replace it and lose {lost}",
                "{keep}. To drop it on purpose, add the item `- $patch: replace`"
            )
        }
        MergeFault::TextWouldLose { lost, is_document } => {
            let (lost, keep) = (
                redactor.names(lost),
                match is_document {
                    true => "write it as YAML and not as text, so that it merges into the string",
                    false => "edit the text with `op: append` or `op: substitute` in a JSON patch",
                },
            );
            say!(
                "the patch would replace this text and lose {lost}",
                "{keep}. To drop it on purpose, use `op: replace` or set `options: {{allowOverwrite: true}}`"
            )
        }
        MergeFault::HidesData => say!(
            "the Secret has this key in `data` too. `stringData` wins, so parts of that text would be lost",
            "patch it under `data`, where a map merges into the decoded text. To drop it on purpose, also set the key in `data` to `null`"
        ),
        MergeFault::HiddenByStringData => say!(
            "the Secret has this key in `stringData`, which wins, so the change would have no effect",
            "patch it under `stringData`, as plain text"
        ),
        MergeFault::ValueIsComment => {
            say!("`#` starts a comment, so this key has no value", "put the value in quotes, or leave the key out")
        }
        MergeFault::BlankEmptyDir => {
            say!("`emptyDir` has nothing after it, which sets nothing", "write `emptyDir: {{}}`")
        }
        MergeFault::BlankKey => say!(
            "this key has nothing after it, which would remove what the resource has here",
            "give it a value or leave the key out. To remove the value on purpose, write `null`"
        ),
        MergeFault::NullMayBeBlank => say!(
            "this would remove a whole map or list, and kustomize turns a key that was left blank into `null` too",
            "give it a value or leave the key out. To remove the value on purpose, write the patch as a string, after `patch: |`"
        ),
        MergeFault::RemovesTypo { name, meant } => {
            let (name, meant) = (redactor.name(name), redactor.name(meant));
            say!(
                "there is no {name} to remove, but there is {meant}",
                "if {meant} is to go, write that; else remove this from the patch"
            )
        }
        MergeFault::EmptyMapChangesNothing => say!(
            "`{{}}` changes nothing in a map that has keys, since maps merge",
            "to empty the map write `{{$patch: replace}}`, and to remove it `null`"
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
            "check the indentation, since the string holds no document to merge into; to drop it, add `$patch: replace`",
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
                "edit the item with a JSON patch, or {merge_keys}"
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
        MergeFault::ContainerRunsSameImage { name, meant } => {
            let (name, meant) = (redactor.name(name), redactor.name(meant));
            say!(
                "there is no container {name}, so the patch would add one beside {meant}, which runs another version of the same image",
                "correct the name. To run both, add the container with `op: add`, or set `options: {{allowOverwrite: true}}`"
            )
        }
        MergeFault::NothingToDelete { item } => {
            let item = redactor.name(item);
            say!("there is no item {item} to delete", "correct its key, or remove it from the patch")
        }
        MergeFault::EmptyListChangesNothing => say!(
            "`[]` changes nothing in a list that merges by key",
            "to empty the list, make `- $patch: replace` its only item; to remove it, write `null`"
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
