//! `migrate --export`.

use super::{SCALE, SIDECAR, WORKER, migrate, overlay, refused};
use crate::sandbox::files_under;
use crate::support::{Folder, run};

fn plain_build(folder: &Folder, name: &str) -> String {
    run(&mut folder.command("kustomize", &["build", name]), "").succeeded().stdout
}

#[test]
#[ignore = "needs kustomize"]
fn a_repository_moves_to_configs_and_still_builds_with_no_flag() {
    let component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";
    let folder = overlay(
        "namePrefix: shop-\ncomponents: [../logging]\npatches: [{path: env.yaml}]\n",
        &[
            ("app/env.yaml", &format!("{WORKER}  env:\n  - {{name: LOG, value: all}}\n")),
            (
                "logging/kustomization.yaml",
                &format!("{component}patches: [{{path: p.yaml, target: {{kind: Deployment}}}}]\n"),
            ),
            ("logging/p.yaml", SIDECAR),
            ("eu/kustomization.yaml", &format!("resources: [../app]\n{SCALE}")),
        ],
    );
    let (before, files) = (plain_build(&folder, "eu"), files_under(folder.path()));
    let said = migrate(&folder, &["--recursive", "--export", "--write", "."]).succeeded().stderr;
    assert!(said.contains("one build: logging.") && said.contains("drops 3 entries"), "{said}");
    assert_eq!(plain_build(&folder, "eu"), before);
    let written =
        files_under(folder.path()).into_iter().filter(|file| !files.contains(file) && file.0.starts_with("eu"));
    insta::assert_snapshot!(written.map(|(name, text)| format!("==> {name}\n{text}")).collect::<String>());

    // The exports are those that `export` itself would write, and follow their configs.
    let files = files_under(folder.path());
    migrate(&folder, &["--recursive", "--export", "--write", "."]).succeeded();
    folder.patch(&["export", "--refresh"], "").succeeded();
    assert_eq!(files_under(folder.path()), files);
    folder.write("app/env.yaml", folder.read("app/env.yaml").replace("  - $patch: replace\n", ""));
    folder.patch(&["export", "--refresh"], "").succeeded();
    assert!(plain_build(&folder, "eu").contains("name: B") && !before.contains("name: B"));
}

#[test]
#[ignore = "needs kustomize"]
fn what_cannot_be_exported_is_refused_in_the_users_own_paths() {
    let component = format!("apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n{SCALE}");
    let top = format!("resources: [../app]\ncomponents: [../part]\n{SCALE}");
    let folder = overlay(SCALE, &[("top/kustomization.yaml", &top), ("part/kustomization.yaml", &component)]);
    migrate(&folder, &["--write", "app"]).succeeded();
    insta::assert_snapshot!(refused(&folder, &["--export", "top"]) + &refused(&folder, &["--export", "part"]));
}
