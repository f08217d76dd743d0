//! Finds the documents of a patch: inline, in a string, in a file, or among kpt's items.

use std::path::Path;

use krm_fn::Host;
use krm_fn::yaml::{Node, NodeRef, Stream};

use super::entry::EntryKind;
use super::named_files;
use super::reader::{Reader, stated};
use crate::edit::own_data;
use crate::patch::Numbers;
use crate::problem::{ConfigFault, InputFault, Lines, Origin, PatchFault, PatchName, Problem};

/// One document, not yet checked.
pub(super) struct RawDocument {
    pub origin: Origin,
    pub numbers: Numbers,
}

impl Reader<'_> {
    pub(super) fn raw_documents(
        &mut self,
        name: &PatchName,
        entry: NodeRef<'_>,
        entry_kind: EntryKind,
    ) -> Vec<RawDocument> {
        let has_both = self.are_both_stated(entry, "patch", "path");
        let found = match (stated(entry, "patch"), stated(entry, "path")) {
            (Some(inline), None) if inline.as_str().is_none() => {
                let numbers = if self.host == Host::Kustomize { Numbers::Normalized } else { Numbers::AsWritten };
                return vec![RawDocument { origin: self.origin_of(name, inline), numbers }];
            }
            (Some(string), None) => self.in_string(string, entry_kind),
            (None, Some(path)) if !has_both => self.value::<&str>(path).and_then(|text| self.in_file(text, path)),
            (None, None) => {
                entry.get("patch").into_iter().for_each(|blank| _ = self.refuse_blank(blank, "patch"));
                None
            }
            _ => None,
        };
        let Some((lines, roots)) = found else { return Vec::new() };
        let documents = roots.iter().flat_map(|root| documents_of(root.view()));
        let text = |root| RawDocument {
            origin: Origin { lines: lines.clone(), ..self.origin_of(name, root) },
            numbers: Numbers::AsWritten,
        };
        documents.map(text).collect()
    }

    fn in_string(&mut self, string: NodeRef<'_>, entry_kind: EntryKind) -> Option<(Lines, Vec<Node>)> {
        let key = string.key().filter(|_| entry_kind == EntryKind::FileInConfigMap);
        let in_config = match (&self.origin.lines, string.span()) {
            (Lines::InFile { file, .. }, Some(span)) => Lines::of_string(file.clone(), span),
            _ => Lines::InString { at: None },
        };
        // Where the lines cannot be found in the config, the file that a ConfigMap's value was made from has them.
        let lines = match (in_config, key) {
            (Lines::InString { .. }, Some(key)) => Lines::InFile { file: key.text().to_owned(), offset: 0 },
            (lines, _) => lines,
        };
        match Stream::parse(string.text()) {
            Ok(stream) if is_empty(&stream) => {
                self.fail(ConfigFault::BlankField { field: "patch".to_owned() }, string);
                None
            }
            Ok(stream) => Some((lines, stream.roots().cloned().collect())),
            Err(mut error) => {
                let (file, offset) = if let Lines::InFile { file, offset } = lines {
                    (file, offset)
                } else {
                    ("the patch".to_owned(), 0)
                };
                error.line += offset;
                self.report(Problem::new(InputFault::Syntax { file, error }));
                None
            }
        }
    }

    fn in_file(&mut self, path: &str, node: NodeRef<'_>) -> Option<(Lines, Vec<Node>)> {
        let on_disk = self.files.read(Path::new(path));
        let mut items = self.files.items_from(path);
        let file = items.first().and_then(|item| item.file()).filter(|file| path.ends_with(file));
        items.retain(|item| item.file() == file);
        if let Some(location) = items.first().filter(|_| file.is_some()).and_then(|item| named_files::location_of(item))
        {
            self.plan.item_files.insert(location);
            let roots: Vec<_> = items.into_iter().map(|item| own_data(item).root).collect();
            // The file on disk gives the right line numbers, unless an earlier function has changed the items.
            let is_as_on_disk = on_disk.as_ref().is_ok_and(|(_, _, stream)| stream.roots().eq(&roots));
            if !is_as_on_disk {
                return Some((Lines::Relative, roots));
            }
        }
        let (file, real, stream) = on_disk.map_err(|fault| self.report(Problem::new(*fault).at(node))).ok()?;
        self.plan.own_files.insert(real);
        if is_empty(&stream) {
            self.report(Problem::new(PatchFault::EmptyFile { file: file.clone() }).at(node));
        }
        Some((Lines::InFile { file, offset: 0 }, stream.roots().cloned().collect()))
    }
}

/// Whether a text has neither data nor a comment. Comments alone are a patch that is switched off.
fn is_empty(stream: &Stream) -> bool {
    stream.roots().next().is_none() && !stream.source().contains('#')
}

/// The items of a `kind: List`, or else the document itself. A patch for any other `…List` kind is one patch.
fn documents_of(root: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    let is_list = root.get("kind").is_some_and(|kind| kind.text() == "List");
    if is_list { krm_fn::unwrap_list(root).collect() } else { vec![root] }
}
