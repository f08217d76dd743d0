//! A syntax error has a cause and a position, and never quotes the text.

use krm_fn::yaml::SyntaxErrorKind::*;
use krm_fn::yaml::{Node, Stream};

#[test]
fn the_cause_is_named() {
    for (text, kind, line) in [
        ("a:\n\tb: 1\n", Tab, 2),
        ("a:\n  b: 1\n\tc: 2\n", Tab, 3),
        ("a:\n\t- 1\n", Tab, 2),
        ("\t- 1\n", Tab, 1),
        ("a:\n \t- 1\n", Tab, 2),
        ("a: 1\nb: {{ .Values.b }}\n", Template, 2),
        ("a: 1\nb: {{ .Values.b | quote }}-x\n", Template, 2),
        ("{{- if .Values.on }}\na: 1\n{{- end }}\n", Template, 1),
        ("a:\n  {{- include \"b\" . | nindent 2 }}\nc: 1\n", Template, 2),
        ("a:\n- {{ .b }}\n", Template, 2),
        ("a: 1\n<<<<<<< ours\nb: 1\n=======\nb: 2\n>>>>>>> theirs\n", MergeConflict, 2),
        ("a: 1\nb:\u{a0}1\nc: 1\n", NoBreakSpace, 2),
        ("a:\u{a0}1\nb: 1\n", NoBreakSpace, 1),
        ("```yaml\na: 1\n```\n", CodeFence, 1),
        ("a: 1\n---# b\nb: 1\n", GluedSeparator, 2),
        ("a: 1\n---# Source: b\nb: 1\n", GluedSeparator, 2),
        ("a: 1\n---b: 1\n", GluedSeparator, 2),
        ("{\"a\": 1}\n{\"b\": 1}\n", JsonSequence, 2),
        ("[a]: 1\n", KeyNotScalar, 1),
        ("a: &x [*x]\n", RecursiveAlias, 1),
        ("a: 1\n---\nb: 2\n", SeveralDocuments, 3),
    ] {
        for newline in ["\n", "\r\n"] {
            let error = Node::parse(text.replace('\n', newline)).unwrap_err();
            assert_eq!((&error.kind, error.line), (&kind, line), "{text:?}");
        }
    }
}

#[test]
fn other_encodings_are_refused() {
    for (bytes, place) in [(&b"\xff\xfea\0:\0"[..], (1, 1)), (b"a: 1\nb: \xe9\n", (2, 4))] {
        let error = Stream::read(bytes).unwrap().unwrap_err();
        assert_eq!((error.kind, (error.line, error.column)), (NotUtf8, place));
    }
}

#[test]
fn a_message_counts_columns_in_characters() {
    let error = Node::parse("é: ü: x\n").unwrap_err().to_string();
    assert!(error.starts_with("line 1, column 5: a `:` stands inside a value"), "{error}");
}

#[test]
fn no_error_quotes_the_text() {
    let secrets =
        ["*ZQ", "@ZQ", "`ZQ", "\"ZQ", "\"\\ZQ\"", "\"\\uZQZQ\"", "[ZQ}", "ZQ: ZQ", "!ZQ!ZQ ZQ", "|ZQ", "%ZQ", "'' ZQ"];
    for secret in secrets {
        let error = Stream::parse(format!("password: {secret}\n")).unwrap_err();
        assert!(!format!("{error} {error:?} {}", error.kind.fix()).contains(['Z', 'Q']), "{error}");
    }
}
