//! The syntax tree, with its names resolved.

use super::functions::Function;
use super::operators::Operator;
use super::patterns::{Pattern, Search};
use super::value::Value;

#[derive(Debug)]
pub(super) enum Term {
    Literal(Value),
    /// `slot` counts the variables in scope, outermost first.
    Variable {
        slot: usize,
        name: String,
    },
    /// `a.b` and `a[b]`, with or without `?`.
    Select {
        parent: Box<Term>,
        key: Box<Term>,
        presence: Presence,
    },
    Has {
        parent: Box<Term>,
        key: Box<Term>,
    },
    List(Vec<(Term, Presence)>),
    Map(Vec<(Term, Term, Presence)>),
    /// `||` if `decisive` is true, and `&&` if it is false.
    Logic {
        decisive: bool,
        operands: Box<[Term; 2]>,
    },
    /// The condition, and the two branches.
    Conditional(Box<[Term; 3]>),
    Binary(Operator, Box<[Term; 2]>),
    /// A method's receiver is the first argument.
    Call(Function, Vec<Term>),
    /// `compiled` is the second argument, where that is a literal.
    Search {
        search: Search,
        compiled: Option<Pattern>,
        arguments: Vec<Term>,
    },
    /// `or` and `orValue`, whose second operand is evaluated only if it is needed.
    Or {
        unwraps: bool,
        operands: Box<[Term; 2]>,
    },
    /// The value of a new variable, and the term in which it is known.
    Bind(Binding, Box<[Term; 2]>),
    Loop(Box<Loop>),
}

/// Whether a `?` marks a selection, an item or an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Required,
    Optional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    /// `cel.bind`
    Plain,
    OptMap,
    OptFlatMap,
}

#[derive(Debug)]
pub(super) struct Loop {
    pub kind: LoopKind,
    pub range: Term,
    /// Whether there are two variables, for an index or key and its value.
    pub has_pairs: bool,
    pub filter: Option<Term>,
    pub body: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LoopKind {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`.
    Collect,
    TransformMap,
    TransformMapEntry,
    SortBy,
}

impl Term {
    /// The term as it is written, if it is a variable followed by fixed keys and indexes.
    pub fn as_path(&self) -> Option<String> {
        match self {
            Self::Variable { name, .. } => Some(name.clone()),
            Self::Select { parent, key, .. } => {
                let Self::Literal(key) = &**key else { return None };
                let parent = parent.as_path()?;
                match key.as_str() {
                    Some(key) if is_identifier(key) => Some(format!("{parent}.{key}")),
                    Some(key) => Some(format!("{parent}['{key}']")),
                    None => Some(format!("{parent}[{}]", key.as_int()?)),
                }
            }
            _ => None,
        }
    }
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_word_character)
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
