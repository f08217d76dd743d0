//! Follows the change log, to tell which parts of a patched resource are still the base's.

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;

use crate::edit::{Change, ChangeKind};
use crate::path::{Path, Selector, Step};

/// How a value came from the one that the base has in its place.
#[derive(Default)]
pub(super) enum Trace {
    #[default]
    Untouched,
    /// The base's map. A key that is not listed is untouched.
    Map(HashMap<String, Trace>),
    List(ListTrace),
    /// A patch has written or removed all of it.
    Written(Intent),
}

/// What becomes of the parts that the base gains later, in a value that a patch has written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    /// The patch asks for them to go.
    Replace,
    /// It does not, so they must stay or stop the build.
    Keep,
}

pub(super) struct ListTrace {
    /// For each item, its index in the base's list unless it is new.
    pub items: Vec<(Option<usize>, Trace)>,
    /// The field by which the log names items.
    pub key_field: Option<String>,
}

impl Trace {
    /// Notes a change. `base` is the value that this trace started from.
    pub fn follow(&mut self, base: NodeRef<'_>, change: &Change, intent: Intent) {
        self.follow_steps(base, &Vec::from_iter(change.path.steps()), &change.kind, intent);
    }

    fn follow_steps(&mut self, base: NodeRef<'_>, steps: &[Step<'_>], kind: &ChangeKind, intent: Intent) {
        match steps.split_first() {
            None => *self = Self::Written(intent),
            Some(_) if matches!(self, Self::Written(_)) => {}
            Some((Step::Document(_), _)) => *self = Self::Written(Intent::Keep),
            Some((&Step::Key(key), rest)) => match (self.field_mut(key), base.get(key)) {
                (Some(field), Some(base)) => field.follow_steps(base, rest, kind, intent),
                (Some(field), None) => *field = Self::Written(intent),
                (None, _) => {}
            },
            Some((&Step::Item { index, label }, rest)) => {
                let Some(list) = self.list_mut(base.len()) else { return };
                if list.key_field.is_none() {
                    list.key_field = label.and_then(Selector::parse).map(|selector| selector.field().to_owned());
                }
                let items = &mut list.items;
                match Some(kind).filter(|_| rest.is_empty()) {
                    Some(ChangeKind::Insert { .. }) => {
                        items.insert(index.min(items.len()), (None, Self::Written(intent)))
                    }
                    _ if index >= items.len() => {}
                    Some(ChangeKind::Remove { .. }) => _ = items.remove(index),
                    Some(&ChangeKind::Move { from }) => {
                        let item = items.remove(from.min(items.len() - 1));
                        items.insert(index, item);
                    }
                    _ => {
                        let (origin, item) = &mut items[index];
                        if let Some(base) = origin.and_then(|origin| base.item(origin)) {
                            item.follow_steps(base, rest, kind, intent);
                        }
                    }
                }
            }
        }
    }

    /// The trace of a field, unless a patch has written this whole map.
    pub fn field_mut(&mut self, key: &str) -> Option<&mut Self> {
        if matches!(self, Self::Untouched) {
            *self = Self::Map(HashMap::default());
        }
        let Self::Map(fields) = self else { return None };
        Some(fields.entry(key.to_owned()).or_default())
    }

    fn list_mut(&mut self, length: usize) -> Option<&mut ListTrace> {
        if matches!(self, Self::Untouched) {
            let items = (0..length).map(|index| (Some(index), Self::Untouched)).collect();
            *self = Self::List(ListTrace { items, key_field: None });
        }
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn field(&self, key: &str) -> &Self {
        match self {
            Self::Map(fields) => fields.get(key).unwrap_or(&Self::Untouched),
            other => other,
        }
    }

    /// Where the base has the value that is now at `path`, and its trace. `None` if a patch has written it. A path into a
    /// string leads to that string.
    pub fn origin_of(&self, path: &Path) -> Option<(Path, &Self)> {
        let (mut origin, mut trace) = (Path::default(), self);
        for step in path.steps() {
            let step = match (step, trace) {
                (Step::Document(_), _) => break,
                (Step::Item { index, .. }, Self::List(list)) => {
                    let Some((index, item)) = list.items.get(index) else { break };
                    trace = item;
                    Step::Item { index: (*index)?, label: None }
                }
                (Step::Key(key), _) => {
                    trace = trace.field(key);
                    step
                }
                (Step::Item { .. }, _) => step.unlabelled(),
            };
            origin.push(step);
        }
        (!matches!(trace, Self::Written(_))).then_some((origin, trace))
    }
}
