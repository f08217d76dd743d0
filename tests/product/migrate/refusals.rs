//! What cannot be migrated, and what is said of it.

use insta::assert_snapshot;

use super::{SCALE, overlay, pod_patch, refused};
use crate::support::{BINARY, run};

#[test]
fn what_cannot_be_checked_is_refused_with_its_cause() {
    let component = format!("apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n{SCALE}");
    let folder = overlay(
        SCALE,
        &[
            ("empty/notes.txt", ""),
            ("two/kustomization.yaml", SCALE),
            ("two/Kustomization", SCALE),
            ("list/kustomization.yaml", "- a\n"),
            ("broken/kustomization.yml", "patches: [\n"),
            ("part/kustomization.yaml", &component),
        ],
    );
    let cases: [&[&str]; 7] =
        [&["missing"], &["empty"], &["two"], &["list"], &["broken"], &["part"], &["part", "--via", "app"]];
    let mut said: String = cases.iter().map(|arguments| refused(&folder, arguments)).collect();
    said += &run(folder.command(BINARY, &["migrate", "app"]).env("PATH", folder.path()), "").failed().stderr;
    assert_snapshot!(said);
}

#[test]
fn a_field_in_another_case_is_refused() {
    for (rest, fix) in [("Patches: [{path: p.yaml}]\n", "write `patches`"), ("nameprefix: a-\n", "write `namePrefix`")]
    {
        let said = refused(&overlay(rest, &[]), &["app"]);
        assert!(said.starts_with("error[respell-first]") && said.contains(fix), "{said}");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn nothing_is_written_unless_the_build_stays_the_same() {
    let absent = "{apiVersion: v1, kind: Service, metadata: {name: absent}}";
    let said = refused(&overlay("patches:\n- path: p.yaml\n", &[("app/p.yaml", absent)]), &["app"]);
    assert_snapshot!(said);
}

#[test]
#[ignore = "needs kustomize"]
fn no_value_of_a_secret_is_written_into_the_config() {
    // kustomize copies the base64, and krm-patch decodes it.
    let rest = "secretGenerator: [{name: s, envs: [.env]}]
patches:
- target: {kind: Secret}
  patch: |
    - {op: add, path: /stringData, value: {}}
    - {op: copy, from: /data/PIN, path: /stringData/COPY}
";
    let said = refused(&overlay(rest, &[("app/.env", "PIN=hunter1\n")]), &["app"]);
    assert!(
        said.starts_with("error[cannot-pin]") && said.contains("Secret's value") && !said.contains("aHVudGVy"),
        "{said}"
    );
}

#[test]
#[ignore = "needs kustomize"]
fn a_failing_build_is_reported_with_its_cause_and_no_secret() {
    for (rest, cause) in [
        ("patches: [{path: secret.yaml}]\n", "/app/secret.yaml` does not exist"),
        (&format!("- database.yaml\n{SCALE}"), "/app/database.yaml` does not exist"),
        ("patches: [{patch: 'a: hunter1'}]\n", "PatchTransformer: unable to parse SM or JSON patch from (the rest"),
        ("patchesStrategicMerge: ['a: hunter1']\n", "PatchStrategicMergeTransformer: "),
        (&format!("secretGenerator: [{{name: a, literals: [hunter1]}}]\n{SCALE}"), "may quote a Secret"),
        ("patches: [{path: 'HERE/app/p.yaml'}]\n", "/app/p.yaml` is named by its absolute path"),
    ] {
        let folder = overlay("", &[("app/p.yaml", &pod_patch("{hostname: web}"))]);
        let rest = rest.replace("HERE", folder.path().to_str().unwrap());
        folder.write("app/kustomization.yaml", format!("resources:\n- ../base\n{rest}"));
        let said = refused(&folder, &["app"]);
        assert!(said.contains(cause) && !said.contains("hunter"), "{said}");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_new_order_of_resources_is_refused_where_the_kustomization_asks_for_its_own() {
    let rename = "patches:\n- target: {kind: Deployment}\n  patch: '[{\"op\": \"replace\", \"path\": \"/metadata/name\", \"value\": \"www\"}]'\n";
    let said = refused(&overlay(&format!("sortOptions: {{order: fifo}}\n{rename}"), &[]), &["app"]);
    assert!(said.starts_with("error[build-would-differ]") && said.contains("`order: fifo`"), "{said}");
}
