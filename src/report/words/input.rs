//! The words for faults in reading and writing files.

use std::io::ErrorKind;

use super::Words;
use crate::problem::InputFault;
use crate::redact::is_text_for_file;

pub(super) fn of(fault: &InputFault) -> Words {
    match fault {
        InputFault::Unreadable { file: path, .. }
        | InputFault::FileNotFound { path, .. }
        | InputFault::UnknownPackage { path }
        | InputFault::OutsideRoot { path, .. }
        | InputFault::NotASchema { file: path }
            if is_text_for_file(path) =>
        {
            say!(
                "the name of a file is wanted, and this is YAML or JSON",
                "write a patch's own text under `patch:`, and any other in a file"
            )
        }
        InputFault::Unreadable { file, cause } if *cause == ErrorKind::NotFound.to_string() => {
            say!("there is no file or folder {file}", "correct the path")
        }
        InputFault::Unreadable { file, cause } => {
            say!("cannot read {file}: {cause}", "check the path and its permissions")
        }
        InputFault::Unwritable { file, cause } => {
            say!("cannot write {file}: {cause}", "check the permissions and the free space")
        }
        InputFault::ChangedMeanwhile { file } => say!(
            "cannot write {file}: another program has changed it since it was read",
            "run the command again; no file was written"
        ),
        InputFault::Syntax { file, error } => {
            Words { summary: format!("cannot read {file}: {error}"), fix: error.kind.fix().to_owned() }
        }
        InputFault::MissingSeparator { file, line } => say!(
            "cannot read {file}: line {line}: a second resource starts in the same document, so one would be lost",
            "put a `---` line between the two resources or, in a list, start the second with a dash"
        ),
        InputFault::GitCryptLocked { file } => {
            say!("cannot read {file}: git-crypt has encrypted it", "run `git-crypt unlock`")
        }
        InputFault::GitLfsPointer { file } => {
            say!("cannot read {file}: it is a Git LFS pointer", "run `git lfs pull`")
        }
        InputFault::EmptyInput { file } => say!(
            "{file} is empty: it holds no resource",
            "check the path, or the command before the pipe, which may have failed"
        ),
        InputFault::NotResources { file, cause } => {
            say!("cannot use {file}: {cause}", "give Kubernetes manifests, or a ResourceList")
        }
        InputFault::FileNotFound { path, folder } => {
            let folder = folder_name(folder);
            say!(
                "there is no file `{path}` in {folder}",
                "correct the path. A container sees no files: deliver them with a `configMapGenerator`, add a mount, or write the patch under `patch:`"
            )
        }
        InputFault::UnknownPackage { path } => say!(
            "cannot tell which folder `{path}` starts at, because kpt does not say where the package is",
            "run `kpt fn eval` in the package's folder, give krm-patch the argument `--package DIR`, or write the patch under `patch:`"
        ),
        InputFault::OutsideRoot { path, root } => {
            let root = folder_name(root);
            say!(
                "`{path}` leads outside {root}",
                "move the file into that folder, or allow another with the argument `--root DIR`"
            )
        }
        InputFault::Jsonnet { file } => say!(
            "Argo CD would render {file}, and this plugin cannot evaluate Jsonnet",
            "render it to YAML beforehand or, to leave it out, add the comment `// +argocd:skip-file-rendering`"
        ),
        InputFault::UntrustedKustomization { file, cause } => say!(
            "will not enable exec functions for {file}, because {cause}",
            "use only local files, kustomize's built-in plugins and krm-patch with no arguments, or render in CI"
        ),
        InputFault::NotASchema { file } => say!(
            "`{file}` holds no CRD and no OpenAPI document",
            "list CRDs, or OpenAPI v2 or v3 files, under `schemas`"
        ),
    }
}

fn folder_name(folder: &str) -> String {
    if folder == "." { "the current folder".to_owned() } else { format!("`{folder}`") }
}
