//! `allOf`, `anyOf`, `oneOf` and `not`.

use krm_fn::yaml::NodeRef;

use super::values::{self, Outcome, Patterns};
use super::{Failure, defaults};
use crate::schema::{Constraints, Layer};
use crate::validate::violation::{Fix, Reason};

pub(super) fn check(
    node: NodeRef<'_>,
    of: &Constraints,
    schema: Option<Layer<'_>>,
    patterns: &mut Patterns,
) -> Outcome {
    if !of.is_composed() {
        return Outcome::Holds;
    }
    let all =
        of.all_of.iter().fold(Outcome::Holds, |all, branch| all.and(|| check_branch(node, branch, schema, patterns)));
    // How many branches hold, and how many more may.
    let mut count = |branches: &[Constraints]| {
        branches.iter().fold((0, 0), |(holding, unknown), branch| match check_branch(node, branch, schema, patterns) {
            Outcome::Holds => (holding + 1, unknown),
            Outcome::Unknown => (holding, unknown + 1),
            Outcome::Fails(_) => (holding, unknown),
        })
    };
    all.and(|| match count(&of.any_of) {
        _ if of.any_of.is_empty() => Outcome::Holds,
        (0, 0) => mismatch("must validate at least one schema (anyOf)", "set at least one of", &of.any_of),
        (0, _) => Outcome::Unknown,
        _ => Outcome::Holds,
    })
    .and(|| match count(&of.one_of) {
        _ if of.one_of.is_empty() => Outcome::Holds,
        (1, 0) => Outcome::Holds,
        (0, 0) => mismatch("must validate one and only one schema (oneOf)", "set one of", &of.one_of),
        (0 | 1, _) => Outcome::Unknown,
        _ => {
            mismatch("must validate one and only one schema (oneOf)", "use `null` to remove all but one of", &of.one_of)
        }
    })
    .and(|| match count(of.not.as_deref().map_or(&[], std::slice::from_ref)) {
        (0, 0) => Outcome::Holds,
        (0, _) => Outcome::Unknown,
        _ => Outcome::invalid_unless(false, || "must not validate the schema (not)".to_owned()),
    })
}

fn check_branch(
    node: NodeRef<'_>,
    branch: &Constraints,
    schema: Option<Layer<'_>>,
    patterns: &mut Patterns,
) -> Outcome {
    let field = |key: &str| defaults::field(node, key, schema);
    let mut outcome = values::check(node, branch, schema, patterns);
    for key in branch.required.iter().filter(|_| node.is_map()) {
        outcome = outcome.and(|| Outcome::invalid_unless(field(key).is_some(), || format!("must have `{key}`")));
    }
    for (key, constraints) in &branch.fields {
        if let Some(value) = field(key) {
            outcome = outcome.and(|| check_branch(value, constraints, schema.and_then(|map| map.field(key)), patterns));
        }
    }
    if let Some(constraints) = &branch.items {
        for item in node.items() {
            outcome = outcome.and(|| check_branch(item, constraints, schema.and_then(Layer::item), patterns));
        }
    }
    outcome.and(|| check(node, branch, schema, patterns))
}

/// Most branches require one field each, and the advice then names them.
fn mismatch(detail: &'static str, advice: &str, branches: &[Constraints]) -> Outcome {
    let fields = branches.iter().filter_map(|branch| match &branch.required[..] {
        [field] => Some(format!("`{field}`")),
        _ => None,
    });
    let fields: Vec<_> = fields.collect();
    let fix = (fields.len() > 1).then(|| Fix::Advice(format!("{advice} {}", fields.join(", ")).into()));
    Outcome::Fails(Failure::new(Reason::Invalid, detail).with_fix(fix))
}
