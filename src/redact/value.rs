//! A value of a resource that can be read only as far as it may be shown.

use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};
use serde::{Serialize, Serializer};

use super::MASK;
use super::places::{Base64, Cursor, SecretPlaces};
use super::sensitivity::Sensitivity;
use crate::document;
use crate::path::{Format, Location, Path, label_of};

#[derive(Clone, Copy)]
pub(crate) struct Redacted<'a> {
    node: NodeRef<'a>,
    cursor: Cursor<'a>,
    /// How many strings it is inside.
    string_depth: usize,
}

/// What there is to see of a value.
pub(crate) enum View<'a> {
    /// With the value, to tell whether it has changed.
    Hidden(Node),
    Map,
    List,
    Scalar(NodeRef<'a>),
    /// A string that holds a Secret, and the documents in it. Only these are shown, as a comment may give the Secret away.
    Documents(Node, Vec<Node>),
}

impl SecretPlaces {
    /// A value that stands at `path`, or once did.
    pub fn redact<'a>(&'a self, path: &Path, value: &'a Node) -> Redacted<'a> {
        Redacted::new(value.view(), self.cursor(path), 0)
    }
}

impl<'a> Redacted<'a> {
    fn new(node: NodeRef<'a>, mut cursor: Cursor<'a>, string_depth: usize) -> Self {
        cursor.sensitivity = cursor.sensitivity.with_value(node);
        Self { node, cursor, string_depth }
    }

    pub fn view(self) -> View<'a> {
        let hidden = || View::Hidden(self.node.to_node());
        match self.cursor.sensitivity {
            Sensitivity::Hidden => hidden(),
            _ if self.node.is_map() => View::Map,
            Sensitivity::KeysOnly if !self.node.is_null() => hidden(),
            _ if self.node.is_list() => View::List,
            _ if self.cursor.leads_to_secret() && self.node.as_str().is_some() => {
                let documents = self.cursor.documents_in(self.node, self.string_depth);
                documents.map_or_else(hidden, |documents| View::Documents(self.node.to_node(), documents))
            }
            _ => View::Scalar(self.node),
        }
    }

    /// The text that a value of a ConfigMap's `binaryData` encodes, if it is text.
    pub fn decoded(self) -> Option<Node> {
        let is_shown = self.cursor.base64 == Base64::Here && matches!(self.view(), View::Scalar(_));
        let decoded = is_shown.then(|| document::read(self.node, Format::Base64).ok()).flatten()?;
        (!decoded.view().text().contains('\0')).then_some(decoded)
    }

    pub fn is_hidden(self) -> bool {
        matches!(self.view(), View::Hidden(_))
    }

    /// Whether it is shown as a map or a list with something in it.
    pub fn has_entries(self) -> bool {
        !self.node.is_empty() && !self.is_hidden()
    }

    /// Those of [`View::Map`].
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        let redacted = move |(key, value)| {
            let value = Self::new(value, self.cursor.field(self.node, key), self.string_depth);
            (if self.cursor.hides_key(key) { MASK } else { key }, value)
        };
        self.node.fields().map(redacted)
    }

    /// Those of [`View::List`].
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.node.items().map(move |item| Self::new(item, self.cursor, self.string_depth))
    }

    /// One of [`View::Documents`].
    pub fn document(self, root: &'a Node) -> Self {
        Self::new(root.view(), self.cursor, self.string_depth + 1)
    }

    fn collect_hidden(self, at: Location<'_>, values: &mut HashSet<(String, Node)>) {
        match self.view() {
            View::Hidden(value) if !value.view().is_null() => _ = values.insert((at.to_path().to_string(), value)),
            View::Hidden(_) | View::Scalar(_) => {}
            View::Map => self.fields().for_each(|(key, value)| value.collect_hidden(at.key(key), values)),
            View::List => {
                for (index, item) in self.items().enumerate() {
                    item.collect_hidden(
                        at.item(index, label_of(self.node, index, std::iter::empty()).as_deref()),
                        values,
                    );
                }
            }
            View::Documents(_, roots) => {
                for (index, root) in roots.iter().enumerate() {
                    self.document(root).collect_hidden(at.item(index, None), values);
                }
            }
        }
    }
}

/// The hidden values in each state of one resource, with their pointers. A place that is secret in one state is so in all.
pub(crate) fn hidden_values<const N: usize>(states: [&Node; N]) -> [HashSet<(String, Node)>; N] {
    let places = SecretPlaces::in_any_of(states);
    states.map(|state| {
        let mut values = HashSet::default();
        places.redact(&Path::default(), state).collect_hidden(Location::ROOT, &mut values);
        values
    })
}

impl Serialize for Redacted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.view() {
            View::Hidden(_) | View::Documents(..) => serializer.serialize_str(MASK),
            View::Map => serializer.collect_map(self.fields()),
            View::List => serializer.collect_seq(self.items()),
            View::Scalar(node) if node.is_null() => serializer.serialize_none(),
            View::Scalar(node) => {
                let number = node.as_number().unwrap_or_default();
                match (node.as_bool(), number.parse::<i128>(), number.parse::<f64>()) {
                    (Some(truth), ..) => serializer.serialize_bool(truth),
                    (_, Ok(integer), _) => serializer.serialize_i128(integer),
                    (_, _, Ok(real)) if real.is_finite() => serializer.serialize_f64(real),
                    _ => serializer.serialize_str(node.text()),
                }
            }
        }
    }
}

/// A resource with a mask in place of each hidden value, and of each string that holds one.
pub(crate) fn masked(resource: &Node) -> Node {
    fn to_node(value: Redacted<'_>) -> Node {
        match value.view() {
            View::Hidden(_) | View::Documents(..) => MASK.into(),
            View::Map => value.fields().map(|(key, field)| (key, to_node(field))).collect(),
            View::List => Node::list_of(value.items().map(to_node)),
            View::Scalar(scalar) => scalar.to_node(),
        }
    }
    to_node(SecretPlaces::in_any_of([resource]).redact(&Path::default(), resource))
}
