//! The schema in a CustomResourceDefinition, which must be structural. Its patterns and CEL rules are not compiled.

use krm_fn::yaml::Kind;

use super::checks::unique_strings;
use super::{Field, Reason};

const TYPES: &[&str] = &["array", "boolean", "integer", "number", "object", "string"];
const PRESERVES_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
/// Keywords that need one type.
const TYPE_OF_KEYWORD: [(&str, &str); 3] =
    [(LIST_TYPE, "array"), ("x-kubernetes-map-type", "object"), ("x-kubernetes-embedded-resource", "object")];

pub(super) fn check(root: Field) {
    if !root.is_changed() {
        return;
    }
    root.get("type").one_of(&["object"]);
    let properties = root.get("properties");
    properties.get_path(&["apiVersion", "type"]).one_of(&["string"]);
    properties.get_path(&["kind", "type"]).one_of(&["string"]);
    let metadata = properties.get("metadata");
    metadata.get("type").one_of(&["object"]);
    let keywords = metadata.fields().filter(|(key, _)| !matches!(*key, "type" | "properties" | "default"));
    let others = metadata.get("properties").fields().filter(|(key, _)| !matches!(*key, "name" | "generateName"));
    for (_, field) in keywords.chain(others) {
        field.forbid("the schema of `metadata` may only restrict `name` and `generateName`");
    }
    check_node(root);
}

fn check_node(schema: Field) {
    if !schema.is_map() {
        return;
    }
    let is_untyped = |key| schema.get(key).is_true() || schema.get(key).is_placeholder();
    if !is_untyped(PRESERVES_UNKNOWN) && !is_untyped("x-kubernetes-int-or-string") {
        schema.require("type");
    }
    let kind = schema.get("type").one_of(TYPES).str_or("");
    if kind == Some("array") {
        schema.require_because("items", "an array needs it");
    }
    for (keyword, needed) in TYPE_OF_KEYWORD {
        let field = schema.get(keyword);
        if field.as_bool() != Some(false) && kind.is_some_and(|kind| kind != needed) {
            field.forbid(format!("is only for `type: {needed}`"));
        }
    }
    check_default(schema);
    check_list_keys(schema);
    let (properties, additional) = (schema.get("properties"), schema.get("additionalProperties"));
    if properties.len() > 0 && !additional.is_true() {
        additional.forbid("may not be combined with `properties`");
    }
    for (key, field) in schema.changed_fields() {
        match key {
            "properties" => field.changed_fields().for_each(|(_, property)| check_node(property)),
            "items" | "additionalProperties" => {
                field.invalid_if(!field.is_map() && (key == "items" || field.as_bool().is_none()), "must be a schema");
                check_node(field);
            }
            "allOf" | "anyOf" | "oneOf" | "not" => check_alternatives(key, field),
            "uniqueItems" => field.invalid_if(field.is_true(), "may not be true: use `x-kubernetes-list-type: set`"),
            PRESERVES_UNKNOWN => field.invalid_if(field.as_bool() == Some(false), "must be true or absent"),
            LIST_TYPE => _ = field.one_of(&["atomic", "set", "map"]),
            "x-kubernetes-map-type" => _ = field.one_of(&["atomic", "granular"]),
            "x-kubernetes-validations" => field.items().for_each(|rule| _ = rule.require("rule")),
            "$ref" | "definitions" | "dependencies" | "id" | "patternProperties" => field.forbid("is not supported"),
            _ => {}
        }
    }
}

/// Checks the schemas under `allOf` and its like, which may restrict values and may not declare them.
fn check_alternatives(keyword: &str, field: Field) {
    let types = field.items().map(|alternative| alternative.get("type").as_str());
    let is_int_or_string = keyword == "anyOf" && types.eq([Some("integer"), Some("string")]);
    if !is_int_or_string {
        field.items().chain([field]).for_each(check_restriction);
    }
}

fn check_restriction(schema: Field) {
    for (key, field) in schema.fields() {
        match key {
            "type" | "description" | "title" | "default" | "additionalProperties" if !field.is_placeholder() => {
                field.forbid("may not stand inside `allOf`, `anyOf`, `oneOf` or `not`");
            }
            "properties" => field.fields().for_each(|(_, property)| check_restriction(property)),
            "items" => check_restriction(field),
            "allOf" | "anyOf" | "oneOf" | "not" => check_alternatives(key, field),
            _ => {}
        }
    }
}

fn check_default(schema: Field) {
    let default = schema.get("default");
    let Some(value) = default.node() else { return };
    let fits = match schema.get("type").as_str() {
        Some("array") => value.kind() == Kind::List,
        Some("boolean") => value.kind() == Kind::Bool,
        Some("integer" | "number") => value.kind() == Kind::Number,
        Some("object") => value.kind() == Kind::Map,
        Some("string") => value.kind() == Kind::String,
        _ => true,
    };
    default.invalid_if(!fits, "must have the schema's type");
    let [number, minimum, maximum] = [default, schema.get("minimum"), schema.get("maximum")].map(Field::as_integer);
    let is_out_of_bounds =
        [minimum.zip(number), number.zip(maximum)].into_iter().flatten().any(|(low, high)| low > high);
    default.invalid_if(is_out_of_bounds, "must be within the schema's `minimum` and `maximum`");
    let choices = schema.get("enum");
    let is_choice = choices.items().any(|choice| choice.is_placeholder() || choice.node() == Some(value));
    default.invalid_if(choices.len() > 0 && !is_choice, "must be among the schema's `enum`");
}

fn check_list_keys(schema: Field) {
    let (keys, items) = (schema.get(LIST_KEYS), schema.get("items"));
    match schema.get(LIST_TYPE).str_or("") {
        Some("map") => _ = schema.require_because(LIST_KEYS, "a list of type `map` needs it"),
        Some(_) => {
            keys.forbid("is only for a list of type `map`");
            return;
        }
        None => return,
    }
    unique_strings(keys.items());
    for key in keys.items() {
        let Some(name) = key.as_str() else { continue };
        let property = items.get("properties").get(name);
        let is_required = items.get("required").items().any(|it| it.is_placeholder() || it.as_str() == Some(name));
        if !property.is_present() {
            key.report(Reason::NotFound, "the items have no such property");
        } else if !is_required && !property.get("default").is_present() {
            key.report(Reason::Invalid, "a key must be required, or have a default");
        }
    }
}
