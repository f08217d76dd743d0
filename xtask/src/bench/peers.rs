//! The same job, done by krm-patch and by the tools that people use today.

use std::collections::HashMap;
use std::fs;

use anyhow::ensure;
use krm_fn::ResourceList;
use krm_fn::yaml::Node;

use super::generate::{self, Job, Patch};
use super::measure::{Scratch, Timing, megabytes};
use super::{Setup, print_head};

const SIZES: [(usize, usize); 4] = [(12, 5), (1_000, 200), (4_000, 800), (40_000, 8_000)];
/// The time of kustomize and yq grows with resources times patches. Past this they are left out.
const MOST_FOR_QUADRATIC_PEERS: usize = 1_000 * 200;
const BUILD: [&str; 3] = ["kustomize", "build", "."];

/// Resources, whatever their order and layout.
type Content = HashMap<Node, usize>;

fn content(text: String) -> anyhow::Result<Content> {
    let mut counts = Content::new();
    ResourceList::parse(text)?.items.into_iter().for_each(|item| *counts.entry(item.root).or_default() += 1);
    Ok(counts)
}

fn lay_out(job: &Job) -> anyhow::Result<Scratch> {
    let scratch = Scratch::new()?;
    scratch.write("resources.yaml", &job.stream())?;
    scratch.write("list.yaml", &job.resource_list())?;
    scratch.write("config.yaml", &job.config(""))?;
    scratch.write("kustomization.yaml", &job.kustomization())?;
    Ok(scratch)
}

/// Times a command, and checks what it printed.
fn time_giving(scratch: &Scratch, command: &[&str], stdin: &str, expected: &Content) -> anyhow::Result<Timing> {
    let timing = scratch.time(command, stdin, 0)?;
    ensure!(content(scratch.stdout()?)? == *expected, "{command:?} gives another result");
    Ok(timing)
}

pub fn against_peers(setup: &Setup) -> anyhow::Result<()> {
    print_head("Against other tools", &["Job", "Program", "Time", "Peak memory", "Times as long as `krm-patch`"]);
    for (resources, patches) in SIZES {
        let name = format!("{resources} resources, {patches} patches");
        if name.contains(&setup.only) {
            compare(setup, &name, &Job::mixed(resources, patches), resources * patches <= MOST_FOR_QUADRATIC_PEERS)?;
        }
    }
    for path in &setup.files {
        let documents = ResourceList::parse(fs::read_to_string(path)?)?
            .items
            .iter()
            .map(|item| item.root.view().to_yaml())
            .collect();
        let patch = Patch::new("{kind: Deployment}", "- op: add\n  path: /spec/revisionHistoryLimit\n  value: 3\n");
        let yq = Some((r#".kind == "Deployment""#.to_owned(), ".spec.revisionHistoryLimit = 3".to_owned()));
        let name = format!("{}, 1 patch", path.file_name().unwrap_or_default().display());
        compare(setup, &name, &Job { documents, patches: vec![Patch { yq, ..patch }] }, true)?;
    }
    Ok(())
}

fn compare(setup: &Setup, name: &str, job: &Job, with_quadratic_peers: bool) -> anyhow::Result<()> {
    let scratch = lay_out(job)?;
    let function = scratch.time(&[&setup.binary], "list.yaml", 0)?;
    let (patched, unpatched) = (content(scratch.stdout()?)?, content(job.stream())?);
    ensure!(patched != unpatched, "{name}: the patches change nothing");
    println!("| {name} ({}) | `krm-patch` | {function} | |", megabytes(job.resource_list().len() as u64));
    let row = |program: &str, timing: Timing| println!("| | {program} | {timing} | {:.1} |", timing.over(function));

    row(
        "`krm-patch apply`",
        time_giving(&scratch, &[&setup.binary, "apply", "-c", "config.yaml"], "resources.yaml", &patched)?,
    );
    if let Some(program) = job.yq_program().filter(|_| with_quadratic_peers) {
        // kustomize refuses files that hold one resource twice, as some real ones do.
        let mut ids = ResourceList::parse(job.stream())?.items.iter().map(krm_fn::Resource::id).collect::<Vec<_>>();
        ids.sort();
        if ids.windows(2).all(|pair| pair[0] != pair[1]) {
            row("`kustomize build`", time_giving(&scratch, &BUILD, "resources.yaml", &patched)?);
        }
        scratch.write("program.yq", &program)?;
        row("`yq`", time_giving(&scratch, &["yq", "--from-file", "program.yq"], "resources.yaml", &patched)?);
    }
    row(
        "kyaml, no patches",
        time_giving(&scratch, &["kustomize", "cfg", "cat", "--format=false"], "list.yaml", &unpatched)?,
    );
    row("`cat`", scratch.time(&["cat"], "list.yaml", 0)?);
    Ok(())
}

/// Points every container's image at another registry.
pub fn mirror_against_yq(setup: &Setup) -> anyhow::Result<()> {
    const YQ: &str =
        r#"(select(.spec.template) | .spec.template.spec.containers[].image) |= sub("^[^/]+/", "mirror.example.com/")"#;
    const PATCHES: [(&str, &str); 2] = [
        ("substitute", "- {op: substitute, path: /image, find: '^[^/]+/', value: mirror.example.com/}\n"),
        ("$expr", "image:\n  $expr: \"'mirror.example.com/' + self.split('/', 2)[1]\"\n"),
    ];
    print_head("Mirroring images", &["Job", "Program", "Time", "Peak memory", "Times as fast as `yq`"]);
    for resources in [1_000, 10_000] {
        let mut job = Job { documents: generate::documents(resources), patches: Vec::new() };
        let scratch = lay_out(&job)?;
        let yq = scratch.time(&["yq", YQ], "resources.yaml", 0)?;
        let mirrored = content(scratch.stdout()?)?;
        println!("| mirror the images of {resources} resources | `yq` | {yq} | |");
        for (name, patch) in PATCHES {
            job.patches = vec![Patch::new("{}\n  at: containers", patch)];
            scratch.write("config.yaml", &job.config(""))?;
            let command = [&setup.binary, "apply", "-c", "config.yaml"];
            let timing = time_giving(&scratch, &command, "resources.yaml", &mirrored)?;
            println!("| | `krm-patch apply`, by `{name}` | {timing} | {:.1} |", yq.over(timing));
        }
    }
    Ok(())
}

pub fn inside_kustomize(setup: &Setup) -> anyhow::Result<()> {
    print_head("As a function in kustomize", &["Job", "Route", "Time", "Peak memory", "Times as long as `patches:`"]);
    for (resources, patches) in
        SIZES.into_iter().filter(|(resources, patches)| resources * patches <= MOST_FOR_QUADRATIC_PEERS)
    {
        let job = Job::mixed(resources, patches);
        let scratch = lay_out(&job)?;
        let built_in = scratch.time(&BUILD, "resources.yaml", 0)?;
        let (patched, unpatched) = (content(scratch.stdout()?)?, content(job.stream())?);
        println!("| {resources} resources, {patches} patches | `patches:` | {built_in} | |");
        let row = |route: &str, timing: Timing| println!("| | {route} | {timing} | {:.2} |", timing.over(built_in));

        scratch.write("kustomization.yaml", "resources: [resources.yaml]\ntransformers: [function.yaml]\n")?;
        for (route, program, expected) in
            [("`krm-patch` as a function", setup.binary.as_str(), &patched), ("`cat` as a function", "cat", &unpatched)]
        {
            scratch.write(
                "function.yaml",
                &job.config(&format!("config.kubernetes.io/function: |\n  exec:\n    path: {program:?}\n")),
            )?;
            let command = [BUILD.as_slice(), &["--enable-alpha-plugins", "--enable-exec"]].concat();
            row(route, time_giving(&scratch, &command, "resources.yaml", expected)?);
        }
        scratch.write("kustomization.yaml", "resources: [resources.yaml]\n")?;
        let pipe = ["sh", "-c", r#"kustomize build . | "$0" apply -c config.yaml"#, &setup.binary];
        row(r"`kustomize build \| krm-patch apply`", time_giving(&scratch, &pipe, "resources.yaml", &patched)?);
    }
    Ok(())
}
