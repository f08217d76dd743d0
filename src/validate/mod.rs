//! Finds what the API server would reject in a resource: by its schema, and by the server's other rules.

#![allow(dead_code, reason = "the engine does not call this yet")]

mod field;
mod placeholder;
mod quantity;
mod rules;
mod violation;

use krm_fn::Resource;

use self::field::{Collector, Field};
use self::violation::Violation;
use crate::target::pod_template_path;

/// What the server's rules reject in `resource`. Parts that it shares with `before` may be skipped.
fn check_rules(resource: &Resource, before: Option<&Resource>) -> Vec<Violation> {
    let collector = Collector::new(before.map(|before| before.root.view()));
    let root = collector.root(resource.root.view());
    rules::check_metadata(resource, root.get("metadata"));
    if rules::check_kind(resource, root) == rules::Coverage::UnknownKind
        && let Some(keys) = pod_template_path(resource)
    {
        rules::check_pod_template(root.get_path(keys));
    }
    collector.into_violations()
}
