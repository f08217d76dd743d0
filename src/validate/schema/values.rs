//! The keywords that limit one value: enums, formats, patterns, bounds and sizes.

use foldhash::HashMap;
use krm_fn::yaml::{Kind, Node, NodeRef};
use regex_lite::Regex;

use super::{Failure, defaults, formats};
use crate::nearest::near_miss;
use crate::schema::{Constraints, CountRange, Layer};
use crate::validate::placeholder::is_placeholder;
use crate::validate::quantity;
use crate::validate::violation::{Fix, Reason};

/// How many of an enum's values a message lists.
const MAX_LISTED_VALUES: usize = 12;

pub(super) enum Outcome {
    Holds,
    /// A placeholder, or a pattern or format that only the server can read.
    Unknown,
    Fails(Failure),
}

impl Outcome {
    pub fn into_failure(self) -> Option<Failure> {
        if let Self::Fails(failure) = self { Some(failure) } else { None }
    }

    /// The first failure. Otherwise unknown if either is.
    pub fn and(self, next: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Holds => next(),
            Self::Unknown => next().into_failure().map_or(Self::Unknown, Self::Fails),
            Self::Fails(_) => self,
        }
    }

    pub fn invalid_unless(holds: bool, detail: impl FnOnce() -> String) -> Self {
        if holds { Self::Holds } else { Self::Fails(Failure::new(Reason::Invalid, detail())) }
    }
}

/// Compiled regular expressions.
#[derive(Default)]
pub(super) struct Patterns(HashMap<String, Option<Regex>>);

impl Patterns {
    /// `None` if the pattern has syntax that only Go knows.
    pub fn matches(&mut self, pattern: &str, text: &str) -> Option<bool> {
        if !self.0.contains_key(pattern) {
            self.0.insert(pattern.to_owned(), Regex::new(pattern).ok());
        }
        Some(self.0.get(pattern)?.as_ref()?.is_match(text))
    }
}

pub(super) fn check(
    node: NodeRef<'_>,
    of: &Constraints,
    schema: Option<Layer<'_>>,
    patterns: &mut Patterns,
) -> Outcome {
    if is_placeholder(node.text()) {
        return Outcome::Unknown;
    }
    check_enum(node, &of.allowed_values).and(|| match node.kind() {
        Kind::String => check_string(node.text(), of, patterns),
        Kind::Number => check_number(node, of),
        Kind::List => check_count(of.item_count, "item", || node.len()),
        Kind::Map => check_count(of.field_count, "field", || {
            defaults::stated_fields(node, schema).chain(defaults::added_fields(node, schema)).count()
        }),
        Kind::Null | Kind::Bool => Outcome::Holds,
    })
}

fn check_enum(node: NodeRef<'_>, allowed: &[Node]) -> Outcome {
    if allowed.is_empty() || allowed.iter().any(|value| value.view() == node) {
        return Outcome::Holds;
    }
    let listed = allowed.iter().filter(|value| value.view().as_str() != Some(""));
    let mut listed: Vec<_> = listed.map(|value| value.view().to_json()).collect();
    if listed.len() > MAX_LISTED_VALUES {
        listed.splice(MAX_LISTED_VALUES.., ["…".to_owned()]);
    }
    let names = || allowed.iter().filter_map(|value| value.view().as_str());
    let letters = |text: &str| text.replace(['-', '_', ' '], "").to_lowercase();
    let meant = node
        .as_str()
        .and_then(|text| names().find(|name| letters(name) == letters(text)).or_else(|| near_miss(text, names())));
    let failure = Failure::new(Reason::Unsupported, format!("supported values: {}", listed.join(", ")));
    Outcome::Fails(failure.with_fix(meant.map(|meant| Fix::Value(meant.into()))))
}

fn check_string(text: &str, of: &Constraints, patterns: &mut Patterns) -> Outcome {
    let by_format = of.format.as_ref().map_or(Outcome::Holds, |format| match formats::check(format, text, patterns) {
        Some((holds, name)) => Outcome::invalid_unless(holds, || format!("must be {name}")),
        None => Outcome::Unknown,
    });
    by_format
        .and(|| check_count(of.length, "character", || text.chars().count()))
        .and(|| of.pattern.as_ref().map_or(Outcome::Holds, |pattern| check_pattern(text, pattern, patterns)))
}

fn check_pattern(text: &str, pattern: &str, patterns: &mut Patterns) -> Outcome {
    match patterns.matches(pattern, text) {
        Some(true) => Outcome::Holds,
        None => Outcome::Unknown,
        Some(false) => {
            let meant = respellings(text).find(|candidate| patterns.matches(pattern, candidate) == Some(true));
            let failure = Failure::new(Reason::Invalid, format!("should match '{pattern}'"));
            Outcome::Fails(failure.with_fix(meant.map(|meant| Fix::Value(meant.into()))))
        }
    }
}

/// Other ways to write the same quantity or duration.
fn respellings(text: &str) -> impl Iterator<Item = String> {
    let (number, unit) = text.split_at(text.find(|next: char| !next.is_ascii_digit()).unwrap_or(text.len()));
    let durations: &[(u64, &str)] = match unit.trim() {
        "sec" | "secs" | "second" | "seconds" => &[(1, "s")],
        "min" | "mins" | "minute" | "minutes" => &[(1, "m")],
        "hr" | "hrs" | "hour" | "hours" => &[(1, "h")],
        "d" | "day" | "days" => &[(1, "d"), (24, "h")],
        "w" | "week" | "weeks" => &[(1, "w"), (168, "h")],
        _ => &[],
    };
    let durations = durations
        .iter()
        .filter_map(move |(factor, unit)| Some(format!("{}{unit}", number.parse::<u64>().ok()?.checked_mul(*factor)?)));
    durations.chain(quantity::correct(text))
}

fn check_number(node: NodeRef<'_>, of: &Constraints) -> Outcome {
    let Some(number) = node.as_number().and_then(|text| text.parse::<f64>().ok()) else { return Outcome::Unknown };
    let limits = [(of.minimum, 1.0, "greater"), (of.maximum, -1.0, "less")];
    for (limit, sign, comparison) in limits {
        let Some(limit) = limit else { continue };
        let margin = (number - limit.value) * sign;
        if margin < 0.0 || (margin == 0.0 && limit.is_exclusive) {
            let or_equal = if limit.is_exclusive { "" } else { " or equal to" };
            return Outcome::invalid_unless(false, || format!("should be {comparison} than{or_equal} {}", limit.value));
        }
    }
    of.multiple_of.filter(|step| *step > 0.0).map_or(Outcome::Holds, |step| {
        let quotient = number / step;
        let is_multiple = (quotient - quotient.round()).abs() <= 1e-9 * quotient.abs();
        Outcome::invalid_unless(is_multiple, || format!("should be a multiple of {step}"))
    })
}

fn check_count(range: CountRange, unit: &str, count: impl FnOnce() -> usize) -> Outcome {
    if range.min.is_none() && range.max.is_none() {
        return Outcome::Holds;
    }
    let (comparison, limit) = match (count(), range.min, range.max) {
        (count, Some(min), _) if count < min => ("least", min),
        (count, _, Some(max)) if count > max => ("most", max),
        _ => return Outcome::Holds,
    };
    let plural = if limit == 1 { "" } else { "s" };
    Outcome::invalid_unless(false, || format!("should have at {comparison} {limit} {unit}{plural}"))
}
