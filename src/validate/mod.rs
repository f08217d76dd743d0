//! Finds what the API server would reject in a resource: by its schema, and by the server's other rules.

mod blame;
mod counterparts;
mod field;
mod history;
mod placeholder;
mod quantity;
mod rules;
mod schema;
mod violation;
mod written;

use foldhash::HashSet;
use krm_fn::Resource;

pub(crate) use self::blame::{Finding, Patched};
use self::field::Collector;
pub(crate) use self::schema::SkippedRule;
use self::schema::{Caches, Extent, SchemaCheck, Versions};
pub(crate) use self::violation::Violation;
pub(crate) use self::written::Written;
use crate::schema::{Accuracy, Definition, Dialect, Layer, Schemas};
use crate::target::pod_template_path;

/// Checks the resources of one run.
pub(crate) struct Validator<'a> {
    schemas: Schemas<'a>,
    /// The CRDs among the patched resources.
    crds: &'a [Resource],
    caches: Caches,
}

impl<'a> Validator<'a> {
    pub fn new(schemas: Schemas<'a>, crds: &'a [Resource]) -> Self {
        Self { schemas: schemas.for_items(crds), crds, caches: Caches::default() }
    }

    /// What is wrong with `resource`. Parts that it shares with `other`, another version of it, may be skipped.
    pub fn check(&mut self, resource: &Resource, other: Option<&Resource>) -> Vec<Violation> {
        let other = other.filter(|other| has_same_type(resource, other));
        let root = Versions { node: resource.root.view(), other: other.map(|other| other.root.view()) };
        let definition = self.schemas.definition(resource, self.crds);
        let mut violations = Vec::new();
        let mut check = |keys, schema: Option<_>, extent| {
            if let Some(schema) = schema {
                SchemaCheck::run(&mut self.caches, &mut violations, root, keys, schema, extent);
            }
        };
        match definition {
            Some(_) => check(&[], definition, Extent::Everything),
            None => check(&["metadata"], Definition::metadata(), Extent::Everything),
        }
        if definition.is_none_or(|definition| definition.dialect == Dialect::Custom)
            && let Some(keys) = pod_template_path(resource).filter(|keys| !keys.is_empty())
        {
            let is_described = definition.is_some_and(|kind| describes_containers(kind.root, keys));
            check(keys, Definition::pod_template(), if is_described { Extent::ValuesOnly } else { Extent::Everything });
        }
        self.confirm_by_bundled_crd(resource, root, &mut violations);
        violations.extend(check_rules(resource, other));
        violations
    }

    /// A schema without defaults leaves some violations in doubt. The bundled CRD has defaults, and may settle that.
    fn confirm_by_bundled_crd(&mut self, resource: &Resource, root: Versions<'_>, violations: &mut [Violation]) {
        if violations.iter().any(Violation::is_in_doubt)
            && let Some(bundled) = Definition::bundled(resource)
        {
            let mut confirmed = Vec::new();
            SchemaCheck::run(&mut self.caches, &mut confirmed, root, &[], bundled, Extent::Everything);
            let confirmed: HashSet<_> = confirmed.iter().map(|it| (&it.path, it.reason, &it.detail)).collect();
            for violation in violations {
                if confirmed.contains(&(&violation.path, violation.reason, &violation.detail)) {
                    violation.accuracy = Some(Accuracy::Exact);
                }
            }
        }
    }

    /// The CEL rules that could not be evaluated since the last call.
    pub fn take_skipped_rules(&mut self) -> Vec<SkippedRule> {
        std::mem::take(&mut self.caches.cel_rules.skipped)
    }
}

fn has_same_type(a: &Resource, b: &Resource) -> bool {
    ["apiVersion", "kind"].into_iter().all(|key| a.root.get(key) == b.root.get(key))
}

/// Whether a CRD spells out its pod template. It may then differ from Kubernetes' own, as Knative's does.
fn describes_containers(kind: Layer<'_>, template: &[&str]) -> bool {
    let containers = template.iter().chain(&["spec", "containers"]).try_fold(kind, |map, key| map.field(key));
    containers.and_then(Layer::item).and_then(Layer::object).is_some()
}

/// What the server's rules reject in `resource`. Parts that it shares with `before` may be skipped.
fn check_rules(resource: &Resource, before: Option<&Resource>) -> Vec<Violation> {
    let collector = Collector::new(before.map(|before| before.root.view()));
    rules::check(resource, collector.root(resource.root.view()));
    collector.into_violations()
}
