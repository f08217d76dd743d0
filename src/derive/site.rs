//! A place in a resource, at which the engine can be asked what a patch would do.

use krm_fn::yaml::{Node, NodeRef};

use crate::patch::{Body, ItemKey, Options, PatchType};
use crate::problem::{Fault, Problem, Secrecy, ValueFault};
use crate::schema::{Identity, SchemaCursor};

const ITEM: &str = "*";

#[derive(Clone)]
pub(super) struct Site<'a> {
    keys: Vec<&'a str>,
    pub place: SchemaCursor<'a>,
    secrecy: Secrecy,
    pub medium: Medium,
}

/// What a value is a part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Medium {
    Resource,
    /// A document in a string, where even the order of keys counts.
    Text,
}

impl<'a> Site<'a> {
    pub fn root(place: SchemaCursor<'a>, secrecy: Secrecy) -> Self {
        Self { keys: Vec::new(), place, secrecy, medium: Medium::Resource }
    }

    fn step(&self, key: &'a str, place: SchemaCursor<'a>) -> Self {
        Self { keys: [self.keys.as_slice(), &[key]].concat(), place, ..*self }
    }

    pub fn field(&self, key: &'a str) -> Self {
        self.step(key, self.place.field(key))
    }

    /// What tells the items of the list here apart, and where they stand.
    pub fn list<'n>(&self, old: NodeRef<'n>, new: NodeRef<'n>) -> (ItemKey<'a>, Self) {
        let field = self.keys.last().copied().unwrap_or_default();
        let schema = self.place.list(field, Some(old), new.items());
        (ItemKey::of(&schema, || Identity::of_list(field, old)), self.step(ITEM, schema.items))
    }

    /// The root of the document that the string here holds.
    pub fn document(&self) -> Self {
        Self { place: SchemaCursor::UNKNOWN, medium: Medium::Text, ..self.clone() }
    }

    pub fn depth(&self) -> usize {
        self.keys.len()
    }

    /// How many lists are around the value. Each of them has the engine try all that is inside it again.
    pub fn lists_around(&self) -> usize {
        self.keys.iter().filter(|&&key| key == ITEM).count()
    }

    /// About how long a pointer to here is.
    pub fn pointer_length(&self) -> usize {
        const SELECTOR: usize = "[name=app]".len();
        self.keys.iter().map(|&key| 1 + if key == ITEM { SELECTOR } else { key.len() }).sum()
    }

    /// Whether the map here may be written out whole. A Secret's unchanged values stay out of the config.
    pub fn may_restate_map(&self) -> bool {
        (self.secrecy, self.medium) == (Secrecy::Open, Medium::Resource)
            && !matches!(self.keys.as_slice(), [] | ["metadata"])
    }

    /// What the engine makes of `value` with this patch, unless it has a complaint that another patch might avoid.
    pub fn run(&self, patch: &Node, value: NodeRef<'_>) -> Option<Node> {
        // Below the root, `op` and `path` are fields like any other.
        let stated = (patch.view().is_map() && !self.keys.is_empty()).then_some(PatchType::Strategic);
        let (options, mut problems) = (Options::default(), Vec::new());
        let body = Body::compile(patch.view(), stated, options, &mut problems).filter(|_| problems.is_empty())?;
        let (result, problems) = body.try_on(value, &self.keys, self.place)?;
        problems.iter().all(is_about_the_value).then_some(result)
    }
}

/// A warning that comes with a value, however a patch writes it.
fn is_about_the_value(problem: &Problem) -> bool {
    matches!(problem.fault, Fault::Value(ValueFault::NewerField { .. } | ValueFault::SchemaMismatch { .. }))
}
