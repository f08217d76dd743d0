//! A function that changes nothing and saves its input, to see the resources in the middle of a build.

use std::path::Path;
use std::{fs, io};

use krm_fn::Resource;
use krm_fn::yaml::Node;

use super::program::resources_in;
use super::{PROGRAM, Result};
use crate::config::API_VERSION;

const RECORDER: &str = "MigrationRecorder";

/// The config of a function that changes nothing, and keeps each input in `folder`. [`record`] is that function.
pub(crate) fn recorder(folder: &Path) -> String {
    let args = Node::list_of(["migrate", "--record", &folder.to_string_lossy()]);
    let exec = Node::from_iter([("exec", Node::from_iter([("path", PROGRAM.into()), ("args", args)]))]);
    let mut config = Node::from_iter([("apiVersion", API_VERSION), ("kind", RECORDER)]);
    config.set_path(&["metadata", "name"], "recorder");
    config.set_path(&["metadata", "annotations", "config.kubernetes.io/function"], exec.view().to_json());
    config.view().to_yaml()
}

/// Keeps a function's input in `folder`, after those that are there. `migrate` has kustomize call this.
pub fn record(folder: &Path, input: &[u8]) -> io::Result<()> {
    fs::write(folder.join(fs::read_dir(folder)?.count().to_string()), input)
}

/// The resources of each call of [`record`].
pub(crate) fn recordings(folder: &Path) -> Result<Vec<Vec<Resource>>> {
    let files = (0..).map(|number: usize| folder.join(number.to_string())).take_while(|file| file.exists());
    // With no resources, kustomize sends the config as an item.
    let without_config = |items: Vec<Resource>| items.into_iter().filter(|item| item.kind() != RECORDER).collect();
    files.map(|file| resources_in(&file).map(without_config)).collect()
}
