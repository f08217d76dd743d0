//! Faults of documents in strings.

use krm_fn::yaml::{Kind, NotADocument, SyntaxError};

use crate::path::Format;

/// Why a string cannot be read as a document. The libraries' messages quote the text, so only a line number is kept.
#[derive(Clone, Debug)]
pub enum DocumentError {
    /// It is no string, or holds no map or list.
    Scalar,
    Yaml(SyntaxError),
    Syntax {
        format: Format,
        line: usize,
    },
    /// A map is to be merged into it, and it holds several YAML documents.
    SeveralDocuments,
    NotBase64,
    /// Once decoded, it is not UTF-8.
    Binary,
}

impl From<NotADocument> for DocumentError {
    fn from(error: NotADocument) -> Self {
        match error {
            NotADocument::Scalar => Self::Scalar,
            NotADocument::Syntax(error) => Self::Yaml(error),
        }
    }
}

/// Why a format cannot hold a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwritable {
    /// The whole document would be no map.
    Root,
    Kind(Kind),
    Number,
    Key,
    LineBreak,
    /// Text that the format cannot quote.
    Text,
    /// In dotenv, nothing says whether a `$` is to expand.
    Dollar,
    /// The old text has a YAML tag, which the new one would lose.
    Tag,
}
