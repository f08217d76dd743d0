//! Finds the resources that a target may match, so that cost follows the matches and not resources times patches.
//!
//! Entries are never removed, so a result may include resources that no longer match. The caller checks each one.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::iter::repeat;

use krm_fn::yaml::NodeRef;
use krm_fn::{EarlierId, Resource};

use super::candidates::{Candidates, fewest, listed};
use super::header::Header;
use super::labels::LabelSelector;
use super::pattern::{End, Pattern};
use super::postings::{ByAffix, BySubstring, Facet, Postings, WINDOW};
use super::selector::Target;
use super::subject::Subject;
use crate::path::{Path, Step};

/// A part of a resource's identity.
#[derive(Clone, Copy)]
enum IdPart {
    Name,
    Kind,
    Namespace,
}

impl IdPart {
    /// Names come first, because they usually narrow the search enough by themselves.
    const ALL: [Self; 3] = [Self::Name, Self::Kind, Self::Namespace];

    fn pick<T>(self, kind: T, name: T, namespace: T) -> T {
        match self {
            Self::Kind => kind,
            Self::Name => name,
            Self::Namespace => namespace,
        }
    }

    fn of(self, id: EarlierId<'_>) -> &str {
        self.pick(id.kind, id.name, id.namespace)
    }
}

const ENDS: [End; 2] = [End::Start, End::Finish];

/// Each part is built when a target first needs it.
#[derive(Default)]
pub(crate) struct Index {
    /// For each [`IdPart`].
    ids: [OnceCell<Postings>; 3],
    /// For each [`IdPart`] and [`End`].
    affixes: [[OnceCell<ByAffix>; 2]; 3],
    /// For each [`IdPart`].
    substrings: [OnceCell<BySubstring>; 3],
    /// How many patterns so far have had no prefix or suffix that narrows the search.
    substring_searches: Cell<usize>,
    kinds: OnceCell<BTreeSet<String>>,
    labels: OnceCell<Postings>,
    annotations: OnceCell<Postings>,
}

impl Index {
    pub fn for_target(&self, target: &Target, subjects: &[Subject]) -> Vec<usize> {
        fewest(self.options(target, subjects)).unwrap_or_else(|| (0..subjects.len()).collect())
    }

    /// The same, where only the matches among `wanted` count.
    pub fn for_target_among(&self, target: &Target, wanted: &[usize], subjects: &[Subject]) -> Vec<usize> {
        fewest([listed([wanted])].into_iter().chain(self.options(target, subjects))).unwrap_or_default()
    }

    fn options<'a>(&'a self, target: &'a Target, subjects: &'a [Subject]) -> impl Iterator<Item = Candidates<'a>> {
        let by_id = move |part: IdPart| {
            let pattern = part.pick(&target.kind, &target.name, &target.namespace);
            let exact = pattern.as_exact().map(|text| listed([self.with_id(part, text, subjects)]));
            exact.into_iter().chain(ENDS.into_iter().filter_map(move |end| {
                let affixes = pattern.affixes(end)?;
                let add = |index: &mut ByAffix, text: &str, resource| index.add(end, text, resource);
                let index = self.affixes[part as usize][end as usize].get_or_init(|| of_all_ids(part, subjects, add));
                Some(listed(affixes.into_iter().flat_map(move |affix| index.get(end, affix))))
            }))
        };
        let by_labels = by_selector(&self.labels, "labels", &target.labels, subjects);
        let by_annotations = by_selector(&self.annotations, "annotations", &target.annotations, subjects);
        let by_substring = move |part: IdPart| {
            self.by_substring(part, part.pick(&target.kind, &target.name, &target.namespace), subjects)
        };
        let by_ids = IdPart::ALL.into_iter().flat_map(by_id).chain(IdPart::ALL.into_iter().flat_map(by_substring));
        by_labels.chain(by_annotations).chain(by_ids)
    }

    fn by_substring<'a>(&'a self, part: IdPart, pattern: &Pattern, subjects: &[Subject]) -> Vec<Candidates<'a>> {
        /// Building this index costs about as much as trying so many patterns on every resource.
        const SCANS_BEFORE_INDEXING: usize = 8;
        let sets = pattern.inner_literals();
        if sets.is_empty() || self.substring_searches.replace(self.substring_searches.get() + 1) < SCANS_BEFORE_INDEXING
        {
            return Vec::new();
        }
        let index = self.substrings[part as usize].get_or_init(|| {
            let ids = subjects.iter().zip(0..).flat_map(|(subject, resource)| subject.all_ids().zip(repeat(resource)));
            BySubstring::new(ids.map(|(id, resource)| (part.of(id), resource)))
        });
        let ends = sets
            .iter()
            .filter(|set| set.iter().any(|literal| literal.len() > WINDOW))
            .map(|set| set.iter().map(|literal| literal[literal.len().saturating_sub(WINDOW)..].to_vec()).collect());
        // Long literals often differ only at their ends.
        let sets = sets.iter().cloned().chain(ends);
        sets.map(|set| listed(set.into_iter().flat_map(move |literal| index.get(&literal)))).collect()
    }

    pub fn for_header(&self, header: &Header, subjects: &[Subject]) -> Vec<usize> {
        let option = |part: IdPart| {
            let text = part.pick(&header.kind, &header.name, &header.namespace).as_deref()?;
            let others =
                matches!(part, IdPart::Namespace).then(|| self.with_id(part, Resource::NO_NAMESPACE, subjects));
            Some(listed(others.into_iter().chain([self.with_id(part, text, subjects)])))
        };
        fewest(IdPart::ALL.into_iter().filter_map(option)).unwrap_or_else(|| (0..subjects.len()).collect())
    }

    pub fn named(&self, name: &str, subjects: &[Subject]) -> &[usize] {
        self.with_id(IdPart::Name, name, subjects)
    }

    /// Every kind that a resource has or has had.
    pub fn kinds(&self, subjects: &[Subject]) -> &BTreeSet<String> {
        let add =
            |kinds: &mut BTreeSet<String>, kind: &str, _| _ = kinds.contains(kind) || kinds.insert(kind.to_owned());
        self.kinds.get_or_init(|| of_all_ids(IdPart::Kind, subjects, add))
    }

    pub fn note_rename(&mut self, subject: &Subject, resource: usize) {
        self.kinds.get_mut().into_iter().for_each(|kinds| _ = kinds.insert(subject.resource.kind().to_owned()));
        for part in IdPart::ALL {
            let text = part.of(subject.current_id());
            self.ids[part as usize].get_mut().into_iter().for_each(|ids| ids.add(Facet::Id(text), resource));
            self.substrings[part as usize].get_mut().into_iter().for_each(|index| index.add(text, resource));
            for (end, index) in ENDS.into_iter().zip(&mut self.affixes[part as usize]) {
                index.get_mut().into_iter().for_each(|index| index.add(end, text, resource));
            }
        }
    }

    /// Notes the labels and annotations that a change at `path` may have brought.
    pub fn note_change(&mut self, subject: &Subject, resource: usize, path: &Path) {
        let mut steps = path.steps();
        if steps.next().is_some_and(|step| step != Step::Key("metadata")) {
            return;
        }
        let (changed_map, changed_key) = (steps.next(), steps.next());
        for (field, postings) in [("labels", &mut self.labels), ("annotations", &mut self.annotations)] {
            let map = subject
                .resource
                .root
                .view()
                .get_path(&["metadata", field])
                .filter(|_| changed_map.is_none_or(|map| map == Step::Key(field)));
            let Some((map, postings)) = map.zip(postings.get_mut()) else { continue };
            match changed_key {
                Some(Step::Key(key)) => {
                    postings.add_pairs(map.get(key).map(|value| (key, value)).into_iter(), resource)
                }
                _ => postings.add_pairs(map.fields(), resource),
            }
        }
    }

    fn with_id(&self, part: IdPart, text: &str, subjects: &[Subject]) -> &[usize] {
        let add = |ids: &mut Postings, text: &str, resource| ids.add(Facet::Id(text), resource);
        self.ids[part as usize].get_or_init(|| of_all_ids(part, subjects, add)).get(Facet::Id(text))
    }
}

fn of_all_ids<T: Default>(part: IdPart, subjects: &[Subject], add: impl Fn(&mut T, &str, usize)) -> T {
    let mut built = T::default();
    for (resource, subject) in subjects.iter().enumerate() {
        subject.all_ids().for_each(|id| add(&mut built, part.of(id), resource));
    }
    built
}

fn by_selector<'a>(
    postings: &'a OnceCell<Postings>,
    field: &'static str,
    selector: &'a LabelSelector,
    subjects: &'a [Subject],
) -> impl Iterator<Item = Candidates<'a>> {
    let build = move || {
        let mut postings = Postings::default();
        for (resource, subject) in subjects.iter().enumerate() {
            let pairs = subject.resource.root.view().get_path(&["metadata", field]);
            postings.add_pairs(pairs.into_iter().flat_map(NodeRef::fields), resource);
        }
        postings
    };
    selector.required().map(move |(key, values)| {
        let postings = postings.get_or_init(build);
        match values {
            [] => listed([postings.get(Facet::Key(key))]),
            values => listed(values.iter().map(move |value| postings.get(Facet::Pair(key, value)))),
        }
    })
}

#[cfg(test)]
mod tests {
    use krm_fn::ResourceList;

    use super::*;
    use crate::target::Role;

    #[test]
    fn a_target_is_tried_only_on_what_its_narrowest_field_allows() {
        let few = "
{kind: Service, metadata: {name: web, labels: {tier: front}}}
--- {kind: Service, metadata: {name: web-2, namespace: shop, annotations: {note: a}}}
--- {kind: Secret, metadata: {name: db, labels: {tier: back}}}";
        let text = few.to_owned() + &"\n--- {kind: Pod, metadata: {name: worker, labels: {app: x}}}".repeat(40);
        let subject = |resource| Subject { resource, role: Role::Ordinary, renamed_from: Vec::new() };
        let subjects: Vec<_> = ResourceList::parse(text).unwrap().items.into_iter().map(subject).collect();
        let (pattern, selector) = (|text| Pattern::regex(text).unwrap(), |text| LabelSelector::parse(text).unwrap());
        let index = Index::default();
        for (target, candidates) in [
            (Target { kind: pattern("Service"), ..Target::default() }, &[0, 1][..]),
            (
                Target { kind: pattern("Secret"), name: pattern("w.*"), labels: selector("app"), ..Target::default() },
                &[2],
            ),
            (Target { kind: pattern("Service"), name: pattern("web"), ..Target::default() }, &[0]),
            (Target { name: pattern("web.*"), ..Target::default() }, &[0, 1]),
            (Target { name: pattern(".*b"), ..Target::default() }, &[0, 2]),
            (Target { name: pattern("w.*2"), ..Target::default() }, &[1]),
            (Target { kind: pattern("Sec.*"), ..Target::default() }, &[2]),
            (Target { namespace: pattern("shop"), ..Target::default() }, &[1]),
            (Target { namespace: pattern("(shop|mall)"), ..Target::default() }, &[1]),
            (Target { labels: selector("tier"), ..Target::default() }, &[0, 2]),
            (Target { labels: selector("tier in (back, side)"), ..Target::default() }, &[2]),
            (Target { annotations: selector("note=a"), ..Target::default() }, &[1]),
        ] {
            assert_eq!(index.for_target(&target, &subjects), candidates, "{target}");
        }
        let inside = |name| index.for_target(&Target { name: pattern(name), ..Target::default() }, &subjects);
        (0..10).for_each(|_| _ = inside(".*eb-.*"));
        assert_eq!(inside(".*eb-.*"), [1]);
        assert_eq!(inside(".*(b|x).*"), [0, 1, 2]);
        assert_eq!(index.named("db", &subjects), [2]);
        assert_eq!(index.for_target(&Target::default(), &subjects).len(), subjects.len());
        let among = |kind, wanted: &[usize]| {
            index.for_target_among(&Target { kind: pattern(kind), ..Target::default() }, wanted, &subjects)
        };
        assert_eq!(among("Pod", &[1, 5]), [1, 5]);
        assert_eq!(among("Secret", &Vec::from_iter(0..30)), [2]);
    }
}
