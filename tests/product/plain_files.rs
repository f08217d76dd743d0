//! `krm-patch apply`, and how the command line behaves.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::support::{BINARY, Folder, Outcome, documents, whole_config};

const WEB: &str =
    "# The shop front.\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: 1 # for now\n";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata:   {name: web}\n";

fn config(target: &str, patch: &str) -> String {
    whole_config(&format!("- target: {target}\n  {patch}"))
}

/// A folder with `scale.yaml`, which turns a text into what [`scaled`] gives.
fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("scale.yaml", config("{kind: Deployment}", "patch: 'spec: {replicas: 3}'"));
    folder
}

fn scaled(text: &str) -> String {
    text.replace("replicas: 1", "replicas: 3")
}

fn apply(folder: &Folder, arguments: &[&str]) -> Outcome {
    folder.patch(&[&["apply", "-c", "scale.yaml"], arguments].concat(), "")
}

#[test]
fn files_folders_and_stdin_give_the_same_stream() {
    let folder = folder_with(&[("app/a.yaml", WEB), ("app/deep/b.yml", SERVICE), ("app/notes.txt", "kind: {")]);
    let stream = format!("{WEB}---\n{SERVICE}");
    for (arguments, stdin) in [
        (&["app/a.yaml", "app/deep/b.yml"][..], ""),
        (&["app"], ""),
        (&["app", "app/a.yaml"], ""),
        (&[], &stream),
        (&["app/a.yaml", "-"], SERVICE),
    ] {
        let outcome = folder.patch(&[&["apply", "-c", "scale.yaml"], arguments].concat(), stdin).succeeded();
        assert_eq!(outcome.stdout, scaled(&stream), "{arguments:?}");
    }
    for arguments in [&["scale.yaml"][..], &["-c", "scale.yaml"], &["scale.yaml", "scale.yaml"]] {
        assert_eq!(folder.patch(arguments, &stream).succeeded().stdout, scaled(&stream));
    }
    let with_file = folder.patch(&["-c", "scale.yaml", "app"], "");
    assert!(with_file.code == Some(2) && with_file.stderr.contains("krm-patch apply -c"), "{with_file:?}");
    assert_eq!(folder.read("app/a.yaml"), WEB);
}

#[test]
fn files_of_any_layout_join_into_one_stream() {
    let json = r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}}"#;
    let (with_bom, with_crlf) = (format!("\u{feff}{SERVICE}"), SERVICE.replace('\n', "\r\n"));
    let (with_markers, with_directive) = (format!("---\n{SERVICE}...\n"), format!("%YAML 1.2\n---\n{SERVICE}"));
    for text in [json, SERVICE.trim_end(), &with_bom, &with_crlf, &with_markers, &with_directive] {
        let folder = folder_with(&[("web.yaml", WEB), ("other.yaml", text)]);
        let mut expected = documents(&format!("{}---\n{SERVICE}", scaled(WEB)));
        for arguments in [["web.yaml", "other.yaml"], ["other.yaml", "web.yaml"]] {
            assert_eq!(documents(&apply(&folder, &arguments).succeeded().stdout), expected, "{text:?}");
            expected.reverse();
        }
    }
}

#[test]
fn several_configs_apply_in_order_and_each_finds_its_own_patch_files() {
    let second = config("{name: web}", "path: patch.yaml");
    let patch = "- {op: test, path: /spec/replicas, value: 3}\n- {op: replace, path: /spec/replicas, value: 5}\n";
    let folder = folder_with(&[("web.yaml", WEB), ("more/config.yaml", &second), ("more/patch.yaml", patch)]);
    let outcome = apply(&folder, &["-c", "more/config.yaml", "web.yaml"]).succeeded();
    assert_eq!(outcome.stdout, WEB.replace("replicas: 1", "replicas: 5"));
    folder.patch(&["apply", "-c", "more/config.yaml", "-c", "scale.yaml", "web.yaml"], "").failed();
}

#[test]
fn bad_input_is_named_and_nothing_is_printed_or_written() {
    let folder = folder_with(&[("web.yaml", WEB), ("broken/a.yaml", "apiVersion: [v1\n"), ("empty/notes.txt", "")]);
    folder.write("latin1.yaml", b"kind: Caf\xe9\n");
    folder.write("wrong.yaml", config("{name: wbe}", "patch: 'spec: {paused: true}'"));
    for (arguments, named) in [
        (&["web.yaml", "missing.yaml"][..], "missing.yaml"),
        (&["web.yaml", "broken"], "a.yaml"),
        (&["web.yaml", "latin1.yaml"], "latin1.yaml"),
        (&["empty"], "empty"),
        (&["web.yaml", "-c", "missing.yaml"], "missing.yaml"),
        (&["web.yaml", "-c", "wrong.yaml"], "wbe"),
    ] {
        for mode in [&[][..], &["--in-place"]] {
            let outcome = apply(&folder, &[arguments, mode].concat()).failed();
            assert!(outcome.stdout.is_empty() && outcome.stderr.contains(named), "{arguments:?}: {outcome:?}");
            assert_eq!(folder.read("web.yaml"), WEB);
        }
    }
}

#[test]
fn in_place_keeps_each_files_format() {
    let json = "{\n  \"apiVersion\": \"apps/v1\",\n  \"kind\": \"Deployment\",\n  \"metadata\": {\"name\": \"a\"},\n  \"spec\": {\"replicas\": 1}\n}\n";
    let windows = format!("\u{feff}{}", WEB.replace("web", "b").replace('\n', "\r\n"));
    let mixed = format!("---\n{SERVICE}---\n---\nnot: a resource\n---\n{}", WEB.trim_end());
    let folder = folder_with(&[("app/a.json", json), ("app/b.yaml", &windows), ("app/c.yaml", &mixed)]);
    assert_eq!(apply(&folder, &["--in-place", "app"]).succeeded().stdout, "");
    assert_eq!(folder.read("app/a.json"), json.replace(": 1", ": 3"));
    assert_eq!(folder.read("app/b.yaml"), scaled(&windows));
    assert_eq!(folder.read("app/c.yaml"), scaled(&mixed));
}

#[test]
fn in_place_deletes_a_resource_from_its_own_file() {
    let (delete, both) = (config("{kind: Service}", "patch: '$patch: delete'"), format!("{WEB}---\n{SERVICE}"));
    let alone = SERVICE.replace("web", "alone");
    let folder = folder_with(&[("delete.yaml", &delete), ("app/a.yaml", &alone), ("app/b.yaml", &both)]);
    apply(&folder, &["-c", "delete.yaml", "--in-place", "app"]).succeeded();
    assert_eq!([folder.read("app/a.yaml"), folder.read("app/b.yaml")], [String::new(), scaled(WEB)]);
}

#[test]
fn a_patch_for_every_resource_leaves_other_files_alone() {
    let all = config("{}", "path: label.yaml");
    let others = [
        ("all.yaml", all.as_str()),
        ("label.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: any, labels: {team: shop}}\n"),
        ("values.yaml", "metadata: {name: web}\n"),
        ("list.json", "[1, 2]"),
        ("empty.yaml", ""),
        ("README.md", SERVICE),
        ("kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"),
        (".git/stash.yaml", SERVICE),
    ];
    let folder = Folder::with(&others);
    folder.write("web.yaml", WEB);
    let expected = WEB.replace("{name: web}", "{name: web, labels: {team: shop}}");
    assert_eq!(folder.patch(&["apply", "-c", "all.yaml", "."], "").succeeded().stdout, expected);

    folder.patch(&["apply", "-c", "all.yaml", "--in-place", "."], "").succeeded();
    assert_eq!(folder.read("web.yaml"), expected);
    others.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
}

#[test]
fn the_patch_files_of_a_folders_kustomization_are_no_resources() {
    let folder = folder_with(&[
        ("app/web.yaml", WEB),
        ("app/more/patch.yaml", WEB),
        ("app/kustomization.yaml", "patches: [{path: more/patch.yaml}]"),
    ]);
    assert_eq!(apply(&folder, &["app"]).succeeded().stdout, scaled(WEB));
    apply(&folder, &["--in-place", "app"]).succeeded();
    assert_eq!(folder.read("app/more/patch.yaml"), WEB);
}

#[test]
fn a_typo_in_its_header_does_not_hide_a_resource_in_a_folder() {
    let misspelled = WEB.replace("apiVersion", "apiversion");
    assert_eq!(apply(&folder_with(&[("app/web.yaml", &misspelled)]), &["app"]).succeeded().stdout, scaled(&misspelled));
    let kindless = folder_with(&[("app/web.yaml", &WEB.replace("kind:", "Kind:"))]);
    assert!(apply(&kindless, &["app"]).failed().stderr.contains("`web` has no `kind`"));
}

#[test]
fn wrong_flags_exit_with_2() {
    let folder = folder_with(&[]);
    for line in ["--frobnicate", "apply", "apply -c scale.yaml --in-place", "completions dos"] {
        let outcome = folder.patch(&line.split(' ').collect::<Vec<_>>(), WEB);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""), "{line}");
    }
}

#[test]
fn the_help_of_every_command_has_an_example() {
    let folder = Folder::with(&[]);
    let help = folder.patch(&["--help"], "").succeeded().stdout;
    let (listing, _) = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap();
    let commands: Vec<_> = listing.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert!(help.contains("Example") && commands.contains(&"apply"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = folder.patch(&[command, "--help"], "").succeeded().stdout;
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("krm-patch {command}")), "{help}");
    }
}

#[test]
fn version_and_completions_are_printed() {
    let folder = Folder::with(&[]);
    assert_eq!(
        folder.patch(&["--version"], "").succeeded().stdout,
        format!("krm-patch {}\n", env!("CARGO_PKG_VERSION"))
    );
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(folder.patch(&["completions", shell], "").succeeded().stdout.contains("in-place"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder_with(&[("web.yaml", WEB)]);
    for line in ["apply -c scale.yaml web.yaml", "scale.yaml", "schema", "completions bash", "--help"] {
        let (closed, stdout) = std::io::pipe().unwrap();
        drop(closed);
        let mut command = folder.command(BINARY, &line.split(' ').collect::<Vec<_>>());
        let mut child = command.stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(WEB.as_bytes());
        let mut stderr = String::new();
        child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert_eq!((child.wait().unwrap().code(), stderr.as_str()), (Some(0), ""), "{line}");
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Stdio};

    use super::{SERVICE, WEB, apply, folder_with, scaled};
    use crate::pages::replay;
    use crate::support::{BINARY, Folder, run};

    #[test]
    fn the_manuals_commands_work() {
        replay("docs/install.md");
        replay("docs/plain-files.md");
    }

    #[test]
    fn in_place_writes_only_what_changed_and_keeps_modes() {
        let folder = folder_with(&[("app/web.yaml", WEB), ("app/service.yaml", SERVICE)]);
        let metadata = |name| fs::metadata(folder.path().join("app").join(name)).unwrap();
        let stamp = |name| (metadata(name).ino(), metadata(name).modified().unwrap());
        let untouched = stamp("service.yaml");
        for mode in [0o600, 0o664, 0o755] {
            folder.write("app/web.yaml", WEB);
            fs::set_permissions(folder.path().join("app/web.yaml"), Permissions::from_mode(mode)).unwrap();
            apply(&folder, &["--in-place", "app"]).succeeded();
            assert_eq!((folder.read("app/web.yaml"), metadata("web.yaml").mode() & 0o7777), (scaled(WEB), mode));
        }
        let patched = stamp("web.yaml");
        apply(&folder, &["--in-place", "app"]).succeeded();
        assert_eq!((stamp("web.yaml"), stamp("service.yaml")), (patched, untouched));
        assert_eq!(fs::read_dir(folder.path().join("app")).unwrap().count(), 2);
    }

    #[test]
    fn in_place_writes_through_a_link_and_patches_its_file_once() {
        for paths in [&["app/link.yaml"][..], &["app"], &["app/link.yaml", "app/real/web.yaml"]] {
            let folder = folder_with(&[("app/real/web.yaml", WEB)]);
            let link = folder.path().join("app/link.yaml");
            symlink("real/web.yaml", &link).unwrap();
            apply(&folder, &[&["--in-place"], paths].concat()).succeeded();
            assert!(link.is_symlink());
            assert_eq!(folder.read("app/real/web.yaml"), scaled(WEB));
        }
    }

    #[test]
    fn in_place_keeps_hard_links_together_as_a_file_shrinks() {
        let folder = folder_with(&[
            ("app/web.yaml", WEB),
            ("drop.yaml", &super::config("{kind: Deployment}", "options: {allowInvalid: true}\n  patch: {spec: null}")),
        ]);
        fs::hard_link(folder.path().join("app/web.yaml"), folder.path().join("twin.txt")).unwrap();
        let printed = folder.patch(&["apply", "-c", "drop.yaml", "app"], "").succeeded().stdout;
        assert!(printed.len() < WEB.len());
        folder.patch(&["apply", "-c", "drop.yaml", "--in-place", "app"], "").succeeded();
        assert_eq!([folder.read("app/web.yaml"), folder.read("twin.txt")], [printed.as_str(); 2]);
    }

    #[test]
    fn a_read_only_file_is_refused_before_any_write() {
        let folder = folder_with(&[("app/a.yaml", WEB), ("app/b.yaml", &WEB.replace("web", "b"))]);
        fs::set_permissions(folder.path().join("app/b.yaml"), Permissions::from_mode(0o444)).unwrap();
        assert!(apply(&folder, &["--in-place", "app"]).failed().stderr.contains("b.yaml: it is read-only"));
        assert_eq!([folder.read("app/a.yaml"), folder.read("app/b.yaml")], [WEB, &WEB.replace("web", "b")]);
    }

    /// Starts `apply --in-place app/web.yaml`, and stops it before its rename by holding the returned lock on `locked`.
    fn start_and_hold(folder: &Folder, locked: &str) -> (Child, fs::File) {
        let lock = fs::File::open(folder.path().join(locked)).unwrap();
        lock.lock().unwrap();
        let mut command = folder.command(BINARY, &["apply", "-c", "scale.yaml", "--in-place", "app/web.yaml"]);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        while files_in_app(folder) < 2 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        (child, lock)
    }

    fn files_in_app(folder: &Folder) -> usize {
        fs::read_dir(folder.path().join("app")).unwrap().count()
    }

    #[test]
    fn an_edit_by_another_run_is_not_overwritten() {
        for locked in ["app", "."] {
            let folder = folder_with(&[("app/web.yaml", WEB)]);
            let (child, lock) = start_and_hold(&folder, locked);
            let edited = WEB.replace("for now", "for all");
            folder.write("app/web.yaml", &edited);
            drop(lock);
            let output = child.wait_with_output().unwrap();
            assert!(String::from_utf8(output.stderr).unwrap().contains("another program has changed it"));
            assert_eq!(
                (output.status.code(), folder.read("app/web.yaml"), files_in_app(&folder)),
                (Some(1), edited, 1)
            );
        }
    }

    #[test]
    fn a_signal_leaves_no_temporary_file() {
        for signal in [2, 15] {
            let folder = folder_with(&[("app/web.yaml", WEB)]);
            let (mut child, _lock) = start_and_hold(&folder, "app");
            run(&mut folder.command("sh", &["-c", &format!("kill -{signal} {}", child.id())]), "").succeeded();
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            assert_eq!((folder.read("app/web.yaml").as_str(), files_in_app(&folder)), (WEB, 1));
        }
    }

    /// Past the limit on file size, a write fails as on a full disk if the signal is ignored, and kills the program if not.
    #[test]
    fn a_failed_write_or_a_kill_leaves_every_file_whole() {
        let large = WEB.replace("web", "large") + &"# padding\n".repeat(1000);
        for (signal, code) in [("trap '' XFSZ", Some(1)), ("ulimit -c 0", None)] {
            let folder = folder_with(&[("app/a.yaml", WEB), ("app/b.yaml", &large)]);
            let line = format!("{signal}; ulimit -f 2; exec krm-patch apply -c scale.yaml --in-place app");
            let outcome = run(&mut folder.command("sh", &["-c", &line]), "");
            assert_eq!(outcome.code, code, "{outcome:?}");
            assert_eq!([folder.read("app/a.yaml"), folder.read("app/b.yaml")], [WEB, &large]);
            if code.is_some() {
                assert!(outcome.stderr.contains("b.yaml"), "{outcome:?}");
                assert_eq!(fs::read_dir(folder.path().join("app")).unwrap().count(), 2);
            }

            // What a kill leaves behind is not taken for a manifest.
            let printed = apply(&folder, &["app"]).succeeded().stdout;
            assert_eq!(printed, scaled(&format!("{WEB}---\n{large}")));
        }
    }
}

#[test]
fn an_unknown_flag_exits_with_2() {
    let outcome = Folder::with(&[]).patch(&["--faster"], "");
    assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""));
}

#[test]
fn deep_nesting_is_refused_in_a_resource_and_in_a_patch() {
    let deep = format!("{{kind: Log, spec: {}{}}}", "{a: ".repeat(300), "}".repeat(300));
    for (resources, patch) in [(deep.as_str(), "{}"), ("kind: Log", &deep)] {
        let config = crate::support::whole_config(&format!("- patch: '{patch}'"));
        let outcome = Folder::with(&[("config.yaml", &config)]).patch(&["config.yaml"], resources).failed();
        assert!(outcome.stdout.is_empty() && outcome.stderr.contains("255"), "{outcome:?}");
    }
}

#[test]
fn a_file_in_a_folder_that_hides_its_content_is_an_error() {
    for (content, cause) in [
        (&b"\0GITCRYPT\0\xf3\x9c\x01"[..], "git-crypt unlock"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "git lfs pull"),
        (b"$ANSIBLE_VAULT;1.1;AES256\n6231336539\n", "expected a resource"),
        (br#"[{"apiVersion": "v1", "kind": "Secret"}]"#, "expected a resource"),
        (b"../base/service.yaml", "expected a resource"),
        (b"\x1f\x8b\x08\x00", "not UTF-8"),
    ] {
        let folder = folder_with(&[("app/web.yaml", WEB)]);
        folder.write("app/secret.yaml", content);
        let stderr = apply(&folder, &["app"]).failed().stderr;
        assert!(stderr.contains("secret.yaml") && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn resources_that_run_together_are_an_error() {
    for separator in ["", "---# Source: service.yaml\n", "---", "...\n"] {
        let folder = folder_with(&[("app/all.yaml", &format!("{WEB}{separator}{SERVICE}"))]);
        assert!(apply(&folder, &["app"]).failed().stderr.contains("`---`"), "{separator}");
    }
}
