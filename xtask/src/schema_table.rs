//! Regenerates the bundled schema table, with the code that reads a user's schemas at run time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use krm_fn::yaml::{Node, NodeRef, Stream};
use krm_patch::schema::{Dialect, KindName, Table};

/// Values that Kubernetes has added since 1.34, the version of the server that the enums come from.
const NEWER_ENUM_VALUES: &[(&str, &str, &str)] = &[
    (".Toleration", "operator", "Gt"),
    (".Toleration", "operator", "Lt"),
    (".DeviceTaint", "effect", "None"),
    (".DeviceToleration", "effect", "None"),
];

/// Regenerate src/schema/bundled.txt from upstream schema files
#[derive(clap::Args)]
pub struct SchemaTable {
    /// Kubernetes' OpenAPI v2 document
    #[arg(long)]
    kubernetes: PathBuf,
    /// The /openapi/v2 of a running API server, for the enums that Kubernetes' published document lacks
    #[arg(long)]
    server: PathBuf,
    /// OpenShift's OpenAPI v2 document
    #[arg(long)]
    openshift: PathBuf,
    /// Files of CRDs
    crds: Vec<PathBuf>,
}

impl SchemaTable {
    pub fn run(self) -> anyhow::Result<()> {
        let mut table = Table::default();
        // The first definition of a type wins, and OpenShift's file repeats older ones of Kubernetes.
        let server = read(&self.server)?;
        let server = server.roots().next().context("the server's document is empty")?.view();
        add(&self.kubernetes, |document| table.add(with_enums(document, server).view(), Dialect::BuiltIn))?;
        add(&self.openshift, |document| table.add_with_kinds(document, Dialect::BuiltIn, openshift_kind))?;
        self.crds.iter().try_for_each(|path| add(path, |document| table.add(document, Dialect::Custom)))?;
        table.prune();
        Ok(fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/schema/bundled.txt"), table.to_string())?)
    }
}

fn read(path: &Path) -> anyhow::Result<Stream> {
    let context = || format!("cannot read {}", path.display());
    File::open(path).and_then(Stream::read).with_context(context)?.with_context(context)
}

/// Kubernetes' document with the enums of the server's.
fn with_enums(document: NodeRef<'_>, server: NodeRef<'_>) -> Node {
    let mut result = document.to_node();
    for (name, definition) in server.get("definitions").into_iter().flat_map(NodeRef::fields) {
        for (field, schema) in definition.get("properties").into_iter().flat_map(NodeRef::fields) {
            let mut keys = vec!["definitions", name, "properties", field];
            keys.extend(schema.get("items").map(|_| "items"));
            let Some(values) = schema.get("items").unwrap_or(schema).get("enum") else { continue };
            if document.get_path(&keys).is_some() {
                let newer = NEWER_ENUM_VALUES.iter().filter(|entry| name.ends_with(entry.0) && field == entry.1);
                let values: BTreeSet<_> = values.items().map(NodeRef::text).chain(newer.map(|entry| entry.2)).collect();
                keys.push("enum");
                result.set_path(&keys, Node::list_of(values));
            }
        }
    }
    result
}

fn add(path: &Path, mut add_document: impl FnMut(NodeRef<'_>) -> bool) -> anyhow::Result<()> {
    let stream = read(path)?;
    ensure!(stream.roots().filter(|root| add_document(root.view())).count() > 0, "{} holds no schema", path.display());
    Ok(())
}

/// OpenShift's definitions state no kinds, but their names follow the API groups.
fn openshift_kind(definition: &str, schema: NodeRef<'_>) -> Option<KindName> {
    let [package, version, kind] =
        definition.strip_prefix("com.github.openshift.api.")?.split('.').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    schema.get_path(&["properties", "apiVersion"])?;
    let group = match package {
        "example" | "servicecertsigner" => return None,
        "cloudnetwork" => "cloud.network",
        "networkoperator" => "network.operator",
        "operatorcontrolplane" => "controlplane.operator",
        "operatoringress" => "ingress.operator",
        "samples" => "samples.operator",
        "securityinternal" => "security.internal",
        other => other,
    };
    Some(KindName { group: format!("{group}.openshift.io"), kind: kind.to_owned(), version: version.to_owned() })
}
