//! `migrate --recursive`.

use super::{SCALE, SIDECAR, WORKER, assert_migrates, build, migrate, overlay, refused};
use crate::sandbox::files_under;
use crate::support::Folder;

const COMPONENT: &str = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";

/// `all` and `eu` use `app`, which uses a Component through another. `eu` has no patches of its own.
fn repository() -> Folder {
    let env = format!("{WORKER}  env: [{{name: LOG, value: all}}]\n");
    let logging = format!("{COMPONENT}patches:\n- {{path: sidecar.yaml, target: {{kind: Deployment}}}}\n");
    overlay(
        "namePrefix: shop-\ncomponents: [../bundle]\npatches: [{path: env.yaml}]\n",
        &[
            ("app/env.yaml", &env),
            ("bundle/kustomization.yaml", &format!("{COMPONENT}components: [../logging]\n")),
            ("logging/kustomization.yaml", &logging),
            ("logging/sidecar.yaml", SIDECAR),
            ("all/kustomization.yaml", &format!("resources: [../eu]\n{SCALE}")),
            ("eu/kustomization.yaml", "resources: [../app]\nnamespace: eu\n"),
            ("vendor/kustomization.yaml", "patches: [{path: missing.yaml}]\n"),
            (".gitignore", "vendor/\n"),
        ],
    )
}

#[test]
#[ignore = "needs kustomize"]
fn a_repository_migrates_from_its_bases_up() {
    let folder = repository();
    let before = files_under(folder.path());
    let preview = migrate(&folder, &["--recursive", "."]).succeeded();
    assert_eq!(files_under(folder.path()), before);
    assert!(preview.stdout.contains("+++ logging/krm-patch.yaml"), "{}", preview.stdout);

    let said = assert_migrates(&folder, &["--recursive", "."], &["all"]);
    let moves: Vec<_> =
        said.lines().filter_map(|line| line.strip_prefix("1 patch moves to ")?.split(',').next()).collect();
    assert_eq!(moves, ["logging/krm-patch.yaml", "app/krm-patch/patches.yaml", "all/krm-patch.yaml"]);
    assert!(said.contains("drops 3 entries") && said.contains("(app, eu, all)"), "{said}");
}

#[test]
#[ignore = "needs kustomize"]
fn what_cannot_migrate_is_skipped_and_the_rest_is_written() {
    let folder = repository();
    let skipped = [
        ("broken/kustomization.yaml", "patches: [\n".to_owned()),
        ("failing/kustomization.yaml", format!("resources: [../app, missing.yaml]\n{SCALE}")),
        ("unused/kustomization.yaml", format!("{COMPONENT}{SCALE}")),
    ];
    skipped.iter().for_each(|(name, text)| folder.write(name, text));
    let before = build(&folder, &["all"]);
    let said = migrate(&folder, &["--recursive", "--write", "."]).failed().stderr;
    assert_eq!(said.matches("\nSkipped ").count(), 3, "{said}");
    assert!(skipped.iter().all(|(name, text)| folder.read(name) == *text));
    assert!(folder.read("all/kustomization.yaml").contains("krm-patch.yaml"));
    assert_eq!(build(&folder, &["all"]), before);
}

#[test]
#[ignore = "needs kustomize"]
fn nothing_is_written_if_an_overlay_would_change_with_its_base() {
    // Only the overlay shows the Worker, whose list kustomize replaces and krm-patch merges.
    let local = "commonAnnotations: {config.kubernetes.io/local-config: 'true'}";
    let show = "commonAnnotations: {config.kubernetes.io/local-config: 'false'}";
    let folder = overlay(
        &format!("{local}\npatches: [{{path: env.yaml}}]\n"),
        &[
            ("app/env.yaml", &format!("{WORKER}  env: [{{name: LOG, value: all}}]\n")),
            ("top/kustomization.yaml", &format!("resources: [../app]\n{show}\n")),
        ],
    );
    let said = refused(&folder, &["--recursive", "."]);
    assert!(said.starts_with("error[build-would-differ]: the build of `top`"), "{said}");
    assert_migrates(&folder, &["app", "--via", "top"], &["top"]);
}

#[test]
fn a_folder_without_kustomizations_is_an_error() {
    let folder = Folder::with(&[("empty/notes.txt", "")]);
    for name in ["empty", "missing"] {
        assert!(refused(&folder, &["--recursive", name]).starts_with("error[not-a-kustomization]"));
    }
}
