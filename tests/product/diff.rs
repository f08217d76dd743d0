//! `krm-patch diff`, and what it shares with `explain`: masking, escaping and kustomization files.

use insta::assert_snapshot;
use krm_patch::report::{Colours, diff::unified};

use crate::previews::{WEB, folder, on};
use crate::support::{BINARY, Folder, Outcome, run};

fn diff(resources: &str, entries: &[&str]) -> String {
    on(&folder(resources, entries), &["diff"]).succeeded().stdout
}

fn changed_lines(diff: &str) -> Vec<&str> {
    diff.lines()
        .filter(|line| line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---"))
        .collect()
}

fn config_map(value: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c}}\ndata:\n  app: {value}\n")
}

#[test]
fn changed_renamed_and_deleted_resources() {
    let others = "---\nkind: Service\nmetadata: {name: web, namespace: shop}\n---\nkind: Job\nmetadata: {name: once}\n\
                  ---\nkind: Namespace\nmetadata: {name: untouched}\n";
    assert_snapshot!(diff(
        &[WEB, others].concat(),
        &[
            "{target: {kind: Deployment}, patch: {spec: {replicas: 3}}}",
            "{target: {kind: Deployment}, patch: {spec: {replicas: 3}}}",
            "{at: podTemplate, patch: {spec: {containers: [{name: proxy, env: [{name: MODE, value: 'on'}]}]}}}",
            "{target: {kind: Service}, patch: [{op: replace, path: /metadata/name, value: front}]}",
            "{target: {kind: Job}, patch: {$patch: delete}}",
        ]
    ));
}

#[test]
fn a_patch_that_only_creates_a_parent_is_named() {
    let entry = "{options: {createParents: true}, patch: [{op: merge, path: '/rows/[name=b]/x', value: null}]}";
    let shown = diff("kind: A\nmetadata: {name: a}\nrows: [{name: a}]\n", &[entry]);
    assert!(shown.starts_with("A a in in.yaml: changed by patch 1 (p.yaml:7)\n"), "{shown}");
}

#[test]
fn embedded_documents_change_line_by_line() {
    let entries = ["patch: [{op: replace, path: /data/app/cache/size, value: 2}]"];
    for (value, expected) in [
        ("|\n    name: x\n    cache:\n      size: 1 # MB\n", ["-      size: 1 # MB", "+      size: 2 # MB"]),
        (r#""name: x \ncache:\n  size: 1\n""#, ["-      size: 1", "+      size: 2"]),
        (r#""name: x\r\ncache:\r\n  size: 1\r\n""#, ["-      size: 1\\r", "+      size: 2\\r"]),
        (r#"'{"a":"},\"[","cache":{"size":1,"b":[]},"c":[1,2]}'"#, [r#"-        "size":1,"#, r#"+        "size":2,"#]),
        (r#""{\"a\": 1, \"cache\": {\"size\": 1}}\n""#, [r#"-        "size": 1"#, r#"+        "size": 2"#]),
        ("'{a: é, cache: {size: 1}}'", ["-        size: 1", "+        size: 2"]),
    ] {
        assert_eq!(changed_lines(&diff(&config_map(value), &entries)), expected, "{value}");
    }
}

#[test]
fn a_change_inside_any_format_shows_as_its_text() {
    for (field, key, value, pointer, expected) in [
        ("data", "a.toml", r#""[db]\nport = 1 # x\n""#, "db/port", ["-    port = 1 # x", "+    port = 2 # x"]),
        ("data", "a.ini", r#""[db]\nport=1\n""#, "db/port", ["-    port=1", "+    port=2"]),
        ("data", "a.properties", r#""a=0\nport: 1\n""#, "port", ["-    port: 1", "+    port: 2"]),
        ("data", "a.env", "PORT=1", "PORT", ["-  a.env: PORT=1", "+  a.env: PORT=2"]),
        ("data", "a.json", r#""{\n// x\n\"port\": 1\n}""#, "port", ["-    \"port\": 1", "+    \"port\": 2"]),
        ("binaryData", "a.yaml", "YTogMApwb3J0OiAxCg==", "port", ["-    port: 1", "+    port: 2"]),
    ] {
        let path = format!("/{field}/{key}/{pointer}");
        let resource = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c}}\n{field}: {{{key}: {value}}}\n");
        let folder = folder(&resource, &[&format!("patch: [{{op: replace, path: {path}, value: 2}}]")]);
        assert_eq!(changed_lines(&on(&folder, &["diff"]).succeeded().stdout), expected);
        let explained = on(&folder, &["explain", "--field", &path]).succeeded().stdout.replace('"', "");
        assert!(explained.contains(&format!("changes {path}: 1 -> 2")), "{explained}");
        assert!(explained.contains(&format!("{path} is 2, set by patch 1")), "{explained}");
    }
}

#[test]
fn every_change_of_data_shows() {
    for (old, new) in [
        ("'{\"a\":1}'", "'{\"a\": 1}'"),
        (r#""a\nb""#, r#""a\nb\n""#),
        (r#""a\nb\n""#, r#""a\nb\n\n""#),
        (r#""a\n""#, "a"),
        ("'a '", "a"),
        ("''", "'null'"),
    ] {
        let shown = diff(&config_map(old), &[&format!("patch: {{data: {{app: {new}}}}}")]);
        assert!(!changed_lines(&shown).is_empty(), "{old} to {new}:\n{shown}");
    }
    let shown = diff("kind: A\nmetadata: {name: a}\nx: '1'\n", &["patch: [{op: replace, path: /x, value: 1}]"]);
    assert_eq!(changed_lines(&shown), ["-x: \"1\"", "+x: 1"]);
}

#[test]
fn the_layout_of_the_input_does_not_count() {
    let entries = ["patch: {spec: {replicas: 3}}"];
    let json = krm_fn::yaml::Node::parse(WEB).unwrap().view().to_json();
    for input in [WEB.replace('\n', "\r\n"), format!("\u{feff}---\n---\n{}", WEB.trim_end()), json] {
        assert_eq!(diff(&input, &entries), diff(WEB, &entries), "{input}");
    }
}

const SECRET: &str = "\
apiVersion: v1
kind: Secret
metadata:
  name: db
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {\"data\":{\"token\":\"HUSH0\"}}
data:
  token: HUSH1 # was HUSH2
stringData:
  # HUSH3
  same: HUSH4
  app.yaml: |
    HUSH5: 1 # HUSH6
    HUSH7: [HUSH8]
";

const TEMPLATE: &str = "\
kind: Template
metadata: {name: t}
objects:
- {kind: ConfigMap, metadata: {name: open}, data: {a: visible}}
- kind: Secret
  metadata: {name: db}
  data: {token: HUSH1} # HUSH2
";

#[test]
fn a_changed_secret_shows_as_changed() {
    let entries =
        ["patch: {data: {token: HUSH9, added: HUSHA}}", "patch: [{op: remove, path: /stringData/app.yaml/HUSH5}]"];
    assert_snapshot!(diff(SECRET, &entries));
    let nested = diff(
        TEMPLATE,
        &[
            "patch: [{op: replace, path: /objects/1/data/token, value: HUSH9}, {op: add, path: /objects/0/data/b, value: too}]",
        ],
    );
    assert_eq!(changed_lines(&nested), ["+    b: too", "-    token: *** (old)", "+    token: *** (new)"]);
}

#[test]
fn no_command_shows_a_value_of_a_secret() {
    let in_string = config_map("|\n    kind: Secret # HUSH1\n    data: {a: HUSH2}\n    x: 1\n");
    let in_stream = config_map("|\n    kind: A\n    ---\n    kind: Secret\n    data: {a: HUSH2}\n");
    let in_script = config_map("|\n    cat <<END\n    kind: Secret\n    data:\n      a: HUSH1\n    END\n");
    let flux = "kind: F\nmetadata: {name: f}\npatches:\n- {target: {kind: Secret}, patch: 'data: {a: HUSH1}'}\n";
    let cases: &[(&str, &[&str])] = &[
        (SECRET, &["patch: {data: {token: HUSH9}, stringData: {same: null}}"]),
        (SECRET, &["patch: {data: null}", "patch: {data: {a: HUSH9}}"]),
        (SECRET, &["patch: {metadata: {annotations: null}}"]),
        ("kind: Secret\nmetadata: {name: s, annotations: {token: HUSH1}}\n", &["patch: {metadata: {labels: {a: b}}}"]),
        ("kind: ClusterSecret\nmetadata: {name: s}\ndata: {a: HUSH1}\n", &["patch: {data: {a: HUSH2}}"]),
        ("kind: SopsSecret\nmetadata: {name: s}\nspec: {all: [{data: {a: HUSH1}}]}\n", &["patch: {spec: null}"]),
        ("kind: SecretList\nmetadata: {name: s}\nitems: [{data: {a: HUSH1}}]\n", &["patch: {items: null}"]),
        (
            "kind: ExternalSecret\nmetadata: {name: s}\nspec: {target: {template: {data: {a: HUSH1}}}}\n",
            &["patch: {spec: {target: {template: {data: {a: HUSH2}}}}}"],
        ),
        (&TEMPLATE.replace("kind: Secret", "kind: ClusterSecret"), &["patch: [{op: remove, path: /objects/1}]"]),
        (&in_script.replace("kind: Secret", "kind: ClusterSecret"), &["patch: {data: {app: null}}"]),
        (
            "kind: Kustomization\nmetadata: {name: k}\nsecretGenerator: [{name: a, literals: [a=HUSH1]}]\n",
            &[
                "{target: {kind: Kustomization}, patch: [{op: add, path: /secretGenerator/0/literals/-, value: b=HUSH2}]}",
            ],
        ),
        (&config_map("|\n    kind: Secret\n    data: {a: HUSH1}\n    kind: Pod\n"), &["patch: {data: {app: null}}"]),
        // `HUSH1: HUSH2`, and then a Secret with that as its data.
        (
            "kind: Secret\nmetadata: {name: s}\ndata: {a: SFVTSDE6IEhVU0gy}\n",
            &["patch: [{op: add, path: /data/a/HUSH1, value: HUSH3}]"],
        ),
        (
            "kind: ConfigMap\nmetadata: {name: c}\nbinaryData: {a: a2luZDogU2VjcmV0CmRhdGE6IHtIVVNIMTogSFVTSDJ9Cg==}\n",
            &["patch: [{op: add, path: /binaryData/a/data/b, value: HUSH3}]"],
        ),
        (SECRET, &["patch: {password: HUSH9}"]),
        (&SECRET.replace("kind: Secret", "kind: secret"), &["patch: {data: {token: HUSH9}}"]),
        (SECRET, &["{target: {name: db}, patch: {$patch: delete}}"]),
        (SECRET, &["patch: [{op: replace, path: /kind, value: ConfigMap}, {op: add, path: /data/b, value: HUSH9}]"]),
        (
            SECRET,
            &[
                "patch: [{op: merge, path: /stringData/app.yaml, value: {HUSH7: [HUSH9], HUSHA: 1}}]",
                "patch: {stringData: null}",
            ],
        ),
        (
            SECRET,
            &[
                "patch: [{op: add, path: /metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration/data/HUSH9, value: HUSHA}]",
            ],
        ),
        (
            SECRET,
            &[
                "patch: [{op: copy, from: /data/token, path: /metadata/labels/a}, {op: copy, from: /metadata/labels/a, path: /type}]",
            ],
        ),
        (
            SECRET,
            &[
                "patch: [{op: copy, from: /stringData/app.yaml, path: /x}]",
                "patch: [{op: add, path: /x/HUSH9, value: 1}]",
            ],
        ),
        (SECRET, &["patch: [{op: move, from: /data, path: /x}, {op: copy, from: /metadata/annotations, path: /y}]"]),
        (SECRET, &["patch: [{op: copy, from: /data/token, path: /metadata/finalizers/-}]"]),
        (SECRET, &["patch: [{op: add, path: /type, value: HUSH9}]", "patch: [{op: move, from: /type, path: /data/a}]"]),
        (TEMPLATE, &["patch: [{op: remove, path: /objects/1}]"]),
        (TEMPLATE, &["patch: [{op: replace, path: /objects/1/kind, value: ConfigMap}]"]),
        (TEMPLATE, &["patch: [{op: replace, path: '/objects/[kind=Secret]/data', value: {b: HUSH9}}]"]),
        (
            TEMPLATE,
            &[
                "patch: [{op: add, path: /x, value: {kind: Secret, data: {a: HUSH1}}}]",
                "patch: {x: {data: {a: HUSH2}}}",
                "patch: {x: null, spec: {replicas: 2}}",
            ],
        ),
        (&config_map("HUSH1"), &["patch: {data: {app: HUSH2}}", "patch: [{op: replace, path: /kind, value: Secret}]"]),
        (&in_string, &["patch: [{op: replace, path: /data/app/data/a, value: HUSH9}]"]),
        (&in_string, &["patch: {data: {app: gone}}"]),
        (&in_stream, &["patch: {data: {b: c}}", "patch: {data: null}"]),
        (&in_script, &["patch: {data: {app: gone}}"]),
        (flux, &["patch: [{op: replace, path: /patches/0/patch/data/a, value: HUSH9}]"]),
    ];
    let fields = ["", "/*/*/*", "/*/*/*/*"];
    for (resources, entries) in cases {
        let folder = folder(resources, entries);
        let narrowed = fields.map(|field| vec!["explain", "--field", field, "-o", "json"]);
        for arguments in [vec!["diff"], vec!["explain"], vec!["explain", "-o", "json"]].into_iter().chain(narrowed) {
            let Outcome { stdout, stderr, code } = on(&folder, &arguments);
            assert!(code == Some(0) && !stdout.is_empty(), "{entries:?} {arguments:?}\n{stderr}");
            assert!(
                !stdout.contains("HUSH") && !stderr.contains("HUSH"),
                "{entries:?} {arguments:?}\n{stdout}{stderr}"
            );
        }
    }
}

#[test]
fn a_reference_to_a_secret_hides_nothing() {
    let resources = config_map("|\n    ref: {kind: Secret, name: db}\n    size: 1 # MB\n");
    let shown = diff(&resources, &["patch: [{op: replace, path: /data/app/size, value: 2}]"]);
    assert_eq!(changed_lines(&shown), ["-    size: 1 # MB", "+    size: 2 # MB"]);
    let external = "kind: ExternalSecret\nmetadata: {name: s}\nspec: {data: [{secretKey: a}]}\n";
    let shown = diff(external, &["patch: [{op: replace, path: /spec/data/0/secretKey, value: b}]"]);
    assert_eq!(changed_lines(&shown), ["-  - secretKey: a", "+  - secretKey: b"]);
}

#[test]
fn text_of_users_cannot_command_a_terminal() {
    let resources = "kind: A\nmetadata: {name: \"a\\e[2J\"}\n\"k\\e\": {x: \"one\\n\\e[31m\\x9b\"}\n";
    let folder = folder(
        resources,
        &[r#"patch: {"k\e": {x: "one\n\u202e\a\x7f"}}"#, r#"{target: {name: "a\e.*x"}, patch: {b: 1}}"#],
    );
    for arguments in [&["diff"][..], &["explain"], &["explain", "-o", "json"], &["explain", "--field", "/*"]] {
        let Outcome { stdout, stderr, .. } = on(&folder, arguments).succeeded();
        assert!(stdout.contains("202e"), "{stdout}");
        assert!((stdout + &stderr).chars().all(|c| c == '\n' || (' '..='~').contains(&c)), "{arguments:?}");
    }
}

#[test]
fn colours_come_only_where_they_are_wanted() {
    let folder = folder(WEB, &["patch: {spec: {replicas: 3}}"]);
    for (command, expected) in [("diff", "\x1b[32m+  replicas: 3\x1b[0m\n"), ("explain", "\x1b[33mchanges\x1b[0m")] {
        let mut forced = folder.command(BINARY, &[command, "-c", "p.yaml"]);
        assert!(run(forced.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"), WEB).stdout.contains(expected));
        assert!(!on(&folder, &[command]).stdout.contains('\x1b'));
    }
}

#[test]
fn exit_codes() {
    for (entries, plain, with_flag) in [
        (&["patch: {spec: {replicas: 3}}"][..], 0, 1),
        (&["patch: {spec: {replicas: 1}}"], 0, 0),
        (&["patch: {spec: {replicas: 3}}", "patch: {spec: {replicas: 1}}"], 0, 0),
        (&["patch: {spec: {replicas: 3}}", "patch: [{op: remove, path: /nope}]"], 1, 2),
    ] {
        let folder = folder(WEB, entries);
        let outcomes = [on(&folder, &["diff"]), on(&folder, &["diff", "--exit-code"])];
        assert_eq!(outcomes.each_ref().map(|outcome| outcome.code), [Some(plain), Some(with_flag)], "{entries:?}");
        assert_eq!(outcomes[0].stdout.is_empty(), with_flag != 1);
        assert_eq!(outcomes[0].stderr, on(&folder, &["apply"]).stderr);
        assert_eq!(folder.read("in.yaml"), WEB);
    }
}

#[test]
fn a_kustomization_is_a_config_beside_its_own_files() {
    let header = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n";
    let kustomization = "resources: [web.yaml]\npatchesStrategicMerge: [old.yaml]\npatches:\n- path: patches/new.yaml\n\
                         patchesJson6902:\n- {target: {kind: Deployment, name: web}, path: ops.json}\n";
    let folder = Folder::with(&[
        ("app/kustomization.yaml", kustomization),
        ("app/web.yaml", WEB),
        ("app/old.yaml", &format!("{header}spec: {{replicas: 2}}\n")),
        ("app/patches/new.yaml", &format!("{header}spec: {{replicas: 3}}\n")),
        ("app/ops.json", r#"[{"op": "add", "path": "/spec/paused", "value": true}]"#),
    ]);
    let print = |command| folder.patch(&[command, "-c", "app/kustomization.yaml", "app"], "").succeeded().stdout;
    assert_snapshot!(print("diff") + "\n" + &print("explain"));
}

#[test]
fn two_texts_give_hunks() {
    assert_eq!(unified("a\n", "a\n", Colours::Off), "");
    assert_eq!(
        unified("a\nb\n", "a\n\x1bc", Colours::Off),
        "@@ -1,2 +1,2 @@\n a\n-b\n+\\u{1b}c\n\\ No newline at end of file\n"
    );
}

#[test]
#[cfg(unix)]
fn the_page_shows_real_output() {
    crate::pages::replay("docs/diff.md");
}

#[test]
fn a_secret_value_that_is_copied_into_the_identity_stays_masked() {
    let secret = "kind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2}\n";
    for (field, heading) in [("name", "+++ Secret ***\n"), ("namespace", "+++ Secret ***/db\n")] {
        let shown =
            diff(secret, &[&format!("patch: [{{op: copy, from: /stringData/password, path: /metadata/{field}}}]")]);
        assert!(shown.contains(heading) && !shown.contains("hunter"), "{shown}");
    }
}
