//! The cursor through which checks read a resource and report what is wrong with it.

use std::borrow::Cow;
use std::cell::RefCell;

use krm_fn::yaml::{Node, NodeRef};

use super::counterparts;
use super::placeholder::is_placeholder;
use super::violation::{Fix, Reason, Violation};
use crate::path::{Path, Step};

/// Gathers the violations of one resource.
pub(super) struct Collector<'a> {
    /// The resource before it was patched, if unchanged parts may be skipped.
    before: Option<NodeRef<'a>>,
    /// How each field was reached: its parent's index in here, and the step. A path is only built for a violation.
    links: RefCell<Vec<(Option<usize>, Link<'a>)>>,
    violations: RefCell<Vec<Violation>>,
}

#[derive(Clone, Copy)]
enum Link<'a> {
    Key(&'a str),
    Index(usize),
}

/// A field of a resource, which may be absent. As for the API server, a null is absent.
///
/// Reading a field as a type that it does not have gives nothing: the schema check reports wrong types.
#[derive(Clone, Copy)]
pub(super) struct Field<'c, 'a> {
    collector: &'c Collector<'a>,
    node: Option<NodeRef<'a>>,
    before: Option<NodeRef<'a>>,
    /// The index of the parent's link, and the step from there. `None` at the root.
    link: Option<(Option<usize>, Link<'a>)>,
}

/// A violation that has just been reported, to which a fix can be added.
pub(super) struct Reported<'c>(Option<&'c RefCell<Vec<Violation>>>);

impl<'a> Collector<'a> {
    pub fn new(before: Option<NodeRef<'a>>) -> Self {
        Self { before, links: RefCell::new(Vec::with_capacity(32)), violations: RefCell::default() }
    }

    pub fn root(&self, root: NodeRef<'a>) -> Field<'_, 'a> {
        Field { collector: self, node: Some(root), before: self.before, link: None }
    }

    pub fn into_violations(self) -> Vec<Violation> {
        self.violations.into_inner()
    }
}

impl<'c, 'a> Field<'c, 'a> {
    pub fn get(self, key: &'a str) -> Self {
        let node = self.node.and_then(|node| node.get(key));
        let before = if self.differs() { self.before.and_then(|before| before.get(key)) } else { node };
        self.child(self.store_link(), Link::Key(key), node, before)
    }

    pub fn get_path(self, keys: &[&'a str]) -> Self {
        keys.iter().fold(self, |field, key| field.get(key))
    }

    /// The items of a list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let parent = self.node.and_then(|_| self.store_link());
        let items = self.node.into_iter().flat_map(move |list| counterparts::of_items(list, self.before)).enumerate();
        items.map(move |(index, (item, before))| self.child(parent, Link::Index(index), Some(item), before))
    }

    /// The keys and values of a map.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        let parent = self.node.and_then(|_| self.store_link());
        let fields = self.node.into_iter().flat_map(move |map| counterparts::of_fields(map, self.before));
        fields.map(move |(key, value, before)| (key, self.child(parent, Link::Key(key), Some(value), before)))
    }

    pub fn node(self) -> Option<NodeRef<'a>> {
        self.node
    }

    pub fn is_present(self) -> bool {
        self.node.is_some()
    }

    /// Whether this is present and no empty string or list, which the server cannot tell from an absent one.
    pub fn is_set(self) -> bool {
        self.node.is_some_and(|node| node.is_map() || !node.is_empty() || !node.text().is_empty())
    }

    pub fn is_placeholder(self) -> bool {
        self.node.is_some_and(|node| is_placeholder(node.text()))
    }

    /// The value of a string, unless it is a placeholder.
    pub fn as_str(self) -> Option<&'a str> {
        self.node?.as_str().filter(|text| !is_placeholder(text))
    }

    pub fn as_integer(self) -> Option<i64> {
        self.node?.as_number()?.parse().ok()
    }

    pub fn as_bool(self) -> Option<bool> {
        self.node?.as_bool()
    }

    /// Whether a patch may have changed this field or anything in it. A check that reads only unchanged fields can be
    /// skipped, since it cannot find anything new.
    pub fn is_changed(self) -> bool {
        self.collector.before.is_none() || self.differs()
    }

    /// The items that a patch may have changed.
    pub fn changed_items(self) -> impl Iterator<Item = Self> {
        self.items().filter(|item| item.differs())
    }

    /// The keys and values that a patch may have changed. One that it removed is not among them.
    pub fn changed_fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.fields().filter(|(_, value)| value.differs())
    }

    pub fn is_item(self) -> bool {
        matches!(self.link, Some((_, Link::Index(_))))
    }

    /// For reporting a key, or a field that may not be there: the violation then stays the same whatever the value is.
    pub fn without_value(self) -> Self {
        Self { node: None, ..self }
    }

    /// Reports this field. A placeholder is never invalid, unsupported, a duplicate or not found.
    ///
    /// `detail` must not quote the resource: the message shows the field's value, masked if it is secret.
    pub fn report(self, reason: Reason, detail: impl Into<Cow<'static, str>>) -> Reported<'c> {
        if reason != Reason::Forbidden && self.is_placeholder() {
            return Reported(None);
        }
        let value = self.node.map(NodeRef::to_node);
        let violation =
            Violation { path: self.path(), value, reason, detail: detail.into(), fix: None, accuracy: None };
        self.collector.violations.borrow_mut().push(violation);
        Reported(Some(&self.collector.violations))
    }

    fn child(
        self,
        parent: Option<usize>,
        link: Link<'a>,
        node: Option<NodeRef<'a>>,
        before: Option<NodeRef<'a>>,
    ) -> Self {
        let [node, before] = [node, before].map(|value| value.filter(|value| !value.is_null()));
        Self { collector: self.collector, node, before, link: Some((parent, link)) }
    }

    /// Stores this field's link, for its children to refer to.
    fn store_link(self) -> Option<usize> {
        let mut links = self.collector.links.borrow_mut();
        links.push(self.link?);
        Some(links.len() - 1)
    }

    fn parent_link(self, parent: Option<usize>) -> Option<(Option<usize>, Link<'a>)> {
        self.collector.links.borrow().get(parent?).copied()
    }

    /// This field's value in the resource that it is compared with.
    pub fn before(self) -> Option<NodeRef<'a>> {
        self.before
    }

    fn differs(self) -> bool {
        match (self.node, self.before) {
            (Some(now), Some(before)) => !now.is(before),
            (now, before) => now.is_some() || before.is_some(),
        }
    }

    fn path(self) -> Path {
        let links = std::iter::successors(self.link, |&(parent, _)| self.parent_link(parent));
        let steps: Vec<_> = links
            .map(|(_, link)| match link {
                Link::Key(key) => Step::Key(key),
                Link::Index(index) => Step::Item { index, label: None },
            })
            .collect();
        steps.into_iter().rev().collect()
    }
}

impl Reported<'_> {
    /// Offers the value that was probably meant, if there is one.
    pub fn suggest(self, value: Option<impl Into<Node>>) -> Self {
        self.offer(value.map(|value| Fix::Value(value.into())))
    }

    /// Says what to do, unless a fix has been offered already.
    pub fn advise(self, advice: impl Into<Cow<'static, str>>) -> Self {
        self.offer(Some(Fix::Advice(advice.into())))
    }

    fn offer(self, fix: Option<Fix>) -> Self {
        if let Some(violations) = self.0
            && let Some(last) = violations.borrow_mut().last_mut()
        {
            last.fix = last.fix.take().or(fix);
        }
        self
    }
}
