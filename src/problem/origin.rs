//! Where a patch or a config is written, so that a message can name the file and the line.

use std::sync::Arc;

use krm_fn::yaml::{Node, NodeRef, Span};

use super::Secrecy;

/// Which patch of which config.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PatchName {
    /// Counted from 1, within its config.
    pub number: usize,
    /// The config's file or, where that is not known, its kind and name.
    pub config: Arc<str>,
}

/// How the lines of a parsed text relate to what the user sees in an editor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Lines {
    /// The text is a file, or a block that starts `offset` lines into one.
    InFile {
        /// The file, as the user named it.
        file: String,
        /// What to add to a line of the text.
        offset: usize,
    },
    /// The text is a string of its own, whose lines cannot be found in a file.
    InString {
        /// The file and line of the string, or the key that it is under, if either is known.
        at: Option<String>,
    },
    /// An orchestrator has written the text anew, so lines count from the start of the origin's root.
    Relative,
}

impl Lines {
    /// For the text of a string in `file`. Only a literal block has the same lines there.
    pub(crate) fn of_string(file: String, string: Span<'_>) -> Self {
        if string.text().starts_with('|') {
            Self::InFile { file, offset: string.line() }
        } else {
            Self::InString { at: Some(format!("{file}:{}", string.line())) }
        }
    }
}

/// A piece of text that the user wrote: one document of a patch, an entry of `patches`, or a config.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    /// As in [`PatchName::config`].
    pub config: Arc<str>,
    /// The patch's number; `None` for a config as a whole.
    pub patch: Option<usize>,
    /// Where its lines are.
    pub lines: Lines,
    /// The text, parsed. An excerpt shows nothing outside it.
    pub root: Node,
    /// Whether it may hold a Secret's values.
    pub secrecy: Secrecy,
}

impl Origin {
    /// The number under which the user finds the line of a node of this text.
    pub fn line_of(&self, node: NodeRef<'_>) -> Option<usize> {
        let line = node.span()?.line();
        Some(match self.lines {
            Lines::InFile { offset, .. } => line + offset,
            Lines::InString { .. } => line,
            Lines::Relative => (line + 1).saturating_sub(self.root.view().span()?.line()).max(1),
        })
    }
}
