//! Where a resource holds a Secret's values, at any time during a run.
//!
//! A place is known by its keys alone, since list items move. What is secret in one item may so be hidden in all.

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef, Stream};

use super::sensitivity::{BINARY_DATA, STRING_DATA, Sensitivity, is_name};
use crate::document;
use crate::edit::Change;
use crate::path::{Format, IDENTITY_FIELDS, Path, Pointer, Selector, Step, Syntax};

/// A string that is nested in more strings than this is hidden unread, if it mentions a Secret.
const MAX_STRING_DEPTH: usize = 4;

/// A place that is secret, or leads to one that is.
#[derive(Clone, Default)]
struct Place {
    /// What the values that stood here said of themselves. A path needs this, as it has no values to look at.
    found: Sensitivity,
    /// What no value shows: a Secret's data was copied here, or a Secret has changed its kind.
    forced: Sensitivity,
    /// If `children` are those of a document in a string.
    format: Option<Format>,
    children: HashMap<Box<str>, Place>,
}

impl Place {
    fn at<'s>(&mut self, steps: impl Iterator<Item = Step<'s>>) -> &mut Self {
        steps.fold(self, |place, step| match step {
            Step::Key(key) => place.children.entry(key.into()).or_default(),
            Step::Item { .. } => place,
            Step::Document(format) => {
                place.format = Some(format);
                place
            }
        })
    }

    /// Adds the secret places in `node`, and returns whether there are any.
    fn search(&mut self, node: NodeRef<'_>, outer: Sensitivity, string_depth: usize) -> bool {
        let own = outer.with_value(node);
        self.found = self.found.max(own);
        if own >= Sensitivity::KeysOnly {
            return true;
        }
        let mut has_any = own > outer || self.search_string(node.text(), string_depth);
        for (key, value) in node.get(BINARY_DATA).into_iter().flat_map(NodeRef::fields) {
            let decoded = document::read(value, Format::Base64);
            if decoded.is_ok_and(|text| Self::default().search_string(text.view().text(), string_depth)) {
                self.at([BINARY_DATA, key].into_iter().map(Step::Key)).forced = Sensitivity::Hidden;
                has_any = true;
            }
        }
        node.items().for_each(|item| has_any |= self.search(item, own, string_depth));
        for (key, value) in node.fields() {
            let known = self.children.remove(key);
            let (was_known, mut child) = (known.is_some(), known.unwrap_or_default());
            let has_any_below = child.search(value, own.of_field(node, key), string_depth);
            if was_known || has_any_below {
                self.children.insert(key.into(), child);
            }
            has_any |= has_any_below;
        }
        has_any
    }

    fn search_string(&mut self, text: &str, string_depth: usize) -> bool {
        if !(text.contains(STRING_DATA) || (text.contains("Secret") && text.contains("kind"))) {
            return false;
        }
        if let Some(documents) = yaml_documents(text, string_depth) {
            let with_secrets =
                documents.iter().filter(|root| self.search(root.view(), Sensitivity::Open, string_depth + 1));
            return with_secrets.count() > 0;
        }
        // A template or a script may spell out a Secret too.
        let bare = text.replace([' ', '"', '\'', '\\'], "");
        let names_kind =
            |rest: &str| Sensitivity::of_kind(rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default());
        let has_secret_kind = bare.split("kind:").skip(1).any(|rest| names_kind(rest) >= Sensitivity::InSecret);
        let is_secret = bare.contains("stringData:") || (has_secret_kind && bare.contains("data:"));
        if is_secret {
            self.forced = Sensitivity::Hidden;
        }
        is_secret
    }
}

fn yaml_documents(text: &str, string_depth: usize) -> Option<Vec<Node>> {
    let stream = Stream::parse(text).ok().filter(|_| string_depth < MAX_STRING_DEPTH)?;
    let documents: Vec<_> = stream.roots().cloned().collect();
    (!documents.is_empty()
        && documents.iter().all(|root| !root.kind().is_scalar() && root.view().repeated_key().is_none()))
    .then_some(documents)
}

/// Where strings are in base64, outside a Secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base64 {
    Nowhere,
    InFields,
    Here,
}

impl Base64 {
    fn under(self, key: &str) -> Self {
        match self {
            Self::InFields => Self::Here,
            _ if key == BINARY_DATA => Self::InFields,
            _ => Self::Nowhere,
        }
    }
}

/// A position in a resource, with all that is known of it.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub sensitivity: Sensitivity,
    pub base64: Base64,
    place: Option<&'a Place>,
}

impl Cursor<'_> {
    /// Whether a Secret's values are, or may be, further down.
    pub fn leads_to_secret(self) -> bool {
        self.place.is_some_and(|place| !place.children.is_empty())
    }

    /// The data in a string that stands here.
    pub fn documents_in(self, string: NodeRef<'_>, string_depth: usize) -> Option<Vec<Node>> {
        match self.place?.format.filter(|format| *format != Format::Yaml && string_depth < MAX_STRING_DEPTH) {
            Some(format) => Some(vec![document::read(string, format).ok()?]),
            None => yaml_documents(string.text(), string_depth),
        }
    }

    /// Goes to a field of a map that stands here.
    pub fn field(self, map: NodeRef<'_>, key: &str) -> Self {
        let place = self.place.and_then(|place| place.children.get(key));
        let forced = place.map_or(Sensitivity::Open, |place| place.forced);
        Self { sensitivity: self.sensitivity.of_field(map, key).max(forced), base64: self.base64.under(key), place }
    }

    fn step(self, step: Step<'_>) -> Self {
        let Step::Key(key) = step else {
            let sensitivity =
                if self.sensitivity == Sensitivity::KeysOnly { Sensitivity::Hidden } else { self.sensitivity };
            return Self { sensitivity, base64: Base64::Nowhere, ..self };
        };
        let place = self.place.and_then(|place| place.children.get(key));
        let known = place.map_or(Sensitivity::Open, |place| place.found.max(place.forced));
        Self { sensitivity: self.sensitivity.under(key).max(known), base64: self.base64.under(key), place }
    }

    fn holds_secret(self) -> bool {
        self.sensitivity >= Sensitivity::KeysOnly || self.leads_to_secret()
    }

    /// Whether a key of the map here may itself be part of a value, as after a missing space or wrong indentation.
    pub fn hides_key(self, key: &str) -> bool {
        match self.sensitivity {
            Sensitivity::Hidden => true,
            Sensitivity::KeysOnly => !is_name(key),
            _ => false,
        }
    }

    /// Whether the label of the item here may quote a hidden value.
    fn hides_label(self, label: &str) -> bool {
        let is_hidden = |field: &str| {
            let nested = field.split('.').map(Step::Key).fold(self, Self::step);
            nested.sensitivity.max(self.step(Step::Key(field)).sensitivity) >= Sensitivity::KeysOnly
                || (field.is_empty() && self.leads_to_secret())
        };
        Selector::parse(label).is_none_or(|selector| selector.conditions().any(|condition| is_hidden(condition.field)))
    }
}

/// The secret places of one resource.
#[derive(Clone, Default)]
pub(crate) struct SecretPlaces(Place);

impl SecretPlaces {
    /// For one resource in each of its states.
    pub fn in_any_of<'n>(states: impl IntoIterator<Item = &'n Node>) -> Self {
        let mut root = Place::default();
        for state in states {
            root.forced = root.forced.max(Sensitivity::of_kind_in(state.view()));
            root.search(state.view(), root.forced, 0);
        }
        Self(root)
    }

    /// Adds what the values in between show, and follows values that were moved. `changes` are in order.
    pub fn with_changes<'c>(mut self, changes: impl DoubleEndedIterator<Item = &'c Change> + Clone) -> Self {
        for change in changes.clone() {
            change
                .kind
                .old_value()
                .into_iter()
                .chain(change.kind.new_value())
                .for_each(|value| self.add_value(&change.path, value));
        }
        // A value that is moved into a Secret's data was secret where it stood before.
        let mut is_destination_secret = false;
        for change in changes.clone().rev().filter(|change| member(change, "op") == Some("move")) {
            match change.kind.new_value() {
                Some(_) => is_destination_secret = self.cursor(&change.path).holds_secret(),
                None if is_destination_secret => self.hide(&change.path),
                None => {}
            }
        }
        // An edit of a text may turn the Secret that it holds into something that no search finds.
        for change in changes.filter(|change| matches!(member(change, "op"), Some("substitute" | "append" | "prepend")))
        {
            if change.kind.old_value().is_some_and(|old| old.kind().is_scalar()) && self.holds_secret(&change.path) {
                self.hide(&change.path);
            }
        }
        self
    }

    /// Hides the value that a change writes, but not the parents that its operation creates around it.
    pub fn hide_written(&mut self, change: &Change) {
        let Some(mut value) = change.kind.new_value().map(Node::view) else { return };
        let pointer = member(change, "op").and(member(change, "path"));
        let pointer = pointer.and_then(|text| Pointer::parse(text, Syntax::WithSelectors).ok()).unwrap_or_default();
        let mut path = change.path.clone();
        let is_written = |key: &str| {
            pointer.steps.iter().any(|step| step == key) || change.cause.view().key().is_some_and(|it| it.text() == key)
        };
        // An expression may have made the key from a value too.
        if change.kind.old_value().is_none() && matches!(path.last(), Some(Step::Key(key)) if !is_written(key)) {
            return self.hide(&path.prefix(path.depth() - 1));
        }
        let depth = path.steps().filter(|step| !matches!(step, Step::Document(_))).count();
        for key in pointer.steps.iter().skip(depth).take_while(|_| change.kind.old_value().is_none()) {
            let Some(inner) = value.get(key).filter(|_| value.len() == 1) else { break };
            path.push(Step::Key(key));
            value = inner;
        }
        self.hide(&path);
    }

    /// Hides the one value that a change writes, inside any maps that it creates.
    pub fn hide_innermost(&mut self, change: &Change) {
        let (mut path, mut value) = (change.path.clone(), change.kind.new_value().map(Node::view));
        while let Some((key, inner)) = value.filter(|map| map.len() == 1).and_then(|map| map.fields().next()) {
            path.push(Step::Key(key));
            value = Some(inner);
        }
        self.hide(&path);
    }

    fn add_value(&mut self, path: &Path, value: &Node) {
        let sensitivity = self.cursor(path).sensitivity;
        if sensitivity < Sensitivity::KeysOnly && Place::default().search(value.view(), sensitivity, 0) {
            self.0.at(path.steps()).search(value.view(), sensitivity, 0);
            if path.steps().any(|step| step == Step::Document(Format::Base64)) {
                self.hide(path);
            }
        }
        let of_kind =
            Sensitivity::of_kind(if path.last() == Some(Step::Key("kind")) { value.view().text() } else { "" });
        if of_kind > Sensitivity::Open {
            let map = self.0.at(path.steps().take(path.depth() - 1));
            map.forced = map.forced.max(of_kind);
        }
    }

    fn hide(&mut self, path: &Path) {
        if !self.hides(path) {
            // No part of a base64 string can be shown without the rest.
            let steps = path.steps().take_while(|step| *step != Step::Document(Format::Base64));
            self.0.at(steps).forced = Sensitivity::Hidden;
        }
    }

    /// Whether the value at a path is, or holds, a Secret's.
    pub fn holds_secret(&self, path: &Path) -> bool {
        self.cursor(path).holds_secret()
    }

    /// Whether a Secret's value was written into the resource's name, namespace or kind.
    pub fn hides_identity(&self) -> bool {
        IDENTITY_FIELDS.iter().any(|keys| self.hides(&Path::of_keys(keys)))
    }

    fn root(&self) -> Cursor<'_> {
        Cursor { sensitivity: self.0.forced, base64: Base64::Nowhere, place: Some(&self.0) }
    }

    pub(super) fn cursor(&self, path: &Path) -> Cursor<'_> {
        path.steps().fold(self.root(), Cursor::step)
    }

    /// Whether nothing of the value at a path may be shown.
    pub fn hides(&self, path: &Path) -> bool {
        self.cursor(path).sensitivity == Sensitivity::Hidden
    }

    /// Whether a path leads into a hidden value, and not just to it.
    pub fn is_inside_hidden_value(&self, path: &Path) -> bool {
        self.visible_path(path).depth() < path.depth()
    }

    /// The part of a path that may be shown, since keys and items inside a Secret's value are part of that value.
    pub fn visible_path(&self, path: &Path) -> Path {
        let mut cursor = self.root();
        let visible = |step| {
            let outer = cursor;
            cursor = outer.step(step);
            match (outer.sensitivity, step) {
                (Sensitivity::Hidden, _) | (Sensitivity::KeysOnly, Step::Item { .. } | Step::Document(_)) => None,
                (_, Step::Key(key)) if outer.hides_key(key) => None,
                (_, Step::Item { label: Some(label), .. }) if outer.hides_label(label) => Some(step.unlabelled()),
                _ => Some(step),
            }
        };
        path.steps().map_while(visible).collect()
    }
}

/// A member of the operation that made a change.
fn member<'c>(change: &'c Change, name: &str) -> Option<&'c str> {
    change.cause.get(name).map(NodeRef::text)
}
