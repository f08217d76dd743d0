//! A Secret's value stays masked wherever a `copy`, a `move` or an expression carries it.

use crate::previews::on;
use crate::support::{Folder, whole_config};

/// `SFVTSDE=` is `HUSH1` in base64.
const RESOURCES: &str = r#"
apiVersion: v1
kind: Secret
metadata: {name: db, labels: {team: shop}}
data: {pin: SFVTSDE=}
stringData: {word: HUSH2, lower: hush3}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data: {a: open, app.toml: "[db]\nword = 'x'\nport = 1\n", app.env: "WORD=x\n"}
binaryData: {b.env: V09SRD14Cg==}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app, args: [a], envFrom: [{secretRef: {name: db}}]}]}
"#;

/// All that the commands print. Each patch is the name of its target and its text, in which `COPY` reads the Secret.
fn printed(patches: &[(&str, &str)]) -> String {
    let entry = |(name, patch): &(&str, &str)| {
        let patch = patch.replace("COPY", "op: copy, source: {kind: Secret}, from");
        format!("- {{target: {{name: {name}}}, patch: {}}}\n", patch.replace("APP", "/spec/template/spec/containers/0"))
    };
    let config = whole_config(&patches.iter().map(entry).collect::<String>());
    let folder = Folder::with(&[("in.yaml", RESOURCES), ("p.yaml", &config)]);
    let commands: [&[&str]; 4] =
        [&["diff"], &["explain"], &["explain", "-o", "json"], &["explain", "--field", "/*/*/*"]];
    let outputs = commands.map(|arguments| on(&folder, arguments)).map(|outcome| outcome.stdout + &outcome.stderr);
    let plan = krm_patch::Plan::parse("p.yaml", &config);
    let run = krm_patch::engine::run(&plan, krm_fn::ResourceList::parse(RESOURCES).unwrap().items, krm_fn::Host::Other);
    format!("{}{:?}", outputs.concat(), krm_patch::report::results(&run))
}

#[test]
fn nothing_that_is_printed_has_the_value() {
    let to_map = ("conf", "[{COPY: /stringData/word, path: /data/a}]");
    let to_args = ("web", "[{COPY: /stringData/word, path: APP/args/-}]");
    let to_name = ("conf", "[{COPY: /stringData/lower, path: /metadata/name}]");
    let cases: &[(&[(&str, &str)], &str)] = &[
        (&[to_map], "a: *** (new)"),
        (&[("conf", "[{COPY: /data/pin, path: /data/a}]")], "a: *** (new)"),
        (&[("conf", "[{COPY: /stringData, path: /metadata/labels}]")], "labels: ***"),
        (&[("conf", "[{COPY: /stringData/word, path: /data/app.toml/db/word}]")], "port: 1"),
        (&[("conf", "[{COPY: /stringData/word, path: /data/app.env/WORD}]")], "WORD: *** (new)"),
        (&[("conf", "[{COPY: /stringData/word, path: /binaryData/b.env/WORD}]")], "b.env: *** (new)"),
        (&[to_map, ("web", "[{op: copy, source: {name: conf}, from: /data/a, path: APP/image}]")], "image: *** (new)"),
        (&[to_map, ("conf", "[{op: move, from: /data/a, path: /data/c}]")], "c: ***"),
        (&[to_map, ("conf", "{data: {c: {$expr: object.data.a.lowerAscii()}}}")], "c: ***"),
        (&[to_map, ("conf", "[{op: append, path: /data/a, value: x, separator: ','}]")], "a: *** (new)"),
        (&[to_map, ("conf", "[{op: test, path: /data/a, value: x}]")], "test-failed"),
        (&[("db", "{metadata: {labels: {a: {$expr: object.stringData.word}}}}")], "a: ***"),
        (&[("db", "{metadata: {labels: {$expr: '{object.stringData.word: \"a\"}'}}}")], "***"),
        (&[("db", "[{op: add, path: /type, value: {$expr: 'object.stringData[\"wo\" + \"rd\"]'}}]")], "type: ***"),
        (&[("db", "[{op: add, path: /type, value: {$expr: int(object.stringData.word)}}]")], "error["),
        (&[("db", "[{op: substitute, path: /data/pin, find: x, value: z}]")], "error["),
        (&[to_args, ("web", "[{op: remove, path: 'APP/args/[=b]'}]")], "selector-fits-nothing"),
        (&[to_args, ("web", "[{op: add, path: APP/args, value: []}]")], "would-lose"),
        (&[("web", "[{COPY: /stringData/word, path: APP/imagePullPolicy}]")], "invalid-result"),
        (&[("web", "[{COPY: /stringData/lower, path: APP/name}, {op: add, path: APP/tty, value: true}]")], "tty: true"),
        (&[("web", "[{COPY: /stringData/lower, path: APP/name}, {op: remove, path: APP/tty}]")], "missing-path"),
        (&[to_name], "+++ ConfigMap ***"),
        (&[to_name, ("zush4", "{data: {a: b}}")], "name-matches-nothing"),
        (&[("conf", "[{op: add, path: /data/a, value: HUSH-4}, {op: replace, path: /kind, value: Secret}]")], "error["),
        (&[("db", "{stringData: {word: HUSH5}}, options: {rollWorkloads: true}")], "secret.db: ***"),
    ];
    let fault = |(patches, expected): &(&[(&str, &str)], &str)| {
        let printed = printed(patches);
        let leaks = printed.lines().filter(|line| line.to_lowercase().contains("hush") || line.contains("SFVT"));
        let leaks: Vec<_> = leaks.collect();
        let shown = if leaks.is_empty() { &printed[..printed.len().min(900)] } else { &leaks.join("\n") };
        (!leaks.is_empty() || !printed.contains(expected))
            .then(|| format!("{patches:?}, wanting {expected}:\n{shown}\n"))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn what_is_not_a_value_of_the_secret_is_shown() {
    for (patch, expected) in [
        (("conf", "[{COPY: /metadata/name, path: /data/a}]"), "+  a: db"),
        (("conf", "[{COPY: /stringData/word, path: /data/c}, {op: add, path: /data/a, value: new}]"), "+  a: new"),
        (
            (
                "conf",
                "[{COPY: /stringData/word, path: /metadata/labels/a}, {op: add, path: /metadata/labels/b, value: c}]",
            ),
            "+    b: c",
        ),
        (("db", "{metadata: {labels: {a: {$expr: object.metadata.labels.team}}}}"), "+    a: shop"),
    ] {
        let printed = printed(&[patch]);
        assert!(printed.contains(expected), "{patch:?}\n{printed}");
    }
}
