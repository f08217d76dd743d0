//! A value of a resource, as patch code sees it.

use krm_fn::yaml::{Kind, Node, NodeRef};

use crate::document::{self, Base64};
use crate::path::{Format, Location, Step};
use crate::problem::DocumentError;

/// A value and its location. Anyone can read it and walk into it, but only the [`Editor`](super::Editor) can change it.
pub(crate) struct Editable<'e> {
    pub(super) node: &'e mut Node,
    pub at: Location<'e>,
    /// A new value is built as a draft and then written in one change, so edits to a draft are not logged.
    pub(super) is_draft: bool,
    pub base64: Base64,
}

impl<'e> Editable<'e> {
    pub fn root(node: &'e mut Node) -> Self {
        Self { node, at: Location::ROOT, is_draft: false, base64: Base64::No }
    }

    /// A value that is no part of the resource yet, and is meant for `at`.
    pub fn draft(node: &'e mut Node, at: Location<'e>) -> Self {
        Self { node, at, is_draft: true, base64: Base64::No }
    }

    pub fn is_draft(&self) -> bool {
        self.is_draft
    }

    pub fn view(&self) -> NodeRef<'_> {
        self.node.view()
    }

    pub fn get(&self, key: &str) -> Option<NodeRef<'_>> {
        self.node.get(key)
    }

    pub fn kind(&self) -> Kind {
        self.node.kind()
    }

    /// Runs `work` on the value under `key`, if there is one.
    pub fn field<R>(&mut self, key: &str, work: impl FnOnce(&mut Editable<'_>) -> R) -> Option<R> {
        let (at, is_draft) = (self.at.key(key), self.is_draft);
        let base64 = self.base64.under(self.view(), key);
        self.node.edit(key, |node| work(&mut Editable { node, at, is_draft, base64 }))
    }

    /// A draft of a value that is meant for `key`.
    pub fn new_field<'d>(&'d self, key: &'d str, node: &'d mut Node) -> Editable<'d> {
        Editable { node, at: self.at.key(key), is_draft: true, base64: self.base64.under(self.view(), key) }
    }

    /// Runs `work` on the value at the end of a run of keys, if there is one.
    pub fn field_at<R>(&mut self, keys: &[&str], work: &mut dyn FnMut(&mut Editable<'_>) -> R) -> Option<R> {
        match keys.split_first() {
            Some((key, rest)) => self.field(key, |value| value.field_at(rest, work)).flatten(),
            None => Some(work(self)),
        }
    }

    /// Runs `work` on an item, if there is one.
    pub fn item<R>(
        &mut self,
        index: usize,
        label: Option<&str>,
        work: impl FnOnce(&mut Editable<'_>) -> R,
    ) -> Option<R> {
        let (at, is_draft) = (self.at.item(index, label), self.is_draft);
        self.node.edit_item(index, |node| work(&mut Editable { node, at, is_draft, base64: Base64::No }))
    }

    /// Whether this is a value in a Secret's `data`.
    pub fn is_base64(&self) -> bool {
        self.base64 == Base64::Yes
    }

    /// The format of this string. What [`Format::Base64`] holds is a string again, which has a format of its own.
    pub fn format(&self) -> Format {
        if self.is_base64() { Format::Base64 } else { document::format_of(self.at.field_name(), self.view()) }
    }

    /// Runs `work` on the document that this string holds.
    pub fn document<R>(
        &mut self,
        format: Format,
        work: impl FnOnce(&mut Editable<'_>) -> R,
    ) -> Result<R, DocumentError> {
        let (at, is_draft) = (self.at.join(Step::Document(format)), self.is_draft);
        document::edit(self.node, format, |node| work(&mut Editable { node, at, is_draft, base64: Base64::No }))
    }
}
