//! Turns each accepted kind of config into one [`Plan`], which is checked and compiled once.

mod config_map;
mod disk;
mod documents;
mod entry;
mod files;
mod kinds;
mod named_files;
mod operation_schema;
mod package;
mod params;
mod plan;
mod reader;
mod settings;
mod targets;
pub(crate) mod temporary;
mod types;

use std::path::{Path, PathBuf};

use krm_fn::yaml::Stream;
use krm_fn::{Host, InputError, Resource, ResourceList};

pub(crate) use self::disk::{manifest_files, read_file, read_stream};
pub(crate) use self::files::without_dots;
use self::files::{Files, Trust};
pub(crate) use self::named_files::{KUSTOMIZATION_FILES, patch_files_of};
pub use self::plan::Plan;
pub(crate) use self::plan::{Document, Patch, Selection, Start};
use self::reader::Reader;
pub(crate) use self::types::json_schema;
use crate::problem::{ConfigFault, Fault, InputFault, Problem};

/// The `apiVersion` of our own config.
pub const API_VERSION: &str = "krm-patch.dev/v1";

/// Where the relative paths of a config start, and how far they may reach.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// Where they start, if not at the config.
    pub base: Option<PathBuf>,
    /// A folder that they may reach besides the one where they start.
    pub root: Option<PathBuf>,
}

impl Plan {
    /// The plan of a function's config. Paths start at the package under kpt, and else at the working directory.
    pub fn of_function(list: &ResourceList, reach: &Reach) -> Self {
        let Some(config) = &list.function_config else { return Self::failed(ConfigFault::NoConfig) };
        let package = (list.host() == Host::KptRender).then(|| package::of_render(config, &list.items)).flatten();
        let trust = match list.host() {
            _ if reach.base.is_some() => Trust::Certain,
            Host::KptRender if package.is_none() => Trust::Unknown,
            Host::Kpt => Trust::IfSourceOfItems,
            _ => Trust::Certain,
        };
        let base = reach.base.clone().unwrap_or_else(|| package.unwrap_or(".").into());
        let files = Files::new(base, reach.root.clone()).among(&list.items, package, trust);
        let name = config.file().map_or_else(|| config.id().to_string(), str::to_owned);
        let mut plan = Self::default();
        if list.host().is_kpt() {
            plan.item_files.extend(named_files::among_items(&list.items));
        }
        Reader::new(&mut plan, config, name, None, &files, list.host()).read();
        plan
    }

    /// The plan of config files, in order. `host` is what has sent the resources.
    pub fn of_files(paths: &[PathBuf], reach: &Reach, host: Host) -> Self {
        let mut plan = Self::default();
        for path in paths {
            let name = path.display().to_string();
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let files = Files::new(reach.base.clone().unwrap_or_else(|| folder.to_owned()), reach.root.clone());
            plan.own_files.extend(path.canonicalize());
            match read_file(&name, path) {
                Ok(stream) => plan.add_configs(stream, &name, &files, host),
                Err(fault) => plan.problems.push(Problem::new(*fault)),
            }
        }
        plan
    }

    /// The plan of the text of a config file called `name`, in the working directory.
    pub fn parse(name: &str, text: &str) -> Self {
        let mut plan = Self::default();
        match Stream::parse(text) {
            Ok(stream) => plan.add_configs(stream, name, &Files::new(".".into(), None), Host::Other),
            Err(error) => plan.problems.push(Problem::new(InputFault::Syntax { file: name.to_owned(), error })),
        }
        plan
    }

    /// The plan of a config that is a part of `file`. Its paths start at `folder`, and may lead anywhere.
    pub(crate) fn of_config(config: &Resource, file: &str, folder: &Path) -> Self {
        let files = Files::new(folder.to_owned(), folder.ancestors().last().map(Path::to_owned));
        let mut plan = Self::default();
        Reader::new(&mut plan, config, file.to_owned(), Some(file), &files, Host::Other).read();
        plan
    }

    fn failed(fault: impl Into<Fault>) -> Self {
        Self { problems: vec![Problem::new(fault)], ..Self::default() }
    }

    fn add_configs(&mut self, stream: Stream, name: &str, files: &Files<'_>, host: Host) {
        let configs: Vec<Resource> = match ResourceList::try_from(stream) {
            Ok(list) if list.items.is_empty() => {
                return self.problems.push(Problem::new(InputFault::EmptyInput { file: name.to_owned() }));
            }
            Ok(list) => list.items,
            Err(InputError::MissingSeparator { line }) => {
                return self.problems.push(Problem::new(InputFault::MissingSeparator { file: name.to_owned(), line }));
            }
            Err(_) => {
                return self
                    .problems
                    .push(Problem::new(ConfigFault::UnknownConfigKind { file: name.to_owned(), found: None }));
            }
        };
        let first = self.patches.len();
        for config in &configs {
            let mut reader = Reader::new(self, config, name.to_owned(), Some(name), files, host);
            reader.patches_before = reader.plan.patches.len() - first;
            reader.read();
        }
    }
}
