//! Whether a Secret's values may be in a resource, a patch or a config.

use std::cell::RefCell;
use std::ptr;

use krm_fn::yaml::{Node, NodeRef};

use super::sensitivity::{STRING_DATA, Sensitivity, is_data_key, is_patch_for_secret};
use crate::nearest::near_miss;
use crate::problem::Secrecy;

impl Secrecy {
    /// Whether a resource or a patch is, or holds, a Secret or the data of one.
    pub fn of(node: NodeRef<'_>) -> Self {
        Self::when(Sensitivity::of_kind_in(node) >= Sensitivity::InSecret || holds_secret(node))
    }

    /// For a kind as a user wrote it.
    pub(crate) fn of_kind(kind: &str) -> Self {
        Self::when(Sensitivity::of_kind(kind) >= Sensitivity::InSecret)
    }

    pub(crate) fn when(is_secret: bool) -> Self {
        if is_secret { Self::Secret } else { Self::Open }
    }
}

/// Judges the parts of a config by their words, since their structure may be what is wrong.
#[derive(Default)]
pub(crate) struct Guesser {
    /// The last text that had an alias, by a node of it, and what its words say. Each of its patches may ask again.
    last_text: RefCell<Option<(Node, Secrecy)>>,
}

impl Guesser {
    /// For a part that may be for any kind.
    pub fn of_part(&self, node: NodeRef<'_>) -> Secrecy {
        match node.span() {
            Some(span) if !mentions_secrets(span.text()) => self.of_aliases(node),
            _ => Secrecy::Secret,
        }
    }

    /// An alias may bring in a value from a patch for a Secret.
    pub fn of_aliases(&self, node: NodeRef<'_>) -> Secrecy {
        let is_alias = |word: &str| word.strip_prefix('*').is_some_and(|name| name.starts_with(char::is_alphanumeric));
        let has_alias = |text: &str| text.contains('*') && text.split([' ', '[', ',']).any(is_alias);
        let Some(span) = node.span().filter(|span| has_alias(span.text())) else { return Secrecy::Open };
        let mut last_text = self.last_text.borrow_mut();
        last_text.take_if(|(known, _)| known.view().span().is_none_or(|known| !ptr::eq(known.source(), span.source())));
        last_text.get_or_insert_with(|| (node.to_node(), Secrecy::when(mentions_secrets(span.source())))).1
    }
}

fn is_separator(character: char) -> bool {
    !character.is_ascii_alphanumeric()
}

/// The typo that is being reported may not be the only one, so a misspelt kind, key or step of a pointer counts too.
/// Elsewhere `date` and `external-secrets` are ordinary words.
fn mentions_secrets(text: &str) -> bool {
    let (mut last_word, mut last_separator) = ("", "");
    text.split_inclusive(is_separator).any(|piece| {
        let (word, separator) = piece.split_at(piece.trim_end_matches(is_separator).len());
        let is_key_or_step = separator == ":" || last_separator == "/";
        let is_about_secrets = word == "Secret"
            || (last_word == "kind" && Secrecy::of_kind(word) == Secrecy::Secret)
            || (word != "metadata" && is_data_key(word))
            || (is_key_or_step && word != "date" && near_miss(word, ["data"]).is_some());
        (last_word, last_separator) = (if word.is_empty() { last_word } else { word }, separator);
        is_about_secrets
    })
}

/// A string may hold a whole manifest, or be a pointer.
fn holds_secret(node: NodeRef<'_>) -> bool {
    let text = node.text();
    let has_word = |wanted| text.contains(wanted) && text.split(is_separator).any(|word| word == wanted);
    let has_secret_kind = || text.contains("Secret") && text.split(is_separator).any(|word| word.ends_with("Secret"));
    let has_values = match Sensitivity::Open.with_value(node) {
        Sensitivity::Open => false,
        Sensitivity::InReference => {
            ["spec", "target", "template", "data"].into_iter().try_fold(node, NodeRef::get).is_some()
        }
        _ => true,
    };
    has_values
        || has_word(STRING_DATA)
        || (has_word("kind") && has_word("data") && has_secret_kind())
        || node
            .fields()
            .any(|(key, _)| key == STRING_DATA || key == "secretGenerator" || is_patch_for_secret(node, key))
        || node.children().any(holds_secret)
}
