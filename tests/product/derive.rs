//! `krm-patch derive`.

mod later;
mod random;
mod strings;

use std::fmt::Write;

use krm_fn::yaml::Node;

use crate::pages::replay;
use crate::support::{Folder, Outcome, documents};

fn derive(old: &str, new: &str) -> Outcome {
    Folder::with(&[("old.yaml", old), ("new.yaml", new)]).patch(&["derive", "old.yaml", "new.yaml"], "")
}

/// What `derive` says, less the config's header. A config must turn `old` into `new`.
fn transcript(old: &str, new: &str) -> String {
    let outcome = derive(old, new);
    if outcome.code != Some(0) {
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(1), ""));
        return outcome.stderr;
    }
    let folder = Folder::with(&[("patches.yaml", &outcome.stdout)]);
    let applied = documents(&folder.patch(&["apply", "-c", "patches.yaml"], old).succeeded().stdout);
    let wanted = documents(new);
    let count = |all: &[Node], one: &Node| all.iter().filter(|&other| other == one).count();
    let is_same = applied.iter().chain(&wanted).all(|one| count(&applied, one) == count(&wanted, one));
    assert!(is_same, "{applied:?}\n{}", outcome.stdout);
    outcome.stderr + outcome.stdout.split_once("spec:\n").unwrap().1
}

/// Each case is a title and its edits to one text, as pairs of what is there and what takes its place.
fn transcripts(old: &str, cases: &[(&str, &[(&str, &str)])]) -> String {
    let mut all = String::new();
    for (title, edits) in cases {
        let new = edits.iter().fold(old.to_owned(), |text, (from, to)| {
            assert!(text.contains(from), "{title}: no {from:?}");
            text.replace(from, to)
        });
        writeln!(all, "# {title}\n{}", transcript(old, &new)).unwrap();
    }
    all
}

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web, tier: front}
  finalizers: [example.com/backup, example.com/audit]
  annotations: {config.kubernetes.io/local-config: 'true'}
spec:
  containers:
  - name: app
    image: app:1
    args: [--port=8080, --workers=2, --cache=/var/cache/web, --verbose, --log-format=json, --region=north]
    env:
    - {name: A, value: a}
    - {name: B, value: b}
    - {name: C, value: c}
    ports: [{name: http, containerPort: 80}]
  - name: proxy
    image: proxy:1
  tolerations:
  - {key: gpu, effect: NoSchedule, operator: Exists}
  - {key: spot, effect: NoExecute, operator: Exists}
";

#[test]
fn changes_to_a_built_in_kind() {
    let (a, b, c) = ("    - {name: A, value: a}\n", "    - {name: B, value: b}\n", "    - {name: C, value: c}\n");
    let d = "    - {name: D, value: d}\n";
    let shown = transcripts(
        POD,
        &[
            ("nothing but layout", &[("{app: web, tier: front}", "{tier: 'front', app: web} # sorted")]),
            ("a field in an item", &[("app:1", "app:2")]),
            ("a removed key and item", &[(", tier: front", ""), (b, "")]),
            ("an item first", &[(a, &format!("{d}{a}"))]),
            ("an item between two", &[(b, &format!("{d}{b}"))]),
            ("an item last", &[(c, &format!("{c}{d}"))]),
            ("a moved item beside a changed one", &[(a, ""), (c, &format!("{c}{a}")), ("value: b", "value: x")]),
            ("one of an either-or for the other", &[("value: b", "valueFrom: {fieldRef: {fieldPath: spec.nodeName}}")]),
            ("both of an either-or", &[("value: b", "value: b, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}")]),
            ("a renumbered port", &[("containerPort: 80", "containerPort: 81")]),
            ("one flag beside a merge", &[("--workers=2", "--workers=8"), ("proxy:1", "proxy:2")]),
            ("a flag removed", &[("--verbose, ", "")]),
            ("a flag inserted", &[("--verbose, ", "--trace, --verbose, ")]),
            ("a flag appended", &[("north]", "north, --trace]")]),
            ("most flags", &[("--port=8080, --workers=2, --cache=/var/cache/web, --verbose", "serve")]),
            (
                "an item with an identity",
                &[("spot, effect: NoExecute", "spot, tolerationSeconds: 5, effect: NoExecute")],
            ),
            ("a set", &[("example.com/backup, ", "")]),
            ("a container with no image", &[("  tolerations:", "  - name: late\n  tolerations:")]),
            ("a protected annotation", &[("  annotations: {config.kubernetes.io/local-config: 'true'}\n", "")]),
            ("a boolean spelt as a word", &[("spec:\n", "spec:\n  hostNetwork: yes\n")]),
            ("a field of a newer cluster", &[("spec:\n", "spec:\n  quantumPolicy: Never\n")]),
            ("a misspelt field", &[("spec:\n", "spec:\n  hostNetwrk: true\n")]),
            ("a number for a string", &[("value: b", "value: 5")]),
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn changes_to_a_custom_kind() {
    let old = "\
apiVersion: example.com/v1
kind: Gate
metadata: {name: main}
spec:
  tag: '1.9'
  size: small
  limits: {cpu: 1, memory: 2, storage: 3, connections: 4, requests: 5, bandwidth: 6, sessions: 7}
  template: {$patch: merge, $ref: a}
  routes:
  - {example.com/match: /api/~old, backend: {name: api, port: 80}, timeout: 5, retries: 1}
  - {example.com/match: /shop, backend: {name: shop, port: 80}, timeout: 5, retries: 2}
  - {example.com/match: /help, backend: {name: shop, port: 80}, timeout: 5, retries: 2}
";
    let shown = transcripts(
        old,
        &[
            ("a null beside a merge", &[("size: small", "size: null"), ("cpu: 1", "cpu: 2")]),
            ("a map for a scalar", &[("size: small", "size: {min: 1}")]),
            ("a scalar for a map", &[("{$patch: merge, $ref: a}", "none")]),
            ("a number for a string", &[("'1.9'", "1.10")]),
            ("keys with a dollar", &[("$patch: merge, $ref: a", "$patch: delete, $ref: b")]),
            (
                "most of a map",
                &[(", memory: 2, storage: 3, connections: 4, requests: 5, bandwidth: 6, sessions: 7", "")],
            ),
            ("a field in an item with no key", &[("retries: 1", "retries: 3")]),
            ("fields in an item with no key", &[("timeout: 5, retries: 1", "timeout: 9")]),
            (
                "a selector with a slash",
                &[("/shop, backend: {name: shop, port: 80", "/shop, backend: {name: shop, port: 81")],
            ),
            ("a key that looks like an expression", &[("size: small", "size: {$expr: '1 + 1'}")]),
            ("fields that look like an operation", &[("spec:", "op: add\npath: /a\nspec:")]),
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn changes_inside_strings() {
    let old = r#"apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  app.yaml: |
    # Read once, when the program starts. A change takes effect with the next rollout of the deployment.
    # The servers are tried by weight, and one that fails three times in a row is left out for a minute.
    cache:
      size: 10 # entries
      mode: lru
    servers:
    - {name: north, weight: 1}
    - {name: south, weight: 1}
  app.json: '{"retries": 1, "backoff": "exponential", "endpoint": "https://example.com/collect"}'
"#;
    let shown = transcripts(
        old,
        &[
            ("a value", &[("size: 10", "size: 20")]),
            ("several values", &[("size: 10", "size: 20"), ("lru", "lfu")]),
            ("an item", &[("south, weight: 1", "south, weight: 2")]),
            ("a value with its own quotes", &[("lru", "'lfu'")]),
            ("a key after the others", &[("lru\n", "lru\n      ttl: 5\n")]),
            ("a key before another", &[("      mode", "      ttl: 5\n      mode")]),
            ("JSON", &[("\"retries\": 1", "\"retries\": 2")]),
            ("a comment", &[("# entries", "# items")]),
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn changes_of_identity() {
    let text = |resources: &[&str]| {
        let resource = |line: &&str| {
            let [api, kind, namespace, name, value] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
            let metadata = format!("{{namespace: '{namespace}', name: '{name}'}}");
            format!("---\n{{apiVersion: {api}, kind: {kind}, metadata: {metadata}, data: {{key: {value}}}}}\n")
        };
        resources.iter().map(resource).collect::<String>()
    };
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("another order", &["v1 Box x a p", "v1 Box x b q"], &["v1 Box x b q", "v1 Box x a p"]),
        ("deletions", &["v1 Box x a p", "v1 Box x b p", "v1 Box x c p", "v1 Bag x a p"], &["v1 Bag x a p"]),
        ("renames by similarity", &["v1 Box x a p", "v1 Box x b q"], &["v1 Box x c q", "v1 Box x d p"]),
        ("swapped names", &["v1 Box x a p", "v1 Box x b q"], &["v1 Box x b p", "v1 Box x a q"]),
        (
            "renames that cross",
            &["v1 Box x a [p,q,r]", "v1 Box x b [s,t,u]"],
            &["v1 Box w b [p,q,r]", "v1 Box z c [s,t,u]"],
        ),
        ("a new version and value", &["a.io/v1 Box x a p"], &["a.io/v2 Box x a q"]),
        ("a new kind that has other fields", &["v1 Pod x a [p,q,r]"], &["v1 Bag x a [p,q,r,s]"]),
        (
            "new groups and renames that cross",
            &["a.io/v1 Box x a [p,q,r]", "a.io/v1 Box z a [s,t,u]"],
            &["b.io/v1 Box z b [p,q,r,v]", "b.io/v1 Box x b [s,t,u,w]"],
        ),
        ("a new kind", &["v1 Box x a p"], &["v1 Bag x a p"]),
        ("one name in two namespaces", &["v1 Box x a p", "v1 Box z a p"], &["v1 Box x a p", "v1 Box z a q"]),
        ("one name in two groups", &["v1 Box x a p", "a.io/v1 Box x a p"], &["v1 Box x a q", "a.io/v1 Box x a p"]),
        ("a name like a pattern", &["v1 Box x a.b+ p", "v1 Box x a-b p"], &["v1 Box x a.b+ q", "v1 Box x a-b p"]),
        (
            "all of one kind, and one of another",
            &["v1 Box x a p", "v1 Box x b p", "v1 Box x c p", "v1 Bag x a p"],
            &["v1 Box z a p", "v1 Box z b p", "v1 Box z c p", "v1 Bag z a p"],
        ),
        ("a new resource", &["v1 Box x a p"], &["v1 Box x a p", "v1 Box x b p"]),
        ("an unrelated resource of the same name", &["v1 Box x a p"], &["v1 Bag x a q"]),
        ("copies that stay", &["v1 Box x a p", "v1 Box x a q"], &["v1 Box x a q", "v1 Box x a p"]),
        ("copies of which one changes", &["v1 Box x a p", "v1 Box x a q"], &["v1 Box x a p", "v1 Box x a r"]),
    ];
    let shown = cases.iter().map(|(title, old, new)| format!("# {title}\n{}\n", transcript(&text(old), &text(new))));
    insta::assert_snapshot!(shown.collect::<String>());
}

#[test]
fn a_secret_inside_another_resource_is_warned_of_too() {
    let template = |size: u8, password: &str| {
        let secret = format!("{{kind: Secret, metadata: {{name: db}}, stringData: {{password: {password}}}}}");
        format!("apiVersion: example.com/v1\nkind: Bundle\nmetadata: {{name: b}}\nsize: {size}\nobjects: [{secret}]\n")
    };
    let warning = derive(&template(1, "HUSH1"), &template(1, "HUSH2")).succeeded().stderr;
    assert!(warning.starts_with("warning[secret-in-config]") && !warning.contains("HUSH"), "{warning}");
    assert_eq!(derive(&template(1, "HUSH1"), &template(2, "HUSH1")).succeeded().stderr, "");
}

#[test]
fn only_the_changed_values_of_a_secret_are_in_the_config_and_none_in_a_message() {
    let keys: String = (0..20).map(|number| format!("  unused-key-{number}: x\n")).collect();
    let secret = |data: &str| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\nstringData:\n{data}");
    let old = secret(&format!("  user: kept\n  password: before\n{keys}"));
    let changed = derive(&old, &secret("  user: kept\n  password: after\n")).succeeded();
    assert!(changed.stdout.contains("password: after") && !changed.stdout.contains("kept"), "{}", changed.stdout);
    insta::assert_snapshot!(changed.stderr);
    assert_eq!(derive(&old, &secret("  user: kept\n")).succeeded().stderr, "");
    for value in ["24680", "{pin: 24680}"] {
        let said = derive(&old, &secret(&format!("  password: {value}\n"))).succeeded().stderr;
        assert!(said.contains("/stringData/password") && !said.contains("24680"), "{said}");
    }
}

#[test]
fn a_secret_gets_a_warning_wherever_it_is() {
    let in_string = "text: |\n  kind: Secret\n  metadata: {name: db, labels: {tier: back}}\n  data: {pin: hush}\n";
    let in_stream = "text: |\n  kind: Job\n  size: small\n  ---\n  kind: Secret\n  data: {pin: hush}\n";
    let in_script = "text: |\n  cat <<END\n  kind: Secret\n  data:\n    pin: hush\n  END\n";
    let in_list = "objects:\n- {kind: Secret, metadata: {name: db}, data: {pin: hush}, type: old}\n";
    let in_patch = "patches:\n- {target: {kind: Secret}, patch: 'data: {pin: hush}'}\n";
    for (fields, (from, to), is_in_config) in [
        (in_string, ("hush", "hushed"), true),
        (in_string, ("back", "front"), false),
        (in_stream, ("hush", "hushed"), true),
        (in_stream, ("small", "large"), false),
        (in_script, ("hush", "hushed"), true),
        (in_list, ("hush", "hushed"), true),
        (in_list, ("old", "new"), false),
        (in_patch, ("hush", "hushed"), true),
    ] {
        let old = format!("kind: Bundle\nmetadata: {{name: all}}\n{fields}");
        let Outcome { stdout, stderr, .. } = derive(&old, &old.replace(from, to)).succeeded();
        assert_eq!(stdout.contains("hush"), is_in_config, "{stdout}");
        assert_eq!(stderr.contains("warning[secret-in-config]"), is_in_config, "{stdout}{stderr}");
        assert!(!stderr.contains("hush"), "{stderr}");
    }
}

#[test]
fn the_form_of_the_input_does_not_count() {
    let new = POD.replace("app:1", "app:2").replace("  tolerations:", "  nodeSelector: {disk: 'ssd'}\n  tolerations:");
    let expected = derive(POD, &new).succeeded().stdout;
    let with_origin = new.replace("annotations: {", "annotations: {config.kubernetes.io/index: '3', ");
    let json = documents(&new)[0].view().to_json();
    for form in [
        new.replace('\n', "\r\n"),
        format!("\u{feff}{}", new.trim_end()),
        format!("---\n---\n{new}---\n"),
        json,
        with_origin,
    ] {
        assert_eq!(derive(POD, &form).succeeded().stdout, expected, "{form}");
    }
    let kustomization = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n";
    let folder =
        Folder::with(&[("old/pod.yaml", POD), ("new/a/b.yml", &new), ("new/kustomization.yaml", kustomization)]);
    for (arguments, stdin) in [(["old", "new"], ""), (["-", "new"], POD), (["old/pod.yaml", "-"], &new)] {
        assert_eq!(folder.patch(&["derive", arguments[0], arguments[1]], stdin).succeeded().stdout, expected);
    }
}

#[test]
fn the_config_leaves_a_folders_kustomization_alone() {
    let flux = |spec: &str| {
        let header = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization";
        ["a", "b", "c"].map(|name| format!("---\n{header}\nmetadata: {{name: {name}}}\n{spec}")).concat()
    };
    let (own, new) =
        ("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n", flux("spec:\n  wait: true\n"));
    let folder = Folder::with(&[("old/kustomization.yaml", own), ("old/flux.yaml", &flux("")), ("new.yaml", &new)]);
    folder.write("patches.yaml", folder.patch(&["derive", "old", "new.yaml"], "").succeeded().stdout);
    folder.patch(&["apply", "-c", "patches.yaml", "--in-place", "old"], "").succeeded();
    assert_eq!((folder.read("old/kustomization.yaml").as_str(), folder.read("old/flux.yaml")), (own, new));
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::with(&[("pod.yaml", POD), ("broken.yaml", "a: [\n")]);
    let both = folder.patch(&["derive", "missing.yaml", "broken.yaml"], "").failed();
    assert!(both.stderr.contains("missing.yaml") && both.stderr.contains("broken.yaml") && both.stdout.is_empty());
    // A command before the pipe that fails must not read as the deletion of everything.
    assert!(folder.patch(&["derive", "pod.yaml", "-"], "").failed().stderr.contains("empty-input"));
    assert_eq!(folder.patch(&["derive", "-", "-"], POD).code, Some(2));
}

#[test]
fn long_and_deep_lists_are_derived() {
    let widget = |spec: String| format!("{{apiVersion: a.io/v1, kind: Widget, metadata: {{name: a}}, spec: {spec}}}");
    let long = |step: usize| {
        let item = |number: usize| format!("{{id: {number}, text: {}, size: {}}}", "x".repeat(50), number / step);
        widget(format!("[{}]", (0..500).map(item).collect::<Vec<_>>().join(", ")))
    };
    let deep = |leaf: &str| widget(format!("{}{leaf}{}", "[{name: a, inner: ".repeat(100), "}]".repeat(100)));
    for (old, new, most_lines) in
        [(long(1000), long(499), 7), (long(1000), long(450), 160), (deep("1"), deep("null"), 200)]
    {
        let shown = transcript(&old, &new);
        assert!(shown.starts_with("  patches:") && shown.lines().count() <= most_lines, "{shown}");
    }
}

#[test]
fn the_page_shows_real_output() {
    replay("docs/derive.md");
}

#[test]
fn a_value_that_another_secret_has_too_gets_a_warning() {
    let bundle = |second| {
        let secret = |name, pin| format!("- {{kind: Secret, metadata: {{name: {name}}}, data: {{pin: {pin}}}}}\n");
        format!(
            "apiVersion: example.com/v1\nkind: Bundle\nmetadata: {{name: b}}\nobjects:\n{}{}",
            secret("a", "hush"),
            secret("b", second)
        )
    };
    assert!(derive(&bundle("other"), &bundle("hush")).succeeded().stderr.contains("warning[secret-in-config]"));
}
