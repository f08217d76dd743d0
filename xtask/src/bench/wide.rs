//! Inputs that are large in one way each, at one and ten times their size: time that grows faster than that is a fault.

use krm_fn::yaml::Node;

use super::generate::{self, Job, Patch, indented};
use super::measure::{Scratch, Timing};
use super::{Setup, print_head};

/// How a job is run.
#[derive(Clone, Copy)]
enum Way {
    Function,
    FunctionOnJson,
    FunctionFailing,
    UnderKptRender,
    Folder,
    Command(&'static str),
    Derive,
}

struct Case {
    /// `N` stands for the size.
    name: &'static str,
    size: usize,
    way: Way,
    job: fn(usize) -> Job,
}

const fn case(name: &'static str, size: usize, way: Way, job: fn(usize) -> Job) -> Case {
    Case { name, size, way, job }
}

const CASES: &[Case] = &[
    case("one patch on each of N resources", 4_000, Way::Function, on_every_resource),
    case("a sidecar for each of N Deployments", 2_000, Way::Function, sidecars),
    case("N patches that each add an annotation to one resource", 2_000, Way::Function, |count| {
        on_one(count, |number| format!("metadata:\n  annotations:\n    note-{number}: text\n"))
    }),
    case("N patches that each add a variable to one container", 2_000, Way::Function, |count| {
        on_one(count, |number| {
            format!(
                "spec:\n  template:\n    spec:\n      containers:\n      - name: app\n{}",
                indented(&env(number..number + 1, "set"), 8)
            )
        })
    }),
    case("N JSON patches that each add a variable to one container", 2_000, Way::Function, |count| {
        on_one(count, |number| {
            format!(
                "- op: add\n  path: /spec/template/spec/containers/0/env/-\n  value: {{name: VAR_{number}, value: set}}\n"
            )
        })
    }),
    case("N resources, a regular expression for every fifth", 4_000, Way::Function, |count| {
        targeted(count, |app| format!("{{kind: Deploy.*, name: app-{app}(-canary)?}}"))
    }),
    case("N resources, a regular expression with no fixed start for every fifth", 4_000, Way::Function, |count| {
        targeted(count, |app| format!("{{name: '(old-)?[a-z]+-{app}'}}"))
    }),
    case("N resources, one patch that excludes every fifth by name", 4_000, Way::Function, |count| {
        let names: Vec<_> = (0..count / 3).step_by(5).map(|app| format!("{{name: app-{app}}}")).collect();
        let mut job = on_every_resource(count);
        job.patches[0].target = Some(format!("{{}}\n  exclude: [{}]", names.join(", ")));
        job
    }),
    case("N resources, a label selector for every fifth", 4_000, Way::Function, |count| {
        targeted(count, |app| format!("{{labelSelector: 'app.kubernetes.io/name in (app-{app}, other), !canary'}}"))
    }),
    case("a list of N items, all merged", 10_000, Way::Function, |count| {
        helm(&env(0..count, "old"), values(&env(0..count, "new")))
    }),
    case("a list of N items, every tenth edited by a selector", 10_000, Way::Function, |count| {
        let operation =
            |number| format!("- {{op: replace, path: '/spec/values/env/[name=VAR_{number}]/value', value: new}}\n");
        helm(&env(0..count, "old"), (0..count).step_by(10).map(operation).collect())
    }),
    case("a list of N items, each removed or moved by a selector", 10_000, Way::Function, |count| {
        let operation = |turn| {
            let item = format!("'/spec/values/env/[name=VAR_{}]'", turn * 7 % count);
            match turn % 2 {
                0 => format!("- {{op: remove, path: {item}}}\n"),
                _ => format!("- {{op: move, from: {item}, path: /spec/values/env/0}}\n"),
            }
        };
        helm(&env(0..count, "old"), (0..count).map(operation).collect())
    }),
    case("a map of N keys, half changed and half removed", 10_000, Way::Function, |count| {
        helm(&keys(count, |_| "old"), values(&keys(count, |number| if number % 2 == 0 { "new" } else { "null" })))
    }),
    case("an embedded document of N KB, 100 edits", 1_000, Way::Function, |kilobytes| {
        let text = keys(kilobytes * 25, |_| "some text of about this length");
        let operations =
            (0..100).map(|number| format!("- {{op: replace, path: /spec/values/file/key-{number}, value: new}}\n"));
        helm(&format!("file: |\n{}", indented(&text, 2)), operations.collect())
    }),
    case("N CRDs among the items, each used", 500, Way::Function, crds),
    case("N resources as JSON", 4_000, Way::FunctionOnJson, mixed),
    case("a patch that fails on each of N resources", 4_000, Way::FunctionFailing, |count| Job {
        documents: generate::documents(count),
        patches: vec![Patch::new("{}", "- op: remove\n  path: /spec/missing\n")],
    }),
    case("N resources under `kpt fn render`, applied twice", 4_000, Way::UnderKptRender, on_every_resource),
    case("a folder of N files", 5_000, Way::Folder, mixed),
    case("`diff` on N resources", 4_000, Way::Command("diff"), mixed),
    case("`explain` on N resources", 4_000, Way::Command("explain"), mixed),
    case("`derive` on N resources", 4_000, Way::Derive, mixed),
];

fn mixed(count: usize) -> Job {
    Job::mixed(count, count / 5)
}

fn on_every_resource(count: usize) -> Job {
    Job {
        documents: generate::documents(count),
        patches: vec![Patch::new("{}", "metadata:\n  labels:\n    stage: production\n")],
    }
}

fn sidecars(count: usize) -> Job {
    let patch = "spec:\n  template:\n    spec:\n      containers:\n      - name: proxy\n        image: proxy:1\n        args: [--port=15001]\n";
    Job {
        documents: (0..count).map(generate::deployment).collect(),
        patches: vec![Patch::new("{kind: Deployment}", patch)],
    }
}

fn on_one(count: usize, text: fn(usize) -> String) -> Job {
    Job {
        documents: vec![generate::deployment(0)],
        patches: (0..count).map(|number| Patch::new("{name: app-0}", text(number))).collect(),
    }
}

fn targeted(count: usize, target: fn(usize) -> String) -> Job {
    let patches = (0..count / 5).map(|app| Patch::new(target(app), "metadata:\n  annotations:\n    owner: shop\n"));
    Job { documents: generate::documents(count), patches: patches.collect() }
}

fn env(numbers: std::ops::Range<usize>, value: &str) -> String {
    format!("env:\n{}", numbers.map(|number| format!("- name: VAR_{number}\n  value: {value}\n")).collect::<String>())
}

fn keys(count: usize, value: fn(usize) -> &'static str) -> String {
    (0..count).map(|number| format!("key-{number}: {}\n", value(number))).collect()
}

fn values(text: &str) -> String {
    format!("spec:\n  values:\n{}", indented(text, 4))
}

fn helm(base: &str, patch: String) -> Job {
    let release =
        format!("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: shop\n{}", values(base));
    Job { documents: vec![release], patches: vec![Patch::new("{kind: HelmRelease}", patch)] }
}

fn crds(count: usize) -> Job {
    let fields: String =
        (0..40).map(|number| format!("field{number}:\n  type: string\n  description: One of many fields.\n")).collect();
    let slots = "slots:\n  type: array\n  x-kubernetes-list-type: map\n  x-kubernetes-list-map-keys: [id]\n";
    let schema = indented(&format!("properties:\n  spec:\n    properties:\n{}", indented(&(fields + slots), 6)), 8);
    let pair = |number| {
        let head = format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: kind{number}s.example.com\n"
        );
        [
            format!(
                "{head}spec:\n  group: example.com\n  names:\n    kind: Kind{number}\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n{schema}"
            ),
            format!(
                "apiVersion: example.com/v1\nkind: Kind{number}\nmetadata:\n  name: one\nspec:\n  slots:\n  - id: a\n"
            ),
        ]
    };
    Job {
        documents: (0..count).flat_map(pair).collect(),
        patches: vec![Patch::new("{name: one}", "spec:\n  slots:\n  - id: b\n")],
    }
}

pub fn at_two_sizes(setup: &Setup) -> anyhow::Result<()> {
    print_head(&["Case", "N", "Time", "Peak memory", "Time at 10 N", "Peak memory at 10 N", "Growth in time"]);
    for case in CASES.iter().filter(|case| case.name.contains(&setup.only)) {
        let (small, large) = (time(setup, case, case.size)?, time(setup, case, case.size * 10)?);
        println!("| {} | {} | {small} | {large} | {:.1} |", case.name, case.size, large.over(small));
    }
    Ok(())
}

fn time(setup: &Setup, case: &Case, size: usize) -> anyhow::Result<Timing> {
    let (job, scratch) = ((case.job)(size), Scratch::new()?);
    let run = |arguments: &[&str], status| {
        scratch.time(&[&[setup.binary.as_str()], arguments].concat(), "input.yaml", status)
    };
    let input = match case.way {
        Way::Function | Way::FunctionFailing => job.resource_list(),
        Way::FunctionOnJson => Node::parse(job.resource_list())?.view().to_json(),
        Way::UnderKptRender => job.resource_list().replace(
            "\n  metadata:\n",
            "\n  metadata:\n    annotations:\n      internal.config.kubernetes.io/package-path: /package\n",
        ),
        Way::Folder | Way::Command(_) | Way::Derive => job.stream(),
    };
    scratch.write("input.yaml", &input)?;
    scratch.write("config.yaml", &job.config(""))?;
    match case.way {
        Way::Function | Way::FunctionOnJson | Way::UnderKptRender => run(&[], 0),
        Way::FunctionFailing => run(&[], 1),
        Way::Command(command) => run(&[command, "-c", "config.yaml"], 0),
        Way::Folder => {
            let mut files = job.documents.iter().enumerate();
            files.try_for_each(|(number, text)| {
                scratch.write(&format!("folder/{}/{number}.yaml", number / 100), text)
            })?;
            run(&["apply", "-c", "config.yaml", "folder"], 0)
        }
        Way::Derive => {
            run(&["apply", "-c", "config.yaml"], 0)?;
            scratch.write("new.yaml", &scratch.stdout()?)?;
            run(&["derive", "input.yaml", "new.yaml"], 0)
        }
    }
}
