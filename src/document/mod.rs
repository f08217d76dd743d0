//! Documents inside strings, such as a config file in a ConfigMap.

use krm_fn::yaml::{Node, NodeRef};

use crate::path::Format;

pub(crate) type DocumentError = krm_fn::yaml::NotADocument;

/// The format of the string `text`, which is under `key`.
pub(crate) fn format_of(_key: &str, _text: &str) -> Format {
    Format::Yaml
}

/// The data that a string holds.
pub(crate) fn read(string: NodeRef<'_>, format: Format) -> Result<Node, DocumentError> {
    match format {
        Format::Yaml => string.document(),
    }
}

/// Runs `change` on the data that a string holds. The string keeps its format and all text that is not changed.
pub(crate) fn edit<R>(
    string: &mut Node,
    format: Format,
    change: impl FnOnce(&mut Node) -> R,
) -> Result<R, DocumentError> {
    match format {
        Format::Yaml => string.edit_document(change),
    }
}
