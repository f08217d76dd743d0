//! Whether a value has the type that its schema gives it.

use krm_fn::yaml::{Kind, Node, NodeRef};

use super::Failure;
use crate::schema::{Definition, Dialect, Type};
use crate::validate::quantity;
use crate::validate::violation::{Fix, Reason};

pub(super) fn check(node: NodeRef<'_>, schema: Definition<'_>) -> Option<Failure> {
    let of = schema.root.of;
    let must_be_map = || schema.root.constraints().is_some_and(|constraints| constraints.must_be_map);
    let wanted = match (of, node.kind()) {
        (Type::Any, Kind::Map) => return None,
        (Type::Any, _) => must_be_map().then_some("a map")?,
        // The server ignores `format: int32` in a CRD.
        (Type::Int32, Kind::Number) if schema.dialect == Dialect::BuiltIn && is_integer(node) => {
            let is_too_large = node.as_number()?.parse::<i32>().is_err();
            return is_too_large.then(|| Failure::new(Reason::Invalid, "must fit in a 32-bit integer"));
        }
        (Type::Quantity, Kind::String) => return check_quantity(node.text()),
        _ if has_type(node, of) => return None,
        (Type::String, _) => "a string",
        (Type::Int32 | Type::Integer, _) => "an integer",
        (Type::Number, _) => "a number",
        (Type::Boolean, _) => "a boolean",
        (Type::IntOrString, _) => "an integer or a string",
        (Type::Quantity, _) => "a quantity",
        (Type::Map(_) | Type::Object(_), _) => "a map",
        (Type::List(..), _) => "a list",
    };
    Some(Failure::new(Reason::WrongType, wanted).with_fix(converted(node, schema).map(Fix::Value)))
}

fn has_type(node: NodeRef<'_>, of: &Type) -> bool {
    match (of, node.kind()) {
        (Type::Int32 | Type::Integer | Type::IntOrString, Kind::Number) => is_integer(node),
        (Type::Any, _)
        | (Type::String | Type::IntOrString | Type::Quantity, Kind::String)
        | (Type::Number | Type::Quantity, Kind::Number)
        | (Type::Boolean, Kind::Bool)
        | (Type::Map(_) | Type::Object(_), Kind::Map)
        | (Type::List(..), Kind::List) => true,
        _ => false,
    }
}

fn is_integer(number: NodeRef<'_>) -> bool {
    number.as_number().is_some_and(|text| text.parse::<i64>().is_ok())
}

fn check_quantity(text: &str) -> Option<Failure> {
    quantity::parse(text).is_none().then(|| {
        Failure::new(Reason::Invalid, "must be a quantity, such as 100m, 2 or 512Mi")
            .with_fix(quantity::correct(text).map(|meant| Fix::Value(meant.into())))
    })
}

/// The same value in the type that is wanted, if only quotes or a dash are in the way.
fn converted(node: NodeRef<'_>, schema: Definition<'_>) -> Option<Node> {
    let of = schema.root.of;
    match (of, node.kind()) {
        (Type::Int32 | Type::Integer | Type::Number | Type::Boolean, Kind::String) => {
            let text = node.text().trim();
            // Without its quotes, `"010"` would be octal.
            let is_plain = |number: &Node| number.view().as_number().is_none_or(|decimal| decimal == text);
            let unquoted = match (text.to_ascii_lowercase().as_str(), text.parse::<i64>()) {
                ("true" | "yes" | "on", _) => Node::from(true),
                ("false" | "no" | "off", _) => Node::from(false),
                (_, Ok(number)) if number.to_string() == text => Node::from(number),
                _ => Node::parse(text).ok().filter(|parsed| parsed.kind() == Kind::Number).filter(is_plain)?,
            };
            has_type(unquoted.view(), of).then_some(unquoted)
        }
        (Type::String | Type::IntOrString, Kind::Number | Kind::Bool) => Some(node.text().into()),
        // A command with spaces in it is several items, and only its author knows which.
        (Type::List(..), _) if !node.text().contains(char::is_whitespace) => {
            has_type(node, schema.root.item()?.of).then(|| Node::list_of([node]))
        }
        (_, Kind::List) if node.len() == 1 => node.item(0).filter(|item| has_type(*item, of)).map(NodeRef::to_node),
        _ => None,
    }
}
