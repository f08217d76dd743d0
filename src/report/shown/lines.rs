//! A value as lines of block YAML, however it was written, so that equal data gives equal lines.

use krm_fn::yaml::{Kind, Node, NodeRef};

use super::veiled::{Look, Shown, Veiled};
use crate::redact::MASK;

const INDENT: usize = 2;

/// One line, without its line end.
#[derive(PartialEq, Eq, Hash)]
pub(in crate::report) struct Line {
    pub text: String,
    /// What the text stands for without showing it. Lines are compared by this too, so no hash need be shown.
    pub hidden: Option<Node>,
}

/// What becomes of a string that holds a document on one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::report) enum Strings {
    Spread,
    AsTheyAre,
}

impl Shown {
    pub fn lines(&self, strings: Strings) -> Vec<Line> {
        let mut printer = Printer { lines: Vec::new(), strings };
        printer.entries_or_value(String::new(), 0, self.veiled());
        printer.lines
    }
}

struct Printer {
    lines: Vec<Line>,
    strings: Strings,
}

impl Printer {
    fn push(&mut self, text: String) {
        self.lines.push(Line { text, hidden: None });
    }

    /// Prints a value that starts on the line of `lead`, which is `indent` wide.
    fn entries_or_value(&mut self, lead: String, indent: usize, value: Veiled<'_>) {
        let mut lead = Some(lead);
        let mut next_lead = || lead.take().unwrap_or_else(|| " ".repeat(indent));
        match value.look() {
            Look::Map if !value.node.is_empty() => {
                value.fields().for_each(|(key, child)| self.field(next_lead() + &spelt(key) + ":", indent, child));
            }
            Look::List if !value.node.is_empty() => {
                value.items().for_each(|item| self.entries_or_value(next_lead() + "- ", indent + INDENT, item));
            }
            look => self.value(next_lead(), indent.max(INDENT), value, look),
        }
    }

    fn field(&mut self, lead: String, indent: usize, value: Veiled<'_>) {
        match value.look() {
            look @ (Look::Map | Look::List) if !value.node.is_empty() => {
                let indent = if matches!(look, Look::Map) { indent + INDENT } else { indent };
                self.push(lead);
                self.entries_or_value(" ".repeat(indent), indent, value);
            }
            look => self.value(lead + " ", indent + INDENT, value, look),
        }
    }

    /// Prints a value that has no entries. Its further lines are indented by `indent`.
    fn value(&mut self, lead: String, indent: usize, value: Veiled<'_>, look: Look) {
        let hidden = || Some(value.node.to_node());
        match look {
            Look::Hidden => self.lines.push(Line { text: lead + MASK, hidden: hidden() }),
            Look::Map => self.push(lead + "{}"),
            Look::List => self.push(lead + "[]"),
            Look::Scalar => self.scalar(lead, indent, value.node),
            Look::Documents(stream) => {
                self.lines
                    .push(Line { text: lead + "| # holds a Secret, so only its data is shown", hidden: hidden() });
                for (index, document) in value.documents(&stream).enumerate() {
                    if index > 0 {
                        self.push(" ".repeat(indent) + "---");
                    }
                    self.entries_or_value(" ".repeat(indent), indent, document);
                }
            }
        }
    }

    fn scalar(&mut self, lead: String, indent: usize, node: NodeRef<'_>) {
        let text = node.text();
        match node.kind() {
            Kind::Null => return self.push(lead + "null"),
            Kind::String => {}
            _ => return self.push(lead + text),
        }
        let (body, header) = text.strip_suffix('\n').map_or((text, "|-"), |body| (body, "|"));
        let margin = " ".repeat(indent);
        if body.contains('\n') {
            self.push(lead + header);
            body.split('\n')
                .for_each(|line| self.push(if line.is_empty() { String::new() } else { margin.clone() + line }));
        } else if self.strings == Strings::Spread && is_flow_document(node) {
            self.push(lead + header + " # on one line");
            spread(body).for_each(|(depth, piece)| self.push([&margin, &" ".repeat(depth * INDENT), piece].concat()));
        } else {
            self.push(lead + &spelt(text));
        }
    }
}

/// A string on one line, in quotes if it needs them.
fn spelt(text: &str) -> String {
    let node = Node::from(text);
    let mut spelt = if text.contains('\n') { node.view().to_json() } else { node.view().to_yaml() };
    spelt.truncate(spelt.trim_end_matches('\n').len());
    spelt
}

/// Whether a string is JSON, or YAML that looks like it, and no template.
fn is_flow_document(string: NodeRef<'_>) -> bool {
    let text = string.text().trim_start();
    text.starts_with(['{', '[']) && !text.starts_with("{{") && text.contains([':', ',']) && string.document().is_ok()
}

/// Cuts one line of JSON after each comma and around brackets. Each piece comes with its depth.
fn spread(mut rest: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut depth = 0_usize;
    std::iter::from_fn(move || {
        rest = Some(rest.trim_start()).filter(|rest| !rest.is_empty())?;
        let piece;
        (piece, rest) = rest.split_at(piece_length(rest.as_bytes()));
        depth = depth.saturating_sub(usize::from(piece.starts_with(['}', ']'])));
        let own_depth = depth;
        depth = krm_fn::yaml::MAX_DEPTH.min(depth + usize::from(piece.ends_with(['{', '['])));
        Some((own_depth, piece.trim_end()))
    })
}

fn piece_length(text: &[u8]) -> usize {
    let (mut at, mut is_quoted) = (0, false);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' if is_quoted => at += 1,
            _ if is_quoted => {}
            b'{' | b'[' if matches!(text.get(at + 1), Some(b'}' | b']')) => at += 1,
            b'{' | b'[' | b',' => return at + 1,
            b'}' | b']' if at > 0 => return at,
            _ => {}
        }
        at += 1;
    }
    text.len()
}
