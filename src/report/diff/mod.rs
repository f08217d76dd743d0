//! What a run would change, as a unified diff.

mod hunks;

use std::fmt::Write;

use anstyle::Style;
use krm_fn::Resource;

pub(crate) use self::hunks::between;
pub use self::hunks::unified;
use super::{Colours, message, printable};
use crate::config::Plan;
use crate::edit::own_data;
use crate::engine::{Run, RunSecrets};
use crate::path::{IDENTITY_FIELDS, Path};
use crate::redact::{MASK, SecretPlaces};

/// The diff of each resource that a run changes, with Secrets masked. `sources` names each resource's file, in order.
pub fn of_run<'a>(
    plan: &'a Plan,
    run: &'a Run,
    sources: impl Iterator<Item = &'a str>,
    colours: Colours,
) -> impl Iterator<Item = String> {
    let (secrets, resources) = (RunSecrets::of(run), run.outcomes.iter().enumerate().zip(sources));
    resources
        .filter(|((_, outcome), _)| outcome.is_changed())
        .map(move |((resource, _), source)| of_resource(plan, run, resource, &secrets, source, colours))
}

/// A patch may have copied a Secret's value into a resource's identity.
fn redacted_name(resource: &Resource, secrets: &SecretPlaces) -> String {
    let mut redacted = resource.clone();
    let hidden = IDENTITY_FIELDS.into_iter().filter(|keys| secrets.hides(&Path::of_keys(keys)));
    hidden.for_each(|keys| redacted.root.set_path(keys, MASK));
    redacted.id().to_string()
}

fn of_resource(
    plan: &Plan,
    run: &Run,
    resource: usize,
    secrets: &RunSecrets<'_>,
    source: &str,
    colours: Colours,
) -> String {
    let changing = secrets.logs[resource]
        .iter()
        .map(|&index| &run.log[index])
        .filter(|application| !application.changes.is_empty());
    let mut patches: Vec<_> = changing.map(|application| application.patch).collect();
    patches.dedup();
    let patches: Vec<_> = patches.into_iter().map(|patch| message::title(&plan.patches[patch].origin)).collect();

    let (outcome, secrets) = (&run.outcomes[resource], secrets.in_resource(resource));
    let old_id = outcome.before.id();
    let (verb, new_name) = match outcome.after.as_ref().map(|after| redacted_name(after, &secrets)) {
        None => ("deleted", "/dev/null".to_owned()),
        Some(name) => (if name == old_id.to_string() { "changed" } else { "renamed" }, name),
    };
    let mut text = String::new();
    for line in [
        format!("{old_id} in {source}: {verb} by {}", patches.join(", ")),
        format!("--- {old_id}"),
        format!("+++ {new_name}"),
    ] {
        _ = writeln!(text, "{}", colours.paint(Style::new().bold(), &printable(&line)));
    }

    // Resources from the middle of a build carry kustomize's own annotations.
    let states = [Some(&outcome.before), outcome.after.as_ref()].map(|state| state.map(own_data));
    let [old, new] = states.each_ref().map(|it| it.as_ref().map(|state| secrets.redact(&Path::default(), &state.root)));
    text + &between(old, new, colours)
}
