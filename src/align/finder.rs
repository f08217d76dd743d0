//! Which item of a list an item of a patch stands for.

use std::hash::{Hash, Hasher};

use foldhash::HashSet;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::item_key::{ItemKey, is_same_key};
use crate::schema::{DeclaredKey, default_of_key, part_of};

/// Up to 500 items that share a key are each compared with all the others.
const MAX_COMPARISONS: usize = 250_000;
const MIN_COMPARED: usize = 32;

pub(crate) enum Found {
    Nothing,
    /// More than one means that the list holds the key twice.
    Items(Vec<usize>),
    /// Those that fit or, of very many, some.
    Ambiguous(Vec<usize>),
}

/// Searches one list, while items are added at its end and marked as gone.
pub(crate) struct Finder<'a> {
    key: ItemKey<'a>,
    /// How many items the list had at first.
    pub base_length: usize,
    pub gone: HashSet<usize>,
}

impl<'a> Finder<'a> {
    pub fn new(key: ItemKey<'a>, base_length: usize) -> Self {
        Self { key, base_length, gone: HashSet::default() }
    }

    pub fn find(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Found {
        match self.key {
            ItemKey::Declared(DeclaredKey::Fields(_)) => self.by_fields(list, wanted),
            ItemKey::Declared(DeclaredKey::LoneContainer) => found(0..self.base_length),
            ItemKey::Identity(identity) if identity.is_held_by(wanted) => self.by_identity(list, wanted),
            _ => found(self.fitting(list, wanted, Probe::Value)),
        }
    }

    /// Whether an item that was there at first has the whole key of `wanted`.
    pub fn holds_key_of(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> bool {
        self.in_base(self.fitting(list, wanted, ALL_PARTS)).next().is_some()
    }

    /// The items that agree on the parts that `wanted` states, if it states some and leaves some out.
    pub fn agreeing<'n>(&self, list: NodeRef<'n>, wanted: NodeRef<'n>) -> impl Iterator<Item = usize> {
        let stated = self.key.parts().zip(0..u64::BITS).filter(|(part, _)| part_of(wanted, part).is_some());
        let mask: u64 = stated.map(|(_, bit)| 1 << bit).sum();
        let is_partial = mask != 0 && mask.count_ones() as usize != self.key.parts().count();
        is_partial.then(|| self.fitting(list, wanted, Probe::Parts(mask))).into_iter().flatten()
    }

    fn by_fields(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Found {
        let name = part_of(wanted, "name");
        let has_that_name = |index| Some(is_same_key(name?, part_of(list.item(index)?, "name")?));
        if !self.key.is_missing_in(wanted) {
            let mut exact: Vec<_> = self.fitting(list, wanted, ALL_PARTS).collect();
            if exact.iter().any(|&index| has_that_name(index) == Some(true)) {
                exact.retain(|&index| has_that_name(index) == Some(true));
            }
            if !exact.is_empty() {
                return found(exact);
            }
            let partial = self.agreeing(list, wanted);
            if let Some(found) = self.unique(partial.filter(|&index| has_that_name(index) != Some(false))) {
                return found;
            }
        }
        // Two ports of one name are invalid, so a known name with a new number renumbers.
        let is_port = ["port", "containerPort"].into_iter().any(|number| self.key.parts().eq([number, "protocol"]));
        let renumbered = || self.unique(self.fitting(list, wanted, Probe::Name));
        name.filter(|_| is_port).and_then(|_| renumbered()).unwrap_or(Found::Nothing)
    }

    fn by_identity(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Found {
        let found = self
            .unique(self.fitting(list, wanted, ALL_PARTS))
            .or_else(|| self.unique(self.agreeing(list, wanted)))
            .unwrap_or(Found::Nothing);
        if !matches!(found, Found::Ambiguous(_)) {
            return found;
        }
        // An item that is restated whole is not ambiguous, whatever shares its identity.
        match self.unique(indexes_of(list, wanted).filter(|index| !self.gone.contains(index))) {
            Some(Found::Items(equal) | Found::Ambiguous(equal)) => Found::Items(equal.into_iter().take(1).collect()),
            _ => found,
        }
    }

    /// What was found among the items that were there at first, where only one may fit.
    fn unique(&self, items: impl Iterator<Item = usize>) -> Option<Found> {
        // A search for each item of a long list whose items all share a key would otherwise take quadratic time.
        let most = (MAX_COMPARISONS / self.base_length.max(1)).max(MIN_COMPARED);
        let items = sorted(self.in_base(items).take(most));
        match items.len() {
            0 => None,
            1 => Some(Found::Items(items)),
            _ => Some(Found::Ambiguous(items)),
        }
    }

    /// Those of these items that were there at first.
    fn in_base(&self, items: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        items.filter(|&index| index < self.base_length)
    }

    fn fitting<'n>(&self, list: NodeRef<'n>, wanted: NodeRef<'n>, probe: Probe) -> impl Iterator<Item = usize> {
        let wanted = Probed { key: self.key, probe, item: wanted };
        let fits = list.find_items((self.key, probe), |(key, probe), item| Some(Probed { key, probe, item }), wanted);
        fits.filter(|index| !self.gone.contains(index))
    }
}

/// The indexes of the items that equal `value`, in any order.
pub(crate) fn indexes_of<'n>(list: NodeRef<'n>, value: NodeRef<'n>) -> impl Iterator<Item = usize> {
    list.find_items((), |(), item| Some(item), value)
}

fn found(items: impl IntoIterator<Item = usize>) -> Found {
    let items = sorted(items);
    if items.is_empty() { Found::Nothing } else { Found::Items(items) }
}

pub(crate) fn sorted(items: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}

/// What is compared in a search.
#[derive(Clone, Copy, Hash)]
enum Probe {
    /// The parts of the key whose bits are set.
    Parts(u64),
    Name,
    Value,
}

const ALL_PARTS: Probe = Probe::Parts(u64::MAX);

/// An item, as far as a probe looks at it.
#[derive(Clone, Copy)]
struct Probed<'a, 'n> {
    key: ItemKey<'a>,
    probe: Probe,
    item: NodeRef<'n>,
}

impl<'n> Probed<'_, 'n> {
    fn parts(self) -> impl Iterator<Item = Part<'n>> {
        let (mask, other) = match self.probe {
            Probe::Parts(mask) => (mask, None),
            Probe::Name => (0, Some(Part::of(self.item, "name"))),
            Probe::Value => (0, Some(Part::Stated(self.item))),
        };
        let names = self.key.parts().zip(0..u64::BITS).filter(move |(_, bit)| mask >> bit & 1 == 1);
        names.map(move |(name, _)| Part::of(self.item, name)).chain(other)
    }
}

impl PartialEq for Probed<'_, '_> {
    fn eq(&self, other: &Self) -> bool {
        self.parts().eq(other.parts())
    }
}

impl Hash for Probed<'_, '_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().for_each(|part| part.hash(state));
    }
}

#[derive(Clone, Copy)]
enum Part<'n> {
    Absent,
    Default(&'static str),
    Stated(NodeRef<'n>),
}

impl<'n> Part<'n> {
    fn of(item: NodeRef<'n>, name: &str) -> Self {
        part_of(item, name)
            .map(Self::Stated)
            .or_else(|| default_of_key(name).map(Self::Default))
            .unwrap_or(Self::Absent)
    }
}

impl PartialEq for Part<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Stated(a), Self::Stated(b)) => is_same_key(a, b),
            (Self::Stated(stated), Self::Default(default)) | (Self::Default(default), Self::Stated(stated)) => {
                stated.text() == default
            }
            (Self::Absent, Self::Absent) | (Self::Default(_), Self::Default(_)) => true,
            _ => false,
        }
    }
}

/// Keys match by text or by value, so a string hashes as the number or boolean that it would be without quotes.
impl Hash for Part<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Absent => {}
            Self::Default(text) => text.hash(state),
            Self::Stated(value) => match value.as_str() {
                Some(text) => match unquoted(text) {
                    Some(token) => token.hash(state),
                    None => text.hash(state),
                },
                None => value.hash(state),
            },
        }
    }
}

fn unquoted(text: &str) -> Option<Node> {
    let may_be_token = text.len() <= "false".len() || !text.starts_with(char::is_alphabetic);
    may_be_token.then(|| Node::parse(text).ok())?.filter(|token| matches!(token.kind(), Kind::Number | Kind::Bool))
}
