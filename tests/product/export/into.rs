//! `export --into` and `--refresh`, and exported patches under the real kustomize.

use serde_json::{Value, json};

use super::{cases, documents};
use crate::pages::replay;
use crate::sandbox::files_under;
use crate::support::{Folder, Outcome, run, whole_config};

const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: proxy, image: proxy}
      - {name: app, image: 'app:1', envFrom: [{configMapRef: {name: settings}}]}
";
const BASE: &str = "resources: [web.yaml]\nconfigMapGenerator: [{name: settings, literals: [mode=slow]}]\n";
const OVERLAY: &str = "# Production.\nresources:\n- ../base # shared\n";
const PATCHES: &str = "\
- target: {kind: Deployment}
  patch: |
    spec: {template: {spec: {containers: [{name: app, image: 'app:2', workingDir: /srv}]}}}
- target: {kind: ConfigMap}
  patch: |
    data: {mode: fast}
";
const GENERATED: &str = "prod/krm-patch-export/kustomization.yaml";
const WITH_FUNCTIONS: [&str; 2] = ["--enable-alpha-plugins", "--enable-exec"];

fn function(entries: &str) -> String {
    let annotation = "  annotations: {config.kubernetes.io/function: 'exec: {path: krm-patch}'}\nspec:";
    whole_config(entries).replacen("spec:", annotation, 1)
}

/// `prod` is an overlay with these further fields, and has the config `c.yaml`.
fn repository(fields: &str, entries: &str) -> Folder {
    Folder::with(&[
        ("base/kustomization.yaml", BASE),
        ("base/web.yaml", WEB),
        ("prod/kustomization.yaml", &format!("{OVERLAY}{fields}")),
        ("prod/c.yaml", &function(entries)),
    ])
}

fn export(folder: &Folder, arguments: &str) -> Outcome {
    folder.patch(&Vec::from_iter(["export"].into_iter().chain(arguments.split(' '))), "")
}

fn build(folder: &Folder, arguments: &[&str]) -> Outcome {
    run(folder.command("kustomize", &["build"]).args(arguments), "")
}

fn plain(folder: &Folder) -> Vec<Value> {
    documents(&build(folder, &["prod"]).succeeded().stdout)
}

fn with_functions(folder: &Folder) -> Vec<Value> {
    documents(&build(folder, &[&WITH_FUNCTIONS[..], &["prod"]].concat()).succeeded().stdout)
}

#[test]
#[ignore = "needs kustomize"]
fn the_page_holds() {
    replay("docs/export.md");
}

#[test]
#[ignore = "needs kustomize"]
fn the_cases_hold_under_kustomize() {
    for case in cases().into_iter().filter(|case| !case.name.starts_with("refused: ")) {
        case.check(&case.run("export", &case.input).succeeded().stdout, |patches, input| {
            let kustomization = format!("resources: [in.yaml]\nsortOptions: {{order: fifo}}\n{patches}");
            let built = build(&Folder::with(&[("kustomization.yaml", &kustomization), ("in.yaml", input)]), &["."]);
            if built.code == Some(0) { Ok(documents(&built.stdout)) } else { Err(built.stderr) }
        });
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_plain_build_gives_what_the_function_does_as_a_transformer() {
    let by_new_name = "- {target: {name: prod-web}, patch: {spec: {replicas: 3}}}";
    let own_patch = "patches:\n- target: {kind: Deployment}\n  patch: '[{\"op\": \"remove\", \"path\": \"/spec/template/spec/containers/0\"}]'\n";
    let rename = "- {target: {kind: ConfigMap}, patch: [{op: replace, path: /metadata/name, value: tuning}]}";
    for (fields, entries, listing) in [
        ("", PATCHES, "components"),
        ("namePrefix: prod-\nnamespace: shop\n", PATCHES, "components"),
        (own_patch, PATCHES, "components"),
        ("", rename, "components"),
        ("", "- {target: {kind: Deployment}, patch: {$patch: delete}}", "components"),
        ("", "- patch: {}", "components"),
        ("images: [{name: app, newTag: '9'}]\n", PATCHES, "transformers"),
        ("namePrefix: prod-\n", by_new_name, "transformers"),
    ] {
        let wanted = with_functions(&repository(&format!("{fields}transformers: [c.yaml]\n"), entries));
        let folder = repository(fields, entries);
        export(&folder, "-c prod/c.yaml --into prod").succeeded();
        assert_eq!(plain(&folder), wanted, "{fields}{entries}");
        let listed = format!("{OVERLAY}{fields}{listing}:\n- krm-patch-export\n");
        assert_eq!(folder.read("prod/kustomization.yaml"), listed);
        for again in ["-c prod/c.yaml --into prod", "--refresh"] {
            assert_eq!(export(&folder, again).succeeded().stderr, "prod/krm-patch-export is up to date.\n");
        }
    }
}

#[test]
#[ignore = "needs kustomize"]
fn unquoted_annotations_are_met_and_kept_as_under_the_function() {
    let entries = "- {target: {annotationSelector: scrape=True}, patch: {spec: {replicas: 3}}}";
    let folder = repository("", entries);
    folder.write(
        "base/web.yaml",
        WEB.replace("name: web}", "name: web, annotations: {scrape: True, port: 80, chart: 1.10}}"),
    );
    export(&folder, "-c prod/c.yaml --into prod").succeeded();
    let web = &plain(&folder)[1];
    assert_eq!(web["spec"]["replicas"], 3);
    assert_eq!(web["metadata"]["annotations"], json!({"scrape": "true", "port": "80", "chart": "1.10"}));
}

#[test]
#[ignore = "needs kustomize"]
fn patches_that_are_printed_for_a_kustomization_fit_its_own_list() {
    let entries = "- {at: podTemplate, patch: [{op: add, path: /spec/containers/1/envFrom/0/prefix, value: A_}]}";
    let wanted = with_functions(&repository("namePrefix: prod-\ntransformers: [c.yaml]\n", entries));
    let folder = repository("namePrefix: prod-\n", entries);
    let printed = export(&folder, "-c prod/c.yaml prod").succeeded().stdout;
    folder.write("prod/kustomization.yaml", folder.read("prod/kustomization.yaml") + &printed);
    assert_eq!(plain(&folder), wanted);
}

#[test]
#[ignore = "needs kustomize"]
fn an_early_config_applies_before_the_kustomization_s_own_fields() {
    let folder = repository("images: [{name: app, newTag: '9'}]\n", PATCHES);
    export(&folder, "-c prod/c.yaml --into prod --early").succeeded();
    export(&folder, "--refresh").succeeded();
    assert_eq!(plain(&folder)[1]["spec"]["template"]["spec"]["containers"][1]["image"], "app:9");
    insta::assert_snapshot!(folder.read(GENERATED));
}

#[test]
#[ignore = "needs kustomize"]
fn an_export_takes_the_place_of_the_function_and_its_guard() {
    let guard = include_str!("../../../src/migrate/guard.yaml");
    let images = "images: [{name: app, newTag: '9'}]\n";
    let component = "kind: Component\napiVersion: kustomize.config.k8s.io/v1alpha1\ngenerators: [../guard.yaml]\ntransformers: [c.yaml]\n";
    for (fields, config, listed) in [
        (
            "generators: [guard.yaml]\ntransformers:\n- c.yaml # ours\n",
            "prod/c.yaml",
            "transformers:\n- krm-patch-export # ours\n",
        ),
        ("components: [own]\n", "prod/own/c.yaml", "components: [krm-patch-export]\n"),
    ] {
        let folder = repository(&format!("{images}{fields}"), PATCHES);
        folder.write("prod/own/kustomization.yaml", component.replace("../", ""));
        folder.write("prod/own/c.yaml", function(PATCHES));
        ["prod/guard.yaml", "prod/own/guard.yaml"].iter().for_each(|file| folder.write(file, guard));
        let wanted = with_functions(&folder);
        assert!(export(&folder, &format!("-c {config} --into prod")).succeeded().stderr.contains("Removed "));
        assert_eq!(plain(&folder), wanted);
        assert_eq!(folder.read("prod/kustomization.yaml"), format!("{OVERLAY}{images}{listed}"));
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_target_passes_over_a_resource_that_once_had_its_name() {
    let entries = "- {target: {kind: Deployment, labelSelector: '!canary'}, patch: {spec: {replicas: 3}}}";
    let folder = repository("- ../canary\n", entries);
    folder.write(
        "canary/kustomization.yaml",
        "resources: [../base]\nnamePrefix: canary-\nlabels: [{pairs: {canary: 'yes'}}]\n",
    );
    export(&folder, "-c prod/c.yaml --into prod").succeeded();
    let replicas: Vec<_> =
        plain(&folder).iter().map(|it| format!("{} {}", it["metadata"]["name"], it["spec"]["replicas"])).collect();
    assert_eq!(replicas[2..], ["\"canary-web\" null", "\"web\" 3"]);

    // A finished build no longer says which names a resource has had, so these patches can only stop the build.
    folder.write("prod/kustomization.yaml", format!("{OVERLAY}- ../canary\n"));
    let printed = folder.patch(&["export", "-c", "prod/c.yaml"], &build(&folder, &["prod"]).stdout).succeeded().stdout;
    folder.write("prod/kustomization.yaml", format!("{OVERLAY}- ../canary\n{printed}"));
    assert!(build(&folder, &["prod"]).failed().stderr.contains("/metadata/name"));
}

#[test]
#[ignore = "needs kustomize"]
fn a_refresh_writes_bases_first_and_goes_on_after_a_failure() {
    let folder = repository("", PATCHES);
    let sidecar = "- {at: podTemplate, patch: {spec: {containers: [{name: log, image: log}]}}}";
    folder.write("shared.yaml", whole_config("- {target: {kind: Deployment}, patch: {spec: {replicas: 2}}}"));
    folder.write("broken/kustomization.yaml", OVERLAY);
    folder.write("broken/c.yaml", whole_config(PATCHES));
    for arguments in ["-c shared.yaml --into base", "-c prod/c.yaml --into prod", "-c broken/c.yaml --into broken"] {
        export(&folder, arguments).succeeded();
    }
    folder.write("shared.yaml", whole_config(sidecar));
    folder.write("broken/c.yaml", whole_config("- pacth: {}"));
    let broken = files_under(&folder.path().join("broken"));
    insta::assert_snapshot!(export(&folder, "--refresh").failed().stderr);
    assert_eq!(plain(&folder)[1]["spec"]["template"]["spec"]["containers"][2]["workingDir"], "/srv");
    assert_eq!(files_under(&folder.path().join("broken")), broken);

    // Once a Component would apply too early, the patches move.
    folder.write(
        "prod/kustomization.yaml",
        folder.read("prod/kustomization.yaml") + "images: [{name: app, newTag: '9'}]\n",
    );
    export(&folder, "--refresh prod").succeeded();
    assert_eq!(plain(&folder)[1]["spec"]["template"]["spec"]["containers"][2]["image"], "app:2");
}

#[test]
#[ignore = "needs kustomize"]
fn parameters_are_recorded_for_a_refresh() {
    let spec = "spec:\n  params: {replicas: 1, team: none}\n  patches:\n  - target: {kind: Deployment}\n    \
        patch: '{metadata: {annotations: {team: {$expr: params.team}}}, spec: {replicas: {$expr: params.replicas}}}'\n";
    let folder = repository("transformers: [c.yaml]\n", spec);
    folder.write("prod/c.yaml", function(spec).replace("krm-patch}", "krm-patch, args: [--set, replicas=3]}"));
    folder.patch(&["export", "-c", "prod/c.yaml", "--into", "prod", "--set", "team=a: #b\nc"], "").succeeded();
    assert!(export(&folder, "--refresh").succeeded().stderr.contains("up to date"));
    let web = &plain(&folder)[1];
    assert_eq!((&web["spec"]["replicas"], &web["metadata"]["annotations"]["team"]), (&json!(3), &json!("a: #b\nc")));
}

#[test]
#[ignore = "needs kustomize"]
fn a_second_config_joins_the_first() {
    let folder = repository("", PATCHES);
    folder.write("it's: #2.yaml", whole_config("- {target: {kind: Deployment}, patch: {spec: {replicas: 4}}}"));
    export(&folder, "-c prod/c.yaml --into prod").succeeded();
    folder.patch(&["export", "-c", "it's: #2.yaml", "--into", "prod"], "").succeeded();
    assert!(export(&folder, "--refresh").succeeded().stderr.contains("up to date"));
    let built = plain(&folder);
    assert_eq!((&built[0]["data"]["mode"], &built[1]["spec"]["replicas"]), (&"fast".into(), &4.into()));
}

#[test]
#[ignore = "needs kustomize"]
fn a_kustomization_is_kept_as_it_was_saved() {
    for (text, wanted) in [
        (
            "\u{feff}resources:\r\n  - ../base",
            "\u{feff}resources:\r\n  - ../base\r\ncomponents:\r\n  - krm-patch-export",
        ),
        ("resources: [../base]\nComponents: []\n", "resources: [../base]\nComponents:\n- krm-patch-export\n"),
        ("---\ncomponents:\nresources: [../base]\n", "---\ncomponents:\n- krm-patch-export\nresources: [../base]\n"),
        ("{\"resources\": [\"../base\"]}", "{\"resources\": [\"../base\"], \"components\": [\"krm-patch-export\"]}"),
    ] {
        let folder = repository("", PATCHES);
        folder.write("prod/kustomization.yaml", text);
        export(&folder, "-c prod/c.yaml --into prod").succeeded();
        assert_eq!(folder.read("prod/kustomization.yaml"), wanted);
        assert_eq!(plain(&folder)[0]["data"]["mode"], "fast");
        assert!(export(&folder, "--refresh").succeeded().stderr.contains("up to date"));
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_refusal_writes_nothing() {
    let into = "-c prod/c.yaml --into prod";
    let component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";
    let record = format!("{component}metadata: {{annotations: {{krm-patch.dev/export: 'config: x'}}}}\n");
    let needs_container = "patches:\n- target: {kind: Deployment}\n  patch: '[{\"op\": \"test\", \"path\": \"/spec/template/spec/containers/1/image\", \"value\": \"app:1\"}]'\n";
    let (other, outside) =
        (function("- patch: {}").replace("example", "other"), "{apiVersion: v1, kind: Pot, metadata: {name: a}}");
    let mut transcript = String::new();
    for (fields, (file, text), arguments) in [
        ("", (GENERATED, component), into),
        ("images: [{name: app, newTag: '9'}]\n", ("prod/krm-patch-export/transformers.yaml", "# mine\n"), into),
        ("components: [krm-patch-export]\n", (GENERATED, &record), "--refresh"),
        ("components: [krm-patch-export]\n", (GENERATED, "patches:\n<<<<<<< ours\n- a: b\n"), "--refresh"),
        ("", ("part/kustomization.yaml", component), "-c prod/c.yaml --into part"),
        ("transformers: [other.yaml]\n", ("prod/other.yaml", &other), into),
        (
            "transformers: [other.yaml, c.yaml]\n",
            ("prod/other.yaml", &other),
            "-c prod/c.yaml -c prod/other.yaml --into prod",
        ),
        ("- missing.yaml\n", ("a", ""), into),
        ("- ../outside.yaml\n", ("outside.yaml", outside), into),
        (needs_container, ("a", ""), "-c prod/c.yaml --into prod --early"),
        ("", ("a", ""), "-c prod/none.yaml --into prod"),
        ("", ("a", ""), "--refresh"),
    ] {
        let folder = repository(fields, PATCHES);
        folder.write(file, text);
        let before = files_under(folder.path());
        let stderr = export(&folder, arguments).failed().stderr;
        transcript += &format!("=== {arguments}\n{}\n", stderr.replace(&*folder.path().to_string_lossy(), ""));
        assert_eq!(files_under(folder.path()), before);
    }
    insta::assert_snapshot!(transcript);
}

#[test]
#[ignore = "needs kustomize"]
fn a_build_that_loads_files_as_flux_does_is_recorded() {
    let folder = repository("- ../outside.yaml\n", PATCHES);
    folder.write("outside.yaml", "{apiVersion: v1, kind: Pot, metadata: {name: a}}");
    export(&folder, "-c prod/c.yaml --into prod --load-restrictor LoadRestrictionsNone").succeeded();
    folder.write("prod/c.yaml", function(&PATCHES.replace("fast", "faster")));
    export(&folder, "--refresh").succeeded();
    assert!(folder.read(GENERATED).contains("faster"));
}

#[test]
#[ignore = "needs kustomize"]
fn values_that_must_stay_in_their_file_are_neither_exported_nor_migrated() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: old}\n";
    let local = secret.replace("old", "hunter2");
    let encrypted = format!("{}sops: {{mac: x}}\n", secret.replace("old", "'ENC[AES256_GCM,data:AA==,type:str]'"));
    let marked = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      \
        containers:\n      - name: app\n        image: app:2 # {\"$imagepolicy\": \"flux-system:app\"}\n";
    let (into, migrate) = ("export -c prod/c.yaml --into prod", "migrate --export --write prod");
    for (patch, ignored, command, cause) in [
        (local.as_str(), "p.yaml", into, "git ignores `prod/p.yaml`"),
        (&local, "/prod/c.*", into, "git ignores `prod/c.yaml`"),
        (&local, "prod/p.yaml", migrate, "git ignores `prod/p.yaml`"),
        (&local, "prod/kustomization.yaml", "migrate --write prod", "git ignores `prod/kustomization.yaml`"),
        (&encrypted, "", into, "SOPS has encrypted `prod/p.yaml`"),
        (&encrypted, "", migrate, "SOPS has encrypted `prod/p.yaml`"),
        (marked, "", into, "line 9 of `prod/p.yaml` has an `$imagepolicy` marker"),
        (marked, "", migrate, "line 9 of `prod/p.yaml` has an `$imagepolicy` marker"),
        // Nothing is copied out of an ignored file here.
        (&local, "prod/", into, ""),
        (&local, "*.yaml\n!p.yaml\n!c.yaml", into, ""),
        (&local, "p.yaml", "migrate --write prod", ""),
    ] {
        let patches = if command == into { "" } else { "patches: [{path: p.yaml}]\n" };
        let folder = repository(&format!("- secret.yaml\n{patches}"), "- path: p.yaml\n");
        [("prod/secret.yaml", secret), ("prod/p.yaml", patch), (".gitignore", ignored)]
            .into_iter()
            .for_each(|(name, text)| folder.write(name, text));
        let before = files_under(folder.path());
        let outcome = folder.patch(&Vec::from_iter(command.split(' ')), "");
        assert!(outcome.stderr.contains(cause) && !outcome.stderr.contains("hunter2"), "{command}: {outcome:?}");
        assert_eq!(outcome.code == Some(0), cause.is_empty(), "{command}: {outcome:?}");
        assert_eq!(files_under(folder.path()) == before, !cause.is_empty(), "{command}");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn printing_says_that_a_folder_already_has_an_export() {
    let folder = repository("", PATCHES);
    export(&folder, "-c prod/c.yaml --into prod").succeeded();
    let outcome = export(&folder, "-c prod/c.yaml prod").succeeded();
    assert_eq!(outcome.stdout, "patches: []\n");
    assert!(outcome.stderr.starts_with("prod already lists an export"), "{outcome:?}");
}
