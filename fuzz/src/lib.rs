//! What the engine's targets share: one whole run, rendered and checked.

use krm_fn::yaml::Node;
use krm_fn::{Host, ResourceList};
use krm_patch::config::{API_VERSION, Plan, Reach};
use krm_patch::engine::{self, Run};
use krm_patch::report::{self, Colours};

/// The line between the parts of an input.
pub const SEPARATOR: &str = "\n====\n";

/// A few resources for the targets that vary only the config.
pub fn sample() -> ResourceList {
    ResourceList::parse(include_str!("resources.yaml")).expect("the sample is valid")
}

/// A map of values of any type.
pub fn map<const N: usize>(fields: [(&str, Node); N]) -> Node {
    fields.into_iter().collect()
}

/// A config with this `spec`.
pub fn patches(spec: Node) -> Node {
    map([("apiVersion", API_VERSION.into()), ("kind", "Patches".into()), ("spec", spec)])
}

/// A config with one entry, printed and read again so that messages have lines to show.
pub fn one_patch(entry: Node) -> Option<Node> {
    Node::parse(patches(map([("patches", Node::list_of([entry]))])).view().to_yaml()).ok()
}

/// Runs a config, renders all that the program would, and checks that the output holds the engine's data.
pub fn run(config: Node, mut list: ResourceList, host: Host) -> Run {
    list.function_config = Some(config.into());
    let plan = Plan::of_function(&list, &no_files());
    let run = engine::run(&plan, list.items.clone(), host);
    for problem in &run.problems {
        let message = report::message(problem, Colours::Off);
        assert!(!message.contains('\u{1b}'), "an escape reaches the terminal: {message:?}");
    }
    list.items = run.resources().cloned().collect();
    list.results = report::results(&run);
    let output = list.output().to_string();
    let read = ResourceList::parse(output.as_str()).unwrap_or_else(|error| panic!("{error} in {output:?}"));
    // A patch may turn a resource into a `List`, whose items are then read in its place.
    if !run.has_failed() && !list.items.iter().any(|item| item.kind().ends_with("List")) {
        let data = |list: &ResourceList| list.items.iter().map(|item| item.root.clone()).collect::<Vec<_>>();
        assert_eq!(data(&read), data(&list), "in {output:?}");
    }
    run
}

/// The plan of a config with this `spec`.
pub fn plan(spec: Node) -> Plan {
    let mut list = ResourceList::parse("kind: Unused").expect("the text is valid");
    list.function_config = Some(patches(spec).into());
    Plan::of_function(&list, &no_files())
}

/// Whatever paths the fuzzer makes up, no file is read.
fn no_files() -> Reach {
    Reach { base: Some("no such folder".into()), root: None }
}

/// A `spec` with one JSON patch for every resource.
pub fn operations(operations: impl IntoIterator<Item = Node>) -> Node {
    let entry = map([("target", map([("kind", ".*".into())])), ("patch", Node::list_of(operations))]);
    map([("patches", Node::list_of([entry]))])
}

/// What a `spec` makes of one resource, or the code of its first error.
pub fn apply(spec: Node, resource: &Node) -> Result<Node, &'static str> {
    let run = plan(spec).apply([resource.clone().into()]).map_err(|error| {
        assert!(!error.to_string().contains('\u{1b}'), "an escape reaches the terminal: {error:?}");
        error.problems[0].code()
    })?;
    run.resources().next().map(|resource| resource.root.clone()).ok_or("deleted")
}

/// The `spec` before a line `====`, and the resources after it.
pub fn spec_and_resources(text: &str) -> Option<(Node, ResourceList)> {
    let (spec, resources) = text.split_once(SEPARATOR)?;
    Some((Node::parse(format!("{spec}\n")).ok()?, ResourceList::parse(resources).ok()?))
}
