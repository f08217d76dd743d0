//! Kubernetes expands `$(NAME)` only from variables that stand earlier, so a patched variable moves if it must.

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::NodeRef;

/// Which variables of a list use which, where the patch names either. Only those that it names may move.
pub(super) struct References<'r> {
    links: HashMap<usize, Links>,
    named: &'r HashSet<usize>,
}

#[derive(Default)]
struct Links {
    uses: Vec<usize>,
    used_by: Vec<usize>,
}

impl<'r> References<'r> {
    /// `None` if there are none.
    pub fn among(list: NodeRef<'_>, named: &'r HashSet<usize>, gone: &HashSet<usize>) -> Option<Self> {
        if !list.any_item((), |(), variable| names_used_by(variable).next().is_some()) {
            return None;
        }
        let is_present = |index: &usize| !gone.contains(index);
        let first_of = |name| list.find_items((), |(), item| Some(name_of(item)), name).filter(is_present).min();
        let names: HashSet<_> = named.iter().filter_map(|&index| list.item(index)).map(name_of).collect();
        let users_of_named =
            names.into_iter().flat_map(|name| list.find_items((), |(), item| names_used_by(item), name));
        let users: BTreeSet<_> = users_of_named.chain(named.iter().copied()).filter(is_present).collect();

        let mut links: HashMap<usize, Links> = HashMap::default();
        for user in users {
            let used = list.item(user).into_iter().flat_map(names_used_by).filter_map(first_of);
            for used in used.filter(|used| named.contains(&user) || named.contains(used)) {
                links.entry(user).or_default().uses.push(used);
                links.entry(used).or_default().used_by.push(user);
            }
        }
        Some(Self { links, named })
    }

    /// The variables that use or are used.
    pub fn involved(&self) -> impl Iterator<Item = usize> {
        self.links.keys().copied()
    }

    pub fn involves(&self, index: usize) -> bool {
        self.links.contains_key(&index)
    }

    fn uses(&self, index: usize) -> &[usize] {
        self.links.get(&index).map_or(&[], |links| &links.uses)
    }

    fn users(&self, index: usize) -> &[usize] {
        self.links.get(&index).map_or(&[], |links| &links.used_by)
    }

    /// Moves each named variable to just after the last that it uses, or to just before the first that uses it.
    pub fn satisfy(&self, order: Vec<usize>) -> Vec<usize> {
        let progress = |&index| (index, Progress { state: State::Ahead, unplaced_uses: self.uses(index).len() });
        let mut placing =
            Placing { references: self, progress: order.iter().map(progress).collect(), placed: Vec::new() };
        for &index in &order {
            if !self.named.contains(&index) {
                placing.bring_forward_uses_of(index);
                placing.place(index);
            } else if placing.of(index).unplaced_uses == 0 {
                placing.place(index);
            } else {
                placing.of(index).state = State::Waiting;
            }
        }
        // Variables that use each other are still waiting, and no order serves them.
        if placing.placed.len() == order.len() { placing.placed } else { order }
    }

    /// The variables that stand after one that uses them.
    pub fn used_too_early(&self, order: &[usize]) -> Vec<usize> {
        let mut passed = HashSet::default();
        let is_late = |&index: &usize| {
            passed.insert(index);
            self.users(index).iter().any(|user| passed.contains(user))
        };
        order.iter().copied().filter(is_late).collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Ahead,
    /// Its turn has come, and it follows as soon as all that it uses is placed.
    Waiting,
    /// Waiting, and so is all that it uses.
    Wanted,
    Placed,
}

#[derive(Default)]
struct Progress {
    state: State,
    unplaced_uses: usize,
}

struct Placing<'r> {
    references: &'r References<'r>,
    progress: HashMap<usize, Progress>,
    placed: Vec<usize>,
}

impl Placing<'_> {
    fn of(&mut self, index: usize) -> &mut Progress {
        self.progress.entry(index).or_default()
    }

    fn place(&mut self, index: usize) {
        let mut ready = VecDeque::from([index]);
        while let Some(index) = ready.pop_front() {
            if std::mem::replace(&mut self.of(index).state, State::Placed) == State::Placed {
                continue;
            }
            self.placed.push(index);
            for &user in self.references.users(index) {
                let progress = self.of(user);
                progress.unplaced_uses -= 1;
                if progress.unplaced_uses == 0 && matches!(progress.state, State::Waiting | State::Wanted) {
                    ready.push_back(user);
                }
            }
        }
    }

    fn bring_forward_uses_of(&mut self, user: usize) {
        let references = self.references;
        let mut pending: Vec<_> = references.uses(user).iter().rev().copied().collect();
        while let Some(index) = pending.pop() {
            if references.named.contains(&index) && matches!(self.of(index).state, State::Ahead | State::Waiting) {
                self.of(index).state = State::Wanted;
                pending.extend(references.uses(index).iter().rev());
                if self.of(index).unplaced_uses == 0 {
                    self.place(index);
                }
            }
        }
    }
}

pub(super) fn name_of(variable: NodeRef<'_>) -> &str {
    variable.get("name").map_or("", NodeRef::text)
}

/// The names in each `$(NAME)` of its value, but for its own. `$$` is an escaped dollar.
fn names_used_by(variable: NodeRef<'_>) -> impl Iterator<Item = &str> {
    let value = variable.get("value").map(NodeRef::text).filter(|value| value.contains('$'));
    let openings = value.into_iter().flat_map(|value| value.split("$$")).flat_map(|part| part.split("$(").skip(1));
    openings.filter_map(|rest| Some(rest.split_once(')')?.0)).filter(move |&name| name != name_of(variable))
}
