//! How a value is written into a patch, and how much room it takes there.

use krm_fn::yaml::{Kind, Node, NodeRef};

/// What a line costs besides its key and value.
const LINE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// The same for YAML and JSON input: no comments, no needless quotes, and `true` for `yes`.
    Plain,
    /// Also `1.1` for `1.10`, which over a string would stay a string.
    Decimal,
    /// With its comments, quotes and brackets, which inside a string are data.
    AsWritten,
}

impl Style {
    pub fn of(self, value: NodeRef<'_>) -> Node {
        let token = |text: &str| match text.parse::<i64>() {
            Ok(integer) if integer.to_string() == text => integer.into(),
            _ => Node::parse(text).unwrap_or_else(|_| value.to_node()),
        };
        match value.kind() {
            _ if self == Self::AsWritten => value.to_node(),
            Kind::Map => value.fields().map(|(key, child)| (key, self.of(child))).collect(),
            Kind::List => Node::list_of(value.items().map(|item| self.of(item))),
            Kind::Null => Node::null(),
            Kind::Bool => (value.as_bool() == Some(true)).into(),
            Kind::Number if self == Self::Decimal => token(&value.as_number().unwrap_or_default()),
            Kind::String if !value.is_ambiguous_date() => value.text().into(),
            Kind::Number | Kind::String => token(value.text()),
        }
    }
}

/// About how many bytes a value takes.
pub(super) fn size(value: NodeRef<'_>) -> usize {
    let fields = value.fields().map(|(key, child)| LINE + key.len() + size(child));
    let items = value.items().map(|item| size(item) + if item.is_map() { 0 } else { LINE });
    value.text().len() + fields.chain(items).sum::<usize>()
}
