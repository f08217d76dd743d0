//! What a schema demands of a value besides its type: the validation keywords of OpenAPI and of Kubernetes.

use krm_fn::yaml::{Node, NodeRef};

/// The keywords that limit one value, which may also stand inside `oneOf` and its like.
const VALUE_KEYWORDS: &[&str] = &[
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "pattern",
    "required",
];

pub(super) const PRESERVE_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(super) const VALIDATIONS: &str = "x-kubernetes-validations";
pub(super) const EMBEDDED_RESOURCE: &str = "x-kubernetes-embedded-resource";

/// The validation keywords of one schema.
#[derive(Debug, Default)]
pub(crate) struct Constraints {
    pub required: Vec<String>,
    pub allowed_values: Vec<Node>,
    pub format: Option<String>,
    pub pattern: Option<String>,
    pub minimum: Option<Limit>,
    pub maximum: Option<Limit>,
    pub multiple_of: Option<f64>,
    pub length: CountRange,
    pub item_count: CountRange,
    pub field_count: CountRange,
    pub default: Option<Node>,
    pub is_nullable: bool,
    /// For a map whose fields the schema does not list.
    pub must_be_map: bool,
    pub has_unique_items: bool,
    pub keeps_unknown_fields: bool,
    pub is_embedded_resource: bool,
    pub rules: Vec<CelRule>,
    pub all_of: Vec<Constraints>,
    pub any_of: Vec<Constraints>,
    pub one_of: Vec<Constraints>,
    pub not: Option<Box<Constraints>>,
    /// Only inside `oneOf` and its like. Elsewhere, fields and items have types of their own.
    pub fields: Vec<(String, Constraints)>,
    pub items: Option<Box<Constraints>>,
}

/// A lower or upper limit of a number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub value: f64,
    pub is_exclusive: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CountRange {
    pub min: Option<usize>,
    pub max: Option<usize>,
}

/// An entry of `x-kubernetes-validations`.
#[derive(Debug)]
pub(crate) struct CelRule {
    pub expression: String,
    pub message: Option<String>,
}

impl Constraints {
    pub(super) fn read(schema: NodeRef<'_>) -> Self {
        let text = |key| schema.get(key).and_then(NodeRef::as_text);
        let flag = |key| schema.get(key).and_then(NodeRef::as_bool) == Some(true);
        let number = |key| schema.get(key)?.as_number()?.parse::<f64>().ok();
        let items = |key| schema.get(key).into_iter().flat_map(NodeRef::items);
        let count = |key| text(key)?.parse().ok();
        let range = |min, max| CountRange { min: count(min), max: count(max) };
        let limit = |key, exclusive| Some(Limit { value: number(key)?, is_exclusive: flag(exclusive) });
        let nested = |key| schema.get(key).map(Self::read).map(Box::new);
        let rule = |entry: NodeRef<'_>| {
            let text = |key| entry.get(key).map(|value| value.text().trim().to_owned());
            Some(CelRule { expression: text("rule")?, message: text("message") })
        };
        let fields = schema.get("properties").into_iter().flat_map(NodeRef::fields);
        Self {
            required: items("required").map(|name| name.text().to_owned()).collect(),
            allowed_values: items("enum").map(NodeRef::to_node).collect(),
            format: text("format").map(str::to_owned),
            pattern: text("pattern").map(str::to_owned),
            minimum: limit("minimum", "exclusiveMinimum"),
            maximum: limit("maximum", "exclusiveMaximum"),
            multiple_of: number("multipleOf"),
            length: range("minLength", "maxLength"),
            item_count: range("minItems", "maxItems"),
            field_count: range("minProperties", "maxProperties"),
            default: schema.get("default").filter(|default| !default.is_null()).map(NodeRef::to_node),
            is_nullable: flag("nullable"),
            must_be_map: text("type") == Some("object"),
            has_unique_items: matches!(text(LIST_TYPE), Some("map" | "set")),
            keeps_unknown_fields: flag(PRESERVE_UNKNOWN_FIELDS),
            is_embedded_resource: flag(EMBEDDED_RESOURCE),
            rules: items(VALIDATIONS).filter_map(rule).collect(),
            all_of: items("allOf").map(Self::read).collect(),
            any_of: items("anyOf").map(Self::read).collect(),
            one_of: items("oneOf").map(Self::read).collect(),
            not: nested("not"),
            fields: fields.map(|(name, field)| (name.to_owned(), Self::read(field))).collect(),
            items: nested("items"),
        }
    }

    /// Whether there is an `allOf`, `anyOf`, `oneOf` or `not`.
    pub fn is_composed(&self) -> bool {
        !(self.all_of.is_empty() && self.any_of.is_empty() && self.one_of.is_empty() && self.not.is_none())
    }
}

/// Whether [`Constraints`] holds all that a keyword says about a value.
///
/// A `oneOf` whose branches differ only in something else, such as a `$ref`, would seem to match twice.
pub(super) fn is_understood(keyword: &str, value: NodeRef<'_>) -> bool {
    fn is_branch_understood(branch: NodeRef<'_>) -> bool {
        branch.fields().all(|(keyword, value)| match keyword {
            "properties" => value.children().all(is_branch_understood),
            "items" => is_branch_understood(value),
            _ => is_understood(keyword, value),
        })
    }
    match keyword {
        "allOf" | "anyOf" | "oneOf" => value.items().all(is_branch_understood),
        "not" => value.is_map() && is_branch_understood(value),
        _ => VALUE_KEYWORDS.contains(&keyword),
    }
}
