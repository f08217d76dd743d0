//! A value that can be read only as far as it may be shown.

use std::rc::Rc;

use krm_fn::yaml::{Node, NodeRef, Stream};

use super::cover::Cover;
use super::secrets::{Secrets, Spot, documents_in};
use crate::field_path::steps_of;

/// A value of a resource, with its place.
pub(in crate::report) struct Shown {
    node: Node,
    pointer: Box<str>,
    secrets: Rc<Secrets>,
}

impl Shown {
    pub fn new(node: &Node, pointer: &str, secrets: &Rc<Secrets>) -> Self {
        Self { node: node.clone(), pointer: pointer.into(), secrets: Rc::clone(secrets) }
    }

    /// Whether nothing of it is shown.
    pub fn is_hidden(&self) -> bool {
        matches!(self.veiled().look(), Look::Hidden)
    }

    /// Whether it is shown as a map or a list with something in it.
    pub fn has_entries(&self) -> bool {
        !self.node.view().is_empty() && !self.is_hidden()
    }

    pub(super) fn veiled(&self) -> Veiled<'_> {
        Veiled::new(self.node.view(), self.secrets.spot(steps_of(&self.pointer)), 0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Veiled<'a> {
    pub node: NodeRef<'a>,
    spot: Spot<'a>,
    /// How many strings it is inside.
    strings: usize,
}

/// What there is to see of a value.
pub(super) enum Look {
    Hidden,
    Map,
    List,
    Scalar,
    /// A string that holds a Secret. Only its data is shown, since its comments may give the Secret away.
    Documents(Stream),
}

impl<'a> Veiled<'a> {
    pub fn new(node: NodeRef<'a>, mut spot: Spot<'a>, strings: usize) -> Self {
        spot.cover = spot.cover.on(node);
        Self { node, spot, strings }
    }

    pub fn look(self) -> Look {
        match self.spot.cover {
            Cover::All => Look::Hidden,
            _ if self.node.is_map() => Look::Map,
            Cover::Values if !self.node.is_null() => Look::Hidden,
            _ if self.node.is_list() => Look::List,
            _ if self.spot.leads_to_secret() && self.node.text().contains(':') => {
                documents_in(self.node.text(), self.strings).map_or(Look::Hidden, Look::Documents)
            }
            _ => Look::Scalar,
        }
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        let veiled = move |(key, value)| (key, Self::new(value, self.spot.field(self.node, key), self.strings));
        self.node.fields().map(veiled)
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.node.items().map(move |item| Self::new(item, self.spot, self.strings))
    }

    /// The documents of [`Look::Documents`].
    pub fn documents(self, stream: &'a Stream) -> impl Iterator<Item = Self> {
        stream.roots().map(move |root| Self::new(root.view(), self.spot, self.strings + 1))
    }
}
