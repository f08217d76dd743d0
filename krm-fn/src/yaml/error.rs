//! Why a text could not be read. No error quotes the text, which may hold secrets.

use super::{MAX_DEPTH, MAX_EXPANDED_NODES, MAX_EXPANSION, MAX_INPUT_BYTES, lines};

/// A text that is not YAML, or is past a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {kind}")]
pub struct SyntaxError {
    /// The cause.
    pub kind: SyntaxErrorKind,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
}

impl SyntaxError {
    pub(super) fn at(kind: SyntaxErrorKind, text: &str, at: usize) -> Self {
        let before = &text[..text.floor_char_boundary(at)];
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let column = before[lines::line_start(before, before.len())..].chars().count() + 1;
        Self { kind, line: breaks + 1, column }
    }
}

/// The cause of a [`SyntaxError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyntaxErrorKind {
    /// The bytes are in another encoding.
    #[error("the text is not UTF-8")]
    NotUtf8,
    /// A line is indented with a tab.
    #[error("a tab is used for indentation")]
    Tab,
    /// A no-break space stands where YAML wants a space.
    #[error("a no-break space (U+00A0) stands where a space belongs")]
    NoBreakSpace,
    /// The text is still inside the fence of a Markdown code block.
    #[error("the text holds the fence of a Markdown code block")]
    CodeFence,
    /// The text holds `{{ … }}` outside any string.
    #[error("`{{{{ … }}}}` stands outside a string, as in a Helm template that was not rendered")]
    Template,
    /// The text holds the markers of a merge that was not finished.
    #[error("the text holds merge conflict markers")]
    MergeConflict,
    /// A line has text directly after `---`. Kubernetes ends the document there, and other YAML readers do not.
    #[error("text follows `---` directly, so readers disagree on whether a new document starts")]
    GluedSeparator,
    /// One JSON object follows another, as `jq` prints them.
    #[error("a second JSON object follows the first")]
    JsonSequence,
    /// A map key is missing, or is a map or a list.
    #[error("a map key is not a string")]
    KeyNotScalar,
    /// An alias stands inside its own anchor.
    #[error("an alias refers to a value that contains it")]
    RecursiveAlias,
    /// The text holds several documents where one is wanted.
    #[error("a second document starts here, where one is expected")]
    SeveralDocuments,
    /// The text is longer than [`MAX_INPUT_BYTES`].
    #[error("the input is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)]
    TooLarge,
    /// Collections nest deeper than [`MAX_DEPTH`].
    #[error("nesting is deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    /// Aliases expand past [`MAX_EXPANSION`] or [`MAX_EXPANDED_NODES`].
    #[error("aliases expand past the limit of {MAX_EXPANSION} times the input or {} million nodes", MAX_EXPANDED_NODES / 1_000_000)]
    AliasExpansion,
    /// Any other error. The message never quotes the input.
    #[error("{0}")]
    Malformed(String),
}

impl SyntaxErrorKind {
    /// How to fix it.
    pub fn fix(&self) -> &'static str {
        match self {
            Self::NotUtf8 => "save it as UTF-8 (Windows PowerShell's `>` writes UTF-16)",
            Self::Tab => "indent with spaces; YAML allows no tabs there",
            Self::NoBreakSpace => "replace each with a plain space; text that is copied from a web page often has them",
            Self::CodeFence => "remove the lines that start with three backticks",
            Self::Template => "render it first (`helm template`), or put the `{{ … }}` in quotes",
            Self::MergeConflict => "finish the merge, and remove the `<<<<<<<`, `=======` and `>>>>>>>` lines",
            Self::GluedSeparator => "put `---` on a line of its own",
            Self::JsonSequence => {
                "put a `---` line between them, or join them: `jq -s '{apiVersion: \"v1\", kind: \"List\", items: .}'`"
            }
            Self::KeyNotScalar => "write a string before the `:`",
            Self::RecursiveAlias => "move the alias out of the value that it refers to",
            Self::SeveralDocuments => "keep one document",
            Self::TooLarge => "split the input",
            Self::TooDeep => "flatten the value, or keep it in a string",
            Self::AliasExpansion => "use fewer aliases inside anchored values",
            Self::Malformed(_) => {
                "correct the YAML there; a value that holds `: ` or starts with a symbol needs quotes"
            }
        }
    }

    /// Whether the text is past a limit, as opposed to malformed.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::TooLarge | Self::TooDeep | Self::AliasExpansion)
    }
}
