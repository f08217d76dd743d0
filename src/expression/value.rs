//! Values. A map or list of a resource stays in the YAML tree, and is read only as far as an expression goes into it.

use std::collections::HashMap;
use std::sync::Arc;

use krm_fn::yaml::{Kind, Node, NodeRef};
use kube_cel::cel::objects::{Key, Map, Opaque, OptionalValue};
use kube_cel::cel::{self, Value as Cel};

use super::budget::Budget;
use super::error::EvaluationError;

pub(super) type Evaluated<T = Value> = Result<T, EvaluationError>;

/// What an expression reads and computes. A clone shares it.
#[derive(Clone, Debug)]
pub struct Value(pub(super) Cel);

/// A map or list in the YAML tree.
#[derive(Debug, PartialEq, Eq)]
struct Tree(Node);

impl Opaque for Tree {
    fn runtime_type_name(&self) -> &str {
        "yaml"
    }
}

impl Value {
    pub(super) const NULL: Self = Self(Cel::Null);

    /// A value of the tree, which is not copied.
    pub fn of(node: NodeRef<'_>) -> Self {
        match node.kind() {
            Kind::Null => Self::NULL,
            Kind::Bool => Self::bool(node.as_bool() == Some(true)),
            Kind::Number => Self::number(node),
            Kind::String => Self::string(node.text()),
            Kind::List | Kind::Map => Self(Cel::Opaque(Arc::new(Tree(node.to_node())))),
        }
    }

    fn number(node: NodeRef<'_>) -> Self {
        let decimal = node.as_number().unwrap_or_default();
        match decimal.parse() {
            Ok(integer) if !node.text().contains('.') => Self(Cel::Int(integer)),
            _ => Self::double(decimal.replace(".inf", "inf").parse().unwrap_or(f64::NAN)),
        }
    }

    /// A `double`.
    pub fn double(number: f64) -> Self {
        Self(Cel::Float(number))
    }

    /// `bytes`.
    pub fn bytes(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }

    /// A duration such as `1h30m`.
    pub fn duration(text: &str) -> Option<Self> {
        // The library passes over what follows the last unit, and adds up any number of parts unchecked.
        let is_whole = text == "0" || (text.len() <= 64 && text.ends_with(['h', 'm', 's']));
        let has_only_units = text.chars().all(|character| "0123456789.+-hmsun".contains(character));
        cel::functions::duration(Arc::new(text.into())).ok().filter(|_| is_whole && has_only_units).map(Self)
    }

    /// A time in RFC 3339.
    pub fn timestamp(text: &str) -> Option<Self> {
        cel::functions::timestamp(Arc::new(text.into())).ok().map(Self)
    }

    /// A list.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self(Cel::List(Arc::new(items.into_iter().map(|item| item.0).collect())))
    }

    /// A map.
    pub fn map<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::keyed(fields.into_iter().map(|(key, value)| (key.into(), value.0)).collect())
    }

    fn keyed(entries: HashMap<Key, Cel>) -> Self {
        Self(Cel::Map(Map { map: Arc::new(entries) }))
    }

    /// A map that an expression builds.
    pub(super) fn of_entries(entries: Vec<(Self, Self)>, budget: &mut Budget) -> Evaluated {
        let mut map = HashMap::with_capacity(entries.len());
        for (key, value) in entries {
            budget.spend_bytes(key.byte_length())?;
            if map.insert(key.to_key()?, value.0).is_some() {
                return Err(EvaluationError::RepeatedKey);
            }
        }
        Ok(Self::keyed(map))
    }

    pub(super) fn bool(value: bool) -> Self {
        Self(Cel::Bool(value))
    }

    pub(super) fn count(count: usize) -> Self {
        Self(Cel::Int(count as i64))
    }

    pub(super) fn string(text: impl Into<String>) -> Self {
        Self(text.into().into())
    }

    pub(super) fn optional(value: Option<Self>) -> Self {
        Self(Cel::Opaque(Arc::new(value.map_or_else(OptionalValue::none, |value| OptionalValue::of(value.0)))))
    }

    /// The type that a name such as `string` stands for.
    pub(super) fn type_named(name: &str) -> Option<Self> {
        const TYPES: &[&str] =
            &["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];
        TYPES.contains(&name).then(|| Self::type_value(name.trim_end_matches("_type")))
    }

    /// The library has no value for a type. It has one for a function, which is compared by name and otherwise unused.
    pub(super) fn type_value(name: &str) -> Self {
        Self(Cel::Function(Arc::new(name.into()), None))
    }

    pub(super) fn type_name(&self) -> &'static str {
        match &self.0 {
            _ if self.is_list() => "list",
            _ if self.is_map() => "map",
            Cel::Null => "null",
            Cel::Bool(_) => "bool",
            Cel::Int(_) => "int",
            Cel::UInt(_) => "uint",
            Cel::Float(_) => "double",
            Cel::String(_) => "string",
            Cel::Bytes(_) => "bytes",
            Cel::Duration(_) => "duration",
            Cel::Timestamp(_) => "timestamp",
            Cel::Opaque(opaque) => {
                let name = opaque.runtime_type_name().to_lowercase();
                let known = ["optional", "quantity", "semver", "url", "cidr", "ip", "format"];
                known.into_iter().find(|known| name.contains(known)).unwrap_or("object")
            }
            _ => "type",
        }
    }

    pub(super) fn as_tree(&self) -> Option<NodeRef<'_>> {
        if let Cel::Opaque(opaque) = &self.0 { opaque.downcast_ref::<Tree>().map(|tree| tree.0.view()) } else { None }
    }

    /// `None` if this is no optional.
    pub(super) fn as_optional(&self) -> Option<Option<Self>> {
        let Cel::Opaque(opaque) = &self.0 else { return None };
        opaque.downcast_ref::<OptionalValue>().map(|optional| optional.value().cloned().map(Self))
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Cel::String(text) = &self.0 { Some(text) } else { None }
    }

    pub(super) fn as_int(&self) -> Option<i64> {
        match self.0 {
            Cel::Int(number) => Some(number),
            Cel::UInt(number) => number.try_into().ok(),
            _ => None,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.0, Cel::Null)
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.0, Cel::List(_)) || self.as_tree().is_some_and(NodeRef::is_list)
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self.0, Cel::Map(_)) || self.as_tree().is_some_and(NodeRef::is_map)
    }

    /// The length of a string or of bytes, and otherwise 0.
    pub(super) fn byte_length(&self) -> usize {
        match &self.0 {
            Cel::String(text) => text.len(),
            Cel::Bytes(bytes) => bytes.len(),
            _ => 0,
        }
    }

    /// How many items or entries there are.
    pub(super) fn len(&self) -> usize {
        match &self.0 {
            Cel::List(items) => items.len(),
            Cel::Map(map) => map.map.len(),
            _ => self.as_tree().map_or(0, NodeRef::len),
        }
    }

    pub(super) fn to_condition(&self) -> Evaluated<bool> {
        match self.0 {
            Cel::Bool(value) => Ok(value),
            _ => Err(EvaluationError::NotACondition { found: self.type_name() }),
        }
    }

    fn to_key(&self) -> Evaluated<Key> {
        self.0.clone().try_into().map_err(|_| wrong_types("a map's key", [self]))
    }

    fn read(node: NodeRef<'_>, budget: &mut Budget) -> Evaluated {
        budget.spend_bytes(node.text().len())?;
        Ok(Self::of(node))
    }

    /// The value under a key of a map, or at an index of a list.
    pub(super) fn get(&self, key: &Self, budget: &mut Budget) -> Evaluated<Option<Self>> {
        budget.spend_bytes(key.byte_length())?;
        let index = || match key.as_int() {
            Some(index) => Ok(usize::try_from(index).unwrap_or(usize::MAX)),
            None => Err(wrong_types("[]", [self, key])),
        };
        let node = match (&self.0, self.as_tree()) {
            (Cel::List(items), _) => return Ok(items.get(index()?).cloned().map(Self)),
            (Cel::Map(map), _) => return Ok(map.get(&key.to_key()?).cloned().map(Self)),
            (_, Some(list)) if list.is_list() => list.item(index()?),
            (_, Some(map)) => map.get(&key.to_key()?.to_string()),
            _ => return Err(wrong_types("[]", [self, key])),
        };
        node.map(|node| Self::read(node, budget)).transpose()
    }

    /// A list's items.
    pub(super) fn items(&self, budget: &mut Budget) -> Evaluated<Vec<Self>> {
        budget.spend(self.len())?;
        match &self.0 {
            Cel::List(items) => Ok(items.iter().cloned().map(Self).collect()),
            _ => self.as_tree().into_iter().flat_map(NodeRef::items).map(|item| Self::read(item, budget)).collect(),
        }
    }

    /// A map's keys and values, sorted by key so that every run sees the same order.
    pub(super) fn entries(&self, budget: &mut Budget) -> Evaluated<Vec<(Self, Self)>> {
        budget.spend(self.len() * 2)?;
        let mut entries: Vec<(Key, Self)> = match &self.0 {
            Cel::Map(map) => map.map.iter().map(|(key, value)| (key.clone(), Self(value.clone()))).collect(),
            _ => (self.as_tree().into_iter().flat_map(NodeRef::fields))
                .map(|(key, value)| Ok((key.into(), Self::read(value, budget)?)))
                .collect::<Evaluated<_>>()?,
        };
        budget.spend_bytes(entries.iter().map(|(key, _)| Self(key.into()).byte_length()).sum())?;
        entries.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
        Ok(entries.into_iter().map(|(key, value)| (Self(key.into()), value)).collect())
    }

    /// A copy that holds no part of the tree, for the library.
    pub(super) fn to_library(&self, depth: usize, budget: &mut Budget) -> Evaluated {
        budget.visit(depth)?;
        budget.spend_bytes(self.byte_length())?;
        if self.is_list() {
            let items = self.items(budget)?.into_iter().map(|item| item.to_library(depth + 1, budget));
            Ok(Self::list(items.collect::<Evaluated<Vec<_>>>()?))
        } else if self.is_map() {
            let entries = self.entries(budget)?.into_iter();
            let entries = entries.map(|(key, value)| Ok((key, value.to_library(depth + 1, budget)?)));
            Self::of_entries(entries.collect::<Evaluated<_>>()?, budget)
        } else if let Some(Some(value)) = self.as_optional() {
            Ok(Self::optional(Some(value.to_library(depth + 1, budget)?)))
        } else if matches!(self.0, Cel::Function(..)) {
            Ok(Self::string(self.type_name()))
        } else {
            Ok(self.clone())
        }
    }

    pub(super) fn to_node(&self, budget: &mut Budget) -> Evaluated<Node> {
        self.nested_node(0, budget)
    }

    fn nested_node(&self, depth: usize, budget: &mut Budget) -> Evaluated<Node> {
        budget.visit(depth)?;
        budget.spend_bytes(self.byte_length())?;
        let number = |text: String| Node::number(&text).ok_or(EvaluationError::Arithmetic);
        match (&self.0, self.as_tree()) {
            (_, Some(node)) => sorted(node, depth, budget),
            (Cel::Null, _) => Ok(Node::null()),
            (Cel::Bool(value), _) => Ok((*value).into()),
            (Cel::Int(value), _) => Ok((*value).into()),
            (Cel::UInt(value), _) => number(value.to_string()),
            (Cel::Float(value), _) => number(value.to_string()),
            (Cel::String(text), _) => Ok(text.as_str().into()),
            (Cel::List(_), _) => {
                let items = self.items(budget)?.into_iter().map(|item| item.nested_node(depth + 1, budget));
                Ok(Node::list_of(items.collect::<Evaluated<Vec<_>>>()?))
            }
            (Cel::Map(_), _) => (self.entries(budget)?.into_iter())
                .map(|(key, value)| Ok((key.to_key()?.to_string(), value.nested_node(depth + 1, budget)?)))
                .collect(),
            _ => match self.as_optional() {
                Some(value) => value.ok_or(EvaluationError::NoValue)?.nested_node(depth + 1, budget),
                None => Err(EvaluationError::NotYaml { found: self.type_name() }),
            },
        }
    }
}

/// A part of the tree with sorted keys and without comments. Numbers keep their spelling and all of their digits.
fn sorted(node: NodeRef<'_>, depth: usize, budget: &mut Budget) -> Evaluated<Node> {
    budget.visit(depth)?;
    match node.kind() {
        Kind::List => {
            let items = node.items().map(|item| sorted(item, depth + 1, budget));
            Ok(Node::list_of(items.collect::<Evaluated<Vec<_>>>()?))
        }
        Kind::Map => {
            let mut fields: Vec<_> = node.fields().collect();
            budget.spend_bytes(fields.iter().map(|(key, _)| key.len()).sum())?;
            fields.sort_unstable_by_key(|&(key, _)| key);
            fields.into_iter().map(|(key, value)| Ok((key, sorted(value, depth + 1, budget)?))).collect()
        }
        Kind::Number => Node::number(node.text()).ok_or(EvaluationError::Arithmetic),
        _ => Value::of(node).nested_node(depth, budget),
    }
}

pub(super) fn wrong_types<'a>(operation: &str, operands: impl IntoIterator<Item = &'a Value>) -> EvaluationError {
    EvaluationError::Types { operation: operation.into(), found: operands.into_iter().map(Value::type_name).collect() }
}
