//! The formats of a report, accepted findings, and Secrets.

use super::{LOSING, check, findings, overlay, report, repository};
use crate::support::{Folder, run};

fn losing() -> Folder {
    let remote = "resources: ['file:///nowhere//base']\n";
    repository(&[
        ("a, 100%/kustomization.yaml", &overlay(LOSING)),
        ("remote/kustomization.yaml", remote),
        (".git/HEAD", ""),
    ])
}

#[test]
#[ignore = "needs kustomize"]
fn each_format_reads_as_recorded() {
    let folder = losing();
    for format in ["json", "sarif", "github"] {
        let text = check(&folder, &["--format", format]).failed().stdout;
        insta::assert_snapshot!(format, text.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    }
    let part = check(&folder, &["--format", "github", "a, 100%"]).failed().stdout;
    assert!(part.starts_with("::error file=a%2C 100%25/kustomization.yaml,line=5,"), "{part}");
}

#[test]
#[ignore = "needs kustomize and check-jsonschema"]
fn sarif_fits_its_schema() {
    // The crate serde-sarif ships the schema. Cargo only fetches it.
    let manifest = "[package]\nname = \"schema\"\nedition = \"2024\"\n[dependencies]\nserde-sarif = \"=0.8.0\"\n";
    let project = Folder::with(&[("Cargo.toml", manifest), ("src/lib.rs", "")]);
    let metadata = run(&mut project.command(env!("CARGO"), &["metadata", "--format-version=1"]), "");
    let metadata: serde_json::Value = serde_json::from_str(&metadata.succeeded().stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == "serde-sarif").unwrap();
    let schema = package["manifest_path"].as_str().unwrap().replace("Cargo.toml", "src/schema.json");

    let folder = losing();
    let sarif = check(&folder, &["--format", "sarif"]).failed().stdout;
    let validate = |text: &str| {
        run(&mut folder.command("check-jsonschema", &["--regex-variant=python", "--schemafile", &schema, "-"]), text)
    };
    validate(&sarif).succeeded();
    validate(&sarif.replace("\"error\"", "\"fatal\"")).failed();
}

#[test]
#[ignore = "needs kustomize"]
fn a_comment_accepts_the_findings_of_its_patch_or_its_line() {
    let patch = |comment: &str| {
        format!(
            "{comment}\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  template:\n    spec:\n      \
            containers:\n      - name: app\n        args: [--debug]\n"
        )
    };
    let allow = "# krm-patch: allow config-dropped";
    let labels = "    - {op: add, path: /metadata/labels, value: {a: b}}\n";
    let folder = repository(&[
        ("above/kustomization.yaml", &overlay(&format!("{allow}\n{LOSING}"))),
        ("line/kustomization.yaml", &overlay(&format!("{} {allow}\n{labels}", LOSING.trim_end()))),
        ("other-code/kustomization.yaml", &overlay(&format!("# krm-patch: allow changes-nothing\n{LOSING}"))),
        ("file/kustomization.yaml", &overlay("- path: patch.yaml\n")),
        ("file/patch.yaml", &patch(allow).replace('\n', "\r\n")),
        ("entry/kustomization.yaml", &overlay(&format!("- path: patch.yaml {allow}\n"))),
        ("entry/patch.yaml", &patch("")),
    ]);
    let report = report(&folder, &[]);
    assert_eq!(
        findings(&report),
        ["line/kustomization.yaml:6 config-dropped", "other-code/kustomization.yaml:6 config-dropped"]
    );
    assert_eq!(report["accepted"], 4);
}

#[test]
#[ignore = "needs kustomize"]
fn a_baseline_accepts_only_what_it_knows() {
    let folder = repository(&[("a/kustomization.yaml", &overlay(LOSING))]);
    folder.write("report.json", check(&folder, &["--format", "json"]).stdout);
    check(&folder, &["--baseline", "new.json"]).succeeded();
    let labels = "    - {op: add, path: /metadata/labels, value: {a: b}}\n";
    folder.write("a/kustomization.yaml", format!("# moved\n{}{labels}", overlay(LOSING)));
    for baseline in ["new.json", "report.json"] {
        assert_eq!(findings(&report(&folder, &["--baseline", baseline])), ["a/kustomization.yaml:7 config-dropped"]);
    }
    check(&folder, &["--baseline", "new.json", "--update-baseline"]).succeeded();
    check(&folder, &["--baseline", "new.json", "--deny-warnings"]).succeeded();

    let refusal = check(&folder, &["--baseline", "base/web.yaml", "--update-baseline"]).failed().stderr;
    assert!(refusal.starts_with("error[bad-baseline]") && folder.read("base/web.yaml") == super::DEPLOYMENT);
}

#[test]
#[ignore = "needs kustomize"]
fn no_output_shows_a_value_of_a_secret() {
    let patches = [
        "- {op: add, path: /stringData, value: {other: hush1}}",
        "- {op: add, path: /data, value: {other: not base64 hush2}}",
        "- {op: test, path: /stringData/password, value: hush3}",
        "- {op: add, path: /stringData/password/hush4, value: hush5}",
        "{kind: Secret, metadata: {name: db}, stringData: {password: hush0}}",
        "{kind: Secret, metadata: {name: db}, stringData: {password: [hush6]}}",
        "{kind: Secret, metadata: {name: db}, stringData: {$retainKeys: [hush7], file: hush8}}",
        "{kind: Secret, stringData: {password: hush9",
    ];
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hush0, file: \"a: hush\\nb: hush\\n\"}\n";
    let folder = Folder::with(&[
        ("base/secret.yaml", secret),
        ("base/kustomization.yaml", "resources: [secret.yaml]\n"),
        ("literal/kustomization.yaml", "secretGenerator: [{name: a, literals: [hush]}]\n"),
    ]);
    for (number, patch) in patches.iter().enumerate() {
        folder.write(
            &format!("{number}/kustomization.yaml"),
            overlay(&format!("- {{target: {{name: db}}, patch: '{patch}'}}\n")),
        );
    }
    let report = report(&folder, &["--baseline", "baseline.json"]);
    assert!(report["accepted"].as_u64().unwrap() >= patches.len() as u64, "{report}");
    let outcomes = ["text", "json", "sarif", "github"].map(|format| check(&folder, &["--format", format]));
    for text in outcomes.into_iter().map(|it| it.stdout + &it.stderr).chain([folder.read("baseline.json")]) {
        assert!(!text.contains("hush"), "{text}");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_baseline_does_not_accept_a_new_loss_in_the_same_place() {
    let kiln = |spec: &str| format!("apiVersion: a.test/v1\nkind: Kiln\nmetadata: {{name: k}}\nspec: {spec}\n");
    let many = "a, b, c, d, e, f, g, h, i, j";
    for (base, patch, fewer, more) in [
        (format!("{{args: [{many}]}}"), "{args: [-z]}", "{args: [j, a]}", format!("{{args: [{many}, k]}}")),
        ("{l: [{p: 1}, {q: 1}]}".into(), "{l: [{z: 1}]}", "{l: [{q: 1}]}", "{l: [{p: 1}, {r: 1}]}".into()),
        (
            r#"{t: "a: 1\nb: 1\n"}"#.into(),
            r#"{t: "z: 1\nw: 1\n"}"#,
            r#"{t: "b: 2\na: 1\n"}"#,
            r#"{t: "a: 1\nc: 1\n"}"#.into(),
        ),
    ] {
        let folder = Folder::with(&[
            ("kiln.yaml", &kiln(&base)),
            ("patch.yaml", &kiln(patch)),
            ("kustomization.yaml", "resources: [kiln.yaml]\npatches: [{path: patch.yaml}]\n"),
        ]);
        assert_eq!(report(&folder, &["--baseline", "b.json"])["accepted"], 1, "{base}");
        for (spec, count) in [(fewer, 0), (&more, 1)] {
            folder.write("kiln.yaml", kiln(spec));
            assert_eq!(findings(&report(&folder, &["--baseline", "b.json"])).len(), count, "{spec}");
        }
    }
}
