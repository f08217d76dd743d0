//! Schemas in memory, and as the text that is bundled: one sorted line for each kind, type and set of keywords.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use krm_fn::ApiVersion;

use super::constraints::Constraints;

/// Which conventions a schema follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// Kubernetes and OpenShift: a list merges only if it has a patch strategy, and the server checks values with code.
    BuiltIn,
    /// CRDs and users' files: a list type also makes a list merge, and the schema is all that the server checks.
    Custom,
}

/// How closely a schema describes what a cluster accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Accuracy {
    /// A CRD, or a cluster's own OpenAPI.
    Exact,
    /// A CRD as a cluster's OpenAPI v2 shows it, which is without its defaults.
    WithoutDefaults,
    /// A file that may list only some fields.
    Partial,
    /// It comes with the program, and the cluster's may be newer.
    Bundled,
}

/// A kind, at one version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KindName {
    /// Empty for the core group.
    pub group: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// Such as `v1`.
    pub version: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Type {
    Any,
    String,
    Int32,
    Integer,
    Number,
    Boolean,
    IntOrString,
    Quantity,
    Map(Box<Schema>),
    List(Box<Schema>, ListRule),
    /// An [`Object`], by name.
    Object(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ListRule {
    Whole,
    Set,
    Keys(Vec<String>),
}

/// A type, and what else is demanded of its values.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub(super) of: Type,
    /// The name of its validation keywords in the table.
    pub(super) keywords: Option<String>,
    /// The keywords, read on first use.
    pub(super) constraints: OnceLock<Arc<Constraints>>,
    /// The bundled type that `of` names, found on first use.
    pub(super) bundled_object: OnceLock<Option<&'static Object>>,
}

pub(crate) type Object = BTreeMap<String, Schema>;

#[derive(Debug)]
pub(super) struct KindSchema {
    pub dialect: Dialect,
    pub accuracy: Accuracy,
    pub root: Schema,
}

/// Kinds and the types that they use.
#[derive(Debug, Default)]
pub struct Table {
    pub(super) kinds: BTreeMap<KindName, KindSchema>,
    pub(super) objects: BTreeMap<String, Object>,
    /// Sets of validation keywords, as JSON.
    pub(super) keywords: BTreeMap<String, String>,
}

impl Table {
    pub(super) fn kind(&self, api: ApiVersion<'_>, kind: &str) -> Option<&KindSchema> {
        let kinds = Some(&self.kinds).filter(|kinds| !kinds.is_empty())?;
        kinds.get(&KindName { group: api.group.to_owned(), kind: kind.to_owned(), version: api.version.to_owned() })
    }

    /// Drops the types and keywords that no kind uses.
    pub fn prune(&mut self) {
        let (mut objects, mut keywords) = (BTreeSet::new(), BTreeSet::new());
        let mut pending: Vec<_> = self.kinds.values().map(|kind| &kind.root).collect();
        while let Some(schema) = pending.pop() {
            keywords.extend(schema.keywords.clone());
            match &schema.of {
                Type::Map(inner) | Type::List(inner, _) => pending.push(inner),
                Type::Object(name) if objects.insert(name.clone()) => {
                    pending.extend(self.objects.get(name).into_iter().flat_map(Object::values));
                }
                _ => {}
            }
        }
        self.objects.retain(|name, _| objects.contains(name));
        self.keywords.retain(|name, _| keywords.contains(name));
    }
}

impl Schema {
    pub(super) fn new(of: Type, keywords: Option<String>) -> Self {
        Self { of, keywords, constraints: OnceLock::new(), bundled_object: OnceLock::new() }
    }

    pub(super) fn decode(text: &str) -> Self {
        match text.rsplit_once('@').filter(|(_, name)| name.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            Some((of, keywords)) => Self::new(Type::decode(of), Some(keywords.to_owned())),
            None => Self::new(Type::decode(text), None),
        }
    }
}

impl Type {
    fn decode(text: &str) -> Self {
        if let Some(inner) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            return Self::Map(Box::new(Schema::decode(inner)));
        }
        if let Some((inner, rule)) = text.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            let rule = match rule {
                "" => ListRule::Whole,
                "=" => ListRule::Set,
                keys => ListRule::Keys(keys.split(',').map(str::to_owned).collect()),
            };
            return Self::List(Box::new(Schema::decode(inner)), rule);
        }
        match text {
            "any" => Self::Any,
            "str" => Self::String,
            "int32" => Self::Int32,
            "int" => Self::Integer,
            "num" => Self::Number,
            "bool" => Self::Boolean,
            "int|str" => Self::IntOrString,
            "quantity" => Self::Quantity,
            name => Self::Object(name.to_owned()),
        }
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.of {
            Type::Any => f.write_str("any"),
            Type::String => f.write_str("str"),
            Type::Int32 => f.write_str("int32"),
            Type::Integer => f.write_str("int"),
            Type::Number => f.write_str("num"),
            Type::Boolean => f.write_str("bool"),
            Type::IntOrString => f.write_str("int|str"),
            Type::Quantity => f.write_str("quantity"),
            Type::Map(values) => write!(f, "{{{values}}}"),
            Type::List(items, ListRule::Whole) => write!(f, "[{items}]"),
            Type::List(items, ListRule::Set) => write!(f, "[{items}]="),
            Type::List(items, ListRule::Keys(keys)) => write!(f, "[{items}]{}", keys.join(",")),
            Type::Object(name) => f.write_str(name),
        }?;
        self.keywords.iter().try_for_each(|name| write!(f, "@{name}"))
    }
}

/// The start of the lines of a kind's versions. Each continues with `VERSION TYPE`.
pub(super) fn kind_prefix(dialect: Dialect, group: &str, kind: &str) -> String {
    [kinds_prefix(dialect), group, "/", kind, " "].concat()
}

/// The start of the lines of all kinds. Each continues with `GROUP/KIND`.
pub(super) fn kinds_prefix(dialect: Dialect) -> &'static str {
    if dialect == Dialect::BuiltIn { "built-in " } else { "custom " }
}

/// The start of an object's line, which continues with `FIELD:TYPE FIELD:TYPE`.
pub(super) fn object_prefix(name: &str) -> String {
    ["type ", name, " "].concat()
}

/// The start of the line of a set of keywords, which continues with their JSON.
pub(super) fn keywords_prefix(name: &str) -> String {
    ["keywords ", name, " "].concat()
}

pub(super) fn encode_object(object: &Object) -> String {
    object.iter().map(|(name, field)| format!("{name}:{field}")).collect::<Vec<_>>().join(" ")
}

pub(super) fn decode_object(fields: &str) -> Object {
    fields
        .split(' ')
        .filter_map(|field| field.rsplit_once(':'))
        .map(|(name, text)| (name.to_owned(), Schema::decode(text)))
        .collect()
}

/// The text that is bundled.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = self.kinds.iter().map(|(name, kind)| {
            format!("{}{} {}", kind_prefix(kind.dialect, &name.group, &name.kind), name.version, kind.root)
        });
        let objects = self.objects.iter().map(|(name, object)| object_prefix(name) + &encode_object(object));
        let keywords = self.keywords.iter().map(|(name, json)| keywords_prefix(name) + json);
        let mut lines: Vec<_> = kinds.chain(objects).chain(keywords).collect();
        lines.sort();
        lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
