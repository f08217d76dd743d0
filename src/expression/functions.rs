//! Which functions exist, and those that are answered here: the library lacks them, or differs from Kubernetes.

use std::cmp::Ordering;

use kube_cel::cel::Value as Cel;

use super::budget::Budget;
use super::error::{EvaluationError, SyntaxCause};
use super::library;
use super::operators::{Operator, compare};
use super::value::{Evaluated, Value, wrong_types};
use crate::nearest::near_miss;

/// The functions by their number of arguments, a receiver included.
const BY_ARGUMENT_COUNT: [&str; 5] = [
    "optional.none format.dns1123Label format.dns1123Subdomain format.dns1035Label format.dns1035LabelPrefix
     format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.qualifiedName format.labelValue format.uri
     format.uuid format.byte format.date format.datetime",
    "size type dyn bool int uint double string bytes duration timestamp
     optional.of optional.ofNonZeroValue value hasValue
     getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek getHours getMinutes getSeconds getMilliseconds
     lowerAscii upperAscii trim join reverse strings.quote base64.decode base64.encode jsonpatch.escapeKey
     isSorted sum min max sort flatten distinct first last lists.range
     quantity isQuantity isInteger asInteger asApproximateFloat sign semver isSemver major minor patch format.named
     url isURL getScheme getHost getHostname getPort getEscapedPath getQuery
     ip isIP ip.isCanonical family isLoopback isUnspecified isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast
     cidr isCIDR prefixLength masked
     math.ceil math.floor math.round math.trunc math.abs math.sign math.isInf math.isNaN math.isFinite math.bitNot
     math.sqrt",
    "contains startsWith endsWith charAt indexOf lastIndexOf split substring join format flatten
     sets.contains sets.equivalent sets.intersects add sub isGreaterThan isLessThan compareTo semver isSemver validate
     containsIP containsCIDR math.bitAnd math.bitOr math.bitXor math.bitShiftLeft math.bitShiftRight",
    "indexOf lastIndexOf replace split substring slice",
    "replace",
];

/// These take any number of arguments but none.
const VARIADIC: &str = "math.greatest math.least";

/// These are compiled to terms of their own when they have the right number of arguments.
const SPECIAL_FORMS: &str = "has all exists exists_one existsOne map filter transformList transformMap
    transformMapEntry sortBy optMap optFlatMap or orValue cel.bind matches find findAll";

/// What other languages call a function, and its name in CEL.
const SYNONYMS: [(&str, &str); 12] = [
    ("len", "size"),
    ("length", "size"),
    ("lower", "lowerAscii"),
    ("toLowerCase", "lowerAscii"),
    ("upper", "upperAscii"),
    ("toUpperCase", "upperAscii"),
    ("str", "string"),
    ("toString", "string"),
    ("includes", "contains"),
    ("replaceAll", "replace"),
    ("default", "orValue"),
    ("any", "exists"),
];

fn names() -> impl Iterator<Item = &'static str> {
    BY_ARGUMENT_COUNT.into_iter().chain([VARIADIC, SPECIAL_FORMS]).flat_map(str::split_whitespace)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Function(&'static str);

impl Function {
    pub const NOT: Self = Self("!");
    pub const NEGATE: Self = Self("-");

    pub fn is_size(self) -> bool {
        self.0 == "size"
    }

    pub fn named(name: &str, count: usize) -> Result<Self, SyntaxCause> {
        let fitting = BY_ARGUMENT_COUNT.get(count).copied().into_iter().chain((count > 0).then_some(VARIADIC));
        if let Some(found) = fitting.flat_map(str::split_whitespace).find(|&known| known == name) {
            Ok(Self(found))
        } else if names().any(|known| known == name) {
            Err(SyntaxCause::ArgumentCount { name: name.into() })
        } else {
            let synonym = SYNONYMS.iter().find(|(other, _)| *other == name).map(|&(_, ours)| ours);
            Err(SyntaxCause::UnknownFunction {
                name: name.into(),
                nearest: synonym.or_else(|| near_miss(name, names())),
            })
        }
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = (&'static str, usize)> {
        let lists = BY_ARGUMENT_COUNT.into_iter().enumerate().chain([(2, VARIADIC)]);
        lists.flat_map(|(count, names)| names.split_whitespace().map(move |name| (name, count)))
    }

    /// Whether some function's name starts with this word and a dot.
    pub fn is_namespace(word: &str) -> bool {
        names().any(|name| name.split_once('.').is_some_and(|(prefix, _)| prefix == word))
    }

    pub fn apply(self, arguments: &[Value], budget: &mut Budget) -> Evaluated {
        budget.spend_bytes(arguments.iter().map(Value::byte_length).sum())?;
        let own = match arguments {
            [value] => self.apply_to_one(value, budget)?,
            [text, other, ..] => self.apply_to_text(text, other),
            [] => None,
        };
        match own {
            Some(value) => Ok(value),
            None if matches!(
                self.0,
                "contains" | "startsWith" | "endsWith" | "size" | "sort" | "sum" | "bool" | "-"
            ) =>
            {
                Err(wrong_types(self.0, arguments))
            }
            None => library::call(self.0, arguments, budget),
        }
    }

    fn apply_to_one(self, value: &Value, budget: &mut Budget) -> Evaluated<Option<Value>> {
        let unusable = || EvaluationError::Argument { function: self.0 };
        Ok(Some(match (self.0, &value.0) {
            ("!", _) => Value::bool(!value.to_condition()?),
            ("-", Cel::Int(number)) => Value(Cel::Int(number.checked_neg().ok_or(EvaluationError::Arithmetic)?)),
            ("-", Cel::Float(number)) => Value::double(-number),
            ("size", Cel::String(text)) => Value::count(text.chars().count()),
            ("size", Cel::Bytes(bytes)) => Value::count(bytes.len()),
            ("size", _) if value.is_list() || value.is_map() => Value::count(value.len()),
            ("type", _) => Value::type_value(value.type_name()),
            ("dyn", _) | ("bool", Cel::Bool(_)) | ("bytes", Cel::Bytes(_)) => value.clone(),
            ("bool", Cel::String(text)) => match text.as_str() {
                "1" | "t" | "true" | "True" | "TRUE" => Value::bool(true),
                "0" | "f" | "false" | "False" | "FALSE" => Value::bool(false),
                _ => return Err(unusable()),
            },
            ("int" | "uint", Cel::Float(number)) if number.is_nan() => return Err(unusable()),
            ("int", Cel::Timestamp(time)) => Value(Cel::Int(time.timestamp())),
            ("string", Cel::Bool(value)) => Value::string(value.to_string()),
            ("string", Cel::Bytes(bytes)) => Value::string(str::from_utf8(bytes).map_err(|_| unusable())?),
            ("duration", Cel::String(text)) => Value::duration(text).ok_or_else(unusable)?,
            ("optional.of", _) => Value::optional(Some(value.clone())),
            ("hasValue", _) if let Some(inner) = value.as_optional() => Value::bool(inner.is_some()),
            ("value", _) if let Some(inner) = value.as_optional() => inner.ok_or(EvaluationError::NoValue)?,
            ("sort", _) if value.is_list() => {
                sort_by_keys(value.items(budget)?.into_iter().map(|item| (item.clone(), item)).collect(), budget)?
            }
            ("sum", _) if value.is_list() => {
                let mut items = value.items(budget)?.into_iter();
                let first = items.next().unwrap_or(Value::count(0));
                items.try_fold(first, |sum, item| Operator::Add.apply(&sum, &item, budget))?
            }
            _ => return Ok(None),
        }))
    }

    fn apply_to_text(self, text: &Value, other: &Value) -> Option<Value> {
        let (text, other) = (text.as_str()?, other.as_str()?);
        match self.0 {
            "contains" => Some(Value::bool(text.contains(other))),
            "startsWith" => Some(Value::bool(text.starts_with(other))),
            "endsWith" => Some(Value::bool(text.ends_with(other))),
            _ => None,
        }
    }
}

/// A list of the items, in the order of the key that comes with each.
pub(super) fn sort_by_keys(mut items: Vec<(Value, Value)>, budget: &mut Budget) -> Evaluated {
    let rounds = items.len().max(1).ilog2() as usize;
    // Keys of one type that compare with themselves are in a total order, which sorting needs.
    for (_, key) in &items {
        budget.spend_bytes((4 + key.byte_length()) * rounds)?;
        compare("sort", key, key)?;
        if key.type_name() != items[0].1.type_name() {
            return Err(wrong_types("sort", [&items[0].1, key]));
        }
    }
    items.sort_by(|(_, left), (_, right)| compare("sort", left, right).unwrap_or(Ordering::Equal));
    Ok(Value::list(items.into_iter().map(|(item, _)| item)))
}
