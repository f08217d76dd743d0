//! The resources to change, and the CRDs that define their kinds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use krm_fn::yaml::Stream;
use serde_json::Value;
use walkdir::WalkDir;

/// Larger resources, nearly all of them CRDs, would take most of the time and are not changed.
const MAX_BYTES: usize = 100_000;

/// A group and a kind.
type GroupKind = (String, String);

pub fn parse(text: &str) -> Vec<Value> {
    let stream = Stream::parse(text).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
    stream.roots().filter_map(|root| root.view().deserialize().ok()).collect()
}

/// The distinct resources in these files and folders, in a fixed order.
pub fn read(paths: &[PathBuf]) -> Vec<Value> {
    let files = paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()).map(Result::unwrap);
    let files = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "yaml"));
    let documents = files.flat_map(|file| parse(&fs::read_to_string(file.path()).unwrap()));
    let mut seen = BTreeSet::new();
    let is_resource = |document: &Value| document["kind"].is_string() && document["metadata"]["name"].is_string();
    documents.filter(is_resource).map(as_deployed).filter(|resource| seen.insert(resource.to_string())).collect()
}

/// The resource without its status, and without the notes that kustomize keeps during a build.
fn as_deployed(mut resource: Value) -> Value {
    resource.as_object_mut().unwrap().remove("status");
    if let Some(annotations) = resource.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut) {
        annotations.retain(|key, _| !key.contains("config.kubernetes.io/") && !key.contains("config.k8s.io/"));
    }
    resource
}

pub fn group_of(resource: &Value) -> &str {
    resource["apiVersion"].as_str().and_then(|text| text.split_once('/')).map_or("", |(group, _)| group)
}

fn group_kind(resource: &Value) -> GroupKind {
    (group_of(resource).to_owned(), resource["kind"].as_str().unwrap().to_owned())
}

fn definitions_among(resources: &[Value]) -> BTreeMap<GroupKind, Value> {
    let definitions = resources.iter().filter(|resource| resource["kind"] == "CustomResourceDefinition");
    let keyed = definitions.filter_map(|definition| {
        let spec = &definition["spec"];
        Some(((spec["group"].as_str()?.to_owned(), spec["names"]["kind"].as_str()?.to_owned()), definition.clone()))
    });
    keyed.collect()
}

pub struct Corpus {
    pub resources: Vec<Value>,
    /// The CRDs that only the server gets. krm-patch has to know their kinds from its bundled table.
    bundled: BTreeMap<GroupKind, Value>,
    /// The other CRDs, which were among the resources. krm-patch gets them as items.
    supplied: BTreeMap<GroupKind, Value>,
}

impl Corpus {
    pub fn new(mut resources: Vec<Value>, bundled_crds: &[Value]) -> Self {
        let (mut bundled, mut supplied) = (definitions_among(bundled_crds), definitions_among(&resources));
        let used: BTreeSet<_> = resources.iter().map(group_kind).collect();
        bundled.retain(|kind, _| used.contains(kind));
        supplied.retain(|kind, _| used.contains(kind) && !bundled.contains_key(kind));
        resources.retain(|resource| resource.to_string().len() <= MAX_BYTES);
        Self { resources, bundled, supplied }
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Value> {
        self.bundled.values().chain(self.supplied.values())
    }

    /// The CRD that goes to krm-patch along with the resource.
    pub fn supplied_definition(&self, resource: &Value) -> Option<&Value> {
        self.supplied.get(&group_kind(resource))
    }
}
