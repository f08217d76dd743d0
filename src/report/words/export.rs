//! The words for `export`.

use super::Words;
use crate::problem::{ExportFault, Unsupported};

pub(super) fn of(fault: &ExportFault) -> Words {
    let because = |cause: &Option<String>| cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
    match fault {
        ExportFault::NeedsSecret => say!(
            "the result depends on a Secret's value that the config does not hold, so a plain patch would have to spell it out",
            "set the whole value in the config, or make this change where the Secret is written"
        ),
        ExportFault::SecretFromFlag => say!(
            "this value of a Secret may come from `--set`, and an export would write it into a file",
            "keep it out of the export or, if it is no secret, make it the parameter's value in the config"
        ),
        ExportFault::IgnoredSource { file } => say!(
            "git ignores `{file}`, and its values would be copied into a new file that git does not ignore",
            "keep it as an ordinary patch, in an overlay that you do not migrate or export"
        ),
        ExportFault::EncryptedSource { file } => say!(
            "SOPS has encrypted `{file}`, and an export would keep today's ciphertext after the file is edited or its keys are rotated",
            "keep it as an ordinary patch, in an overlay that you do not migrate or export"
        ),
        ExportFault::MarkedSource { file, line } => say!(
            "line {line} of `{file}` has an `$imagepolicy` marker, and an export would keep today's image after Flux updates that line",
            "move the value and its marker to the kustomization's `images`, or to an ordinary patch file in an overlay that you do not migrate or export"
        ),
        ExportFault::Unsupported(unsupported) => of_unsupported(*unsupported),
        ExportFault::IntoComponent { folder } => say!(
            "`{folder}` is a Component, and the patches depend on the resources that each of its users has",
            "export into each kustomization that should have them"
        ),
        ExportFault::ConfigsApart { file } => say!(
            "`{file}` runs these configs in another order, or with other steps between them, and one export has one place",
            "list them next to each other, and give them to `-c` in that order"
        ),
        ExportFault::NeedsFlags { need, folder } => say!(
            "plain `kustomize build` cannot build this, since `{folder}` {need}",
            "export each config with `-c` into the kustomization that lists it, bases first, and render charts to files"
        ),
        ExportFault::LoadsOutsideFolder { folder } => say!(
            "plain `kustomize build` refuses `{folder}`, since it loads a file outside a kustomization's folder",
            "if Flux builds it, which allows that, add `--load-restrictor LoadRestrictionsNone`"
        ),
        ExportFault::BuildFails { folder, cause } => {
            let cause = because(cause);
            say!(
                "`{folder}` does not build without the export{cause}",
                "correct that first; if its own patches rely on what the config does, add `--early`"
            )
        }
        ExportFault::ExportFails { folder, cause } => {
            let cause = because(cause);
            say!(
                "`{folder}` does not build with the exported patches{cause}",
                "correct the step that fails after them, or the config"
            )
        }
        ExportFault::ResultDiffers { folder } => say!(
            "with the exported patches, kustomize builds `{folder}` to another result than the function's",
            "run the config as a function, or render the result in CI"
        ),
        ExportFault::HandWritten { file } => {
            say!("`{file}` is in the way, and `export` did not write it", "rename it, or remove it")
        }
        ExportFault::BadRecord { file } => say!(
            "`{file}` no longer says which config it was made from",
            "restore it, or remove its folder and the entry that lists it, and run `export --into` again"
        ),
        ExportFault::NoExports { folder } => say!(
            "no kustomization at or below `{folder}` lists an export",
            "name the repository's folder, or write a first export with `export -c CONFIG --into DIR`"
        ),
    }
}

fn of_unsupported(unsupported: Unsupported) -> Words {
    match unsupported {
        Unsupported::LargeInteger => say!(
            "a JSON patch under kustomize rounds each integer of 2^53 or more in its resource",
            "write this one as a string, or leave the resource out of the config"
        ),
        Unsupported::InfiniteNumber => {
            say!("JSON has no such number, so kustomize cannot patch this resource", "write it as a string")
        }
        Unsupported::KeyType => say!(
            "kustomize cannot apply a JSON patch to a resource with a key that is not a string",
            "put this key in quotes in the manifest"
        ),
        Unsupported::MergeKey => {
            say!("kustomize takes the key `<<` for a merge, even in quotes", "give the key another name")
        }
        Unsupported::NoName => say!(
            "a kustomize `target` cannot select a resource that has no name",
            "give it a `metadata.name`, or `exclude` it in the config"
        ),
        Unsupported::SharedTarget => say!(
            "no kustomize `target` selects this resource without another, which has or once had the same name",
            "give one of them a label that the other lacks"
        ),
    }
}
