//! Finds a violation in the text of the patch that caused it, and corrects it there.

use krm_fn::yaml::{Node, NodeRef};

use super::violation::{Fix, Reason, Violation};
use crate::edit::Change;
use crate::patch::with_key_renamed;
use crate::path::{Path, Pointer, Step, Syntax};
use crate::problem::{Effect, Misspelling, Suggestion};
use crate::schema::with_any_item;

/// The nodes of a patch that a violation is about.
pub(crate) struct Written<'a> {
    violation: &'a Violation,
    cause: NodeRef<'a>,
    /// The patch's value for the violation's path.
    value: Option<NodeRef<'a>>,
    /// The deepest map or list of the patch on the way to that path.
    holder: Option<NodeRef<'a>>,
    /// The `path` of the operation, in a JSON patch.
    pointer: Option<NodeRef<'a>>,
}

impl<'a> Written<'a> {
    /// `text` is the document of the patch that made `change`.
    pub fn find(violation: &'a Violation, change: &'a Change, text: NodeRef<'a>) -> Self {
        let (path, cause) = (&violation.path, change.cause.view());
        let pointer = text.item_enclosing(cause).and_then(|operation| operation.get("path"));
        let mut written = Self { violation, cause, value: None, holder: None, pointer };
        // An item may have moved since the change.
        let is_on_the_way = with_any_item(path).starts_with(&with_any_item(&change.path));
        let Some(new) = change.kind.new_value().filter(|_| is_on_the_way) else { return written };
        let mut steps = path.steps().skip(change.path.depth());
        let mut node = new.view();
        loop {
            // Parents that a patch created, and computed values, are not in its text.
            if let Some((parent, value)) = find_in_text(text, node) {
                let is_in_operation = pointer.is_some() && written.value.is_none();
                (written.holder, written.value) = (parent.filter(|_| !is_in_operation), Some(value));
            }
            let Some(step) = steps.next() else { return written };
            match Path::from_iter([step]).find_in(node) {
                Some(child) => node = child,
                None => return Self { holder: written.value, value: None, ..written },
            }
        }
    }

    pub fn to_underline(&self) -> Node {
        let key = || self.holder.and(self.value?.key()).or(self.pointer);
        let key = (self.violation.reason == Reason::UnknownField).then(key).flatten();
        key.or(self.value).or(self.holder).unwrap_or(self.cause).to_node()
    }

    pub fn suggestion(&self) -> Option<Suggestion> {
        let (replace, with) = match self.violation.fix.as_ref()? {
            Fix::Value(meant) => {
                let found = self.violation.value.as_ref()?.view();
                let is_as_found =
                    |value: &NodeRef<'_>| *value == found || (!found.text().is_empty() && value.text() == found.text());
                (self.value.filter(is_as_found)?, meant.clone())
            }
            Fix::Field(meant) => self.corrected_field(meant)?,
            Fix::Advice(_) => return None,
        };
        Some(Suggestion { replace: replace.to_node(), with, effect: Effect::Keeps })
    }

    fn corrected_field(&self, meant: &Misspelling) -> Option<(NodeRef<'a>, Node)> {
        let path = &self.violation.path;
        let Step::Key(key) = path.last()? else { return None };
        match (self.holder.filter(|map| map.get(key).is_some()), meant) {
            (Some(map), Misspelling::Of(meant)) if map.get(meant).is_none() => {
                Some((map, with_key_renamed(map, key, meant)))
            }
            (Some(map), Misspelling::BelongsAt(pointer)) => {
                let below = pointer.strip_prefix(&with_any_item(&path.prefix(path.depth() - 1)).to_string())?;
                Some((map, with_key_moved(map, key, below)?))
            }
            (Some(map), Misspelling::Under([parent])) => {
                Some((map, with_key_moved(map, key, &Path::of_keys(&[parent, key]).to_string())?))
            }
            (None, Misspelling::Of(meant)) => {
                let pointer = Pointer::parse(self.pointer?.text(), Syntax::Strict).ok()?;
                let index = pointer.steps.iter().rposition(|step| step == key)?;
                Some((self.pointer?, pointer.splice(index..index + 1, [meant.as_str()]).to_string().into()))
            }
            _ => None,
        }
    }
}

/// The node of `text` that `value` was made from, after its parent.
fn find_in_text<'p>(text: NodeRef<'p>, value: NodeRef<'_>) -> Option<(Option<NodeRef<'p>>, NodeRef<'p>)> {
    let span = value.span()?;
    let mut holders = std::iter::successors(Some((None, text)), |&(_, node)| {
        let child = node.item_enclosing(value).or_else(|| node.children().find(|child| child.encloses(value)))?;
        Some((Some(node), child))
    });
    holders.find(|(_, node)| node.span() == Some(span))
}

/// A copy of a map of a patch with one key moved down to `pointer`, if only new maps lie on the way.
fn with_key_moved(map: NodeRef<'_>, key: &str, pointer: &str) -> Option<Node> {
    let pointer = Pointer::parse(pointer, Syntax::Strict).ok()?;
    let keys: Vec<_> = pointer.steps.iter().map(String::as_str).collect();
    let is_free = !keys.contains(&"*") && keys.first().is_some_and(|first| map.get(first).is_none());
    let mut moved = map.to_node();
    let value = moved.remove(key).filter(|_| is_free)?;
    moved.set_path(&keys, value);
    Some(moved)
}
