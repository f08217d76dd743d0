//! `matches`, `find` and `findAll`. The library would compile the pattern on each call, at any size.

use regex_lite::{Regex, RegexBuilder};

use super::budget::Budget;
use super::error::EvaluationError;
use super::value::{Evaluated, Value, wrong_types};

/// A search costs the length of the text times the size of the pattern. This much of that product is one step.
const WORK_PER_STEP: usize = 2 << 10;

#[derive(Debug)]
pub(super) struct Pattern {
    regex: Regex,
    /// An upper bound on the compiled size, in bytes.
    size: usize,
}

impl Pattern {
    pub fn compile(text: &str) -> Option<Self> {
        // The compiled size cannot be asked for, only limited.
        [1 << 10, 4 << 10, 16 << 10, 64 << 10, 256 << 10]
            .into_iter()
            .find_map(|size| Some(Self { regex: RegexBuilder::new(text).size_limit(size).build().ok()?, size }))
    }

    fn spend_on(&self, length: usize, budget: &mut Budget) -> Evaluated<()> {
        budget.spend(1 + (length + 1).saturating_mul(self.size) / WORK_PER_STEP)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    Matches,
    Find,
    FindAll,
}

impl Search {
    pub fn named(name: &str, arguments: usize) -> Option<Self> {
        match (name, arguments) {
            ("matches", 2) => Some(Self::Matches),
            ("find", 2) => Some(Self::Find),
            ("findAll", 2 | 3) => Some(Self::FindAll),
            _ => None,
        }
    }

    pub fn apply(self, compiled: Option<&Pattern>, arguments: &[Value], budget: &mut Budget) -> Evaluated {
        let limit = arguments.get(2).map_or(Some(-1), Value::as_int);
        let (Some(text), Some(source), Some(limit)) = (arguments[0].as_str(), arguments[1].as_str(), limit) else {
            return Err(wrong_types(["matches", "find", "findAll"][self as usize], arguments));
        };
        let computed;
        let pattern = match compiled {
            Some(pattern) => pattern,
            None => {
                budget.spend(source.len() * 4)?;
                computed = Pattern::compile(source);
                budget.spend(computed.as_ref().map_or(16 << 10, |pattern| pattern.size / 16))?;
                computed.as_ref().ok_or(EvaluationError::Pattern)?
            }
        };
        pattern.spend_on(text.len(), budget)?;
        match self {
            Self::Matches => Ok(Value::bool(pattern.regex.is_match(text))),
            Self::Find => Ok(Value::string(pattern.regex.find(text).map_or("", |found| found.as_str()))),
            Self::FindAll => {
                let matches = pattern.regex.find_iter(text).take(usize::try_from(limit).unwrap_or(usize::MAX));
                // The search for each next match may read to the end of the text.
                let matches = matches.map(|found| {
                    pattern.spend_on(text.len() - found.end(), budget).map(|()| Value::string(found.as_str()))
                });
                Ok(Value::list(matches.collect::<Evaluated<Vec<_>>>()?))
            }
        }
    }
}
