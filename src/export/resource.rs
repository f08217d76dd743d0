//! Turns all that a run did to one resource, and all that it read there, into one JSON patch.

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;
use krm_fn::annotations::is_bookkeeping;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::guards::{Guards, KeyFields, is_secret};
use super::item_key::ItemKeys;
use super::operation::Operation;
use super::trace::{Intent, Trace};
use super::{ANNOTATIONS, Refused, children, diff, holds_annotations};
use crate::edit::{Change, ChangeKind, Purpose, own_data};
use crate::expression::Extent;
use crate::path::{Path, Step};
use crate::problem::{ExportFault, Unsupported};
use crate::redact::SecretPlaces;

/// kustomize passes numbers through a 64-bit float, in which this and larger integers lose digits.
const FIRST_ROUNDED_INTEGER: u128 = 1 << 53;

/// One resource, as the log is followed.
pub(super) struct History {
    base: Node,
    /// The base after `copies`.
    start: Node,
    trace: Trace,
    secrets: SecretPlaces,
    /// The places in the base that the result depends on.
    reads: Vec<(Path, Purpose, Extent)>,
    key_fields: KeyFields,
    /// A Secret's values that are copied within the resource, which a patch can do without holding them.
    copies: Vec<(Path, Path)>,
    destinations: PathSet,
}

/// A resource as a JSON patch meets it: kustomize's own annotations are none of its business, but their map is there.
pub(super) fn as_patched(resource: &Resource) -> Node {
    let mut root = own_data(resource).root;
    if !root.view().get_path(&ANNOTATIONS).is_some_and(NodeRef::is_map) {
        root.set_path(&ANNOTATIONS, Node::map());
    }
    root
}

impl History {
    pub fn new(before: &Resource, secrets: SecretPlaces) -> Self {
        let base = as_patched(before);
        Self {
            start: base.clone(),
            base,
            trace: Trace::Untouched,
            secrets,
            reads: Vec::new(),
            key_fields: KeyFields::default(),
            copies: Vec::new(),
            destinations: PathSet::default(),
        }
    }

    pub fn note_change(&mut self, change: &Change, intent: Intent) {
        self.trace.follow(self.start.view(), change, intent);
    }

    /// Notes by which fields each item on the way to `path` was found. `fields_for` is given the path of its list.
    pub fn note_key_fields(&mut self, path: &Path, fields_for: impl Fn(&Path) -> Vec<String>) {
        let outside_strings = path.steps().take_while(|step| !matches!(step, Step::Document(_)));
        for (depth, _) in outside_strings.enumerate().filter(|(_, step)| matches!(step, Step::Item { .. })) {
            if let Some((origin, _)) = self.trace.origin_of(&path.prefix(depth + 1)) {
                self.key_fields.entry(origin).or_default().extend(fields_for(&path.prefix(depth)));
            }
        }
    }

    pub fn writes_secret(&self, change: &Change) -> bool {
        change.kind.new_value().is_some_and(|value| is_secret(&self.secrets, &change.path, value.view()))
    }

    /// Notes that the result depends on the value that is now at `path`.
    pub fn note_read(&mut self, path: &Path, purpose: Purpose, extent: Extent) -> Result<(), Refused> {
        let Some((origin, trace)) = self.trace.origin_of(path) else { return Ok(()) };
        let is_untouched = matches!(trace, Trace::Untouched);
        if self.destinations.overlaps(&origin) {
            return if purpose == Purpose::Test { Ok(()) } else { Err((ExportFault::NeedsSecret, origin)) };
        }
        // Only a test of the whole value means that the config holds it.
        let is_partial = path.enclosing_string().is_some() || !is_untouched;
        let purpose = if is_partial { Purpose::Compute } else { purpose };
        self.reads.push((origin, purpose, if path.enclosing_string().is_some() { Extent::Value } else { extent }));
        Ok(())
    }

    /// Takes `write` as a copy of a Secret's value from `from`, if it is one between keys of the base.
    pub fn note_secret_copy(&mut self, from: &Path, write: &Change) -> Option<()> {
        let (to, _) = (keys_of(&write.path)?, keys_of(from)?);
        let value = from.find_in(self.start.view()).filter(|&value| is_secret(&self.secrets, from, value))?.to_node();
        let is_untouched = matches!(self.trace.origin_of(from), Some((_, Trace::Untouched)));
        let has_parent = self.start.view().get_path(&to[..to.len().checked_sub(1)?])?.is_map();
        if !is_untouched || !has_parent || overlap(from, &write.path) || write.kind.new_value() != Some(&value) {
            return None;
        }
        *to.iter().try_fold(&mut self.trace, |trace, key| trace.field_mut(key))? = Trace::Untouched;
        self.start.set_path(&to, value);
        self.destinations.insert(&write.path);
        self.copies.push((from.clone(), write.path.clone()));
        Some(())
    }

    /// The operations that lead to `after`, which is `None` for a resource that is deleted. There may be only tests.
    pub fn operations(mut self, after: Option<&Resource>) -> Result<Vec<Operation>, Refused> {
        let mut guards = Guards::new(&self.secrets, &self.key_fields);
        let mut keys = HashMap::default();
        // The test of a value makes those of its parts needless.
        self.reads.sort_by_key(|(path, ..)| path.depth());
        let mut seen = HashSet::default();
        for read in self.reads.iter().filter(|&read| seen.insert(read)) {
            test_read(&mut guards, self.base.view(), read, &mut keys)?;
        }
        let after = after.map(as_patched);
        if let Some(after) = after.as_ref().map(Node::view) {
            let (mut later, mut is_needed_later) = (PathSet::default(), Vec::new());
            for (from, to) in self.copies.iter().rev() {
                is_needed_later.push(later.overlaps(from));
                [from, to].into_iter().for_each(|path| later.insert(path));
            }
            for ((from, to), is_needed_later) in self.copies.iter().zip(is_needed_later.into_iter().rev()) {
                let is_needed = is_needed_later || from.find_in(after).is_some();
                let (from, to) = (from.clone(), to.clone());
                if is_needed {
                    // Where the source has gone, kustomize would copy a `null`.
                    guards.push(exists(&from));
                    guards.push(Operation::Copy { from, to });
                } else {
                    let kind = ChangeKind::Remove { old: Node::null() };
                    Change { path: from.clone(), kind, cause: Node::null() }.apply(&mut self.start);
                    guards.push(Operation::Move { from, to });
                }
            }
            diff::values(&mut guards, &Path::default(), [self.start.view(), after], &self.trace)?;
        }
        if !guards.operations.is_empty() {
            check_keys(self.base.view(), &mut Path::default())?;
            after.iter().try_for_each(|after| check_values(after.view(), &mut Path::default()))?;
        }
        Ok(guards.operations)
    }
}

#[derive(Default)]
struct PathSet {
    paths: HashSet<Path>,
    prefixes: HashSet<Path>,
}

impl PathSet {
    fn insert(&mut self, path: &Path) {
        self.paths.insert(path.clone());
        self.prefixes.extend((0..path.depth()).map(|depth| path.prefix(depth)));
    }

    /// Whether a path is in the set, or lies inside or around one that is.
    fn overlaps(&self, path: &Path) -> bool {
        self.prefixes.contains(path) || (0..=path.depth()).any(|depth| self.paths.contains(&path.prefix(depth)))
    }
}

fn overlap(a: &Path, b: &Path) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

fn keys_of(path: &Path) -> Option<Vec<&str>> {
    path.steps().map(|step| if let Step::Key(key) = step { Some(key) } else { None }).collect()
}

/// Fails where there is no such value, and does not spell it out.
fn exists(path: &Path) -> Operation {
    Operation::Move { from: path.clone(), to: path.clone() }
}

/// Tests each item on the way to a value that was read, and then the value or the first key that is missing.
fn test_read<'n>(
    guards: &mut Guards<'_>,
    base: NodeRef<'n>,
    (path, purpose, extent): &(Path, Purpose, Extent),
    keys: &mut HashMap<Path, ItemKeys<'n>>,
) -> Result<(), Refused> {
    let (mut at, mut value) = (Path::default(), base);
    for step in path.steps() {
        value = match step {
            Step::Key(key) if is_bookkeeping(key) && at == Path::of_keys(&ANNOTATIONS) => return Ok(()),
            Step::Key(key) if value.is_map() => {
                let Some(field) = value.get(key) else {
                    guards.test_absent(&at.join(step));
                    return Ok(());
                };
                field
            }
            Step::Item { index, .. } if let Some(item) = value.item(index) => {
                let keys = keys.entry(at.clone()).or_insert_with(|| ItemKeys::new(value, diff::field_name(&at), None));
                guards.test_item(&at, value, keys, index)?;
                item
            }
            _ => return guards.test(&at, value),
        };
        at.push(step);
    }
    match (extent, purpose) {
        (Extent::Presence, _) if !holds_annotations(&at) && !value.is_null() => guards.push(exists(&at)),
        (Extent::Presence, _) if !value.is_null() => {}
        (Extent::Length, _) if value.is_list() => guards.test_length(&at, value),
        (_, Purpose::Test) => guards.test_known(&at, value),
        _ => guards.test(&at, value)?,
    }
    Ok(())
}

/// A JSON patch takes the whole resource through JSON, and so fails on or changes parts that it does not name.
fn check_keys(value: NodeRef<'_>, path: &mut Path) -> Result<(), Refused> {
    let is_string = |key: NodeRef<'_>| key.kind() == Kind::String || key.is_ambiguous_bool();
    find_unsupported(value, path, &|value| value.key().filter(|&key| !is_string(key)).map(|_| Unsupported::KeyType))
}

fn check_values(value: NodeRef<'_>, path: &mut Path) -> Result<(), Refused> {
    find_unsupported(value, path, &|value| {
        let Some(number) = value.as_number() else { return value.get("<<").map(|_| Unsupported::MergeKey) };
        let digits = number.trim_start_matches('-');
        let is_integer = digits.bytes().all(|byte| byte.is_ascii_digit());
        if is_integer && !digits.parse::<u128>().is_ok_and(|size| size < FIRST_ROUNDED_INTEGER) {
            return Some(Unsupported::LargeInteger);
        }
        (!number.parse::<f64>().is_ok_and(f64::is_finite)).then_some(Unsupported::InfiniteNumber)
    })
}

fn find_unsupported(
    value: NodeRef<'_>,
    path: &mut Path,
    judge: &dyn Fn(NodeRef<'_>) -> Option<Unsupported>,
) -> Result<(), Refused> {
    if let Some(unsupported) = judge(value) {
        return Err((ExportFault::Unsupported(unsupported), path.clone()));
    }
    children(value).try_for_each(|(step, child)| {
        path.push(step);
        find_unsupported(child, path, judge)?;
        path.pop();
        Ok(())
    })
}
