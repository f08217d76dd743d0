//! What a string's text does not tell: its YAML tag, its escapes, and whether a `$` in it expands.

use std::ops::Range;

use krm_fn::yaml::{Node, NodeRef};

use super::{Unwritable, dotenv, properties};
use crate::path::Format;

/// A text that was made from another.
#[derive(Default)]
pub(crate) struct EditedText {
    pub text: String,
    /// Each range of `text` that comes from the old text, in order, with its offset there.
    kept: Vec<(Range<usize>, usize)>,
}

impl EditedText {
    pub fn push_new(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn push_kept(&mut self, old: &str, range: Range<usize>) {
        self.kept.extend((!range.is_empty()).then(|| (self.text.len()..self.text.len() + range.len(), range.start)));
        self.text.push_str(&old[range]);
    }

    /// Where the character at this offset was in the old text, unless it is new.
    pub(super) fn old_offset(&self, offset: usize) -> Option<usize> {
        let (range, from) = self.kept.get(self.kept.partition_point(|(range, _)| range.end <= offset))?;
        Some(from + offset.checked_sub(range.start)?)
    }
}

/// The string `old` after an edit of its text, in a document of this format.
pub(crate) fn with_text(format: Format, old: NodeRef<'_>, edited: &EditedText) -> Result<Node, Unwritable> {
    let new = Node::from(edited.text.as_str());
    match (format, old.tag()) {
        _ if old == new.view() => Ok(old.to_node()),
        (_, Some(tag)) => {
            let tagged = |spelling: String| Node::parse(format!("{tag} {spelling}")).ok().filter(|node| *node == new);
            tagged(new.view().to_yaml()).or_else(|| tagged(new.view().to_json())).ok_or(Unwritable::Tag)
        }
        (Format::Dotenv, _) => dotenv::with_text(old, edited),
        (Format::Properties, _) => Ok(properties::with_text(old, edited).unwrap_or(new)),
        _ => Ok(new),
    }
}

/// `new` as it takes the place of all of `old`.
pub(crate) fn in_place_of(format: Format, old: NodeRef<'_>, new: Node) -> Result<Node, Unwritable> {
    // `!ENV` would still be wanted on the new text, and `!secret` would not.
    let has_own_tag = old.tag().is_some_and(|tag| tag != "!" && !tag.starts_with("!!"));
    let changes_text = old.as_str().zip(new.view().as_str()).is_some_and(|(old, new)| old != new);
    match format {
        Format::Yaml if has_own_tag && changes_text && new.view().tag().is_none() => Err(Unwritable::Tag),
        Format::Dotenv if changes_text => dotenv::in_place_of(old, new),
        _ => Ok(new),
    }
}

/// Whether two strings with the same text mean different things.
pub(crate) fn differ_in_meaning(old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
    dotenv::expand_differently(old, new) && old == new
}

/// A value that is copied into a document of this format. Text from elsewhere refers to no variable.
pub(crate) fn copied_into(format: Format, value: Node) -> Node {
    if format == Format::Dotenv { dotenv::literal(value.view()).unwrap_or(value) } else { value }
}
