//! Reads a value into a Rust type through serde, with errors that point at a node and quote no value.

use std::cell::RefCell;
use std::fmt::Display;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::node::Node;
use super::scalar::Kind;
use super::view::{Fields, Items, NodeRef};

/// A value that does not have the shape of the type that was asked for.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{message}", field.as_ref().map(|field| format!("`{field}`: ")).unwrap_or_default())]
pub struct ShapeError {
    /// What is wrong.
    pub message: String,
    /// The nearest key above the value.
    pub field: Option<String>,
    /// The value.
    pub node: Option<Node>,
}

/// A key that the struct it was read into does not have.
#[derive(Clone, Debug)]
pub struct UnknownField {
    /// The key.
    pub key: Node,
    /// The fields that the struct has.
    pub expected: &'static [&'static str],
}

impl<'a> NodeRef<'a> {
    /// Reads the value into `T`. Any scalar serves as a string, and null as an empty map or list.
    ///
    /// ```
    /// # use krm_fn::yaml::Node;
    /// #[derive(serde::Deserialize)]
    /// struct Image { name: String, tag: String }
    ///
    /// let image: Image = Node::parse("{name: shop, tag: 1.10}")?.view().deserialize()?;
    /// assert_eq!((image.name.as_str(), image.tag.as_str()), ("shop", "1.10"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn deserialize<T: Deserialize<'a>>(self) -> Result<T, ShapeError> {
        self.deserialize_checked().0
    }

    /// Like [`NodeRef::deserialize`], and also lists the keys that are not fields of their struct.
    pub fn deserialize_checked<T: Deserialize<'a>>(self) -> (Result<T, ShapeError>, Vec<UnknownField>) {
        let unknown = RefCell::default();
        let result = Reader { node: self, unknown: &unknown }.read(std::marker::PhantomData);
        (result, unknown.into_inner())
    }
}

impl de::Error for ShapeError {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), field: None, node: None }
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let found = match found {
            de::Unexpected::Unit => Kind::Null,
            de::Unexpected::Bool(_) => Kind::Bool,
            de::Unexpected::Unsigned(_) | de::Unexpected::Signed(_) | de::Unexpected::Float(_) => Kind::Number,
            de::Unexpected::Seq => Kind::List,
            de::Unexpected::Map => Kind::Map,
            _ => Kind::String,
        };
        Self::custom(format_args!("expected {expected}, found {found}"))
    }

    fn invalid_value(_: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::custom(format_args!("expected {expected}"))
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self::custom(format_args!("expected one of `{}`", expected.join("`, `")))
    }
}

#[derive(Clone, Copy)]
struct Reader<'de, 'run> {
    node: NodeRef<'de>,
    unknown: &'run RefCell<Vec<UnknownField>>,
}

impl<'de> Reader<'de, '_> {
    fn read<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ShapeError> {
        seed.deserialize(self).map_err(|error| ShapeError {
            field: error.field.or_else(|| self.node.key().map(|key| key.text().to_owned())),
            node: error.node.or_else(|| Some(self.node.to_node())),
            message: error.message,
        })
    }

    fn require(self, kind: Kind) -> Result<(), ShapeError> {
        match self.node.kind() {
            found if found == kind || found == Kind::Null => Ok(()),
            found => Err(de::Error::custom(format_args!("expected {kind}, found {found}"))),
        }
    }
}

impl<'de> de::Deserializer<'de> for Reader<'de, '_> {
    type Error = ShapeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        match self.node.kind() {
            Kind::Null => visitor.visit_unit(),
            Kind::Bool => visitor.visit_bool(self.node.as_bool() == Some(true)),
            Kind::String => visitor.visit_borrowed_str(self.node.text()),
            Kind::List => self.deserialize_seq(visitor),
            Kind::Map => self.deserialize_map(visitor),
            Kind::Number => {
                let number = self.node.as_number().unwrap_or_default();
                match (number.parse(), number.parse()) {
                    (Ok(unsigned), _) => visitor.visit_u64(unsigned),
                    (_, Ok(signed)) => visitor.visit_i64(signed),
                    _ => visitor.visit_f64(number.replace(".inf", "inf").parse().unwrap_or(f64::NAN)),
                }
            }
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        match self.node.as_text() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, ShapeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        self.require(Kind::List)?;
        visitor.visit_seq(ItemReader { items: self.node.items(), parent: self })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        self.require(Kind::Map)?;
        visitor.visit_map(FieldReader { fields: self.node.fields(), value: self })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        expected: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ShapeError> {
        let mut fields = self.node.fields();
        let keys = std::iter::from_fn(|| fields.next_entry()).map(|(key, _)| key);
        let unknown =
            keys.filter(|key| !expected.contains(&key.text())).map(|key| UnknownField { key: key.to_node(), expected });
        self.unknown.borrow_mut().extend(unknown);
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ShapeError> {
        match self.node.is_map() {
            true => visitor.visit_enum(de::value::MapAccessDeserializer::new(FieldReader {
                fields: self.node.fields(),
                value: self,
            })),
            false => visitor.visit_enum(BorrowedStrDeserializer::new(self.node.text())),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}

struct ItemReader<'de, 'run> {
    items: Items<'de>,
    parent: Reader<'de, 'run>,
}

impl<'de> de::SeqAccess<'de> for ItemReader<'de, '_> {
    type Error = ShapeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ShapeError> {
        self.items.next().map(|node| Reader { node, ..self.parent }.read(seed)).transpose()
    }
}

struct FieldReader<'de, 'run> {
    fields: Fields<'de>,
    /// Points at the value of the key that was read last.
    value: Reader<'de, 'run>,
}

impl<'de> de::MapAccess<'de> for FieldReader<'de, '_> {
    type Error = ShapeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ShapeError> {
        let Some((key, value)) = self.fields.next() else { return Ok(None) };
        self.value.node = value;
        seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ShapeError> {
        self.value.read(seed)
    }
}
