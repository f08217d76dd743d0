//! Inputs that are large in one way each, at one and ten times their size: time that grows faster than that is a fault.

use krm_fn::yaml::Node;

use super::generate::{self, Job, Patch, indented};
use super::measure::{Scratch, Timing, megabytes};
use super::wide_jobs::*;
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
    Migrate,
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
    case("a limit for each container of N Deployments, validated", 2_000, Way::Function, |count| {
        on_containers(count, "", MEMORY_LIMIT)
    }),
    case("the same with `allowInvalid`", 2_000, Way::Function, |count| {
        on_containers(count, "options: {allowInvalid: true}", MEMORY_LIMIT)
    }),
    case("an invalid limit for each container of N Deployments", 2_000, Way::FunctionFailing, |count| {
        on_containers(count, "", &MEMORY_LIMIT.replace("1Gi", "1GB"))
    }),
    case("an expression on each container of N Deployments", 2_000, Way::Function, |count| {
        let patch = "env:\n- name: SERVICE\n  value:\n    $expr: object.metadata.name + '/' + container.name\n";
        on_containers(count, "when: object.spec.replicas > 1", patch)
    }),
    case("N patches that each add an annotation to one resource", 2_000, Way::Function, |count| {
        on_one(count, |number| format!("metadata:\n  annotations:\n    k{number}: v\n"))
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
    case("N resources, a pattern like `.*x.*` for every fifth", 1_000, Way::Function, |count| {
        let mut job = targeted(count, |app| format!("{{name: '.*-{app}-.*'}}"));
        job.documents.iter_mut().for_each(|text| *text = text.replacen("\n  namespace:", "-web\n  namespace:", 1));
        job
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
    case("a list of N items, replaced by one in another order", 10_000, Way::Function, |count| {
        let list = indented(&env((0..count).rev(), "new"), 2);
        helm(&env(0..count, "old"), format!("- op: replace\n  path: /spec/values\n  value:\n{}", indented(&list, 2)))
    }),
    case("a map of N keys, half changed and half removed", 10_000, Way::Function, |count| {
        helm(&keys(count, |_| "old"), values(&keys(count, |number| if number % 2 == 0 { "new" } else { "null" })))
    }),
    case("a YAML file of N KB in a string, 100 edits", 100, Way::Function, |size| file(size, FileFormat::Yaml)),
    case("a TOML file of N KB in a string, 100 edits", 100, Way::Function, |size| file(size, FileFormat::Toml)),
    case("an INI file of N KB in a string, 100 edits", 100, Way::Function, |size| file(size, FileFormat::Ini)),
    case("a CRD with N CEL rules, all affected", 200, Way::Function, |rules| with_cel_rules(rules, 1)),
    case("N resources of a CRD with 10 CEL rules", 1_000, Way::Function, |count| with_cel_rules(10, count)),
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
    case("`explain` on N equal scalars, added and removed", 2_000, Way::Command("explain"), equal_scalars),
    case("`export` on N resources", 4_000, Way::Command("export"), mixed),
    case("`migrate` on a list of N items", 500, Way::Migrate, |count| {
        helm(&env(0..count, "old"), release(&env((0..count).rev(), "new")))
    }),
    case("`derive` on N resources", 4_000, Way::Derive, mixed),
];

pub fn at_two_sizes(setup: &Setup) -> anyhow::Result<()> {
    print_head(
        "Inputs that are large in one way, at one and ten times their size",
        &["Case", "N", "Time", "Peak memory", "Input at 10 N", "Time", "Peak memory", "Growth in time"],
    );
    for case in CASES.iter().filter(|case| case.name.contains(&setup.only)) {
        let (small, _) = time(setup, case, case.size)?;
        let (large, input_bytes) = time(setup, case, case.size * 10)?;
        let (input, growth) = (megabytes(input_bytes as u64), large.over(small));
        println!("| {} | {} | {small} | {input} | {large} | {growth:.1} |", case.name, case.size);
    }
    Ok(())
}

/// Also gives the size of all that the command reads, in bytes.
fn time(setup: &Setup, case: &Case, size: usize) -> anyhow::Result<(Timing, usize)> {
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
        Way::Folder | Way::Command(_) | Way::Derive | Way::Migrate => job.stream(),
    };
    scratch.write("input.yaml", &input)?;
    let config = job.config("");
    scratch.write("config.yaml", &config)?;
    let input_bytes = match case.way {
        Way::Function | Way::FunctionOnJson | Way::FunctionFailing | Way::UnderKptRender => input.len(),
        Way::Folder | Way::Command(_) | Way::Migrate => input.len() + config.len(),
        Way::Derive => 2 * input.len(),
    };
    let timing = match case.way {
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
        Way::Migrate => {
            scratch.write("app/resources.yaml", &input)?;
            scratch.write("app/kustomization.yaml", &job.kustomization())?;
            run(&["migrate", "app"], 0)
        }
    }?;
    Ok((timing, input_bytes))
}
