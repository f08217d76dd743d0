//! The fields by which a patch has selected a resource or an item. The export must test them, as it selects by name and index.

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;
use krm_fn::yaml::Node;

use crate::config::{Patch, Selection};
use crate::engine::Application;
use crate::patch::ListBasis;
use crate::path::{ListStep, Path, Pointer, Selector, Step, Syntax};

/// The labels and annotations that a patch's `target` and `exclude` read in a resource.
pub(super) fn selected_labels(patch: &Patch, resource: &Resource) -> Vec<Path> {
    let targets = if let Selection::Targets(targets) = &patch.selection { &targets[..] } else { &[] };
    let all = targets.iter().map(|(target, _)| target).chain(&patch.exclude);
    let of_kind = all.filter(|target| target.kind.source().is_none() || target.kind.matches(resource.kind()));
    let selectors = of_kind.flat_map(|target| [("labels", &target.labels), ("annotations", &target.annotations)]);
    selectors.flat_map(|(field, it)| it.keys().map(move |key| Path::of_keys(&["metadata", field, key]))).collect()
}

/// The merge keys that one patch has used in one resource, by the name of the list.
pub(super) struct MergeKeys<'a>(HashMap<&'a str, HashSet<&'a [String]>>);

impl<'a> MergeKeys<'a> {
    pub fn of(application: &'a Application) -> Self {
        let mut keys: HashMap<_, HashSet<_>> = HashMap::default();
        for list in &application.lists {
            if let ListBasis::Key(parts, _) = &list.basis {
                keys.entry(super::diff::field_name(&list.path)).or_default().insert(&parts[..]);
            }
        }
        Self(keys)
    }

    /// The fields by which an item of this list was found: the parts of its merge key, and those that the selectors of
    /// the operation `cause` name.
    pub fn fields_for(&self, list: &Path, cause: &Node) -> Vec<String> {
        let name = if let Some(Step::Key(name)) = list.last() { name } else { "" };
        let mut fields: Vec<_> = self.0.get(name).into_iter().flatten().flat_map(|parts| parts.to_vec()).collect();
        let pointers = ["path", "from"].into_iter().filter_map(|member| cause.get("op").and(cause.get(member)));
        for pointer in pointers.filter_map(|text| Pointer::parse(text.text(), Syntax::WithSelectors).ok()) {
            let in_list = pointer.steps.windows(2).filter(|pair| pair[0] == name || may_be_list(&pair[0], name));
            let conditions = in_list.filter_map(|pair| Selector::parse(&pair[1])).flat_map(Selector::conditions);
            fields.extend(conditions.map(|condition| condition.field.to_owned()));
        }
        fields
    }
}

/// Whether a step that names no one key may lead to the list under `name`, which is empty for a list in a list.
fn may_be_list(step: &str, name: &str) -> bool {
    ListStep::of(step).is_some() && (name.is_empty() || Selector::parse(step).is_none_or(|it| it.fits_key(name)))
}
