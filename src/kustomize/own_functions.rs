//! Builds a kustomization with exec functions enabled, but only if krm-patch is the one program that it runs.
//!
//! kustomize's flags allow all programs or none. Checking the files would not be enough, because kustomize's YAML
//! readers could see something in them that ours does not. So the build runs on a scratch copy, in which each
//! kustomization and each plugin's config is written anew, as JSON, from the data that was checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use krm_fn::yaml::{Node, NodeRef, Stream};

use super::graph::is_remote;
use super::{Graph, Kustomization, PROGRAM, Result, Scratch, failure, is_inline};
use crate::config::{API_VERSION, read_file, without_dots};
use crate::problem::{InputFault, Problem};

const FOLDER_FIELDS: [&str; 3] = ["resources", "bases", "components"];
const PLUGIN_FIELDS: [&str; 3] = ["generators", "transformers", "validators"];
const FUNCTION: &str = "config.kubernetes.io/function";
const BEHAVIOR: &str = "kustomize.config.k8s.io/behavior";

/// A finished `kustomize build`, whose messages have gone to stderr.
pub struct RestrictedBuild {
    /// `None` if the build failed.
    pub output: Option<Vec<u8>>,
    /// The files, with links resolved, that the build has used as configs of plugins.
    pub configs: BTreeSet<PathBuf>,
}

/// Runs `kustomize build` on `folder`. If the kustomization lists krm-patch, that may run, and no other function.
pub fn build_with_own_functions(folder: &Path) -> std::result::Result<RestrictedBuild, Box<Problem>> {
    build(folder).map_err(|fault| Box::new(Problem::from(*fault)))
}

fn build(folder: &Path) -> Result<RestrictedBuild> {
    let kustomization = Kustomization::read(folder)?;
    let mut graph = Graph::default();
    graph.add(&kustomization.folder);
    let used = graph.iter().filter_map(|(_, read)| read.as_ref().ok());
    if !used.flat_map(Kustomization::plugin_texts).any(|text| text.contains(API_VERSION)) {
        return Ok(RestrictedBuild { output: run_kustomize(folder, &[])?, configs: BTreeSet::new() });
    }
    let mut checked = Checked::default();
    checked.add_kustomization(&kustomization.folder)?;
    let mut scratch = Scratch::new(checked.folders.iter())?;
    checked.files.iter().try_for_each(|(file, text)| scratch.write(file, text))?;
    let output = run_kustomize(&scratch.path_of(&kustomization.folder), &["--enable-alpha-plugins", "--enable-exec"])?;
    Ok(RestrictedBuild { output, configs: checked.configs })
}

fn run_kustomize(folder: &Path, flags: &[&str]) -> Result<Option<Vec<u8>>> {
    let output = Command::new("kustomize").arg("build").args(flags).arg(folder).stderr(Stdio::inherit()).output();
    let unreadable =
        |error: std::io::Error| InputFault::Unreadable { file: "kustomize".into(), cause: error.kind().to_string() };
    let output = output.map_err(|error| failure(unreadable(error)))?;
    Ok(output.status.success().then_some(output.stdout))
}

/// Everything that can make kustomize run a program, in the form in which it was checked.
#[derive(Default)]
struct Checked {
    folders: BTreeSet<PathBuf>,
    configs: BTreeSet<PathBuf>,
    files: BTreeMap<PathBuf, String>,
}

impl Checked {
    fn add_kustomization(&mut self, folder: &Path) -> Result<()> {
        if !self.folders.insert(folder.to_owned()) {
            return Ok(());
        }
        let kustomization = Kustomization::read(folder)?;
        let (file, mut root) = (kustomization.file(), kustomization.root.clone());
        for (field, list) in kustomization.root.view().fields() {
            // kustomize ignores the case of field names, also by Unicode's rules.
            if !field.is_ascii() {
                return Err(refusal(&file, "the name of a field is not ASCII"));
            }
            let is_among = |fields: [&str; 3]| fields.iter().any(|known| known.eq_ignore_ascii_case(field));
            if is_among(FOLDER_FIELDS) {
                list.items().try_for_each(|item| self.add_base(&file, item))?;
            } else if is_among(PLUGIN_FIELDS) {
                let plugins = list.items().map(|item| self.add_plugin(&file, item)).collect::<Result<Vec<_>>>()?;
                root.set(field, Node::list_of(plugins));
            }
        }
        self.add_file(file, root.view().to_json())
    }

    fn add_base(&mut self, kustomization: &Path, item: NodeRef<'_>) -> Result<()> {
        let path = local_path(kustomization, item.text())?;
        if path.is_dir() { self.add_kustomization(&path) } else { Ok(()) }
    }

    /// Returns what to list in place of `item`.
    fn add_plugin(&mut self, kustomization: &Path, item: NodeRef<'_>) -> Result<Node> {
        if is_inline(item) {
            let configs = Stream::parse(item.text()).map_err(|_| refusal(kustomization, "a plugin is not YAML"))?;
            return Ok(checked_configs(kustomization, &configs)?.into());
        }
        let file = local_path(kustomization, item.text())?;
        if !file.is_file() {
            return Err(refusal(kustomization, "it lists a folder as a plugin"));
        }
        let configs = read_file(&file.display().to_string(), &file).map_err(|fault| failure(*fault))?;
        self.add_file(file.clone(), checked_configs(&file, &configs)?)?;
        self.configs.insert(file);
        Ok(item.text().into())
    }

    fn add_file(&mut self, file: PathBuf, text: String) -> Result<()> {
        match self.files.insert(file.clone(), text.clone()) {
            Some(other) if other != text => Err(refusal(&file, "it is both a kustomization and a plugin")),
            _ => Ok(()),
        }
    }
}

/// Where an item of `kustomization` leads. It must lead to the same place in the scratch copy.
fn local_path(kustomization: &Path, name: &str) -> Result<PathBuf> {
    if is_remote(name) || name.contains([':', '@']) || Path::new(name).is_absolute() {
        return Err(refusal(kustomization, "it lists a URL or an absolute path, whose plugins cannot be checked"));
    }
    let path = without_dots(&kustomization.with_file_name(name));
    match path.canonicalize() {
        Ok(real) if real == path => Ok(path),
        Ok(_) => Err(refusal(kustomization, "it lists a symbolic link")),
        Err(error) => {
            Err(failure(InputFault::Unreadable { file: path.display().to_string(), cause: error.kind().to_string() }))
        }
    }
}

fn checked_configs(file: &Path, configs: &Stream) -> Result<String> {
    let json = |config: &Node| {
        let checked = checked_config(config.view());
        let other_program = || refusal(file, "it has a plugin that is neither built in nor `exec: {path: krm-patch}`");
        Ok(checked.ok_or_else(other_program)?.view().to_json() + "\n")
    };
    Ok(configs.roots().map(json).collect::<Result<Vec<_>>>()?.join("---\n"))
}

/// The config with only the metadata that is known to be harmless. `None` if it is for another program.
fn checked_config(config: NodeRef<'_>) -> Option<Node> {
    let annotation = |key| config.get_path(&["metadata", "annotations", key]).and_then(NodeRef::as_str);
    let identity = ["name", "namespace"].map(|key| Some((key, config.get_path(&["metadata", key])?.text())));
    let mut metadata: Node = identity.into_iter().flatten().collect();
    match config.get("apiVersion")?.text() {
        // kustomize would unwrap a list, and run its items.
        _ if config.get("items").is_some() => return None,
        "builtin" => {}
        API_VERSION => {
            let function =
                Node::parse(annotation(FUNCTION)?).ok().filter(|function| is_own_function(function.view()))?;
            metadata.set_path(&["annotations", FUNCTION], function.view().to_json());
            annotation(BEHAVIOR).into_iter().for_each(|value| metadata.set_path(&["annotations", BEHAVIOR], value));
        }
        _ => return None,
    }
    let mut checked = with_yes_as_string(config);
    checked.set("metadata", metadata);
    Some(checked)
}

/// Other arguments or environment variables could read files outside the repository, or load other code.
fn is_own_function(function: NodeRef<'_>) -> bool {
    let is_allowed = |(key, value): (&str, NodeRef<'_>)| match key {
        "path" => value.text() == PROGRAM,
        "args" => value.is_list() && value.items().all(|argument| argument.text() == "--deny-warnings"),
        _ => false,
    };
    function.len() == 1
        && function.get("exec").is_some_and(|exec| exec.get("path").is_some() && exec.fields().all(is_allowed))
}

/// In a plugin's config, kustomize reads a plain `yes` or `off` as a string.
fn with_yes_as_string(value: NodeRef<'_>) -> Node {
    if value.is_map() {
        value.fields().map(|(key, field)| (key, with_yes_as_string(field))).collect()
    } else if value.is_list() {
        Node::list_of(value.items().map(with_yes_as_string))
    } else if value.is_ambiguous_bool() {
        value.text().into()
    } else {
        value.to_node()
    }
}

fn refusal(file: &Path, cause: &'static str) -> Box<crate::problem::Fault> {
    failure(InputFault::UntrustedKustomization { file: file.display().to_string(), cause })
}
