//! The CEL rules of CRDs. Only a rule that a change can affect is compiled.

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::NodeRef;

use super::{Failure, Versions, defaults, formats};
use crate::expression::{Rule, Value};
use crate::schema::{CelRule, Layer, Type};
use crate::validate::placeholder::is_placeholder;
use crate::validate::violation::Reason;

/// How often a default may be filled in inside another. A schema that refers to itself would go on for ever.
const MAX_NESTED_DEFAULTS: usize = 6;

/// A rule that could not be evaluated, and so was not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SkippedRule {
    pub expression: String,
    /// It quotes nothing of the resource.
    pub cause: String,
}

#[derive(Default)]
pub(in crate::validate) struct CelRules {
    compiled: HashMap<String, Result<Rule, String>>,
    pub skipped: Vec<SkippedRule>,
}

impl CelRules {
    pub(super) fn check(&mut self, rules: &[CelRule], value: Versions<'_>, schema: Layer<'_>) -> Vec<Failure> {
        let mut this = None;
        let mut failures = Vec::new();
        let changed = if rules.is_empty() { None } else { changed_names(value, schema) };
        let may_fail = |rule: &&CelRule| changed.as_ref().is_none_or(|names| is_affected(&rule.expression, names));
        for CelRule { expression, message } in rules.iter().filter(may_fail) {
            if !self.compiled.contains_key(expression) {
                self.compiled.insert(expression.clone(), Rule::compile(expression).map_err(|error| error.to_string()));
            }
            let holds = self.compiled[expression].as_ref().map_err(String::clone).and_then(|rule| {
                rule.holds(this.get_or_insert_with(|| to_value(value.node, Some(schema), 0)))
                    .map_err(|error| error.to_string())
            });
            match holds {
                Ok(true) => {}
                _ if reads_placeholder(expression, value.node) => {}
                Ok(false) => {
                    let detail = message.clone().unwrap_or_else(|| format!("failed rule: {expression}"));
                    failures
                        .push(Failure::new(Reason::Invalid, detail.split_whitespace().collect::<Vec<_>>().join(" ")));
                }
                Err(cause) => self.skipped.push(SkippedRule { expression: expression.clone(), cause }),
            }
        }
        failures
    }
}

/// The first word of each field that differs between the versions of an object. `None` if any rule may be affected.
fn changed_names<'n>(value: Versions<'n>, schema: Layer<'_>) -> Option<HashSet<&'n str>> {
    let other = value.other.filter(|other| other.is_map() && matches!(schema.of, Type::Object(_)))?;
    let changed = |a: NodeRef<'n>, b: NodeRef<'n>| {
        a.fields().filter(move |&(key, field)| b.get(key).is_none_or(|same| !same.is(field)))
    };
    Some(changed(value.node, other).chain(changed(other, value.node)).map(|(key, _)| first_word(key)).collect())
}

/// A rule on an object is affected only by the fields that it names, unless it uses the object as a whole.
fn is_affected(expression: &str, changed_names: &HashSet<&str>) -> bool {
    let uses_whole = expression.split("self").skip(1).any(|rest| !rest.starts_with('.'));
    uses_whole || changed_names.contains("") || words(expression).any(|word| changed_names.contains(word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_ascii_alphanumeric())
}

/// CEL escapes the other characters of a field's name, so only its first word is sure to appear.
fn first_word(key: &str) -> &str {
    words(key).next().unwrap_or(key)
}

fn may_name(expression: &str, key: &str) -> bool {
    expression.contains(first_word(key))
}

fn reads_placeholder(expression: &str, node: NodeRef<'_>) -> bool {
    let names_a_field = node.fields().any(|(key, _)| may_name(expression, key));
    let is_read = |(key, _): &(&str, _)| !names_a_field || may_name(expression, key);
    is_placeholder(node.text())
        || node.items().any(|item| reads_placeholder(expression, item))
        || node.fields().filter(is_read).any(|(key, field)| is_placeholder(key) || reads_placeholder(expression, field))
}

/// The value as the server gives it to a rule: with defaults, and in the types that the schema's formats name.
fn to_value(node: NodeRef<'_>, schema: Option<Layer<'_>>, nested_defaults: usize) -> Value {
    let typed = schema.and_then(|layer| match layer.of {
        Type::Object(_) | Type::Map(_) if node.is_map() => {
            let stated = defaults::stated_fields(node, schema).map(|field| (field, nested_defaults));
            let added = defaults::added_fields(node, schema.filter(|_| nested_defaults < MAX_NESTED_DEFAULTS));
            let fields = stated.chain(added.map(|field| (field, nested_defaults + 1)));
            Some(Value::map(fields.map(|((key, field), nested)| (key, to_value(field, layer.field(key), nested)))))
        }
        Type::List(..) if node.is_list() => {
            Some(Value::list(node.items().map(|item| to_value(item, layer.item(), nested_defaults))))
        }
        Type::Number => node.as_number()?.parse().ok().map(Value::double),
        Type::String => match layer.constraints()?.format.as_deref()? {
            "byte" => formats::decode_base64(node.as_str()?).map(Value::bytes),
            "duration" => Value::duration(node.as_str()?),
            "date" => Value::timestamp(&format!("{}T00:00:00Z", node.as_str()?)),
            "date-time" => Value::timestamp(node.as_str()?),
            _ => None,
        },
        _ => None,
    });
    typed.unwrap_or_else(|| Value::of(node))
}
