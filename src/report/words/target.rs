//! The words for faults in which resources a patch selects, and their identities.

use super::Words;
use crate::problem::quote::list;
use crate::problem::{Difference, TargetFault};

pub(super) fn of(fault: &TargetFault) -> Words {
    match fault {
        TargetFault::NameMatchesNothing { wanted, nearest } => {
            let nearest = nearest
                .as_ref()
                .map(|(id, differences)| format!("; the nearest is {id}, but {}", differing(differences)))
                .unwrap_or_default();
            say!(
                "no resource matches {wanted}{nearest}",
                "correct it or, if the resource may be absent, set `options: {{allowNoMatch: true}}`"
            )
        }
        TargetFault::KindIsTypo { kind, meant } => say!(
            "no resource has the kind `{kind}`, but there is a `{meant}`",
            "write `{meant}` or, if `{kind}` is right and may be absent, set `options: {{allowNoMatch: true}}`"
        ),
        TargetFault::HeaderKindIgnored { kind, other } => say!(
            "the patch says `kind: {kind}`, but its `target` selects, so it applies to {other}",
            "add `kind: {kind}` to the target or, if this is meant, remove `kind` from the patch"
        ),
        TargetFault::HeaderNameIgnored => say!(
            "the patch has nothing but a name, which renames no resource unless that is allowed",
            "to rename, set `options: {{allowNameChange: true}}`"
        ),
        TargetFault::SopsChecksum => say!(
            "SOPS has encrypted this resource, and rewriting its file would break the checksum, so that it cannot be decrypted",
            "leave the resource out with `exclude`, and make the change with `sops edit`"
        ),
        TargetFault::SopsCiphertext => say!(
            "SOPS has encrypted this part of the resource, and could not decrypt it after this change",
            "make the change with `sops edit`, patch after decryption, or leave the resource out with `exclude`"
        ),
        TargetFault::MatchesNothing { wanted } => say!(
            "no resource matches {wanted}, so the patch does nothing",
            "correct it or, if that is fine, set `options: {{allowNoMatch: true}}`"
        ),
        TargetFault::HeaderFitsSeveral { name, candidates } => {
            let candidates = list(candidates, str::to_owned);
            say!(
                "the name `{name}` fits {candidates}",
                "state the `kind` and `metadata.namespace` of the one to patch, or add a `target` for all of them"
            )
        }
        TargetFault::HeaderFitsHook { id, hook } => {
            let (kind, name) = (&id.kind, &id.name);
            let namespace =
                if id.namespace.is_empty() { String::new() } else { format!(" namespace: {},", id.namespace) };
            // A selector's value is a single word, so it cannot name a list of events.
            let only_hook = if hook.contains([',', ' ']) { String::new() } else { format!("={hook}") };
            say!(
                "the header fits {id} and a Helm hook of the same name",
                "add `target: {{kind: {kind}, name: {name},{namespace} annotationSelector: '!helm.sh/hook'}}` or, for the hook, use the selector `helm.sh/hook{only_hook}`"
            )
        }
        TargetFault::HeaderFitsApiVersions { id, api_versions } => {
            let api_versions = list(api_versions, |api_version| format!("`{api_version}`"));
            say!("the header fits {id} in {api_versions}", "state the `apiVersion` of the one to patch")
        }
        TargetFault::HeaderFitsCopies { id, count } => {
            say!("the input has {id} {count} times", "remove the copies or, to patch them all, add a `target`")
        }
        TargetFault::DocumentReachesOthers { named, others } => {
            let others = list(others, str::to_owned);
            say!(
                "this document names {named}, but the `target` would apply it to {others} too",
                "remove the `target`, so that each document selects by its own header, or remove the name"
            )
        }
        TargetFault::SourceIsNotOne { wanted, matches } if matches.count == 0 => {
            say!("the source {wanted} matches no resource", "correct it, or add that resource to the input")
        }
        TargetFault::SourceIsNotOne { wanted, matches } => {
            let matches = list(matches, str::to_owned);
            say!("the source {wanted} matches several resources: {matches}", "add its `kind`, `name` or `namespace`")
        }
        TargetFault::DuplicateIdentity { id } => {
            say!("two resources would end up as {id}", "rename one of them, or delete it with `$patch: delete`")
        }
        TargetFault::NoLongerAResource { lacks } => say!(
            "the patch would leave the resource without `{lacks}`",
            "keep that field; to remove the resource, use the patch `$patch: delete`"
        ),
    }
}

pub(crate) fn differing(differences: &[Difference]) -> String {
    let part = |Difference { field, wanted, found }: &Difference| match (*field, found) {
        ("at", _) => "it has no pod template".to_owned(),
        (_, Some(found)) if found == krm_fn::Resource::NO_NAMESPACE => {
            "it is cluster-scoped, and has no namespace".to_owned()
        }
        (_, Some(found)) => format!("its {field} is `{found}`"),
        (_, None) => format!("it fails the {field} `{wanted}`"),
    };
    differences.iter().map(part).collect::<Vec<_>>().join(" and ")
}
