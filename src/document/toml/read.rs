//! From the parser's document to the data and its layout.

use std::ops::Range;

use krm_fn::yaml::Node;
use toml_edit::{Document, InlineTable, Item, Key, Value};

use super::{Field, Form, Table};
use crate::document::bracketed::{Member, Written};
use crate::document::splices::{line_start, next_line};
use crate::path::Format;

pub(super) fn document(text: &str) -> Result<Table, usize> {
    let document = Document::parse(text).map_err(|error| error.span().map_or(0, |span| span.start))?;
    Ok(table(text, document.as_table(), Form::Root))
}

fn lines(text: &str, start: usize, end: usize) -> Range<usize> {
    line_start(text, start)..next_line(text, end)
}

fn form_of(text: &str, table: &toml_edit::Table) -> Form {
    match table.span() {
        _ if table.is_dotted() => Form::Dotted,
        Some(header) if !table.is_implicit() => Form::Header(lines(text, header.start, header.start)),
        _ => Form::Implied,
    }
}

fn table(text: &str, parsed: &toml_edit::Table, form: Form) -> Table {
    let inner = |parsed| table(text, parsed, form_of(text, parsed));
    let field = |item| match item {
        &Item::None => None,
        Item::Value(value) => {
            // A value starts on the line of its key.
            let written = written(text, value);
            Some(Field::Value(lines(text, written.range.start, written.range.end), written))
        }
        Item::Table(table) => Some(Field::Table(inner(table))),
        Item::ArrayOfTables(tables) => Some(Field::Tables(tables.iter().map(inner).collect())),
    };
    let fields: Vec<_> = parsed.iter().filter_map(|(key, item)| Some((key.to_owned(), field(item)?))).collect();
    let header = if let Form::Header(header) = &form { Some(header.clone()) } else { None };
    let extents = fields.iter().flat_map(|(_, field)| field.extents()).chain(header);
    Table {
        value: fields.iter().map(|(key, field)| (key, field.value())).collect(),
        last_entry: fields.iter().filter_map(|(_, field)| field.last_entry()).max_by_key(|lines| lines.end),
        extent: extents.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default(),
        form,
        fields,
    }
}

impl Field {
    fn value(&self) -> Node {
        match self {
            Self::Value(_, written) => written.value.clone(),
            Self::Table(table) => table.value.clone(),
            Self::Tables(tables) => Node::list_of(tables.iter().map(|table| table.value.clone())),
        }
    }

    fn last_entry(&self) -> Option<Range<usize>> {
        match self {
            Self::Value(lines, _) => Some(lines.clone()),
            Self::Table(Table { form: Form::Dotted, last_entry, .. }) => last_entry.clone(),
            _ => None,
        }
    }

    fn extents(&self) -> Vec<Range<usize>> {
        match self {
            Self::Value(lines, _) => vec![lines.clone()],
            Self::Table(table) => vec![table.extent.clone()],
            Self::Tables(tables) => tables.iter().map(|table| table.extent.clone()).collect(),
        }
    }
}

fn written(text: &str, parsed: &Value) -> Written {
    let range = parsed.span().unwrap_or_default();
    let mut members = Vec::new();
    let value = match parsed {
        Value::String(string) => Node::from(string.value().as_str()),
        Value::Boolean(boolean) => Node::from(*boolean.value()),
        Value::Datetime(_) => Node::spelled(&text[range.clone()], Format::Toml.name(), &text[range.clone()]),
        // TOML's spellings of numbers are YAML's too, but for `inf` and `nan`.
        Value::Integer(_) | Value::Float(_) => {
            let spelling = text[range.clone()].replace("inf", ".inf");
            Node::number(if spelling.ends_with("nan") { ".nan" } else { &spelling }).unwrap_or_else(Node::null)
        }
        Value::Array(array) => {
            let items = array.iter().map(|item| written(text, item));
            members.extend(items.map(|value| Member { start: value.range.start, keys: Vec::new(), value }));
            Node::list_of(members.iter().map(|item| item.value.value.clone()))
        }
        Value::InlineTable(table) => {
            members = inline_members(text, table);
            members.iter().fold(Node::map(), |mut map, member| {
                map.set_path(&member.keys.iter().map(String::as_str).collect::<Vec<_>>(), member.value.value.clone());
                map
            })
        }
    };
    Written { range, value, members }
}

fn inline_members(text: &str, table: &InlineTable) -> Vec<Member> {
    let member = |(keys, value): (Vec<&Key>, _)| {
        let keys = keys.iter().map(|key| key.get().to_owned()).collect();
        Member { start: 0, keys, value: written(text, value) }
    };
    let mut members: Vec<_> = table.get_values().into_iter().map(member).collect();
    members.sort_by_key(|member| member.value.range.start);
    // The parser keeps only one position for the `a` of both `a.b` and `a.c`.
    let mut end = table.span().map_or(0, |span| span.start + 1);
    for member in &mut members {
        let skip_blanks = |rest| str::trim_start_matches(rest, [' ', '\t', '\r', '\n', ',']);
        let mut rest = skip_blanks(&text[end..]);
        while let Some((_, after)) = rest.strip_prefix('#').and_then(|comment| comment.split_once('\n')) {
            rest = skip_blanks(after);
        }
        (member.start, end) = (text.len() - rest.len(), member.value.range.end);
    }
    members
}
