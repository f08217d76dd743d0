//! A preview shows no value of a Secret.

use insta::assert_snapshot;

use super::{migrate, overlay, refused};
use crate::sandbox::files_under;

#[test]
#[ignore = "needs kustomize"]
fn a_preview_writes_nothing_and_shows_no_secret() {
    let rest = "\
secretGenerator:
- name: login
  literals:
  - user=hunter1 # was hunter6
patches:
# rotated from hunter7
- patch: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData:
      key: |
        hunter2
- {target: {name: login}, patch: '[{\"op\": \"add\", \"path\": \"/data/pin\", \"value\": \"hunter3\"}]'}
- {target: {kind: Secret}, path: all.yaml}
";
    let folder = overlay(rest, &[("app/all.yaml", "- {op: add, path: /data, value: {token: hunter4}}\n")]);
    let before = files_under(folder.path());
    let outcome = migrate(&folder, &["app"]).succeeded();
    assert_eq!(files_under(folder.path()), before);
    let shown = outcome.stdout + &outcome.stderr;
    assert!(!shown.contains("hunter"), "{shown}");
    assert_snapshot!(shown);

    folder.write("app/all.yaml", "stringData: {token: hunter5}\n");
    let said = refused(&folder, &["app"]);
    assert!(said.starts_with("error[build-fails]") && !said.contains("hunter"), "{said}");
}

#[test]
#[ignore = "needs kustomize"]
fn a_patch_whose_target_may_be_a_secret_is_masked() {
    let patch = "[{\"op\": \"add\", \"path\": \"/metadata/annotations\", \"value\": {\"last\": \"hunter1\"}}]";
    for target in ["{name: login}", "{kind: 'S.*'}"] {
        let rest = format!("secretGenerator: [{{name: login}}]\npatches:\n- target: {target}\n  patch: '{patch}'\n");
        let outcome = migrate(&overlay(&rest, &[]), &["app"]).succeeded();
        assert!(outcome.stdout.contains("patch: ***") && !outcome.stdout.contains("hunter"), "{}", outcome.stdout);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn an_env_file_that_kustomize_rejects_is_not_quoted() {
    let rest = "secretGenerator: [{name: login, envs: [db.env]}]\npatches: [{target: {kind: Secret}, patch: '[]'}]\n";
    let folder = overlay(rest, &[]);
    std::fs::write(folder.path().join("app/db.env"), b"PIN=gr\xfcn-hunter1\n").unwrap();
    let said = migrate(&folder, &["app"]).failed().stderr;
    assert!(said.starts_with("error[build-fails]") && !said.contains("hunter") && !said.contains("104"), "{said}");
}
