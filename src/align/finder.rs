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

/// Another way than its key in which an item of a built-in list is recognised.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SecondKey {
    /// Two ports of one name are invalid, so a known name with a new number renumbers that port.
    PortName,
    /// kubectl merges spread constraints by this field alone.
    TopologyKey,
}

impl SecondKey {
    fn of(key: ItemKey<'_>) -> Option<Self> {
        let mut parts = key.parts();
        match (key, parts.next()?, parts.next()?, parts.next()) {
            (ItemKey::Declared(_), "port" | "containerPort", "protocol", None) => Some(Self::PortName),
            (ItemKey::Declared(_), "topologyKey", "whenUnsatisfiable", None) => Some(Self::TopologyKey),
            _ => None,
        }
    }
}

/// Searches one list, while items are added at its end and marked as removed.
pub(crate) struct Finder<'a> {
    key: ItemKey<'a>,
    /// How many items the list had at first.
    pub base_length: usize,
    pub removed: HashSet<usize>,
    /// The items that some item of the patch matches surely, and that no other may take by a weaker match.
    claimed: Option<HashSet<usize>>,
}

impl<'a> Finder<'a> {
    pub fn new(key: ItemKey<'a>, base_length: usize) -> Self {
        Self { key, base_length, removed: HashSet::default(), claimed: None }
    }

    /// Notes which ports the patch names, and which spread constraints it gives the whole key of.
    pub fn claim_for<'n>(&mut self, list: NodeRef<'n>, patch: &[NodeRef<'n>]) {
        let probe = match SecondKey::of(self.key) {
            Some(SecondKey::PortName) => Probe::Name,
            Some(SecondKey::TopologyKey) => ALL_PARTS,
            None => return,
        };
        let stating = patch.iter().filter(|&&item| matches!(probe, Probe::Parts(_)) || part_of(item, "name").is_some());
        self.claimed =
            Some(stating.flat_map(|&item| self.matching_indexes(list, item, probe).take(MIN_COMPARED)).collect());
    }

    pub fn find(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Found {
        match self.key {
            ItemKey::Declared(DeclaredKey::Fields(_)) => self.by_fields(list, wanted),
            ItemKey::Declared(DeclaredKey::LoneContainer) => found(0..self.base_length),
            ItemKey::Identity(identity) if identity.is_present_in(wanted) => self.by_identity(list, wanted),
            _ => found(self.matching_indexes(list, wanted, Probe::Value)),
        }
    }

    /// Whether an item that was there at first has the whole key of `wanted`.
    pub fn holds_key_of(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> bool {
        self.in_base(self.matching_indexes(list, wanted, ALL_PARTS)).next().is_some()
    }

    /// Whether the item at `index` has each part of the key that `wanted` states.
    pub fn has_key_of(&self, list: NodeRef<'_>, index: usize, wanted: NodeRef<'_>) -> bool {
        let mut stated = self.key.parts().filter(|part| part_of(wanted, part).is_some());
        list.item(index).is_some_and(|item| stated.all(|part| Part::of(item, part) == Part::of(wanted, part)))
    }

    /// The items that agree on the parts that `wanted` states, if it states some and leaves some out.
    pub fn agreeing<'n>(&self, list: NodeRef<'n>, wanted: NodeRef<'n>) -> impl Iterator<Item = usize> {
        let stated = self.key.parts().zip(0..u64::BITS).filter(|(part, _)| part_of(wanted, part).is_some());
        let mask: u64 = stated.map(|(_, bit)| 1 << bit).sum();
        let is_partial = mask != 0 && mask.count_ones() as usize != self.key.parts().count();
        is_partial.then(|| self.matching_indexes(list, wanted, Probe::Parts(mask))).into_iter().flatten()
    }

    /// Tries in turn: the whole key with the same name, a port's name, the whole key, and the parts of it that are stated.
    fn by_fields(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Found {
        let (name, second_key) = (part_of(wanted, "name"), SecondKey::of(self.key));
        let has_that_name = |index| Some(is_same_key(name?, part_of(list.item(index)?, "name")?));
        let exact = || self.matching_indexes(list, wanted, ALL_PARTS).filter(|_| !self.key.is_missing_in(wanted));
        let with_that_name: Vec<_> = exact().filter(|&index| has_that_name(index) == Some(true)).collect();
        if !with_that_name.is_empty() {
            return found(with_that_name);
        }
        // A port that this patch has only just named is not renumbered by its next item of that name.
        let had_its_name = |index: &usize| self.claimed.as_ref().is_none_or(|claimed| claimed.contains(index));
        let is_port = second_key == Some(SecondKey::PortName);
        if let Some(found) = name
            .filter(|_| is_port)
            .and_then(|_| self.unique(self.matching_indexes(list, wanted, Probe::Name).filter(had_its_name)))
        {
            return found;
        }
        let is_unclaimed = |index: &usize| self.claimed.as_ref().is_none_or(|claimed| !claimed.contains(index));
        let exact: Vec<_> = exact().filter(|index| !is_port || is_unclaimed(index)).collect();
        if !exact.is_empty() || self.key.is_missing_in(wanted) {
            return found(exact);
        }
        let partial = self.agreeing(list, wanted).filter(|&index| has_that_name(index) != Some(false));
        let by_topology_key = || self.unique(self.matching_indexes(list, wanted, Probe::Parts(1)).filter(is_unclaimed));
        self.unique(partial.filter(|index| !is_port || is_unclaimed(index)))
            .or_else(|| second_key.filter(|&key| key == SecondKey::TopologyKey).and_then(|_| by_topology_key()))
            .unwrap_or(Found::Nothing)
    }

    fn by_identity(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Found {
        let found = self
            .unique(self.matching_indexes(list, wanted, ALL_PARTS))
            .or_else(|| self.unique(self.agreeing(list, wanted)))
            .unwrap_or(Found::Nothing);
        if !matches!(found, Found::Ambiguous(_)) {
            return found;
        }
        // An item that is restated whole is not ambiguous, whatever shares its identity.
        match self.unique(indexes_of(list, wanted).filter(|index| !self.removed.contains(index))) {
            Some(Found::Items(equal) | Found::Ambiguous(equal)) => Found::Items(equal.into_iter().take(1).collect()),
            _ => found,
        }
    }

    /// What was found among the items that were there at first, where only one may fit.
    fn unique(&self, items: impl Iterator<Item = usize>) -> Option<Found> {
        // A search for each item of a long list whose items all share a key would otherwise take quadratic time.
        let items = sorted(self.in_base(items).take(comparisons_for_each_of(self.base_length)));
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

    fn matching_indexes<'n>(
        &self,
        list: NodeRef<'n>,
        wanted: NodeRef<'n>,
        probe: Probe,
    ) -> impl Iterator<Item = usize> {
        let wanted = Probed { key: self.key, probe, item: wanted };
        let fits = list.find_items((self.key, probe), |(key, probe), item| Some(Probed { key, probe, item }), wanted);
        fits.filter(|index| !self.removed.contains(index))
    }
}

/// With how many others each of `count` items may be compared.
pub(super) fn comparisons_for_each_of(count: usize) -> usize {
    (MAX_COMPARISONS / count.max(1)).max(MIN_COMPARED)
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
