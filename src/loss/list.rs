//! Which items of a list live on in the list that replaces it.

use krm_fn::yaml::{Kind, NodeRef};

use super::{Overwrite, Search, Site, is_blank, shortened};
use crate::align::{Alignment, ItemKey};
use crate::path::Step;
use crate::schema::{Identity, name_ends_in};

/// Lists that mostly hold one value, which a patch then changes as it would a field's.
const SINGLE_VALUED: [&str; 7] =
    ["accessModes", "ipFamilies", "hostnames", "hosts", "dnsNames", "cidrBlocks", "values"];

pub(crate) fn is_command_line(field: &str) -> bool {
    field == "command" || name_ends_in(field, "args") || name_ends_in(field, "flags")
}

/// Pairs each item of `old`, the list under `field`, with the item of `new` that stands for it.
pub(crate) fn align_items<'n>(field: &str, old: NodeRef<'n>, new: NodeRef<'n>) -> Alignment<'n> {
    let mut alignment = align_strictly(field, old, new, Overwrite::Merge);
    pair_swapped_scalars(field, &mut alignment);
    alignment
}

fn align_strictly<'n>(field: &str, old: NodeRef<'n>, new: NodeRef<'n>, overwrite: Overwrite) -> Alignment<'n> {
    let mut alignment = Alignment::new(old.items(), new.items());
    alignment.pair_by(setting_name);
    alignment.pair_where(|old, new| holds(new, old, overwrite));
    if let Some(identity) = Identity::of_list(field, old) {
        alignment.pair_by_key(ItemKey::Identity(identity));
    }
    alignment
}

/// Where one scalar may take another's place: a word of a command line, or the only item of some lists.
fn pair_swapped_scalars(field: &str, alignment: &mut Alignment<'_>) {
    let is_scalar = |item: &NodeRef<'_>| item.as_text().is_some();
    if SINGLE_VALUED.contains(&field)
        && [&alignment.old, &alignment.new].iter().all(|items| matches!(&items[..], [item] if is_scalar(item)))
    {
        alignment.pair(0, 0);
    }
    if !is_command_line(field) {
        return;
    }
    let is_word = |item: &NodeRef<'_>| is_scalar(item) && setting_name(*item).is_none();
    // What follows a new flag is that flag's value, and stands for no old word.
    let follows_new_flag = |new: usize| {
        new.checked_sub(1).is_some_and(|before| {
            let flag = alignment.new[before];
            alignment.old_of[before].is_none() && setting_name(flag).is_some() && !flag.text().contains('=')
        })
    };
    let mut new_words = alignment.unpaired_new();
    new_words.retain(|&new| is_word(&alignment.new[new]) && !follows_new_flag(new));
    let mut old_words = alignment.unpaired_old();
    old_words.retain(|&old| is_word(&alignment.old[old]));
    // Scripts pair with scripts, so that they are compared line by line.
    for is_script in [true, false] {
        let fits = |item: NodeRef<'_>| !is_script || item.text().trim().contains('\n');
        let olds: Vec<_> = old_words
            .iter()
            .copied()
            .filter(|&old| alignment.new_of[old].is_none() && fits(alignment.old[old]))
            .collect();
        let news: Vec<_> = new_words
            .iter()
            .copied()
            .filter(|&new| alignment.old_of[new].is_none() && fits(alignment.new[new]))
            .collect();
        olds.into_iter().zip(news).for_each(|(old, new)| alignment.pair(old, new));
    }
}

/// The part before `=` of a flag or a setting: `-v`, `--workers=2`, `Prune=false`.
pub(crate) fn setting_name(item: NodeRef<'_>) -> Option<&str> {
    let text = item.as_str().filter(|text| !text.trim().contains('\n'))?;
    let name = text.split_once('=').map_or(text, |(name, _)| name);
    let is_flag = text.strip_prefix('-').is_some_and(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()));
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-./[]\\".contains(c));
    match is_flag {
        // Some charts take a flag and its value as one word: `--level debug`.
        true => name.split(' ').next(),
        false => Some(name).filter(|name| name.len() < text.len() && is_name(name)),
    }
}

/// Whether `new` holds all of `old`, with the same scalars.
fn holds(new: NodeRef<'_>, old: NodeRef<'_>, overwrite: Overwrite) -> bool {
    let holds_field = |new: NodeRef<'_>, old| {
        let asks_for_removal = (new.is_null() && !is_blank(new)) || (new.is_list() && new.is_empty());
        (asks_for_removal && overwrite != Overwrite::Copy) || holds(new, old, overwrite)
    };
    match (old.kind(), new.kind()) {
        (Kind::Map, Kind::Map) => old.fields().all(|(key, old)| new.get(key).is_some_and(|new| holds_field(new, old))),
        (Kind::List, Kind::List) if old.len() <= new.len() => {
            let mut alignment = Alignment::new(old.items(), new.items());
            alignment.pair_where(|old, new| holds(new, old, overwrite));
            alignment.unpaired_old().is_empty()
        }
        _ => old == new || old.as_text().is_some_and(|text| new.as_text() == Some(text)),
    }
}

impl Search {
    pub(super) fn in_list(&mut self, old: NodeRef<'_>, new: NodeRef<'_>, site: Site<'_>) {
        let (at, field) = (site.at, site.at.field_name());
        let mut alignment = align_strictly(field, old, new, self.overwrite);
        if !self.is_named_by_add(at) {
            let programs = old.item(0).zip(new.item(0));
            if field == "command" && programs.is_some_and(|(old, new)| old.kind().is_scalar() && old != new) {
                return;
            }
            pair_swapped_scalars(field, &mut alignment);
        }
        let identity = Identity::of_list(field, old);
        let items = site.schema.list(field, Some(old), new.items()).items;
        for (index, (&item, new)) in alignment.old.iter().zip(&alignment.new_of).enumerate() {
            let new = new.map(|new| alignment.new[new]);
            if new == Some(item) {
                continue;
            }
            let identity = identity.filter(|identity| identity.is_present_in(item));
            let label = identity.map(|identity| ItemKey::Identity(identity).describe(item, index));
            match (new, &label) {
                (Some(new), _) => {
                    self.in_value(item, new, site.inner(Step::Item { index, label: label.as_deref() }, items))
                }
                (None, Some(label)) => self.add(at.item(index, Some(label)), None),
                (None, None) => self.add(at, Some(&|| shortened(&on_one_line(item)))),
            }
        }
    }
}

/// A value in flow style, for a message. It has no quotes, and leaves out what would not be shown anyway.
fn on_one_line(value: NodeRef<'_>) -> String {
    const MAX_PARTS: usize = 8;
    let joined = |parts: &mut dyn Iterator<Item = String>| Vec::from_iter(parts.take(MAX_PARTS)).join(", ");
    match value.kind() {
        Kind::Map => {
            format!("{{{}}}", joined(&mut value.fields().map(|(key, value)| format!("{key}: {}", on_one_line(value)))))
        }
        Kind::List => format!("[{}]", joined(&mut value.items().map(on_one_line))),
        _ => shortened(value.text().trim().lines().next().unwrap_or("\"\"")),
    }
}
