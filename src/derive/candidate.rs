//! Ways to write a change as a strategic patch, and the choice among them, which is made by applying each.

use krm_fn::yaml::{Node, NodeRef};

use super::cursor::Cursor;
use super::json;
use super::operation::{OVERHEAD, cost};
use super::style::{Style, size};

const PATCH: &str = "$patch";

/// Some fields of the patch for one map.
pub(super) enum Candidate {
    /// They hold only what changes.
    Changing(Node),
    /// They repeat what stays, so they are used only where operations would be longer.
    Restating(Node),
}

/// The fields that a strategic patch has for a map. What they leave undone is left to operations.
pub(super) struct Choice {
    pub fields: Node,
    /// The size of the fields and of those operations.
    pub cost: usize,
}

impl Candidate {
    /// Sets the field `key` to `new`, whatever it was.
    pub fn replacing(key: &str, new: NodeRef<'_>) -> Self {
        Self::Restating(Node::from_iter([(key, with_directive("replace", Style::Plain.of(new)))]))
    }

    fn into_choice(self, cursor: &Cursor<'_>) -> Choice {
        match self {
            Self::Changing(fields) => Choice { cost: size(fields.view()), fields },
            // An operation's cost includes its pointer, so this one's includes the keys above it.
            Self::Restating(fields) => {
                Choice { cost: size(fields.view()) + cursor.pointer_length() + OVERHEAD / 2, fields }
            }
        }
    }
}

/// A map or list of a patch, with `$patch: word` added.
pub(super) fn with_directive(word: &str, mut value: Node) -> Node {
    if value.view().is_map() {
        value.set(PATCH, word);
    } else if value.view().is_list() {
        value.push(Node::from_iter([(PATCH, word)]));
    }
    value
}

/// The cheapest way to turn the map `old` at `cursor` into `new`: one of the candidates, or operations alone.
pub(super) fn choose(cursor: &Cursor<'_>, old: NodeRef<'_>, new: NodeRef<'_>, candidates: Vec<Candidate>) -> Choice {
    let rest = |from: NodeRef<'_>| cost(cursor, &json::operations_on_fields(cursor, from, new));
    let is_changing = |candidate: &Candidate| matches!(candidate, Candidate::Changing(_));
    let mut choices: Vec<_> = candidates.into_iter().map(|one| (is_changing(&one), one.into_choice(cursor))).collect();
    choices.sort_by_key(|(_, choice)| choice.cost);
    let mut best: Option<Choice> = None;
    for (is_changing, choice) in choices {
        if best.as_ref().is_some_and(|best| best.cost <= choice.cost) {
            break;
        }
        let Some(result) = cursor.apply(&choice.fields, old).filter(|result| result.view() != old) else { continue };
        let rest = rest(result.view());
        if rest == 0 && is_changing {
            return choice;
        }
        if best.as_ref().is_none_or(|best| choice.cost + rest < best.cost) && (rest == 0 || is_changing) {
            best = Some(Choice { cost: choice.cost + rest, ..choice });
        }
    }
    let by_operations = Choice { fields: Node::map(), cost: rest(old) };
    best.filter(|best| best.cost <= by_operations.cost).unwrap_or(by_operations)
}
