//! What editors are told about the operations of an inline JSON patch.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::json;

use super::types::Target;
use crate::patch::{COMMON_MEMBERS, OPS};

pub(super) struct Operation;

/// The members that an operation must have if it takes them.
const REQUIRED: [&str; 3] = ["value", "from", "find"];

fn description_of(op: &str) -> &'static str {
    match op {
        "add" => "Adds a key or an item. It is refused where it would lose something.",
        "remove" => "Removes a key or an item.",
        "replace" => "Replaces a value, whatever is lost.",
        "move" => "Moves the value at `from`.",
        "copy" => "Copies the value at `from`, in this resource or in `source`.",
        "test" => "Fails unless the value is equal to `value`.",
        "merge" => "Merges `value` into what is there, as a strategic patch does.",
        "substitute" => "Replaces each match of `find` in a string.",
        "append" => "Adds to the end of a string or a list, unless it has that part.",
        "prepend" => "Adds to the start of a string or a list, unless it has that part.",
        _ => "",
    }
}

impl JsonSchema for Operation {
    fn schema_name() -> Cow<'static, str> {
        "Operation".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let names = OPS.map(|(op, _)| json!({"const": op, "description": description_of(op)}));
        let members = OPS.map(|(op, own)| {
            let required: Vec<_> = own.iter().filter(|member| REQUIRED.contains(member)).collect();
            let allowed = [&COMMON_MEMBERS, own].concat();
            json!({
                "if": {"properties": {"op": {"const": op}}, "required": ["op"]},
                "then": {"required": required, "propertyNames": {"enum": allowed}},
            })
        });
        let typed = |kind: &str, description: &str| json!({"type": kind, "description": description});
        json_schema!({
            "description": "One operation of a JSON patch.",
            "type": "object",
            "required": ["op", "path"],
            "properties": {
                "op": {"description": "What to do.", "oneOf": names},
                "path": typed("string", "A JSON pointer. In a list, a step may be `[name=app]`, `[=text]`, `[^=prefix]` or `*`."),
                "value": {"description": "Any value. `{$expr: …}` in it is computed. For `substitute`, `$1` is a group of `find`."},
                "from": typed("string", "The pointer to the value that is copied or moved."),
                "source": {
                    "description": "The one resource in which `from` is read.",
                    "allOf": [generator.subschema_for::<Target<'_>>()],
                },
                "find": typed("string", "A regular expression, in which `^` and `$` are the ends of a line."),
                "separator": typed("string", "What stands between the parts of a string. Without it, whole lines are added."),
                "when": {
                    "type": ["string", "boolean"],
                    "description": "A CEL condition. Each place where it is false is left out.",
                },
                "optional": typed("boolean", "Do nothing where the path is missing. On `test`: skip the resource if it fails."),
                "ifAbsent": typed("boolean", "Keep a value that is there already."),
                "after": typed("boolean", "Insert after the item that `path` names."),
                "all": typed("boolean", "A selector may fit several items or keys."),
            },
            "allOf": members,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operation_and_member_is_described() {
        let schema = Operation::json_schema(&mut SchemaGenerator::default());
        for (op, own) in OPS {
            assert!(!description_of(op).is_empty(), "{op}");
            for member in COMMON_MEMBERS.iter().chain(own) {
                assert!(schema.pointer(&format!("/properties/{member}/description")).is_some(), "{member}");
            }
        }
    }
}
