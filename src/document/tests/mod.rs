mod layouts;
mod random;

use krm_fn::yaml::Node;

use super::*;

/// Makes the text hold `data`, as a patch would.
fn edited(key: &str, text: &str, data: &str) -> Result<String, Unwritable> {
    let mut string = Node::from(text);
    let format = format_of(key, string.view());
    let data = fit(format, &[], Node::parse(data).unwrap().view())?;
    edit(&mut string, format, |root| *root = data).unwrap();
    Ok(string.view().text().to_owned())
}

#[test]
fn new_text_follows_the_old() {
    for (key, text, data, expected) in [
        (
            "a.toml",
            "\u{feff}a = 'x' # c\r\nb = 0x10",
            "{a: z, b: 16, c: 1.10}",
            "\u{feff}a = 'z' # c\r\nb = 0x10\r\nc = 1.10",
        ),
        ("a.toml", "at = 2020-01-01\n", "{at: '2021-02-03', mode: 0644}", "at = 2021-02-03\nmode = 420\n"),
        ("a.toml", "a.x = 1\nb = 2\na.z = 3\n", "{a: {x: 1, z: 3, w: 4}, b: 2}", "a.x = 1\nb = 2\na.z = 3\na.w = 4\n"),
        ("a.toml", "t = { a.b = 1, c = 2 }\n", "{t: {a: {b: 1, d: 3}}}", "t = { a.b = 1, a.d = 3 }\n"),
        (
            "a.toml",
            "# one\n[a]\n  x = 1\n",
            "{a: {x: 1, z: 2}, k: v, b.c: {d: {e: 1}}}",
            "k = \"v\"\n# one\n[a]\n  x = 1\n  z = 2\n\n[\"b.c\".d]\ne = 1\n",
        ),
        ("a.toml", "[[s]]\ni = 1\n\n[t]\n", "{s: [{i: 1}, {i: 2}], t: {}}", "[[s]]\ni = 1\n\n[[s]]\ni = 2\n\n[t]\n"),
        ("a.toml", "l = [\n  1, # one\n  2, # two\n]\n", "{l: [2, 3]}", "l = [\n  2, # two\n  3,\n]\n"),
        (
            "a.json",
            "{\n\t\"a\": 1 // one\n}",
            "{a: 1, b: {c: [1]}}",
            "{\n\t\"a\": 1, // one\n\t\"b\": {\n\t\t\"c\": [1]\n\t}\n}",
        ),
        ("conf", "/* c */ [1, 2, 3]", "[0, 1, 2]", "/* c */ [0, 1, 2]"),
        ("a.json", "", "{a: 1}", "{\n  \"a\": 1\n}\n"),
        (
            "a.ini",
            "[s]\na=1 ; c\nb = \"x\"\n\n; t\n[t]\n",
            "{s: {a: 'x;y', b: z, c: on}, t: {}}",
            "[s]\na=\"x;y\" ; c\nb = \"z\"\nc = on\n\n; t\n[t]\n",
        ),
        ("a.ini", "e=a\nk=1\ne=b\n", "{e: [a, b, c], k: 1}", "e=a\nk=1\ne=b\ne=c\n"),
        ("a.ini", "[p]\nk=1\n[p]\nk=2\n", "{p: [{k: 1}, {k: 2, j: 3}]}", "[p]\nk=1\n[p]\nk=2\nj=3\n"),
        ("my.cnf", "[d]\nskip\n!include x\n", "{d: {skip: null, quick: null}}", "[d]\nskip\nquick\n!include x\n"),
        ("grafana.ini", "[s]\npassword =\n", "{s: {password: 'a#b'}}", "[s]\npassword = \"\"\"a#b\"\"\"\n"),
        ("a.cfg", "[s]\nl =\n  a=1\n  b\nk: v\n", "{s: {l: 'x#y', k: v, j: w}}", "[s]\nl = x#y\nk: v\nj: w\n"),
        (
            "a.properties",
            "a=1\na : 2,\\\n  3\nb 4\n",
            "{a: é, b: 4, 'c d': \"x\\ny\"}",
            "a=1\na : \\u00e9\nb 4\nc\\ d=x\\ny\n",
        ),
        (
            ".env",
            "export A=1 # c\nexport B=${A}/x\n",
            "{A: a b, B: '${A}/y', C: $x}",
            "export A='a b' # c\nexport B=${A}/y\nexport C='$x'\n",
        ),
        (".env", "A=1\nA=2\nB=\"x\ny\"\n", "{B: \"a\\nC=1\"}", "B=\"a\\nC=1\"\n"),
    ] {
        assert_eq!(edited(key, text, data).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    use krm_fn::yaml::Kind;
    for (key, data, expected) in [
        ("a.toml", "{a: [null]}", Unwritable::Kind(Kind::Null)),
        ("a.toml", "{a: 123456789012345678901}", Unwritable::Number),
        ("a.toml", "[1]", Unwritable::Root),
        ("a.json", "{a: .inf}", Unwritable::Number),
        ("a.ini", "{a: \"x\\n[s]\"}", Unwritable::LineBreak),
        ("a.ini", "{s: {t: {a: 1}}}", Unwritable::Kind(Kind::Map)),
        ("a.ini", "{'a=b': 1}", Unwritable::Key),
        ("a.ini", "{'a]': {}}", Unwritable::Key),
        ("a.cfg", "{a: 'x ; y'}", Unwritable::Text),
        ("a.properties", "{a: {b: 1}}", Unwritable::Kind(Kind::Map)),
        ("a.env", "{'A B': 1}", Unwritable::Key),
        ("a.env", "{A: \"it's `x`\"}", Unwritable::Text),
    ] {
        assert_eq!(edited(key, "", data), Err(expected), "{data}");
    }
}

#[test]
fn no_text_makes_a_format_panic() {
    let pieces = [
        "a", "é", " ", "\t", "\n", "\r", "\r\n", "=", ":", "\\", "\\u", "#", ";", "[", "]", "{", "}", ",", "\"", "'",
        "\"\"\"", "1", ".", "//", "/*", "*/", "\u{a0}", "export ",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..4000 {
        let text: String = (0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        for format in [
            Format::Json,
            Format::Toml,
            Format::Ini,
            Format::PythonIni,
            Format::GrafanaIni,
            Format::Properties,
            Format::Dotenv,
        ] {
            let (mut string, keeps_old) = (Node::from(text.as_str()), rng.bool());
            let change = |root: &mut Node| {
                let old =
                    root.view().fields().filter(|_| keeps_old).filter(|(_, value)| !value.is_map()).map(|(key, _)| key);
                *root = old.chain(["new"]).map(|key| (key, "x")).collect();
                root.clone()
            };
            if let Ok(wanted) = edit(&mut string, format, change) {
                let result = string.view().text();
                assert_eq!(
                    read(Node::from(result).view(), format).ok(),
                    Some(wanted),
                    "{format:?}: {text:?} to {result:?}"
                );
            }
        }
    }
}

#[test]
fn the_name_and_the_text_decide_the_format() {
    for (key, text, expected) in [
        ("App.TOML", "a = 1", Format::Toml),
        ("a.json", "{\"url\": \"http://a\"}", Format::Yaml),
        ("a.json", "{\"a\": 1} // b", Format::Json),
        ("settings", "// b\n{\"a\": 1}", Format::Json),
        ("settings", "{url: http://a, path: /*}", Format::Yaml),
        ("cloud.cfg", "#cloud-config\nusers:\n- a\n", Format::Yaml),
        ("zoo.cfg", "tickTime=2000\n", Format::PythonIni),
        (".env.local", "A=1", Format::Dotenv),
        ("env", "a: 1", Format::Yaml),
    ] {
        assert_eq!(format_of(key, Node::from(text).view()), expected, "{key}");
    }
}
