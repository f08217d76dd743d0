//! The error for an input that cannot be read as resources.

use std::io;

use crate::yaml::{Kind, NodeRef, SyntaxError};

/// Why an input cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// It could not be read.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// It is not YAML or JSON.
    #[error("{0}")]
    Syntax(#[from] SyntaxError),
    /// It holds no document. Answering that with success would make kpt delete the package.
    #[error("it is empty")]
    Empty,
    /// Two resources are in one document, so reading it would lose one of them.
    #[error("line {line}: a second resource starts without a `---` line before it")]
    MissingSeparator {
        /// The line of its `kind`, or else its first line, counted from 1.
        line: usize,
    },
    /// A document, or a part of the ResourceList, is of the wrong type.
    #[error("line {line}: expected {expected}, found {found}")]
    Shape {
        /// The line, counted from 1.
        line: usize,
        /// What was expected.
        expected: &'static str,
        /// What was found.
        found: Kind,
    },
}

impl InputError {
    pub(crate) fn shape(expected: &'static str, found: NodeRef<'_>) -> Self {
        Self::Shape { line: line_of(found), expected, found: found.kind() }
    }

    pub(crate) fn missing_separator(before: NodeRef<'_>) -> Self {
        Self::MissingSeparator { line: line_of(before) }
    }
}

fn line_of(node: NodeRef<'_>) -> usize {
    node.span().map_or(1, |span| span.line())
}
