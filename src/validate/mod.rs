//! Finds what the API server would reject in a resource: by its schema, and by the server's other rules.

#![allow(dead_code, reason = "the engine does not call this yet")]

mod field;
mod placeholder;
mod quantity;
mod rules;
mod violation;

use krm_fn::Resource;

use self::field::Collector;
use self::violation::Violation;

/// What the server's rules reject in `resource`. Parts that it shares with `before` may be skipped.
fn check_rules(resource: &Resource, before: Option<&Resource>) -> Vec<Violation> {
    let collector = Collector::new(before.map(|before| before.root.view()));
    rules::check(resource, collector.root(resource.root.view()));
    collector.into_violations()
}
