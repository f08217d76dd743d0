//! Writes an edited flow collection, YAML or JSON, in its place.

use super::in_place::Context;
use super::print_flow::{FlowStyle, Indentation};
use super::{Writer, entries};
use crate::yaml::layout::{self, FlowLayout};
use crate::yaml::lines;
use crate::yaml::source::Parsed;
use crate::yaml::view::NodeRef;

/// The white space before an entry, without any comments.
#[derive(Clone, Copy)]
enum LeadingSpace<'a> {
    SameLine(&'a str),
    NewLine(&'a str),
}

impl<'a> LeadingSpace<'a> {
    fn of(text: &'a str) -> Self {
        text.rfind(['\n', '\r']).map_or(Self::SameLine(text), |last| Self::NewLine(&text[last + 1..]))
    }

    fn indentation(self) -> Option<&'a str> {
        if let Self::NewLine(indentation) = self { Some(indentation) } else { None }
    }
}

impl<'a> Writer<'a, '_> {
    pub(super) fn flow_collection(&mut self, old: Parsed<'a>, new: NodeRef<'a>, outer: Option<FlowStyle<'a>>) {
        let layout = layout::flow_layout(old);
        let (Some(first), Some(last)) = (layout.slots.first(), layout.slots.last()) else { return };
        let style = style_of(old, &layout, outer);
        let separator = match LeadingSpace::of(last.lead) {
            LeadingSpace::SameLine(_) if layout.slots.len() == 1 => LeadingSpace::SameLine(style.space()),
            lead => lead,
        };
        let (closing_lead, bracket) = layout.closing.split_at(layout.closing.len() - 1);
        // Where to continue after a comment that an entry no longer follows on a line of its own.
        let mut leads = layout.slots.iter().map(|slot| slot.lead).chain([closing_lead]);
        let indentation = leads.find_map(|lead| LeadingSpace::of(lead).indentation()).unwrap_or_default();

        self.output.push(layout.opening);
        let mut in_comment = layout.opening.contains('#');
        let entries = entries::as_text(new, &self.anchors).filter(|entry| !entry.is_expanded);
        let count = entries.clone().count();
        for (index, entry) in entries.enumerate() {
            let position = entry.position_in(&layout.slots, |slot| slot.value);
            let slot = position.map(|position| &layout.slots[position]);
            match slot.filter(|slot| lines::has_break(slot.lead) || (index == 0) == (position == Some(0))) {
                Some(slot) if !in_comment || lines::has_break(slot.lead) => self.output.push(slot.lead),
                _ if in_comment => self.push_lead(LeadingSpace::NewLine(indentation)),
                _ => self.push_lead(if index == 0 { LeadingSpace::of(first.lead) } else { separator }),
            }
            let wants_comma = index + 1 < count || layout.ends_in_comma;
            match slot {
                Some(slot) => self.in_place(slot.body.clone(), slot.value, entry.value, Context::Flow(style)),
                None => self.print_flow_entry(entry, style),
            }
            match slot
                .map(|slot| slot.before_comma)
                .filter(|text| !text.is_empty() && (wants_comma || text.contains('#')))
            {
                Some(before_comma) => self.output.push_comment(before_comma),
                None if self.output.ends_with(':') && (wants_comma || closing_lead.is_empty()) => self.output.push(" "),
                None => {}
            }
            self.output.push(if wants_comma { "," } else { "" });
            let trail = slot.map_or("", |slot| slot.trail);
            self.output.push_comment(trail);
            in_comment = trail.contains('#');
        }
        if in_comment && !lines::has_break(closing_lead) {
            self.push_lead(LeadingSpace::NewLine(indentation));
        }
        self.output.push(closing_lead);
        self.output.push(bracket);
    }

    fn push_lead(&mut self, lead: LeadingSpace<'_>) {
        let (LeadingSpace::SameLine(blanks) | LeadingSpace::NewLine(blanks)) = lead;
        if lead.indentation().is_some() {
            self.output.push_newline();
        }
        self.output.push(blanks);
    }
}

/// How new entries of a collection are to look, from those that it has.
fn style_of<'a>(collection: Parsed<'a>, layout: &FlowLayout<'a>, outer: Option<FlowStyle<'a>>) -> FlowStyle<'a> {
    let is_json = outer.map_or_else(|| layout::is_json(collection), |outer| outer.is_json);
    let first_colon = layout
        .slots
        .first()
        .filter(|slot| slot.value.map_key().is_some())
        .and_then(|slot| layout::indicator_end(slot.value));
    let is_tight = match first_colon {
        Some(end) => {
            is_json && lines::byte(collection.source_text(), end).is_some_and(|next| !next.is_ascii_whitespace())
        }
        None => outer.is_some_and(|outer| outer.is_tight),
    };
    let base = layout.slots.first().and_then(|slot| LeadingSpace::of(slot.lead).indentation()).filter(|_| is_json);
    let indentation = base.map(|base| {
        let closing = LeadingSpace::of(&layout.closing[..layout.closing.len() - 1]).indentation().unwrap_or_default();
        let step = base.strip_prefix(closing).filter(|step| !step.is_empty()).unwrap_or("  ");
        Indentation { base, step, depth: 0 }
    });
    FlowStyle { is_json, is_tight, indentation }
}
