//! Building nodes from Rust values.

use std::collections::BTreeMap;

use krm_fn::yaml::Node;
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Probe {
    Off,
    Port(u16),
    Http { path: String },
    Range(i8, i8),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Settings {
    tag: String,
    size: Option<u64>,
    ratio: f32,
    probes: Vec<Probe>,
    flags: BTreeMap<String, bool>,
}

fn yaml_of(value: &impl Serialize) -> String {
    Node::from_serialize(value).unwrap().view().to_yaml()
}

#[test]
fn a_struct_keeps_its_field_order_and_reads_back() {
    let probes = vec![Probe::Off, Probe::Port(80), Probe::Http { path: "/".into() }];
    let settings = Settings { tag: "1.10".into(), size: None, ratio: 0.1, probes, flags: [("on".into(), true)].into() };
    let text = yaml_of(&settings);
    let probes = "probes:\n- \"Off\"\n- Port: 80\n- Http:\n    path: /\n";
    assert_eq!(text, format!("tag: \"1.10\"\nsize: null\nratio: 0.1\n{probes}flags:\n  \"on\": true\n"));
    assert_eq!(Node::parse(text).unwrap().view().deserialize::<Settings>().unwrap(), settings);
}

#[test]
fn numbers_and_tuples_are_written_as_yaml() {
    assert_eq!(
        yaml_of(&(u128::MAX, f64::NEG_INFINITY, f64::NAN, 'y')),
        format!("- {}\n- -.inf\n- .nan\n- \"y\"\n", u128::MAX)
    );
    assert_eq!(yaml_of(&Probe::Range(-1, 1)), "Range:\n- -1\n- 1\n");
    assert_eq!(yaml_of(&BTreeMap::from([(80, ())])), "\"80\": null\n");
}

#[test]
fn a_list_as_a_key_is_an_error() {
    let error = Node::from_serialize(&BTreeMap::from([([1], 2)])).unwrap_err();
    assert_eq!(error.to_string(), "expected a string as a key, found a list");
}
