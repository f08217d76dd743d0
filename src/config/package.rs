//! Finds the kpt package that a function's config belongs to. kpt does not say, and a wrong guess would read another
//! package's patch files.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;
use krm_fn::annotations::{PACKAGE_PATH, PATH};
use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Resource, ResourceList};

use super::disk::read_file;
use crate::edit::own_data;

/// `kpt fn render` adds this annotation if the function has `selectors` or `exclude`.
const SELECTED_ID: &str = "internal.config.k8s.io/kpt-resource-id";

/// Under `kpt fn render`, the folder of the package whose Kptfile lists `config`. `None` if that is not certain.
pub(super) fn of_render<'a>(config: &'a Resource, items: &'a [Resource]) -> Option<&'a str> {
    if let Some(package) = config.annotation(PACKAGE_PATH) {
        return Some(package);
    }
    let packages = || items.iter().filter_map(|item| item.annotation(PACKAGE_PATH));
    let outermost = packages().min_by_key(|package| package.len())?;
    // Without selectors, the package's own Kptfile is among the items. A container cannot read any Kptfile.
    if items.iter().all(|item| item.annotation(SELECTED_ID).is_none()) || !Path::new(outermost).is_dir() {
        return Some(outermost);
    }
    let holds_all = |folder: &&Path| packages().all(|package| Path::new(package).starts_with(folder));
    let mut candidates = Path::new(outermost).ancestors().filter(holds_all).filter(|folder| lists(folder, config));
    candidates.next().filter(|_| candidates.next().is_none())?.to_str()
}

/// Whether the Kptfile in `folder` runs a function with this config and with selectors.
fn lists(folder: &Path, config: &Resource) -> bool {
    let has_config = |function: NodeRef<'_>| match function.get("configPath") {
        Some(path) => resources_in(&folder.join(path.text())).contains(&comparable(config)),
        None => function.get("configMap").zip(config.root.get("data")).is_some_and(|(written, sent)| {
            written.len() == sent.len()
                && written.fields().all(|(key, value)| sent.get(key).map(NodeRef::text) == Some(value.text()))
        }),
    };
    resources_in(&folder.join("Kptfile")).iter().any(|kptfile| {
        let functions = kptfile.get("pipeline").into_iter().flat_map(NodeRef::children).flat_map(NodeRef::items);
        functions.filter(|function| function.get("selectors").or(function.get("exclude")).is_some()).any(has_config)
    })
}

/// Under `kpt fn eval` or `kpt fn source`, whether `folder` is the package: its files hold exactly what kpt sent.
pub(super) fn is_source_of(folder: &Path, items: &[Resource]) -> bool {
    let mut files = BTreeMap::new();
    items.iter().filter(|item| !item.kind().is_empty()).all(|item| {
        item.file().is_none_or(|file| {
            files.entry(file).or_insert_with(|| resources_in(&folder.join(file))).contains(&comparable(item))
        })
    })
}

fn resources_in(file: &Path) -> HashSet<Node> {
    let stream = file.is_file().then(|| read_file("", file).ok()).flatten();
    let items = stream.and_then(|stream| ResourceList::try_from(stream).ok()).map(|list| list.items);
    items.iter().flatten().map(comparable).collect()
}

/// A resource's data, whether or not kpt has annotated it.
fn comparable(resource: &Resource) -> Node {
    let mut resource = resource.clone();
    // An empty `annotations` in a file then goes too, as it does from kpt's item.
    resource.set_annotation(PATH, "");
    own_data(&resource).root
}
