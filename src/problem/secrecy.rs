//! Whether a Secret's values may be in a resource, a patch or a config.

use krm_fn::yaml::NodeRef;

use super::secret::{self, DATA_FIELDS, STRING_DATA};
use crate::nearest::near_miss;

/// Whether values may be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    /// No Secret is involved.
    Open,
    /// A Secret is involved, or may be.
    Secret,
}

impl Secrecy {
    /// Whether a resource or a patch is, or holds, a Secret or the data of one.
    pub fn of(node: NodeRef<'_>) -> Self {
        Self::when(secret::is_kind_of(node) || holds_secret(node))
    }

    /// For a kind as a user spelt it.
    pub(crate) fn of_kind(kind: &str) -> Self {
        Self::when(secret::is_kind(kind))
    }

    /// For a part of a config that may be for any kind. It goes by the words, since the structure may be what is wrong.
    pub(crate) fn guessed(node: NodeRef<'_>) -> Self {
        let by_words = node.span().is_none_or(|span| speaks_of_secrets(span.text()));
        Self::when(by_words).max(Self::of_aliases(node))
    }

    /// An alias may bring in a value from a patch for a Secret.
    pub(crate) fn of_aliases(node: NodeRef<'_>) -> Self {
        let is_alias = |word: &str| word.strip_prefix('*').is_some_and(|name| name.starts_with(char::is_alphanumeric));
        Self::when(
            node.span().is_some_and(|span| {
                span.text().split([' ', '[', ',']).any(is_alias) && speaks_of_secrets(span.source())
            }),
        )
    }

    pub(crate) fn when(is_secret: bool) -> Self {
        if is_secret { Self::Secret } else { Self::Open }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
}

/// The slip that is being reported may not be the only one, so these words count when misspelt too.
fn speaks_of_secrets(text: &str) -> bool {
    words(text).any(|word| {
        // Every word of a config comes here, and the first letter spares most of them a comparison.
        (word.starts_with(['s', 'S']) && secret::is_kind(word))
            || (word.starts_with(['d', 'D']) && near_miss(word, ["data"]).is_some())
            || (word != "metadata" && secret::is_data_key(word))
    })
}

/// A mere reference to a Secret has no data. A string may hold a whole manifest, or be a pointer.
fn holds_secret(node: NodeRef<'_>) -> bool {
    let text = node.text();
    let has_word = |wanted| text.contains(wanted) && words(text).any(|word| word == wanted);
    let holds_values = |key| {
        key == STRING_DATA
            || (DATA_FIELDS.contains(&key) && secret::is_kind_of(node))
            || secret::is_written_by(node, key)
    };
    has_word(STRING_DATA)
        || (has_word("Secret") && has_word("kind") && has_word("data"))
        || node.fields().any(|(key, _)| holds_values(key))
        || node.children().any(holds_secret)
}
