//! A JSON pointer, whose steps in a list may be selectors.

use jsonptr::Token;
use krm_fn::yaml::{MAX_DEPTH, Node, NodeRef};

use super::selector::Selector;
use crate::field_path::escape;
use crate::problem::{PatchFault, PointerFault, Problem};

#[derive(Debug)]
pub(crate) struct Pointer {
    /// The string in the patch.
    pub node: Node,
    /// Unescaped.
    pub steps: Box<[String]>,
}

/// Whether a pointer is read as RFC 6901 alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Strict,
    WithSelectors,
}

impl Pointer {
    pub fn parse(node: NodeRef<'_>, syntax: Syntax) -> Result<Self, Box<Problem>> {
        let text = node.text();
        let bad = |fault: fn(String) -> PointerFault, corrected: String| {
            Box::new(
                Problem::new(PatchFault::BadPointer(fault(corrected.clone()))).at(node).suggest(node, corrected.into()),
            )
        };
        if !text.is_empty() && !text.starts_with('/') {
            let steps = if text.contains('/') { text.to_owned() } else { text.replace('.', "/") };
            return Err(bad(|corrected| PointerFault::NoLeadingSlash { corrected }, format!("/{steps}")));
        }
        let Ok(pointer) = jsonptr::Pointer::parse(text) else {
            let mended = text.split('~').enumerate().map(|(index, part)| match index {
                0 => part.to_owned(),
                _ if part.starts_with(['0', '1']) => format!("~{part}"),
                _ => format!("~0{part}"),
            });
            return Err(bad(|corrected| PointerFault::BadEscape { corrected }, mended.collect()));
        };
        let tokens: Vec<_> =
            pointer.tokens().take(MAX_DEPTH + 1).map(|token: Token<'_>| token.decoded().into_owned()).collect();
        if tokens.len() > MAX_DEPTH {
            return Err(Box::new(Problem::new(PatchFault::BadPointer(PointerFault::TooLong)).at(node)));
        }
        let steps = if syntax == Syntax::WithSelectors && text.contains("/[") {
            with_selectors_joined(&tokens)
        } else {
            tokens
        };
        Ok(Self { node: node.to_node(), steps: steps.into() })
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.steps.starts_with(&other.steps)
    }

    /// The pointer with the steps from `index` on replaced.
    pub fn ending_in<'s>(&'s self, index: usize, rest: impl IntoIterator<Item = &'s str>) -> String {
        self.steps[..index].iter().map(String::as_str).chain(rest).map(|step| format!("/{}", escape(step))).collect()
    }
}

/// A `/` between a selector's brackets needs no escape: `[mountPath=/data]`.
fn with_selectors_joined(mut tokens: &[String]) -> Vec<String> {
    let mut steps = Vec::new();
    while let Some(first) = tokens.first() {
        let opens = first.starts_with('[') && first.contains('=');
        let length = tokens.iter().position(|token| token.ends_with(']')).filter(|_| opens).map_or(1, |last| last + 1);
        steps.push(tokens[..length].join("/"));
        tokens = &tokens[length..];
    }
    steps
}

/// What a step means in a list.
#[derive(Clone, Copy)]
pub(crate) enum ListStep<'s> {
    Index(usize),
    /// `-`
    End,
    /// `-1`
    Last,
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
        let is_index = step.bytes().all(|byte| byte.is_ascii_digit()) && (step == "0" || !step.starts_with('0'));
        match step {
            "-" => Some(Self::End),
            _ if is_index => step.parse().ok().map(Self::Index),
            _ if syntax == Syntax::Strict => None,
            "-1" => Some(Self::Last),
            "*" => Some(Self::Every),
            _ => Selector::parse(step).map(Self::Selector),
        }
    }
}
