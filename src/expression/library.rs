//! Calls into Kubernetes' CEL libraries. Each is paid for before it runs, since the library stops for nothing.

use std::sync::LazyLock;

use kube_cel::KubeCelExt;
use kube_cel::cel::common::ast::{CallExpr, Expr};
use kube_cel::cel::{Context, ExecutionError, IdedExpr, Value as Cel};

use super::budget::{BYTES_PER_STEP, Budget};
use super::error::EvaluationError;
use super::value::{Evaluated, Value, wrong_types};

static LIBRARY: LazyLock<Context<'static>> = LazyLock::new(|| Context::default().with_all());

/// What it costs to pass the arguments in and the result out, whatever their size.
const STEPS_PER_CALL: usize = 10;

/// The functions that are not methods, and have no dot in their name.
const GLOBAL: &[&str] = &[
    "bytes",
    "duration",
    "timestamp",
    "quantity",
    "isQuantity",
    "url",
    "isURL",
    "isIP",
    "cidr",
    "isCIDR",
    "semver",
    "isSemver",
];

pub(super) fn call(name: &'static str, arguments: &[Value], budget: &mut Budget) -> Evaluated {
    let before = budget.spent();
    let mut arguments: Vec<_> = arguments.iter().map(|value| value.to_library(0, budget)).collect::<Evaluated<_>>()?;
    let size = budget.spent() - before;
    budget.spend(size.saturating_add(STEPS_PER_CALL).saturating_add(further_cost(name, &arguments, size)))?;
    match (name, &mut arguments[..]) {
        // `cpu: 1` is a number in YAML, and a string once the API server has stored it.
        ("quantity" | "isQuantity", [number]) if matches!(number.0, Cel::Int(_) | Cel::Float(_)) => {
            *number = invoke("string", std::slice::from_ref(number))?;
        }
        ("split", [text, separator]) if separator.as_str() == Some("") && text.as_str().is_some() => {
            return Ok(Value::list(text.as_str().unwrap_or_default().chars().map(Value::string)));
        }
        _ => {}
    }
    check(name, &arguments)?;
    let result = invoke(name, &arguments)?;
    if result.type_name() == "quantity" && !is_within_int64(&result) {
        return Err(EvaluationError::Arithmetic);
    }
    budget.spend(result.len())?;
    budget.spend_bytes(result.byte_length())?;
    Ok(result)
}

/// The cost of the functions that may take, or make, far more than the `size` of their arguments.
fn further_cost(name: &str, arguments: &[Value], size: usize) -> usize {
    let count = |text: &Value, part: &Value| {
        text.as_str().zip(part.as_str()).map_or(0, |(text, part)| text.matches(part).count())
    };
    let copies = |count: usize, text: &Value| count.saturating_mul(text.byte_length()) / BYTES_PER_STEP;
    match (name, arguments) {
        ("lists.range", [length]) => length.as_int().and_then(|length| usize::try_from(length).ok()).unwrap_or(0),
        ("replace", [text, old, new, ..]) => copies(count(text, old), new) + count(text, old) / 4,
        ("split", [text, separator, ..]) => count(text, separator),
        ("join", [list, separator]) => copies(list.len(), separator),
        ("format", [text, _]) => count(text, &Value::string("%")) * 32,
        ("indexOf" | "lastIndexOf", [text, part, ..]) => copies(text.byte_length(), part) / 4,
        ("flatten", [_, depth]) => size.saturating_mul(depth.as_int().unwrap_or(0).clamp(0, 255) as usize) / 8,
        ("distinct" | "sets.contains" | "sets.equivalent" | "sets.intersects", lists) => {
            size.saturating_mul(lists.iter().map(Value::len).min().unwrap_or(0)) / 16
        }
        _ => 0,
    }
}

/// Refuses the arguments on which the library would panic or give a wrong answer.
fn check(name: &'static str, arguments: &[Value]) -> Evaluated<()> {
    let text = arguments.first().and_then(Value::as_str).unwrap_or_default();
    let types: Vec<_> = arguments.iter().map(Value::type_name).collect();
    let has_right_types = match (name, &types[..]) {
        ("join", ["list"] | ["list", "string"]) => {
            if let Cel::List(items) = &arguments[0].0
                && let Some(item) = items.iter().find(|item| !matches!(item, Cel::String(_)))
            {
                return Err(wrong_types(name, [&Value(item.clone())]));
            }
            true
        }
        ("join", _) => false,
        ("indexOf" | "lastIndexOf", ["list", _, _]) => false,
        ("indexOf" | "lastIndexOf" | "split" | "substring", [_, _, last]) | ("replace", [_, _, _, last]) => {
            *last == "int"
        }
        ("min" | "max", [only]) => *only == "list",
        _ => true,
    };
    let is_usable = match name {
        "format" => text.split("%.").skip(1).all(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() <= 2),
        "quantity" | "isQuantity" => has_modest_scale(text),
        _ => true,
    };
    match (has_right_types, is_usable) {
        (false, _) => Err(wrong_types(name, arguments)),
        (_, false) => Err(EvaluationError::Argument { function: name }),
        _ => Ok(()),
    }
}

/// The library brings two quantities to one scale in 128 bits, unchecked. This and [`is_within_int64`] make them fit.
fn has_modest_scale(quantity: &str) -> bool {
    let fraction = quantity.split_once('.').map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
    let exponent = quantity.split_once(['e', 'E']).and_then(|(_, rest)| rest.trim().parse::<i64>().ok()).unwrap_or(0);
    fraction <= 9 && (-9..=18).contains(&exponent)
}

fn is_within_int64(quantity: &Value) -> bool {
    let approximate = invoke("asApproximateFloat", std::slice::from_ref(quantity));
    matches!(approximate, Ok(Value(Cel::Float(number))) if number.abs() <= i64::MAX as f64)
}

/// The library's functions are reached only through its interpreter, so this evaluates `a.name(b, c)` there.
fn invoke(name: &'static str, arguments: &[Value]) -> Evaluated {
    let mut scope = LIBRARY.new_inner_scope();
    let term = |expr| IdedExpr { id: 0, expr };
    let mut variables = arguments.iter().enumerate().map(|(index, argument)| {
        scope.add_variable_from_value(index.to_string(), argument.0.clone());
        term(Expr::Ident(index.to_string()))
    });
    let is_method = !name.contains('.') && !GLOBAL.contains(&name);
    let target = if is_method { variables.next().map(Box::new) } else { None };
    let call = term(Expr::Call(CallExpr { func_name: name.into(), target, args: variables.collect() }));
    scope.resolve(&call).map(Value).map_err(|error| match error {
        ExecutionError::FunctionError { .. } if !arguments.iter().any(Value::is_null) => {
            EvaluationError::Argument { function: name }
        }
        _ => wrong_types(name, arguments),
    })
}
