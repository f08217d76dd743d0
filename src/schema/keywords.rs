//! Chooses the validation keywords of a schema that are worth keeping.

use std::collections::BTreeMap;

use krm_fn::yaml::{Node, NodeRef};

use super::constraints::{self, EMBEDDED_RESOURCE, LIST_TYPE, PRESERVE_UNKNOWN_FIELDS, VALIDATIONS};
use super::table::{Dialect, Type};

/// Fields that Kubernetes' OpenAPI calls required, and that the server accepts as absent or empty.
const OPTIONAL_IN_FACT: &[(&str, &[&str])] = &[
    ("apiextensions.v1.CustomResourceDefinitionVersion", &["served", "storage"]),
    ("apps.v1.ControllerRevision", &["revision"]),
    ("batch.v1.PodFailurePolicy", &["rules"]),
    ("core.v1.HTTPHeader", &["value"]),
    ("core.v1.ISCSIPersistentVolumeSource", &["lun"]),
    ("core.v1.ISCSIVolumeSource", &["lun"]),
    ("core.v1.LimitRangeSpec", &["limits"]),
    ("core.v1.PreferredSchedulingTerm", &["preference"]),
    ("core.v1.SleepAction", &["seconds"]),
    ("core.v1.Sysctl", &["value"]),
    ("storage.v1.CSIDriver", &["spec"]),
    ("storage.v1.CSINode", &["spec"]),
    ("storage.v1.CSINodeSpec", &["drivers"]),
    ("storage.v1.TokenRequest", &["audience"]),
];

/// Keywords by name, so that equal sets have equal text.
#[derive(Default)]
pub(super) struct Keywords<'a>(BTreeMap<&'a str, Node>);

impl<'a> Keywords<'a> {
    /// Adds the keywords of `schema`, which describes a value of the type `of`.
    pub fn add(&mut self, schema: NodeRef<'a>, of: &Type, dialect: Dialect) {
        for (keyword, value) in schema.fields() {
            let kept = match dialect {
                Dialect::BuiltIn => of_built_in_type(keyword, value, of),
                Dialect::Custom => of_custom_type(keyword, value, of),
            };
            match kept {
                Some(kept) if keyword == "additionalProperties" => self.0.insert(PRESERVE_UNKNOWN_FIELDS, kept),
                Some(kept) => self.0.insert(keyword, kept),
                None => None,
            };
        }
    }

    /// As a JSON object, unless there are none.
    pub fn to_json(&self) -> Option<String> {
        let mut object = Some(Node::map()).filter(|_| !self.0.is_empty())?;
        self.0.iter().for_each(|(keyword, value)| object.set(keyword, value.clone()));
        Some(object.view().to_json())
    }
}

/// The server checks a built-in type with code, of which its OpenAPI describes only this much faithfully.
fn of_built_in_type(keyword: &str, value: NodeRef<'_>, of: &Type) -> Option<Node> {
    match (keyword, of) {
        ("enum", _) | ("format", Type::String) => Some(value.to_node()),
        // OpenShift marks many fields as required that it fills in.
        ("required", Type::Object(name)) if !name.starts_with("openshift.") => {
            let optional = OPTIONAL_IN_FACT.iter().find(|(known, _)| known == name).map_or(&[][..], |entry| entry.1);
            non_empty_list(value.items().filter(|field| !optional.contains(&field.text())).map(NodeRef::to_node))
        }
        _ => None,
    }
}

fn of_custom_type(keyword: &str, value: NodeRef<'_>, of: &Type) -> Option<Node> {
    let is_kept = match keyword {
        VALIDATIONS => return non_empty_list(value.items().filter_map(creation_rule)),
        "additionalProperties" => {
            return (matches!(of, Type::Object(_)) && value.as_bool() != Some(false)).then(|| true.into());
        }
        "default" | "nullable" | EMBEDDED_RESOURCE => true,
        PRESERVE_UNKNOWN_FIELDS => matches!(of, Type::Object(_)),
        LIST_TYPE => value.text() != "atomic",
        "type" => matches!(of, Type::Any) && value.text() == "object",
        "format" => matches!(of, Type::String),
        _ => constraints::is_understood(keyword, value),
    };
    is_kept.then(|| value.to_node())
}

/// A CEL rule and its message. One that reads `oldSelf` limits updates, which only a cluster can judge.
fn creation_rule(entry: NodeRef<'_>) -> Option<Node> {
    let mut kept = Node::map();
    kept.set("rule", entry.get("rule").filter(|rule| !rule.text().contains("oldSelf"))?.text());
    if let Some(message) = entry.get("message") {
        kept.set("message", message.text());
    }
    Some(kept)
}

fn non_empty_list(items: impl Iterator<Item = Node>) -> Option<Node> {
    Some(Node::list_of(items)).filter(|list| !list.view().is_empty())
}
