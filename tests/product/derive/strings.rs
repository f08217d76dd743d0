//! Changes inside strings that hold a config file, a script or a list of words.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{transcript, transcripts};

const FILES: &str = r#"apiVersion: v1
kind: ConfigMap
metadata: {name: files}
data:
  app.toml: |
    # Ports.
    [server]
    port = 80
    host = "a"
  grafana.ini: |
    [auth]
    enabled = false
    org = main
  app.properties: |
    log.level=info
    log.file=/dev/stdout
  app.env: |
    MODE=fast
    ZONE=eu
  tools.json: |
    {
      // Seconds.
      "timeout": 5,
      "retries": 2
    }
  Corefile: |
    .:53 {
        errors
        cache 30
        forward . /etc/resolv.conf
    }
  JAVA_OPTS: -Xms256m -Xmx512m -Dcolour=false
  ALLOW: 10.0.0.0/8,172.16.0.0/12
  SCHEDULE: 0 3 * * *
"#;

#[test]
fn changes_to_files_and_words() {
    let shown = transcripts(
        FILES,
        &[
            ("TOML", &[("port = 80", "port = 81")]),
            ("INI", &[("enabled = false", "enabled = true")]),
            ("properties", &[("=info", "=warn")]),
            ("dotenv", &[("ZONE=eu\n", "ZONE=eu\n    TIER=web\n")]),
            ("JSON with comments", &[("\"timeout\": 5", "\"timeout\": 9")]),
            ("a setting between two", &[("    ZONE", "    PRICE=$1\n    ZONE")]),
            ("a line", &[("cache 30", "cache 60")]),
            (
                "a line removed and one inserted",
                &[("        errors\n", ""), ("resolv.conf\n", "resolv.conf\n        loop\n")],
            ),
            ("lines at the end", &[("conf\n    }\n", "conf\n    }\n    lan:53 {\n        whoami\n    }\n")]),
            ("lines at the start", &[("    .:53", "    # DNS\n    .:53")]),
            ("a flag added", &[("colour=false", "colour=false -ea")]),
            ("a flag changed", &[("-Xmx512m", "-Xmx1g")]),
            ("a flag removed", &[(" -Xmx512m", "")]),
            ("an address first", &[("10.0.0.0/8", "127.0.0.1,10.0.0.0/8")]),
            ("words that are one value", &[("0 3", "0 4")]),
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn a_file_in_a_secret_is_edited_and_its_other_values_stay_out_of_the_config() {
    let secret = |key: &str, text: &str| {
        format!("{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, data: {{{key}: '{}'}}}}", STANDARD.encode(text))
    };
    for (key, old, new, written) in [
        ("app.yaml", "level: info\ntoken: hush\n", "level: warn\ntoken: hush\n", "path: /data/app.yaml/level"),
        ("app.env", "A=1\nB=2\nTOKEN=hush\n", "A=3\nB=4\nTOKEN=hush\n", "op: merge"),
        ("app.env", "A=1\nTOKEN=hush\n", "A=1\nB=2\nTOKEN=hush\n", "op: substitute"),
        ("users", "ann hush\n", "ann hush\nbo secret\n", "op: append"),
        ("cert", "hush\nhush\nhush\n", "a\nb\nc\n", "op: replace"),
    ] {
        let shown = transcript(&secret(key, old), &secret(key, new));
        assert!(shown.starts_with("warning[secret-in-config]") && shown.contains(written), "{shown}");
        assert!(!shown.contains("hush"), "{shown}");
    }
}

#[test]
fn random_edits_to_lines_and_words_are_derived() {
    const PIECES: [&str; 12] =
        ["a: 1", "  a: 2", "b=$1", "}", "", "# (c)", "[x]", "-v", "é.*", "d\\e", "\tf", "a: 1\r"];
    let mut random = fastrand::Rng::with_seed(1);
    let (mut old, mut new) = (String::new(), String::new());
    for number in 0..300 {
        let separator = ["\n", "\n", " ", ","][number % 4];
        let mut pieces: Vec<_> = (0..random.usize(2..12)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let end = if random.bool() { separator } else { "" };
        let write = |text: &mut String, pieces: &[&str]| {
            *text += &format!("  key{number}: {}\n", serde_json::Value::from(pieces.join(separator) + end));
        };
        write(&mut old, &pieces);
        for _ in 0..random.usize(1..3) {
            let start = random.usize(..=pieces.len());
            let range = start..pieces.len().min(start + random.usize(..2));
            pieces.splice(range, random.bool().then(|| PIECES[random.usize(..PIECES.len())]));
        }
        write(&mut new, &pieces);
    }
    let config_map = |data| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n{data}");
    let shown = transcript(&config_map(old), &config_map(new));
    assert!(shown.starts_with("  patches:") && shown.matches("op: substitute").count() > 50, "{shown}");
}
