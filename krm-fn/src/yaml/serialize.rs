//! Builds a [`Node`] from any Rust value through serde.

use std::fmt::Display;

use serde::Serialize;
use serde::ser::{self, Error as _};

use super::deserialize::ShapeError;
use super::node::{Node, ScalarType};

impl Node {
    /// Builds a node from any value that serde can serialize. Fields keep their order, and enums are written as in JSON.
    ///
    /// This fails if the value's own `Serialize` does, or if a map has a key that is no string, number or boolean.
    ///
    /// ```
    /// # use krm_fn::yaml::Node;
    /// #[derive(serde::Serialize)]
    /// struct Port { name: &'static str, port: u16 }
    ///
    /// let ports = Node::from_serialize(&[Port { name: "http", port: 80 }])?;
    /// assert_eq!(ports.view().to_yaml(), "- name: http\n  port: 80\n");
    /// # Ok::<(), krm_fn::yaml::ShapeError>(())
    /// ```
    pub fn from_serialize(value: &(impl Serialize + ?Sized)) -> Result<Self, ShapeError> {
        value.serialize(Serializer)
    }
}

impl ser::Error for ShapeError {
    fn custom<T: Display>(message: T) -> Self {
        serde::de::Error::custom(message)
    }
}

type Result<T = Node, E = ShapeError> = std::result::Result<T, E>;

struct Serializer;

macro_rules! serialize_with {
    ($convert:expr => $($method:ident($type:ty))*) => {
        $(fn $method(self, value: $type) -> Result {
            Ok($convert(value))
        })*
    };
}

fn literal(value: impl Display) -> Node {
    Node::scalar(value.to_string(), ScalarType::Literal)
}

fn float(value: impl Display) -> Node {
    literal(value.to_string().replace("inf", ".inf").replace("NaN", ".nan"))
}

impl ser::Serializer for Serializer {
    type Ok = Node;
    type Error = ShapeError;
    type SerializeSeq = Collection;
    type SerializeTuple = Collection;
    type SerializeTupleStruct = Collection;
    type SerializeTupleVariant = Collection;
    type SerializeMap = Collection;
    type SerializeStruct = Collection;
    type SerializeStructVariant = Collection;

    serialize_with!(literal => serialize_bool(bool)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128));
    serialize_with!(float => serialize_f32(f32) serialize_f64(f64));
    serialize_with!(|text| Node::from(String::from(text)) => serialize_char(char) serialize_str(&str));

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        Ok(Node::list_of(bytes.iter().map(literal)))
    }

    fn serialize_none(self) -> Result {
        Ok(Node::null())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(Node::null())
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        Ok(Node::null())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, variant: &str, value: &T) -> Result {
        Ok(Node::from_iter([(variant, value.serialize(self)?)]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Collection> {
        Collection::new(Node::list(), None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Collection> {
        Collection::new(Node::list(), None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Collection> {
        Collection::new(Node::list(), None)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Collection> {
        Collection::new(Node::list(), Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Collection> {
        Collection::new(Node::map(), None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Collection> {
        Collection::new(Node::map(), None)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Collection> {
        Collection::new(Node::map(), Some(variant))
    }
}

/// A list or map that is being filled.
struct Collection {
    node: Node,
    /// The enum variant that the collection is the content of.
    variant: Option<&'static str>,
    /// The key of the next value.
    key: String,
}

impl Collection {
    fn new(node: Node, variant: Option<&'static str>) -> Result<Self> {
        Ok(Self { node, variant, key: String::new() })
    }

    fn finish(self) -> Result {
        Ok(match self.variant {
            Some(variant) => Node::from_iter([(variant, self.node)]),
            None => self.node,
        })
    }
}

/// serde has a separate trait, with the same two methods, for each kind of list and struct.
macro_rules! impl_collection {
    ($($trait:ident::$method:ident($($key:ident)?) => $add:ident,)*) => {
        $(impl ser::$trait for Collection {
            type Ok = Node;
            type Error = ShapeError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<()> {
                Node::from_serialize(value).map(|value| self.node.$add($($key,)? value))
            }

            fn end(self) -> Result {
                self.finish()
            }
        })*
    };
}

impl_collection! {
    SerializeSeq::serialize_element() => push,
    SerializeTuple::serialize_element() => push,
    SerializeTupleStruct::serialize_field() => push,
    SerializeTupleVariant::serialize_field() => push,
    SerializeStruct::serialize_field(key) => set,
    SerializeStructVariant::serialize_field(key) => set,
}

impl ser::SerializeMap for Collection {
    type Ok = Node;
    type Error = ShapeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let key = Node::from_serialize(key)?;
        let wrong_type = || ShapeError::custom(format_args!("expected a string as a key, found {}", key.kind()));
        self.key = key.view().as_text().ok_or_else(wrong_type)?.to_owned();
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        Node::from_serialize(value).map(|value| self.node.set(&self.key, value))
    }

    fn end(self) -> Result {
        self.finish()
    }
}
