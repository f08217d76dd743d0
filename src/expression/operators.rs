//! Arithmetic and comparisons.

use std::cmp::Ordering;

use kube_cel::cel::{ExecutionError, Value as Cel};

use super::budget::Budget;
use super::error::EvaluationError;
use super::value::{Evaluated, Value, wrong_types};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
}

/// In the order of [`Operator`].
const SYMBOLS: [(&str, Operator); 12] = [
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<", Operator::Less),
    ("<=", Operator::LessOrEqual),
    (">", Operator::Greater),
    (">=", Operator::GreaterOrEqual),
    ("in", Operator::In),
];

impl Operator {
    pub fn named(symbol: &str) -> Option<Self> {
        SYMBOLS.iter().find(|(known, _)| *known == symbol).map(|&(_, operator)| operator)
    }

    fn symbol(self) -> &'static str {
        SYMBOLS[self as usize].0
    }

    pub fn apply(self, left: &Value, right: &Value, budget: &mut Budget) -> Evaluated {
        budget.spend_bytes(left.byte_length() + right.byte_length())?;
        let ordered = |accepts: fn(Ordering) -> bool| Ok(Value::bool(accepts(compare(self.symbol(), left, right)?)));
        match self {
            Self::Equal => equal(left, right, 0, budget).map(Value::bool),
            Self::NotEqual => equal(left, right, 0, budget).map(|is_equal| Value::bool(!is_equal)),
            Self::Less => ordered(Ordering::is_lt),
            Self::LessOrEqual => ordered(Ordering::is_le),
            Self::Greater => ordered(Ordering::is_gt),
            Self::GreaterOrEqual => ordered(Ordering::is_ge),
            Self::In => contains(right, left, budget).map(Value::bool),
            Self::Add if left.is_list() && right.is_list() => {
                Ok(Value::list(left.items(budget)?.into_iter().chain(right.items(budget)?)))
            }
            _ => self.calculate(left, right),
        }
    }

    fn calculate(self, left: &Value, right: &Value) -> Evaluated {
        let result = match (self, left.0.clone(), right.0.clone()) {
            (Self::Add, Cel::Bytes(left), Cel::Bytes(right)) => Ok([&left[..], &right[..]].concat().into()),
            (Self::Add, left, right) => left + right,
            (Self::Subtract, left, right) => left - right,
            (Self::Multiply, left, right) => left * right,
            (Self::Divide, left, right) => left / right,
            (_, left, right) => left % right,
        };
        result.map(Value).map_err(|error| match error {
            ExecutionError::UnsupportedBinaryOperator(..) => wrong_types(self.symbol(), [left, right]),
            _ => EvaluationError::Arithmetic,
        })
    }
}

pub(super) fn compare(operation: &str, left: &Value, right: &Value) -> Evaluated<Ordering> {
    let ordering = match (&left.0, &right.0) {
        (Cel::Bytes(left), Cel::Bytes(right)) => Some(left.cmp(right)),
        (Cel::Null, _) => None,
        (left, right) => left.partial_cmp(right),
    };
    ordering.ok_or_else(|| wrong_types(operation, [left, right]))
}

pub(super) fn equal(left: &Value, right: &Value, depth: usize, budget: &mut Budget) -> Evaluated<bool> {
    budget.visit(depth)?;
    let pairs: Vec<_> = if let (Some(Some(left)), Some(Some(right))) = (left.as_optional(), right.as_optional()) {
        vec![(left, right)]
    } else if left.len() != right.len() {
        return Ok(false);
    } else if left.is_list() && right.is_list() {
        left.items(budget)?.into_iter().zip(right.items(budget)?).collect()
    } else if left.is_map() && right.is_map() {
        let entries = left.entries(budget)?.into_iter().zip(right.entries(budget)?);
        entries.flat_map(|(left, right)| [(left.0, right.0), (left.1, right.1)]).collect()
    } else {
        budget.spend_bytes(left.byte_length().min(right.byte_length()))?;
        return Ok(left.0 == right.0);
    };
    for (left, right) in pairs {
        if !equal(&left, &right, depth + 1, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn contains(collection: &Value, wanted: &Value, budget: &mut Budget) -> Evaluated<bool> {
    if collection.is_map() {
        return Ok(collection.get(wanted, budget)?.is_some());
    } else if !collection.is_list() {
        return Err(wrong_types("in", [wanted, collection]));
    }
    for item in collection.items(budget)? {
        if equal(&item, wanted, 0, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}
