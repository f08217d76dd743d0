//! A table that is moved or copied keeps its comments and layout.

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;

use super::notation::{dotted, push_tables};
use super::{Field, Form, Table};

/// The tables of the text, by their content.
pub(super) struct OldTables<'t> {
    text: &'t str,
    tables: HashMap<NodeRef<'t>, Vec<&'t Table>>,
}

impl Field {
    fn tables(&self) -> &[Table] {
        match self {
            Self::Value(..) => &[],
            Self::Table(table) => std::slice::from_ref(table),
            Self::Tables(tables) => tables,
        }
    }
}

impl<'t> OldTables<'t> {
    pub fn new(text: &'t str, root: &'t Table) -> Self {
        let (mut tables, mut waiting) = (HashMap::<_, Vec<_>>::default(), vec![root]);
        while let Some(table) = waiting.pop() {
            waiting.extend(table.fields.iter().flat_map(|(_, field)| field.tables()));
            if matches!(table.form, Form::Header(_) | Form::Implied) {
                tables.entry(table.value.view()).or_default().push(table);
            }
        }
        Self { text, tables }
    }

    /// As [`push_tables`], but with the old lines if all tables in `value` are from the text.
    pub fn push(&self, keys: &[&str], value: NodeRef<'t>, push: &mut impl FnMut(&[String])) {
        let find = |new: NodeRef<'t>| {
            let mut same = self.tables.get(&new)?.iter().filter(|old| old.value.view().is(new));
            same.find(|old| value.is_map() || matches!(old.form, Form::Header(_)))
        };
        let found: Option<Vec<_>> = value.items().chain(value.is_map().then_some(value)).map(find).collect();
        let brackets = if value.is_map() { 1 } else { 2 };
        match found {
            Some(tables) => tables.into_iter().for_each(|table| self.copy(keys, table, brackets, push)),
            None => push_tables(keys, value, push),
        }
    }

    fn copy(&self, keys: &[&str], table: &Table, brackets: usize, push: &mut impl FnMut(&[String])) {
        if let Form::Header(header) = &table.form {
            let old_header = self.text[header.clone()].trim_end();
            // A `#` may also be in a quoted key.
            let mut ends = old_header.match_indices('#').map(|(at, _)| old_header[..at].trim_end());
            let comment = ends
                .find(|end| end.parse::<toml_edit::DocumentMut>().is_ok())
                .map_or("", |end| &old_header[end.len()..]);
            let new_header = [&"[".repeat(brackets), &dotted(keys), &"]".repeat(brackets), comment].concat();
            let body = &self.text[header.end..table.last_entry.as_ref().unwrap_or(header).end];
            push(&Vec::from_iter([new_header].into_iter().chain(body.lines().map(String::from))));
        }
        for (key, field) in &table.fields {
            let (keys, brackets) =
                ([keys, &[key.as_str()]].concat(), if matches!(field, Field::Tables(_)) { 2 } else { 1 });
            field.tables().iter().for_each(|inner| self.copy(&keys, inner, brackets, push));
        }
    }
}
