//! Tracks which aliases can be kept: those whose anchor was last written on an unchanged value.

use foldhash::HashMap;

use crate::yaml::source::Parsed;
use crate::yaml::tree::{Flags, Form};

#[derive(Default)]
pub(super) struct Anchors<'a> {
    intact: HashMap<&'a str, Parsed<'a>>,
}

impl<'a> Anchors<'a> {
    pub fn allows(&self, alias: Parsed<'_>) -> bool {
        let target = alias.resolved();
        alias.form() == Form::Alias && target.anchor().and_then(|name| self.intact.get(name)) == Some(&target)
    }

    /// Whether the text of `node` means here what it meant where it was read.
    pub fn allows_copying(&self, node: Parsed<'_>) -> bool {
        self.allows_copying_within(node, node)
    }

    /// The same, assuming that the anchors inside `outer`, which are not written yet, will be unchanged.
    pub fn allows_copying_within(&self, node: Parsed<'_>, outer: Parsed<'_>) -> bool {
        let holds = |alias: Parsed<'_>| alias.resolved().index >= outer.index || self.allows(alias);
        !node.is(Flags::HAS_ANCHOR_OR_ALIAS) || node.subtree().filter(|inner| inner.form() == Form::Alias).all(holds)
    }

    /// Notes the anchors of a value that was copied whole.
    pub fn copied(&mut self, node: Parsed<'a>) {
        if node.is(Flags::HAS_ANCHOR_OR_ALIAS) {
            node.subtree().for_each(|inner| self.kept(inner));
        }
    }

    /// Notes that the anchor of `node` was written, on the same data.
    pub fn kept(&mut self, node: Parsed<'a>) {
        if let Some(name) = node.anchor() {
            self.intact.insert(name, node);
        }
    }

    /// Notes that the anchor of `node` was written, on other data.
    pub fn changed(&mut self, node: Parsed<'a>) {
        if let Some(name) = node.anchor() {
            self.intact.remove(name);
        }
    }
}
