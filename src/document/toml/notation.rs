//! How new keys, values and tables are written.

use krm_fn::yaml::{Kind, NodeRef};
use toml_edit::{Datetime, Key, Value};

use super::Toml;
use crate::document::bracketed::{Margin, Notation};
use crate::document::{Unwritable, json};
use crate::path::Format;

pub(in crate::document) fn check(value: NodeRef<'_>) -> Result<(), Unwritable> {
    match value.kind() {
        Kind::Null => Err(Unwritable::Kind(Kind::Null)),
        Kind::Number => number(value).map(drop).ok_or(Unwritable::Number),
        _ => value.children().try_for_each(check),
    }
}

/// In the patch's spelling, if TOML has that.
fn number(value: NodeRef<'_>) -> Option<String> {
    let decimal = value.as_number()?.replace(".inf", "inf").replace(".nan", "nan");
    [value.text().to_owned(), decimal].into_iter().find(|spelling| spelling.parse::<Value>().is_ok())
}

fn string(text: &str, old: &str) -> String {
    let is_plain_line = !text.contains(|character: char| character.is_control() || character == '\'');
    if old.parse::<Datetime>().is_ok() && text.parse::<Datetime>().is_ok() {
        text.into()
    } else if old.starts_with('\'') && is_plain_line {
        format!("'{text}'")
    } else if text.contains('\n') && (old.starts_with("'''") || old.starts_with("\"\"\"")) {
        Value::from(text).to_string()
    } else {
        // But for this one character, a JSON string is a TOML string.
        json::quoted(text).replace('\u{7f}', "\\u007F")
    }
}

pub(super) fn dotted(keys: &[&str]) -> String {
    keys.iter().map(|&key| Key::new(key).to_string()).collect::<Vec<_>>().join(".")
}

pub(super) fn is_table_array(value: NodeRef<'_>) -> bool {
    value.is_list() && !value.is_empty() && value.items().all(NodeRef::is_map)
}

/// Gives `push` the lines of each table in a map, or in a list of maps.
pub(super) fn push_tables(keys: &[&str], value: NodeRef<'_>, push: &mut impl FnMut(&[String])) {
    let header = if value.is_map() { format!("[{}]", dotted(keys)) } else { format!("[[{}]]", dotted(keys)) };
    for table in value.items().chain(value.is_map().then_some(value)) {
        let (tables, entries): (Vec<_>, Vec<_>) =
            table.fields().partition(|&(_, value)| value.is_map() || is_table_array(value));
        // `[a.b]` implies `[a]`.
        if value.is_list() || tables.is_empty() || !entries.is_empty() {
            let entries = entries.into_iter().map(|(key, value)| Toml::key(&[key]) + &Toml::value(value, None, None));
            push(&[header.clone()].into_iter().chain(entries).collect::<Vec<_>>());
        }
        tables.into_iter().for_each(|(key, value)| push_tables(&[keys, &[key]].concat(), value, push));
    }
}

impl Notation for Toml {
    const COMMENT: &'static str = "#";

    fn key(keys: &[&str]) -> String {
        dotted(keys) + " = "
    }

    fn value(value: NodeRef<'_>, old: Option<&str>, _: Option<Margin<'_>>) -> String {
        let fields = value.fields().map(|(key, value)| Self::key(&[key]) + &Self::value(value, None, None));
        let members =
            fields.chain(value.items().map(|item| Self::value(item, None, None))).collect::<Vec<_>>().join(", ");
        match value.kind() {
            // A date.
            Kind::String if value.spelling_in(Format::Toml.name()).is_some() => value.text().into(),
            Kind::Bool => (value.as_bool() == Some(true)).to_string(),
            Kind::Number => number(value).unwrap_or_default(),
            Kind::String | Kind::Null => string(value.text(), old.unwrap_or_default()),
            Kind::List => format!("[{members}]"),
            Kind::Map if value.is_empty() => "{}".into(),
            Kind::Map => format!("{{ {members} }}"),
        }
    }
}
