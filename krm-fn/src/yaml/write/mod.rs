//! Tree to text. Only this module knows indentation, line ends, and whether a value stands in flow or block context.
//!
//! What is still in its place is copied ([`in_place`], [`block`], [`flow`]); what is new or moved is printed
//! ([`print_block`], [`print_flow`]).

mod anchors;
mod block;
mod documents;
mod entries;
mod flow;
mod in_place;
mod output;
mod print_block;
mod print_flow;
mod spelling;
mod style;

use std::sync::Arc;
use std::{fmt, io};

use self::anchors::Anchors;
use self::output::Output;
use self::print_flow::FlowStyle;
use super::node::{Item, Node};
use super::source::{Parsed, Source};
use super::view::NodeRef;

struct Writer<'a, 'sink> {
    output: Output<'a, 'sink>,
    anchors: Anchors<'a>,
    /// The parsed collections around the current value, outermost first.
    ancestors: Vec<Parsed<'a>>,
}

impl<'a, 'sink> Writer<'a, 'sink> {
    fn new(text: &'a str, sink: Option<&'sink mut dyn io::Write>) -> Self {
        Self { output: Output::new(text, sink), anchors: Anchors::default(), ancestors: Vec::new() }
    }
}

/// Writes documents to `sink` or, with none, returns their text.
pub(super) fn stream(source: &Arc<Source>, documents: &[Item], sink: Option<&mut dyn io::Write>) -> io::Result<String> {
    let mut writer = Writer::new(&source.text, sink);
    writer.documents(source, documents);
    writer.output.finish()
}

impl NodeRef<'_> {
    /// The value as a YAML document of its own, with its comments, indented by two spaces and with aliases expanded.
    pub fn to_yaml(self) -> String {
        let mut writer = Writer::new("", None);
        writer.print_document(self);
        writer.output.into_text()
    }

    /// The value as YAML on one line, in flow style. Unlike JSON, it keeps the spelling of `yes` or `0644`.
    pub fn to_flow(self) -> String {
        let mut writer = Writer::new("", None);
        writer.print_flow(self, FlowStyle::YAML_LINE);
        writer.output.into_text()
    }

    /// The value as JSON on one line.
    pub fn to_json(self) -> String {
        let mut writer = Writer::new("", None);
        writer.print_flow(self, FlowStyle::JSON_LINE);
        writer.output.into_text()
    }
}

impl fmt::Debug for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}
