//! Writes a kustomize `target` that selects one resource and no other.

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::annotations::is_bookkeeping;
use krm_fn::yaml::{Node, NodeRef};

use crate::redact::masked;
use crate::target::LabelSelector;

const PREVIOUS_NAMES: &str = "internal.config.kubernetes.io/previousNames";
/// The annotations of kustomize that tell a renamed resource from another.
const HISTORY: [&str; 3] =
    [PREVIOUS_NAMES, "internal.config.kubernetes.io/prefixes", "internal.config.kubernetes.io/suffixes"];
const SELECTORS: [(&str, &str); 2] = [("labels", "labelSelector"), ("annotations", "annotationSelector")];
/// The characters of the hash that a finished build appends to a generated name.
const HASH_ALPHABET: &str = "2456789bcdfghkmt";
const HASH_LENGTH: usize = 10;
/// Kubernetes' limit on a value in a selector.
const MAX_SELECTOR_VALUE: usize = 63;

/// A resource before or after its own patch.
struct State {
    /// When its patch is applied.
    turn: usize,
    is_patched: bool,
    resource: Resource,
}

/// The kind, the name and perhaps the namespace of a target.
type Id = (String, String, Option<String>);

/// All resources, by each name under which a target would meet them.
#[derive(Default)]
pub(super) struct Targets {
    states: Vec<State>,
    by_id: HashMap<Id, Vec<usize>>,
}

pub(super) struct Target {
    pub node: Node,
    /// The name that the resource has when the patch meets it, if that is certain.
    pub name: Option<String>,
    /// Whether it would no longer match once another patch has met the resource.
    pub reads_history: bool,
}

impl Targets {
    /// Adds a resource in the order of the patches. `after` is `None` if it is deleted.
    pub fn add(&mut self, turn: usize, before: &Resource, after: Option<&Resource>) {
        self.add_state(State { turn, is_patched: false, resource: before.clone() }, before);
        if let Some(mut resource) = after.cloned() {
            // Each JSON patch adds to the history. No selector can equal a list of names.
            if !resource.root.is(&before.root) {
                resource.set_annotation(PREVIOUS_NAMES, ",");
            }
            self.add_state(State { turn, is_patched: true, resource }, before);
        }
    }

    /// A target matches the oldest and the current name, and likewise the namespace.
    fn add_state(&mut self, state: State, before: &Resource) {
        let oldest = before.earlier_ids().next();
        let names = [state.resource.name(), oldest.map_or(before.name(), |id| id.name)];
        let oldest_namespace = oldest.map_or(before.effective_namespace(), |id| id.namespace);
        for name in names {
            for namespace in [None, Some(state.resource.effective_namespace()), Some(oldest_namespace)] {
                let states = self.by_id.entry(id(&state.resource, name, namespace)).or_default();
                states.extend(Some(self.states.len()).filter(|new| states.last() != Some(new)));
            }
        }
        self.states.push(state);
    }

    /// The other resources that such a target would meet at this turn.
    fn rivals(&self, turn: usize, id: &Id) -> impl Iterator<Item = &Resource> + Clone + use<'_> {
        let states = self.by_id.get(id).into_iter().flatten().map(|&index| &self.states[index]);
        states.filter(move |state| state.turn != turn && state.is_patched == (state.turn < turn)).map(|it| &it.resource)
    }

    /// `None` if no target tells the resource from another.
    ///
    /// The namespace is left out where it can be, since Helm and Flux set it at other times than `helm template` does.
    pub fn of(&self, turn: usize, resource: &Resource, was_selected_by_namespace: bool) -> Option<Target> {
        let (name, version) = (resource.name(), resource.api_version());
        let has_namesake = self.rivals(turn, &id(resource, name, None)).next().is_some();
        let namespace = Some(resource.effective_namespace())
            .filter(|&namespace| namespace != Resource::NO_NAMESPACE && (was_selected_by_namespace || has_namesake));
        let rivals = self.rivals(turn, &id(resource, name, namespace));
        let in_group = |rival: &&Resource| rival.api_version().group == version.group;
        let in_version = |rival: &&Resource| rival.api_version().version == version.version;

        let mut node = Node::map();
        if !version.group.is_empty() {
            // No two groups differ only where one has a dot.
            node.set("group", escaped(version.group).replace("\\.", "."));
        } else if !rivals.clone().all(|rival| in_group(&rival)) {
            node.set("group", "^$");
        }
        if !rivals.clone().filter(in_group).all(|rival| in_version(&rival)) {
            node.set("version", escaped(version.version));
        }
        node.set("kind", escaped(resource.kind()));
        let stem = name_without_hash(resource);
        let with_optional_hash = |stem: &str| format!("{}({})?", escaped(stem), &name[stem.len()..]);
        node.set("name", stem.map_or_else(|| escaped(name), with_optional_hash));
        namespace.into_iter().for_each(|namespace| node.set("namespace", escaped(namespace)));

        let mut requirements: [Vec<String>; 2] = Default::default();
        for rival in rivals.filter(in_group).filter(in_version) {
            let (selector, requirement) = requirement_against(resource, rival)?;
            if !requirements[selector].contains(&requirement) {
                requirements[selector].push(requirement);
            }
        }
        let reads_history = requirements[1].iter().any(|requirement| requirement.contains(PREVIOUS_NAMES));
        for ((_, field), requirements) in SELECTORS.into_iter().zip(requirements).filter(|(_, all)| !all.is_empty()) {
            node.set(field, requirements.join(","));
        }
        Some(Target { node, name: stem.is_none().then(|| name.to_owned()), reads_history })
    }
}

fn id(resource: &Resource, name: &str, namespace: Option<&str>) -> Id {
    (resource.kind().to_owned(), name.to_owned(), namespace.map(str::to_owned))
}

/// A requirement that `resource` meets and `rival` does not, and the index of its selector in [`SELECTORS`].
fn requirement_against(resource: &Resource, rival: &Resource) -> Option<(usize, String)> {
    let shown = masked(&resource.root);
    let mut candidates = Vec::new();
    for (selector, (field, _)) in SELECTORS.into_iter().enumerate() {
        let [own, shown, other] =
            [&resource.root, &shown, &rival.root].map(|it| it.view().get_path(&["metadata", field]));
        let absent = other.into_iter().flat_map(NodeRef::fields).map(|(key, _)| (key, format!("!{key}")));
        let short = own.into_iter().flat_map(NodeRef::fields).filter(|(key, value)| {
            let is_shown = HISTORY.contains(key) || shown.and_then(|shown| shown.get(key)) == Some(*value);
            is_shown && value.text().len() <= MAX_SELECTOR_VALUE && !value.text().contains(',')
        });
        for (key, requirement) in absent.chain(short.map(|(key, value)| (key, format!("{key}={}", value.text())))) {
            let separates = |it: LabelSelector| it.matches(own) && !it.matches(other);
            let is_history = HISTORY.contains(&key);
            if (is_history || !is_bookkeeping(key)) && LabelSelector::parse(&requirement).is_ok_and(separates) {
                // A history that only says which of two namesakes was patched first is the last resort.
                candidates.push((is_history == (rival.name() == resource.name()), selector, requirement));
            }
        }
    }
    candidates.into_iter().min().map(|(_, selector, requirement)| (selector, requirement))
}

/// The name that patches meet, if the resource is a generated one from a finished build.
fn name_without_hash(resource: &Resource) -> Option<&str> {
    let (stem, hash) = resource.name().rsplit_once('-')?;
    let is_hash = hash.len() == HASH_LENGTH && hash.chars().all(|character| HASH_ALPHABET.contains(character));
    (is_hash && matches!(resource.kind(), "ConfigMap" | "Secret")).then_some(stem)
}

/// A regular expression for just this text. `regex_syntax::escape` would also escape the `-` that most names have.
fn escaped(text: &str) -> String {
    text.split('-').map(regex_syntax::escape).collect::<Vec<_>>().join("-")
}
