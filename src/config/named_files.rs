//! The patch files that other configs among the input name. They look like the resources that they are for.

use std::path::{Path, PathBuf};

use krm_fn::yaml::NodeRef;
use krm_fn::{Resource, annotations};

use super::files::without_dots;

/// The names under which kustomize looks for a kustomization.
pub const KUSTOMIZATION_FILES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// A kustomization file may omit its `apiVersion` and `kind`.
pub(super) fn is_kustomization(file: &Path, resource: &Resource) -> bool {
    let has_that_name = file.file_name().is_some_and(|name| KUSTOMIZATION_FILES.iter().any(|known| name == *known));
    resource.api_version().group == "kustomize.config.k8s.io"
        || (resource.root.get("apiVersion").is_none() && has_that_name)
}

/// The paths of patch files in a kustomization or in a config of ours, as they are written. `file` holds the resource.
pub fn patch_files_of<'a>(file: &Path, resource: &'a Resource) -> Vec<&'a str> {
    let is_transformer = resource.kind().starts_with("Patch") && resource.kind().ends_with("Transformer");
    if resource.api_version().group != "krm-patch.dev" && !is_transformer && !is_kustomization(file, resource) {
        return Vec::new();
    }
    let root = resource.root.view();
    let items = |keys: &[&str]| root.get_path(keys).into_iter().flat_map(NodeRef::items);
    let entries =
        items(&["spec", "patches"]).chain(items(&["patches"])).chain(items(&["patchesJson6902"])).chain([root]);
    let paths =
        entries.filter_map(|entry| entry.get("path")).chain(items(&["paths"])).chain(items(&["patchesStrategicMerge"]));
    paths.filter_map(NodeRef::as_str).collect()
}

/// Where the file of one of kpt's items is: absolute under `fn render`, and else from the top of the package.
pub(super) fn location_of(item: &Resource) -> Option<PathBuf> {
    Some(without_dots(&Path::new(item.annotation(annotations::PACKAGE_PATH).unwrap_or_default()).join(item.file()?)))
}

/// The locations of the patch files that any of kpt's items names.
pub(super) fn among_items(items: &[Resource]) -> impl Iterator<Item = PathBuf> {
    items.iter().filter_map(|item| Some((item, Path::new(item.file()?)))).flat_map(|(item, file)| {
        let base = move || match item.annotation(annotations::PACKAGE_PATH) {
            Some(package) if !is_kustomization(file, item) => Some(PathBuf::from(package)),
            _ => Some(location_of(item)?.parent()?.to_owned()),
        };
        patch_files_of(file, item).into_iter().filter_map(move |path| Some(without_dots(&base()?.join(path))))
    })
}
