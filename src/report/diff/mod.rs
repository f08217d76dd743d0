//! What a run would change, as a unified diff.

mod hunks;

use std::fmt::Write;
use std::rc::Rc;

use anstyle::Style;
use krm_fn::Resource;

pub(super) use self::hunks::between;
pub use self::hunks::unified;
use super::shown::{Secrets, Shown};
use super::{Colours, message, printable};
use crate::config::Plan;
use crate::engine::{Application, Outcome, Run};
use crate::field_path::IDENTITY_FIELDS;
use crate::patch::Event;
use crate::redact::MASK;

/// The diff of each resource that a run changes, with Secrets masked. `sources` names each resource's file, in order.
pub fn of_run<'a>(
    plan: &'a Plan,
    run: &'a Run,
    sources: impl Iterator<Item = &'a str>,
    colours: Colours,
) -> impl Iterator<Item = String> {
    let resources = run.outcomes.iter().zip(run.log_by_resource()).zip(sources);
    resources
        .filter(|((outcome, _), _)| outcome.is_changed())
        .map(move |((outcome, log), source)| of_resource(plan, outcome, &log, source, colours))
}

/// A patch may have copied a Secret's value into a resource's identity.
fn shown_name(resource: &Resource, secrets: &Secrets) -> String {
    let mut shown = resource.clone();
    let hidden = IDENTITY_FIELDS.into_iter().filter(|keys| secrets.hides(&format!("/{}", keys.join("/"))));
    hidden.for_each(|keys| shown.root.set_path(keys, MASK));
    shown.id().to_string()
}

fn of_resource(plan: &Plan, outcome: &Outcome, log: &[&Application], source: &str, colours: Colours) -> String {
    let changing = log.iter().filter(|application| application.events.iter().any(Event::is_change));
    let mut patches: Vec<_> = changing.map(|application| application.patch).collect();
    patches.dedup();
    let patches: Vec<_> = patches.into_iter().map(|patch| message::title(&plan.patches[patch].origin)).collect();

    let secrets = Rc::new(Secrets::of(outcome, log.iter().flat_map(|application| &application.events)));
    let old_id = outcome.before.id();
    let (verb, new_name) = match outcome.after.as_ref().map(|after| shown_name(after, &secrets)) {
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

    let [old, new] = [Some(&outcome.before), outcome.after.as_ref()]
        .map(|state| state.map(|state| Shown::new(&state.root, "", &secrets)));
    text + &between(old.as_ref(), new.as_ref(), colours)
}
