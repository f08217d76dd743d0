//! A small change to one entry of a config, or to the text of its patch.

use std::path::PathBuf;

use krm_fn::yaml::{Node, NodeRef, Stream};

use crate::migrate::draft::{Config, Draft, with_entry_edited};
use crate::problem::Pin;

pub(super) struct Edit {
    /// The entry's index in its config.
    pub entry: usize,
    pub change: Change,
    /// How the warning describes it.
    pub pin: Pin,
}

pub(super) enum Change {
    SetOption(&'static str),
    /// A node of the patch as the plan has read it, and what to write in its place.
    Write(Node, Node),
    Remove(Node),
}

impl Edit {
    pub fn option(entry: usize, name: &'static str) -> Self {
        Self { entry, change: Change::SetOption(name), pin: Pin::Added(format!("{name}: true")) }
    }

    /// The file that this changes, and its new text.
    pub fn outcome(&self, draft: &Draft, config: &Config) -> Option<(PathBuf, String)> {
        let in_entry = |keys: &[&str], value: Node| {
            let text = with_entry_edited(draft.files.get(&config.file)?, self.entry, |it| it.set_path(keys, value));
            Some((config.file.clone(), text))
        };
        let (old, new) = match &self.change {
            Change::SetOption(option) => return in_entry(&["options", option], true.into()),
            Change::Write(old, new) => (old.view(), Some(new)),
            Change::Remove(old) => (old.view(), None),
        };
        let text = rewritten(old, new)?;
        // The node may be a part of the entry, such as a field of its target.
        if draft.files.get(&config.file).map(String::as_str) == Some(old.span()?.source()) {
            return Some((config.file.clone(), text));
        }
        match config.patch_files.get(self.entry)? {
            Some(file) => draft.files.contains_key(file).then(|| (file.clone(), text)),
            None => in_entry(&["patch"], text.into()),
        }
    }
}

/// The whole text that `old` was read from, with `new` or nothing in its place.
fn rewritten(old: NodeRef<'_>, new: Option<&Node>) -> Option<String> {
    let mut stream = Stream::parse(old.span()?.source()).ok()?;
    let root = &mut stream.documents_mut().iter_mut().find(|document| covers(document.value.view(), old))?.value;
    let mut indexes: Vec<_> = descent(root.view(), old).map(|(index, _)| index).collect();
    match new {
        Some(new) if new.kind().is_scalar() => edit_at(root, &indexes, |node| *node = new.clone()),
        Some(new) => edit_at(root, &indexes, |node| node.assign(new.clone())),
        None => {
            let last = indexes.pop()?;
            edit_at(root, &indexes, |parent| match key_at(parent.view(), last) {
                Some(key) => _ = parent.remove(&key),
                None => _ = parent.edit_items(|items| items.remove(last)),
            });
        }
    }
    Some(stream.to_string())
}

/// Each value on the way from `root` to `wanted`, with its index among its siblings. A key stands for its value.
///
/// The two may come from two readings of one text.
pub(super) fn descent<'n>(root: NodeRef<'n>, wanted: NodeRef<'_>) -> impl Iterator<Item = (usize, NodeRef<'n>)> {
    let is_wanted = move |node: NodeRef<'_>| covers(wanted, node) && node.kind() == wanted.kind();
    let below = move |node: NodeRef<'n>| {
        let leads_there = |child: NodeRef<'_>| covers(child, wanted) || child.key().is_some_and(is_wanted);
        node.children().enumerate().find(|&(_, child)| leads_there(child)).filter(|_| !is_wanted(node))
    };
    std::iter::successors(below(root), move |&(_, node)| below(node))
}

fn covers(outer: NodeRef<'_>, inner: NodeRef<'_>) -> bool {
    let ranges = outer.span().zip(inner.span()).map(|(outer, inner)| (outer.range(), inner.range()));
    ranges.is_some_and(|(outer, inner)| outer.start <= inner.start && inner.end <= outer.end)
}

fn key_at(node: NodeRef<'_>, index: usize) -> Option<String> {
    node.fields().nth(index).map(|(key, _)| key.to_owned())
}

fn edit_at(node: &mut Node, indexes: &[usize], change: impl FnOnce(&mut Node)) {
    let Some((&index, rest)) = indexes.split_first() else { return change(node) };
    match key_at(node.view(), index) {
        Some(key) => node.edit(&key, |child| edit_at(child, rest, change)),
        None => node.edit_item(index, |child| edit_at(child, rest, change)),
    };
}
