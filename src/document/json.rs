//! JSON with comments. JSON without them is YAML, and is edited as that.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::bracketed::{self, Margin, Member, Notation, Written};
use super::splices::Splices;
use super::{Syntax, Unwritable};

#[derive(Clone, Copy)]
pub(super) struct Json;

/// Whether `//` or `/*` stands outside double quotes.
pub(super) fn may_have_comment(text: &str) -> bool {
    let (mut bytes, mut is_quoted) = (text.bytes().peekable(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => _ = bytes.next(),
            b'/' if !is_quoted && matches!(bytes.peek(), Some(b'/' | b'*')) => return true,
            _ => {}
        }
    }
    false
}

pub(super) fn check(value: NodeRef<'_>) -> Result<(), Unwritable> {
    if value.as_number().is_some_and(|number| number.ends_with(['f', 'n'])) {
        return Err(Unwritable::Number);
    }
    value.children().try_for_each(check)
}

impl Syntax for Json {
    /// `None` for a text that has no value yet.
    type Layout = Option<Written>;

    fn parse(self, text: &str) -> Result<(Node, Self::Layout), usize> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| error.range().start)?;
        let written = parsed.value.as_ref().map(written).transpose()?;
        Ok((written.as_ref().map_or_else(Node::map, |written| written.value.clone()), written))
    }

    fn rewrite(self, layout: &Self::Layout, root: NodeRef<'_>, splices: &mut Splices<'_>) {
        let margin = Some(Margin { line_end: splices.line_end, indent: "", step: "  " });
        match layout {
            Some(written) => bracketed::rewrite::<Self>(written, root, margin, splices),
            None => splices.insert_line(splices.text.len(), &Self::value(root, None, margin)),
        }
    }
}

fn written(parsed: &Value<'_>) -> Result<Written, usize> {
    let member = |start, keys, value| Ok(Member { start, keys, value: written(value)? });
    let members: Result<Vec<_>, usize> = match parsed {
        Value::Object(object) => (object.properties.iter())
            .map(|field| member(field.name.start(), vec![field.name.as_str().to_owned()], &field.value))
            .collect(),
        Value::Array(array) => array.elements.iter().map(|item| member(item.start(), Vec::new(), item)).collect(),
        _ => Ok(Vec::new()),
    };
    let members = members?;
    let value = match parsed {
        Value::StringLit(string) => Node::from(&*string.value),
        Value::NumberLit(number) => Node::number(number.value).ok_or(parsed.start())?,
        Value::BooleanLit(boolean) => boolean.value.into(),
        Value::NullKeyword(_) => Node::null(),
        Value::Object(_) => members.iter().map(|field| (&field.keys[0], field.value.value.clone())).collect(),
        Value::Array(_) => Node::list_of(members.iter().map(|item| item.value.value.clone())),
    };
    Ok(Written { range: parsed.start()..parsed.end(), value, members })
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Notation for Json {
    const COMMENT: &'static str = "//";

    fn key(keys: &[&str]) -> String {
        quoted(&keys.concat()) + ": "
    }

    fn value(value: NodeRef<'_>, _: Option<&str>, margin: Option<Margin<'_>>) -> String {
        let (open, close) = match value.kind() {
            Kind::Null => return "null".into(),
            Kind::Bool => return (value.as_bool() == Some(true)).to_string(),
            Kind::Number if value.text().parse::<serde_json::Number>().is_ok() => return value.text().into(),
            Kind::Number => return value.as_number().unwrap_or_default().into(),
            Kind::String => return quoted(value.text()),
            Kind::List => ("[", "]"),
            Kind::Map => ("{", "}"),
        };
        let margin = margin.filter(|_| value.children().any(|child| value.is_map() || !child.kind().is_scalar()));
        let indent = margin.map(|margin| [margin.indent, margin.step].concat()).unwrap_or_default();
        let inner = margin.map(|margin| Margin { indent: &indent, ..margin });
        let fields = value.fields().map(|(key, value)| Self::key(&[key]) + &Self::value(value, None, inner));
        let members: Vec<_> = fields.chain(value.items().map(|item| Self::value(item, None, inner))).collect();
        match margin {
            Some(Margin { line_end, indent: outer, .. }) => {
                format!(
                    "{open}{line_end}{indent}{}{line_end}{outer}{close}",
                    members.join(&format!(",{line_end}{indent}"))
                )
            }
            None => [open, &members.join(", "), close].concat(),
        }
    }
}
