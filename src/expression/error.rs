//! Why an expression does not compile, or fails.
//!
//! An error holds names and types, and never a value, which might be a Secret's. The library's own messages quote
//! values, so none of them is passed on.

use std::fmt;

use krm_fn::yaml::MAX_DEPTH;

use super::budget::MAX_STEPS;

pub(super) const MAX_LENGTH: usize = 16 << 10;
/// How deep brackets and conditionals may nest.
pub(super) const MAX_NESTING: usize = 50;
/// How deep the syntax tree may be. Each link of `a + b + c` or `a.b.c` is one level.
pub(super) const MAX_TREE_DEPTH: usize = 200;

/// Why a text is no expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Where in the text, in bytes.
    pub offset: usize,
    pub(super) cause: SyntaxCause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum SyntaxCause {
    Empty,
    TooLong,
    TooDeep,
    /// With what should have come.
    EndsEarly(&'static str),
    Expected(&'static str),
    OpenString,
    Number,
    Template,
    /// An operator of another language, and the one that CEL has for it.
    ForeignOperator(&'static str, &'static str),
    HasNeedsField,
    NameWanted,
    TypedObject,
    UnknownVariable {
        name: String,
        nearest: Option<String>,
        known: &'static [&'static str],
    },
    UnknownFunction {
        name: String,
        nearest: Option<&'static str>,
    },
    ArgumentCount {
        name: String,
    },
    Pattern,
}

impl SyntaxError {
    /// What to do about it.
    pub fn fix(&self) -> String {
        match &self.cause {
            SyntaxCause::Empty => "write a CEL expression, such as `object.spec.replicas > 1`".into(),
            SyntaxCause::TooLong | SyntaxCause::TooDeep => "split it over several patches".into(),
            SyntaxCause::Number => {
                "write a quantity or a version in quotes, and a very large number with a decimal point".into()
            }
            SyntaxCause::EndsEarly(_) => {
                "finish it; if it has `: `, `, ` or ` #` in it, put all of it in double quotes for YAML".into()
            }
            SyntaxCause::OpenString => {
                "close the quotes, and write a backslash as `\\\\`, or the string as r'…'".into()
            }
            SyntaxCause::Template => "write the expression with no `${…}` or `{{…}}`, and join text with `+`".into(),
            SyntaxCause::ForeignOperator(_, operator) => format!("write `{operator}`"),
            SyntaxCause::Expected(_) => "put text in single quotes; docs/expressions.md has the syntax".into(),
            SyntaxCause::HasNeedsField => "write `has(map.field)`, or `'key' in map`".into(),
            SyntaxCause::NameWanted => "name the item first, as in `list.all(x, x > 0)`".into(),
            SyntaxCause::TypedObject => "write a map: `{'name': 'value'}`".into(),
            SyntaxCause::UnknownVariable { nearest: Some(nearest), .. } => format!("write `{nearest}`"),
            SyntaxCause::UnknownVariable { known, .. } => format!(
                "the variables are `{}`; text goes in single quotes, and a key with `-` or `/` in brackets: `map['a-b']`",
                known.join("`, `")
            ),
            SyntaxCause::UnknownFunction { nearest: Some(nearest), .. } => format!("write `{nearest}`"),
            SyntaxCause::UnknownFunction { .. } | SyntaxCause::ArgumentCount { .. } => {
                "docs/expressions.md lists the functions".into()
            }
            SyntaxCause::Pattern => PATTERN_FIX.into(),
        }
    }
}

const PATTERN_FIX: &str = "use RE2's syntax, which has no look-around and no back-references";

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            SyntaxCause::Empty => write!(f, "it is empty"),
            SyntaxCause::TooLong => {
                write!(f, "it is past the limit of {} KiB", MAX_LENGTH >> 10)
            }
            SyntaxCause::TooDeep => {
                write!(f, "it nests deeper than the limit of {MAX_NESTING} brackets or {MAX_TREE_DEPTH} operations")
            }
            SyntaxCause::EndsEarly(wanted) => write!(f, "it ends where {wanted} is expected"),
            SyntaxCause::Number => write!(f, "a number is malformed, or out of range"),
            SyntaxCause::OpenString => write!(f, "a string is not closed, or has an escape that CEL does not know"),
            SyntaxCause::Template => write!(f, "it is written as a template"),
            SyntaxCause::ForeignOperator(word, _) => write!(f, "`{word}` is no operator"),
            SyntaxCause::Expected(wanted) => write!(f, "{wanted} is expected"),
            SyntaxCause::HasNeedsField => write!(f, "`has` takes a field"),
            SyntaxCause::NameWanted => write!(f, "a variable's name is wanted"),
            SyntaxCause::TypedObject => write!(f, "there are no named types to construct"),
            SyntaxCause::UnknownVariable { name, .. } => write!(f, "there is no variable `{name}`"),
            SyntaxCause::UnknownFunction { name, .. } => write!(f, "there is no function `{name}`"),
            SyntaxCause::ArgumentCount { name } => write!(f, "`{name}` has the wrong number of arguments"),
            SyntaxCause::Pattern => write!(f, "a regular expression is not valid, or too large"),
        }
    }
}

impl std::error::Error for SyntaxError {}

/// Why an expression has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant is explained by its message")]
pub enum EvaluationError {
    TooCostly,
    TooDeep,
    Unset {
        variable: String,
    },
    /// `parent` and `key` are as the expression spells them, where it does.
    NoSuchKey {
        parent: Option<String>,
        key: Option<String>,
        nearest: Option<String>,
    },
    NoFields {
        parent: Option<String>,
        found: &'static str,
    },
    NoSuchItem {
        parent: Option<String>,
        length: usize,
    },
    RepeatedKey,
    Types {
        operation: String,
        found: Vec<&'static str>,
    },
    Argument {
        function: &'static str,
    },
    Arithmetic,
    Pattern,
    NoValue,
    NotACondition {
        found: &'static str,
    },
    NotYaml {
        found: &'static str,
    },
}

impl EvaluationError {
    /// Whether the limit on cost was reached. Trying the expression on further resources would take as long again.
    pub fn is_too_costly(&self) -> bool {
        *self == Self::TooCostly
    }

    /// What to do about it.
    pub fn fix(&self) -> String {
        match self {
            Self::TooCostly | Self::TooDeep => "use fewer nested loops, or build a smaller value".into(),
            Self::Unset { variable } if variable == "container" => {
                "use `at: containers`, or a place inside a container".into()
            }
            Self::Unset { variable } if variable == "item" => "put a selector or `*` in the operation's `path`".into(),
            Self::Unset { .. } => "use another variable".into(),
            Self::NoSuchKey { nearest: Some(nearest), .. } => format!("write `{nearest}`"),
            Self::NoSuchKey { parent: Some(parent), .. } if parent == "params" => {
                "give it a default in `spec.params`".into()
            }
            Self::NoSuchKey { parent: Some(parent), key: Some(key), .. } if super::syntax::is_identifier(key) => {
                format!(
                    "where it may be missing, test `has({parent}.{key})` first, or write `{parent}.?{key}` and end the path with `.orValue(DEFAULT)`"
                )
            }
            Self::NoSuchKey { .. } => {
                "where it may be missing, write `map[?key].orValue(DEFAULT)`, or test `key in map`".into()
            }
            Self::NoFields { found: "null", .. } => "where it may be missing, write `.?field.orValue(DEFAULT)`".into(),
            Self::NoFields { found: "list", .. } => {
                "pick an item with `[0]`, or use `exists`, `filter` or `map`".into()
            }
            Self::NoFields { .. } => "check the path to it".into(),
            Self::NoSuchItem { .. } => "test `size(list)` first, or write `list[?index].orValue(DEFAULT)`".into(),
            Self::RepeatedKey => "give each key once".into(),
            Self::Types { found, .. } if found.contains(&"null") => {
                "a value is missing. Give a parameter one with `--set`, or test first, as in `self == null ? DEFAULT : …`".into()
            }
            Self::Types { found, .. } if found.contains(&"optional") => {
                "end the optional with `.orValue(DEFAULT)`".into()
            }
            Self::Types { .. } => "convert with `string()`, `int()`, `double()` or `bytes()`".into(),
            Self::Argument { .. } => "check the value, and test it first where it may have another form".into(),
            Self::Arithmetic => "test the operands first".into(),
            Self::Pattern => PATTERN_FIX.into(),
            Self::NoValue => "end it with `.orValue(DEFAULT)`, or leave the place out with `when`".into(),
            Self::NotACondition { found: "optional" } => "end it with `.orValue(false)` or `.hasValue()`".into(),
            Self::NotACondition { .. } => "compare it with something, as in `… == 'true'` or `… != null`".into(),
            Self::NotYaml { found: "bytes" } => "convert it with `string()` or `base64.encode()`".into(),
            Self::NotYaml { found: "quantity" } => "convert it with `.asInteger()` or `.asApproximateFloat()`".into(),
            Self::NotYaml { .. } => "convert it to a string, a number, a boolean, a list or a map".into(),
        }
    }
}

impl fmt::Display for EvaluationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |name: &Option<String>, otherwise: &str| match name {
            Some(name) => format!("`{name}`"),
            None => otherwise.to_owned(),
        };
        match self {
            Self::TooCostly => write!(f, "it takes more than the limit of {MAX_STEPS} steps"),
            Self::TooDeep => write!(f, "it builds a value that nests deeper than the limit of {MAX_DEPTH}"),
            Self::Unset { variable } => write!(f, "there is no `{variable}` at this place"),
            Self::NoSuchKey { parent, key: Some(key), .. } => {
                write!(f, "{} has no key `{key}`", named(parent, "a map"))
            }
            Self::NoSuchKey { parent, .. } => write!(f, "{} lacks the key that is asked for", named(parent, "a map")),
            Self::NoFields { parent, found } => {
                write!(f, "{} is of type {found}, which has no fields", named(parent, "a value"))
            }
            Self::NoSuchItem { parent, length } => {
                write!(f, "an index is outside {}, whose size is {length}", named(parent, "a list"))
            }
            Self::RepeatedKey => write!(f, "it builds a map with the same key twice"),
            Self::Types { operation, found } => write!(f, "`{operation}` does not apply to {}", found.join(" and ")),
            Self::Argument { function } => write!(f, "`{function}` cannot use the value that it is given"),
            Self::Arithmetic => write!(f, "it divides by zero, or a number overflows"),
            Self::Pattern => write!(f, "a regular expression is not valid, or too large"),
            Self::NoValue => write!(f, "an optional has no value"),
            Self::NotACondition { found } => write!(f, "a condition is of type {found}, and not true or false"),
            Self::NotYaml { found } => write!(f, "its result has a value of type {found}, which YAML cannot hold"),
        }
    }
}

impl std::error::Error for EvaluationError {}
