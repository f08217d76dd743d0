//! Prints a new or moved value between brackets, as YAML or as JSON.

use std::borrow::Cow;

use super::Writer;
use super::entries::{self, Entry};
use super::spelling::{block_spelling, in_flow, json_spelling, key_spelling};
use crate::yaml::quote;
use crate::yaml::scalar::Kind;
use crate::yaml::view::NodeRef;

/// How many characters YAML allows for a key with no `?` before it.
pub(super) const MAX_SIMPLE_KEY: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct FlowStyle<'a> {
    pub is_json: bool,
    /// No blank follows a comma or a colon.
    pub is_tight: bool,
    /// Of the current line, where each entry has a line of its own.
    pub indentation: Option<Indentation<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Indentation<'a> {
    pub base: &'a str,
    pub step: &'a str,
    pub depth: usize,
}

impl FlowStyle<'_> {
    pub const YAML_LINE: Self = Self { is_json: false, is_tight: false, indentation: None };
    pub const JSON_LINE: Self = Self { is_json: true, ..Self::YAML_LINE };
    pub const JSON_DOCUMENT: Self =
        Self { indentation: Some(Indentation { base: "", step: "  ", depth: 0 }), ..Self::JSON_LINE };

    pub fn space(self) -> &'static str {
        if self.is_tight { "" } else { " " }
    }

    fn nested(self) -> Self {
        Self { indentation: self.indentation.map(|outer| Indentation { depth: outer.depth + 1, ..outer }), ..self }
    }
}

impl<'a> Writer<'a, '_> {
    pub(super) fn print_flow(&mut self, node: NodeRef<'a>, style: FlowStyle<'_>) {
        if let Some(alias) = node.parsed().filter(|&alias| self.anchors.allows(alias)) {
            return self.output.push(alias.spelling());
        }
        if !style.is_json {
            self.print_tag(node);
        }
        let (open, close) = match node.kind() {
            Kind::Map => ("{", "}"),
            Kind::List => ("[", "]"),
            _ if style.is_json => return self.output.push(&json_spelling(node)),
            _ => return self.output.push(&in_flow(block_spelling(node), node)),
        };
        self.output.push(open);
        for (index, entry) in entries::as_data(node).enumerate() {
            self.output.push(if index > 0 { "," } else { "" });
            match style.nested().indentation {
                Some(indentation) => self.start_line(indentation),
                None => self.output.push(if index > 0 { style.space() } else { "" }),
            }
            self.print_flow_entry(entry, style.nested());
        }
        if let Some(indentation) = style.indentation.filter(|_| !node.is_empty()) {
            self.start_line(indentation);
        }
        self.output.push(close);
    }

    pub(super) fn print_flow_entry(&mut self, entry: Entry<'a>, style: FlowStyle<'_>) {
        if let Some(key) = entry.key {
            let spelling = flow_key_spelling(key, style);
            self.output.push(if spelling.len() >= MAX_SIMPLE_KEY && !style.is_json { "? " } else { "" });
            self.output.push(&spelling);
            self.output.push(":");
            self.output.push(style.space());
        }
        self.print_flow(entry.value, style);
    }

    pub(super) fn print_tag(&mut self, node: NodeRef<'_>) {
        // A tag with a handle of its own needs the directive of the document that it came from.
        let is_portable = |tag: &&str| tag.starts_with("!!") || tag.starts_with("!<") || tag.matches('!').count() == 1;
        if let Some(tag) = node.tag().filter(is_portable) {
            self.output.push(tag);
            self.output.push(" ");
        }
    }

    fn start_line(&mut self, indentation: Indentation<'_>) {
        self.output.push_newline();
        self.output.push(indentation.base);
        (0..indentation.depth).for_each(|_| self.output.push(indentation.step));
    }
}

pub(super) fn flow_key_spelling<'a>(key: NodeRef<'a>, style: FlowStyle<'_>) -> Cow<'a, str> {
    if style.is_json { quote::double_quoted(key.text()).into() } else { in_flow(key_spelling(key), key) }
}
