//! Chooses the values by which a `test` recognizes an item of a list.

use std::cell::OnceCell;

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;

use crate::path::{Path, Step, label_of};
use crate::schema::{Identity, default_of_key};

/// An item without a key is recognized by this many of its values, or by more if those do not tell it apart.
const VALUES_WITHOUT_KEY: usize = 3;
/// A longer text makes a patch hard to read.
const MAX_TEXT_LENGTH: usize = 200;
/// Fields that change with each release, which must not stop the build.
const RELEASE_FIELDS: [&str; 5] = ["image", "tag", "newTag", "digest", "version"];

/// A scalar, and its path within an item.
pub(super) type Leaf<'n> = (Path, NodeRef<'n>);

pub(super) struct ItemKeys<'n> {
    list: NodeRef<'n>,
    /// The fields that are a key where an item has them. One may be nested, as `metadata.name` is.
    fields: Vec<&'n str>,
    identity: Option<&'static Identity>,
    /// For each leaf, the items that have it.
    holders: OnceCell<HashMap<Leaf<'n>, Vec<usize>>>,
}

impl<'n> ItemKeys<'n> {
    /// `name` is the list's field, and `key_field` the one by which the log names its items.
    pub fn new(list: NodeRef<'n>, name: &str, key_field: Option<&'n str>) -> Self {
        let identity = Identity::of_list(name, list);
        let first_part = identity.and_then(|identity| identity.parts.first().copied());
        let fields = key_field.filter(|field| default_of_key(field).is_none()).into_iter().chain(first_part);
        Self { list, fields: fields.chain(["name"]).collect(), identity, holders: OnceCell::new() }
    }

    pub fn has_key(&self, index: usize) -> bool {
        self.list.item(index).is_some_and(|item| leaves(item).iter().any(|(path, _)| self.is_key(path)))
    }

    /// The parts of an item's identity, each with whether it matters that the item lacks it.
    pub fn identity_parts<'p>(&self, item: NodeRef<'_>) -> impl Iterator<Item = (&'p str, bool)> + use<'p> {
        let identity = self.identity.filter(|identity| identity.is_present_in(item));
        identity.into_iter().flat_map(|it| it.parts.iter().map(|&part| (part, !it.is_for_any_list())))
    }

    /// Values of the item at `index` that no other item has all of, if there are any that `may_show` allows.
    pub fn of(&self, index: usize, may_show: impl Fn(&Leaf<'n>) -> bool) -> Option<Vec<Leaf<'n>>> {
        let all = leaves(self.list.item(index)?).into_iter();
        let (mut chosen, mut others): (Vec<_>, Vec<_>) = all.partition(|(path, _)| self.is_key(path));
        chosen.retain(&may_show);
        let key_is_unique = || label_of(self.list, index, self.fields.iter().copied()).is_some();
        if !chosen.is_empty() && key_is_unique() {
            return Some(chosen);
        }
        others.retain(|leaf| is_lasting(leaf) && may_show(leaf));
        others.sort_by_cached_key(|leaf| (self.holders_of(leaf).len(), leaf.0.depth()));
        let mut others = others.into_iter();
        if chosen.is_empty() {
            chosen.extend(others.by_ref().take(VALUES_WITHOUT_KEY));
        }
        while self.fits_another(index, &chosen)? {
            chosen.push(others.next()?);
        }
        Some(chosen)
    }

    fn is_key(&self, path: &Path) -> bool {
        let is_field =
            |field: &&str| path.steps().eq([Step::Key(field)]) || path.steps().eq(field.split('.').map(Step::Key));
        self.fields.iter().any(is_field)
    }

    /// `None` if there are no leaves.
    fn fits_another(&self, index: usize, leaves: &[Leaf<'n>]) -> Option<bool> {
        let fewest = leaves.iter().map(|leaf| self.holders_of(leaf)).min_by_key(|holders| holders.len())?;
        let has_all = |other: &usize| leaves.iter().all(|leaf| self.holders_of(leaf).binary_search(other).is_ok());
        Some(fewest.iter().filter(|&&other| other != index).any(has_all))
    }

    fn holders_of(&self, leaf: &Leaf<'n>) -> &[usize] {
        let holders = self.holders.get_or_init(|| {
            let mut holders: HashMap<_, Vec<_>> = HashMap::default();
            for (index, item) in self.list.items().enumerate() {
                leaves(item).into_iter().for_each(|leaf| holders.entry(leaf).or_default().push(index));
            }
            holders
        });
        holders.get(leaf).map_or(&[], Vec::as_slice)
    }
}

/// The scalars at a dotted field, which may lead through lists.
pub(super) fn leaves_at<'n>(item: NodeRef<'n>, field: &str) -> Vec<Leaf<'n>> {
    let is_at_field = |(path, _): &Leaf<'n>| {
        let keys = path.steps().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
        keys.flat_map(|key| key.split('.')).eq(field.split('.'))
    };
    leaves(item).into_iter().filter(is_at_field).collect()
}

/// The path to the first key of a dotted field that an item lacks.
pub(super) fn first_missing_key(item: NodeRef<'_>, field: &str) -> Option<Path> {
    let (mut path, mut value) = (Path::default(), item);
    for key in field.split('.').filter(|key| !key.is_empty()) {
        path.push(Step::Key(key));
        match value.is_map().then(|| value.get(key))? {
            Some(child) => value = child,
            None => return Some(path),
        }
    }
    None
}

fn leaves(item: NodeRef<'_>) -> Vec<Leaf<'_>> {
    fn collect<'n>(value: NodeRef<'n>, path: &mut Path, leaves: &mut Vec<Leaf<'n>>) {
        leaves.extend(value.as_text().filter(|_| !value.is_null()).map(|_| (path.clone(), value)));
        for (step, child) in super::children(value) {
            path.push(step);
            collect(child, path, leaves);
            path.pop();
        }
    }
    let mut leaves = Vec::new();
    collect(item, &mut Path::default(), &mut leaves);
    leaves
}

/// Whether a value is short, and likely to stay while its item does. SOPS writes new ciphertext on each encryption.
fn is_lasting((path, value): &Leaf<'_>) -> bool {
    let is_release = path.steps().any(|step| matches!(step, Step::Key(key) if RELEASE_FIELDS.contains(&key)));
    let text = value.text();
    !is_release && text.len() <= MAX_TEXT_LENGTH && !text.contains('\n') && !text.starts_with("ENC[")
}
