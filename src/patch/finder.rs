//! Which item of a list an item of a patch stands for.

use std::hash::{Hash, Hasher};

use foldhash::HashSet;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::item_key::{ItemKey, is_same_key, part_of};
use crate::schema::{DeclaredKey, default_of_key};

pub(crate) enum Found {
    Nothing,
    /// More than one means that the list holds the key twice.
    Items(Vec<usize>),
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
            ItemKey::Declared(DeclaredKey::LoneContainer) => found((0..self.base_length).collect()),
            ItemKey::Identity(identity) if identity.is_held_by(wanted) => self.by_identity(list, wanted),
            _ => found(self.fitting(list, wanted, Probe::Value)),
        }
    }

    /// Whether an item has the whole key of `wanted`.
    pub fn holds_key_of(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> bool {
        !self.in_base(self.fitting(list, wanted, ALL_PARTS)).is_empty()
    }

    /// The items that agree on the parts that `wanted` states, if it states some and leaves some out.
    pub fn agreeing(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Vec<usize> {
        let stated = self.key.parts().zip(0..u64::BITS).filter(|(part, _)| part_of(wanted, part).is_some());
        let mask: u64 = stated.map(|(_, bit)| 1 << bit).sum();
        if mask == 0 || mask.count_ones() as usize == self.key.parts().count() {
            return Vec::new();
        }
        self.fitting(list, wanted, Probe::Parts(mask))
    }

    fn by_fields(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Found {
        let name = part_of(wanted, "name");
        let has_that_name = |index| Some(is_same_key(name?, part_of(list.item(index)?, "name")?));
        if !self.key.is_missing_in(wanted) {
            let mut exact = self.fitting(list, wanted, ALL_PARTS);
            if exact.iter().any(|&index| has_that_name(index) == Some(true)) {
                exact.retain(|&index| has_that_name(index) == Some(true));
            }
            if !exact.is_empty() {
                return Found::Items(exact);
            }
            let mut partial = self.in_base(self.agreeing(list, wanted));
            partial.retain(|&index| has_that_name(index) != Some(false));
            if !partial.is_empty() {
                return unique(partial);
            }
        }
        // Two ports of one name are invalid, so a known name with a new number renumbers.
        let is_port = ["port", "containerPort"].into_iter().any(|number| self.key.parts().eq([number, "protocol"]));
        let named = if is_port && name.is_some() { self.fitting(list, wanted, Probe::Name) } else { Vec::new() };
        unique(self.in_base(named))
    }

    fn by_identity(&self, list: NodeRef<'_>, wanted: NodeRef<'_>) -> Found {
        let mut fits = self.in_base(self.fitting(list, wanted, ALL_PARTS));
        if fits.is_empty() {
            fits = self.in_base(self.agreeing(list, wanted));
        }
        // An item that is restated whole is not ambiguous, whatever shares its identity.
        match fits.iter().find(|&&index| list.item(index) == Some(wanted)) {
            Some(&restated) => Found::Items(vec![restated]),
            None => unique(fits),
        }
    }

    /// Those of these items that were there at first.
    fn in_base(&self, mut items: Vec<usize>) -> Vec<usize> {
        items.retain(|&index| index < self.base_length);
        items
    }

    fn fitting<'n>(&self, list: NodeRef<'n>, wanted: NodeRef<'n>, probe: Probe) -> Vec<usize> {
        let probed = |item| Probed { key: self.key, probe, item };
        let mut fits = list.find_items(("key", self.key, probe), |item| Some(probed(item)), probed(wanted));
        fits.retain(|index| !self.gone.contains(index));
        fits
    }
}

/// The positions of the items that equal `value`.
pub(super) fn positions_of<'n>(list: NodeRef<'n>, value: NodeRef<'n>) -> Vec<usize> {
    list.find_items("value", Some, value)
}

fn found(items: Vec<usize>) -> Found {
    if items.is_empty() { Found::Nothing } else { Found::Items(items) }
}

fn unique(items: Vec<usize>) -> Found {
    if items.len() > 1 { Found::Ambiguous(items) } else { found(items) }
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
