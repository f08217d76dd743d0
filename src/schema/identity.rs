//! What tells the items of a list with no key apart. It is used only where a patch asks to merge, and to see what would be lost.

use krm_fn::yaml::NodeRef;

use super::shapes::name_ends_in;

/// The fields by which items are told apart.
#[derive(Debug, Hash)]
pub(crate) struct Identity {
    lists: Lists,
    /// An item has this identity by any of the first `leading` parts. The others may be absent.
    pub parts: &'static [&'static str],
    leading: usize,
}

#[derive(Debug, Hash)]
enum Lists {
    Named(&'static [&'static str]),
    EndingIn(&'static str),
    Any,
}

const fn row(lists: Lists, parts: &'static [&'static str]) -> Identity {
    Identity { lists, parts, leading: 1 }
}

const METRIC: &[&str] = &[
    "type",
    "resource.name",
    "pods.metric.name",
    "object.metric.name",
    "external.metric.name",
    "containerResource.name",
    "containerResource.container",
];

const IDENTITIES: &[Identity] = &[
    row(Lists::Named(&["rules", "hosts"]), &["host"]),
    row(Lists::Named(&["paths", "files"]), &["path"]),
    Identity { lists: Lists::Named(&["rules"]), parts: &["alert", "record"], leading: 2 },
    row(Lists::Named(&["valuesFrom"]), &["name", "kind", "valuesKey", "targetPath"]),
    row(Lists::Named(&["triggers"]), &["type", "name"]),
    row(Lists::Named(&["tolerations"]), &["key", "value", "effect"]),
    row(Lists::Named(&["sources"]), &["repoURL", "chart", "path", "ref"]),
    row(Lists::EndingIn("scrapeconfigs"), &["job_name"]),
    row(Lists::Named(&["remoteWrite"]), &["url"]),
    row(Lists::Named(&["endpoints", "podMetricsEndpoints"]), &["port", "path"]),
    Identity {
        lists: Lists::EndingIn("envfrom"),
        parts: &["configMapRef.name", "secretRef.name", "prefix"],
        leading: 2,
    },
    row(Lists::Named(&["matchExpressions"]), &["key", "operator"]),
    row(Lists::Named(&["metrics"]), METRIC),
    row(Lists::Named(&["tls"]), &["secretName"]),
    row(Lists::Named(&["hostAliases"]), &["ip"]),
    row(Lists::Named(&["data"]), &["secretKey"]),
    row(Lists::Any, &["name", "kind", "namespace"]),
    row(Lists::Any, &["metadata.name", "kind", "metadata.namespace"]),
];

impl Identity {
    /// The first identity that fits the list's field name and that some item has.
    pub fn of<'a>(field: &str, items: impl Iterator<Item = NodeRef<'a>> + Clone) -> Option<&'static Self> {
        Self::for_field(field).find(|identity| items.clone().any(|item| identity.is_present_in(item)))
    }

    /// The same for all items of a list, without reading a long one again for each patch.
    pub fn of_list(field: &str, list: NodeRef<'_>) -> Option<&'static Self> {
        Self::for_field(field).find(|identity| list.any_item(*identity, Self::is_present_in))
    }

    fn for_field(field: &str) -> impl Iterator<Item = &'static Self> {
        IDENTITIES.iter().filter(move |identity| match identity.lists {
            Lists::Named(names) => names.contains(&field),
            Lists::EndingIn(ending) => name_ends_in(field, ending),
            Lists::Any => true,
        })
    }

    /// Whether it is a guess for any list, whose items mostly cannot have its later parts.
    pub fn is_for_any_list(&self) -> bool {
        matches!(self.lists, Lists::Any)
    }

    pub fn is_present_in(&self, item: NodeRef<'_>) -> bool {
        self.parts[..self.leading].iter().any(|part| Self::text_of(item, part).is_some())
    }

    /// What an item has for one of the `parts`.
    pub fn text_of<'n>(item: NodeRef<'n>, part: &str) -> Option<&'n str> {
        part_of(item, part)?.as_text()
    }
}

/// A part of a key, which may be nested (`metadata.name`) and whose own keys may hold dots.
pub(crate) fn part_of<'n>(item: NodeRef<'n>, part: &str) -> Option<NodeRef<'n>> {
    let nested = || part.match_indices('.').find_map(|(dot, _)| part_of(item.get(&part[..dot])?, &part[dot + 1..]));
    item.get(part).or_else(nested).filter(|value| !value.is_null())
}
