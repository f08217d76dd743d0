//! Finds the files that a config names, and refuses those outside its folder.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use krm_fn::yaml::Stream;
use krm_fn::{Resource, annotations};

use super::disk::read_file;
use super::package;
use crate::problem::InputFault;

/// Whether the folder at which paths start is the right one.
#[derive(Clone, Copy)]
pub(super) enum Trust {
    Certain,
    /// It is the working directory, which may or may not be the kpt package.
    IfSourceOfItems,
    Unknown,
}

pub(super) struct Files<'a> {
    base: PathBuf,
    trust: Trust,
    /// For [`Trust::IfSourceOfItems`].
    is_source_of_items: OnceCell<bool>,
    root: Option<PathBuf>,
    /// kpt sends the files of a package as items, which is all that a container sees of them.
    items: &'a [Resource],
    pub package: Option<&'a str>,
    /// The file and the index of each item of the package.
    items_by_file: OnceCell<BTreeSet<(PathBuf, usize)>>,
}

impl<'a> Files<'a> {
    pub fn new(base: PathBuf, root: Option<PathBuf>) -> Self {
        Self {
            base,
            trust: Trust::Certain,
            is_source_of_items: OnceCell::new(),
            root,
            items: &[],
            package: None,
            items_by_file: OnceCell::new(),
        }
    }

    pub fn among(self, items: &'a [Resource], package: Option<&'a str>, trust: Trust) -> Self {
        Self { items, package, trust, ..self }
    }

    /// The items that came from this file, or from files in this folder.
    pub fn items_from(&self, path: &str) -> Vec<&'a Resource> {
        let path = without_dots(Path::new(path));
        let by_file = self.items_by_file.get_or_init(|| {
            let items = self.items.iter().zip(0..);
            let own = items.filter(|(item, _)| item.annotation(annotations::PACKAGE_PATH) == self.package);
            own.filter_map(|(item, index)| Some((item.file()?.into(), index))).collect()
        });
        let from_there = by_file.range((path.clone(), 0)..).take_while(|(file, _)| file.starts_with(&path));
        let indexes: BTreeSet<_> = from_there.map(|&(_, index)| index).collect();
        indexes.into_iter().map(|index| &self.items[index]).collect()
    }

    /// The file or folder with links resolved, if it exists and is inside the allowed folders.
    pub fn locate(&self, path: &Path) -> Result<PathBuf, Box<InputFault>> {
        let name = || path.display().to_string();
        if !self.is_base_right() {
            return Err(Box::new(InputFault::UnknownPackage { path: name() }));
        }
        let not_found = || Box::new(InputFault::FileNotFound { path: name(), folder: self.base.display().to_string() });
        let outside = || {
            Box::new(InputFault::OutsideRoot {
                path: name(),
                root: self.root.as_ref().unwrap_or(&self.base).display().to_string(),
            })
        };
        let base = self.base.canonicalize().map_err(|_| not_found())?;
        let root = self.root.as_ref().and_then(|root| root.canonicalize().ok());
        let is_within =
            |path: &Path| path.starts_with(&base) || root.as_ref().is_some_and(|root| path.starts_with(root));
        match base.join(path).canonicalize() {
            Ok(real) if is_within(&real) => Ok(real),
            Err(_) if is_within(&without_dots(&base.join(path))) => Err(not_found()),
            _ => Err(outside()),
        }
    }

    fn is_base_right(&self) -> bool {
        match self.trust {
            Trust::Certain => true,
            Trust::IfSourceOfItems => {
                *self.is_source_of_items.get_or_init(|| package::is_source_of(&self.base, self.items))
            }
            Trust::Unknown => false,
        }
    }

    /// The file's name for messages, its canonical path, and its content.
    pub fn read(&self, path: &Path) -> Result<(String, PathBuf, Stream), Box<InputFault>> {
        let real = self.locate(path)?;
        let display_path =
            if self.package.is_some() || self.base == Path::new(".") { path.to_owned() } else { self.base.join(path) };
        let name = display_path.display().to_string();
        read_file(&name, &real).map(|stream| (name, real, stream))
    }
}

/// The path with `.` and `..` resolved by its text, without following links.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components().filter(|component| *component != Component::CurDir) {
        if component != Component::ParentDir || plain.ends_with("..") || !plain.pop() {
            plain.push(component);
        }
    }
    plain
}
