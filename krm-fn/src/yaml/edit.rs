//! Changing values. An edit that changes no data leaves the node, and so its text, as it was.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;

use super::list::List;
use super::map::Map;
use super::node::{Item, Node, Repr};
use super::view::NodeRef;

impl Node {
    /// Sets a key; a new one goes last. A node that is not a map becomes one.
    pub fn set(&mut self, key: &str, value: impl Into<Node>) {
        let value = value.into();
        if self.get(key) != Some(value.view()) {
            self.with_map(|map| map.set(key, value));
        }
    }

    /// Sets the value at a path of keys, and creates any missing maps on the way.
    pub fn set_path(&mut self, keys: &[&str], value: impl Into<Node>) {
        match keys {
            [] => self.assign(value.into()),
            [key] => self.set(key, value),
            [key, rest @ ..] => {
                if self.get(key).is_none() {
                    self.set(key, Self::map());
                }
                self.edit(key, |child| child.set_path(rest, value));
            }
        }
    }

    /// Removes a key, with its comments, and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<Node> {
        self.get(key)?;
        self.with_map(|map| map.remove(key))
    }

    /// Runs `change` on the value under a key, if there is one.
    pub fn edit<R>(&mut self, key: &str, change: impl FnOnce(&mut Node) -> R) -> Option<R> {
        let child = self.get(key)?;
        if child.parsed().is_none()
            && let Repr::Map(map) = &mut self.0
            && let Some(child) = Arc::make_mut(map).get_own_mut(key)
        {
            return Some(change(child));
        }
        let (result, changed) = change_copy(self.get(key)?, change);
        if let Some(child) = changed {
            self.with_map(|map| map.set(key, child));
        }
        Some(result)
    }

    /// Runs `change` on an item of a list, if there is one.
    pub fn edit_item<R>(&mut self, index: usize, change: impl FnOnce(&mut Node) -> R) -> Option<R> {
        if let Repr::List(list) = &mut self.0 {
            return Some(change(&mut Arc::make_mut(list).get_mut(index)?.value));
        }
        let (result, changed) = change_copy(self.view().item(index)?, change);
        if let Some(child) = changed {
            self.edit_items(|items| items[index].value = child);
        }
        Some(result)
    }

    /// Runs `change` on the items of a list. A node that is not a list becomes one.
    ///
    /// This takes time proportional to the list's length. The methods for a single item do not.
    pub fn edit_items<R>(&mut self, change: impl FnOnce(&mut Vec<Item>) -> R) -> R {
        let written = self.as_parsed().filter(|_| self.view().is_list()).map(Self::parsed);
        let result = self.with_list(|list| change(list.items_mut()));
        let is_as_written =
            |written: &Node| self.view().items().map(NodeRef::parsed).eq(written.view().items().map(NodeRef::parsed));
        if let Some(written) = written.filter(is_as_written) {
            *self = written;
        }
        result
    }

    /// Adds an item at a position of a list, or last if that is past the end. A node that is not a list becomes one.
    pub fn insert_item(&mut self, index: usize, item: impl Into<Item>) {
        self.with_list(|list| list.insert(index, item.into()));
    }

    /// Adds an item to the end of a list. A node that is not a list becomes one.
    pub fn push(&mut self, value: impl Into<Node>) {
        self.insert_item(usize::MAX, value.into());
    }

    /// Removes an item of a list, and returns it with its comments.
    pub fn remove_item(&mut self, index: usize) -> Option<Item> {
        self.view().item(index)?;
        self.with_list(|list| list.remove(index))
    }

    /// Makes this node equal to `value`, keeping the text of every field and item that is already right.
    pub fn assign(&mut self, value: Node) {
        let (old, new) = (self.view(), value.view());
        if old.is_map() && new.is_map() && old.fields().any(|(key, _)| new.get(key).is_some()) {
            let gone: Vec<_> =
                old.fields().filter(|(key, _)| new.get(key).is_none()).map(|(key, _)| key.to_owned()).collect();
            gone.iter().for_each(|key| _ = self.remove(key));
            for (key, child) in new.fields() {
                if self.edit(key, |old| old.assign(child.to_node())).is_none() {
                    self.set(key, child);
                }
            }
        } else if old.is_list() && new.is_list() && !old.is_empty() {
            self.edit_items(|items| *items = reuse_items(items, new));
        } else if old != new {
            *self = value;
        }
    }

    /// Gives a value that you made the comments and the flow or block style of `model`.
    pub fn written_like(mut self, model: NodeRef<'_>) -> Self {
        let origin = model.origin().map(Self::parsed);
        match &mut self.0 {
            Repr::Scalar(scalar) => Arc::make_mut(scalar).origin = origin,
            Repr::Map(map) => Arc::make_mut(map).origin = origin,
            Repr::List(list) => Arc::make_mut(list).origin = origin,
            Repr::Parsed(..) | Repr::Embedded(_) => {}
        }
        self
    }

    fn with_map<R>(&mut self, change: impl FnOnce(&mut Map) -> R) -> R {
        if let Repr::Map(map) = &mut self.0 {
            return change(Arc::make_mut(map));
        }
        let mut map = self.as_parsed().filter(|_| self.view().is_map()).map(Map::from_parsed).unwrap_or_default();
        let result = change(&mut map);
        *self = Self(Repr::Map(Arc::new(map)));
        result
    }

    fn with_list<R>(&mut self, change: impl FnOnce(&mut List) -> R) -> R {
        if let Repr::List(list) = &mut self.0 {
            return change(Arc::make_mut(list));
        }
        let mut list = self.as_parsed().filter(|_| self.view().is_list()).map(List::from_parsed).unwrap_or_default();
        let result = change(&mut list);
        *self = Self(Repr::List(Arc::new(list)));
        result
    }
}

/// A map of these keys and values.
impl<K: AsRef<str>, V: Into<Node>> FromIterator<(K, V)> for Node {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(fields: I) -> Self {
        let mut node = Self::map();
        node.with_map(|map| fields.into_iter().for_each(|(key, value)| map.set(key.as_ref(), value.into())));
        node
    }
}

/// Runs `change` on a copy, and returns the copy only if it was modified.
fn change_copy<R>(node: NodeRef<'_>, change: impl FnOnce(&mut Node) -> R) -> (R, Option<Node>) {
    let before = node.to_node();
    let mut after = before.clone();
    let result = change(&mut after);
    (result, (!after.is(&before)).then_some(after))
}

/// The items of `new`. Where `old` has an equal item, that one is used, so that its comments stay.
fn reuse_items(old: &[Item], new: NodeRef<'_>) -> Vec<Item> {
    let mut unused: HashMap<NodeRef<'_>, VecDeque<&Item>> = HashMap::default();
    for item in old {
        unused.entry(item.value.view()).or_default().push_back(item);
    }
    let item =
        |value| unused.get_mut(&value).and_then(VecDeque::pop_front).map_or_else(|| Item::from(value), Item::clone);
    new.items().map(item).collect()
}
