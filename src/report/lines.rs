//! A value as lines of block YAML, however it was written, so that equal data gives equal lines.

use krm_fn::yaml::{Kind, Node, NodeRef};

use crate::redact::{MASK, Redacted, View};

const INDENT: usize = 2;

/// One line, without its line end.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Line {
    pub text: String,
    /// What the text stands for without showing it. Lines are compared by this too, so no hash need be shown.
    pub hidden: Option<Node>,
}

/// Whether a document on one line is spread over several, and base64 is decoded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strings {
    Readable,
    AsTheyAre,
}

pub(crate) fn lines_of(value: Redacted<'_>, strings: Strings) -> Vec<Line> {
    let mut printer = Printer { lines: Vec::new(), strings };
    printer.entries_or_value(String::new(), 0, value);
    printer.lines
}

struct Printer {
    lines: Vec<Line>,
    strings: Strings,
}

impl Printer {
    fn push(&mut self, text: String) {
        self.lines.push(Line { text, hidden: None });
    }

    /// Prints a value that starts on the line of `prefix`, which is `indent` wide.
    fn entries_or_value(&mut self, prefix: String, indent: usize, value: Redacted<'_>) {
        let mut prefix = Some(prefix);
        let mut next_prefix = || prefix.take().unwrap_or_else(|| " ".repeat(indent));
        match value.view() {
            View::Map if value.has_entries() => {
                value.fields().for_each(|(key, child)| self.field(next_prefix() + &inline(key) + ":", indent, child));
            }
            View::List if value.has_entries() => {
                value.items().for_each(|item| self.entries_or_value(next_prefix() + "- ", indent + INDENT, item));
            }
            view => self.value(next_prefix(), indent.max(INDENT), value, view),
        }
    }

    fn field(&mut self, prefix: String, indent: usize, value: Redacted<'_>) {
        match value.view() {
            view @ (View::Map | View::List) if value.has_entries() => {
                let indent = if matches!(view, View::Map) { indent + INDENT } else { indent };
                self.push(prefix);
                self.entries_or_value(" ".repeat(indent), indent, value);
            }
            view => self.value(prefix + " ", indent + INDENT, value, view),
        }
    }

    /// Prints a value that has no entries. Its further lines are indented by `indent`.
    fn value(&mut self, prefix: String, indent: usize, value: Redacted<'_>, view: View<'_>) {
        match view {
            View::Hidden(node) => self.lines.push(Line { text: prefix + MASK, hidden: Some(node) }),
            View::Map => self.push(prefix + "{}"),
            View::List => self.push(prefix + "[]"),
            View::Scalar(_)
                if self.strings == Strings::Readable
                    && let Some(text) = value.decoded() =>
            {
                self.block(prefix, " # decoded from base64", indent, text.view().text());
            }
            View::Scalar(node) => self.scalar(prefix, indent, node),
            View::Documents(node, roots) => {
                self.lines
                    .push(Line { text: prefix + "| # holds a Secret, so only its data is shown", hidden: Some(node) });
                for (index, root) in roots.iter().enumerate() {
                    if index > 0 {
                        self.push(" ".repeat(indent) + "---");
                    }
                    self.entries_or_value(" ".repeat(indent), indent, value.document(root));
                }
            }
        }
    }

    fn scalar(&mut self, prefix: String, indent: usize, node: NodeRef<'_>) {
        let text = node.text();
        match node.kind() {
            Kind::Null => return self.push(prefix + "null"),
            Kind::String => {}
            _ => return self.push(prefix + text),
        }
        let body = text.strip_suffix('\n').unwrap_or(text);
        if body.contains('\n') {
            self.block(prefix, "", indent, text);
        } else if self.strings == Strings::Readable && is_flow_document(node) {
            let lines: Vec<_> = spread(body).map(|(depth, piece)| " ".repeat(depth * INDENT) + piece).collect();
            self.block(prefix, " # on one line", indent, &(lines.join("\n") + &text[body.len()..]));
        } else {
            self.push(prefix + &inline(text));
        }
    }

    /// Prints text as a literal block, with a remark after its `|`.
    fn block(&mut self, prefix: String, remark: &str, indent: usize, text: &str) {
        let (body, header) = text.strip_suffix('\n').map_or((text, "|-"), |body| (body, "|"));
        self.push(prefix + header + remark);
        body.split('\n')
            .for_each(|line| self.push(if line.is_empty() { String::new() } else { " ".repeat(indent) + line }));
    }
}

/// A string on one line, in quotes if it needs them.
fn inline(text: &str) -> String {
    let node = Node::from(text);
    let mut inline = if text.contains('\n') { node.view().to_json() } else { node.view().to_yaml() };
    inline.truncate(inline.trim_end_matches('\n').len());
    inline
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
