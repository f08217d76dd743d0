//! Decides which violations of a patched resource are new, and which change brought each about.

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;
use krm_fn::yaml::Node;

use super::history::{Trace, trace};
use super::violation::{Reason, Violation};
use super::{Validator, has_same_type};
use crate::edit::{Change, ChangeKind};
use crate::path::{Path, Step};
use crate::schema::with_any_item;

/// How many intermediate states of one resource are checked. After that, blame goes by paths alone.
const MAX_REPLAYS: usize = 128;

/// A violation that a patch is to blame for.
pub(crate) struct Finding {
    pub violation: Violation,
    /// The index of the change that brought it about.
    pub change: usize,
    /// For an unknown field: whether the input had it too, with another value.
    pub was_in_input: bool,
}

/// What tells one violation from another, wherever its item is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    /// The keys since the last item.
    keys: Path,
    reason: Reason,
    detail: String,
    /// A map or list counts only in an unknown field: elsewhere it changes with every field in it.
    value: Option<Node>,
}

impl Signature {
    fn of(violation: &Violation) -> Self {
        let steps: Vec<_> = violation.path.steps().collect();
        let keys = steps.rsplit(|step| matches!(step, Step::Item { .. })).next().unwrap_or_default();
        let is_unknown = violation.reason == Reason::UnknownField;
        Self {
            keys: keys.iter().copied().collect(),
            reason: violation.reason,
            detail: violation.detail.to_string(),
            value: violation.value.clone().filter(|value| is_unknown || value.kind().is_scalar()),
        }
    }
}

/// The paths of a resource's violations, by signature.
type Violations = HashMap<Signature, Vec<Path>>;

fn by_signature(violations: &[Violation]) -> Violations {
    let mut paths = Violations::default();
    violations.iter().for_each(|found| paths.entry(Signature::of(found)).or_default().push(found.path.clone()));
    paths
}

/// A resource, and the changes that turned the input into it.
#[derive(Clone, Copy)]
pub(crate) struct Patched<'a> {
    pub before: &'a Resource,
    pub after: &'a Resource,
    pub changes: &'a [&'a Change],
}

impl Validator<'_> {
    /// Those of `violations`, which [`Validator::check`] found in the result, that the input did not have.
    pub fn blame(&mut self, patched: Patched<'_>, violations: Vec<Violation>) -> Vec<Finding> {
        let Patched { before, after, changes } = patched;
        let keeps_type = has_same_type(before, after);
        let in_input = if keeps_type { self.check(before, Some(after)) } else { Vec::new() };
        let paths_in_input = |reason| -> HashSet<_> {
            in_input.iter().filter(|old| old.reason == reason).map(|old| with_any_item(&old.path)).collect()
        };
        let (unknown, missing) = (paths_in_input(Reason::UnknownField), paths_in_input(Reason::Required));
        let is_old = |violation: &Violation| violation.value.is_none() && is_inside(&violation.path, &missing);
        let traced = violations.into_iter().filter(|violation| !is_old(violation));
        let traced = traced.map(|violation| (trace(&violation.path, changes), violation));
        let new = without_old(traced.collect(), &in_input, changes);
        let mut replay = Replay { validator: self, patched, states: HashMap::default() };
        let finding = |(trace, violation): (Trace, Violation)| {
            let change = match trace.written_by {
                Some(writer) if keeps_type && violation.depends_on_value_alone() => writer,
                writer => replay.first_change_with(&violation).or(writer).unwrap_or(changes.len().saturating_sub(1)),
            };
            let is_in_new_item =
                matches!(changes[change].kind, ChangeKind::Insert { .. }) && trace.earlier_path.is_none();
            let was_in_input = !is_in_new_item && unknown.contains(&with_any_item(&violation.path));
            Finding { violation, change, was_in_input }
        };
        let findings = new.into_iter().map(finding).collect();
        // Only the rules that the result was not checked by are of interest.
        self.take_skipped_rules();
        findings
    }
}

/// Whether only keys lead to `path` from one of `holders`. An input with no `spec` lacks all that a `spec` needs.
fn is_inside(path: &Path, holders: &HashSet<Path>) -> bool {
    let path_with_any_item = with_any_item(path);
    let last_item = path.steps().enumerate().filter(|(_, step)| matches!(step, Step::Item { .. })).last();
    let first = last_item.map_or(1, |(index, _)| index + 2);
    (first..path.depth()).any(|depth| holders.contains(&path_with_any_item.prefix(depth)))
}

/// Each violation of the input excuses one of the result: the one in the same field, else one that is like it.
fn without_old(
    mut traced: Vec<(Trace, Violation)>,
    in_input: &[Violation],
    changes: &[&Change],
) -> Vec<(Trace, Violation)> {
    let mut unmatched: HashMap<Signature, usize> = HashMap::default();
    let mut at_path = HashSet::default();
    for old in in_input {
        *unmatched.entry(Signature::of(old)).or_default() += 1;
        at_path.insert((Signature::of(old), old.path.clone()));
    }
    let mut take = |signature: &Signature| {
        unmatched.get_mut(signature).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    traced.retain(|(trace, violation)| {
        let signature = Signature::of(violation);
        let is_same = trace.earlier_path.clone().is_some_and(|path| at_path.contains(&(signature.clone(), path)));
        !(is_same && take(&signature))
    });
    traced.retain(|(trace, violation)| {
        let is_written_alone = trace.written_by.is_some_and(|writer| {
            changes[writer].path.depth() >= violation.path.depth()
                && matches!(violation.path.last(), Some(Step::Key(_)))
        });
        is_written_alone || !take(&Signature::of(violation))
    });
    traced
}

/// Finds out when a violation appeared, by checking the resource as it was between changes.
struct Replay<'r, 'v> {
    validator: &'r mut Validator<'v>,
    patched: Patched<'r>,
    /// The violations after each number of changes that has been tried.
    states: HashMap<usize, Violations>,
}

impl Replay<'_, '_> {
    /// Searches from the end, so that a violation which came, went and came back is blamed on its return.
    fn first_change_with(&mut self, violation: &Violation) -> Option<usize> {
        let mut present = self.patched.changes.len();
        let (mut absent, mut stride) = (present.saturating_sub(1), 1);
        while absent > 0 && self.has(violation, absent)? {
            (present, absent) = (absent, absent.saturating_sub(stride));
            stride += stride / 2 + usize::from(self.patched.changes.len() - absent > 16);
        }
        while present - absent > 1 {
            let middle = absent.midpoint(present);
            if self.has(violation, middle)? { present = middle } else { absent = middle }
        }
        Some(absent)
    }

    /// Whether the resource had the violation after this many changes.
    fn has(&mut self, violation: &Violation, count: usize) -> Option<bool> {
        let (signature, changes) = (Signature::of(violation), self.patched.changes);
        Some(match trace(&violation.path, &changes[count..]).earlier_path {
            Some(path) => self.state(count)?.get(&signature).is_some_and(|paths| paths.contains(&path)),
            None => {
                let mut number_after = |count| Some(self.state(count)?.get(&signature).map_or(0, Vec::len));
                number_after(count)? >= number_after(changes.len())?.max(1)
            }
        })
    }

    fn state(&mut self, count: usize) -> Option<&Violations> {
        if !self.states.contains_key(&count) && self.states.len() < MAX_REPLAYS {
            let mut resource = self.patched.before.clone();
            self.patched.changes[..count].iter().for_each(|change| change.apply(&mut resource.root));
            let is_final_type = has_same_type(&resource, self.patched.after);
            let violations = if is_final_type { self.validator.check(&resource, None) } else { Vec::new() };
            self.states.insert(count, by_signature(&violations));
        }
        self.states.get(&count)
    }
}
