//! Random mistakes and harmless changes, sent through both krm-patch and a real kube-apiserver.
//! `docs/testing.md` describes the long mode.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod changes;
mod corpus;
mod laws;
mod rule_cases;
mod server;
mod tally;
mod values;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use fastrand::Rng;
use serde_json::{Value, json};

use changes::{Change, Generator};
use corpus::Corpus;
use server::Server;
use tally::{Outcome, Tally};

const QUICK_CASES: usize = 600;
const LONG_CASES: usize = 4000;

fn paths_in(variable: &str) -> Option<Vec<PathBuf>> {
    env::var_os(variable).map(|paths| env::split_paths(&paths).collect())
}

fn own_resources() -> Vec<Value> {
    corpus::read(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/api_server/resources")])
}

/// What krm-patch makes of the first resource, or its errors.
fn apply<'a>(patches: &[Value], resources: impl IntoIterator<Item = &'a Value>) -> Result<Value, String> {
    let config = json!({"apiVersion": "krm-patch.dev/v1", "kind": "Patches", "spec": {"patches": patches}});
    let input: Vec<_> = resources.into_iter().map(Value::to_string).collect();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("config.yaml"), config.to_string()).unwrap();
    fs::write(folder.path().join("input.yaml"), input.join("\n---\n")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_krm-patch"));
    let output = command.args(["apply", "-c", "config.yaml", "input.yaml"]).current_dir(&folder).output().unwrap();
    let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    match output.status.code() {
        Some(0) => Ok(corpus::parse(stdout.split("\n---\n").next().unwrap()).remove(0)),
        Some(1) => Err(stderr),
        _ => panic!("{config} ends with {}: {stderr}", output.status),
    }
}

fn judge(change: &Change<'_>, definition: Option<&Value>, server: &mut Server) -> Outcome {
    let patch = json!({"target": {"kind": change.resource["kind"]}, "patch": change.operations});
    let ours = apply(&[patch], [change.resource].into_iter().chain(definition));
    let literal = change.result();
    let verdict = server.validate(&literal).unwrap();
    match (ours, verdict) {
        (Err(_), Err(_)) => Outcome::Stopped,
        (Err(message), Ok(())) => Outcome::Refused(message),
        (Ok(written), verdict) if written == literal => verdict.map_or_else(Outcome::Missed, |()| Outcome::Passed),
        (Ok(written), verdict) => match server.validate(&written).unwrap() {
            Ok(()) => verdict.map_or(Outcome::Corrected, |()| Outcome::Passed),
            Err(rejection) => Outcome::Missed(rejection),
        },
    }
}

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl"]
fn a_change_is_stopped_if_and_only_if_the_server_rejects_it() {
    let number = |variable| env::var(variable).ok().map(|text| text.parse::<usize>().expect(variable));
    let default_cases = if env::var("JUDGES").as_deref() == Ok("long") { LONG_CASES } else { QUICK_CASES };
    let cases = number("JUDGES_CASES").unwrap_or(default_cases);
    let other_resources = paths_in("JUDGES_RESOURCES");
    let bundled_crds = corpus::read(&paths_in("JUDGES_CRDS").unwrap_or_default());
    let resources = other_resources.as_deref().map_or_else(own_resources, corpus::read);
    let mut corpus = Corpus::new(resources, &bundled_crds);

    let mut server = Server::start();
    let (installed, read) = (server.install(corpus.definitions()), corpus.resources.len());
    corpus.resources.retain(|resource| match server.validate(resource) {
        Some(Ok(())) => true,
        _ if other_resources.is_some() => false,
        Some(Err(rejection)) => panic!("{resource}\nis invalid: {}: {}", rejection.field, rejection.message),
        None => panic!("{resource}\nis not served"),
    });
    println!("With {installed} CRDs, the server accepts {} of {read} distinct resources", corpus.resources.len());

    let generator = Generator::new(&corpus.resources);
    let mut rng = Rng::with_seed(number("JUDGES_SEED").unwrap_or(0) as u64);
    let mut tally = Tally::default();
    for _ in 0..cases {
        let change = generator.draw(&mut rng);
        tally.add(&change, judge(&change, corpus.supplied_definition(change.resource), &mut server));
    }
    println!("{tally}");
    assert!(tally.stopped.min(tally.passed) * 5 >= cases, "the changes are too one-sided to judge by");
    assert!(tally.stopped_rate() >= 95.0, "too many mistakes get through");
    assert!(tally.refused_rate() <= 0.5, "too many valid changes are stopped");
}

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl"]
fn the_server_agrees_with_the_rule_cases() {
    assert_eq!(rule_cases::disagreements(&mut Server::start()), Vec::<String>::new());
}
