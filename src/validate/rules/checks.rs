//! The checks that most rules consist of. Each passes a field that is absent, or has another type than it reads.

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::{Field, Format, Reason};
use crate::nearest::typo_of;
use crate::validate::placeholder::is_placeholder;
use crate::validate::quantity;

pub(super) const PORTS: RangeInclusive<i64> = 1..=65535;
/// The advice for a map that has two fields of an either-or. Removing the map itself would lose both.
pub(super) const KEEP_ONE: &str = "remove the one of the two that you do not want";

/// An int-or-string that counts pods.
#[derive(Clone, Copy)]
pub(super) enum Count {
    Number(i64),
    Percent(i64),
}

impl Count {
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Number(0) | Self::Percent(0))
    }
}

impl<'c, 'a> Field<'c, 'a> {
    pub(super) fn is_map(self) -> bool {
        self.node().is_some_and(|node| node.is_map())
    }

    /// The number of items or keys.
    pub(super) fn len(self) -> usize {
        self.node().map_or(0, |node| node.len())
    }

    pub(super) fn is_true(self) -> bool {
        self.as_bool() == Some(true)
    }

    /// The string, or the server's default for it. `None` if a later step decides.
    pub(super) fn str_or(self, default: &'a str) -> Option<&'a str> {
        if self.is_set() { self.as_str() } else { Some(default) }
    }

    /// The integer, or the server's default for it. `None` if a later step decides.
    pub(super) fn integer_or(self, default: i64) -> Option<i64> {
        if self.is_present() { self.as_integer() } else { Some(default) }
    }

    pub(super) fn as_quantity(self) -> Option<f64> {
        let node = self.node()?;
        node.as_number().map_or_else(|| quantity::parse(self.as_str()?), |number| number.parse().ok())
    }

    /// The string to check. The server takes an empty field for an absent one, but not an empty item.
    fn stated(self) -> Option<&'a str> {
        self.as_str().filter(|text| !text.is_empty() || self.is_item())
    }

    /// The field under `key`, which this map must have, and not empty.
    pub(super) fn require(self, key: &'a str) -> Self {
        self.require_because(key, "")
    }

    pub(super) fn require_because(self, key: &'a str, detail: &'static str) -> Self {
        let field = self.get(key);
        if self.is_map() && !field.is_set() {
            field.without_value().report(Reason::Required, detail);
        }
        field
    }

    /// Reports this field if it is set.
    pub(super) fn forbid(self, detail: impl Into<Cow<'static, str>>) {
        if self.is_set() {
            self.without_value().report(Reason::Forbidden, detail);
        }
    }

    /// The same for a field that was probably wanted, and that the usual advice would remove.
    pub(super) fn forbid_and_advise(self, detail: &'static str, advice: &'static str) {
        if self.is_set() {
            self.without_value().report(Reason::Forbidden, detail).advise(advice);
        }
    }

    pub(super) fn invalid_if(self, is_invalid: bool, detail: &'static str) {
        if is_invalid {
            self.report(Reason::Invalid, detail);
        }
    }

    /// For the optional fields that the server does not take for absent when they are empty.
    pub(super) fn not_empty(self, keys: &[&'a str]) {
        for field in keys.iter().map(|key| self.get(key)) {
            field.invalid_if(field.as_str() == Some(""), "may not be empty: leave it out for the default");
        }
    }

    pub(super) fn must_be(self, format: Format) -> Self {
        if let Some(text) = self.stated().filter(|text| !format.accepts(text)) {
            self.report(Reason::Invalid, format!("must be {format}")).suggest(format.correct(text));
        }
        self
    }

    pub(super) fn items_must_be(self, format: Format) -> Self {
        self.items().for_each(|item| _ = item.must_be(format));
        self
    }

    pub(super) fn keys_must_be(self, format: Format) {
        self.changed_fields().for_each(|(key, value)| value.key_must_be(key, format));
    }

    /// Checks the key that this value stands under.
    pub(super) fn key_must_be(self, key: &str, format: Format) {
        if !format.accepts(key) && !is_placeholder(key) {
            self.without_value().report(Reason::Invalid, format!("the key must be {format}"));
        }
    }

    pub(super) fn one_of(self, supported: &[&'static str]) -> Self {
        if let Some(text) = self.stated().filter(|text| !supported.contains(text)) {
            let detail = format!("supported values: {}", supported.join(", "));
            self.report(Reason::Unsupported, detail).suggest(typo_of(text, supported.iter().copied()));
        }
        self
    }

    pub(super) fn at_least(self, minimum: i64) -> Self {
        if self.as_integer().is_some_and(|number| number < minimum) {
            self.report(Reason::Invalid, format!("must be at least {minimum}"));
        }
        self
    }

    pub(super) fn within(self, range: RangeInclusive<i64>) -> Self {
        if self.as_integer().is_some_and(|number| !range.contains(&number)) {
            self.report(Reason::Invalid, format!("must be from {} to {}", range.start(), range.end()));
        }
        self
    }

    /// Checks the integers under these keys.
    pub(super) fn not_negative(self, keys: &[&'a str]) {
        keys.iter().for_each(|key| _ = self.get(key).at_least(0));
    }

    pub(super) fn quantity_not_negative(self) {
        self.invalid_if(self.as_quantity().is_some_and(|amount| amount < 0.0), "must not be negative");
    }

    pub(super) fn at_most_items(self, maximum: usize) -> Self {
        if self.len() > maximum {
            self.report(Reason::Invalid, format!("must have at most {maximum} items"));
        }
        self
    }

    pub(super) fn port_number_or_name(self) {
        match self.as_str().and_then(|text| text.parse::<u16>().ok()) {
            Some(number) => {
                self.report(Reason::Invalid, "a string is taken for the name of a port, which must have a letter")
                    .suggest(Some(i64::from(number)));
            }
            None => _ = self.within(PORTS).must_be(Format::PortName),
        }
    }

    /// Checks and reads a number of pods, or a percentage of them.
    pub(super) fn count(self) -> Option<Count> {
        let Some(text) = self.as_str() else { return self.at_least(0).as_integer().map(Count::Number) };
        let digits = text.strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        let percent = digits.and_then(|digits| digits.parse().ok());
        if percent.is_none() {
            self.report(Reason::Invalid, "must be an integer, or a percentage such as 25%")
                .suggest(text.parse::<u32>().ok().map(i64::from));
        }
        percent.map(Count::Percent)
    }

    /// The same as [`Self::count`], for a part of the whole.
    pub(super) fn count_up_to_all(self) -> Option<Count> {
        let count = self.count();
        self.invalid_if(matches!(count, Some(Count::Percent(101..))), "must be at most 100%");
        count
    }

    /// Whether an item of this list has this `name`, or may get it from a later step.
    pub(super) fn may_have_item_named(self, name: &str) -> bool {
        let may_be = |field: Field| field.is_placeholder() || field.as_str() == Some(name);
        self.is_placeholder() || self.items().any(|item| item.is_placeholder() || may_be(item.get("name")))
    }

    /// Checks that no two items have the same string under `key`.
    pub(super) fn unique_by(self, key: &'a str) -> Self {
        if self.len() > 1 {
            unique_strings(self.items().map(|item| item.get(key)));
        }
        self
    }

    /// Checks that this map sets no two of the keys that are choices, and returns whether it sets one.
    pub(super) fn at_most_one(self, is_choice: impl Fn(&str) -> bool) -> bool {
        let mut chosen = self.fields().filter(|(key, value)| is_choice(key) && value.is_set()).map(|(key, _)| key);
        let Some(first) = chosen.next() else { return false };
        if let Some(second) = chosen.next() {
            let (first, second) = (first.min(second), first.max(second));
            self.report(Reason::Forbidden, format!("may not have both `{first}` and `{second}`")).advise(KEEP_ONE);
        }
        true
    }

    pub(super) fn exactly_one_of(self, keys: &[&str]) {
        if !self.at_most_one(|key| keys.contains(&key)) && self.is_map() {
            self.report(Reason::Required, format!("must have one of {}", keys.join(", "))).advise("add one");
        }
    }

    /// For a map whose keys are all choices but `others`. A newer cluster may know choices that we do not.
    pub(super) fn exactly_one_besides(self, others: &[&str], detail: &'static str) {
        if !self.at_most_one(|key| !others.contains(&key)) && self.is_map() {
            self.report(Reason::Required, detail).advise("add one");
        }
    }
}

/// Reports each field whose key an earlier one has.
pub(super) fn unique<'c, 'a: 'c, K: Hash + Eq>(keyed: impl Iterator<Item = (K, Field<'c, 'a>)>, detail: &'static str) {
    let mut seen = HashSet::default();
    for (key, field) in keyed {
        if !seen.insert(key) {
            field.report(Reason::Duplicate, detail);
        }
    }
}

pub(super) fn unique_strings<'c, 'a: 'c>(fields: impl Iterator<Item = Field<'c, 'a>>) {
    unique(fields.filter_map(|field| Some((field.stated()?, field))), "");
}
