//! Reads what a config says besides its patches and targets: `options`, `mergeKeys` and `schemas`.

use std::ops::Range;
use std::path::Path;

use krm_fn::yaml::{Node, NodeRef};

use super::plan::ConfiguredKey;
use super::reader::{Reader, stated};
use super::targets::Matching;
use super::{disk, types};
use crate::patch::{MergeKey, Options};
use crate::path::{Pointer, Syntax};
use crate::problem::{ConfigFault, InputFault, Problem};
use crate::schema::Dialect;

/// The limit on the number of fields in a merge key.
const MAX_KEY_PARTS: usize = 16;

impl Reader<'_> {
    /// The `options` of `parent`, over the config's defaults.
    pub(super) fn options(&mut self, parent: NodeRef<'_>) -> Node {
        let mut options = self.default_options.clone();
        if let Some(own) = stated(parent, "options").filter(|&own| self.value::<Options>(own).is_some()) {
            own.fields().for_each(|(name, value)| options.set(name, value));
        }
        options
    }

    /// Adds the `mergeKeys` of `parent` to the plan, and returns their indexes there.
    pub(super) fn merge_keys(&mut self, parent: NodeRef<'_>) -> Range<usize> {
        let first = self.plan.merge_keys.len();
        for node in self.list(parent, "mergeKeys") {
            let Some(types::MergeKey { path, keys, .. }) = self.value(node) else { continue };
            let field = |name: &str| node.get(name).unwrap_or(node);
            let mut refuse = |name: &str, cause: String| {
                self.fail(ConfigFault::BadField { field: name.to_owned(), cause }, field(name))
            };
            let pointer = Pointer::parse(&path, Syntax::WithSelectors).ok().filter(|pointer| !pointer.steps.is_empty());
            if pointer.is_none() {
                let example = path.trim_start_matches('/').replace('.', "/");
                refuse("path", format!("expected a pointer that starts with a slash, such as `/{example}`"));
            }
            if !(1..=MAX_KEY_PARTS).contains(&keys.len()) {
                refuse("keys", format!("expected 1 to {MAX_KEY_PARTS} field names"));
            }
            let target = node.get("target").and_then(|target| self.target(target, Matching::Regex));
            let if_unused = Problem::new(ConfigFault::UnusedMergeKeys { path: path.clone() })
                .at(field("path"))
                .within(&self.origin);
            self.plan.merge_keys.push(ConfiguredKey {
                key: MergeKey { path: pointer.unwrap_or_default(), keys },
                target,
                if_unused,
            });
        }
        first..self.plan.merge_keys.len()
    }

    /// Adds the `schemas` of `parent` to the plan.
    pub(super) fn schemas(&mut self, parent: NodeRef<'_>) {
        for node in self.list(parent, "schemas") {
            let Some(path) = self.value::<&str>(node) else { continue };
            let added = self.schema_documents(path).map(|documents| {
                let schemas = documents.iter().flat_map(|document| krm_fn::unwrap_list(document.view()));
                schemas.filter(|&document| self.plan.schemas.add(document, Dialect::Custom)).count()
            });
            match added {
                Ok(0) => self.report(Problem::new(InputFault::NotASchema { file: path.to_owned() }).at(node)),
                Ok(_) => {}
                Err(fault) => self.report(Problem::new(*fault).at(node)),
            }
        }
    }

    fn schema_documents(&self, path: &str) -> Result<Vec<Node>, Box<InputFault>> {
        let items = self.files.items_from(path);
        let real = match self.files.locate(Path::new(path)) {
            Err(_) if !items.is_empty() => return Ok(items.into_iter().map(|item| item.root.clone()).collect()),
            located => located?,
        };
        let paths =
            if real.is_dir() { disk::manifest_files(&real).collect::<Result<_, _>>()? } else { vec![real.clone()] };
        let mut documents = Vec::new();
        for found in paths {
            let inner = found.strip_prefix(&real).ok().filter(|inner| !inner.as_os_str().is_empty());
            let (_, _, stream) =
                self.files.read(&inner.map_or_else(|| path.into(), |inner| Path::new(path).join(inner)))?;
            documents.extend(stream.roots().cloned());
        }
        Ok(documents)
    }
}
