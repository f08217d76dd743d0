//! One rule case: its fields, how it runs through the program, and how the outcome is judged.

use std::collections::BTreeMap;
use std::path::Path;

use krm_fn::yaml::{Node, NodeRef, Stream};
use serde::Deserialize;

use crate::support::{BINARY, Folder, Outcome, documents, run};

const HOLE: &str = "HERE";
const CONFIG_HEADER: &str = "apiVersion: krm-patch.dev/v1\nkind: Patches\nmetadata:\n  name: rules\nspec:\n";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Case {
    pub name: String,
    resources: String,
    frame: Option<String>,
    base: String,

    patch: Option<String>,
    ops: Option<String>,
    entry: BTreeMap<String, String>,
    spec: Option<String>,
    config: Option<String>,

    files: BTreeMap<String, String>,
    links: BTreeMap<String, String>,
    command: Option<Vec<String>>,
    args: Vec<String>,
    host: Option<Host>,

    result: Option<String>,
    expected: Option<String>,
    expected_text: Option<String>,
    changed: Option<Vec<String>>,
    unchanged: bool,
    error: Option<Vec<String>>,

    warning: Option<Vec<String>>,
    messages: Option<usize>,
    opening: Vec<String>,
    results: Vec<String>,
    keeps: Vec<String>,
    hides: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Host {
    Kustomize,
    KptEval,
    KptRender,
}

type Verdict = Result<(), String>;

/// A string's content, or any other value as the case spells it.
pub fn source(value: NodeRef<'_>) -> &str {
    value.as_str().or_else(|| value.span().map(|span| span.text())).unwrap()
}

fn indented(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}\n", "")).collect()
}

fn require(holds: bool, fault: impl Into<String>) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn require_all(place: &str, text: &str, wanted: &[String]) -> Verdict {
    wanted.iter().try_for_each(|part| require(text.contains(part), format!("{part:?} is not in {place}:\n{text}")))
}

fn difference(expected: &str, actual: &str) -> String {
    similar::TextDiff::from_lines(expected, actual).unified_diff().header("expected", "actual").to_string()
}

fn require_data(expected: &[Node], actual: &[Node]) -> Verdict {
    let json = |resources: &[Node]| {
        let values: Vec<serde_json::Value> = resources.iter().map(|root| root.view().deserialize().unwrap()).collect();
        format!("{:#}\n", serde_json::Value::from(values))
    };
    require(expected == actual, difference(&json(expected), &json(actual)))
}

fn label(resource: &Node) -> String {
    let parts = [&["kind"][..], &["metadata", "namespace"], &["metadata", "name"]];
    parts.iter().filter_map(|path| Some(resource.view().get_path(path)?.text())).collect::<Vec<_>>().join("/")
}

impl Host {
    fn annotations(self, package: &Path, file: &str) -> Vec<(&'static str, String)> {
        let mut annotations = match self {
            Self::Kustomize => return vec![("kustomize.config.k8s.io/id", "version: v1\n".into())],
            Self::KptEval => vec![],
            Self::KptRender => vec![("internal.config.kubernetes.io/package-path", package.display().to_string())],
        };
        annotations.push(("internal.config.kubernetes.io/path", file.into()));
        annotations.push(("internal.config.kubernetes.io/seqindent", "compact".into()));
        annotations
    }

    /// Adds the annotations that the documents do not spell out themselves.
    fn annotate(self, text: &str, package: &Path, file: &str) -> String {
        let mut stream = Stream::parse(text).unwrap();
        for document in stream.documents_mut() {
            for (key, value) in self.annotations(package, file) {
                let path = ["metadata", "annotations", key];
                if document.value.view().get_path(&path).is_none() {
                    document.value.set_path(&path, value);
                }
            }
        }
        stream.to_string()
    }

    /// Takes the annotations off again, as the orchestrator does. It needs each of them back.
    fn strip(self, resource: &mut Node) -> Verdict {
        for (key, _) in self.annotations(Path::new(""), "") {
            let removed = resource.edit("metadata", |metadata| metadata.edit("annotations", |map| map.remove(key)));
            require(removed.flatten().flatten().is_some(), format!("{} lost {key}", label(resource)))?;
        }
        if resource.view().get_path(&["metadata", "annotations"]).is_some_and(NodeRef::is_empty) {
            resource.edit("metadata", |metadata| metadata.remove("annotations"));
        }
        Ok(())
    }
}

impl Case {
    pub fn read(group: NodeRef<'_>, case: NodeRef<'_>) -> Self {
        let mut fields = Node::map();
        for (key, value) in group.fields().filter(|&(key, _)| key != "cases").chain(case.fields()) {
            let value: Node = match key {
                "resources" | "expected" if value.is_list() => {
                    value.items().map(|item| format!("{}\n", source(item))).collect::<Vec<_>>().join("---\n").into()
                }
                "frame" | "base" | "patch" | "ops" | "spec" | "config" | "result" => source(value).into(),
                "entry" | "files" => value.fields().map(|(key, value)| (key, source(value))).collect(),
                _ => value.to_node(),
            };
            fields.set(key, value);
        }
        fields.view().deserialize().unwrap_or_else(|error| panic!("{error} in:\n{}", source(case)))
    }

    fn framed(&self, text: &str) -> String {
        self.frame.as_ref().map_or_else(|| text.to_owned(), |frame| frame.replace(HOLE, text) + "\n")
    }

    fn input(&self) -> String {
        if self.frame.is_some() { self.framed(&self.base) } else { self.resources.clone() }
    }

    pub fn patch_text(&self) -> Option<String> {
        self.ops.clone().or_else(|| Some(self.framed(self.patch.as_ref()?)))
    }

    fn config(&self) -> String {
        let entry = self.patch_text().map(|patch| {
            let fields: String = self.entry.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
            format!("patches:\n- patch: |\n{}{}", indented(&patch, 4), indented(&fields, 2))
        });
        let patches = self.spec.clone().or(entry).map(|spec| CONFIG_HEADER.to_owned() + &indented(&spec, 2));
        self.config.clone().or(patches).expect("a case needs `patch`, `ops`, `spec` or `config`")
    }

    /// The arguments for a run on a plain stream. Without them, the program runs as a function.
    fn stream_command(&self) -> Option<Vec<String>> {
        let apply = || ["apply", "-c", "config.yaml"].map(String::from).to_vec();
        self.command.clone().or_else(|| self.expected_text.is_some().then(apply))
    }

    fn annotated_input(&self, package: &Path) -> String {
        self.host.map_or_else(|| self.input(), |host| host.annotate(&self.input(), package, "resources.yaml"))
    }

    fn strip_annotations(&self, resources: &mut [Node]) -> Verdict {
        self.host.map_or(Ok(()), |host| resources.iter_mut().try_for_each(|resource| host.strip(resource)))
    }

    fn resource_list(&self, package: &Path) -> String {
        let input = self.annotated_input(package);
        let texts = input.split("---\n").filter(|text| !text.is_empty());
        let items: String = texts.map(|text| format!("- {}", indented(text, 2).trim_start())).collect();
        let items = if items.is_empty() { "  []\n" } else { &items };
        let config = match self.host {
            Some(kpt @ (Host::KptEval | Host::KptRender)) => kpt.annotate(&self.config(), package, "config.yaml"),
            Some(Host::Kustomize) | None => self.config(),
        };
        let config = indented(&config, 2);
        format!("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n{items}functionConfig:\n{config}")
    }

    pub fn run(&self) -> Outcome {
        let folder = Folder::with(&[("package/config.yaml", &self.config()), ("elsewhere/.keep", "")]);
        let package = folder.path().join("package");
        self.files.iter().for_each(|(name, text)| folder.write(&format!("package/{name}"), text));
        for (name, destination) in &self.links {
            std::os::unix::fs::symlink(destination, package.join(name)).unwrap();
        }
        let stream_command = self.stream_command();
        let stdin = if stream_command.is_some() { self.input() } else { self.resource_list(&package) };
        let mut command = folder.command(BINARY, &[]);
        // kpt starts a function wherever the user happens to be.
        let start = if self.host == Some(Host::KptRender) { folder.path().join("elsewhere") } else { package };
        run(command.args(stream_command.unwrap_or_default()).args(&self.args).current_dir(start), stdin)
    }

    pub fn check(&self) -> Verdict {
        let outcome = self.run();
        self.judge(&outcome).map_err(|fault| format!("{fault}\nstderr:\n{}", outcome.stderr))
    }

    fn judge(&self, outcome: &Outcome) -> Verdict {
        let code = i32::from(self.error.is_some());
        require(outcome.code == Some(code), format!("exit code {:?}, not {code}\n{}", outcome.code, outcome.stdout))?;
        require_all("stdout", &outcome.stdout, &self.keeps)?;
        let output = Stream::parse(&outcome.stdout).map_err(|error| format!("{error} in:\n{}", outcome.stdout))?;
        let mut results = None;
        if self.stream_command().is_none() {
            let list = output.roots().next().ok_or("stdout is empty")?;
            let mut items: Vec<_> = list.get("items").ok_or("no items")?.items().map(NodeRef::to_node).collect();
            self.strip_annotations(&mut items)?;
            self.judge_resources(&items)?;
            results = Some(list.get("results").map_or_else(String::new, fields_as_lines));
        } else if let Some(text) = self.expected_text.as_deref().or(self.error.as_ref().map(|_| "")) {
            require(text == outcome.stdout, difference(text, &outcome.stdout))?;
        } else {
            self.judge_resources(&output.roots().cloned().collect::<Vec<_>>())?;
        }
        self.judge_messages(&outcome.stderr, results.as_deref())
    }

    fn judge_resources(&self, actual: &[Node]) -> Verdict {
        if let Some(expected) = self.expected.clone().or_else(|| Some(self.framed(self.result.as_ref()?))) {
            return require_data(&documents(&expected), actual);
        }
        let mut input = documents(&self.annotated_input(Path::new(".")));
        self.strip_annotations(&mut input)?;
        if let Some(expected) = &self.changed {
            let changed: Vec<_> = input.iter().filter(|resource| !actual.contains(resource)).map(label).collect();
            require(actual.len() == input.len(), "the number of resources changed")?;
            return require(&changed == expected, format!("changed {changed:?}, not {expected:?}"));
        }
        require(self.unchanged || self.error.is_some(), "the case expects nothing")?;
        require_data(&input, actual)
    }

    fn judge_messages(&self, stderr: &str, results: Option<&str>) -> Verdict {
        let count = |severity: &str| stderr.lines().filter(|line| line.starts_with(&format!("{severity}["))).count();
        for (severity, wanted) in [("error", &self.error), ("warning", &self.warning)] {
            let Some(wanted) = wanted else { continue };
            require(count(severity) > 0, format!("no {severity} on stderr"))?;
            require_all("stderr", stderr, wanted)?;
            let is_listed = results.is_none_or(|results| results.contains(&format!("severity: {severity}")));
            require(is_listed, format!("no {severity} in the results"))?;
        }
        require(self.error.is_some() || self.warning.is_some() || stderr.is_empty(), "stderr is not empty")?;
        let messages = count("error") + count("warning");
        require(self.messages.is_none_or(|wanted| wanted == messages), format!("{messages} messages"))?;
        require_all("the first four lines", &stderr.lines().take(4).collect::<Vec<_>>().join("\n"), &self.opening)?;
        let results = results.unwrap_or_default();
        require_all("the results", results, &self.results)?;
        self.hides.iter().try_for_each(|text| {
            require(!stderr.contains(text) && !results.contains(text), format!("{text:?} is shown\n{results}"))
        })
    }
}

/// Each scalar below `value` as `key: text`, free of quoting and folding.
fn fields_as_lines(value: NodeRef<'_>) -> String {
    match value.as_text() {
        Some(text) => format!("{}: {text}\n", value.key().map_or("", NodeRef::text)),
        None => value.children().map(fields_as_lines).collect(),
    }
}
