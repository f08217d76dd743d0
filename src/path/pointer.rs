//! JSON pointers (RFC 6901), whose steps in a list may be selectors.

use std::fmt;

use jsonptr::Token;
use krm_fn::yaml::MAX_DEPTH;

use super::{Path, Selector, Step};

/// A pointer as a user wrote it. What a step means depends on the value that it meets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pointer {
    /// Unescaped.
    pub steps: Box<[String]>,
}

/// Whether a pointer is read as RFC 6901 alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Strict,
    WithSelectors,
}

#[allow(missing_docs)]
#[derive(Clone, Debug)]
pub enum PointerError {
    NoLeadingSlash { corrected: String },
    BadEscape { corrected: String },
    TooLong,
}

impl Pointer {
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self, PointerError> {
        if !text.is_empty() && !text.starts_with('/') {
            let steps = if text.contains('/') { text.to_owned() } else { text.replace('.', "/") };
            return Err(PointerError::NoLeadingSlash { corrected: format!("/{steps}") });
        }
        let Ok(pointer) = jsonptr::Pointer::parse(text) else {
            let mended = text.split('~').enumerate().map(|(index, part)| match index {
                0 => part.to_owned(),
                _ if part.starts_with(['0', '1']) => format!("~{part}"),
                _ => format!("~0{part}"),
            });
            return Err(PointerError::BadEscape { corrected: mended.collect() });
        };
        let tokens: Vec<_> = pointer.tokens().take(MAX_DEPTH + 1).map(|token| token.decoded().into_owned()).collect();
        if tokens.len() > MAX_DEPTH {
            return Err(PointerError::TooLong);
        }
        let has_selectors = syntax == Syntax::WithSelectors && text.contains("/[");
        Ok(Self { steps: if has_selectors { with_selectors_joined(&tokens) } else { tokens }.into() })
    }

    /// A pointer to the same field in every item of each list on the way.
    pub fn to_every_item(path: &Path) -> Self {
        let step = |step| match step {
            Step::Key(key) => Some(key),
            Step::Item { .. } => Some("*"),
            Step::Document(_) => None,
        };
        path.steps().filter_map(step).collect()
    }

    /// The text of a path for a config that people will read: `[mountPath=/data]`, where that needs no escape.
    pub fn readable(path: &Path) -> String {
        let step = |step| match step {
            Step::Item { label: Some(label), .. } if let Some((field, text)) = label.split_once('=') => {
                format!("/{}={}", Token::new(field).encoded(), text.replace('~', "~0"))
            }
            _ => Path::from_iter([step]).to_string(),
        };
        let (plain, escaped): (String, _) = (path.steps().map(step).collect(), path.to_string());
        let read = |text| Self::parse(text, Syntax::WithSelectors).ok();
        if plain == escaped || read(&plain) == read(&escaped) { plain } else { escaped }
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.steps.starts_with(&other.steps)
    }

    /// The pointer to a path, from its `skipped` steps on.
    pub fn to_path(path: &Path, skipped: usize) -> Self {
        let step = |step| match step {
            Step::Key(text) | Step::Item { label: Some(text), .. } => Some(text.to_owned()),
            Step::Item { index, label: None } => Some(index.to_string()),
            Step::Document(_) => None,
        };
        path.steps().skip(skipped).filter_map(step).collect()
    }

    /// The pointer with `steps` in place of those in `range`.
    pub fn splice<'s>(&'s self, range: std::ops::Range<usize>, steps: impl IntoIterator<Item = &'s str>) -> Self {
        let part = |steps: &'s [String]| steps.iter().map(String::as_str);
        part(&self.steps[..range.start]).chain(steps).chain(part(&self.steps[range.end..])).collect()
    }

    /// Whether this names the steps of a path, which are given from the last back. `*` stands for any one of them.
    pub fn matches_backwards<'s>(&self, steps: impl Iterator<Item = Step<'s>>) -> bool {
        let mut steps = steps.filter(|step| !matches!(step, Step::Document(_)));
        let matches = |wanted: &str, step| match step {
            _ if wanted == "*" => true,
            Step::Item { index, label } => label == Some(wanted) || wanted.parse() == Ok(index),
            _ => step == Step::Key(wanted),
        };
        self.steps.iter().rev().all(|wanted| steps.next().is_some_and(|step| matches(wanted, step)))
            && steps.next().is_none()
    }
}

impl<S: Into<String>> FromIterator<S> for Pointer {
    fn from_iter<I: IntoIterator<Item = S>>(steps: I) -> Self {
        Self { steps: steps.into_iter().map(Into::into).collect() }
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|step| write_step(f, step))
    }
}

pub(super) fn write_step(f: &mut fmt::Formatter<'_>, step: &str) -> fmt::Result {
    f.write_str("/")?;
    f.write_str(Token::new(step).encoded())
}

/// A `/` between a selector's brackets needs no escape: `[mountPath=/data]`.
fn with_selectors_joined(mut tokens: &[String]) -> Vec<String> {
    let mut steps = Vec::new();
    while let Some(first) = tokens.first() {
        let opens = first.starts_with('[') && first.contains('=');
        // A later token that opens a selector of its own does not close this one.
        let closes =
            |(index, token): &(usize, &String)| token.ends_with(']') && (*index == 0 || !token.starts_with('['));
        let length = tokens.iter().enumerate().find(closes).filter(|_| opens).map_or(1, |(last, _)| last + 1);
        steps.push(tokens[..length].join("/"));
        tokens = &tokens[length..];
    }
    steps
}

/// What a step of a pointer means in a list.
#[derive(Clone, Copy)]
pub(crate) enum ListStep<'s> {
    Index(usize),
    /// `-`, the position after the last item.
    End,
    /// `-1` is the last item.
    FromEnd(usize),
    /// `*`
    Every,
    Selector(Selector<'s>),
}

impl<'s> ListStep<'s> {
    /// What a step would mean in a list, unless the patch is `strict`.
    pub fn of(step: &'s str) -> Option<Self> {
        Self::parse(step, Syntax::WithSelectors)
    }

    pub fn parse(step: &'s str, syntax: Syntax) -> Option<Self> {
        let index = |text: &str| {
            let is_index = text.bytes().all(|byte| byte.is_ascii_digit()) && (text == "0" || !text.starts_with('0'));
            text.parse::<usize>().ok().filter(|_| is_index)
        };
        match step {
            "-" => Some(Self::End),
            _ if let Some(index) = index(step) => Some(Self::Index(index)),
            _ if syntax == Syntax::Strict => None,
            "*" => Some(Self::Every),
            _ if let Some(count @ 1..) = step.strip_prefix('-').and_then(index) => Some(Self::FromEnd(count)),
            _ => Selector::parse(step).map(Self::Selector),
        }
    }
}
