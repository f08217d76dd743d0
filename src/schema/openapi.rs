//! Reads CRDs and OpenAPI v2 and v3 documents into a [`Table`], for the bundled table and at run time alike.

use std::hash::{DefaultHasher, Hash, Hasher};

use krm_fn::yaml::NodeRef;

use super::facts;
use super::keywords::Keywords;
use super::table::{self, Accuracy, Dialect, KindName, KindSchema, ListRule, Object, Schema, Table, Type};

/// How many `$ref`s may follow each other with no object between them.
const MAX_REFERENCE_CHAIN: usize = 8;

/// The group and kind that a document defines, if it is a CRD.
pub(super) fn defined_kind(document: NodeRef<'_>) -> Option<(&str, &str)> {
    let spec =
        document.get("kind").filter(|kind| kind.text() == "CustomResourceDefinition").and(document.get("spec"))?;
    Some((spec.get("group")?.text(), spec.get_path(&["names", "kind"])?.text()))
}

impl Table {
    /// Adds a CRD or an OpenAPI document. Returns whether it was one.
    pub fn add(&mut self, document: NodeRef<'_>, dialect: Dialect) -> bool {
        self.add_with_kinds(document, dialect, |_, _| None)
    }

    /// Like [`Table::add`], and asks `kind_of` for the kind of each definition that does not state one.
    pub fn add_with_kinds(
        &mut self,
        document: NodeRef<'_>,
        dialect: Dialect,
        kind_of: impl Fn(&str, NodeRef<'_>) -> Option<KindName>,
    ) -> bool {
        let definitions = document.get("definitions").or_else(|| document.get_path(&["components", "schemas"]));
        let mut reader = Reader { table: self, list_dialect: dialect, value_dialect: dialect, definitions };
        if let Some((group, kind)) = defined_kind(document) {
            reader.crd(document, group, kind);
            return true;
        }
        for (name, schema) in definitions.into_iter().flat_map(NodeRef::fields) {
            // A cluster's document has built-in types beside those of its CRDs.
            let is_built_in = facts::short_type_name(name) != name;
            reader.value_dialect = if is_built_in { Dialect::BuiltIn } else { dialect };
            let root = reader.definition(name, schema);
            // The API's own envelopes, such as lists and options, are not resources.
            if dialect == Dialect::BuiltIn && !has_object_meta(schema) {
                continue;
            }
            let accuracy = accuracy_of_definition(document, schema, reader.value_dialect);
            for kind in stated_kinds(schema).chain(kind_of(name, schema)) {
                let schema = KindSchema { dialect: reader.value_dialect, accuracy, root: root.clone() };
                reader.table.add_kind(kind, schema);
            }
        }
        definitions.is_some_and(NodeRef::is_map)
    }

    /// The first schema of a kind stays, except that a CRD replaces what a cluster's OpenAPI v2 shows of it.
    fn add_kind(&mut self, name: KindName, schema: KindSchema) {
        let is_better =
            |known: &KindSchema| (known.accuracy, schema.accuracy) == (Accuracy::WithoutDefaults, Accuracy::Exact);
        if self.kinds.get(&name).is_none_or(is_better) {
            self.kinds.insert(name, schema);
        }
    }
}

fn stated_kinds(schema: NodeRef<'_>) -> impl Iterator<Item = KindName> {
    schema.get("x-kubernetes-group-version-kind").into_iter().flat_map(NodeRef::items).map(|gvk| {
        let part = |key| gvk.get(key).and_then(NodeRef::as_text).unwrap_or_default().to_owned();
        KindName { group: part("group"), kind: part("kind"), version: part("version") }
    })
}

fn reference_of(schema: NodeRef<'_>) -> Option<&str> {
    // OpenAPI v3 wraps a reference in `allOf` to give it siblings.
    Some(schema.get("$ref").or_else(|| schema.get("allOf")?.item(0)?.get("$ref"))?.text())
}

fn has_object_meta(schema: NodeRef<'_>) -> bool {
    schema.get_path(&["properties", "metadata"]).and_then(reference_of).is_some_and(|to| to.contains("ObjectMeta"))
}

/// Only what an API server has published is complete. People write, or add to its document, just the fields they need.
fn accuracy_of_definition(document: NodeRef<'_>, schema: NodeRef<'_>, dialect: Dialect) -> Accuracy {
    let is_of_server =
        document.get_path(&["info", "title"]).is_some_and(|title| title.text().starts_with("Kubernetes"));
    if !is_of_server || !has_object_meta(schema) {
        Accuracy::Partial
    } else if dialect == Dialect::Custom && document.get("swagger").is_some() {
        Accuracy::WithoutDefaults
    } else {
        Accuracy::Exact
    }
}

/// In `apiextensions.k8s.io/v1beta1`, a CRD keeps unknown fields unless it says otherwise. A schema with no `type` at
/// its root cannot be installed in a cluster that drops them, so it is a sketch.
fn accuracy_of_crd(crd: NodeRef<'_>, schema: NodeRef<'_>) -> Accuracy {
    let is_beta = crd.get("apiVersion").is_some_and(|version| version.text().ends_with("v1beta1"));
    let keeps_unknown_fields = crd.get_path(&["spec", "preserveUnknownFields"]).and_then(NodeRef::as_bool);
    if keeps_unknown_fields.unwrap_or(is_beta) || schema.get("type").is_none() {
        Accuracy::Partial
    } else {
        Accuracy::Exact
    }
}

/// A name for some content, so that what many schemas repeat is stored once.
fn content_name(content: &str) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:010x}", hasher.finish() >> 24)
}

struct Reader<'a> {
    table: &'a mut Table,
    /// Decides which lists merge.
    list_dialect: Dialect,
    /// Decides which validation keywords count, in the definition that is being read.
    value_dialect: Dialect,
    definitions: Option<NodeRef<'a>>,
}

impl Reader<'_> {
    fn crd(&mut self, crd: NodeRef<'_>, group: &str, kind: &str) {
        // `apiextensions.k8s.io/v1beta1` also has one schema for all versions, and one `version`.
        let shared = crd.get_path(&["spec", "validation", "openAPIV3Schema"]);
        let listed = crd.get_path(&["spec", "versions"]).into_iter().flat_map(NodeRef::items);
        let listed =
            listed.map(|version| (version.get("name"), version.get_path(&["schema", "openAPIV3Schema"]).or(shared)));
        for (version, schema) in listed.chain([(crd.get_path(&["spec", "version"]), shared)]) {
            if let Some((version, schema)) = version.zip(schema) {
                let (root, accuracy) = (self.schema(schema, kind, 0), accuracy_of_crd(crd, schema));
                let name =
                    KindName { group: group.to_owned(), kind: kind.to_owned(), version: version.text().to_owned() };
                let schema = KindSchema { dialect: self.value_dialect, accuracy, root };
                self.table.add_kind(name, schema);
            }
        }
    }

    fn definition(&mut self, name: &str, schema: NodeRef<'_>) -> Schema {
        let Some(object) = self.object(schema) else { return self.schema(schema, name, 0) };
        let name = facts::short_type_name(name);
        self.table.objects.entry(name.clone()).or_insert(object);
        self.with_keywords(Type::Object(name), None, schema)
    }

    fn object(&mut self, schema: NodeRef<'_>) -> Option<Object> {
        let properties = schema.get("properties").filter(|properties| !properties.is_empty())?;
        Some(properties.fields().map(|(name, field)| (name.to_owned(), self.schema(field, name, 0))).collect())
    }

    /// `hint` goes into the name of an object that has none. `references` counts the `$ref`s that led here.
    fn schema(&mut self, schema: NodeRef<'_>, hint: &str, references: usize) -> Schema {
        let Some(reference) = reference_of(schema) else {
            let of = self.type_of(schema, hint, references);
            return self.with_keywords(of, None, schema);
        };
        let name = reference.rsplit('/').next().unwrap_or(reference);
        let definition = self.definitions.and_then(|definitions| definitions.get(name));
        let of = match definition {
            _ if facts::is_number_or_string(name) && name.ends_with("Quantity") => Type::Quantity,
            _ if facts::is_number_or_string(name) => Type::IntOrString,
            _ if references >= MAX_REFERENCE_CHAIN => Type::Any,
            Some(definition) if definition.get("properties").is_none_or(NodeRef::is_empty) => {
                match self.schema(definition, name, references + 1).of {
                    Type::List(items, ListRule::Whole) => Type::List(items, self.list_rule(schema)),
                    other => other,
                }
            }
            // A file may refer to Kubernetes' types without defining them: the bundled ones serve.
            _ => Type::Object(facts::short_type_name(name)),
        };
        self.with_keywords(of, definition.map(|definition| (name, definition)), schema)
    }

    fn type_of(&mut self, schema: NodeRef<'_>, hint: &str, references: usize) -> Type {
        let text = |key| schema.get(key).map_or("", NodeRef::text);
        if let Some(object) = self.object(schema) {
            let name = format!("{hint}#{}", content_name(&table::encode_object(&object)));
            self.table.objects.entry(name.clone()).or_insert(object);
            return Type::Object(name);
        }
        match text("type") {
            _ if text("x-kubernetes-int-or-string") == "true" || text("format") == "int-or-string" => Type::IntOrString,
            "string" => Type::String,
            "integer" if text("format") == "int32" => Type::Int32,
            "integer" => Type::Integer,
            "number" => Type::Number,
            "boolean" => Type::Boolean,
            "array" => {
                let items = schema.get("items").map(|items| self.schema(items, hint, references));
                Type::List(Box::new(items.unwrap_or_else(|| Schema::new(Type::Any, None))), self.list_rule(schema))
            }
            _ => match schema.get("additionalProperties").filter(|values| values.is_map()) {
                Some(values) => Type::Map(Box::new(self.schema(values, hint, references))),
                None => Type::Any,
            },
        }
    }

    /// Gives a type the keywords of `schema`, and those of the definition that it refers to.
    fn with_keywords(&mut self, of: Type, definition: Option<(&str, NodeRef<'_>)>, schema: NodeRef<'_>) -> Schema {
        let mut keywords = Keywords::default();
        if let Some((name, definition)) = definition {
            let is_built_in = facts::short_type_name(name) != name;
            keywords.add(definition, &of, if is_built_in { Dialect::BuiltIn } else { self.value_dialect });
        }
        keywords.add(schema, &of, self.value_dialect);
        let name = keywords.to_json().map(|json| {
            let name = content_name(&json);
            self.table.keywords.entry(name.clone()).or_insert(json);
            name
        });
        Schema::new(of, name)
    }

    fn list_rule(&self, schema: NodeRef<'_>) -> ListRule {
        let text = |key| schema.get(key).map_or("", NodeRef::text);
        let has_strategy = text("x-kubernetes-patch-strategy").split([',', '|']).any(|strategy| strategy == "merge");
        let mut keys: Vec<_> = schema
            .get("x-kubernetes-list-map-keys")
            .into_iter()
            .flat_map(NodeRef::items)
            .map(|key| key.text().to_owned())
            .collect();
        match text("x-kubernetes-patch-merge-key") {
            "" => {}
            key if keys.is_empty() => keys.push(key.to_owned()),
            key => keys.sort_by_key(|other| other != key),
        }
        let has_list_type =
            self.list_dialect == Dialect::Custom && (text("x-kubernetes-list-type") == "set" || !keys.is_empty());
        match (has_strategy || has_list_type, keys.is_empty()) {
            (false, _) => ListRule::Whole,
            (true, true) => ListRule::Set,
            (true, false) => ListRule::Keys(keys),
        }
    }
}
