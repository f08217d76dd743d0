//! The jobs of the wide cases.

use super::generate::{self, Job, Patch, indented};

pub const MEMORY_LIMIT: &str = "resources:\n  limits:\n    memory: 1Gi\n";

pub fn mixed(count: usize) -> Job {
    Job::mixed(count, count / 5)
}

pub fn on_every_resource(count: usize) -> Job {
    Job {
        documents: generate::documents(count),
        patches: vec![Patch::new("{}", "metadata:\n  labels:\n    stage: production\n")],
    }
}

pub fn sidecars(count: usize) -> Job {
    let patch = "spec:\n  template:\n    spec:\n      containers:\n      - name: proxy\n        image: proxy:1\n        args: [--port=15001]\n";
    Job {
        documents: (0..count).map(generate::deployment).collect(),
        patches: vec![Patch::new("{kind: Deployment}", patch)],
    }
}

pub fn on_one(count: usize, text: fn(usize) -> String) -> Job {
    Job {
        documents: vec![generate::deployment(0)],
        patches: (0..count).map(|number| Patch::new("{name: app-0}", text(number))).collect(),
    }
}

pub fn targeted(count: usize, target: fn(usize) -> String) -> Job {
    let patches = (0..count / 5).map(|app| Patch::new(target(app), "metadata:\n  annotations:\n    owner: shop\n"));
    Job { documents: generate::documents(count), patches: patches.collect() }
}

pub fn env(numbers: impl Iterator<Item = usize>, value: &str) -> String {
    format!("env:\n{}", numbers.map(|number| format!("- name: VAR_{number}\n  value: {value}\n")).collect::<String>())
}

pub fn keys(count: usize, value: fn(usize) -> &'static str) -> String {
    (0..count).map(|number| format!("key-{number}: {}\n", value(number))).collect()
}

pub fn values(text: &str) -> String {
    format!("spec:\n  values:\n{}", indented(text, 4))
}

pub fn release(text: &str) -> String {
    format!("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: shop\n{}", values(text))
}

pub fn helm(base: &str, patch: String) -> Job {
    Job { documents: vec![release(base)], patches: vec![Patch::new("{kind: HelmRelease}", patch)] }
}

fn crd(kind: &str, schema: &str) -> String {
    let (plural, schema) = (format!("{}s", kind.to_lowercase()), indented(schema, 8));
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {plural}.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: {kind}
    plural: {plural}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
{schema}"
    )
}

pub fn crds(count: usize) -> Job {
    let fields: String =
        (0..40).map(|number| format!("field{number}:\n  type: string\n  description: One of many fields.\n")).collect();
    let slots = "slots:\n  type: array\n  x-kubernetes-list-type: map\n  x-kubernetes-list-map-keys: [id]\n  \
                 items: {type: object, required: [id], properties: {id: {type: string}}}\n";
    let schema = format!(
        "type: object\nproperties:\n  spec:\n    type: object\n    properties:\n{}",
        indented(&(fields + slots), 6)
    );
    let pair = |number| {
        let resource = format!(
            "apiVersion: example.com/v1\nkind: Kind{number}\nmetadata:\n  name: one\nspec:\n  slots:\n  - id: a\n"
        );
        [crd(&format!("Kind{number}"), &schema), resource]
    };
    Job {
        documents: (0..count).flat_map(pair).collect(),
        patches: vec![Patch::new("{name: one}", "spec:\n  slots:\n  - id: b\n")],
    }
}

/// One patch on every container. `field` is one more line of its entry.
pub fn on_containers(count: usize, field: &str, patch: &str) -> Job {
    Job {
        documents: (0..count).map(generate::deployment).collect(),
        patches: vec![Patch::new(format!("{{kind: Deployment}}\n  at: containers\n  {field}"), patch)],
    }
}

#[derive(Clone, Copy)]
pub enum FileFormat {
    Yaml,
    Toml,
    Ini,
}

/// A ConfigMap that holds a file of one section for each kilobyte, and an edit in each of its first hundred sections.
pub fn file(kilobytes: usize, format: FileFormat) -> Job {
    const TEXT: &str = "some text of about this length";
    let settings = |line: fn(usize) -> String| (10..34).map(line).collect::<String>();
    let section = |number| match format {
        FileFormat::Yaml => format!("part{number}:\n{}", settings(|key| format!("  key{key}: {TEXT}\n"))),
        FileFormat::Toml => format!("[part{number}]\n{}", settings(|key| format!("key{key} = '{TEXT}'\n"))),
        FileFormat::Ini => format!("[part{number}]\n{}", settings(|key| format!("key{key} = {TEXT}\n"))),
    };
    let name = match format {
        FileFormat::Yaml => "app.yaml",
        FileFormat::Toml => "app.toml",
        FileFormat::Ini => "app.ini",
    };
    let text = indented(&(0..kilobytes).map(section).collect::<String>(), 4);
    let operation = |number| format!("- {{op: replace, path: /data/{name}/part{number}/key20, value: new}}\n");
    Job {
        documents: vec![format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\ndata:\n  {name}: |\n{text}")],
        patches: vec![Patch::new("{kind: ConfigMap}", (0..100).map(operation).collect::<String>())],
    }
}

/// A CRD with one rule for each field of its `spec`, and a patch that changes every field of `count` resources.
pub fn with_cel_rules(rules: usize, count: usize) -> Job {
    let lines = |line: &dyn Fn(usize) -> String, depth| indented(&(0..rules).map(line).collect::<String>(), depth);
    let fields = lines(&|number| format!("size{number}: {{type: integer}}\n"), 6);
    let validations = lines(&|number| format!("- rule: '!has(self.size{number}) || self.size{number} <= 10'\n"), 4);
    let spec = |size: usize| format!("spec:\n{}", lines(&|number| format!("size{number}: {size}\n"), 2));
    let schema = format!(
        "type: object\nproperties:\n  spec:\n    type: object\n    properties:\n{fields}    x-kubernetes-validations:\n{validations}"
    );
    let resource =
        |number| format!("apiVersion: example.com/v1\nkind: Pool\nmetadata:\n  name: pool-{number}\n{}", spec(1));
    Job {
        documents: [crd("Pool", &schema)].into_iter().chain((0..count).map(resource)).collect(),
        patches: vec![Patch::new("{kind: Pool}", spec(2))],
    }
}

pub fn equal_scalars(count: usize) -> Job {
    let repeated = |operation: &str| format!("- {operation}\n").repeat(count);
    let mut job = helm("args:\n- first\n", repeated("{op: add, path: /spec/values/args/-, value: same}"));
    job.patches.push(Patch::new("{kind: HelmRelease}", repeated("{op: remove, path: /spec/values/args/1}")));
    job
}
