//! The values that changes write.

use fastrand::Rng;
use serde_json::{Value, json};

fn pick<T, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    rng.choice(choices).unwrap()
}

pub fn is_scalar(value: &Value) -> bool {
    !value.is_object() && !value.is_array()
}

pub fn with_other_type(value: &Value, rng: &mut Rng) -> Option<Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(_) => pick(rng, [value.to_string().into(), json!(1), json!("enabled")]),
        Value::Number(_) => pick(rng, [value.to_string().into(), json!("three"), json!(format!("{value}s"))]),
        Value::String(text) => pick(rng, [json!([text]), json!({"name": text}), json!(8080), json!(true)]),
        Value::Array(items) => items.first()?.clone(),
        Value::Object(_) => pick(rng, [json!([value]), json!("default")]),
    })
}

pub fn with_other_case(text: &str, rng: &mut Rng) -> String {
    let mut letters = text.chars();
    let capitalised = letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect();
    pick(rng, [text.to_lowercase(), text.to_uppercase(), capitalised])
}

/// For a number with a short suffix, such as a quantity, a duration or a percentage.
pub fn with_other_unit(text: &str, rng: &mut Rng) -> Option<String> {
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
    number.parse::<f64>().ok().filter(|_| text.len() - number.len() <= 2)?;
    let unit = pick(rng, ["", "m", "M", "Mi", "Gi", "MB", "GB", "GiB", "gi", "K", " Mi", "s", "h", "d", "min", "%"]);
    Some(format!("{number}{unit}"))
}

pub fn odd_name(text: &str, rng: &mut Rng) -> String {
    let forms =
        ["@_v2", "@.v2", "@ v2", "@/v2", "@-", "-@", "@:8080", "https://@", "*.@", "/@", "../@", "@,other", "@ "];
    match rng.usize(..forms.len() + 3) {
        0 => String::new(),
        1 => format!("{text}-for-production"),
        2 => format!("{text}{}", "-with-a-long-name".repeat(4)),
        index => forms[index - 3].replace('@', text),
    }
}

pub fn odd_number(rng: &mut Rng) -> Value {
    pick(rng, [json!(0), json!(-1), json!(101), json!(777), json!(70_000), json!(5_000_000_000_i64), json!(1.5)])
}

pub fn edited(value: &Value, rng: &mut Rng) -> Option<Value> {
    Some(match value {
        Value::Bool(flag) => json!(!flag),
        Value::Number(number) => json!(number.as_i64()?.checked_add(rng.i64(1..4))?),
        Value::String(text) if text.starts_with(|first: char| first.is_ascii_digit()) => json!(format!("1{text}")),
        Value::String(text) => json!(format!("{text}{}", pick(rng, ["2", "s", "-v2"]))),
        _ => return None,
    })
}

pub fn new_entry(rng: &mut Rng) -> (&'static str, &'static str) {
    let keys =
        ["team", "example.com/team", "app.properties", "LOG_LEVEL", "cost center", "a/b/c", "Example.com/a", "_a"];
    (pick(rng, keys), pick(rng, ["shop", "v1.2.3", "c2hvcA==", "", "feature/login", "1.2.3+build", "two words"]))
}

/// The key in the wrong number or case, or with a letter missing.
pub fn misspelt(key: &str, rng: &mut Rng) -> Option<String> {
    let index = rng.choice(1..key.len()).filter(|_| key.is_ascii())?;
    let other_number = key.strip_suffix('s').map_or_else(|| format!("{key}s"), str::to_owned);
    Some(pick(rng, [other_number, key.to_lowercase(), [&key[..index], &key[index + 1..]].concat()]))
}
