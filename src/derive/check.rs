//! Applies a derived config as it is printed, and says where the result is not what was asked for.

use foldhash::HashMap;
use krm_fn::yaml::{Kind, NodeRef};
use krm_fn::{Host, Resource};

use crate::config::Plan;
use crate::edit::own_data;
use crate::engine;
use crate::path::{Path, Step};
use crate::problem::{DeriveFault, Problem, Secrecy};

/// The engine's problems, and one for each resource that does not end as its partner in `new`.
pub(super) fn problems(config: &str, old: &[Resource], new: &[Resource], partners: &[Option<usize>]) -> Vec<Problem> {
    let run = engine::run(&Plan::parse("the derived config", config), old.to_vec(), Host::Other);
    // The user wrote manifests and no patch, so there is none to quote.
    let unquoted = |problem: &Problem| Problem {
        origin: None,
        at: None,
        suggestions: Vec::new(),
        correction: None,
        ..problem.clone()
    };
    let mut problems: Vec<_> = run.problems.iter().map(unquoted).collect();
    let wrong = run.outcomes.iter().zip(partners).filter_map(|(outcome, partner)| {
        let (got, wanted) = (outcome.after.as_ref().map(own_data), partner.map(|partner| &new[partner]));
        (got.as_ref().map(|got| &got.root) != wanted.map(|wanted| &wanted.root)).then_some((outcome, got, wanted))
    });
    let mut copies: Option<HashMap<_, usize>> = None;
    for (outcome, got, wanted) in wrong {
        let id = target_of(&outcome.before);
        let copies = copies.get_or_insert_with(|| {
            let mut copies = HashMap::default();
            old.iter().for_each(|resource| *copies.entry(target_of(resource)).or_default() += 1);
            copies
        });
        match copies.get_mut(&id) {
            Some(0) => {}
            Some(count @ 2..) => {
                *count = 0;
                problems.push(DeriveFault::SharedIdentity { id: outcome.before.id() }.into());
            }
            _ if run.has_failed() => {}
            _ => problems.push(mismatch(got.as_ref(), wanted, &outcome.before)),
        }
    }
    problems.sort_by_key(|problem| !problem.is_error());
    problems
}

/// All that a target can say of a resource's identity.
fn target_of(resource: &Resource) -> (krm_fn::ApiVersion<'_>, &str, &str, &str) {
    (resource.api_version(), resource.kind(), resource.effective_namespace(), resource.name())
}

fn mismatch(got: Option<&Resource>, wanted: Option<&Resource>, before: &Resource) -> Problem {
    let mut path = Path::default();
    let kinds =
        got.zip(wanted).and_then(|(got, wanted)| first_difference(got.root.view(), wanted.root.view(), &mut path));
    let resource = wanted.unwrap_or(before);
    let fault = match kinds {
        Some((Kind::String, found @ (Kind::Number | Kind::Bool))) => DeriveFault::UnquotedString { found },
        _ => DeriveFault::NotDerivable,
    };
    Problem { resources: vec![resource.clone()], secrecy: Secrecy::of(resource.root.view()), ..fault.into() }
        .in_field(path)
}

/// Extends `path` to where two values differ, and returns their kinds there if both have one.
fn first_difference(got: NodeRef<'_>, wanted: NodeRef<'_>, path: &mut Path) -> Option<(Kind, Kind)> {
    let mut keys = wanted.fields().chain(got.fields()).map(|(key, _)| key).filter(|_| got.kind() == wanted.kind());
    if let Some(key) = keys.find(|key| got.get(key) != wanted.get(key)) {
        path.push(Step::Key(key));
        return first_difference(got.get(key)?, wanted.get(key)?, path);
    }
    let Some((index, (got, wanted))) = got.items().zip(wanted.items()).enumerate().find(|(_, (a, b))| a != b) else {
        return Some((got.kind(), wanted.kind()));
    };
    path.push(Step::Item { index, label: None });
    first_difference(got, wanted, path)
}
