//! Lists of Kubernetes types that can be recognised with no schema, by the name of their field.

use super::facts::CONTAINER;

/// A built-in type, and a field of it.
type Model = (&'static str, &'static str);

const POD_SPEC: &str = "core.v1.PodSpec";

/// How a field's name may end, in lower case, and the built-in list whose key and items it then has.
const SHAPES: &[(&[&str], Model)] = &[
    (&["env", "envs", "envvars"], (CONTAINER, "env")),
    (&["containers", "sidecars"], (POD_SPEC, "containers")),
    (&["volumes"], (POD_SPEC, "volumes")),
    (&["volumemounts"], (CONTAINER, "volumeMounts")),
    (&["imagepullsecrets"], (POD_SPEC, "imagePullSecrets")),
];

pub(super) fn model_for(field: &str) -> Option<Model> {
    SHAPES.iter().find(|(endings, _)| endings.iter().any(|ending| name_ends_in(field, ending))).map(|&(_, model)| model)
}

/// Whether a field's name ends so, in camel, snake or kebab case.
pub(crate) fn name_ends_in(field: &str, ending: &str) -> bool {
    let mut letters = field.bytes().rev().filter(|letter| !matches!(letter, b'_' | b'-'));
    ending.bytes().rev().all(|wanted| letters.next().is_some_and(|letter| letter.to_ascii_lowercase() == wanted))
}
