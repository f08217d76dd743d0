//! Edits to values in brackets, with commas between their members: all of JSON, and TOML's arrays and inline tables.

use std::ops::Range;

use foldhash::HashSet;
use krm_fn::yaml::{Node, NodeRef};

use super::pairing::{Paired, pair};
use super::splices::{Splices, indent_before, line_start, next_line};

/// A value and where it is written.
pub(super) struct Written {
    pub range: Range<usize>,
    pub value: Node,
    /// In the order of the text.
    pub members: Vec<Member>,
}

pub(super) struct Member {
    /// Where the key starts, or the item.
    pub start: usize,
    /// None for an item, and several for a dotted key.
    pub keys: Vec<String>,
    pub value: Written,
}

/// How a format writes what is new.
pub(super) trait Notation {
    /// What starts a comment that runs to the end of the line.
    const COMMENT: &'static str;

    /// A key with what separates it from its value.
    fn key(keys: &[&str]) -> String;

    /// `old` is the text that the value replaces. With a `margin`, it may take several lines.
    fn value(value: NodeRef<'_>, old: Option<&str>, margin: Option<Margin<'_>>) -> String;
}

/// The white space for a value of several lines.
#[derive(Clone, Copy)]
pub(super) struct Margin<'a> {
    pub line_end: &'a str,
    pub indent: &'a str,
    /// What each level of nesting adds.
    pub step: &'a str,
}

/// The values of `map` that none of the `written` keys reaches, each with its keys.
pub(super) fn added_fields<'a, 'k>(
    map: NodeRef<'a>,
    written: impl Iterator<Item = &'k [String]>,
) -> Vec<(Vec<&'a str>, NodeRef<'a>)> {
    let (mut whole, mut parents) = (HashSet::default(), HashSet::default());
    for keys in written {
        let keys: Vec<_> = keys.iter().map(String::as_str).collect();
        parents.extend((1..keys.len()).map(|length| keys[..length].to_vec()));
        whole.insert(keys);
    }
    let (mut added, mut maps) = (Vec::new(), vec![(Vec::new(), map)]);
    while let Some((parent, map)) = maps.pop() {
        for (key, value) in map.fields() {
            let keys = [&parent[..], &[key]].concat();
            if parents.contains(&keys) && value.is_map() && !value.is_empty() {
                maps.push((keys, value));
            } else if !whole.contains(&keys) {
                added.push((keys, value));
            }
        }
    }
    added
}

/// A member of the edited value.
enum Slot<'a> {
    Kept(&'a Member),
    Removed(&'a Member),
    /// With the text of its key.
    Added(String, NodeRef<'a>),
}

pub(super) fn rewrite<N: Notation>(
    written: &Written,
    new: NodeRef<'_>,
    margin: Option<Margin<'_>>,
    out: &mut Splices<'_>,
) {
    let (old, text) = (written.value.view(), out.text);
    if old == new {
        return;
    }
    let spelling = &text[written.range.clone()];
    if old.kind() != new.kind() || old.kind().is_scalar() || spelling.len() == "[]".len() {
        return out.replace(written.range.clone(), N::value(new, Some(spelling), margin));
    }
    let mut slots = Vec::new();
    let keep = |member: &'_ Member, new, out: &mut Splices<'_>| {
        rewrite::<N>(&member.value, new, member_margin(written, member, out), out);
    };
    if old.is_map() {
        for member in &written.members {
            let value = new.get_path(&member.keys);
            // Of a key that is there twice, only the last counts.
            let counts = old.get_path(&member.keys).is_some_and(|counting| counting == member.value.value.view());
            value.filter(|_| counts).into_iter().for_each(|value| keep(member, value, out));
            slots.push(if value.is_some() { Slot::Kept(member) } else { Slot::Removed(member) });
        }
        let added = added_fields(new, written.members.iter().map(|member| &member.keys[..]));
        slots.extend(added.into_iter().map(|(keys, value)| Slot::Added(N::key(&keys), value)));
    } else {
        let (olds, news): (Vec<_>, Vec<_>) = (old.items().collect(), new.items().collect());
        slots.extend(pair(&olds, &news).into_iter().map(|paired| match paired {
            Paired::Kept(index, value) => {
                keep(&written.members[index], value, out);
                Slot::Kept(&written.members[index])
            }
            Paired::Removed(index) => Slot::Removed(&written.members[index]),
            Paired::Added(value) => Slot::Added(String::new(), value),
        }));
    }
    arrange::<N>(written, &slots, out);
}

/// The margin of a member that starts a line.
fn member_margin<'t>(parent: &Written, member: &Member, out: &Splices<'t>) -> Option<Margin<'t>> {
    let indent = indent_before(out.text, member.start)?;
    let outer = indent_before(out.text, parent.range.end - 1).unwrap_or_default();
    let step = indent.strip_prefix(outer).filter(|step| !step.is_empty()).unwrap_or("  ");
    Some(Margin { line_end: out.line_end, indent, step })
}

/// Adds and removes members, and sees to the commas.
fn arrange<N: Notation>(parent: &Written, slots: &[Slot<'_>], out: &mut Splices<'_>) {
    let text = out.text;
    let has_final_comma = parent.members.last().is_some_and(|last| comma_after::<N>(text, last).is_some());
    let last = slots.iter().rposition(|slot| !matches!(slot, Slot::Removed(_)));
    // The last member that is written already, whose layout the next new one follows.
    let mut previous: Option<&Member> = None;
    for (index, slot) in slots.iter().enumerate() {
        let wants_comma = has_final_comma || Some(index) != last;
        match slot {
            Slot::Removed(member) => remove::<N>(member, last.is_none_or(|last| index > last), out),
            Slot::Kept(member) => {
                match (comma_after::<N>(text, member), wants_comma) {
                    (None, true) => out.insert(member.value.range.end, ","),
                    (Some(comma), false) => out.remove(comma..comma + 1),
                    // A comma at the start of a later line would come after the new member.
                    (Some(comma), true)
                        if comma >= end_with_comma::<N>(text, member) && is_before_new(&slots[index + 1..]) =>
                    {
                        out.insert(member.value.range.end, ",");
                        out.remove(comma..comma + 1);
                    }
                    _ => {}
                }
                previous = Some(member);
            }
            Slot::Added(key, value) => {
                let comma = if wants_comma { "," } else { "" };
                let after = previous.map_or(parent.range.start + 1, |previous| end_with_comma::<N>(text, previous));
                let indent = indent_before(text, parent.range.end - 1).map(|outer| format!("{outer}  "));
                let margin = match previous.or(parent.members.first()) {
                    Some(model) => member_margin(parent, model, out),
                    None => indent.as_deref().map(|indent| Margin { line_end: out.line_end, indent, step: "  " }),
                };
                match (margin, end_of_line::<N>(text, after)) {
                    (Some(margin), Some(end)) => {
                        out.insert_line(
                            end,
                            &[margin.indent, key, &N::value(*value, None, Some(margin)), comma].concat(),
                        );
                    }
                    _ if previous.is_some() => {
                        out.insert(after, [" ", key, &N::value(*value, None, None), comma].concat())
                    }
                    _ => {
                        let space = if Some(index) == last { "" } else { " " };
                        let padding = text[after..].len() - text[after..].trim_start_matches(' ').len();
                        out.insert(after + padding, [key, &N::value(*value, None, None), comma, space].concat());
                    }
                }
            }
        }
    }
}

fn is_before_new(following: &[Slot<'_>]) -> bool {
    matches!(following.iter().find(|slot| !matches!(slot, Slot::Removed(_))), Some(Slot::Added(..)))
}

/// `is_at_end` says that no member will follow it.
fn remove<N: Notation>(member: &Member, is_at_end: bool, out: &mut Splices<'_>) {
    let (text, end) = (out.text, end_with_comma::<N>(out.text, member));
    if let Some(comma) = comma_after::<N>(text, member).filter(|&comma| comma >= end) {
        out.remove(comma..comma + 1);
    }
    let line_end = end_of_line::<N>(text, end);
    out.remove(match (indent_before(text, member.start), line_end) {
        (Some(_), Some(line_end)) => line_start(text, member.start)..line_end,
        _ if is_at_end || line_end.is_some() => text[..member.start].trim_end_matches(' ').len()..end,
        _ => member.start..text.len() - text[end..].trim_start_matches(' ').len(),
    });
}

fn comma_after<N: Notation>(text: &str, member: &Member) -> Option<usize> {
    let mut rest = text[member.value.range.end..].trim_start();
    loop {
        let (_, after) = match rest {
            _ if rest.starts_with(N::COMMENT) => rest.split_once('\n')?,
            _ if rest.starts_with("/*") => rest[2..].split_once("*/")?,
            _ => return rest.starts_with(',').then(|| text.len() - rest.len()),
        };
        rest = after.trim_start();
    }
}

/// The end of a member, or of its comma if that is on the same line.
fn end_with_comma<N: Notation>(text: &str, member: &Member) -> usize {
    let end = member.value.range.end;
    comma_after::<N>(text, member).filter(|&comma| !text[end..comma].contains('\n')).map_or(end, |comma| comma + 1)
}

/// The start of the next line, if only blanks and comments stand before it.
fn end_of_line<N: Notation>(text: &str, offset: usize) -> Option<usize> {
    let mut rest = text[offset..].trim_start_matches([' ', '\t']);
    while let Some((comment, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
        rest = Some(after.trim_start_matches([' ', '\t'])).filter(|_| !comment.contains('\n'))?;
    }
    (rest.starts_with(['\r', '\n']) || rest.starts_with(N::COMMENT)).then(|| next_line(text, offset))
}
