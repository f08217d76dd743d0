//! A derived config meets manifests that have changed since. It makes the same change to them, or fails.

use super::derive;
use crate::support::{Folder, documents};

/// Each case has the old, the new and the later value, and the right result for the later one, or `None` for an error.
fn check(frame: &str, cases: &[(&str, &str, &str, Option<&str>)]) {
    for &(old, new, later, expected) in cases {
        let resource = |value: &str| frame.replace("HERE", value);
        let config = derive(&resource(old), &resource(new)).succeeded().stdout;
        let outcome = Folder::with(&[("c.yaml", &config)]).patch(&["apply", "-c", "c.yaml"], &resource(later));
        let result = (outcome.code == Some(0)).then(|| documents(&outcome.stdout));
        assert_eq!(result, expected.map(|value| documents(&resource(value))), "{later}\n{config}{}", outcome.stderr);
    }
}

#[test]
fn a_value_stays_with_its_flag() {
    let (old, more) = ("--workers, '2', --retries, '5'", "--workers, '8', --retries, '5'");
    let sets = "--set, a=1, --set, b=2, --set, c=3";
    check(
        "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: a, args: [HERE]}]}}",
        &[
            (old, more, "--workers, '3', --retries, '2'", Some("--workers, '8', --retries, '2'")),
            (old, more, "--retries, '2', --workers, '3'", None),
            (
                old,
                "--workers, '5', --retries, '2'",
                "--workers, '3', --retries, '4'",
                Some("--workers, '5', --retries, '2'"),
            ),
            (old, "--retries, '5'", "--workers, '3', --retries, '2'", Some("--retries, '2'")),
            (old, "--retries, '5'", "--debug, --workers, '2', --retries, '5'", None),
            (old, "--workers, '2', --v, --retries, '5'", "--v=1, --retries, '2'", Some("--v=1, --v, --retries, '2'")),
            (sets, "--set, a=1, --set, b=9, --set, c=3", "--set, b=1, --set, a=1", Some("--set, b=9, --set, a=1")),
            (sets, "--set, a=1, --set, c=3", "--set, z=0, --set, a=1, --set, b=2, --set, c=3", None),
            (sets, "--set, a=1, --set, b=2", "--set, z=0, --set, a=1, --set, b=2, --set, c=3", None),
        ],
    );
}

#[test]
fn an_item_is_known_by_what_does_not_change() {
    check(
        "{apiVersion: example.com/v1, kind: Gate, metadata: {name: a}, spec: {routes: [HERE]}}",
        &[
            (
                "{tries: 1, to: a}, {tries: 2, to: b}",
                "{tries: 3, to: a}, {tries: 2, to: b}",
                "{tries: 2, to: a}, {tries: 1, to: b}",
                Some("{tries: 3, to: a}, {tries: 1, to: b}"),
            ),
            (
                "{a: x, b: x}, {a: x, b: z}, {a: z, b: x}",
                "{a: x, b: x, c: 1}, {a: x, b: z}, {a: z, b: x}",
                "{a: x, b: z}, {a: x, b: x}",
                Some("{a: x, b: z}, {a: x, b: x, c: 1}"),
            ),
            ("{a: x}, {a: x, b: z}", "{a: x, c: 1}, {a: x, b: z}", "{a: x, b: z}, {a: x}", None),
        ],
    );
}
