//! `krm-patch export`. The cases of `export/cases.yaml` are replayed here, and built by kustomize in `export/into.rs`.

mod into;
mod replay;

use std::fs;

use serde::Deserialize;
use serde_json::Value;

pub use self::replay::replay;
use crate::support::{Folder, Outcome, project_path, whole_config};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    input: String,
    config: String,
    /// Edits of the input, each from one text to another, after which the export gives what the config does.
    #[serde(default)]
    flows: Vec<[String; 2]>,
    /// Edits after which it fails the build.
    #[serde(default)]
    stops: Vec<[String; 2]>,
}

fn cases() -> Vec<Case> {
    serde_norway::from_str(&fs::read_to_string(project_path("tests/product/export/cases.yaml")).unwrap()).unwrap()
}

impl Case {
    fn run(&self, command: &str, input: &str) -> Outcome {
        Folder::with(&[("c.yaml", &whole_config(&self.config))]).patch(&[command, "-c", "c.yaml"], input)
    }

    /// Holds `build`, which applies a `patches:` list to manifests, to the case.
    fn check(&self, patches: &str, build: impl Fn(&str, &str) -> Result<Vec<Value>, String>) {
        let edited = |[old, new]: &[String; 2]| {
            assert!(self.input.contains(old), "{}: no {old}", self.name);
            self.input.replacen(old, new, 1)
        };
        for input in [self.input.clone()].into_iter().chain(self.flows.iter().map(edited)) {
            let wanted = documents(&self.run("apply", &input).succeeded().stdout);
            assert_eq!(build(patches, &input), Ok(wanted), "{}:\n{patches}{input}", self.name);
        }
        for input in self.stops.iter().map(edited) {
            assert!(build(patches, &input).is_err(), "{}:\n{patches}{input}", self.name);
        }
    }
}

fn documents(text: &str) -> Vec<Value> {
    let all = serde_norway::Deserializer::from_str(text).map(|document| Value::deserialize(document).unwrap());
    all.filter(|document| !document.is_null()).collect()
}

/// Enough of a target for these cases: its fields are whole values, with dots escaped.
fn replay_all(patches: &str, input: &str) -> Result<Vec<Value>, String> {
    let mut resources = documents(input);
    for entry in documents(patches)[0]["patches"].as_array().unwrap() {
        let fits = |resource: &Value| {
            [("kind", "/kind"), ("name", "/metadata/name"), ("namespace", "/metadata/namespace")].iter().all(
                |(field, at)| {
                    let wanted = entry["target"][field].as_str().map(|text| text.replace("\\.", "."));
                    wanted.is_none_or(|wanted| resource.pointer(at).is_some_and(|found| *found == wanted))
                },
            )
        };
        match entry["patch"].as_str().unwrap() {
            patch if patch.starts_with("$patch: delete") => resources.retain(|resource| !fits(resource)),
            patch => {
                for resource in resources.iter_mut().filter(|resource| fits(resource)) {
                    *resource = replay(patch, resource)?;
                }
            }
        }
    }
    Ok(resources)
}

#[test]
fn patches_read_as_recorded_and_are_safe_when_the_base_changes() {
    let mut transcript = String::new();
    for case in cases() {
        let Outcome { code, stdout, stderr } = case.run("export", &case.input);
        transcript += &format!("=== {}\n{stdout}{stderr}\n", case.name);
        assert!(!transcript.contains("hunter2") && !transcript.contains("aHVudGVyMg"), "{transcript}");
        assert_eq!(code == Some(1), case.name.starts_with("refused: "), "{}: {stderr}", case.name);
        match code {
            Some(0) => case.check(&stdout, replay_all),
            _ => assert_eq!(stdout, ""),
        }
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_target_names_no_more_than_it_takes() {
    let resource = |api_version: &str, kind: &str, metadata: &str| {
        format!("---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{{metadata}}}}}\n")
    };
    let input = [
        resource("v1", "Kiln", "name: alone, namespace: a"),
        resource("v1", "Kiln", "name: twin, namespace: a"),
        resource("v1", "Kiln", "name: twin"),
        resource("clay.test/v1", "Kiln", "name: twin"),
        resource("clay.test/v2", "Kiln", "name: twin"),
        resource("v1", "Kiln", "name: hook, annotations: {helm.sh/hook: test}"),
        resource("v1", "Kiln", "name: hook"),
        resource("v1", "Kiln", "name: 'a.b+(c)'"),
        resource("v1", "ConfigMap", "name: settings-4h2mbtbbt6"),
    ];
    let folder = Folder::with(&[("c.yaml", &whole_config("- patch: {metadata: {annotations: {a: b}}}"))]);
    let patches = documents(&folder.patch(&["export", "-c", "c.yaml"], &input.concat()).succeeded().stdout);
    let targets = patches[0]["patches"].as_array().unwrap().iter().map(|entry| format!("{}\n", entry["target"]));
    insta::assert_snapshot!(targets.collect::<String>());
}

#[test]
fn a_value_from_the_command_line_is_not_written_into_a_secret() {
    let config = "spec:\n  params: {password: none}\n  patches:\n  - patch: {stringData: {password: {$expr: params.password}}}\n";
    let folder = Folder::with(&[("c.yaml", &whole_config(config))]);
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}}";
    assert!(folder.patch(&["export", "-c", "c.yaml"], secret).succeeded().stdout.contains("password: none"));
    let refused = folder.patch(&["export", "-c", "c.yaml", "--set", "password=hunter2"], secret).failed();
    assert_eq!(refused.stdout, "");
    insta::assert_snapshot!(refused.stderr);
}

#[test]
fn flags_that_do_not_go_together_are_refused() {
    for arguments in ["", "--into .", "-c c.yaml --refresh", "-c c.yaml --into . in.yaml", "-c c.yaml --early in.yaml"]
    {
        let arguments: Vec<_> = ["export"].into_iter().chain(arguments.split_whitespace()).collect();
        assert_eq!(Folder::with(&[]).patch(&arguments, "").code, Some(2), "{arguments:?}");
    }
}
