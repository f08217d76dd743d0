//! A position in one schema. It resolves the names of types and keywords in the table that it came from.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;
use krm_fn::yaml::Node;

use super::bundled;
use super::constraints::Constraints;
use super::cursor::KeySource;
use super::table::{Object, Schema, Table, Type};

#[derive(Clone, Copy)]
pub(crate) struct Layer<'a> {
    /// `None` for the bundled table.
    table: Option<&'a Table>,
    schema: &'a Schema,
    pub of: &'a Type,
    pub origin: KeySource,
}

impl<'a> Layer<'a> {
    pub(super) fn new(table: Option<&'a Table>, schema: &'a Schema, origin: KeySource) -> Self {
        Self { table, schema, of: &schema.of, origin }
    }

    fn at(self, schema: &'a Schema) -> Self {
        Self::new(self.table, schema, self.origin)
    }

    /// The name and the fields of this type, if it is an object.
    pub fn object(self) -> Option<(&'a str, &'a Object)> {
        let Type::Object(name) = self.of else { return None };
        Some((name, self.table.and_then(|table| table.objects.get(name)).or_else(|| self.bundled_object())?))
    }

    fn bundled_object(self) -> Option<&'static Object> {
        let Type::Object(name) = self.of else { return None };
        *self.schema.bundled_object.get_or_init(|| bundled::object(name))
    }

    /// Whether this object is a definition with a name, and not spelled out where it is used. Only those can recurse.
    pub fn is_named(self) -> bool {
        matches!(self.of, Type::Object(name) if !name.contains('#'))
    }

    /// Whether this object is one of Kubernetes' own types.
    pub fn is_built_in_type(self) -> bool {
        self.is_named() && self.bundled_object().is_some()
    }

    pub fn field(self, name: &str) -> Option<Self> {
        match self.of {
            Type::Map(values) => Some(self.at(values)),
            _ => Some(self.at(self.object()?.1.get(name)?)),
        }
    }

    /// The fields of an object, by name.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        let fields = self.object().into_iter().flat_map(|(_, fields)| fields);
        fields.map(move |(name, schema)| (name.as_str(), self.at(schema)))
    }

    pub fn item(self) -> Option<Self> {
        if let Type::List(items, _) = self.of { Some(self.at(items)) } else { None }
    }

    pub fn constraints(self) -> Option<&'a Constraints> {
        let name = self.schema.keywords.as_ref()?;
        Some(self.schema.constraints.get_or_init(|| {
            let own = self.table.and_then(|table| table.keywords.get(name)).map(String::as_str);
            let keywords = own.or_else(|| bundled::keywords(name)).and_then(|json| Node::parse(json).ok());
            Arc::new(keywords.map(|keywords| Constraints::read(keywords.view())).unwrap_or_default())
        }))
    }

    /// The nearest field of this name inside this value, as a pointer from here. Patches do not write to status.
    pub fn find_field(self, field: &str) -> Option<String> {
        let mut pending = VecDeque::from([(self, String::new())]);
        let mut seen = HashSet::default();
        while let Some((layer, path)) = pending.pop_front() {
            if let Some(item) = layer.item() {
                pending.push_front((item, path + "/*"));
            } else if let Some((_, fields)) = layer.object().filter(|(name, _)| seen.insert(*name)) {
                if fields.contains_key(field) {
                    return Some(format!("{path}/{field}"));
                }
                let inner = layer.fields().filter(|(name, _)| !matches!(*name, "status" | "managedFields"));
                pending.extend(inner.map(|(name, inner)| (inner, format!("{path}/{name}"))));
            }
        }
        None
    }
}
