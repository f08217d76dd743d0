//! The formats that a string may hold.

/// How the text of a string is read as a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// YAML, or JSON with no comments.
    Yaml,
}
