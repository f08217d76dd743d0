//! TOML. A date is read as a string.

mod moved;
mod notation;
mod read;

use std::ops::Range;

use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};

use self::moved::OldTables;
pub(super) use self::notation::check;
use self::notation::{dotted, is_table_array, push_tables};
use super::Syntax;
use super::bracketed::{self, Notation, Written};
use super::pairing::{Paired, pair};
use super::splices::{Splices, above_comments, indent_before};

#[derive(Clone, Copy)]
pub(super) struct Toml;

pub(super) struct Table {
    value: Node,
    form: Form,
    fields: Vec<(String, Field)>,
    /// The last `key = value` that is written under this table's header, or after its dotted key.
    last_entry: Option<Range<usize>>,
    /// From the first to the last line of the table and of all that is in it.
    extent: Range<usize>,
}

enum Form {
    Root,
    /// With the line of `[a]` or `[[a]]`.
    Header(Range<usize>),
    /// `a`, where there is only `[a.b]`.
    Implied,
    /// `a` in `a.b = 1`.
    Dotted,
}

enum Field {
    /// With its lines.
    Value(Range<usize>, Written),
    Table(Table),
    Tables(Vec<Table>),
}

impl Syntax for Toml {
    type Layout = Table;

    fn parse(self, text: &str) -> Result<(Node, Table), usize> {
        read::document(text).map(|root| (root.value.clone(), root))
    }

    fn rewrite(self, root: &Table, new: NodeRef<'_>, splices: &mut Splices<'_>) {
        rewrite_table(root, new, &[], 0, &OldTables::new(splices.text, root), splices);
    }
}

/// `keys` lead to the table from the root. The first `in_header` of them are in the header above its entries.
fn rewrite_table<'t>(
    table: &Table,
    new: NodeRef<'t>,
    keys: &[&str],
    in_header: usize,
    old: &OldTables<'t>,
    out: &mut Splices<'_>,
) {
    if table.value.view() == new {
        return;
    }
    let in_header = if matches!(table.form, Form::Dotted) { in_header } else { keys.len() };
    let mut kept = HashSet::default();
    for (key, field) in &table.fields {
        let keys = [keys, &[key.as_str()]].concat();
        match (field, new.get(key)) {
            (Field::Value(_, written), Some(value)) => bracketed::rewrite::<Toml>(written, value, None, out),
            // A table without a header lasts only as long as something is in it.
            (Field::Table(inner), Some(value))
                if value.is_map() && (!value.is_empty() || matches!(inner.form, Form::Header(_))) =>
            {
                rewrite_table(inner, value, &keys, in_header, old, out);
            }
            (Field::Tables(tables), Some(value)) if is_table_array(value) => {
                rewrite_tables(tables, value, &keys, old, out)
            }
            _ => {
                remove_field(field, out);
                continue;
            }
        }
        kept.insert(key.as_str());
    }
    let (mut entries, mut tables) = (Vec::new(), Vec::new());
    for (key, value) in new.fields().filter(|(key, _)| !kept.contains(key)) {
        let keys = [keys, &[key]].concat();
        if (value.is_map() || is_table_array(value)) && !matches!(table.form, Form::Dotted) {
            tables.push((keys, value));
        } else {
            entries.push(Toml::key(&keys[in_header..]) + &Toml::value(value, None, None));
        }
    }
    add_entries(table, keys, entries, out);
    let end = if keys.is_empty() { out.text.len() } else { table.extent.end };
    for (keys, value) in tables {
        old.push(&keys, value, &mut |lines| out.insert_section(end, lines));
    }
}

fn add_entries(table: &Table, keys: &[&str], mut entries: Vec<String>, out: &mut Splices<'_>) {
    let text = out.text;
    let (at, indent) = match (&table.last_entry, &table.form) {
        _ if entries.is_empty() => return,
        (Some(last), _) => (last.end, indent_of(text, last)),
        (None, Form::Header(header)) => (header.end, indent_of(text, header)),
        (None, Form::Root) if table.fields.is_empty() => (text.len(), ""),
        (None, Form::Root) => (above_comments(text, table.extent.start, &['#'], 0), ""),
        (None, _) => {
            entries.insert(0, format!("[{}]", dotted(keys)));
            return out.insert_section(table.extent.end, &entries);
        }
    };
    entries.iter().for_each(|entry| out.insert_line(at, &[indent, entry].concat()));
}

fn indent_of<'t>(text: &'t str, lines: &Range<usize>) -> &'t str {
    let start = text.len() - text[lines.start..].trim_start_matches([' ', '\t']).len();
    indent_before(text, start).unwrap_or_default()
}

fn rewrite_tables<'t>(tables: &[Table], new: NodeRef<'t>, keys: &[&str], old: &OldTables<'t>, out: &mut Splices<'_>) {
    let (olds, news): (Vec<_>, Vec<_>) =
        (tables.iter().map(|table| table.value.view()).collect(), new.items().collect());
    let mut at = tables.first().map_or(0, |first| first.extent.start);
    for paired in pair(&olds, &news) {
        match paired {
            Paired::Kept(index, value) => rewrite_table(&tables[index], value, keys, keys.len(), old, out),
            Paired::Removed(index) => remove_table(&tables[index], out),
            Paired::Added(value) => {
                push_tables(keys, Node::list_of([value]).view(), &mut |lines| out.insert_section(at, lines));
            }
        }
        if let Paired::Kept(index, _) | Paired::Removed(index) = paired {
            at = tables[index].extent.end;
        }
    }
}

fn remove_field(field: &Field, out: &mut Splices<'_>) {
    match field {
        Field::Value(lines, _) => out.remove(lines.clone()),
        Field::Table(table) => remove_table(table, out),
        Field::Tables(tables) => tables.iter().for_each(|table| remove_table(table, out)),
    }
}

fn remove_table(table: &Table, out: &mut Splices<'_>) {
    if let Form::Header(header) = &table.form {
        out.remove_section(header.start..table.last_entry.as_ref().unwrap_or(header).end);
    }
    table.fields.iter().for_each(|(_, field)| remove_field(field, out));
}
