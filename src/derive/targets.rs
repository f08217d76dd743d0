//! The shortest target that names one resource and no other, while patches rename those around it.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;
use krm_fn::yaml::Node;

use super::{strict, text};
use crate::target::Pattern;

/// The fields of a `target`.
pub(crate) type Fields = Vec<(&'static str, String)>;

pub(crate) struct Targeting {
    pub target: Fields,
    pub exclude: Vec<Fields>,
}

/// A target also matches earlier names and namespaces, in any combination, so resources are listed under all of them.
pub(crate) struct TargetNamer<'r> {
    first: &'r [Resource],
    current: Vec<&'r Resource>,
    by_kind: HashMap<&'r str, HashSet<usize>>,
    by_name: HashMap<(&'r str, &'r str), HashSet<usize>>,
    by_namespace: HashMap<(&'r str, &'r str, &'r str), Vec<usize>>,
}

impl<'r> TargetNamer<'r> {
    pub fn new(resources: &'r [Resource]) -> Self {
        let (by_kind, by_name, by_namespace) = Default::default();
        let mut namer = Self { first: resources, current: resources.iter().collect(), by_kind, by_name, by_namespace };
        (0..resources.len()).for_each(|index| namer.index(index));
        namer
    }

    pub fn rename(&mut self, index: usize, to: &'r Resource) {
        self.current[index] = to;
        self.index(index);
    }

    pub fn kind(&self, index: usize) -> &'r str {
        self.current[index].kind()
    }

    /// The kinds of which these are all the resources, and enough of them that it is no accident.
    pub fn whole_kinds(&self, resources: impl Iterator<Item = usize>) -> BTreeSet<&'r str> {
        const MIN_COUNT: usize = 3;
        let mut counts: HashMap<_, usize> = HashMap::default();
        resources.for_each(|index| *counts.entry(self.kind(index)).or_default() += 1);
        counts
            .retain(|kind, count| *count >= MIN_COUNT && self.by_kind.get(kind).is_some_and(|all| all.len() == *count));
        counts.into_keys().collect()
    }

    /// Each name and namespace by which a target matches a resource.
    fn aliases(&self, index: usize) -> Vec<(&'r str, &'r str)> {
        let (first, current) = (&self.first[index], self.current[index]);
        let own = [first, current].map(|resource| (resource.name(), resource.effective_namespace()));
        let ids: Vec<_> = first.earlier_ids().take(1).map(|id| (id.name, id.namespace)).chain(own).collect();
        ids.iter().flat_map(|&(name, _)| ids.iter().map(move |&(_, namespace)| (name, namespace))).collect()
    }

    fn index(&mut self, index: usize) {
        let kind = self.kind(index);
        self.by_kind.entry(kind).or_default().insert(index);
        for (name, namespace) in self.aliases(index) {
            self.by_name.entry((kind, name)).or_default().insert(index);
            let listed = self.by_namespace.entry((kind, name, namespace)).or_default();
            listed.extend((listed.last() != Some(&index)).then_some(index));
        }
    }

    pub fn target_of(&self, index: usize) -> Targeting {
        /// If there are more, they are copies of one resource, which no target tells apart.
        const MAX_NAMESAKES: usize = 64;
        let resource = self.current[index];
        let (api, kind) = (resource.api_version(), resource.kind());
        let (name, namespace) = (resource.name(), resource.effective_namespace());
        let listed = self.by_namespace.get(&(kind, name, namespace)).map_or(&[][..], Vec::as_slice);
        let mut namesakes: Vec<_> =
            listed.iter().copied().take(MAX_NAMESAKES).filter(|&other| other != index).collect();
        namesakes.retain(|&other| self.current[other].kind() == kind);
        let mut drop_those = |differ: &dyn Fn(&Resource) -> bool| {
            namesakes.extract_if(.., |&mut other| differ(self.current[other])).count() > 0
        };
        let needs_group = drop_those(&|other| other.api_version().group != api.group);
        let needs_version = drop_those(&|other| other.api_version().version != api.version);
        let is_shared = self.by_name.get(&(kind, name)).is_some_and(|all| all.len() > 1);
        let target = [
            needs_group.then_some(("group", api.group)),
            needs_version.then_some(("version", api.version)),
            Some(("kind", kind)),
            Some(("name", name)),
            (is_shared && namespace != Resource::NO_NAMESPACE).then_some(("namespace", namespace)),
        ];
        let own = self.aliases(index);
        let foreign = |other| self.aliases(other).into_iter().find(|alias| !own.contains(alias));
        let exclusion = |(name, namespace)| fields([("name", name), ("namespace", namespace)]);
        Targeting {
            target: fields(target.into_iter().flatten()),
            exclude: namesakes.into_iter().filter_map(foreign).map(exclusion).collect(),
        }
    }
}

impl Targeting {
    pub fn into_entry(self, patch: &str) -> Node {
        entry(&[self.target], &self.exclude, patch)
    }
}

/// An entry of `patches`.
pub(super) fn entry(targets: &[Fields], exclude: &[Fields], patch: &str) -> Node {
    let one_line = Node::parse("{in: brackets}").unwrap_or_else(|_| Node::map());
    let target = |fields: &Fields| fields.iter().cloned().collect::<Node>().written_like(one_line.view());
    let mut entry = Node::from_iter([match targets {
        [only] => ("target", target(only)),
        several => ("targets", Node::list_of(several.iter().map(target))),
    }]);
    if !exclude.is_empty() {
        entry.set("exclude", Node::list_of(exclude.iter().map(target)));
    }
    // As a string, since kustomize would normalise the numbers of inline YAML.
    entry.set("patch", patch);
    if strict::is_needed_for(patch) {
        entry.set_path(&["options", "strict"], true);
    }
    entry
}

pub(super) fn kind_target(kind: &str) -> Fields {
    fields([("kind", kind)])
}

fn fields<'t>(texts: impl IntoIterator<Item = (&'static str, &'t str)>) -> Fields {
    texts.into_iter().map(|(field, text)| (field, pattern_for(text))).collect()
}

/// A pattern that matches only this text.
fn pattern_for(text: &str) -> String {
    if text.is_empty() {
        return "^$".to_owned();
    }
    if Pattern::regex(text).is_some_and(|pattern| pattern.as_exact() == Some(text)) {
        return text.to_owned();
    }
    text::escape(text)
}
