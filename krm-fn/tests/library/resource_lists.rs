//! A function's input and output.

use krm_fn::{FunctionResult, Host, ResourceList, Severity};

use crate::support::{Case, yaml};

const WRAPPED: &str = "kind: ResourceList\nitems:\n# one\n- kind: A\n- kind: B\nfunctionConfig: {kind: C}\n";
const NESTED: &str = "kind: A\n---\nkind: List\nitems:\n- kind: B # two\n- kind: C\n";

#[track_caller]
fn check(cases: &[Case<'_, ResourceList>]) {
    for &(input, function, expected) in cases {
        let mut list = ResourceList::parse(input).unwrap();
        assert_eq!(list.output().to_string(), input);
        function(&mut list);
        assert_eq!(list.output().to_string(), expected);
    }
}

#[test]
fn resources_are_found_in_every_form_of_input() {
    for (input, kinds, config) in [
        (WRAPPED, "AB", Some("C")),
        (NESTED, "ABC", None),
        (r#"{"kind": "ResourceList", "items": [{"kind": "A"}], "functionConfig": {}}"#, "A", None),
        ("---\n# nothing\n---\nkind: ResourceList\nitems:\n", "", None),
        (
            "kind: PodList\nitems: [{kind: A}]\n---\nkind: AllowList\nmetadata: {name: a}\nitems: [1]",
            "AAllowList",
            None,
        ),
    ] {
        let list = ResourceList::parse(input).unwrap();
        assert_eq!(list.items.iter().map(|item| item.kind()).collect::<String>(), kinds);
        assert_eq!(list.function_config.as_ref().map(|config| config.kind()), config);
        assert_eq!(list.is_plain(), !input.contains("ResourceList"));
    }
}

#[test]
fn an_input_of_the_wrong_shape_is_refused() {
    for (input, message) in [
        ("kind: A\n---\nwords\n", "line 3: expected a resource, found a string"),
        ("kind: A\nkind: B\n", "line 2: a second resource starts without a `---` line before it"),
        ("kind: A\n...\nkind: B\n", "line 3: a second resource starts without a `---` line before it"),
        (
            "kind: List\nitems: []\nitems: []\nkind: List\n",
            "line 4: a second resource starts without a `---` line before it",
        ),
        (
            "kind: List\nitems:\n- kind: A\n  kind: B\n",
            "line 4: a second resource starts without a `---` line before it",
        ),
        ("kind: ResourceList\nitems: {a: 1}\n", "line 2: expected a list of items, found a map"),
        ("kind: ResourceList\nfunctionConfig: [a]\n", "line 2: expected a config, found a list"),
        ("kind: ResourceList\n---\nkind: A\n", "line 3: expected nothing after the ResourceList, found a map"),
    ] {
        assert_eq!(ResourceList::parse(input).unwrap_err().to_string(), message);
    }
}

#[test]
fn resources_are_written_where_they_were_read() {
    check(&[
        (
            WRAPPED,
            |l| l.items.reverse(),
            "kind: ResourceList\nitems:\n- kind: B\n# one\n- kind: A\nfunctionConfig: {kind: C}\n",
        ),
        (WRAPPED, |l| l.items.clear(), "kind: ResourceList\nitems: []\nfunctionConfig: {kind: C}\n"),
        (
            NESTED,
            |l| l.items[1].root.set("k", 1),
            "kind: A\n---\nkind: List\nitems:\n- kind: B # two\n  k: 1\n- kind: C\n",
        ),
        (NESTED, |l| drop(l.items.remove(1)), "kind: A\n---\nkind: List\nitems:\n- kind: C\n"),
        (NESTED, |l| l.items.reverse(), "---\nkind: List\nitems:\n- kind: C\n- kind: B # two\n---\nkind: A\n"),
        ("kind: A\n---\n---\nkind: B\n", |l| drop(l.items.pop()), "kind: A\n---\n"),
    ]);
}

#[test]
fn resources_are_added_copied_and_moved_in() {
    check(&[
        ("kind: ResourceList\n", |l| l.items.push(yaml("kind: A").into()), "kind: ResourceList\nitems:\n- kind: A\n"),
        ("kind: A\n", |l| l.items.push(l.items[0].clone()), "kind: A\n---\nkind: A\n"),
        (
            "# mine\nkind: A\n",
            |l| drop(l.items.splice(..0, ResourceList::parse(NESTED.replace('A', "Z")).unwrap().items)),
            "kind: Z\n---\nkind: B # two\n---\nkind: C\n---\n# mine\nkind: A\n",
        ),
    ]);
}

#[test]
fn after_an_error_the_items_come_back_unchanged() {
    let mut list = ResourceList::parse(WRAPPED).unwrap();
    list.items.clear();
    list.results.push(FunctionResult::new(Severity::Error, "no: never"));
    assert!(list.has_failed());
    assert_eq!(list.output().to_string(), format!("{WRAPPED}results:\n- message: \"no: never\"\n  severity: error\n"));
}

#[test]
fn a_result_names_its_resource_and_follows_earlier_results() {
    let annotations = "{internal.config.kubernetes.io/path: a.yaml, internal.config.kubernetes.io/index: '2'}";
    let item = format!("{{apiVersion: v1, kind: Pod, metadata: {{name: web, annotations: {annotations}}}}}");
    let input = format!("kind: ResourceList\nitems: [{item}]\nresults:\n- message: earlier\n");
    let mut list = ResourceList::parse(input.as_str()).unwrap();
    let result =
        FunctionResult::new(Severity::Warning, "odd").about(&list.items[0]).at_field("spec.a").tagged("k", "1");
    assert_eq!(result.to_string(), "warning: Pod web: spec.a: odd");
    list.results.push(result);
    let added = "\
- message: odd
  severity: warning
  resourceRef:
    apiVersion: v1
    kind: Pod
    name: web
  field:
    path: spec.a
  file:
    path: a.yaml
    index: 2
  tags:
    k: \"1\"
";
    assert_eq!(list.output().to_string(), input + added);
}

#[test]
fn the_host_is_detected_from_its_annotations() {
    for (annotation, host) in [
        ("kustomize.config.k8s.io/id", Host::Kustomize),
        ("internal.config.kubernetes.io/package-path", Host::KptRender),
        ("internal.config.kubernetes.io/seqindent", Host::Kpt),
        ("internal.config.kubernetes.io/path", Host::Other),
    ] {
        let input =
            format!("kind: ResourceList\nitems:\n- kind: A\n- metadata: {{annotations: {{{annotation}: x}}}}\n");
        assert_eq!(ResourceList::parse(input).unwrap().host(), host);
    }
}
