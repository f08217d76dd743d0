//! Checks a resource against its schema, skipping what a patch has not changed.

mod cel_rules;
mod composition;
mod defaults;
mod formats;
mod types;
mod values;

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::NodeRef;

use self::cel_rules::CelRules;
pub(crate) use self::cel_rules::SkippedRule;
use self::values::Patterns;
use super::counterparts;
use super::placeholder::is_placeholder;
use super::violation::{Fix, Reason, Violation};
use crate::path::{Location, Path};
use crate::problem::Misspelling;
use crate::schema::{Accuracy, Constraints, Definition, Dialect, Layer, ListRule, Type, UnknownField};

/// What is compiled or searched for once in a run, and only when it is first needed.
#[derive(Default)]
pub(super) struct Caches {
    patterns: Patterns,
    pub cel_rules: CelRules,
    /// By type, path and key. Finding one may visit all of a large schema.
    misspellings: HashMap<(String, Path, String), Option<Misspelling>>,
}

/// How much of a schema counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Everything,
    /// Another schema says which fields there are and which are required.
    ValuesOnly,
}

/// One walk over a resource, or over its pod template.
pub(super) struct SchemaCheck<'c, 's> {
    caches: &'c mut Caches,
    violations: &'c mut Vec<Violation>,
    extent: Extent,
    /// Where the walk starts, as a schema and as keys from the root of the resource.
    start: (Layer<'s>, &'static [&'static str]),
}

/// A value, and its counterpart in the other version of the resource.
#[derive(Clone, Copy)]
pub(super) struct Versions<'n> {
    pub node: NodeRef<'n>,
    pub other: Option<NodeRef<'n>>,
}

/// What is wrong with a value, without its path.
struct Failure {
    reason: Reason,
    detail: Cow<'static, str>,
    fix: Option<Fix>,
}

impl Failure {
    fn new(reason: Reason, detail: impl Into<Cow<'static, str>>) -> Self {
        Self { reason, detail: detail.into(), fix: None }
    }

    fn with_fix(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }
}

impl Versions<'_> {
    fn is_unchanged(self) -> bool {
        self.other.is_some_and(|other| other.is(self.node))
    }
}

impl<'c, 's> SchemaCheck<'c, 's> {
    /// Checks the value that `keys` lead to from the root of a resource.
    pub fn run(
        caches: &'c mut Caches,
        violations: &'c mut Vec<Violation>,
        root: Versions<'_>,
        keys: &'static [&'static str],
        schema: Definition<'s>,
        extent: Extent,
    ) {
        let mut check = Self { caches, violations, extent, start: (schema.root, keys) };
        if let Some(node) = root.node.get_path(keys).filter(|node| !node.is_null()) {
            let value = Versions { node, other: root.other.and_then(|other| other.get_path(keys)) };
            check.descend(keys, value, schema, &Location::ROOT);
        }
    }

    fn descend(&mut self, keys: &[&str], value: Versions<'_>, schema: Definition<'s>, at: &Location<'_>) {
        match keys.split_first() {
            Some((key, rest)) => self.descend(rest, value, schema, &at.key(key)),
            None if value.is_unchanged() => {}
            None => self.value(value, schema, at),
        }
    }

    fn value(&mut self, value: Versions<'_>, mut schema: Definition<'s>, at: &Location<'_>) {
        let node = value.node;
        if schema.dialect == Dialect::Custom && schema.root.is_built_in_type() {
            schema.dialect = Dialect::BuiltIn;
        }
        let constraints = schema.root.constraints();
        let failure = types::check(node, schema).or_else(|| self.check_constraints(node, constraints?, schema));
        let has_wrong_type = failure.as_ref().is_some_and(|failure| failure.reason == Reason::WrongType);
        if let Some(mut failure) = failure.filter(|_| !is_placeholder(node.text())) {
            failure.fix = failure.fix.or_else(|| formats::advice(constraints?.format.as_deref()?, schema, *at));
            self.report(failure, Some(node), schema, at);
        }
        if has_wrong_type {
            return;
        }
        match schema.root.of {
            Type::Object(_) | Type::Map(_) => self.fields(value, schema, at),
            Type::List(..) => self.items(value, schema, at),
            _ => {}
        }
        if let Some(constraints) = constraints {
            self.required_fields(node, constraints, schema, at);
            self.unique_items(node, constraints, schema, at);
            for failure in self.caches.cel_rules.check(&constraints.rules, value, schema.root) {
                self.report(failure, Some(node), schema, at);
            }
        }
    }

    fn check_constraints(
        &mut self,
        node: NodeRef<'_>,
        constraints: &Constraints,
        schema: Definition<'s>,
    ) -> Option<Failure> {
        // To a built-in type, an empty string is the same as no value.
        if schema.dialect == Dialect::BuiltIn && node.as_str() == Some("") {
            return None;
        }
        let patterns = &mut self.caches.patterns;
        values::check(node, constraints, Some(schema.root), patterns)
            .into_failure()
            .or_else(|| composition::check(node, constraints, Some(schema.root), patterns).into_failure())
    }

    fn fields(&mut self, value: Versions<'_>, schema: Definition<'s>, at: &Location<'_>) {
        let is_root = at.is_at(&[]);
        for (key, node, other) in counterparts::of_fields(value.node, value.other) {
            let field = Versions { node, other };
            // The server discards the status of a new resource.
            if field.is_unchanged() || (is_root && key == "status") {
                continue;
            }
            if is_root && key == "metadata" {
                self.metadata(field, schema, at);
                continue;
            }
            match schema.root.field(key) {
                _ if node.is_null() => {}
                Some(_) if node.is_map() && holds_nested_schema(schema.root, key) => {
                    self.value(field, schema, &at.key(key))
                }
                Some(root) => self.value(field, Definition { root, ..schema }, &at.key(key)),
                None => self.unknown_field(key, node, schema, at),
            }
        }
    }

    /// A CRD may restrict a resource's name. The rest of its `metadata` is the same for every kind.
    fn metadata(&mut self, metadata: Versions<'_>, kind: Definition<'s>, root: &Location<'_>) {
        let (at, declared) = (root.key("metadata"), kind.root.field("metadata"));
        let built_in = declared.filter(|declared| declared.is_built_in_type()).map(|root| Definition { root, ..kind });
        if let Some(schema) = built_in.or_else(Definition::metadata).filter(|_| !metadata.node.is_null()) {
            self.value(metadata, schema, &at);
        }
        if let (None, Some(node), Some(root)) =
            (built_in, metadata.node.get("name"), declared.and_then(|declared| declared.field("name")))
        {
            self.value(Versions { node, other: None }, Definition { root, ..kind }, &at.key("name"));
        }
    }

    fn items(&mut self, value: Versions<'_>, schema: Definition<'s>, at: &Location<'_>) {
        let Some(root) = schema.root.item() else { return };
        let takes_null = schema.dialect == Dialect::BuiltIn
            || root.constraints().is_some_and(|item| item.is_nullable || item.default.is_some());
        for (index, (node, other)) in counterparts::of_items(value.node, value.other).enumerate() {
            let item = Versions { node, other };
            if !(item.is_unchanged() || (takes_null && node.is_null())) {
                self.value(item, Definition { root, ..schema }, &at.item(index, None));
            }
        }
    }

    fn required_fields(&mut self, map: NodeRef<'_>, of: &Constraints, schema: Definition<'s>, at: &Location<'_>) {
        if self.extent == Extent::ValuesOnly || !map.is_map() || (schema.is_of_later_version && at.depth() <= 1) {
            return;
        }
        for key in &of.required {
            let is_set = match schema.dialect {
                Dialect::BuiltIn => map.get(key).is_some_and(|value| {
                    value.is_map() || !value.is_empty() || !(value.text().is_empty() || value.is_null())
                }),
                Dialect::Custom => defaults::field(map, key, Some(schema.root)).is_some(),
            };
            if !is_set {
                self.report(Failure::new(Reason::Required, ""), None, schema, &at.key(key));
            }
        }
    }

    fn unique_items(&mut self, list: NodeRef<'_>, of: &Constraints, schema: Definition<'s>, at: &Location<'_>) {
        let (true, Type::List(_, rule)) = (of.has_unique_items, schema.root.of) else { return };
        let mut seen = HashSet::default();
        for (index, item) in list.items().enumerate() {
            let (identity, detail): (Vec<_>, _) = match rule {
                ListRule::Keys(keys) => {
                    let part = |key: &String| defaults::field(item, key, schema.root.item()).map(NodeRef::to_json);
                    (keys.iter().map(part).collect(), Some(keys))
                }
                _ => (vec![Some(item.to_json())], None),
            };
            let is_known = identity.iter().flatten().all(|part| !is_placeholder(part));
            if is_known && identity.iter().any(Option::is_some) && !seen.insert(identity) {
                let detail = detail
                    .map_or_else(String::new, |keys| format!("another item has the same `{}`", keys.join("` and `")));
                self.report(Failure::new(Reason::Duplicate, detail), Some(item), schema, &at.item(index, None));
            }
        }
    }

    fn unknown_field(&mut self, key: &str, node: NodeRef<'_>, schema: Definition<'s>, at: &Location<'_>) {
        let constraints = schema.root.constraints();
        let is_resource = at.is_at(&[]) || constraints.is_some_and(|of| of.is_embedded_resource);
        let is_accepted = self.extent == Extent::ValuesOnly
            || schema.accuracy == Accuracy::Partial
            || constraints.is_some_and(|of| of.keeps_unknown_fields)
            || (is_resource && matches!(key, "apiVersion" | "kind" | "metadata"))
            || is_placeholder(key);
        if !is_accepted {
            let unknown = UnknownField::new(key, schema.root, *at, self.start);
            let kind = self.start.0.object().map_or("", |(name, _)| name);
            let question = (kind.to_owned(), unknown.at.clone(), key.to_owned());
            let meant = self.caches.misspellings.entry(question).or_insert_with(|| unknown.meant()).clone();
            let failure = Failure::new(Reason::UnknownField, unknown.type_name()).with_fix(meant.map(Fix::Field));
            self.report(failure, Some(node), schema, &at.key(key));
        }
    }

    fn report(&mut self, failure: Failure, value: Option<NodeRef<'_>>, schema: Definition<'s>, at: &Location<'_>) {
        let Failure { reason, detail, fix } = failure;
        let (path, value, accuracy) = (at.to_path(), value.map(NodeRef::to_node), Some(schema.accuracy));
        self.violations.push(Violation { path, value, reason, detail, fix, accuracy });
    }
}

/// In a CRD's own schema these fields take a schema or something else, so OpenAPI gives them no type.
fn holds_nested_schema(map: Layer<'_>, key: &str) -> bool {
    matches!(key, "items" | "additionalProperties")
        && matches!(map.of, Type::Object(name) if name == "apiextensions.v1.JSONSchemaProps")
}
